//! Says what to do when memory runs out, which Rust's own message does not.

use std::alloc::{GlobalAlloc, Layout};
use std::io::{Write, stderr};
use std::sync::atomic::{AtomicBool, Ordering};

/// The refusal of a larger request may only mean that a script asked for too large a buffer, and gets an error.
const LARGEST_ORDINARY_REQUEST: usize = 16 << 20;

pub struct Explaining<A>(pub A);

#[inline(always)]
fn checked(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() {
        explain(bytes);
    }
    block
}

#[cold]
fn explain(bytes: usize) {
    static HAS_EXPLAINED: AtomicBool = AtomicBool::new(false);
    if bytes <= LARGEST_ORDINARY_REQUEST && !HAS_EXPLAINED.swap(true, Ordering::Relaxed) {
        _ = stderr().write_all(b"coil: out of memory. Use --max-memory to end a script before that.\n");
    }
}

// SAFETY: each call goes to the inner allocator as it is, and writing the message allocates nothing.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Explaining<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        checked(unsafe { self.0.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        checked(unsafe { self.0.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        checked(unsafe { self.0.realloc(block, layout, bytes) }, bytes)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { self.0.dealloc(block, layout) }
    }
}
