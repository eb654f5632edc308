//! Node's character encodings: between JavaScript strings and bytes.

mod decode;
mod encode;
#[cfg(test)]
mod tests;

use boa_engine::JsString;

pub(crate) use decode::{MAX_STRING_LENGTH, decode, incomplete_tail, try_decode};
pub(crate) use encode::{byte_length, encode, encode_into, encoded};

/// One of the encodings that `Buffer` knows.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf16Le,
    Latin1,
    Ascii,
    Base64,
    Base64Url,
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
    pub(crate) fn parse(name: impl AsRef<[u8]>) -> Option<Self> {
        let name = name.as_ref();
        NAMES.iter().find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name)).map(|&(_, found)| found)
    }

    /// [`Encoding::parse`] for a name that a script gave.
    pub(crate) fn from_name(name: &JsString) -> Option<Self> {
        match name.as_str().as_latin1() {
            Some(bytes) => Self::parse(bytes),
            None => Self::parse(name.to_std_string_lossy()),
        }
    }

    /// The canonical spelling.
    pub(crate) fn name(self) -> &'static str {
        NAMES.iter().find(|(_, known)| *known == self).map_or("utf8", |(name, _)| name)
    }
}
