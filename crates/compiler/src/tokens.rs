//! The tokens of a source, for tools that look for patterns in it.
//!
//! Only the grammar knows whether a `/` starts a regular expression, and whether a `}` resumes a template.
//! So a parse notes where they do, and the lexer then runs again by itself. No token is stored.

use boa_string::{JsStr, JsString};

use crate::lexer::token::T;
use crate::lexer::{Lexer, values};
use crate::limits::{Guard, too_large, with_stack};
use crate::names::Names;
use crate::parser::Parser;
use crate::tree::Span;
use crate::{Error, Interrupt};

/// The body of a function, which has been checked and not compiled.
#[derive(Debug)]
pub struct CheckedBody<'a> {
    source: &'a str,
    /// The source as UTF-16, unless it is ASCII.
    wide: Option<Vec<u16>>,
    literal_starts: Vec<u32>,
}

impl<'a> CheckedBody<'a> {
    /// Finds the syntax errors that [`compile_function`](crate::compile_function) does.
    pub fn new(source: &'a str, parameters: &[&str], interrupt: Interrupt<'_>) -> Result<Self, Error> {
        if i32::try_from(source.len()).is_err() {
            return Err(*too_large());
        }
        let wide = (!source.is_ascii()).then(|| source.encode_utf16().collect());
        let body = Self { source, wide, literal_starts: Vec::new() };
        let parameters: Vec<_> = parameters.iter().map(|&name| JsString::from(name)).collect();
        let (mut names, mut guard, mut literal_starts) = (Names::new(), Guard::new(interrupt), Vec::new());
        let mut parser = Parser::new(body.text(), false, &mut names, &mut guard);
        parser.literal_starts = Some(&mut literal_starts);
        with_stack(|| parser.bare_function(&parameters)).map_err(|error| *error)?;
        Ok(Self { literal_starts, ..body })
    }

    fn text(&self) -> JsStr<'_> {
        self.wide.as_deref().map_or(JsStr::latin1(self.source.as_bytes()), JsStr::utf16)
    }

    /// Its tokens, as the parser read them.
    #[must_use]
    pub fn tokens(&self) -> Tokens<'_> {
        Tokens { text: self.text(), position: 0, literal_starts: &self.literal_starts }
    }
}

/// A place in a sequence of tokens. It is cheap to clone, which is the way to look ahead.
#[derive(Debug, Clone)]
pub struct Tokens<'a> {
    text: JsStr<'a>,
    position: u32,
    /// Those from `position` on.
    literal_starts: &'a [u32],
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let mut lexer = Lexer::new(self.text, false);
        let token = lexer.token(self.position);
        let starts_literal = self.literal_starts.first() == Some(&token.start);
        self.literal_starts = &self.literal_starts[usize::from(starts_literal)..];
        let (kind, end) = match token.kind {
            T::End => return None,
            T::RBrace if starts_literal => (TokenKind::Template, lexer.template_piece(token.start).end),
            _ if starts_literal => (TokenKind::RegExp, lexer.regexp(token.start).ok()?.1),
            T::Template => (TokenKind::Template, token.end),
            T::String => (TokenKind::String, token.end),
            T::Number | T::BigInt => (TokenKind::Number, token.end),
            T::PrivateName => (TokenKind::PrivateName, token.end),
            kind if kind.is_word() => (TokenKind::Word, token.end),
            _ => (TokenKind::Punctuator, token.end),
        };
        self.position = end;
        Some(Token { kind, text: Span { start: token.start, end }.of(self.text) })
    }
}

/// What a token is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    /// A name that starts with `#`.
    PrivateName,
    /// An operator, a bracket or a separator.
    Punctuator,
    /// A number or a BigInt.
    Number,
    /// A string in quotes.
    String,
    /// A piece of a template, from its `` ` `` or `}` to its `` ` `` or `${`.
    Template,
    /// A regular expression, with its flags.
    RegExp,
}

/// A token.
#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    /// What it is.
    pub kind: TokenKind,
    text: JsStr<'a>,
}

impl Token<'_> {
    /// Whether it is written exactly as the ASCII `text`.
    #[inline]
    #[must_use]
    pub fn is(self, text: &str) -> bool {
        self.text.len() == text.len() && self.text == JsStr::latin1(text.as_bytes())
    }

    /// What a word or a string spells, without quotes or escapes.
    /// `None` for any other token, and if that has a lone surrogate.
    #[must_use]
    pub fn value(self) -> Option<String> {
        let text = match self.kind {
            TokenKind::Word => self.text,
            TokenKind::String => self.text.get(1..self.text.len() - 1)?,
            _ => return None,
        };
        values::cooked(text).to_std_string().ok()
    }

    /// Whether it starts with the `}` that ends a substitution of a template.
    #[must_use]
    pub fn ends_substitution(self) -> bool {
        self.kind == TokenKind::Template && self.text.starts_with(JsStr::latin1(b"}"))
    }

    /// Whether it ends with the `${` that starts a substitution of a template.
    #[must_use]
    pub fn starts_substitution(self) -> bool {
        self.kind == TokenKind::Template && self.text.ends_with(JsStr::latin1(b"{"))
    }
}

#[cfg(test)]
mod tests {
    use super::CheckedBody;

    fn split(source: &str) -> String {
        let body = CheckedBody::new(source, &[], &mut || false).unwrap();
        body.tokens().map(|token| token.text.to_std_string_lossy()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn tells_regular_expressions_from_division() {
        assert_eq!(split("if(a)/'/g.b;(a)/b/g"), "if ( a ) /'/g . b ; ( a ) / b / g");
        assert_eq!(split("{}/=é€/;a={}/b/c"), "{ } /=é€/ ; a = { } / b / c");
        assert_eq!(
            split("(a=/`/)=>{function*b(){yield/a/}}"),
            "( a = /`/ ) => { function * b ( ) { yield /a/ } }"
        );
    }

    #[test]
    fn tells_templates_from_braces() {
        assert_eq!(split("#!a\n`a${{b:`${/}/}`}}'${c}`//d"), "`a${ { b : `${ /}/ }` } }'${ c }`");
    }

    #[test]
    fn refuses_a_lexical_name_that_is_a_parameter() {
        assert!(CheckedBody::new("let a", &["a"], &mut || false).is_err());
        assert!(CheckedBody::new("var a; return", &["a"], &mut || false).is_ok());
    }
}
