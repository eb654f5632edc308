//! Bounds the height of the syntax tree, so that every later pass over it fits on the stack.

use boa_ast::Position;

use super::Cursor;
use crate::{Error, error::ParseResult, source::ReadChar};

/// The message for a source that is nested too deeply. It is V8's, and belongs in a `RangeError`.
pub const TOO_DEEP: &str = "Maximum call stack size exceeded";

/// The most constructs that may be open at once. A pair of brackets opens about four.
const MAX_NESTING: u32 = 20_000;

/// The tallest tree. A chain such as `a + b + c` grows it without opening anything.
const MAX_HEIGHT: u32 = 50_000;

/// The parser stops when less stack than this is left.
const RED_ZONE: usize = 256 << 10;

/// The stack on which a source of `length` characters can be parsed, compiled and dropped.
#[must_use]
pub fn stack_for_source(length: usize) -> usize {
    (2 * RED_ZONE).saturating_add(length.saturating_mul(20 << 10)).min(192 << 20)
}

#[derive(Debug, Default)]
pub(super) struct Depth {
    open: u32,
    /// The height of the tallest tree so far in the innermost open construct.
    height: u32,
}

fn too_deep() -> Error {
    Error::general(TOO_DEEP, Position::default())
}

impl<R: ReadChar> Cursor<R> {
    /// Parses a construct that may contain itself.
    #[inline]
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        if self.depth.open == MAX_NESTING || stacker::remaining_stack().is_some_and(|left| left < RED_ZONE) {
            return Err(too_deep());
        }
        self.depth.open += 1;
        let siblings = std::mem::take(&mut self.depth.height);
        let result = parse(self);
        self.depth.open -= 1;
        self.depth.height = siblings.max(self.depth.height + 1);
        result
    }

    /// Counts one more link of a chain.
    #[inline]
    pub(super) fn chained(&mut self) -> ParseResult<()> {
        self.depth.height += 1;
        if self.depth.height > MAX_HEIGHT { Err(too_deep()) } else { Ok(()) }
    }
}
