//! Building a string piece by piece.

use crate::repr::needs_wide_units;
use crate::{JsStr, JsStrVariant, JsString};

/// A string under construction. It holds one byte for each unit until a wider one arrives, and
/// stops growing once it is [too long](JsString::may_have_length).
#[derive(Debug, Default)]
pub struct TextBuffer {
    narrow: Vec<u8>,
    /// Takes over from `narrow` once it is not empty.
    wide: Vec<u16>,
    too_long: bool,
}

impl TextBuffer {
    /// An empty buffer with room for `capacity` Latin-1 units.
    #[must_use]
    pub fn with_capacity(capacity: usize) -> Self {
        Self { narrow: Vec::with_capacity(capacity), ..Self::default() }
    }

    /// The text so far.
    #[inline]
    #[must_use]
    pub fn as_str(&self) -> JsStr<'_> {
        if self.wide.is_empty() { JsStr::latin1(&self.narrow) } else { JsStr::utf16(&self.wide) }
    }

    /// Whether something was left out because the text would be too long for a string.
    #[inline]
    #[must_use]
    pub fn is_too_long(&self) -> bool {
        self.too_long
    }

    /// Appends one Latin-1 unit.
    #[inline]
    pub fn push_byte(&mut self, unit: u8) {
        if self.wide.is_empty() && self.narrow.len() < JsString::MAX_LENGTH {
            self.narrow.push(unit);
        } else {
            self.push(JsStr::latin1(&[unit]));
        }
    }

    /// Appends one code unit.
    #[inline]
    pub fn push_unit(&mut self, unit: u16) {
        self.push(JsStr::utf16(&[unit]));
    }

    /// Appends text that is known to be ASCII.
    #[inline]
    pub fn push_ascii(&mut self, text: &str) {
        self.push(JsStr::latin1(text.as_bytes()));
    }

    /// Appends the units of `text` from `start` up to `end`, if that is a range of it.
    #[inline]
    pub fn push_range(&mut self, text: JsStr<'_>, start: usize, end: usize) {
        self.push(text.get(start..end).unwrap_or(JsStr::EMPTY));
    }

    /// Appends `text`.
    #[inline]
    pub fn push(&mut self, text: JsStr<'_>) {
        if !JsString::may_have_length(self.narrow.len() + self.wide.len() + text.len()) {
            self.too_long = true;
            return;
        }
        match text.variant() {
            JsStrVariant::Latin1(units) if self.wide.is_empty() => self.narrow.extend_from_slice(units),
            JsStrVariant::Latin1(units) => self.wide.extend(units.iter().map(|unit| u16::from(*unit))),
            JsStrVariant::Utf16(units) => self.push_wide(units),
        }
    }

    fn push_wide(&mut self, units: &[u16]) {
        if self.wide.is_empty() {
            if !needs_wide_units(JsStr::utf16(units)) {
                return self.narrow.extend(units.iter().map(|unit| *unit as u8));
            }
            self.wide = std::mem::take(&mut self.narrow).into_iter().map(u16::from).collect();
        }
        self.wide.extend_from_slice(units);
    }

    /// The finished string, or `None` if it is too long.
    #[must_use]
    pub fn finish(self) -> Option<JsString> {
        (!self.too_long).then(|| JsString::copy_of(self.as_str()))
    }
}
