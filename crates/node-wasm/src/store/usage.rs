//! Counts the memory of a store.

use std::cell::Cell;

use boa_engine::host::may_allocate;
use wasmtime::{Error, ResourceLimiter, Result};

/// About what an empty store takes, or an instance in one.
pub(super) const BYTES_PER_STORE: usize = 4 << 10;
/// The JavaScript API's limit.
pub(crate) const MOST_TABLE_ELEMENTS: usize = 10_000_000;

thread_local! {
    static GROWTHS: Cell<u64> = const { Cell::new(0) };
}

/// Makes each store of this thread look at its memories when it is next entered or left.
pub(crate) fn note_growth() {
    GROWTHS.set(GROWTHS.get() + 1);
}

#[inline]
pub(super) fn growths() -> u64 {
    GROWTHS.get()
}

/// The bytes of memories, tables, instances and the heap of references.
#[derive(Default)]
pub(super) struct Usage {
    pub(super) bytes: usize,
    /// What was last allowed, and may yet fail.
    latest: usize,
}

impl Usage {
    pub(super) fn add(&mut self, bytes: usize) {
        self.bytes += bytes;
        note_growth();
    }

    fn request(&mut self, bytes: usize, is_possible: bool) -> Result<bool> {
        let is_allowed = is_possible && may_allocate(self.bytes.saturating_add(bytes));
        self.latest = if is_allowed { bytes } else { 0 };
        self.add(self.latest);
        Ok(is_allowed)
    }
}

impl ResourceLimiter for Usage {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> Result<bool> {
        let most = maximum.unwrap_or(usize::MAX).min(crate::region::MOST_BYTES_64);
        self.request(desired.saturating_sub(current), desired <= most)
    }

    fn memory_grow_failed(&mut self, error: Error) -> Result<()> {
        // Wasmtime also reports sizes that it refuses without asking.
        if error.is::<crate::region::OutOfPages>() {
            self.bytes = self.bytes.saturating_sub(std::mem::take(&mut self.latest));
        }
        Ok(())
    }

    fn table_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> Result<bool> {
        let most = maximum.unwrap_or(usize::MAX).min(MOST_TABLE_ELEMENTS);
        self.request(desired.saturating_sub(current).saturating_mul(size_of::<usize>()), desired <= most)
    }

    fn instances(&self) -> usize {
        usize::MAX
    }

    fn tables(&self) -> usize {
        usize::MAX
    }

    fn memories(&self) -> usize {
        usize::MAX
    }
}
