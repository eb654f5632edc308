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
        self.push_latin1([text.as_bytes()]);
    }

    /// Appends several runs of Latin-1 units, with one test for room.
    #[inline(always)]
    pub fn push_latin1<const N: usize>(&mut self, parts: [&[u8]; N]) {
        let mut len = self.narrow.len();
        let end = parts.iter().fold(len, |end, part| end + part.len());
        if !self.wide.is_empty() || end > self.narrow.capacity().min(JsString::MAX_LENGTH) {
            return self.push_each(&parts);
        }
        for part in parts {
            // SAFETY: the capacity has room for all the parts.
            unsafe { copy(part, self.narrow.as_mut_ptr().add(len)) };
            len += part.len();
        }
        // SAFETY: that much is now written.
        unsafe { self.narrow.set_len(len) };
    }

    #[inline(never)]
    fn push_each(&mut self, parts: &[&[u8]]) {
        parts.iter().for_each(|part| self.push(JsStr::latin1(part)));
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

/// Moves a few bytes as two words that overlap, which costs less than a call to `memcpy`.
///
/// # Safety
///
/// `to` has room for `from`, and lies apart from it.
#[inline(always)]
unsafe fn copy(from: &[u8], to: *mut u8) {
    let (len, from) = (from.len(), from.as_ptr());
    // SAFETY: each piece lies within `len`.
    let piece = |at: usize, size: usize| unsafe { to.add(at).copy_from_nonoverlapping(from.add(at), size) };
    match len {
        0 => {}
        1..4 => [0, len / 2, len - 1].into_iter().for_each(|at| piece(at, 1)),
        4..8 => [0, len - 4].into_iter().for_each(|at| piece(at, 4)),
        8..=16 => [0, len - 8].into_iter().for_each(|at| piece(at, 8)),
        _ => piece(0, len),
    }
}
