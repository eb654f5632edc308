//! Frees a value when its last handle goes.

use std::cell::{Cell, RefCell};

use crate::{
    header::{KEY, Raw},
    memory, weak,
};

/// Destructors nest no deeper than this, so that dropping a long list does not overflow the stack.
const MAX_DEPTH: u32 = 32;

struct Releases {
    depth: Cell<u32>,
    has_waiting: Cell<bool>,
    /// Values that have lost their last handle, and wait for their turn to be dropped.
    waiting: RefCell<Vec<Raw>>,
}

per_thread!(fn releases() -> Releases = Releases {
    depth: Cell::new(0),
    has_waiting: Cell::new(false),
    waiting: RefCell::new(Vec::new()),
});

/// Puts the depth back when it is dropped, even by a destructor's panic.
struct Depth(u32);

impl Depth {
    #[inline(always)]
    fn set(depth: u32) -> Self {
        Self(releases().depth.replace(depth))
    }
}

impl Drop for Depth {
    #[inline(always)]
    fn drop(&mut self) {
        releases().depth.set(self.0);
    }
}

/// # Safety
///
/// The caller must own one of the value's handles, and gives it up.
#[inline(always)]
pub(crate) unsafe fn drop_handle(value: Raw) {
    if value.remove_handle() {
        // SAFETY: that was the last.
        unsafe { release(value) };
    }
}

/// # Safety
///
/// The value must have just lost its last handle.
#[inline(never)]
unsafe fn release(value: Raw) {
    let depth = releases().depth.get();
    if depth >= MAX_DEPTH {
        return postpone(value);
    }
    let nested = Depth::set(depth + 1);
    // SAFETY: a value with no handle cannot get another.
    unsafe { destroy(value) };
    drop(nested);
    if releases().has_waiting.get() && depth == 0 {
        destroy_waiting();
    }
}

/// # Safety
///
/// The value must be whole, and have no handle.
#[inline(always)]
unsafe fn destroy(value: Raw) {
    if value.has(KEY) {
        weak::evict(value);
    }
    // SAFETY: nothing points at the value any more, and the function is its own type's.
    unsafe {
        (value.kind().drop)(value);
        memory::free_value(value);
    }
}

#[inline(never)]
fn postpone(value: Raw) {
    releases().has_waiting.set(true);
    releases().waiting.borrow_mut().push(value);
}

#[inline(never)]
fn destroy_waiting() {
    let _nested = Depth::set(1);
    let next = || releases().waiting.borrow_mut().pop();
    while let Some(value) = next() {
        // SAFETY: a value is put in that list once, as it loses its last handle.
        unsafe { destroy(value) };
    }
    releases().has_waiting.set(false);
    releases().waiting.borrow_mut().shrink_to(if crate::thread::has_ended() { 0 } else { 1024 });
}

/// Whether a destructor or a collection is running. No collection may start then.
pub(crate) fn is_busy() -> bool {
    releases().depth.get() != 0
}

/// Runs `work`. What loses its last handle meanwhile stays whole until `work` has returned.
pub(crate) fn postponing<T>(work: impl FnOnce() -> T) -> T {
    let postponed = Depth::set(MAX_DEPTH);
    let result = work();
    drop(postponed);
    if releases().has_waiting.get() && !is_busy() {
        destroy_waiting();
    }
    result
}

pub(crate) fn end_thread() {
    releases().waiting.borrow_mut().shrink_to_fit();
}
