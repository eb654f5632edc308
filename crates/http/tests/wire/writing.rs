//! The fields that the writer adds, and what they commit the sender to.

use coil_http::{Delivery, HeadWriter, Kind, Options, Outcome, TrailerWithoutChunks, write_chunk};

use crate::transcript::parse;

fn usual() -> Delivery<'static> {
    Delivery { has_body: true, may_frame: true, keep_alive: true, ..Delivery::default() }
}

fn write(fields: &[(&str, &str)], delivery: Delivery<'_>) -> Result<(String, Outcome), TrailerWithoutChunks> {
    let mut writer = HeadWriter::new(Vec::new());
    for (name, value) in fields {
        writer.field(name.as_bytes(), value.as_bytes());
    }
    writer.finish(&delivery).map(|(bytes, outcome)| (String::from_utf8(bytes).unwrap(), outcome))
}

#[test]
fn a_known_length_is_declared() {
    let (head, outcome) = write(&[], Delivery { length: Some(5), idle_seconds: Some(7), ..usual() }).unwrap();
    assert_eq!(head, "Connection: keep-alive\r\nKeep-Alive: timeout=7\r\nContent-Length: 5\r\n\r\n");
    assert!(!outcome.chunked && !outcome.is_last);
}

#[test]
fn a_peer_without_chunks_learns_the_end_from_the_close() {
    let (head, outcome) = write(&[], Delivery { may_frame: false, ..usual() }).unwrap();
    assert_eq!(head, "Connection: close\r\n\r\n");
    assert!(outcome.is_last);
}

#[test]
fn trailers_need_chunks() {
    assert_eq!(write(&[("Trailer", "Sum"), ("Content-Length", "1")], usual()), Err(TrailerWithoutChunks));
    assert!(write(&[("Trailer", "Sum")], Delivery { length: Some(1), ..usual() }).unwrap().1.chunked);
}

#[test]
fn chunks_parse_back_to_their_data() {
    let (head, _) = write(&[], usual()).unwrap();
    let mut wire = format!("HTTP/1.1 200 OK\r\n{head}").into_bytes();
    for data in ["seventeen bytes, ", "", "and more"] {
        write_chunk(&mut wire, data.as_bytes());
    }
    wire.extend(b"0\r\n\r\n");
    let transcript = parse(Kind::Response, Options::default(), [&wire[..]]);
    assert_eq!(transcript.error, None);
    assert_eq!(transcript.messages[0].body, b"seventeen bytes, and more");
}
