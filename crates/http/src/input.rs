//! The bytes of one read, and the allowance that a head may take from them.

use crate::error::{ErrorKind, Result};

/// Bytes to parse, and how far the parser has come through them.
#[derive(Debug)]
pub struct Input<'a> {
    rest: &'a [u8],
    length: usize,
}

impl<'a> Input<'a> {
    /// Starts at the first of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, length: bytes.len() }
    }

    /// How many bytes have been parsed.
    pub fn position(&self) -> usize {
        self.length - self.rest.len()
    }

    /// The bytes that have not been parsed.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub(crate) fn peek(&self) -> Option<u8> {
        self.rest.first().copied()
    }

    pub(crate) fn skip(&mut self) {
        self.take(1);
    }

    /// Takes `count` bytes, or all that are left.
    pub(crate) fn take(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(count.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    pub(crate) fn take_while(&mut self, belongs: impl Fn(u8) -> bool) -> &'a [u8] {
        self.take(self.rest.iter().position(|&byte| !belongs(byte)).unwrap_or(usize::MAX))
    }
}

/// What is left of the size limit of a head, or of trailers.
///
/// Node counts the target, the reason phrase, and names and values, but not the punctuation between
/// them, and refuses a head that reaches the limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance(pub(crate) usize);

impl Allowance {
    pub(crate) fn spend(&mut self, count: usize) -> Result<()> {
        if count >= self.0 {
            return ErrorKind::HeaderOverflow.because("Header overflow");
        }
        self.0 -= count;
        Ok(())
    }
}
