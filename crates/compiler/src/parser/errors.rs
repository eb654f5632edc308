//! Syntax errors that several parts of the grammar give, in V8's words.

use super::Parser;
use crate::Error;
use crate::lexer::token::{T, Token};
use crate::limits::Fallible;
use crate::names::{Name, Names};
use crate::tree::{Id, Span};

pub(super) const STRICT_EVAL: &str = "Unexpected eval or arguments in strict mode";
pub(super) const STRICT_RESERVED: &str = "Unexpected strict mode reserved word";
pub(super) const BAD_TARGET: &str = "Invalid destructuring assignment target";
pub(super) const ESCAPED_KEYWORD: &str = "Keyword must not contain escaped characters";

#[cold]
pub(crate) fn syntax_error(message: impl Into<String>, span: Span) -> Box<Error> {
    Box::new(Error::Syntax { message: message.into(), range: span.start..span.end })
}

#[cold]
pub(crate) fn redeclared(names: &Names, name: Name, span: Span) -> Box<Error> {
    syntax_error(format!("Identifier '{}' has already been declared", names.show(name)), span)
}

impl Parser<'_, '_> {
    #[cold]
    pub(super) fn unexpected(&self) -> Box<Error> {
        self.unexpected_token(self.token)
    }

    #[cold]
    pub(super) fn unexpected_token(&self, token: Token) -> Box<Error> {
        let text = crate::lexer::values::cooked(token.span().of(self.text)).to_std_string_lossy();
        let message = match token.kind {
            T::Illegal => return self.flaw(),
            T::End => "Unexpected end of input",
            T::Number | T::BigInt => "Unexpected number",
            T::String => "Unexpected string",
            T::Template => "Unexpected template string",
            T::Await | T::Enum => "Unexpected reserved word",
            T::EscapedKeyword => ESCAPED_KEYWORD,
            kind if kind.is_reserved_when_strict() && self.is_strict() => STRICT_RESERVED,
            kind if matches!(kind, T::Identifier | T::PrivateName) || kind.is_reserved_when_strict() => {
                &format!("Unexpected identifier '{text}'")
            }
            _ => &format!("Unexpected token '{text}'"),
        };
        syntax_error(message, token.span())
    }

    /// What the lexer found wrong with the current token.
    #[cold]
    pub(super) fn flaw(&self) -> Box<Error> {
        syntax_error(self.lexer.notes.flaw.message, self.lexer.notes.flaw.span)
    }

    #[cold]
    pub(super) fn error_here(&self, message: &str) -> Box<Error> {
        syntax_error(message, self.token.span())
    }

    #[cold]
    pub(super) fn error_at(&self, message: &str, node: Id) -> Box<Error> {
        syntax_error(message, self.tree[node].span)
    }

    /// Passes a keyword that the lexer also gives for its escaped spelling.
    pub(super) fn unescaped_keyword(&mut self) -> Fallible<Token> {
        if self.token.escaped { Err(self.error_here(ESCAPED_KEYWORD)) } else { Ok(self.advance()) }
    }

    /// Refuses the literals since `first` that are valid only as patterns, and did not become one.
    #[inline]
    pub(super) fn check_literals(&mut self, first: usize) -> Fallible {
        if self.unless_pattern.len() <= first {
            return Ok(());
        }
        match self.unless_pattern.drain(first..).find(|entry| !self.tree[entry.0].is_pattern) {
            Some((_, message, span)) => Err(syntax_error(message, span)),
            None => Ok(()),
        }
    }
}
