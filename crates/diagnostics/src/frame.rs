//! Places in a program.

use std::fmt;

/// A place in a function.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct Frame {
    /// Empty if the function has no name.
    pub function: String,
    /// Empty for a native function.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1.
    pub column: u32,
}

impl Frame {
    /// A frame that stands for time outside any function, such as `(idle)`.
    pub fn label(function: &str) -> Self {
        Self { function: function.into(), ..Self::default() }
    }

    /// Whether the program or one of its packages holds this code, and not the runtime.
    pub fn is_users(&self) -> bool {
        Self::is_users_file(self.file.as_bytes())
    }

    /// [`is_users`](Self::is_users), for a frame that has not been made yet.
    pub fn is_users_file(file: &[u8]) -> bool {
        !file.is_empty() && !file.starts_with(b"node:")
    }

    pub(crate) fn name(&self) -> &str {
        if self.function.is_empty() { "(anonymous)" } else { &self.function }
    }
}

/// Shows a script's text with no control character in it, so that it cannot forge a line of a
/// report or drive a terminal.
pub(crate) struct Plain<'a>(pub(crate) &'a str);

impl fmt::Display for Plain<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.contains(char::is_control) {
            return formatter.write_str(self.0);
        }
        self.0.chars().try_for_each(|it| {
            if it.is_control() {
                write!(formatter, "{}", it.escape_default())
            } else {
                write!(formatter, "{it}")
            }
        })
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", Plain(self.name()))?;
        if self.file.is_empty() {
            return Ok(());
        }
        write!(formatter, " ({}:{}:{})", Plain(&self.file), self.line, self.column)
    }
}
