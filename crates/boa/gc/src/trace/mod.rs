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

    /// [Shows](crate::inspect::show) the value's parts to a tool. The derive macro chose the name.
    ///
    /// # Safety
    ///
    /// Only [`inspect`](crate::inspect), and the same method of the value's owner, may call this.
    #[inline(always)]
    unsafe fn trace_non_roots(&self) {}

    /// Finalizes the value and its fields, but not what its handles point at.
    fn run_finalizer(&self);
}

/// A slice that is longer than this is entered where the window starts.
const LONG_SLICE: usize = 256;

/// Gathers the handles that a value reports, or those in a window of them.
#[derive(Debug)]
pub struct Tracer {
    pub(crate) found: Vec<Raw>,
    /// The place of the next handle, counted from the start of the window. Those before the start wrap around.
    place: usize,
    width: usize,
    /// How many places were passed over without a look.
    pub(crate) skipped: usize,
}

impl Tracer {
    pub(crate) const fn new() -> Self {
        Self { found: Vec::new(), place: 0, width: usize::MAX, skipped: 0 }
    }

    #[inline(always)]
    pub(crate) fn visit(&mut self, value: Raw) {
        let place = self.place;
        self.place = place.wrapping_add(1);
        if place < self.width {
            self.found.push(value);
        }
    }

    /// Traces those of `items` that are in the window.
    ///
    /// # Safety
    ///
    /// As for [`Trace::trace`].
    #[inline(always)]
    unsafe fn trace_slice<T: Trace>(&mut self, items: &[T]) {
        // SAFETY: the caller is the `trace` of their owner.
        let trace =
            |items: &[T], tracer: &mut Self| items.iter().for_each(|item| unsafe { item.trace(tracer) });
        if items.len() <= LONG_SLICE {
            return trace(items, self);
        }
        // Each item takes one place, however many handles it has.
        let (part, after) =
            (self.part_in_window(items.len()), (self.place.wrapping_add(items.len()), self.width));
        self.skipped += items.len() - part.len();
        (self.place, self.width) = (0, usize::MAX);
        let skipped = self.skipped;
        trace(&items[part], self);
        ((self.place, self.width), self.skipped) = (after, skipped);
    }

    /// Those of the next `len` places that are in the window.
    fn part_in_window(&self, len: usize) -> Range<usize> {
        let place = self.place as isize as i128;
        let index = |place_in_window: i128| (place_in_window - place).clamp(0, len as i128) as usize;
        index(0)..index(self.width as i128)
    }

    /// Replaces what was found with the value's handles in `window`, and returns how many places it has in all.
    /// Until the next call, whatever else is traced is added whole.
    #[inline(always)]
    pub(crate) fn gather(&mut self, value: Raw, window: Range<usize>) -> usize {
        self.found.clear();
        self.skipped = 0;
        (self.place, self.width) = (window.start.wrapping_neg(), window.end - window.start);
        // SAFETY: this is the collector, and the function is that of the value's own type.
        unsafe { (value.kind().trace)(value, self) };
        let total = self.place.wrapping_add(window.start);
        (self.place, self.width) = (0, usize::MAX);
        total
    }
}

/// A run of items, for the `mark` of [`custom_trace!`](crate::custom_trace). A value that may have very many
/// should use this and not a loop, since the collector can then take them a part at a time.
#[derive(Debug)]
pub struct Items<'a, T>(&'a [T]);

impl<'a, T> Items<'a, T> {
    /// # Safety
    ///
    /// The result must only be traced by the value that owns `items`.
    #[inline(always)]
    pub unsafe fn new(items: &'a [T]) -> Self {
        Self(items)
    }
}

impl<T> Finalize for Items<'_, T> {}

// SAFETY: whoever made it traces it in place of the items.
unsafe impl<T: Trace> Trace for Items<'_, T> {
    #[inline(always)]
    unsafe fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: this is the `trace` of their owner.
        unsafe { tracer.trace_slice(self.0) };
    }

    unsafe fn trace_non_roots(&self) {
        // SAFETY: as above.
        unsafe { self.0.trace_non_roots() };
    }

    #[inline(always)]
    fn run_finalizer(&self) {
        self.0.run_finalizer();
    }
}

/// The body of a [`Trace`] for a type that has no handles. `$shown` [shows](crate::inspect::show) its other parts.
#[macro_export]
macro_rules! empty_trace {
    ($($this:ident, $shown:expr)?) => {
        $(
            unsafe fn trace_non_roots(&self) {
                let $this = self;
                $shown
            }
        )?

        #[inline(always)]
        unsafe fn trace(&self, _: &mut $crate::Tracer) {}

        #[inline]
        fn run_finalizer(&self) {
            $crate::Finalize::finalize(self);
        }
    };
}

/// The body of a [`Trace`]. `$body` sees the value as `$this`, and calls `$mark` with each field that may have handles.
/// A tool is shown the same fields, or else what `$shown` marks and [shows](crate::inspect::show).
#[macro_export]
macro_rules! custom_trace {
    ($this:ident, $mark:ident, $body:expr) => {
        $crate::custom_trace!($this, $mark, $body, $body);
    };
    ($this:ident, $mark:ident, $body:expr, $shown:expr) => {
        #[inline]
        unsafe fn trace_non_roots(&self) {
            // SAFETY: this is the same method of the field's owner.
            #[allow(unused, reason = "the body may have no field to show")]
            let mut $mark = |field: &dyn $crate::Trace| unsafe { field.trace_non_roots() };
            let $this = self;
            $shown
        }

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
