//! Tells `async(x)`, a call of a function with that name, from the start of `async (x) => …`.

use boa_ast::Punctuator;
use boa_interner::Interner;

use super::Cursor;
use crate::{
    error::ParseResult,
    lexer::{InputElement, Token, TokenKind},
    source::ReadChar,
};

/// The furthest token that can be looked at.
pub(super) const MAX_LOOKAHEAD: usize = 15;

impl<R: ReadChar> Cursor<R> {
    /// Whether what follows `async (` shows that it is a call.
    ///
    /// This reads only a short list of names, so a pattern or a default is taken for an arrow's.
    pub(super) fn is_call_of_async(&mut self, interner: &mut Interner) -> ParseResult<bool> {
        let mut after_name = false;
        for index in 2..MAX_LOOKAHEAD {
            self.set_goal(if after_name { InputElement::Div } else { InputElement::RegExp });
            let Some(token) = self.peek(index, interner)? else { break };
            match (token.kind(), after_name) {
                (TokenKind::Punctuator(Punctuator::CloseParen), _) => {
                    self.set_goal(InputElement::Div);
                    let next = self.peek(index + 1, interner)?.map(Token::kind);
                    return Ok(next != Some(&TokenKind::Punctuator(Punctuator::Arrow)));
                }
                (TokenKind::Punctuator(Punctuator::Spread), false) => {}
                (TokenKind::IdentifierName(_) | TokenKind::Keyword(_), false) => after_name = true,
                (TokenKind::Punctuator(Punctuator::Comma), true) => after_name = false,
                (TokenKind::Punctuator(Punctuator::OpenBlock | Punctuator::OpenBracket), false)
                | (TokenKind::Punctuator(Punctuator::Assign), true) => break,
                _ => return Ok(true),
            }
        }
        Ok(false)
    }
}
