//! The request line or the status line.
//!
//! It is checked as it arrives, so a peer that speaks another protocol is refused at its first wrong
//! byte rather than at a line break that may never come.

use crate::error::{ErrorKind, Result};
use crate::head::{Head, Kind, Method, Version};
use crate::input::{Allowance, Input};
use crate::syntax::is_line_break;
use crate::target::TargetPart;

const HTTP: &[u8] = b"HTTP/";
const RTSP: &[u8] = b"RTSP/";
/// What sources of Icecast speak.
const ICE: &[u8] = b"ICE/";
const HTTP2_PREFACE: &[u8] = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
/// How requests of HTTP/2 and RTSP begin. Node knows them, and so refuses them later than other bytes.
#[rustfmt::skip]
const FOREIGN_OPENINGS: [&[u8]; 11] = [
    HTTP2_PREFACE, b"ANNOUNCE ", b"DESCRIBE ", b"FLUSH ", b"PAUSE ", b"PLAY ", b"RECORD ", b"REDIRECT ",
    b"SETUP ", b"SET_PARAMETER ", b"TEARDOWN ",
];

/// What the line needs next. A number counts the bytes of that part that have arrived.
#[derive(Clone, Copy, Debug)]
pub(crate) enum StartLine {
    Method(usize),
    Foreign(&'static [u8], usize),
    BeforeTarget,
    Target(TargetPart),
    BeforeProtocol,
    Protocol(&'static [u8], usize),
    Major,
    Dot,
    Minor,
    AfterVersion,
    Status(u8),
    AfterStatus,
    Reason,
    LineFeed,
    Done,
}

impl StartLine {
    pub(crate) fn new(kind: Kind) -> Self {
        match kind {
            Kind::Request => Self::Method(0),
            Kind::Response => Self::BeforeProtocol,
        }
    }

    /// Reads into `head`, and tells whether the line is complete.
    pub(crate) fn read(
        &mut self,
        input: &mut Input<'_>,
        head: &mut Head,
        allowance: &mut Allowance,
        kind: Kind,
        lenient: bool,
    ) -> Result<bool> {
        while let Some(byte) = input.peek() {
            if kind == Kind::Request && self.read_usual_run(input, head, allowance)? {
                if matches!(self, Self::Done) {
                    return Ok(true);
                }
                continue;
            }
            if lenient && matches!(self, Self::LineFeed) && byte != b'\n' {
                return Ok(true);
            }
            *self = match kind {
                Kind::Request => self.after_request_byte(byte, head, allowance, lenient)?,
                Kind::Response => self.after_response_byte(byte, head, allowance, lenient)?,
            };
            input.skip();
            if matches!(self, Self::Done) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Takes at once a run of bytes that nearly every request has, if that is next. It accepts only what the
    /// steps for single bytes would, and leaves every fault to them.
    fn read_usual_run(
        &mut self,
        input: &mut Input<'_>,
        head: &mut Head,
        allowance: &mut Allowance,
    ) -> Result<bool> {
        const ENDING: &[u8] = b"HTTP/1.1\r\n";
        let rest = input.rest();
        let count = match *self {
            Self::Method(0) => {
                let Some(method) = Method::usual_at_start_of(rest) else { return Ok(false) };
                (head.method, *self) = (method, Self::BeforeTarget);
                method.name().len() + 1
            }
            Self::Target(TargetPart::Path | TargetPart::Query) => {
                let allowed = &rest[..rest.len().min(allowance.0.saturating_sub(1))];
                let count =
                    allowed.iter().take_while(|byte| matches!(byte, b'$'..=b'>' | b'@'..=b'~')).count();
                if count > 0 {
                    allowance.spend(count)?;
                    head.target.extend_from_slice(&rest[..count]);
                }
                count
            }
            Self::BeforeProtocol if rest.starts_with(ENDING) => {
                (head.version, *self) = (Version { major: 1, minor: 1 }, Self::Done);
                ENDING.len()
            }
            _ => 0,
        };
        input.take(count);
        Ok(count > 0)
    }

    fn after_request_byte(
        self,
        byte: u8,
        head: &mut Head,
        allowance: &mut Allowance,
        lenient: bool,
    ) -> Result<Self> {
        Ok(match (self, byte) {
            (Self::Method(seen), _) => return after_method_byte(seen, byte, &mut head.method),
            (Self::Foreign(opening, seen), _) => return after_foreign_byte(&opening[..seen], byte),
            (Self::BeforeTarget | Self::BeforeProtocol, b' ') => self,
            (Self::BeforeTarget, _) => {
                let first =
                    if head.method == Method::CONNECT { TargetPart::Authority } else { TargetPart::Start };
                return after_target_byte(first, byte, head, allowance);
            }
            (Self::Target(part), b' ') if part.is_complete() => Self::BeforeProtocol,
            (Self::Target(part), b'\r' | b'\n') if part.is_complete() => {
                head.version = Version { major: 0, minor: 9 };
                if byte == b'\r' { Self::LineFeed } else { Self::Done }
            }
            (Self::Target(part), _) => return after_target_byte(part, byte, head, allowance),
            (Self::Protocol(RTSP, 4), b'/') if !matches!(head.method.name(), "GET" | "POST" | "OPTIONS") => {
                return ErrorKind::InvalidConstant.because("Invalid method for RTSP/x.x request");
            }
            (Self::Protocol(ICE, 3), b'/') if head.method.name() != "SOURCE" => {
                return ErrorKind::InvalidConstant.because("Expected SOURCE method for ICE/x.x request");
            }
            (Self::AfterVersion, b'\r') => Self::LineFeed,
            (Self::AfterVersion, b'\n') if lenient => Self::Done,
            (Self::AfterVersion, _) => {
                return ErrorKind::InvalidVersion.because("Expected CRLF after version");
            }
            (Self::LineFeed, b'\n') => Self::Done,
            (Self::LineFeed, _) => return ErrorKind::Strict.because("Expected CRLF after version"),
            _ => return self.after_version_byte(byte, &mut head.version, lenient),
        })
    }

    fn after_response_byte(
        self,
        byte: u8,
        head: &mut Head,
        allowance: &mut Allowance,
        lenient: bool,
    ) -> Result<Self> {
        Ok(match (self, byte) {
            (Self::AfterVersion, b' ') => Self::Status(0),
            (Self::AfterVersion, _) => {
                return ErrorKind::InvalidVersion.because("Expected space after version");
            }
            (Self::Status(seen), b'0'..=b'9') => {
                let earlier = if seen == 0 { 0 } else { head.status };
                head.status = earlier * 10 + u16::from(byte - b'0');
                if seen == 2 { Self::AfterStatus } else { Self::Status(seen + 1) }
            }
            (Self::Status(_), _) => return ErrorKind::InvalidStatus.because("Invalid status code"),
            (Self::AfterStatus, b' ') => Self::Reason,
            (Self::AfterStatus | Self::Reason, b'\r') => Self::LineFeed,
            (Self::AfterStatus | Self::Reason, b'\n') if lenient => Self::Done,
            (Self::AfterStatus, _) => return ErrorKind::InvalidStatus.because("Invalid response status"),
            (Self::Reason, _) if is_line_break(byte) => {
                return ErrorKind::CrExpected.because("Missing expected CR after response line");
            }
            (Self::Reason, _) => {
                allowance.spend(1)?;
                head.reason.push(byte);
                self
            }
            (Self::LineFeed, b'\n') => Self::Done,
            (Self::LineFeed, _) => return ErrorKind::Strict.because("Expected LF after CR"),
            _ => return self.after_version_byte(byte, &mut head.version, lenient),
        })
    }

    fn after_version_byte(self, byte: u8, version: &mut Version, lenient: bool) -> Result<Self> {
        let invalid = ErrorKind::InvalidVersion;
        Ok(match (self, byte) {
            (Self::BeforeProtocol, b'H') => Self::Protocol(HTTP, 1),
            (Self::BeforeProtocol, b'R') => Self::Protocol(RTSP, 1),
            (Self::BeforeProtocol, b'I') => Self::Protocol(ICE, 1),
            (Self::Protocol(name, seen), _) if name.get(seen) == Some(&byte) => {
                if byte == b'/' {
                    Self::Major
                } else {
                    Self::Protocol(name, seen + 1)
                }
            }
            (Self::BeforeProtocol | Self::Protocol(..), _) => {
                return ErrorKind::InvalidConstant.because("Expected HTTP/, RTSP/ or ICE/");
            }
            (Self::Major, b'0'..=b'9') => {
                version.major = byte - b'0';
                Self::Dot
            }
            (Self::Major, _) => return invalid.because("Invalid major version"),
            (Self::Dot, b'.') => Self::Minor,
            (Self::Dot, _) => return invalid.because("Expected dot"),
            (_, b'0'..=b'9') => {
                version.minor = byte - b'0';
                if !lenient && !matches!((version.major, version.minor), (0, 9) | (1, 0 | 1) | (2, 0)) {
                    return invalid.because("Invalid HTTP version");
                }
                Self::AfterVersion
            }
            _ => return invalid.because("Invalid minor version"),
        })
    }
}

/// `method` is the first whose name starts with the `seen` bytes so far. No name starts with another.
fn after_method_byte(seen: usize, byte: u8, method: &mut Method) -> Result<StartLine> {
    let name = method.name().as_bytes();
    match name.get(seen) {
        None if byte == b' ' => return Ok(StartLine::BeforeTarget),
        None => return ErrorKind::InvalidMethod.because("Expected space after method"),
        Some(&expected) if expected == byte => {}
        Some(_) => match Method::continuing(&name[..seen], byte) {
            Some(other) => *method = other,
            None => return after_foreign_byte(&name[..seen], byte),
        },
    }
    Ok(StartLine::Method(seen + 1))
}

fn after_foreign_byte(prefix: &[u8], byte: u8) -> Result<StartLine> {
    let continues = |opening: &&[u8]| opening.starts_with(prefix) && opening.get(prefix.len()) == Some(&byte);
    match FOREIGN_OPENINGS.into_iter().find(continues) {
        None => ErrorKind::InvalidMethod.because("Invalid method encountered"),
        Some(opening) if opening.len() > prefix.len() + 1 => {
            Ok(StartLine::Foreign(opening, prefix.len() + 1))
        }
        Some(HTTP2_PREFACE) => ErrorKind::H2Upgrade.because("Pause on PRI/Upgrade"),
        Some(_) => ErrorKind::InvalidConstant.because("Invalid method for HTTP/x.x request"),
    }
}

fn after_target_byte(
    part: TargetPart,
    byte: u8,
    head: &mut Head,
    allowance: &mut Allowance,
) -> Result<StartLine> {
    let next = part.after(byte)?;
    allowance.spend(1)?;
    head.target.push(byte);
    Ok(StartLine::Target(next))
}
