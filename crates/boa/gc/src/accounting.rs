//! How much memory the heap holds, and whose it is.

use std::{cell::Cell, marker::PhantomData, time::Duration};

use crate::{Finalize, Trace, Tracer, heap::HEAP};

/// What the collector has done on this thread.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Statistics {
    /// The number of collections.
    pub collections: u64,
    /// The time that all of them took.
    pub total_pause: Duration,
    /// The time that the last one took.
    pub last_pause: Duration,
}

impl Statistics {
    pub(crate) const NONE: Self =
        Self { collections: 0, total_pause: Duration::ZERO, last_pause: Duration::ZERO };

    pub(crate) fn after_collection(self, pause: Duration) -> Self {
        Self { collections: self.collections + 1, total_pause: self.total_pause + pause, last_pause: pause }
    }
}

/// What the collector has done on this thread so far.
#[must_use]
pub fn statistics() -> Statistics {
    HEAP.with(|heap| heap.statistics.get())
}

/// The bytes of this thread's values, strings and buffers, without elements and properties. This takes no time.
#[must_use]
pub fn allocated_bytes() -> usize {
    HEAP.with(|heap| heap.total_bytes())
}

/// Brings the next collection nearer, because a value has grown by `bytes` that are not counted otherwise.
#[inline]
pub fn note_growth(bytes: usize) {
    // Most of it is freed with its last handle, which is not seen here, so it weighs less.
    HEAP.with(|heap| heap.threshold.set(heap.threshold.get().saturating_sub(bytes / 16)));
}

/// Counts `bytes` that were allocated elsewhere for a value. This never collects.
#[inline]
pub fn note_allocated(bytes: usize) {
    HEAP.with(|heap| heap.bytes.set(heap.bytes.get() + bytes));
}

/// Takes back what [`note_allocated`] counted.
#[inline]
pub fn note_freed(bytes: usize) {
    HEAP.with(|heap| heap.bytes.set(heap.bytes.get() - bytes));
}

/// Memory outside the heap that a value owns. It counts towards the next collection until it is dropped.
///
/// As a traced field, it also counts in the [`Usage`] of the value's owner.
#[derive(Debug, Default)]
pub struct ExternalBytes {
    bytes: Cell<usize>,
    /// The charge is to one thread's heap.
    _not_send: PhantomData<*const ()>,
}

impl ExternalBytes {
    /// Charges the heap for `bytes`.
    #[must_use]
    pub fn new(bytes: usize) -> Self {
        let charge = Self::default();
        charge.set(bytes);
        charge
    }

    /// The bytes that are charged.
    #[must_use]
    pub fn get(&self) -> usize {
        self.bytes.get()
    }

    /// Changes the charge. This never collects: the next allocation does, if that is now due.
    pub fn set(&self, bytes: usize) {
        let old = self.bytes.replace(bytes);
        HEAP.with(|heap| {
            [&heap.bytes, &heap.external_bytes].map(|count| count.set(count.get() - old + bytes))
        });
    }
}

impl Clone for ExternalBytes {
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}

impl Drop for ExternalBytes {
    fn drop(&mut self) {
        self.set(0);
    }
}

impl Finalize for ExternalBytes {}

// SAFETY: it holds no handles.
unsafe impl Trace for ExternalBytes {
    unsafe fn trace(&self, _: &mut Tracer) {
        MEASURED.set(
            MEASURED.get().map(|usage| Usage { external_bytes: usage.external_bytes + self.get(), ..usage }),
        );
    }

    unsafe fn trace_non_roots(&self) {}

    fn run_finalizer(&self) {}
}

/// The memory of one [`Owner`]'s values, with the garbage that is not yet collected.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// The bytes of the values, with their properties, elements and strings.
    pub heap_bytes: usize,
    /// The bytes of their buffers.
    pub external_bytes: usize,
}

thread_local! {
    static MEASURED: Cell<Option<Usage>> = const { Cell::new(None) };
    static LAST_OWNER: Cell<u16> = const { Cell::new(0) };
}

/// Says, from inside [`Trace::trace`], that the value owns `bytes` more. It matters only to [`Owner::usage`].
#[inline]
pub fn report_bytes(bytes: impl FnOnce() -> usize) {
    if let Some(usage) = MEASURED.get() {
        MEASURED.set(Some(Usage { heap_bytes: usage.heap_bytes + bytes(), ..usage }));
    }
}

/// Tells apart the values of contexts that share a thread.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Owner(u16);

impl Owner {
    /// An owner that differs from the thread's last 65,535, and that is now the active one.
    #[must_use]
    pub fn create() -> Self {
        LAST_OWNER.set(LAST_OWNER.get().wrapping_add(1));
        let owner = Self(LAST_OWNER.get());
        owner.activate();
        owner
    }

    /// Gives this owner the values that are allocated from now on, and returns the one that had them.
    #[inline]
    pub fn activate(self) -> Self {
        Self(HEAP.with(|heap| heap.owner.replace(self.0)))
    }

    /// Adds up this owner's values, and what `roots` holds directly. This visits the whole heap.
    #[must_use]
    pub fn usage(self, roots: &dyn Trace) -> Usage {
        MEASURED.set(Some(Usage::default()));
        let mut tracer = Tracer::inert();
        // SAFETY: everything in the list is alive, and an inert tracer marks nothing.
        HEAP.with(|heap| unsafe {
            roots.trace(&mut tracer);
            heap.lists(|lists| {
                for value in lists.values.iter().filter(|value| value.as_ref().header.owner.get() == self.0) {
                    report_bytes(|| value.as_ref().size());
                    value.as_ref().trace_fn()(*value, &mut tracer);
                }
            });
        });
        MEASURED.take().unwrap_or_default()
    }
}
