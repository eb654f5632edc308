//! Finding one string in another, in linear time and without widening Latin-1.

use memchr::memmem;

use crate::repr::needs_wide_units;
use crate::vector::count_until;
use crate::{JsStr, JsStrVariant};

/// Up to this length, comparing at each candidate beats preparing a searcher, and cannot be much worse.
const LONGEST_SHORT_NEEDLE: usize = 8;
const LONGEST_SHORT_HAYSTACK: usize = 64;

/// Where `needle` first occurs in `haystack`, at `from` or later.
pub(crate) fn find(haystack: JsStr<'_>, needle: JsStr<'_>, from: usize) -> Option<usize> {
    let rest = haystack.get(from..)?;
    let Some(first) = needle.get(0) else { return Some(from) };
    let last_start = rest.len().checked_sub(needle.len())?;
    let is_at = |at: &usize| needle.len() == 1 || rest.get(*at..at + needle.len()) == Some(needle);

    let found = match rest.variant() {
        JsStrVariant::Latin1(_) if needs_wide_units(needle) => None,
        JsStrVariant::Latin1(units)
            if needle.len() <= LONGEST_SHORT_NEEDLE || units.len() <= LONGEST_SHORT_HAYSTACK =>
        {
            memchr::memchr_iter(first as u8, &units[..=last_start]).find(is_at)
        }
        JsStrVariant::Latin1(units) => match needle.as_latin1() {
            Some(bytes) => memmem::find(units, bytes),
            None => memmem::find(units, &needle.iter().map(|unit| unit as u8).collect::<Vec<_>>()),
        },
        JsStrVariant::Utf16(units) if needle.len() <= LONGEST_SHORT_NEEDLE => {
            places_of(first, &units[..=last_start]).find(is_at)
        }
        JsStrVariant::Utf16(units) => find_wide(units, needle),
    };
    found.map(|at| at + from)
}

fn places_of(wanted: u16, units: &[u16]) -> impl Iterator<Item = usize> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let at = next + count_until(units.get(next..)?, |unit| unit == wanted);
        next = at + 1;
        (at < units.len()).then_some(at)
    })
}

fn find_wide(haystack: &[u16], needle: JsStr<'_>) -> Option<usize> {
    let needle: Vec<u8> = needle.iter().flat_map(u16::to_ne_bytes).collect();
    // SAFETY: any `u16` is two valid bytes.
    let bytes = unsafe { std::slice::from_raw_parts(haystack.as_ptr().cast::<u8>(), size_of_val(haystack)) };
    let finder = memmem::Finder::new(&needle);
    let mut from = 0;
    loop {
        let at = from + finder.find(&bytes[from..])?;
        if at % 2 == 0 {
            return Some(at / 2);
        }
        from = at + 1;
    }
}

impl JsStr<'_> {
    /// Where `needle` last occurs, at `latest` or before.
    #[must_use]
    pub fn last_index_of(&self, needle: JsStr<'_>, latest: usize) -> Option<usize> {
        let latest = latest.min(self.len().checked_sub(needle.len())?);
        let Some(first) = needle.get(0) else { return Some(latest) };
        let is_at = |at: &usize| needle.len() == 1 || self.get(*at..at + needle.len()) == Some(needle);
        match (self.variant(), needle.as_latin1()) {
            (JsStrVariant::Latin1(units), Some(bytes)) if bytes.len() > LONGEST_SHORT_NEEDLE => {
                memmem::rfind(&units[..latest + bytes.len()], bytes)
            }
            (JsStrVariant::Latin1(units), _) => {
                memchr::memrchr_iter(first.try_into().ok()?, &units[..=latest]).find(is_at)
            }
            (JsStrVariant::Utf16(units), _) => {
                (0..=latest).rev().filter(|at| units[*at] == first).find(is_at)
            }
        }
    }
}
