//! Finds where the units that stand for themselves in a JSON string end.

use crate::JsStr;
use crate::string::vector::{count_until, skip_blocks};

/// Most strings end within this many bytes, and only a longer one is worth vectors.
const USUAL_LENGTH: usize = 32;

/// A code unit of either width.
pub(super) trait Unit: Copy + Into<u32> {
    /// The number of units before the first quote, backslash or control character.
    fn count_plain(units: &[Self]) -> usize;

    fn text(units: &[Self]) -> JsStr<'_>;
}

#[inline(always)]
pub(super) fn is_special<U: Copy + PartialOrd + From<u8>>(unit: U) -> bool {
    (unit < U::from(b' ')) | (unit == U::from(b'"')) | (unit == U::from(b'\\'))
}

/// Tests eight bytes as one word. Borrows can flag a byte wrongly, but only above one that is flagged rightly.
#[inline(always)]
fn first_special(bytes: [u8; 8]) -> Option<usize> {
    let each = |byte: u8| u64::from_ne_bytes([byte; 8]);
    let word = u64::from_le_bytes(bytes);
    let under = |word: u64, bound: u8| word.wrapping_sub(each(bound));
    let flags = (under(word, b' ') | under(word ^ each(b'"'), 1) | under(word ^ each(b'\\'), 1)) & !word;
    (flags & each(0x80) != 0).then(|| (flags & each(0x80)).trailing_zeros() as usize / 8)
}

impl Unit for u8 {
    #[inline(always)]
    fn count_plain(units: &[u8]) -> usize {
        let mut at = 0;
        while let Some(word) = units[at..].first_chunk() {
            if let Some(place) = first_special(*word) {
                return at + place;
            }
            at += 8;
            if at == USUAL_LENGTH {
                at += skip_blocks(&units[at..], is_special);
            }
        }
        units[at..].iter().position(|unit| is_special(*unit)).map_or(units.len(), |place| at + place)
    }

    #[inline(always)]
    fn text(units: &[u8]) -> JsStr<'_> {
        JsStr::latin1(units)
    }
}

impl Unit for u16 {
    #[inline(always)]
    fn count_plain(units: &[u16]) -> usize {
        count_until(units, is_special)
    }

    #[inline(always)]
    fn text(units: &[u16]) -> JsStr<'_> {
        JsStr::utf16(units)
    }
}
