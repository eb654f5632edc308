//! The way in which bytes are split into reads changes nothing.

use coil_http::{Kind, Options};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::transcript::parse;

const REQUEST_LINES: &[&str] =
    &["GET /a?b#c HTTP/1.1", "POST http://h/ HTTP/1.1", "PUT * HTTP/1.0", "CONNECT h:1 HTTP/1.1"];
const STATUS_LINES: &[&str] =
    &["HTTP/1.1 200 OK", "HTTP/1.0 404 Not Found", "HTTP/1.1 101 Go", "HTTP/1.1 204"];
const FIELDS: &[&str] = &[
    "Host: example",
    "Empty:",
    "Padded: \t a b \t",
    "Accent: é",
    "Connection: keep-alive, Upgrade",
    "Connection: close",
    "Upgrade: chat",
    "Content-Length: 3",
    "Transfer-Encoding: gzip",
];
/// The last field, if any, then the empty line and a body that suits the field.
const ENDINGS: &[&str] = &[
    "\r\n",
    "Content-Length: 5\r\n\r\nhello",
    "Transfer-Encoding: chunked\r\n\r\n2;a=\"b\"\r\nhe\r\nA\r\nllo, world\r\n0\r\nSum: 1\r\n\r\n",
];

fn message(start_lines: &'static [&str]) -> impl Strategy<Value = String> {
    (select(start_lines), prop::collection::vec(select(FIELDS), 0..4), select(ENDINGS)).prop_map(
        |(start, fields, ending)| {
            [start].iter().chain(&fields).map(|line| format!("{line}\r\n")).collect::<String>() + ending
        },
    )
}

/// A few messages, with up to two bytes replaced, mostly by ones that mean something to the parser.
fn traffic() -> impl Strategy<Value = (Kind, Vec<u8>)> {
    let damage = prop_oneof![3 => select(&b"\r\n \t:;,0\0\x7f"[..]), 1 => any::<u8>()];
    let messages = |kind, lines| (Just(kind), prop::collection::vec(message(lines), 1..4));
    let clean = prop_oneof![messages(Kind::Request, REQUEST_LINES), messages(Kind::Response, STATUS_LINES)];
    (clean, prop::collection::vec((any::<Index>(), damage), 0..3)).prop_map(|((kind, messages), damages)| {
        let mut bytes = messages.concat().into_bytes();
        for (place, byte) in damages {
            *place.get_mut(&mut bytes) = byte;
        }
        (kind, bytes)
    })
}

fn options() -> impl Strategy<Value = Options> {
    (prop_oneof![20..120usize, Just(16_384)], select(&[2, 1000][..]), any::<bool>())
        .prop_map(|(max_head_size, max_fields, lenient)| Options { max_head_size, max_fields, lenient })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(9112),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_split_parses_alike(
        (kind, bytes) in traffic(),
        options in options(),
        cuts in prop::collection::vec(any::<Index>(), 1..6),
    ) {
        let whole = parse(kind, options, [&bytes[..]]);
        prop_assert_eq!(&parse(kind, options, bytes.chunks(1)), &whole);

        let mut edges: Vec<_> = cuts.iter().map(|cut| cut.index(bytes.len())).chain([0, bytes.len()]).collect();
        edges.sort_unstable();
        prop_assert_eq!(&parse(kind, options, edges.windows(2).map(|edge| &bytes[edge[0]..edge[1]])), &whole);
    }
}
