//! The counts and flags at the start of every allocation.

use std::cell::Cell;

const MARKED: u8 = 1;
const PINNED: u8 = 2;
const LISTED: u8 = 4;

#[derive(Debug)]
pub(crate) struct GcHeader {
    /// The number of handles, wherever they are.
    handles: Cell<u32>,
    /// During a collection, the number of those that are inside the heap. Any others are roots.
    inner_handles: Cell<u32>,
    /// The place in the heap's list.
    pub(crate) index: Cell<u32>,
    pub(crate) owner: Cell<u16>,
    /// The bytes that follow the value in its allocation.
    pub(crate) room: Cell<u32>,
    flags: Cell<u8>,
}

impl GcHeader {
    #[inline]
    pub(crate) fn new() -> Self {
        Self {
            handles: Cell::new(1),
            inner_handles: Cell::new(0),
            index: Cell::new(0),
            owner: Cell::new(0),
            room: Cell::new(0),
            flags: Cell::new(0),
        }
    }

    #[inline(always)]
    pub(crate) fn inc_ref_count(&self) {
        let (handles, overflowed) = self.handles.get().overflowing_add(1);
        self.handles.set(handles);
        if overflowed {
            // As in `Rc`: that takes 32 GiB of handles, and going on would free the value early.
            std::process::abort();
        }
    }

    /// Tells whether that was the last handle.
    #[inline(always)]
    pub(crate) fn release(&self) -> bool {
        self.handles.set(self.handles.get() - 1);
        self.handles.get() == 0
    }

    #[inline]
    pub(crate) fn dec_ref_count(&self) {
        self.release();
    }

    #[inline]
    pub(crate) fn inc_non_root_count(&self) {
        self.inner_handles.set(self.inner_handles.get() + 1);
    }

    #[inline]
    pub(crate) fn is_rooted(&self) -> bool {
        self.inner_handles.get() < self.handles.get()
    }

    #[inline]
    pub(crate) fn is_marked(&self) -> bool {
        self.flags.get() & MARKED != 0
    }

    #[inline]
    pub(crate) fn mark(&self) {
        self.flags.set(self.flags.get() | MARKED);
    }

    /// Forgets what a collection found out.
    #[inline]
    pub(crate) fn reset_non_root_count(&self) {
        self.inner_handles.set(0);
        self.flags.set(self.flags.get() & !MARKED);
    }

    /// Leaves it to the collector to free the value, because something points at it without a handle.
    #[inline]
    pub(crate) fn pin(&self) {
        self.flags.set(self.flags.get() | PINNED);
    }

    #[inline]
    pub(crate) fn is_pinned(&self) -> bool {
        self.flags.get() & PINNED != 0
    }

    /// Makes [`listed_values`](crate::listed_values) return the value.
    #[inline]
    pub(crate) fn list(&self) {
        self.flags.set(self.flags.get() | LISTED);
    }

    /// A value with no handle is only waiting to be freed.
    pub(crate) fn is_listed(&self) -> bool {
        self.flags.get() & LISTED != 0 && self.handles.get() > 0
    }
}
