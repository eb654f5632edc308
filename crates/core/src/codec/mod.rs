//! Node's character encodings: between JavaScript strings and bytes.

mod decode;
mod encode;
#[cfg(test)]
mod tests;

use boa_engine::JsString;

use crate::library::call_export;
use crate::native::{Context, FromArg, JsError, JsResult, JsValue};

pub use decode::{MAX_STRING_LENGTH, decode, incomplete_tail, try_decode};
pub use encode::{byte_length, encode, encode_into, encoded};

/// One of the encodings that `Buffer` knows.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Encoding {
    /// `utf8`.
    #[default]
    Utf8,
    /// `utf16le` or `ucs2`.
    Utf16Le,
    /// `latin1` or `binary`.
    Latin1,
    /// `ascii`.
    Ascii,
    /// `base64`.
    Base64,
    /// `base64url`.
    Base64Url,
    /// `hex`.
    Hex,
}

/// Every spelling, with each encoding's canonical one ahead of its aliases.
const NAMES: [(&str, Encoding); 12] = [
    ("utf8", Encoding::Utf8),
    ("utf-8", Encoding::Utf8),
    ("hex", Encoding::Hex),
    ("base64", Encoding::Base64),
    ("latin1", Encoding::Latin1),
    ("ascii", Encoding::Ascii),
    ("utf16le", Encoding::Utf16Le),
    ("base64url", Encoding::Base64Url),
    ("binary", Encoding::Latin1),
    ("utf-16le", Encoding::Utf16Le),
    ("ucs2", Encoding::Utf16Le),
    ("ucs-2", Encoding::Utf16Le),
];

impl Encoding {
    /// The encoding that Node knows by `name`, in any case.
    pub fn parse(name: impl AsRef<[u8]>) -> Option<Self> {
        let name = name.as_ref();
        NAMES.iter().find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name)).map(|&(_, found)| found)
    }

    /// [`Encoding::parse`] for a name that a script gave.
    pub fn from_name(name: &JsString) -> Option<Self> {
        match name.as_str().as_latin1() {
            Some(bytes) => Self::parse(bytes),
            None => Self::parse(name.to_std_string_lossy()),
        }
    }

    /// The canonical spelling.
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, known)| *known == self).map_or("utf8", |(name, _)| name)
    }
}

/// `undefined` is UTF-8, and anything else must spell an encoding.
impl FromArg for Encoding {
    fn from_arg(value: &JsValue, _: &str, context: &mut Context) -> JsResult<Self> {
        if value.is_undefined() {
            return Ok(Self::Utf8);
        }
        match Self::from_name(&value.to_string(context)?) {
            Some(encoding) => Ok(encoding),
            None => Err(JsError::from_opaque(call_export(
                "internal/errors.js",
                "unknownEncoding",
                std::slice::from_ref(value),
                context,
            )?)),
        }
    }
}
