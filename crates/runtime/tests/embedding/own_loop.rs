//! A host that waits for the runtime in a poller of its own.

use std::os::fd::AsRawFd;
use std::time::Duration;

use coiljs::Runtime;
use mio::unix::SourceFd;
use mio::{Events, Interest, Poll, Token};

use crate::app;

#[test]
fn the_descriptor_and_the_timeout_announce_every_kind_of_work() {
    let script = "import net from 'node:net'; import { stat } from 'node:fs/promises'; import { once } from 'node:events';
        export async function work() {
          await sleep(30);
          await stat('.');
          await new Promise(setImmediate);
          const server = net.createServer((peer) => peer.end('x'.repeat(1e6))).listen(0, '127.0.0.1');
          await once(server, 'listening');
          const chunks = await net.connect(server.address().port, '127.0.0.1').toArray();
          server.close();
          return Buffer.concat(chunks).length;
        }";
    let mut runtime = app(script).build().unwrap();
    let (mut poll, mut events) = (Poll::new().unwrap(), Events::with_capacity(1));
    let descriptor = runtime.descriptor().unwrap();
    poll.registry().register(&mut SourceFd(&descriptor.as_raw_fd()), Token(0), Interest::READABLE).unwrap();
    assert_eq!(runtime.timeout(), None);

    let handle = runtime.handle();
    let caller = std::thread::spawn(move || {
        let length = handle.call::<usize>("app", "work", ()).wait();
        handle.stop();
        length
    });
    let mut turns = 0;
    while runtime.turn(Duration::ZERO).is_ok() {
        poll.poll(&mut events, runtime.timeout()).unwrap();
        turns += 1;
    }
    assert_eq!(caller.join().unwrap().unwrap(), 1_000_000);
    assert!(turns < 200, "it spun for {turns} turns");
}

#[test]
fn the_descriptor_is_quiet_after_a_turn() {
    let mut runtime = Runtime::new().unwrap();
    let descriptor = runtime.descriptor().unwrap();
    let is_readable = || {
        let (mut poll, mut events) = (Poll::new().unwrap(), Events::with_capacity(1));
        poll.registry()
            .register(&mut SourceFd(&descriptor.as_raw_fd()), Token(0), Interest::READABLE)
            .unwrap();
        poll.poll(&mut events, Some(Duration::ZERO)).unwrap();
        !events.is_empty()
    };
    runtime.handle().post(|runtime| runtime.eval::<()>("setTimeout(() => {}, 60_000).unref()"));
    assert!(is_readable());
    runtime.turn(Duration::ZERO).unwrap();
    assert!(!is_readable() && runtime.timeout() > Some(Duration::from_secs(30)));
}
