//! Why bytes are not HTTP.

use std::fmt;

/// The class of a [`ParseError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant is named after its code")]
pub enum ErrorKind {
    ChunkExtensionsOverflow,
    ClosedConnection,
    CrExpected,
    H2Upgrade,
    HeaderOverflow,
    InvalidChunkSize,
    InvalidConstant,
    InvalidContentLength,
    InvalidEofState,
    InvalidHeaderToken,
    InvalidMethod,
    InvalidStatus,
    InvalidTransferEncoding,
    InvalidUrl,
    InvalidVersion,
    LfExpected,
    Strict,
    UnexpectedContentLength,
    UnexpectedSpace,
}

impl ErrorKind {
    /// The `code` of Node's error.
    pub fn code(self) -> &'static str {
        match self {
            Self::ChunkExtensionsOverflow => "HPE_CHUNK_EXTENSIONS_OVERFLOW",
            Self::ClosedConnection => "HPE_CLOSED_CONNECTION",
            Self::CrExpected => "HPE_CR_EXPECTED",
            Self::H2Upgrade => "HPE_PAUSED_H2_UPGRADE",
            Self::HeaderOverflow => "HPE_HEADER_OVERFLOW",
            Self::InvalidChunkSize => "HPE_INVALID_CHUNK_SIZE",
            Self::InvalidConstant => "HPE_INVALID_CONSTANT",
            Self::InvalidContentLength => "HPE_INVALID_CONTENT_LENGTH",
            Self::InvalidEofState => "HPE_INVALID_EOF_STATE",
            Self::InvalidHeaderToken => "HPE_INVALID_HEADER_TOKEN",
            Self::InvalidMethod => "HPE_INVALID_METHOD",
            Self::InvalidStatus => "HPE_INVALID_STATUS",
            Self::InvalidTransferEncoding => "HPE_INVALID_TRANSFER_ENCODING",
            Self::InvalidUrl => "HPE_INVALID_URL",
            Self::InvalidVersion => "HPE_INVALID_VERSION",
            Self::LfExpected => "HPE_LF_EXPECTED",
            Self::Strict => "HPE_STRICT",
            Self::UnexpectedContentLength => "HPE_UNEXPECTED_CONTENT_LENGTH",
            Self::UnexpectedSpace => "HPE_UNEXPECTED_SPACE",
        }
    }

    pub(crate) fn because<T>(self, reason: &'static str) -> Result<T> {
        Err(ParseError { kind: self, reason })
    }
}

/// A refusal. [`Input::position`](crate::Input::position) tells where it happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// The class of the fault.
    pub kind: ErrorKind,
    /// The fault in Node's words.
    pub reason: &'static str,
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Parse Error: {}", self.reason)
    }
}

impl std::error::Error for ParseError {}

pub(crate) type Result<T> = std::result::Result<T, ParseError>;
