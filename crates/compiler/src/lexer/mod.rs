//! Splits source text into tokens, on demand and without copying it.
//!
//! The parser asks for a regular expression or for the rest of a template where the grammar allows one.
//! Bad text gives the token `Illegal`, so that reading a token cannot fail.

mod literals;
pub(crate) mod token;
pub(crate) mod units;
pub(crate) mod values;

use boa_string::{JsStr, JsStrVariant};

use crate::tree::Span;
use token::{T, Token, word_kind};
use units::{Unit, is_ascii_word_part, is_line_end, is_space, is_word_part, is_word_start};

const INVALID: &str = "Invalid or unexpected token";
/// What `Scanner::at` gives past the end.
const END: u32 = u32::MAX;

/// What is wrong with a token.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flaw {
    pub(crate) message: &'static str,
    pub(crate) span: Span,
}

/// What the lexer notes besides tokens.
#[derive(Clone, Copy, Default)]
pub(crate) struct Notes {
    /// About the last token that was `Illegal` or flawed.
    pub(crate) flaw: Flaw,
    pub(crate) source_url: Option<Span>,
    pub(crate) source_map_url: Option<Span>,
    is_module: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Lexer<'a> {
    units: JsStrVariant<'a>,
    pub(crate) notes: Notes,
}

/// Runs a method of the scanner for the width of the source.
macro_rules! scan {
    ($lexer:ident, $position:expr, $($call:tt)*) => {
        match $lexer.units {
            JsStrVariant::Latin1(units) => Scanner::new(units, $position, &mut $lexer.notes).$($call)*,
            JsStrVariant::Utf16(units) => Scanner::new(units, $position, &mut $lexer.notes).$($call)*,
        }
    };
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(text: JsStr<'a>, is_module: bool) -> Self {
        Self { units: text.variant(), notes: Notes { is_module, ..Notes::default() } }
    }

    /// The first token at or after `position`.
    pub(crate) fn token(&mut self, position: u32) -> Token {
        scan!(self, position, token())
    }

    /// The piece of a template that starts with the `}` at `position`.
    pub(crate) fn template_piece(&mut self, position: u32) -> Token {
        scan!(self, position, template_piece())
    }

    /// The position of the closing slash of the regular expression at `position`, and the end of its flags.
    pub(crate) fn regexp(&mut self, position: u32) -> Result<(u32, u32), Span> {
        scan!(self, position, regexp())
    }
}

struct Scanner<'a, U> {
    units: &'a [U],
    position: usize,
    escaped: bool,
    flawed: bool,
    notes: &'a mut Notes,
}

impl<'a, U: Unit> Scanner<'a, U> {
    fn new(units: &'a [U], position: u32, notes: &'a mut Notes) -> Self {
        Self { units, position: position as usize, escaped: false, flawed: false, notes }
    }

    #[inline]
    fn at(&self, offset: usize) -> u32 {
        self.units.get(self.position + offset).map_or(END, |&unit| unit.into())
    }

    /// The unit at `offset` if it fits a byte, and otherwise a byte that means nothing to the grammar.
    #[inline]
    fn byte(&self, offset: usize) -> u8 {
        self.at(offset).min(0xFF) as u8
    }

    fn rest(&self) -> &'a [U] {
        self.units.get(self.position..).unwrap_or_default()
    }

    fn starts_with(&self, text: &str) -> bool {
        text.bytes().enumerate().all(|(offset, byte)| self.byte(offset) == byte)
    }

    #[cold]
    fn flaw(&mut self, message: &'static str, start: usize, end: usize) -> T {
        let end = end.min(self.units.len());
        self.flawed = true;
        self.notes.flaw = Flaw { message, span: Span { start: start.min(end) as u32, end: end as u32 } };
        T::Illegal
    }

    fn finish(&self, kind: T, start: usize, after_newline: bool) -> Token {
        let end = self.position.min(self.units.len()) as u32;
        Token { kind, after_newline, escaped: self.escaped, flawed: self.flawed, start: start as u32, end }
    }

    #[inline]
    fn token(&mut self) -> Token {
        let is_first = self.position == 0;
        let mut after_newline = false;
        loop {
            while self.byte(0) == b' ' {
                self.position += 1;
            }
            let start = self.position;
            let kind = match self.byte(0) {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => self.word(),
                byte @ (b'\n' | b'\r' | b'\t' | 0xB | 0xC) => {
                    after_newline |= matches!(byte, b'\n' | b'\r');
                    self.position += 1;
                    continue;
                }
                b'/' if self.byte(1) == b'/' => {
                    self.line_comment();
                    continue;
                }
                b'/' if self.byte(1) == b'*' => match self.block_comment() {
                    Some(has_newline) => {
                        after_newline |= has_newline;
                        continue;
                    }
                    None => self.flaw(INVALID, start, self.position),
                },
                b'<' | b'-' | b'#' if self.is_unusual_comment(after_newline || is_first) => {
                    self.skip_line();
                    continue;
                }
                b'0'..=b'9' => self.number(),
                b'.' if self.byte(1).is_ascii_digit() => self.number(),
                quote @ (b'"' | b'\'') => self.string(quote),
                b'`' => self.template(),
                b'#' => self.private_name(),
                b'\\' => self.unusual_word(start),
                0x80.. => match self.at(0) {
                    END => T::End,
                    c if is_space(c) || is_line_end(c) => {
                        after_newline |= is_line_end(c);
                        self.position += 1;
                        continue;
                    }
                    _ => self.unusual_word(start),
                },
                byte => self.punctuator(byte),
            };
            return self.finish(kind, start, after_newline);
        }
    }

    /// Whether a hashbang or one of the comments of HTML starts here.
    fn is_unusual_comment(&self, starts_line: bool) -> bool {
        match self.byte(0) {
            b'#' => self.position == 0 && self.byte(1) == b'!',
            b'<' => !self.notes.is_module && self.starts_with("<!--"),
            _ => starts_line && !self.notes.is_module && self.starts_with("-->"),
        }
    }

    #[inline]
    fn punctuator(&mut self, first: u8) -> T {
        let (kind, length) = match first {
            b'(' => (T::LParen, 1),
            b')' => (T::RParen, 1),
            b'[' => (T::LBracket, 1),
            b']' => (T::RBracket, 1),
            b'{' => (T::LBrace, 1),
            b'}' => (T::RBrace, 1),
            b';' => (T::Semicolon, 1),
            b',' => (T::Comma, 1),
            b':' => (T::Colon, 1),
            b'~' => (T::Tilde, 1),
            b'.' if self.starts_with("...") => (T::Ellipsis, 3),
            b'.' => (T::Dot, 1),
            _ => match [first, self.byte(1), self.byte(2)] {
                [b'=', b'=', b'='] => (T::StrictEq, 3),
                [b'=', b'=', _] => (T::Eq, 2),
                [b'=', b'>', _] => (T::Arrow, 2),
                [b'=', ..] => (T::Assign, 1),
                [b'!', b'=', b'='] => (T::StrictNe, 3),
                [b'!', b'=', _] => (T::Ne, 2),
                [b'!', ..] => (T::Not, 1),
                [b'?', b'?', b'='] => (T::CoalesceAssign, 3),
                [b'?', b'?', _] => (T::Coalesce, 2),
                [b'?', b'.', next] if !next.is_ascii_digit() => (T::QuestionDot, 2),
                [b'?', ..] => (T::Question, 1),
                [b'+', b'+', _] => (T::Increment, 2),
                [b'+', b'=', _] => (T::PlusAssign, 2),
                [b'+', ..] => (T::Plus, 1),
                [b'-', b'-', _] => (T::Decrement, 2),
                [b'-', b'=', _] => (T::MinusAssign, 2),
                [b'-', ..] => (T::Minus, 1),
                [b'*', b'*', b'='] => (T::PowerAssign, 3),
                [b'*', b'*', _] => (T::Power, 2),
                [b'*', b'=', _] => (T::StarAssign, 2),
                [b'*', ..] => (T::Star, 1),
                [b'/', b'=', _] => (T::SlashAssign, 2),
                [b'/', ..] => (T::Slash, 1),
                [b'%', b'=', _] => (T::PercentAssign, 2),
                [b'%', ..] => (T::Percent, 1),
                [b'^', b'=', _] => (T::BitXorAssign, 2),
                [b'^', ..] => (T::BitXor, 1),
                [b'&', b'&', b'='] => (T::AndAssign, 3),
                [b'&', b'&', _] => (T::And, 2),
                [b'&', b'=', _] => (T::BitAndAssign, 2),
                [b'&', ..] => (T::BitAnd, 1),
                [b'|', b'|', b'='] => (T::OrAssign, 3),
                [b'|', b'|', _] => (T::Or, 2),
                [b'|', b'=', _] => (T::BitOrAssign, 2),
                [b'|', ..] => (T::BitOr, 1),
                [b'<', b'<', b'='] => (T::ShlAssign, 3),
                [b'<', b'<', _] => (T::Shl, 2),
                [b'<', b'=', _] => (T::Le, 2),
                [b'<', ..] => (T::Lt, 1),
                [b'>', b'>', b'>'] if self.byte(3) == b'=' => (T::UShrAssign, 4),
                [b'>', b'>', b'>'] => (T::UShr, 3),
                [b'>', b'>', b'='] => (T::ShrAssign, 3),
                [b'>', b'>', _] => (T::Shr, 2),
                [b'>', b'=', _] => (T::Ge, 2),
                [b'>', ..] => (T::Gt, 1),
                _ => (self.flaw(INVALID, self.position, self.position + 1), 1),
            },
        };
        self.position += length;
        kind
    }

    #[inline]
    fn word(&mut self) -> T {
        let (start, rest) = (self.position, self.rest());
        let length = rest.iter().position(|&unit| !is_ascii_word_part(unit.into())).unwrap_or(rest.len());
        self.position += length;
        if self.at(0) != END && matches!(self.byte(0), b'\\' | 0x80..) {
            self.unusual_word(start)
        } else {
            word_kind(&rest[..length])
        }
    }

    /// Goes on with a word that has escapes or letters beyond ASCII.
    #[cold]
    fn unusual_word(&mut self, start: usize) -> T {
        loop {
            let here = self.position;
            let fits = if here == start { is_word_start } else { is_word_part };
            if self.byte(0) == b'\\' {
                self.escaped = true;
                if self.byte(1) != b'u' {
                    self.position += 1;
                    return self.flaw(INVALID, start, self.position);
                }
                match self.unicode_escape() {
                    Some(c) if fits(c) => continue,
                    Some(_) => return self.flaw(INVALID, start, self.position),
                    None => return T::Illegal,
                }
            }
            let (c, length) = match (self.at(0), self.at(1)) {
                (high @ 0xD800..0xDC00, low @ 0xDC00..0xE000) => {
                    (0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00), 2)
                }
                (c, _) => (c, 1),
            };
            if fits(c) {
                self.position += length;
            } else if here == start {
                self.position += 1;
                return self.flaw(INVALID, start, start + 1);
            } else {
                break;
            }
        }
        let units = &self.units[start..self.position];
        if !self.escaped {
            return word_kind(units);
        }
        match word_kind(&values::unescape(units)) {
            kind if kind.is_plain_identifier() => T::Identifier,
            kind if kind.is_identifier() => kind,
            _ => T::EscapedKeyword,
        }
    }

    fn private_name(&mut self) -> T {
        let start = self.position;
        self.position += 1;
        match self.unusual_word(start + 1) {
            T::Illegal => self.flaw(INVALID, start, start + 1),
            _ => T::PrivateName,
        }
    }

    fn skip_line(&mut self) {
        self.position += U::find_line_end(self.rest()).unwrap_or(self.rest().len());
    }

    fn line_comment(&mut self) {
        self.position += 2;
        if matches!(self.byte(0), b'#' | b'@') && is_space(self.at(1)) {
            self.position += 2;
            if self.starts_with("sourceURL=") {
                self.notes.source_url = self.comment_value("sourceURL=".len());
            } else if self.starts_with("sourceMappingURL=") {
                self.notes.source_map_url = self.comment_value("sourceMappingURL=".len());
            }
        }
        self.skip_line();
    }

    /// The one word that follows the key of a comment such as `//# sourceURL=`.
    fn comment_value(&mut self, key_length: usize) -> Option<Span> {
        self.position += key_length;
        let skip_spaces = |this: &mut Self| {
            while is_space(this.at(0)) {
                this.position += 1;
            }
        };
        skip_spaces(self);
        let start = self.position as u32;
        self.position += self
            .rest()
            .iter()
            .take_while(|&&unit| !is_space(unit.into()) && !is_line_end(unit.into()))
            .count();
        let end = self.position as u32;
        skip_spaces(self);
        (start < end && (self.at(0) == END || is_line_end(self.at(0)))).then_some(Span { start, end })
    }

    /// Whether the comment holds the end of a line, or `None` if it is not closed.
    fn block_comment(&mut self) -> Option<bool> {
        let start = self.position + 2;
        self.position = start;
        loop {
            let Some(offset) = U::find(self.rest(), b'/', b'/', b'/') else {
                self.position = self.units.len();
                return None;
            };
            self.position += offset + 1;
            if self.position >= start + 2 && self.units[self.position - 2].into() == u32::from(b'*') {
                return Some(U::find_line_end(&self.units[start..self.position]).is_some());
            }
        }
    }
}
