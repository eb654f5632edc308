//! A block of header or trailer fields, up to its empty line.

use crate::error::{ErrorKind, Result};
use crate::fields::Fields;
use crate::framing::Framing;
use crate::head::Kind;
use crate::input::{Allowance, Input};
use crate::parser::Options;
use crate::syntax::{is_blank, is_line_break, is_token_byte, is_value_byte};

/// A block with more fields than this is read a line at a time.
const FIELDS_IN_ONE_PASS: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Expecting {
    #[default]
    FirstLine,
    Name,
    Padding,
    Value,
    LineFeed,
    /// The next line, which tells whether the value is complete or folded.
    NextLine,
    LastLineFeed,
}

#[derive(Debug, Default)]
pub(crate) struct FieldBlock {
    expecting: Expecting,
    /// The form that [`Fields`] reads, followed by the field in progress.
    lines: Vec<u8>,
    name_start: usize,
    value_start: usize,
    count: usize,
    pub(crate) framing: Framing,
}

impl FieldBlock {
    /// Trailers follow no start line.
    pub(crate) fn expect_trailers(&mut self) {
        self.expecting = Expecting::Name;
    }

    /// Forgets the fields, but not what they said of framing, which trailers may not contradict.
    pub(crate) fn clear(&mut self) {
        self.expecting = Expecting::FirstLine;
        self.lines.clear();
        self.name_start = 0;
        self.count = 0;
    }

    pub(crate) fn fields(&self) -> Fields<'_> {
        Fields::from_bytes(&self.lines)
    }

    /// Tells whether the block is complete.
    pub(crate) fn read(
        &mut self,
        input: &mut Input<'_>,
        allowance: &mut Allowance,
        kind: Kind,
        options: &Options,
    ) -> Result<bool> {
        if self.expecting == Expecting::FirstLine
            && self.read_whole(input, *allowance, kind, options).is_some()
        {
            return Ok(true);
        }
        self.read_piecemeal(input, allowance, kind, options)
    }

    /// The usual case: the block has arrived in one piece and nothing is wrong with it. Anything else
    /// leaves no trace here, and is judged by [`Self::read_piecemeal`].
    fn read_whole(
        &mut self,
        input: &mut Input<'_>,
        allowance: Allowance,
        kind: Kind,
        options: &Options,
    ) -> Option<()> {
        let mut slots = [httparse::EMPTY_HEADER; FIELDS_IN_ONE_PASS];
        let httparse::Status::Complete((length, fields)) =
            httparse::parse_headers(input.rest(), &mut slots).ok()?
        else {
            return None;
        };
        let block = &input.rest()[..length];
        // httparse lets a bare line feed end a line.
        let is_strict = memchr::memchr_iter(b'\n', block).all(|end| block[..end].ends_with(b"\r"));
        // It also trims tabs, which matter to framing.
        let has_tab = memchr::memchr(b'\t', block).is_some();
        if !is_strict || has_tab || length >= allowance.0 || fields.len() > options.max_fields {
            return None;
        }
        let mut framing = self.framing;
        for field in fields {
            framing.note(field.name.as_bytes(), field.value, kind, options.lenient).ok()?;
        }
        self.framing = framing;
        for field in fields {
            self.lines.extend_from_slice(field.name.as_bytes());
            self.lines.push(b':');
            self.lines.extend_from_slice(field.value);
            self.lines.push(b'\n');
        }
        input.take(length);
        Some(())
    }

    fn read_piecemeal(
        &mut self,
        input: &mut Input<'_>,
        allowance: &mut Allowance,
        kind: Kind,
        options: &Options,
    ) -> Result<bool> {
        use Expecting::{FirstLine, LastLineFeed, LineFeed, Name, NextLine, Padding, Value};
        let invalid = ErrorKind::InvalidHeaderToken;
        let lenient = options.lenient;
        let is_in_value = |byte| is_value_byte(byte) || (lenient && !is_line_break(byte));
        while let Some(byte) = input.peek() {
            let (next, taken) = match (self.expecting, byte) {
                (FirstLine, b' ') if lenient => (FirstLine, 1),
                (FirstLine, b' ') => {
                    return ErrorKind::UnexpectedSpace.because("Unexpected space after start line");
                }
                (NextLine, b' ' | b'\t') if lenient => (if self.has_value() { Value } else { Padding }, 0),
                (NextLine, b' ' | b'\t') if !self.has_value() => {
                    return invalid.because("Invalid header value char");
                }
                (NextLine, b' ' | b'\t') => {
                    return invalid.because("Unexpected whitespace after header value");
                }
                (FirstLine, _) => (Name, 0),
                (NextLine, _) => {
                    self.complete_field(kind, options)?;
                    (Name, 0)
                }
                (Name, b'\r') if self.is_between_fields() => (LastLineFeed, 1),
                (Name, b'\n') if self.is_between_fields() && lenient => (LastLineFeed, 0),
                (Name, b'\n') if self.is_between_fields() => {
                    return invalid.because("Invalid header field char");
                }
                (Name, b':') if !self.is_between_fields() => {
                    self.lines.push(b':');
                    self.value_start = self.lines.len();
                    (Padding, 1)
                }
                (Name, _) if is_token_byte(byte) => {
                    self.append(input.take_while(is_token_byte), allowance)?;
                    (Name, 0)
                }
                (Name, _) => return invalid.because("Invalid header token"),
                (Padding, b' ' | b'\t') => (Padding, 1),
                (Padding | Value, b'\r') => (LineFeed, 1),
                (Padding | Value, b'\n') if lenient => (NextLine, 1),
                (Value, b'\n') => {
                    return ErrorKind::CrExpected.because("Missing expected CR after header value");
                }
                (Padding | Value, _) if is_in_value(byte) => {
                    self.append(input.take_while(is_in_value), allowance)?;
                    (Value, 0)
                }
                (Padding | Value, _) => return invalid.because("Invalid header value char"),
                (LineFeed, b'\n') => (NextLine, 1),
                (LineFeed, _) if !self.has_value() && lenient => (NextLine, 0),
                (LineFeed, _) if !self.has_value() => {
                    return ErrorKind::Strict.because("Expected LF after CR");
                }
                (LineFeed, _) => {
                    return ErrorKind::LfExpected.because("Missing expected LF after header value");
                }
                (LastLineFeed, b'\n') => {
                    input.skip();
                    return Ok(true);
                }
                (LastLineFeed, _) if lenient => return Ok(true),
                (LastLineFeed, _) => return ErrorKind::Strict.because("Expected LF after headers"),
            };
            self.expecting = next;
            input.take(taken);
        }
        Ok(false)
    }

    fn is_between_fields(&self) -> bool {
        self.lines.len() == self.name_start
    }

    fn has_value(&self) -> bool {
        self.lines.len() > self.value_start
    }

    fn append(&mut self, bytes: &[u8], allowance: &mut Allowance) -> Result<()> {
        allowance.spend(bytes.len())?;
        self.lines.extend_from_slice(bytes);
        Ok(())
    }

    fn complete_field(&mut self, kind: Kind, options: &Options) -> Result<()> {
        let name = &self.lines[self.name_start..self.value_start - 1];
        self.framing.note(name, &self.lines[self.value_start..], kind, options.lenient)?;
        while self.lines.pop_if(|byte| is_blank(*byte)).is_some() {}
        if self.count < options.max_fields {
            self.count += 1;
            self.lines.push(b'\n');
            self.name_start = self.lines.len();
        } else {
            self.lines.truncate(self.name_start);
        }
        Ok(())
    }
}
