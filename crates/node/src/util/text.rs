//! Text as a terminal shows it: its width, its escape sequences, and quoted forms of it.

use std::fmt::Write;

use boa_engine::string::CodePoint;
use coil_core::native::JsString;
use unicode_width::UnicodeWidthChar;

const BELL: u16 = 0x07;
const ESCAPE: u16 = 0x1b;
/// One-unit forms of `ESC [` and `ESC \`.
const CONTROL_SEQUENCE: u16 = 0x9b;
const STRING_TERMINATOR: u16 = 0x9c;

/// The length of a run of units in `middle` and one unit in `last`, if `units` starts with that.
fn run_length(units: &[u16], middle: std::ops::Range<u16>, last: std::ops::Range<u16>) -> Option<usize> {
    let end = units.iter().position(|unit| !middle.contains(unit))?;
    last.contains(&units[end]).then_some(end + 1)
}

/// The length of an operating system command, such as a hyperlink, with its terminator.
fn command_length(units: &[u16]) -> Option<usize> {
    let end = units.iter().position(|unit| [BELL, ESCAPE, STRING_TERMINATOR].contains(unit))?;
    match units[end..] {
        [ESCAPE, 0x5c, ..] => Some(end + 2),
        [ESCAPE, ..] => None,
        _ => Some(end + 1),
    }
}

/// The length of the ECMA-48 escape sequence at the start of `units`.
fn sequence_length(units: &[u16]) -> Option<usize> {
    match units {
        [ESCAPE, 0x5b, rest @ ..] => Some(2 + run_length(rest, 0x20..0x40, 0x40..0x7f)?),
        [CONTROL_SEQUENCE, rest @ ..] => Some(1 + run_length(rest, 0x20..0x40, 0x40..0x7f)?),
        [ESCAPE, 0x5d, rest @ ..] => Some(2 + command_length(rest)?),
        [ESCAPE, rest @ ..] => Some(1 + run_length(rest, 0x21..0x30, 0x30..0x7f)?),
        _ => None,
    }
}

pub(super) fn strip_escapes(text: JsString) -> JsString {
    if !text.iter().any(|unit| unit == ESCAPE || unit == CONTROL_SEQUENCE) {
        return text;
    }
    let units = text.to_vec();
    let mut kept = Vec::with_capacity(units.len());
    let mut rest = units.as_slice();
    while let Some(&first) = rest.first() {
        let skipped = sequence_length(rest);
        if skipped.is_none() {
            kept.push(first);
        }
        rest = &rest[skipped.unwrap_or(1)..];
    }
    kept.as_slice().into()
}

/// How many columns `text` takes.
pub(super) fn width(text: JsString) -> usize {
    let columns = |point| match point {
        CodePoint::Unicode(character) => character.width().unwrap_or(0),
        CodePoint::UnpairedSurrogate(_) => 1,
    };
    strip_escapes(text).code_points().map(columns).sum()
}

/// Appends `text` with backslash escapes for `quote` and for what cannot be shown.
fn push_escaped(output: &mut String, text: &JsString, quote: char) {
    for point in text.code_points() {
        match point {
            CodePoint::Unicode('\u{8}') => output.push_str("\\b"),
            CodePoint::Unicode('\t') => output.push_str("\\t"),
            CodePoint::Unicode('\n') => output.push_str("\\n"),
            CodePoint::Unicode('\u{c}') => output.push_str("\\f"),
            CodePoint::Unicode('\r') => output.push_str("\\r"),
            CodePoint::Unicode(control) if control.is_control() => {
                _ = write!(output, "\\x{:02X}", u32::from(control))
            }
            CodePoint::Unicode(special) if special == quote || special == '\\' => {
                output.extend(['\\', special])
            }
            CodePoint::Unicode(character) => output.push(character),
            CodePoint::UnpairedSurrogate(unit) => _ = write!(output, "\\u{unit:x}"),
        }
    }
}

pub(super) fn escape(text: JsString) -> String {
    let mut output = String::with_capacity(text.len());
    push_escaped(&mut output, &text, '\'');
    output
}

/// A literal for `text`, in the first kind of quotes that needs no escaping.
pub(super) fn quote(text: JsString) -> String {
    let has = |byte: u8| text.iter().any(|unit| unit == u16::from(byte));
    let quote = if !has(b'\'') {
        '\''
    } else if !has(b'"') {
        '"'
    } else if !has(b'`') && !text.to_std_string_lossy().contains("${") {
        '`'
    } else {
        '\''
    };
    let mut output = String::with_capacity(text.len() + 2);
    output.push(quote);
    push_escaped(&mut output, &text, quote);
    output.push(quote);
    output
}

/// Whether `inspect` shows this property key without quotes.
pub(super) fn is_plain_key(key: JsString) -> bool {
    let is_word = |unit| u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    key.iter().next().is_some_and(|first| !(0x30..=0x39).contains(&first)) && key.iter().all(is_word)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{JsString, strip_escapes, width};

    #[test]
    fn wide_characters_take_two_columns_and_escapes_none() {
        assert_eq!(width("\x1b[31m你e\u{301}\x1b[39m".into()), 3);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn styled_text_comes_back_whatever_follows(text in "[a-z;\\[é]{0,8}", noise in "[\x1b\x07\\[\\]\\\\;1m]{0,12}") {
            let styled = format!("\x1b[1;31m\x1b]8;;link\x07{text}\x1b[0m{noise}");
            prop_assert!(strip_escapes(JsString::from(styled)).to_std_string_lossy().starts_with(&text));
        }
    }
}
