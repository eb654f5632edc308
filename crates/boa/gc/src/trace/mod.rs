//! How a value tells the collector of its handles.

mod standard;

use std::ops::Range;

use crate::header::Raw;

/// What a value does just before it is dropped, while everything that it points at is still whole.
pub trait Finalize {
    /// A finalizer may keep a handle to its dead cycle. The cycle then lives on, and is finalized again when it next dies.
    #[inline(always)]
    fn finalize(&self) {}
}

/// A type that can be on the heap. Derive this, or write it with [`custom_trace!`](crate::custom_trace).
///
/// # Safety
///
/// - `trace` reports only handles that the value owns, each at most once, and the same ones in the same order
///   for as long as the value is not changed. To leave one out is safe, but a cycle through it is never freed.
/// - `trace` does not allocate on the heap, or clone or drop a handle.
/// - The type's `Drop` does not use or keep a handle that `trace` reports, since its value may be gone already.
pub unsafe trait Trace: Finalize {
    /// Reports the value's handles.
    ///
    /// # Safety
    ///
    /// Only the collector, and the `trace` of the value's owner, may call this.
    unsafe fn trace(&self, tracer: &mut Tracer);

    /// Nothing calls this. It is here because the derive macro defines it.
    ///
    /// # Safety
    ///
    /// As for [`trace`](Self::trace).
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn trace_non_roots(&self) {}

    /// Finalizes the value and its fields, but not what its handles point at.
    fn run_finalizer(&self);
}

/// Gathers the handles that a value reports.
#[derive(Debug)]
pub struct Tracer {
    pub(crate) found: Vec<Raw>,
    /// The place of the next handle, counted from the start of the window. Those before the start wrap around.
    place: usize,
    width: usize,
}

impl Tracer {
    pub(crate) const fn new() -> Self {
        Self { found: Vec::new(), place: 0, width: usize::MAX }
    }

    #[inline(always)]
    pub(crate) fn visit(&mut self, value: Raw) {
        let place = self.place;
        self.place = place.wrapping_add(1);
        if place < self.width {
            self.found.push(value);
        }
    }

    /// Replaces what was found with the value's handles in `window`, and returns how many it has in all.
    /// Until the next call, whatever else is traced is added whole.
    #[inline(always)]
    pub(crate) fn gather(&mut self, value: Raw, window: Range<usize>) -> usize {
        self.found.clear();
        (self.place, self.width) = (window.start.wrapping_neg(), window.end - window.start);
        // SAFETY: this is the collector, and the function is that of the value's own type.
        unsafe { (value.kind().trace)(value, self) };
        let total = self.place.wrapping_add(window.start);
        (self.place, self.width) = (0, usize::MAX);
        total
    }
}

/// The body of a [`Trace`] for a type that has no handles.
#[macro_export]
macro_rules! empty_trace {
    () => {
        #[inline(always)]
        unsafe fn trace(&self, _: &mut $crate::Tracer) {}

        #[inline]
        fn run_finalizer(&self) {
            $crate::Finalize::finalize(self);
        }
    };
}

/// The body of a [`Trace`]. `$body` sees the value as `$this`, and calls `$mark` with each field that may have handles.
#[macro_export]
macro_rules! custom_trace {
    ($this:ident, $mark:ident, $body:expr) => {
        #[inline]
        unsafe fn trace(&self, tracer: &mut $crate::Tracer) {
            // SAFETY: this is the `trace` of the field's owner.
            #[allow(unused_mut, reason = "the body may only pass it on")]
            let mut $mark = |field: &dyn $crate::Trace| unsafe { field.trace(tracer) };
            let $this = self;
            $body
        }

        #[inline]
        fn run_finalizer(&self) {
            $crate::Finalize::finalize(self);
            let $mark = |field: &dyn $crate::Trace| field.run_finalizer();
            let $this = self;
            $body
        }
    };
}
