//! The grammar of a request target, a byte at a time.

use crate::error::{ErrorKind::InvalidUrl, Result};

/// The part of the target that the next byte belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TargetPart {
    Start,
    Scheme,
    FirstSlash,
    SecondSlash,
    Authority,
    AfterAt,
    Path,
    Query,
    Fragment,
}

impl TargetPart {
    /// Whether the target may end here.
    pub(crate) fn is_complete(self) -> bool {
        matches!(self, Self::Authority | Self::AfterAt | Self::Path | Self::Query | Self::Fragment)
    }

    pub(crate) fn after(self, byte: u8) -> Result<Self> {
        Ok(match (self, byte) {
            (Self::Authority, b'@') => Self::AfterAt,
            (Self::AfterAt, b'@') => return InvalidUrl.because("Double @ in url"),
            (Self::AfterAt, _) => return Self::Authority.after(byte),
            (Self::Authority | Self::Path, b'?') => Self::Query,
            (Self::Path | Self::Query, b'#') => Self::Fragment,
            (Self::Path | Self::Query | Self::Fragment, b'!'..=b'~') => self,
            (_, b' ' | b'\t' | b'\r' | b'\n' | 0x0c) => {
                return InvalidUrl.because("Invalid characters in url");
            }
            (Self::Start, b'/' | b'*') | (Self::Authority, b'/') => Self::Path,
            (Self::Start | Self::Scheme, b'a'..=b'z' | b'A'..=b'Z') => Self::Scheme,
            (Self::Scheme, b':') => Self::FirstSlash,
            (Self::FirstSlash, b'/') => Self::SecondSlash,
            (Self::SecondSlash, b'/') => Self::Authority,
            (Self::Authority, b'!'..=b'~') if !b"\"#<>\\^`{|}".contains(&byte) => self,
            (Self::Start, _) => return InvalidUrl.because("Unexpected start char in url"),
            (Self::Scheme | Self::FirstSlash | Self::SecondSlash, _) => {
                return InvalidUrl.because("Unexpected char in url schema");
            }
            (Self::Authority, _) => return InvalidUrl.because("Unexpected char in url server"),
            (Self::Path, _) => return InvalidUrl.because("Invalid char in url path"),
            (Self::Query, _) => return InvalidUrl.because("Invalid char in url query"),
            (Self::Fragment, _) => return InvalidUrl.because("Invalid char in url fragment start"),
        })
    }
}
