//! The text that a pattern is matched against.

use super::class::Class;
use super::lookahead::NextChars;

/// A code unit: a Latin-1 byte, or sixteen bits of UTF-16.
pub trait Unit: Copy + Into<u32> {
    /// Where `byte` first occurs in `units`.
    fn find(units: &[Self], byte: u8) -> Option<usize>;

    /// The units, if they are bytes.
    fn as_bytes(units: &[Self]) -> Option<&[u8]>;
}

impl Unit for u8 {
    #[inline]
    fn find(units: &[u8], byte: u8) -> Option<usize> {
        memchr::memchr(byte, units)
    }

    #[inline]
    fn as_bytes(units: &[u8]) -> Option<&[u8]> {
        Some(units)
    }
}

impl Unit for u16 {
    #[inline]
    fn find(units: &[u16], byte: u8) -> Option<usize> {
        units.iter().position(|unit| *unit == u16::from(byte))
    }

    #[inline]
    fn as_bytes(_: &[u16]) -> Option<&[u8]> {
        None
    }
}

pub(super) fn is_line_terminator(unit: u32) -> bool {
    matches!(unit, 0x0A | 0x0D | 0x2028 | 0x2029)
}

/// With the `u` and `i` flags, the long s and the Kelvin sign count too, since they fold to letters.
pub(super) fn is_word(unit: Option<u32>, unicode_icase: bool) -> bool {
    matches!(unit, Some(0x30..=0x39 | 0x41..=0x5A | 0x5F | 0x61..=0x7A))
        || (unicode_icase && matches!(unit, Some(0x17F | 0x212A)))
}

#[derive(Clone, Copy)]
pub(super) struct Input<'a, U> {
    units: &'a [U],
    unicode: bool,
}

impl<'a, U: Unit> Input<'a, U> {
    pub(super) fn new(units: &'a [U], unicode: bool) -> Self {
        Self { units, unicode }
    }

    pub(super) fn len(&self) -> usize {
        self.units.len()
    }

    pub(super) fn part(&self, start: usize, end: usize) -> Self {
        Self { units: self.units.get(start..end).unwrap_or_default(), ..*self }
    }

    /// Whether a surrogate pair is one character.
    #[inline(always)]
    fn joins_pairs(&self) -> bool {
        size_of::<U>() > 1 && self.unicode
    }

    #[inline(always)]
    pub(super) fn unit(&self, at: usize) -> Option<u32> {
        self.units.get(at).map(|unit| (*unit).into())
    }

    #[inline(always)]
    pub(super) fn unit_before(&self, at: usize) -> Option<u32> {
        self.unit(at.wrapping_sub(1))
    }

    /// The character to the right of `at`, or to the left if `back`, and the position beyond it.
    #[inline(always)]
    pub(super) fn read(&self, at: usize, back: bool) -> Option<(u32, usize)> {
        if self.joins_pairs() {
            let lead = if back { at.wrapping_sub(2) } else { at };
            if let Some(high @ 0xD800..=0xDBFF) = self.unit(lead)
                && let Some(low @ 0xDC00..=0xDFFF) = self.unit(lead + 1)
            {
                return Some((
                    0x1_0000 + ((high - 0xD800) << 10) + (low - 0xDC00),
                    if back { lead } else { at + 2 },
                ));
            }
        }
        if back { Some((self.unit_before(at)?, at - 1)) } else { Some((self.unit(at)?, at + 1)) }
    }

    /// The position beyond the next character, if `class` has it.
    #[inline(always)]
    pub(super) fn take(&self, class: &Class, at: usize, back: bool) -> Option<usize> {
        self.read(at, back).filter(|(c, _)| class.contains(*c)).map(|(_, next)| next)
    }

    /// Takes up to `most` characters of `class`, and gives the position reached and their number.
    #[inline(always)]
    pub(super) fn take_many(&self, class: &Class, mut at: usize, most: u32, back: bool) -> (usize, u32) {
        if let Some(table) = class.table.as_deref().filter(|_| !back && !self.joins_pairs()) {
            let rest = self.units.get(at..).unwrap_or_default();
            let rest = &rest[..rest.len().min(most as usize)];
            let has = |c: u32| table.get(c as usize).map_or_else(|| class.contains(c), |has| *has);
            let taken = rest.iter().position(|unit| !has((*unit).into())).unwrap_or(rest.len());
            return (at + taken, taken as u32);
        }
        let mut taken = 0;
        while taken < most
            && let Some(next) = self.take(class, at, back)
        {
            (at, taken) = (next, taken + 1);
        }
        (at, taken)
    }

    /// The bytes from `at` on, if the text is Latin-1.
    #[inline]
    pub(super) fn bytes_from(&self, at: usize) -> Option<&'a [u8]> {
        U::as_bytes(self.units)?.get(at..)
    }

    /// The first position from `at` on whose unit `next` allows, or the end of the input.
    #[inline]
    pub(super) fn skip_to(&self, next: &NextChars, at: usize) -> usize {
        let rest = self.units.get(at..).unwrap_or_default();
        let allowed = |unit: &U| next.allows(Some((*unit).into()));
        // A match is often near, and then a vector search is not worth starting.
        let (near, far) = rest.split_at(rest.len().min(16));
        let found = near.iter().position(allowed).or_else(|| {
            let found = match next.latin1.only_member() {
                Some(byte) if !next.wide => U::find(far, byte),
                _ => far.iter().position(allowed),
            };
            Some(near.len() + found?)
        });
        at + found.unwrap_or(rest.len())
    }
}
