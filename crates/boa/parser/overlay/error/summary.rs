//! Syntax errors in V8's words, with their position as data.

use super::{Error, LexError};

/// The words that cannot be identifiers.
const RESERVED: &str = "await break case catch class const continue debugger default delete do else enum export \
    extends false finally for function if import in instanceof new null return super switch this throw true try \
    typeof var void while with";

impl Error {
    /// The message, with no position.
    #[must_use]
    pub fn summary(&self) -> String {
        match self {
            Self::AbruptEnd => "Unexpected end of input".to_owned(),
            Self::Expected { found, .. } | Self::Unexpected { found, .. } => unexpected(found),
            Self::General { message, .. } | Self::Lex { err: LexError::Syntax(message, _) } => {
                reworded(message)
            }
            Self::Lex { err: LexError::IO(_) } => "Invalid or unexpected token".to_owned(),
            Self::ScopeAnalysis { err } => reworded(err),
        }
    }

    /// The line, the column and the length of the offending text. `None` stands for the end of the source.
    #[must_use]
    pub fn location(&self) -> Option<(u32, u32, u32)> {
        match self {
            Self::Expected { span, .. } | Self::Unexpected { span, .. } => {
                let (start, end) = (span.start(), span.end());
                let is_one_line = start.line_number() == end.line_number();
                let length =
                    if is_one_line { end.column_number().saturating_sub(start.column_number()) } else { 1 };
                Some((start.line_number(), start.column_number(), length))
            }
            Self::General { position, .. } | Self::Lex { err: LexError::Syntax(_, position) } => {
                Some((position.line_number(), position.column_number(), 1))
            }
            Self::ScopeAnalysis { .. } => Some((1, 1, 0)),
            Self::AbruptEnd | Self::Lex { .. } => None,
        }
    }
}

fn unexpected(token: &str) -> String {
    match token.chars().next() {
        _ if token == "end of file" => "Unexpected end of input".to_owned(),
        Some('0'..='9') => "Unexpected number".to_owned(),
        Some(first)
            if (first.is_alphabetic() || "_$".contains(first))
                && !RESERVED.split(' ').any(|word| word == token) =>
        {
            format!("Unexpected identifier '{token}'")
        }
        _ => format!("Unexpected token '{token}'"),
    }
}

fn reworded(message: &str) -> String {
    const WORDINGS: [(&str, &str); 5] = [
        ("unterminated", "Invalid or unexpected token"),
        ("unexpected '", "Invalid or unexpected token"),
        ("invalid `import.meta`", "Cannot use 'import.meta' outside a module"),
        ("illegal break", "Illegal break statement"),
        ("illegal continue", "Illegal continue statement: no surrounding iteration statement"),
    ];
    if let Some((_, wording)) = WORDINGS.iter().find(|(start, _)| message.starts_with(start)) {
        return (*wording).to_owned();
    }
    let mut characters = message.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
