//! Finds the end of numbers, strings, templates and regular expressions, and checks their form.

use super::token::{T, Token};
use super::units::{Unit, digit, is_line_end, is_word_part, is_word_start};
use super::{END, INVALID, Scanner};
use crate::tree::Span;

const BAD_UNICODE: &str = "Invalid Unicode escape sequence";

impl<U: Unit> Scanner<'_, U> {
    pub(super) fn number(&mut self) -> T {
        let start = self.position;
        let Some(kind) = self.number_body() else { return T::Illegal };
        if self.byte(0).is_ascii_digit() || self.byte(0) == b'\\' || is_word_start(self.at(0)) {
            return self.flaw(INVALID, start, self.position);
        }
        kind
    }

    fn number_body(&mut self) -> Option<T> {
        let start = self.position;
        let mut may_be_big = true;
        match [self.byte(0), self.byte(1).to_ascii_lowercase()] {
            [b'0', letter @ (b'x' | b'o' | b'b')] => {
                self.position += 2;
                let radix = match letter {
                    b'x' => 16,
                    b'o' => 8,
                    _ => 2,
                };
                self.digits(radix, start)?;
                return Some(self.integer_suffix());
            }
            [b'0', b'_'] => {
                self.flaw("Numeric separator can not be used after leading 0.", start + 1, start + 2);
                return None;
            }
            [b'0', b'0'..=b'9'] => {
                let mut is_octal = true;
                while self.byte(0).is_ascii_digit() {
                    is_octal &= self.byte(0) < b'8';
                    self.position += 1;
                }
                if is_octal {
                    self.flaw("Octal literals are not allowed in strict mode.", start, self.position);
                    return Some(T::Number);
                }
                self.flaw(
                    "Decimals with leading zeros are not allowed in strict mode.",
                    start,
                    self.position,
                );
                may_be_big = false;
            }
            [b'.', _] => {}
            _ => self.digits(10, start)?,
        }
        if self.byte(0) == b'.' {
            may_be_big = false;
            self.position += 1;
            if self.byte(0).is_ascii_digit() {
                self.digits(10, start)?;
            }
        }
        if matches!(self.byte(0), b'e' | b'E') {
            may_be_big = false;
            self.position += if matches!(self.byte(1), b'+' | b'-') { 2 } else { 1 };
            self.digits(10, start)?;
        }
        Some(if may_be_big { self.integer_suffix() } else { T::Number })
    }

    fn integer_suffix(&mut self) -> T {
        if self.byte(0) != b'n' {
            return T::Number;
        }
        self.position += 1;
        T::BigInt
    }

    /// One digit or more, with separators between them.
    fn digits(&mut self, radix: u32, start: usize) -> Option<()> {
        if digit(self.at(0), radix).is_none() {
            self.flaw(INVALID, start, self.position);
            return None;
        }
        loop {
            while digit(self.at(0), radix).is_some() {
                self.position += 1;
            }
            if self.byte(0) != b'_' {
                return Some(());
            }
            self.position += 1;
            if digit(self.at(0), radix).is_none() {
                let message = if self.byte(0) == b'_' {
                    "Only one underscore is allowed as numeric separator"
                } else {
                    "Numeric separators are not allowed at the end of numeric literals"
                };
                self.flaw(message, self.position, self.position + 1);
                return None;
            }
        }
    }

    pub(super) fn string(&mut self, quote: u8) -> T {
        let start = self.position;
        self.position += 1;
        loop {
            let rest = self.rest();
            let run = &rest[..U::find(rest, quote, b'\\', b'\n').unwrap_or(rest.len())];
            self.position += U::find(run, b'\r', b'\r', b'\r').unwrap_or(run.len());
            match self.byte(0) {
                b'\\' if !self.escape(false) => return T::Illegal,
                b'\\' => {}
                byte if byte == quote => {
                    self.position += 1;
                    return T::String;
                }
                _ => return self.flaw(INVALID, start, self.position),
            }
        }
    }

    /// Passes an escape, and says whether it is valid.
    fn escape(&mut self, in_template: bool) -> bool {
        let start = self.position;
        self.escaped = true;
        let message = match self.byte(1) {
            b'u' => return self.unicode_escape().is_some(),
            b'x' if digit(self.at(2), 16).and(digit(self.at(3), 16)).is_none() => {
                self.position += 2;
                self.flaw("Invalid hexadecimal escape sequence", start, start + 4);
                return false;
            }
            b'0' if !self.byte(2).is_ascii_digit() => None,
            b'0'..=b'7' if in_template => Some("Octal escape sequences are not allowed in template strings"),
            b'0'..=b'7' => Some("Octal escape sequences are not allowed in strict mode."),
            b'8' | b'9' if in_template => Some("\\8 and \\9 are not allowed in template strings."),
            b'8' | b'9' => Some("\\8 and \\9 are not allowed in strict mode."),
            b'\r' if self.byte(2) == b'\n' => {
                self.position += 1;
                None
            }
            _ => None,
        };
        self.position += 2;
        if let Some(message) = message {
            self.flaw(message, start, self.position);
        }
        true
    }

    /// Reads `\uXXXX` or `\u{X}`.
    pub(super) fn unicode_escape(&mut self) -> Option<u32> {
        let start = self.position;
        self.position += 2;
        if self.byte(0) != b'{' {
            let value = (0..4).try_fold(0, |value, offset| Some(value * 16 + digit(self.at(offset), 16)?));
            match value {
                Some(_) => self.position += 4,
                None => _ = self.flaw(BAD_UNICODE, start, start + 6),
            }
            return value;
        }
        self.position += 1;
        let mut value = 0;
        while let Some(next) = digit(self.at(0), 16) {
            value = value * 16 + next;
            self.position += 1;
            if value > 0x10_FFFF {
                self.flaw("Undefined Unicode code-point", start, self.position);
                return None;
            }
        }
        if self.byte(0) != b'}' || self.position == start + 3 {
            self.flaw(BAD_UNICODE, self.position, self.position + 1);
            return None;
        }
        self.position += 1;
        Some(value)
    }

    /// A piece of a template, from its `` ` `` or `}` to its `` ` `` or `${`.
    pub(super) fn template(&mut self) -> T {
        self.position += 1;
        loop {
            let Some(offset) = U::find(self.rest(), b'`', b'\\', b'$') else {
                self.position = self.units.len();
                return self.flaw("Unexpected end of input", self.position, self.position);
            };
            self.position += offset;
            match self.byte(0) {
                b'\\' => _ = self.escape(true),
                b'$' if self.byte(1) != b'{' => self.position += 1,
                last => {
                    self.position += if last == b'$' { 2 } else { 1 };
                    return T::Template;
                }
            }
        }
    }

    pub(super) fn template_piece(&mut self) -> Token {
        let start = self.position;
        let kind = self.template();
        self.finish(kind, start, false)
    }

    pub(super) fn regexp(&mut self) -> Result<(u32, u32), Span> {
        let start = self.position as u32;
        let (mut in_class, mut is_escaped) = (false, false);
        loop {
            self.position += 1;
            if self.at(0) == END || is_line_end(self.at(0)) {
                return Err(Span { start, end: start + 1 });
            }
            match self.byte(0) {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = true,
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => break,
                _ => {}
            }
        }
        let slash = self.position as u32;
        self.position += 1;
        while is_word_part(self.at(0)) {
            self.position += 1;
        }
        Ok((slash, self.position as u32))
    }
}
