//! What the fields of a received message say about where it ends and what follows it.

use crate::error::{ErrorKind, Result};
use crate::head::{Head, Kind, Method};
use crate::syntax::{is_blank, members, trim_end};

/// How the end of a body is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Length(u64),
    Chunks,
    UntilClose,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Coding {
    #[default]
    Absent,
    EndsInChunked,
    Other,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Framing {
    length: Option<u64>,
    coding: Coding,
    asks_close: bool,
    asks_keep_alive: bool,
    asks_upgrade: bool,
    names_protocol: bool,
    has_host: bool,
    has_expectation: bool,
}

impl Framing {
    /// Takes account of one field, and refuses it if it makes the end of the message ambiguous.
    /// `value` still has any tab that followed it.
    pub(crate) fn note(&mut self, name: &[u8], value: &[u8], kind: Kind, lenient: bool) -> Result<()> {
        let is = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
        if is("host") {
            self.has_host = true;
        } else if is("connection") || is("proxy-connection") {
            for option in members(value) {
                self.asks_close |= option.eq_ignore_ascii_case(b"close");
                self.asks_keep_alive |= option.eq_ignore_ascii_case(b"keep-alive");
                self.asks_upgrade |= option.eq_ignore_ascii_case(b"upgrade");
            }
        } else if is("content-length") {
            self.note_length(trim_end(value, is_blank), lenient)?;
        } else if is("transfer-encoding") {
            self.note_codings(value, kind, lenient)?;
        } else if is("upgrade") {
            self.names_protocol |= !value.is_empty();
        } else if is("expect") {
            self.has_expectation = true;
        }
        Ok(())
    }

    fn note_length(&mut self, value: &[u8], lenient: bool) -> Result<()> {
        let invalid = ErrorKind::InvalidContentLength;
        if self.coding != Coding::Absent && !lenient {
            return invalid.because("Content-Length can't be present with Transfer-Encoding");
        }
        if value.is_empty() {
            return invalid.because("Empty Content-Length");
        }
        if self.length.is_some() {
            return ErrorKind::UnexpectedContentLength.because("Duplicate Content-Length");
        }
        if !value.iter().all(u8::is_ascii_digit) {
            return invalid.because("Invalid character in Content-Length");
        }
        self.length = value
            .iter()
            .try_fold(0u64, |sum, digit| sum.checked_mul(10)?.checked_add(u64::from(digit - b'0')));
        if self.length.is_none() {
            return invalid.because("Content-Length overflow");
        }
        Ok(())
    }

    fn note_codings(&mut self, value: &[u8], kind: Kind, lenient: bool) -> Result<()> {
        let invalid = ErrorKind::InvalidTransferEncoding;
        if self.length.is_some() && !lenient {
            return invalid.because("Transfer-Encoding can't be present with Content-Length");
        }
        if value.is_empty() {
            return Ok(());
        }
        for coding in members(value) {
            if self.coding == Coding::EndsInChunked && kind == Kind::Request && !lenient {
                return invalid.because("Invalid `Transfer-Encoding` header value");
            }
            let is_chunked = coding.eq_ignore_ascii_case(b"chunked");
            self.coding = if is_chunked { Coding::EndsInChunked } else { Coding::Other };
        }
        Ok(())
    }

    /// Completes `head` once all of its fields are known.
    pub(crate) fn describe(&self, head: &mut Head, kind: Kind) {
        let offers_protocol = self.asks_upgrade && self.names_protocol;
        head.upgrade = match kind {
            Kind::Request => offers_protocol || head.method == Method::CONNECT,
            Kind::Response => offers_protocol && head.status == 101,
        };
        let persistent_by_default = head.version.major > 0 && head.version.minor > 0;
        let wanted = if persistent_by_default { !self.asks_close } else { self.asks_keep_alive };
        let needs_close = kind == Kind::Response && self.extent(head, kind, true) == Ok(Extent::UntilClose);
        head.keep_alive = wanted && !needs_close;
        head.has_host = self.has_host;
        head.has_expectation = self.has_expectation;
        head.declares_body = self.length.is_some() || self.coding != Coding::Absent;
    }

    /// RFC 9112, section 6.3.
    pub(crate) fn extent(&self, head: &Head, kind: Kind, lenient: bool) -> Result<Extent> {
        if kind == Kind::Response && matches!(head.status, 100..=199 | 204 | 304) {
            return Ok(Extent::Length(0));
        }
        match (self.coding, self.length, kind) {
            (Coding::EndsInChunked, ..) => Ok(Extent::Chunks),
            (Coding::Other, _, Kind::Request) if !lenient => {
                ErrorKind::InvalidTransferEncoding.because("Request has invalid `Transfer-Encoding`")
            }
            (Coding::Other, ..) | (Coding::Absent, None, Kind::Response) => Ok(Extent::UntilClose),
            (Coding::Absent, length, _) => Ok(Extent::Length(length.unwrap_or(0))),
        }
    }
}
