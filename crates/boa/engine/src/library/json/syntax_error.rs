//! What `JSON.parse` says about bad input, in V8's words.

use crate::{JsError, JsString, js_error};

/// How many code units on each side of a bad token are quoted.
const CONTEXT: usize = 10;

/// An error that states `problem` and where it is.
#[cold]
pub(super) fn located(problem: &str, text: &JsString, at: usize) -> JsError {
    let (mut line, mut line_start, mut previous) = (1, 0, 0);
    for (index, unit) in text.iter().take(at).enumerate() {
        if matches!(unit, 0x0A | 0x0D) {
            line += usize::from((previous, unit) != (0x0D, 0x0A));
            line_start = index + 1;
        }
        previous = unit;
    }
    js_error!(SyntaxError: "{} JSON at position {} (line {} column {})", problem, at, line, at - line_start + 1)
}

/// The error for whatever is at `at`, when nothing more particular can be said.
#[cold]
pub(super) fn unexpected(text: &JsString, at: usize) -> JsError {
    let part = |start: usize, end: usize| text.slice(start, end).to_std_string_lossy();
    match text.code_unit_at(at) {
        None => return js_error!(SyntaxError: "Unexpected end of JSON input"),
        Some(0x22) => return located("Unexpected string in", text, at),
        Some(0x2D | 0x30..=0x39) => return located("Unexpected number in", text, at),
        Some(_) => {}
    }
    let len = text.len();
    if len <= 2 * CONTEXT
        && ["undefined", "NaN", "Infinity", "[object Object]"].contains(&part(0, len).as_str())
    {
        return js_error!(SyntaxError: "\"{}\" is not valid JSON", part(0, len));
    }
    let quote = if len <= 2 * CONTEXT {
        format!("\"{}\"", part(0, len))
    } else if at < CONTEXT {
        format!("\"{}\"...", part(0, at + CONTEXT))
    } else if at < len - CONTEXT {
        format!("...\"{}\"...", part(at - CONTEXT, at + CONTEXT))
    } else {
        format!("...\"{}\"", part(at - CONTEXT, len))
    };
    js_error!(SyntaxError: "Unexpected token '{}', {} is not valid JSON", part(at, at + 1), quote)
}
