//! From bytes to strings.

use boa_engine::string::vector::widest;
use boa_engine::{JsNativeError, JsResult, JsStr, JsString};
use encoding_rs::mem;

use super::Encoding;
use crate::native::CodedError;

/// The most UTF-16 code units in a string: V8's limit, which programs read as `buffer.constants.MAX_STRING_LENGTH`.
pub const MAX_STRING_LENGTH: usize = 0x1fff_ffe8;

fn too_long() -> String {
    format!("Cannot create a string longer than {MAX_STRING_LENGTH:#x} characters")
}

/// [`try_decode`] for a caller with no context at hand to give the error its code.
pub fn decode(bytes: &[u8], encoding: Encoding) -> JsResult<JsString> {
    try_decode(bytes, encoding).map_err(|_| JsNativeError::error().with_message(too_long()).into())
}

/// The text of `bytes`, as `buffer.toString(encoding)` gives it. Fails only past [`MAX_STRING_LENGTH`].
pub fn try_decode(bytes: &[u8], encoding: Encoding) -> Result<JsString, CodedError> {
    let longest = match encoding {
        Encoding::Utf8 | Encoding::Latin1 | Encoding::Ascii => bytes.len(),
        Encoding::Utf16Le => bytes.len() / 2,
        Encoding::Base64 | Encoding::Base64Url => bytes.len().div_ceil(3) * 4,
        Encoding::Hex => bytes.len() * 2,
    };
    if longest > MAX_STRING_LENGTH {
        return Err(CodedError::new("ERR_STRING_TOO_LONG", too_long()));
    }
    Ok(match encoding {
        Encoding::Latin1 => latin1(bytes),
        Encoding::Utf8 | Encoding::Ascii if mem::is_ascii(bytes) => latin1(bytes),
        Encoding::Ascii => latin1(&bytes.iter().map(|byte| byte & 0x7f).collect::<Vec<_>>()),
        Encoding::Utf8 => from_utf8(bytes),
        Encoding::Utf16Le => {
            let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
            JsString::from(&units[..])
        }
        Encoding::Base64 => latin1(base64_simd::STANDARD.encode_to_string(bytes).as_bytes()),
        Encoding::Base64Url => latin1(base64_simd::URL_SAFE_NO_PAD.encode_to_string(bytes).as_bytes()),
        Encoding::Hex => latin1(to_hex(bytes).as_flattened()),
    })
}

fn to_hex(bytes: &[u8]) -> Vec<[u8; 2]> {
    let mut pairs = vec![[0; 2]; bytes.len()];
    widest(
        #[inline(always)]
        || {
            let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'a' - 10 };
            for (pair, byte) in pairs.iter_mut().zip(bytes) {
                *pair = [digit(byte >> 4), digit(byte & 15)];
            }
        },
    );
    pairs
}

fn latin1(bytes: &[u8]) -> JsString {
    JsStr::latin1(bytes).into()
}

/// Text that fits in Latin-1 takes half the memory that way.
fn from_utf8(bytes: &[u8]) -> JsString {
    if mem::is_utf8_latin1(bytes) {
        let mut narrow = vec![0; bytes.len()];
        let length = mem::convert_utf8_to_latin1_lossy(bytes, &mut narrow);
        return latin1(&narrow[..length]);
    }
    let mut units = vec![0; bytes.len() + 1];
    let length = mem::convert_utf8_to_utf16(bytes, &mut units);
    JsString::from(&units[..length])
}

/// The unfinished character at the end of `bytes`: how many bytes it has, and how many it needs in all.
pub fn incomplete_tail(bytes: &[u8], encoding: Encoding) -> (usize, usize) {
    let tail = match encoding {
        Encoding::Utf8 => {
            let is_continuation = |byte: &u8| byte.leading_ones() == 1;
            let lead = bytes.iter().rev().take(3).enumerate().find(|(_, byte)| !is_continuation(byte));
            lead.map(|(behind, byte)| (behind + 1, byte.leading_ones() as usize))
                .filter(|&(held, needed)| held < needed && needed <= 4)
        }
        Encoding::Utf16Le => {
            let odd = bytes.len() % 2;
            let ends_in_high_surrogate = matches!(bytes[..bytes.len() - odd], [.., _, 0xd8..=0xdb]);
            Some(if ends_in_high_surrogate { (2 + odd, 4) } else { (odd, 2) })
        }
        Encoding::Base64 | Encoding::Base64Url => Some((bytes.len() % 3, 3)),
        Encoding::Latin1 | Encoding::Ascii | Encoding::Hex => None,
    };
    tail.filter(|&(held, _)| held > 0).unwrap_or((0, 0))
}
