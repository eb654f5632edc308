//! The hash of a string, which is the same for both widths of unit.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use crate::{JsStr, JsStrVariant};

/// A secret, so that a peer cannot choose keys that collide and make each lookup linear.
static KEY: LazyLock<[u64; 2]> = LazyLock::new(|| [0, 1].map(|part| RandomState::new().hash_one(part) | 1));

#[inline]
fn hash<U: Copy + Into<u64>>(units: &[U]) -> u64 {
    let [start, factor] = *KEY;
    let mix = |state: u64, units: &[U]| {
        let word = units.iter().fold(0, |word, unit| word << 16 | (*unit).into());
        let product = u128::from(state ^ word) * u128::from(factor);
        (product >> 64) as u64 ^ product as u64
    };
    let (words, rest) = units.as_chunks::<4>();
    let state = start.wrapping_mul(units.len() as u64 + 1);
    // The last round spreads the final units over every bit, whatever the factor.
    mix(mix(words.iter().fold(state, |state, word| mix(state, word)), rest), &[])
}

/// Never zero, which a header uses for "not computed".
#[inline]
pub(crate) fn hash_units(text: JsStr<'_>) -> u32 {
    let state = match text.variant() {
        JsStrVariant::Latin1(units) => hash(units),
        JsStrVariant::Utf16(units) => hash(units),
    };
    ((state >> 32) as u32 ^ state as u32).max(1)
}

const RECENT_COUNT: usize = 256;

thread_local! {
    /// The address and the hash of literals that were hashed lately.
    static RECENT: [Cell<(usize, u32)>; RECENT_COUNT] = const { [const { Cell::new((0, 0)) }; RECENT_COUNT] };
}

/// [`hash_units`] for the literal at `address`. A literal is read-only, so its header cannot keep its hash.
#[inline]
pub(crate) fn hash_literal<'a>(address: usize, text: impl FnOnce() -> JsStr<'a>) -> u32 {
    RECENT.with(|recent| {
        let slot = &recent[address / align_of::<usize>() % RECENT_COUNT];
        if slot.get().0 != address {
            slot.set((address, hash_units(text())));
        }
        slot.get().1
    })
}
