//! The values of tokens that the lexer has already checked. They are worked out only when code is compiled.

use boa_string::{JsStr, JsStrVariant, JsString};

use super::units::{Unit, digit, is_line_end};

/// Replaces the escapes in a word, a string or a piece of a template, and turns CR and CRLF into LF.
pub(crate) fn unescape<U: Unit>(units: &[U]) -> Vec<u16> {
    let mut text = Vec::with_capacity(units.len());
    let mut rest = units.iter().map(|&unit| unit.into()).peekable();
    while let Some(unit) = rest.next() {
        let is_escape = unit == u32::from(b'\\');
        let unit = if is_escape { rest.next().unwrap_or(unit) } else { unit };
        if unit == 0x0D {
            rest.next_if_eq(&0x0A);
        }
        // The message for an unexpected template has its text, whose escapes nothing has checked.
        let hex = |value: u32, unit: u32| value.saturating_mul(16) | digit(unit, 16).unwrap_or(0);
        let c = match unit.min(0xFF) as u8 {
            b'\r' if !is_escape => 0x0A,
            _ if !is_escape => unit,
            _ if is_line_end(unit) => continue,
            b'b' => 8,
            b't' => 9,
            b'n' => 10,
            b'v' => 11,
            b'f' => 12,
            b'r' => 13,
            b'x' => rest.by_ref().take(2).fold(0, hex),
            b'u' if rest.next_if_eq(&u32::from(b'{')).is_some() => {
                rest.by_ref().take_while(|&unit| unit != u32::from(b'}')).fold(0, hex)
            }
            b'u' => rest.by_ref().take(4).fold(0, hex),
            first @ b'0'..=b'7' => {
                let more = std::iter::from_fn(|| rest.next_if(|&unit| digit(unit, 8).is_some()));
                more.take(if first < b'4' { 2 } else { 1 })
                    .fold(unit - 0x30, |value, unit| value * 8 + unit - 0x30)
            }
            _ => unit,
        };
        match char::from_u32(c) {
            Some(c) => text.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            None => text.push(c as u16),
        }
    }
    text
}

/// A string of one byte to a unit, if the units allow it.
pub(crate) fn compact(units: &[u16]) -> JsString {
    if units.iter().any(|&unit| unit > 0xFF) {
        return JsString::from(units);
    }
    JsString::from(JsStr::latin1(&units.iter().map(|&unit| unit as u8).collect::<Vec<_>>()))
}

/// A copy of `text`, which does not keep the source alive.
pub(crate) fn verbatim(text: JsStr<'_>) -> JsString {
    match text.variant() {
        JsStrVariant::Latin1(_) => JsString::from(text),
        JsStrVariant::Utf16(units) => compact(units),
    }
}

/// The value of a word, or of what lies between the delimiters of a string or a piece of a template,
/// unless that is the text itself.
pub(crate) fn unescaped(text: JsStr<'_>) -> Option<Vec<u16>> {
    fn of<U: Unit>(units: &[U]) -> Option<Vec<u16>> {
        units.iter().any(|&unit| matches!(unit.into(), 0x5C | 0x0D)).then(|| unescape(units))
    }
    match text.variant() {
        JsStrVariant::Latin1(units) => of(units),
        JsStrVariant::Utf16(units) => of(units),
    }
}

/// As [`unescaped`], as a string.
pub(crate) fn cooked(text: JsStr<'_>) -> JsString {
    unescaped(text).map_or_else(|| verbatim(text), |units| compact(&units))
}

/// A piece of a template as its tag sees it in `raw`.
pub(crate) fn raw(text: JsStr<'_>) -> JsString {
    let mut units = text.to_vec();
    units.dedup_by(|next, before| {
        let is_pair = (*before, *next) == (0x0D, 0x0A);
        if is_pair {
            // Stays distinct from a CR, so that a second LF is kept.
            *before = 0x0A;
        }
        is_pair
    });
    compact(&units.into_iter().map(|unit| if unit == 0x0D { 0x0A } else { unit }).collect::<Vec<_>>())
}

/// The digits of a number or BigInt, without prefix, separators and suffix, and their radix.
pub(crate) fn digits(text: JsStr<'_>) -> (String, u32) {
    let mut digits: String =
        text.iter().map(|unit| char::from(unit as u8)).filter(|c| !matches!(c, '_' | 'n')).collect();
    let (prefix, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (2, 16),
        [b'0', b'o' | b'O', ..] => (2, 8),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', rest @ ..] if !rest.is_empty() && rest.iter().all(|byte| matches!(byte, b'0'..=b'7')) => {
            (1, 8)
        }
        _ => (0, 10),
    };
    digits.drain(..prefix);
    (digits, radix)
}

/// The value of a numeric literal.
pub(crate) fn number(text: JsStr<'_>) -> f64 {
    let has_leading_zero = text.len() > 1 && text.get(0) == Some(u16::from(b'0'));
    if text.len() < 10
        && !has_leading_zero
        && let Some(value) = text.iter().try_fold(0, |value, unit| Some(value * 10 + digit(unit.into(), 10)?))
    {
        return f64::from(value);
    }
    let (digits, radix) = digits(text);
    if radix == 10 {
        return digits.parse().unwrap_or(f64::NAN);
    }
    // Digits beyond the first 120 bits matter to rounding only if one of them is not zero.
    let (mut bits, mut scale) = (0u128, 1.0);
    for next in digits.chars().filter_map(|c| c.to_digit(radix)) {
        if bits >> 120 == 0 {
            bits = bits * u128::from(radix) + u128::from(next);
        } else {
            bits |= u128::from(next != 0);
            scale *= f64::from(radix);
        }
    }
    bits as f64 * scale
}
