//! The words that the lexer calls keywords, though they are names in most places.

use boa_ast::Keyword;
use boa_interner::{Interner, Sym};

use super::Cursor;
use crate::error::ParseResult;
use crate::lexer::{InputElement, TokenKind};
use crate::source::ReadChar;

impl TokenKind {
    /// Whether this can be a variable or a label. Whoever parses it checks that it may be one here.
    pub(super) fn is_name(&self) -> bool {
        use Keyword::{Async, Await, Let, Of, Yield};
        matches!(self, Self::IdentifierName(_) | Self::Keyword((Async | Await | Let | Of | Yield, _)))
    }

    /// The text of any word, reserved or not, as the name of an export may be.
    pub(super) fn word(&self) -> Option<Sym> {
        match self {
            Self::IdentifierName((name, _)) => Some(*name),
            Self::Keyword((keyword, _)) => Some(keyword.to_sym()),
            Self::BooleanLiteral((truth, _)) => Some(if *truth { Sym::TRUE } else { Sym::FALSE }),
            Self::NullLiteral(_) => Some(Sym::NULL),
            _ => None,
        }
    }
}

impl<R: ReadChar> Cursor<R> {
    /// The token after the next one, which is a name, unless a line ends between them.
    pub(super) fn peek_after_name(&mut self, interner: &mut Interner) -> ParseResult<Option<&TokenKind>> {
        // A `/` after a name divides. After `await` and `yield` it is read again as a pattern.
        self.set_goal(InputElement::Div);
        let after = 1 + usize::from(self.peek_is_line_terminator(0, interner)? == Some(true));
        let kind = self.peek_no_skip_line_term(after, interner)?.map(|token| token.kind());
        Ok(kind.filter(|kind| **kind != TokenKind::LineTerminator))
    }

    /// Whether the next token, which is `async`, begins an async function.
    pub(super) fn begins_async_function(&mut self, interner: &mut Interner) -> ParseResult<bool> {
        Ok(matches!(self.peek_after_name(interner)?, Some(TokenKind::Keyword((Keyword::Function, _)))))
    }

    /// Whether the next token is an `async` that ends its line, and so is the name of a class's field.
    pub(super) fn is_at_lone_async(&mut self, interner: &mut Interner) -> ParseResult<bool> {
        let next = self.peek(0, interner)?.map(|token| token.kind());
        Ok(matches!(next, Some(TokenKind::Keyword((Keyword::Async, _))))
            && self.peek_after_name(interner)?.is_none())
    }
}
