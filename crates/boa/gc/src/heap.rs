//! The thread's heap. A value is freed when its last handle goes, and cycles are left to the collector.

use std::{
    cell::{Cell, UnsafeCell},
    mem::ManuallyDrop,
    ptr::NonNull,
};

use crate::{
    Cause, EphemeronPointer, ErasedWeakMapBoxPointer, Gc, GcBox, GcErasedPointer, GcRefCell, Statistics,
    Trace, WeakGc, WeakMap, collector,
    internals::{EphemeronBox, WeakMapBox},
    pointers::RawWeakMap,
};

/// How much may be allocated, at least, between one collection and the next.
pub(crate) const MIN_HEADROOM: usize = 4 << 20;

/// Destructors nest no deeper than this, so that dropping a long list does not overflow the stack.
const MAX_NESTED_DROPS: u32 = 32;

#[derive(Default)]
pub(crate) struct Lists {
    pub(crate) values: Vec<GcErasedPointer>,
    pub(crate) ephemerons: Vec<EphemeronPointer>,
    pub(crate) weak_maps: Vec<ErasedWeakMapBoxPointer>,
    /// Values that have lost their last handle, and wait for their turn to be dropped.
    pub(crate) released: Vec<GcErasedPointer>,
}

/// It has no destructor, so it is there for every handle, however late that is dropped.
pub(crate) struct Heap {
    lists: UnsafeCell<ManuallyDrop<Lists>>,
    /// The bytes of the values themselves, and of the buffers that they are charged for.
    pub(crate) bytes: Cell<usize>,
    pub(crate) external_bytes: Cell<usize>,
    /// A collection is due when the heap and the strings have more bytes than this.
    pub(crate) threshold: Cell<usize>,
    pub(crate) nested_drops: Cell<u32>,
    pub(crate) is_sweeping: Cell<bool>,
    pub(crate) owner: Cell<u16>,
    pub(crate) statistics: Cell<Statistics>,
}

thread_local! {
    pub(crate) static HEAP: Heap = const {
        let lists = Lists { values: Vec::new(), ephemerons: Vec::new(), weak_maps: Vec::new(), released: Vec::new() };
        Heap {
            lists: UnsafeCell::new(ManuallyDrop::new(lists)),
            bytes: Cell::new(0),
            external_bytes: Cell::new(0),
            threshold: Cell::new(0),
            nested_drops: Cell::new(0),
            is_sweeping: Cell::new(false),
            owner: Cell::new(0),
            statistics: Cell::new(Statistics::NONE),
        }
    };
    static AT_EXIT: AtExit = const { AtExit };
}

/// Frees the thread's cycles when the thread ends.
struct AtExit;

impl Drop for AtExit {
    fn drop(&mut self) {
        HEAP.with(|heap| {
            collector::collect(heap, Cause::Request);
            // SAFETY: only the lists' own memory is touched.
            unsafe {
                heap.lists(|Lists { values, ephemerons, weak_maps, released }| {
                    (
                        values.shrink_to_fit(),
                        ephemerons.shrink_to_fit(),
                        weak_maps.shrink_to_fit(),
                        released.shrink_to_fit(),
                    )
                })
            };
        });
    }
}

impl Heap {
    /// # Safety
    ///
    /// `work` must not allocate a value, drop one, or release the last handle to one.
    #[inline(always)]
    pub(crate) unsafe fn lists<T>(&self, work: impl FnOnce(&mut Lists) -> T) -> T {
        // SAFETY: the heap belongs to one thread, and the caller does not come back in.
        work(unsafe { &mut *self.lists.get() })
    }

    #[inline]
    pub(crate) fn total_bytes(&self) -> usize {
        self.bytes.get() + boa_string::live_bytes()
    }

    #[inline(always)]
    fn charge(&self, bytes: usize) {
        if self.total_bytes() > self.threshold.get() {
            self.make_room();
        }
        self.bytes.set(self.bytes.get() + bytes);
    }

    #[cold]
    fn make_room(&self) {
        // The thread's first allocation also comes here.
        if self.statistics.get().collections == 0 && AT_EXIT.try_with(|_| ()).is_ok() && self.bytes.get() == 0
        {
            return self.threshold.set(self.total_bytes() + MIN_HEADROOM);
        }
        collector::collect(self, Cause::Growth);
    }

    /// # Safety
    ///
    /// `value` must be in the list, with nothing pointing at it.
    #[inline(always)]
    unsafe fn free(&self, value: GcErasedPointer) {
        // SAFETY: everything in the list is alive, and nothing is dropped until the list is let go.
        unsafe {
            let (index, vtable) = (value.as_ref().header.index.get(), value.as_ref().vtable);
            self.lists(|lists| {
                lists.values.swap_remove(index as usize);
                lists.values.get(index as usize).inspect(|moved| moved.as_ref().header.index.set(index));
            });
            let layout = with_room(vtable.layout, value.as_ref().header.room.get());
            self.bytes.set(self.bytes.get() - layout.size());
            (vtable.drop_value_fn)(value);
            std::alloc::dealloc(value.as_ptr().cast(), layout);
        }
    }

    /// Drops the values that were waiting.
    #[cold]
    pub(crate) fn free_released(&self) {
        self.nested_drops.set(1);
        // SAFETY: a value is put in that list once, when nothing points at it any more.
        unsafe {
            while let Some(value) = self.lists(|lists| lists.released.pop()) {
                self.free(value);
            }
        }
        self.nested_drops.set(0);
    }

    /// Makes releases wait for [`free_released`](Self::free_released).
    pub(crate) fn defer_releases(&self) {
        self.nested_drops.set(MAX_NESTED_DROPS);
    }
}

/// Frees a value that has lost its last handle.
///
/// # Safety
///
/// `value` must be alive, and its count must be zero.
#[inline(never)]
pub(crate) unsafe fn release(value: GcErasedPointer) {
    // SAFETY: the caller vouches for the value, and only a pinned one can get a handle again.
    HEAP.with(|heap| unsafe {
        let depth = heap.nested_drops.get();
        if value.as_ref().header.is_pinned() {
        } else if depth >= MAX_NESTED_DROPS {
            heap.lists(|lists| lists.released.push(value));
        } else {
            heap.nested_drops.set(depth + 1);
            heap.free(value);
            heap.nested_drops.set(depth);
            if depth == 0 && heap.lists(|lists| !lists.released.is_empty()) {
                heap.free_released();
            }
        }
    });
}

pub(crate) fn with_room(value: std::alloc::Layout, room: u32) -> std::alloc::Layout {
    std::alloc::Layout::from_size_align(value.size() + room as usize, value.align())
        .expect("the room is under 4 GiB")
}

/// Whether a destructor should run its value's finalizer. The collector has already run those of its garbage.
#[inline]
#[must_use]
pub fn finalizer_safe() -> bool {
    HEAP.with(|heap| !heap.is_sweeping.get())
}

/// Puts values on the heap. Any of these may run a collection first.
pub(crate) struct Allocator;

impl Allocator {
    #[inline(always)]
    pub(crate) fn alloc_gc<T: Trace>(value: GcBox<T>) -> NonNull<GcBox<T>> {
        let value = NonNull::from(Box::leak(Box::new(value)));
        // SAFETY: the value was just made.
        unsafe { register(value.cast(), size_of::<GcBox<T>>()) };
        value
    }

    pub(crate) fn alloc_ephemeron<K: Trace + ?Sized, V: Trace>(
        value: EphemeronBox<K, V>,
    ) -> NonNull<EphemeronBox<K, V>> {
        HEAP.with(|heap| {
            heap.charge(size_of_val(&value));
            let value = NonNull::from(Box::leak(Box::new(value)));
            // SAFETY: this only pushes.
            unsafe { heap.lists(|lists| lists.ephemerons.push(value)) };
            value
        })
    }

    pub(crate) fn alloc_weak_map<K: Trace + ?Sized, V: Trace>() -> WeakMap<K, V> {
        let inner = Gc::new(GcRefCell::new(RawWeakMap::new()));
        let entry = NonNull::from(Box::leak(Box::new(WeakMapBox { map: WeakGc::new(&inner) })));
        // SAFETY: this only pushes.
        HEAP.with(|heap| unsafe { heap.lists(|lists| lists.weak_maps.push(entry)) });
        WeakMap { inner }
    }
}

/// Until a value is in the list, the handles inside it count as roots.
///
/// # Safety
///
/// `value` must be alive and new.
pub(crate) unsafe fn register(value: GcErasedPointer, size: usize) {
    HEAP.with(|heap| {
        heap.charge(size);
        // SAFETY: the caller vouches for the value, and this only pushes.
        unsafe {
            let header = &value.as_ref().header;
            header.owner.set(heap.owner.get());
            heap.lists(|lists| {
                header.index.set(lists.values.len() as u32);
                lists.values.push(value);
            });
        }
    });
}
