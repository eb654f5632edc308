//! Values with room after them, in the same allocation.

use std::{alloc, fmt, marker::PhantomData, ptr::NonNull};

use crate::{Finalize, Gc, GcBox, Trace, custom_trace, heap};

impl<T: Trace> Gc<T> {
    /// As [`Gc::new`], with `bytes` of uninitialised room right after the value, aligned to 8.
    ///
    /// `make` is given the room. The value itself initialises, traces and drops what is there.
    pub fn new_with_room(bytes: usize, make: impl FnOnce(NonNull<u8>) -> T) -> Self {
        let room = u32::try_from(bytes).expect("the room is under 4 GiB");
        let layout = heap::with_room(alloc::Layout::new::<GcBox<T>>(), room);
        // SAFETY: the block is new, and has space for the box and the room.
        unsafe {
            let block =
                NonNull::new(alloc::alloc(layout)).unwrap_or_else(|| alloc::handle_alloc_error(layout));
            let value = GcBox::new(make(block.add(size_of::<GcBox<T>>())));
            value.header.room.set(room);
            block.cast().write(value);
            heap::register(block.cast(), layout.size());
            Self::from_raw(block.cast())
        }
    }

    /// As [`Gc::new_with_room`], for a value that [`listed_values`](crate::listed_values) is to find.
    pub fn new_listed_with_room(bytes: usize, make: impl FnOnce(NonNull<u8>) -> T) -> Self {
        let this = Self::new_with_room(bytes, make);
        // SAFETY: `this` is a handle, so the value is alive.
        unsafe { this.inner_ptr.as_ref() }.header.list();
        this
    }
}

struct Run<H, T> {
    head: H,
    items: NonNull<[T]>,
    _owns: PhantomData<T>,
}

impl<H, T> Drop for Run<H, T> {
    fn drop(&mut self) {
        // SAFETY: the items were initialised with the run, which owns them.
        unsafe { self.items.drop_in_place() };
    }
}

impl<H, T> Finalize for Run<H, T> {}

// SAFETY: the head and each item are traced once.
unsafe impl<H: Trace, T: Trace> Trace for Run<H, T> {
    custom_trace!(this, mark, {
        mark(&this.head);
        // SAFETY: the items were initialised with the run.
        for item in unsafe { this.items.as_ref() } {
            mark(item);
        }
    });
}

/// A one-word counted handle to a head and a run of items, in one allocation.
pub struct GcSlice<H: Trace + 'static, T: Trace + 'static>(Gc<Run<H, T>>);

impl<H: Trace, T: Trace> GcSlice<H, T> {
    /// Makes `len` items by calling `item` with each index in turn.
    pub fn new(head: H, len: usize, mut item: impl FnMut(usize) -> T) -> Self {
        const { assert!(align_of::<T>() <= 8) };
        Self(Gc::new_with_room(size_of::<T>().saturating_mul(len), |room| {
            // SAFETY: the room has space for `len` items.
            (0..len).for_each(|index| unsafe { room.cast::<T>().add(index).write(item(index)) });
            Run { head, items: NonNull::slice_from_raw_parts(room.cast(), len), _owns: PhantomData }
        }))
    }

    /// The head.
    #[must_use]
    pub fn head(&self) -> &H {
        &self.0.head
    }

    /// The items.
    #[must_use]
    pub fn items(&self) -> &[T] {
        // SAFETY: the items were initialised with the run, which this handle keeps alive.
        unsafe { self.0.items.as_ref() }
    }

    /// Whether both are handles to one allocation.
    #[must_use]
    pub fn ptr_eq(this: &Self, other: &Self) -> bool {
        Gc::ptr_eq(&this.0, &other.0)
    }
}

impl<H: Trace, T: Trace> Clone for GcSlice<H, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<H: Trace, T: Trace> fmt::Debug for GcSlice<H, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GcSlice").field("len", &self.items().len()).finish_non_exhaustive()
    }
}

impl<H: Trace, T: Trace> Finalize for GcSlice<H, T> {}

// SAFETY: the one handle is traced once.
unsafe impl<H: Trace, T: Trace> Trace for GcSlice<H, T> {
    custom_trace!(this, mark, mark(&this.0));
}
