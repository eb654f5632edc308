//! Heads and chunks as bytes.

use std::io::Write;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::syntax::has_word;

/// What the sender knows of a message apart from its fields.
#[derive(Clone, Copy, Debug, Default)]
pub struct Delivery<'a> {
    /// The value of `Date`, if that field is to be added.
    pub date: Option<&'a str>,
    /// Whether a body follows. It does not in the answer to `HEAD`, say.
    pub has_body: bool,
    /// Whether the status is 204 or 304, after which chunks would be misread.
    pub forbids_chunks: bool,
    /// The length of the whole body, if that is known.
    pub length: Option<u64>,
    /// Whether the peer expects a body and understands chunks.
    pub may_frame: bool,
    /// Whether the sender wants to use the connection again.
    pub keep_alive: bool,
    /// Whether the connection can be kept even when the message is not framed: a request without a body.
    pub persists_unframed: bool,
    /// Whether the connection has carried as many requests as it may.
    pub is_exhausted: bool,
    /// The seconds for which an idle connection is kept, if that is to be announced.
    pub idle_seconds: Option<u64>,
    /// The number of requests that a connection may carry, or 0 for any number.
    pub max_requests: u64,
    /// The program removed `Connection`, so it must not be added.
    pub omit_connection: bool,
    /// The program removed `Content-Length`.
    pub omit_length: bool,
    /// The program removed `Transfer-Encoding`.
    pub omit_coding: bool,
}

/// What a head commits its sender to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The body must be sent as chunks.
    pub chunked: bool,
    /// The connection must be closed after this message.
    pub is_last: bool,
    /// The sender's wish to use the connection again, as the fields have changed it.
    pub keep_alive: bool,
    /// The length that a `Content-Length` field of the program's declares.
    pub declared_length: Option<u64>,
    /// There is an `Expect` field, so the head must not wait for the body.
    pub expects: bool,
}

/// A `Trailer` field announces trailers, but the body is not chunked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrailerWithoutChunks;

/// Writes the fields of a head, then adds those that the protocol needs and the program left out.
///
/// The caller checks names with [`is_token`](crate::is_token) and values with
/// [`is_field_value`](crate::is_field_value).
#[derive(Debug, Default)]
pub struct HeadWriter {
    bytes: Vec<u8>,
    outcome: Outcome,
    has_connection: bool,
    has_length: bool,
    has_coding: bool,
    has_date: bool,
    has_trailer: bool,
    has_keep_alive: bool,
}

impl HeadWriter {
    /// Continues after `start_line`, which ends in its line break.
    pub fn new(start_line: Vec<u8>) -> Self {
        Self { bytes: start_line, ..Self::default() }
    }

    /// Writes one of the program's fields.
    pub fn field(&mut self, name: &[u8], value: &[u8]) {
        self.write(&[name, b": ", value, b"\r\n"]);
        let is = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
        if is("connection") {
            self.has_connection = true;
            let closes = has_word(value, b"close");
            self.outcome.is_last |= closes;
            self.outcome.keep_alive |= !closes;
        } else if is("content-length") {
            self.has_length = true;
            self.outcome.declared_length =
                str::from_utf8(value).ok().and_then(|text| text.trim().parse().ok());
        } else if is("transfer-encoding") {
            self.has_coding = true;
            self.outcome.chunked |= has_word(value, b"chunked");
        } else {
            self.has_date |= is("date");
            self.has_trailer |= is("trailer");
            self.has_keep_alive |= is("keep-alive");
            self.outcome.expects |= is("expect");
        }
    }

    /// Completes the head.
    ///
    /// # Errors
    /// When trailers are announced and cannot be sent.
    pub fn finish(mut self, delivery: &Delivery<'_>) -> Result<(Vec<u8>, Outcome), TrailerWithoutChunks> {
        self.outcome.keep_alive |= delivery.keep_alive;
        if let Some(date) = delivery.date.filter(|_| !self.has_date) {
            self.write(&[b"Date: ", date.as_bytes(), b"\r\n"]);
        }
        if self.outcome.chunked && delivery.forbids_chunks {
            // A peer might wait for the last chunk, or might not. Closing suits both.
            self.outcome.chunked = false;
            self.outcome.keep_alive = false;
        }
        if !self.has_connection {
            self.add_connection(delivery);
        }
        if !self.has_length && !self.has_coding && delivery.has_body {
            self.add_framing(delivery);
        }
        if self.has_trailer && !self.outcome.chunked {
            return Err(TrailerWithoutChunks);
        }
        self.write(&[b"\r\n"]);
        Ok((self.bytes, self.outcome))
    }

    fn add_connection(&mut self, delivery: &Delivery<'_>) {
        let has_clear_end = self.has_length || delivery.may_frame || delivery.persists_unframed;
        if delivery.omit_connection {
            self.outcome.is_last = !self.outcome.keep_alive;
        } else if !self.outcome.keep_alive || !has_clear_end {
            self.outcome.is_last = true;
            self.write(&[b"Connection: close\r\n"]);
        } else if delivery.is_exhausted {
            self.write(&[b"Connection: close\r\n"]);
        } else {
            self.write(&[b"Connection: keep-alive\r\n"]);
            if let Some(seconds) = delivery.idle_seconds.filter(|_| !self.has_keep_alive) {
                self.write_number(b"Keep-Alive: timeout=", seconds);
                if delivery.max_requests > 0 {
                    self.write_number(b", max=", delivery.max_requests);
                }
                self.write(&[b"\r\n"]);
            }
        }
    }

    fn add_framing(&mut self, delivery: &Delivery<'_>) {
        match delivery.length {
            _ if !delivery.may_frame => self.outcome.is_last = true,
            Some(length) if !self.has_trailer && !delivery.omit_length => {
                self.write_number(b"Content-Length: ", length);
                self.write(&[b"\r\n"]);
            }
            _ if delivery.omit_coding => self.outcome.is_last = true,
            _ => {
                self.outcome.chunked = true;
                self.write(&[b"Transfer-Encoding: chunked\r\n"]);
            }
        }
    }

    fn write(&mut self, parts: &[&[u8]]) {
        for part in parts {
            self.bytes.extend_from_slice(part);
        }
    }

    fn write_number(&mut self, label: &[u8], number: u64) {
        self.write(&[label]);
        // Writing to a vector cannot fail.
        let _ = write!(self.bytes, "{number}");
    }
}

/// Appends `data` as one chunk. Empty data adds nothing, since an empty chunk ends the body.
pub fn write_chunk(output: &mut Vec<u8>, data: &[u8]) {
    if !data.is_empty() {
        let _ = write!(output, "{:x}\r\n", data.len());
        output.extend_from_slice(data);
        output.extend_from_slice(b"\r\n");
    }
}

/// The value of the `Date` field, formatted once a second.
#[derive(Debug, Default)]
pub struct DateCache {
    second: Option<u64>,
    text: String,
}

impl DateCache {
    /// `now` as an HTTP date.
    pub fn format(&mut self, now: SystemTime) -> &str {
        let now = now.max(UNIX_EPOCH);
        let second = now.duration_since(UNIX_EPOCH).ok().map(|elapsed| elapsed.as_secs());
        if second != self.second {
            self.second = second;
            self.text = httpdate::fmt_http_date(now);
        }
        &self.text
    }
}
