//! Counts, for each value, the handles to it that were found inside the heap.

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::header::{ANCHORED, CARRIED, Raw};

/// A header has a byte for its tally, and this has the rest for the few values that need more.
pub(super) struct Tallies {
    /// An entry means nothing unless its value has the flag for it.
    carried: FxHashMap<Raw, u64>,
}

impl Tallies {
    pub(super) const fn new() -> Self {
        Self { carried: FxHashMap::with_hasher(FxBuildHasher) }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, value: Raw) {
        let tally = value.tally.get().wrapping_add(1);
        value.tally.set(tally);
        if tally == 0 {
            self.carry(value);
        }
    }

    #[cold]
    fn carry(&mut self, value: Raw) {
        let carried = self.carried.entry(value).or_default();
        *carried = if value.has(CARRIED) { *carried + 256 } else { 256 };
        value.set(CARRIED);
    }

    /// Whether the value has a handle that was not found, other than the `held` ones of the collector's own.
    #[inline(always)]
    pub(super) fn is_root(&self, value: Raw, held: u64) -> bool {
        u64::from(value.handles()) > self.known_handles(value) + held
    }

    /// The value's handles that were found, with that of its weak references.
    #[inline(always)]
    pub(super) fn known_handles(&self, value: Raw) -> u64 {
        let carried = if value.has(CARRIED) { self.carried[&value] } else { 0 };
        carried + u64::from(value.tally.get()) + u64::from(value.has(ANCHORED))
    }
}
