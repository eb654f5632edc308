use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::fields::Field;

fn connection(is_server: bool) -> Protocol {
    let limits = Limits {
        memory: 1 << 20,
        header_pairs: 16,
        invalid_frames: 9,
        rejected_streams: 9,
        padding: Padding::None,
    };
    let protocol = Protocol::new(&Options { is_server, ..Options::default() }, limits).unwrap();
    protocol.driver.submit_settings(&[]).unwrap();
    protocol
}

/// What a client sends to post each of `bodies`.
fn uploads(bodies: &[Vec<u8>]) -> Vec<u8> {
    let mut client = connection(false);
    let mut fields = Fields::default();
    for (name, value) in [(":method", "POST"), (":scheme", "http"), (":authority", "host"), (":path", "/")] {
        fields.push(Field { name: name.as_bytes(), value: value.as_bytes(), is_sensitive: false });
    }
    for body in bodies {
        let id = client.request(&fields, true).unwrap();
        client.write(id, Chunk::Bytes(body.clone()));
        client.end(id);
    }
    client.take_output()
}

fn serve(bytes: &[u8], read_size: usize) -> (Protocol, Vec<Event>) {
    let (mut server, mut events) = (connection(true), Vec::new());
    for mut read in bytes.chunks(read_size) {
        while !read.is_empty() {
            read = server.receive(read);
            events.extend(std::iter::from_fn(|| server.next_event()));
        }
    }
    (server, events)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn bodies_arrive_whole_however_they_are_split(bodies in vec(vec(any::<u8>(), 0..300), 1..6), read_size in 1..400_usize) {
        let (mut arrived, mut ends) = (vec![Vec::new(); bodies.len()], 0);
        for event in serve(&uploads(&bodies), read_size).1 {
            match event {
                Event::Data { id, bytes } => arrived[id as usize / 2].extend(bytes),
                Event::End { .. } => ends += 1,
                _ => {}
            }
        }
        prop_assert_eq!(ends, bodies.len());
        prop_assert_eq!(arrived, bodies);
    }

    #[test]
    fn damaged_input_leaves_nothing_behind(damage in vec(any::<(Index, u8)>(), 1..6), read_size in 1..400_usize) {
        let mut bytes = uploads(&[vec![1; 20], Vec::new(), vec![2; 5]]);
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        let (mut server, events) = serve(&bytes, read_size);
        let faults = events.iter().filter(|event| matches!(event, Event::Fault { .. })).count();
        prop_assert!(faults <= 1);
        prop_assert!(server.driver.handler.memory() <= 3 * 1024);
        prop_assert!(!server.terminate(0).is_empty());
    }
}
