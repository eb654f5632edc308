//! Counted memory that the collector does not look into, such as a string, or an object's slots and elements.

use std::ptr::NonNull;

use crate::memory;

/// Returns `bytes` of uninitialised memory, aligned to 8. This never collects.
#[inline]
#[must_use]
pub fn allocate(bytes: usize) -> NonNull<u8> {
    memory::allocate_block(bytes)
}

/// Changes the size of a block, and keeps the bytes that both sizes cover. This never collects.
///
/// # Safety
///
/// As for [`free`], with `old` as the size.
#[inline]
#[must_use]
pub unsafe fn reallocate(block: NonNull<u8>, old: usize, new: usize) -> NonNull<u8> {
    // SAFETY: the caller vouches for the block and its size.
    unsafe { memory::reallocate_block(block, old, new) }
}

/// Gives a block back.
///
/// # Safety
///
/// `block` must come from this module on this thread, with exactly `bytes` as its size, and must not be used again.
#[inline]
pub unsafe fn free(block: NonNull<u8>, bytes: usize) {
    // SAFETY: the caller vouches for the block and its size.
    unsafe { memory::free_block(block, bytes) };
}

/// What a block of `bytes` takes from the heap.
#[must_use]
pub fn rounded(bytes: usize) -> usize {
    memory::block_bytes(bytes)
}
