//! Shows where an error is in its source, as Node does: file and line, that line's text, and a caret.

use boa_engine::host::{self, Kind, ParseError};
use boa_engine::{Context, JsError, JsResult, JsString, js_string};

/// Lines longer than this are shown in part, since a minified file is one line.
const MOST_COLUMNS_SHOWN: usize = 400;

/// What to underline. Lines and columns count from 1.
pub struct Place<'a> {
    /// The file.
    pub name: &'a str,
    /// From 1.
    pub line: i64,
    /// Where in the line the fault starts.
    pub column: u32,
    /// How many characters to underline.
    pub width: u32,
}

/// Makes the `SyntaxError` for `error`, with the offending line above its stack.
pub fn throw(
    error: ParseError,
    source: &str,
    name: &str,
    line_offset: i32,
    context: &mut Context,
) -> JsError {
    let line = i64::from(error.line) + i64::from(line_offset);
    let (text, place) =
        (line_of(source, error.line), Place { name, line, column: error.column, width: error.length });
    let error = ensure_frame(error.into(), &format!("{name}:{line}:{}", place.column), context);
    point_at(error, text, place, context)
}

pub(super) fn line_of(source: &str, number: u32) -> &str {
    source.lines().nth(number.saturating_sub(1) as usize).unwrap_or_default()
}

/// Puts `place`, whose line reads `text`, at the head of the error's stack.
pub fn point_at(error: JsError, text: &str, place: Place<'_>, context: &mut Context) -> JsError {
    let prefix = format!("{}:{}\n{}\n\n", place.name, place.line, excerpt(text, &place));
    edit_stack(error, |stack| (!stack.starts_with(&prefix)).then(|| format!("{prefix}{stack}")), context)
}

/// Gives an error that arose with no script running one frame, `place`. Without any it prints in brackets.
pub(super) fn ensure_frame(error: JsError, place: &str, context: &mut Context) -> JsError {
    edit_stack(
        error,
        |stack| (!stack.contains("\n    at ")).then(|| format!("{stack}\n    at {place}")),
        context,
    )
}

fn edit_stack(error: JsError, edit: impl FnOnce(&str) -> Option<String>, context: &mut Context) -> JsError {
    let attempt = || -> JsResult<JsError> {
        let value = error.into_opaque(context)?;
        if let Some(object) = value.as_object().filter(|object| host::kind(object) == Kind::Error)
            && let Some(stack) = object.get(js_string!("stack"), context)?.as_string()
            && let Some(edited) = edit(&stack.to_std_string_lossy())
        {
            object.set(js_string!("stack"), JsString::from(edited), false, context)?;
        }
        Ok(JsError::from_opaque(value))
    };
    attempt().unwrap_or_else(|error| error)
}

pub(super) fn excerpt(text: &str, place: &Place<'_>) -> String {
    let column = place.column.saturating_sub(1) as usize;
    let skipped = if column < MOST_COLUMNS_SHOWN { 0 } else { column - MOST_COLUMNS_SHOWN / 2 };
    let shown: String = text.chars().skip(skipped).take(MOST_COLUMNS_SHOWN).collect();
    let mut characters = shown.chars();
    let blank = |character| if character == '\t' { character } else { ' ' };
    let indent: String = characters.by_ref().take(column - skipped).map(blank).collect();
    let carets = "^".repeat(characters.take(place.width as usize).count());
    format!("{shown}\n{indent}{carets}")
}

#[cfg(test)]
mod tests {
    use super::{Place, excerpt, line_of};

    fn at(column: u32, width: u32) -> Place<'static> {
        Place { name: "", line: 1, column, width }
    }

    #[test]
    fn underlines_the_token_and_keeps_tabs() {
        assert_eq!(excerpt(line_of("one\r\n\té = two;\r\n", 2), &at(6, 3)), "\té = two;\n\t    ^^^");
    }

    #[test]
    fn shows_only_part_of_a_long_line() {
        let shown = excerpt(&format!("{}!{}", "a".repeat(5000), "b".repeat(5000)), &at(5001, 1));
        let (text, carets) = shown.split_once('\n').unwrap();
        assert_eq!(text.find('!'), carets.find('^'));
        assert_eq!(text.len(), 400);
    }
}
