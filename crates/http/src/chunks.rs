//! The lines that stand between the pieces of a chunked body.

use crate::error::{ErrorKind, Result};
use crate::input::Input;
use crate::syntax::{is_line_break, is_token_byte, is_value_byte};

/// The most bytes of extension names and values that one chunk may carry.
const MAX_EXTENSION_SIZE: usize = 16 * 1024;

#[derive(Clone, Copy, Debug)]
enum Expecting {
    ReturnAfterData,
    LineFeedAfterData,
    FirstDigit,
    Digit,
    Padding,
    Extension,
    Name,
    Value,
    Quoted,
    Escaped,
    AfterQuoted,
    LineFeed,
}

/// Reads up to the data of the next chunk.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ChunkLine {
    expecting: Expecting,
    size: u64,
    extension_size: usize,
}

impl ChunkLine {
    pub(crate) const FIRST: Self = Self { expecting: Expecting::FirstDigit, size: 0, extension_size: 0 };
    pub(crate) const AFTER_DATA: Self = Self { expecting: Expecting::ReturnAfterData, ..Self::FIRST };

    /// Gives the size of the chunk when the line is complete.
    pub(crate) fn read(&mut self, input: &mut Input<'_>, lenient: bool) -> Result<Option<u64>> {
        while let Some(byte) = input.peek() {
            if lenient && self.is_left_out(byte) {
                if matches!(self.expecting, Expecting::LineFeed) {
                    return Ok(Some(self.size));
                }
                self.expecting = Expecting::FirstDigit;
            }
            let next = self.after(byte, lenient)?;
            input.skip();
            match next {
                Some(expecting) => self.expecting = expecting,
                None => return Ok(Some(self.size)),
            }
        }
        Ok(None)
    }

    /// Whether `byte` stands where a line break, or its second half, belongs.
    fn is_left_out(&self, byte: u8) -> bool {
        match self.expecting {
            Expecting::ReturnAfterData => !is_line_break(byte),
            Expecting::LineFeedAfterData | Expecting::LineFeed => byte != b'\n',
            _ => false,
        }
    }

    fn after(&mut self, byte: u8, lenient: bool) -> Result<Option<Expecting>> {
        use ErrorKind::{CrExpected, InvalidChunkSize, Strict};
        use Expecting::*;
        Ok(Some(match (self.expecting, byte) {
            (ReturnAfterData, b'\r') => LineFeedAfterData,
            (ReturnAfterData, b'\n') if !lenient => {
                return CrExpected.because("Missing expected CR after chunk data");
            }
            (ReturnAfterData | LineFeedAfterData, b'\n') => FirstDigit,
            (ReturnAfterData | LineFeedAfterData, _) => {
                return Strict.because("Expected LF after chunk data");
            }

            (Digit | Padding | Name | Value | AfterQuoted, b'\r') => LineFeed,
            (Digit | Padding | Name | Value | AfterQuoted, b';') => Extension,
            (Digit | Padding | Extension | Name | Value | AfterQuoted, b'\n') if lenient => return Ok(None),
            (Digit, b'\n') => return CrExpected.because("Missing expected CR after chunk size"),
            (Extension | Name, b'\n') => {
                return CrExpected.because("Missing expected CR after chunk extension name");
            }
            (Value | AfterQuoted, b'\n') => {
                return CrExpected.because("Missing expected CR after chunk extension value");
            }
            (LineFeed, b'\n') => return Ok(None),
            (LineFeed, _) => return Strict.because("Expected LF after chunk size"),

            (Digit | Padding, b' ' | b'\t') if lenient => Padding,
            (Padding, _) => return InvalidChunkSize.because("Invalid character in chunk size"),
            (FirstDigit | Digit, _) => {
                let Some(digit) = char::from(byte).to_digit(16) else {
                    return InvalidChunkSize.because("Invalid character in chunk size");
                };
                let Some(shifted) = self.size.checked_mul(16) else {
                    return InvalidChunkSize.because("Chunk size overflow");
                };
                self.size = shifted + u64::from(digit);
                Digit
            }

            (Extension | Name, b'=') => Value,
            (Extension | Name, _) if is_token_byte(byte) => self.count(Name)?,
            (Extension, b' ' | b'\r' | b';') => {
                return Strict.because("Invalid character in chunk extensions");
            }
            (Extension | Name, _) => return Strict.because("Invalid character in chunk extensions name"),
            (Value, b'"') => self.count(Quoted)?,
            (Value, _) if is_token_byte(byte) => self.count(Value)?,
            (Value, _) => return Strict.because("Invalid character in chunk extensions value"),
            (Quoted, b'"') => self.count(AfterQuoted)?,
            (Quoted, b'\\') => self.count(Escaped)?,
            (Quoted | Escaped, _) if is_value_byte(byte) => self.count(Quoted)?,
            (Escaped, _) => return Strict.because("Invalid quoted-pair in chunk extensions quoted value"),
            (Quoted, _) => {
                return Strict.because("Invalid character in chunk extensions quoted value");
            }
            (AfterQuoted, _) => return Strict.because("Invalid character in chunk extensions quote value"),
        }))
    }

    fn count(&mut self, next: Expecting) -> Result<Expecting> {
        self.extension_size += 1;
        if self.extension_size > MAX_EXTENSION_SIZE {
            return ErrorKind::ChunkExtensionsOverflow.because("Chunk extensions overflow");
        }
        Ok(next)
    }
}
