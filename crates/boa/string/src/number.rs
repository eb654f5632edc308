//! The number that a string spells, as `Number(text)` reads it.

use crate::{JsStr, JsStrVariant, is_trimmable_whitespace, is_trimmable_whitespace_latin1};

pub(crate) fn parse(text: JsStr<'_>) -> f64 {
    let number = match text.variant() {
        JsStrVariant::Latin1(bytes) => {
            let is_kept = |byte: &u8| !is_trimmable_whitespace_latin1(*byte);
            let bounds = bytes.iter().position(is_kept).zip(bytes.iter().rposition(is_kept));
            bounds.map_or(Some(0.0), |(first, last)| parse_trimmed(&bytes[first..=last]))
        }
        JsStrVariant::Utf16(units) => {
            parse_trimmed(String::from_utf16_lossy(units).trim_matches(is_trimmable_whitespace).as_bytes())
        }
    };
    number.unwrap_or(f64::NAN)
}

fn parse_trimmed(bytes: &[u8]) -> Option<f64> {
    match bytes {
        [] => Some(0.0),
        [b'0', b'b' | b'B', digits @ ..] => parse_bits(digits, 1),
        [b'0', b'o' | b'O', digits @ ..] => parse_bits(digits, 3),
        [b'0', b'x' | b'X', digits @ ..] => parse_bits(digits, 4),
        b"Infinity" | b"+Infinity" => Some(f64::INFINITY),
        b"-Infinity" => Some(f64::NEG_INFINITY),
        // The parser would take other spellings of infinity too.
        [.., b'0'..=b'9' | b'.'] => fast_float2::parse(bytes).ok(),
        _ => None,
    }
}

/// Digits of `width` bits each, rounded once.
fn parse_bits(digits: &[u8], width: u32) -> Option<f64> {
    digits.first()?;
    let (mut leading, mut scale) = (0_u64, 1.0);
    for digit in digits {
        let digit = u64::from(char::from(*digit).to_digit(1 << width)?);
        if leading.leading_zeros() >= width {
            leading = leading << width | digit;
        } else {
            // All that matters of the later digits is whether they break a tie.
            leading |= u64::from(digit != 0);
            scale *= f64::from(1 << width);
        }
    }
    Some(leading as f64 * scale)
}
