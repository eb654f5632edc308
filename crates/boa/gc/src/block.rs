//! Counted memory that the collector does not look into, such as an object's slots and elements.

use std::{
    alloc::{self, Layout},
    ptr::NonNull,
};

use crate::{note_allocated, note_freed};

fn layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes.max(1), 8).expect("a block fits in memory")
}

/// Returns `bytes` of uninitialised memory, aligned to 8. This never collects.
#[inline]
#[must_use]
pub fn allocate(bytes: usize) -> NonNull<u8> {
    note_allocated(bytes);
    // SAFETY: the size is not zero.
    NonNull::new(unsafe { alloc::alloc(layout(bytes)) })
        .unwrap_or_else(|| alloc::handle_alloc_error(layout(bytes)))
}

/// Changes the size of a block, and keeps the bytes that both sizes cover. This never collects.
///
/// # Safety
///
/// As for [`free`], with `old` as the size.
#[must_use]
pub unsafe fn reallocate(block: NonNull<u8>, old: usize, new: usize) -> NonNull<u8> {
    let moved = allocate(new);
    // SAFETY: the caller vouches for the old block, and both have room for the copy.
    unsafe {
        moved.copy_from_nonoverlapping(block, old.min(new));
        free(block, old);
    }
    moved
}

/// Gives a block back.
///
/// # Safety
///
/// `block` must come from this module on this thread, with exactly `bytes` as its size, and must not be used again.
#[inline]
pub unsafe fn free(block: NonNull<u8>, bytes: usize) {
    note_freed(bytes);
    // SAFETY: the caller vouches for the block and its size.
    unsafe { alloc::dealloc(block.as_ptr(), layout(bytes)) };
}
