//! Each expected code is what Node 24 gives for the same bytes.

use coil_http::{Kind, Options};

use crate::transcript::parse;

const GET: &str = "GET / HTTP/1.1\r\n";
const CHUNKED: &str = "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";

fn code_with(kind: Kind, options: Options, text: &str) -> &'static str {
    parse(kind, options, [text.as_bytes()]).error.map_or("accepted", |error| error.kind.code())
}

fn assert_codes(kind: Kind, prefix: &str, cases: &[(&str, &str)]) {
    for (text, code) in cases {
        assert_eq!(code_with(kind, Options::default(), &format!("{prefix}{text}")), *code, "{text:?}");
    }
}

#[test]
fn bad_start_lines() {
    let requests = [
        ("get / ", "HPE_INVALID_METHOD"),
        ("GET\t/", "HPE_INVALID_METHOD"),
        ("FLUSH / HTTP/1.1", "HPE_INVALID_CONSTANT"),
        ("GET a HTTP/1.1", "HPE_INVALID_URL"),
        ("GET /é HTTP/1.1", "HPE_INVALID_URL"),
        ("GET /a b HTTP/1.1", "HPE_INVALID_CONSTANT"),
        ("GET / HTTP/1.2\r\n", "HPE_INVALID_VERSION"),
        ("GET / HTTP/1.1\n", "HPE_INVALID_VERSION"),
        ("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", "HPE_PAUSED_H2_UPGRADE"),
        ("\r\nGET  http://a@b/c?d#e  HTTP/1.1\r\n\r\n", "accepted"),
    ];
    assert_codes(Kind::Request, "", &requests);
    let responses = [
        ("HTTP/1.1 20 OK\r\n", "HPE_INVALID_STATUS"),
        ("HTTP/1.1 2000 OK\r\n", "HPE_INVALID_STATUS"),
        ("HTTP/1.1 200 OK\n", "HPE_CR_EXPECTED"),
        ("HTTP/1.1 204 OK\r\nContent-Length: 1\r\n\r\na", "HPE_INVALID_CONSTANT"),
        ("HTTP/1.1 200\r\n\r\nuntil the end", "accepted"),
    ];
    assert_codes(Kind::Response, "", &responses);
}

#[test]
fn bad_fields() {
    let cases = [
        ("A: b\n\r\n", "HPE_CR_EXPECTED"),
        ("A: b\rx", "HPE_LF_EXPECTED"),
        ("A: b\r\n\n", "HPE_INVALID_HEADER_TOKEN"),
        ("A : b\r\n\r\n", "HPE_INVALID_HEADER_TOKEN"),
        ("A: b\r\n c\r\n\r\n", "HPE_INVALID_HEADER_TOKEN"),
        ("A: \x01\r\n\r\n", "HPE_INVALID_HEADER_TOKEN"),
        (" A: b\r\n\r\n", "HPE_UNEXPECTED_SPACE"),
        ("A: b\r\n", "HPE_INVALID_EOF_STATE"),
    ];
    assert_codes(Kind::Request, GET, &cases);
}

#[test]
fn ambiguous_framing() {
    let cases = [
        ("Content-Length: 1 2\r\n\r\n", "HPE_INVALID_CONTENT_LENGTH"),
        ("Content-Length: +1\r\n\r\n", "HPE_INVALID_CONTENT_LENGTH"),
        ("Content-Length: 99999999999999999999\r\n\r\n", "HPE_INVALID_CONTENT_LENGTH"),
        ("Content-Length: 1\r\nContent-Length: 1\r\n\r\n", "HPE_UNEXPECTED_CONTENT_LENGTH"),
        ("Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", "HPE_INVALID_TRANSFER_ENCODING"),
        ("Transfer-Encoding: chunked\r\nContent-Length: 1\r\n\r\n", "HPE_INVALID_CONTENT_LENGTH"),
        ("Transfer-Encoding: chunked, gzip\r\n\r\n", "HPE_INVALID_TRANSFER_ENCODING"),
        ("Transfer-Encoding: chunkedchunked\r\n\r\n", "HPE_INVALID_TRANSFER_ENCODING"),
        ("Transfer-Encoding: chunked\t\r\n\r\n", "HPE_INVALID_TRANSFER_ENCODING"),
        ("Connection: close\r\n\r\nGET", "HPE_CLOSED_CONNECTION"),
    ];
    assert_codes(Kind::Request, GET, &cases);
}

#[test]
fn bad_chunks() {
    let long_extension = format!("1;{}\r\n", "a".repeat(16_385));
    let cases = [
        ("1 \r\n", "HPE_INVALID_CHUNK_SIZE"),
        ("1ffffffffffffffff", "HPE_INVALID_CHUNK_SIZE"),
        ("1\n", "HPE_CR_EXPECTED"),
        ("1\r\nab", "HPE_STRICT"),
        ("1;a=\"\n", "HPE_STRICT"),
        ("0\r\nContent-Length: 1\r\n\r\n", "HPE_INVALID_CONTENT_LENGTH"),
        (&long_extension, "HPE_CHUNK_EXTENSIONS_OVERFLOW"),
        ("1;a=b;c=\"d \\\"\"\r\nx\r\n0\r\nA: b\r\n\r\n", "accepted"),
    ];
    assert_codes(Kind::Request, CHUNKED, &cases);
}

#[test]
fn the_size_limit_counts_the_target_names_and_values() {
    let options = Options { max_head_size: 10, ..Options::default() };
    assert_eq!(code_with(Kind::Request, options, "GET /a HTTP/1.1\r\nAb:   cccc \r\n\r\n"), "accepted");
    assert_eq!(
        code_with(Kind::Request, options, "GET /a HTTP/1.1\r\nAb:   ccccc \r\n\r\n"),
        "HPE_HEADER_OVERFLOW"
    );
}

#[test]
fn fields_past_the_count_limit_still_frame_the_message() {
    let options = Options { max_fields: 1, ..Options::default() };
    let transcript =
        parse(Kind::Request, options, [&b"PUT / HTTP/1.1\r\nA: b\r\nContent-Length: 2\r\n\r\nhi"[..]]);
    assert_eq!(transcript.messages[0].headers.len(), 1);
    assert_eq!(transcript.messages[0].body, b"hi");
}

#[test]
fn a_lenient_parser_takes_bare_line_feeds_and_folded_values() {
    let options = Options { lenient: true, ..Options::default() };
    let transcript = parse(Kind::Request, options, [&b"GET / HTTP/1.1\nA: \x01\n b\n\n"[..]]);
    assert_eq!(transcript.error, None);
    assert_eq!(transcript.messages[0].headers, [(b"A".to_vec(), b"\x01 b".to_vec())]);
}
