//! Shows where an error is in its source, as Node does: file and line, that line's text, and a caret.

use boa_engine::{Context, JsError, JsResult, JsString, js_string};

/// Lines longer than this are shown in part, since a minified file is one line.
const MOST_COLUMNS_SHOWN: usize = 400;

/// Counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

/// Puts the excerpt for `position` at the head of the error's stack.
pub(crate) fn point_at(
    error: JsError,
    source: &str,
    name: &str,
    position: Option<Position>,
    context: &mut Context,
) -> JsError {
    let Some(position) = position else { return error };
    let text = excerpt(source, position);
    prefix_stack(error, &format!("{name}:{}\n{text}\n\n", position.line), context)
        .unwrap_or_else(|error| error)
}

pub(crate) fn prefix_stack(error: JsError, prefix: &str, context: &mut Context) -> JsResult<JsError> {
    let value = error.into_opaque(context)?;
    if let Some(object) = value.as_object()
        && let Some(stack) = object.get(js_string!("stack"), context)?.as_string()
    {
        object.set(js_string!("stack"), js_string!(&JsString::from(prefix), &stack), false, context)?;
    }
    Ok(JsError::from_opaque(value))
}

/// The line at `position`, and under it carets for the word that starts there.
pub(crate) fn excerpt(source: &str, position: Position) -> String {
    let line = source.lines().nth(position.line.saturating_sub(1)).unwrap_or_default();
    let column = position.column.saturating_sub(1);
    let skipped = if column < MOST_COLUMNS_SHOWN { 0 } else { column - MOST_COLUMNS_SHOWN / 2 };
    let shown: String = line.chars().skip(skipped).take(MOST_COLUMNS_SHOWN).collect();
    let mut characters = shown.chars();
    let indent: String =
        characters.by_ref().take(column - skipped).map(|c| if c == '\t' { c } else { ' ' }).collect();
    let width = characters.take_while(|&c| c.is_alphanumeric() || c == '_' || c == '$').count().max(1);
    format!("{shown}\n{indent}{}", "^".repeat(width))
}

#[cfg(test)]
mod tests {
    use super::{Position, excerpt};

    #[test]
    fn underlines_the_word_and_keeps_tabs() {
        assert_eq!(
            excerpt("one\r\n\té = two;\r\n", Position { line: 2, column: 6 }),
            "\té = two;\n\t    ^^^"
        );
    }

    #[test]
    fn shows_only_part_of_a_long_line() {
        let source = format!("{}!{}", "a".repeat(5000), "b".repeat(5000));
        let shown = excerpt(&source, Position { line: 1, column: 5001 });
        let (text, carets) = shown.split_once('\n').unwrap();
        assert_eq!(text.find('!'), carets.find('^'));
        assert_eq!(text.len(), 400);
    }
}
