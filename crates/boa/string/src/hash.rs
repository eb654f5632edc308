//! The hash of a string: the same for both widths of unit, and computable at compile time.

use crate::{JsStr, JsStrVariant};

const fn mix(state: u64, word: u64) -> u64 {
    let product = ((state ^ word) as u128).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (product >> 64) as u64 ^ product as u64
}

/// Folds four units into the state at a time. A macro, since a `const fn` cannot be generic over the width.
macro_rules! fold_units {
    ($units:expr) => {{
        let mut rest = $units;
        let mut state = mix(0x243F_6A88_85A3_08D3, rest.len() as u64);
        while let [a, b, c, d, tail @ ..] = rest {
            state = mix(state, *a as u64 | (*b as u64) << 16 | (*c as u64) << 32 | (*d as u64) << 48);
            rest = tail;
        }
        let mut word = 0;
        while let [unit, tail @ ..] = rest {
            word = word << 16 | *unit as u64;
            rest = tail;
        }
        mix(state, word)
    }};
}

/// Never zero, which a header uses for "not computed".
#[inline]
pub(crate) const fn hash_units(text: JsStr<'_>) -> u32 {
    let state = match text.variant() {
        JsStrVariant::Latin1(units) => fold_units!(units),
        JsStrVariant::Utf16(units) => fold_units!(units),
    };
    match (state >> 32) as u32 ^ state as u32 {
        0 => 1,
        hash => hash,
    }
}
