//! From strings to bytes.

use std::borrow::Cow;

use boa_engine::JsString;
use boa_engine::string::JsStrVariant::{Latin1, Utf16};
use boa_engine::string::vector::{count_until, widest};
use encoding_rs::mem;

use super::Encoding;

/// The bytes of `text`, as `Buffer.from(text, encoding)` gives them.
pub fn encode(text: &JsString, encoding: Encoding) -> Vec<u8> {
    encoded(text, encoding).into_owned()
}

/// [`encode`] without the copy when the string already holds those bytes.
pub fn encoded(text: &JsString, encoding: Encoding) -> Cow<'_, [u8]> {
    match encoding {
        Encoding::Utf8 => match text.variant() {
            Latin1(bytes) if mem::is_ascii(bytes) => Cow::Borrowed(bytes),
            _ => {
                let mut bytes = vec![0; byte_length(text, encoding)];
                encode_into(text, encoding, &mut bytes);
                Cow::Owned(bytes)
            }
        },
        Encoding::Latin1 | Encoding::Ascii => low_bytes(text),
        Encoding::Utf16Le => text.iter().flat_map(u16::to_le_bytes).collect(),
        Encoding::Base64 | Encoding::Base64Url => Cow::Owned(from_base64(&low_bytes(text))),
        Encoding::Hex => Cow::Owned(from_hex(&low_bytes(text))),
    }
}

/// How far [`encode_into`] came.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Progress {
    /// UTF-16 code units consumed. Only UTF-8 counts them.
    pub read: usize,
    /// Bytes produced.
    pub written: usize,
}

/// Writes as many whole characters of `text` as fit in `target`.
pub fn encode_into(text: &JsString, encoding: Encoding, target: &mut [u8]) -> Progress {
    let (read, written) = match (encoding, text.variant()) {
        (Encoding::Utf8, Latin1(bytes)) => mem::convert_latin1_to_utf8_partial(bytes, target),
        (Encoding::Utf8, Utf16(units)) => mem::convert_utf16_to_utf8_partial(units, target),
        _ => {
            let bytes = encoded(text, encoding);
            let room = if encoding == Encoding::Utf16Le { target.len() & !1 } else { target.len() };
            let written = bytes.len().min(room);
            target[..written].copy_from_slice(&bytes[..written]);
            (0, written)
        }
    };
    Progress { read, written }
}

/// `Buffer.byteLength`. Like Node's, it takes base64 and hex to be well formed.
pub fn byte_length(text: &JsString, encoding: Encoding) -> usize {
    let length = text.len();
    match (encoding, text.variant()) {
        (Encoding::Utf8, Latin1(bytes)) if mem::is_ascii(bytes) => length,
        (Encoding::Utf8, Latin1(bytes)) => length + bytes.iter().filter(|byte| !byte.is_ascii()).count(),
        (Encoding::Utf8, Utf16(units)) => utf8_length(units),
        (Encoding::Latin1 | Encoding::Ascii, _) => length,
        (Encoding::Utf16Le, _) => length * 2,
        (Encoding::Hex, _) => length / 2,
        (Encoding::Base64 | Encoding::Base64Url, _) => {
            let is_padding = |index: &usize| text.code_unit_at(*index) == Some(b'='.into());
            let padding = (0..length).rev().take(2).take_while(is_padding).count();
            (length - padding) * 3 / 4
        }
    }
}

/// Each surrogate counts as three bytes, as its replacement would, and a pair then gives two back.
fn utf8_length(units: &[u16]) -> usize {
    widest(
        #[inline(always)]
        || {
            // Three bytes for each unit of the longest string fit in 32 bits, of which a vector holds more.
            let (mut extra, mut pairs) = (0_u32, 0_u32);
            for &unit in units {
                extra += u32::from(unit >= 0x80) + u32::from(unit >= 0x800);
            }
            for (first, second) in units.iter().zip(units.get(1..).unwrap_or_default()) {
                pairs += u32::from((first & 0xFC00 == 0xD800) & (second & 0xFC00 == 0xDC00));
            }
            units.len() + (extra - 2 * pairs) as usize
        },
    )
}

/// Node reads only the low byte of each code unit in the one-byte encodings.
fn low_bytes(text: &JsString) -> Cow<'_, [u8]> {
    match text.variant() {
        Latin1(bytes) => Cow::Borrowed(bytes),
        Utf16(units) => units.iter().map(|&unit| unit as u8).collect(),
    }
}

/// Node takes either alphabet, skips what is in neither, and stops at the first `=`.
fn from_base64(text: &[u8]) -> Vec<u8> {
    let text = &text[..memchr::memchr(b'=', text).unwrap_or(text.len())];
    base64_simd::forgiving_decode_to_vec(text).unwrap_or_else(|_| {
        let standard = |&digit: &u8| match digit {
            b'-' | b'+' => Some(b'+'),
            b'_' | b'/' => Some(b'/'),
            _ => digit.is_ascii_alphanumeric().then_some(digit),
        };
        let mut digits: Vec<u8> = text.iter().filter_map(standard).collect();
        // One digit on its own holds less than a byte.
        digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
        base64_simd::forgiving_decode_to_vec(&digits).unwrap_or_default()
    })
}

/// Stops at the first pair that is not two hex digits.
fn from_hex(text: &[u8]) -> Vec<u8> {
    let is_other = |digit: u8| (digit.wrapping_sub(b'0') > 9) & ((digit | 0x20).wrapping_sub(b'a') > 5);
    let pairs = text[..count_until(text, is_other)].as_chunks::<2>().0;
    let mut bytes = vec![0; pairs.len()];
    widest(
        #[inline(always)]
        || {
            let value = |digit: u8| (digit & 15) + 9 * (digit >> 6);
            for (byte, &[high, low]) in bytes.iter_mut().zip(pairs) {
                *byte = value(high) << 4 | value(low);
            }
        },
    );
    bytes
}
