//! A head and a run of items in one allocation.

use std::{any::TypeId, fmt, marker::PhantomData, ptr::NonNull, rc::Rc};

use crate::{
    Finalize, GcErased, Trace, Tracer,
    header::{Header, Raw},
    kind::{self, Kind},
    memory,
};

#[repr(C)]
struct Run<H, T> {
    header: Header,
    head: H,
    len: usize,
    items: [T; 0],
}

impl<H: Trace + 'static, T: Trace + 'static> Run<H, T> {
    const KIND: &'static Kind = &Kind {
        type_id: TypeId::of::<Self>(),
        name: std::any::type_name::<[T]>,
        // SAFETY: the caller passes a whole run of this type.
        trace: |this, tracer| unsafe {
            Self::head(this).as_ref().trace(tracer);
            Self::items(this).as_ref().trace(tracer);
        },
        // SAFETY: as above.
        show: |this| unsafe {
            Self::head(this).as_ref().trace_non_roots();
            Self::items(this).as_ref().trace_non_roots();
        },
        // SAFETY: as above.
        finalize: |this| unsafe {
            Self::head(this).as_ref().run_finalizer();
            Self::items(this).as_ref().run_finalizer();
        },
        // SAFETY: as above, and it is not used again.
        drop: |this| unsafe {
            Self::items(this).drop_in_place();
            Self::head(this).drop_in_place();
        },
    };

    /// # Safety
    ///
    /// `this` must be a run of this type.
    #[inline(always)]
    unsafe fn head(this: Raw) -> NonNull<H> {
        // SAFETY: the field is inside the run.
        unsafe { this.cast::<H>().byte_add(std::mem::offset_of!(Self, head)) }
    }

    /// # Safety
    ///
    /// `this` must be a run of this type.
    #[inline(always)]
    unsafe fn items(this: Raw) -> NonNull<[T]> {
        let run = this.cast::<Self>();
        // SAFETY: the items follow the run's fields, in the same allocation.
        unsafe { NonNull::slice_from_raw_parts(run.add(1).cast(), (*run.as_ptr()).len) }
    }
}

/// A one-word counted handle to a head and a run of items, in one allocation.
#[repr(transparent)]
pub struct GcSlice<H: Trace + 'static, T: Trace + 'static>(GcErased, PhantomData<Rc<(H, T)>>);

impl<H: Trace, T: Trace> GcSlice<H, T> {
    /// How far the head is from what a handle points at.
    pub const HEAD_OFFSET: usize = std::mem::offset_of!(Run<H, T>, head);
    /// The same for the first item.
    pub const ITEMS_OFFSET: usize = size_of::<Run<H, T>>();

    /// Makes `len` items by calling `item` with each index in turn. A collection may run first.
    #[inline(always)]
    pub fn new(head: H, len: usize, mut item: impl FnMut(usize) -> T) -> Self {
        let kind = kind::number::<Run<H, T>>(Run::<H, T>::KIND);
        let (start, placement) = memory::allocate_value::<Run<H, T>>(size_of::<T>().saturating_mul(len));
        // SAFETY: the cell has space for the run and its items. The collector skips it until the header is written.
        unsafe {
            for index in 0..len {
                start.add(1).cast::<T>().add(index).write(item(index));
            }
            start.write(Run { header: Header::new(kind, placement), head, len, items: [] });
            Self(GcErased(Raw::new(start)), PhantomData)
        }
    }

    /// The head.
    #[inline(always)]
    #[must_use]
    pub fn head(&self) -> &H {
        // SAFETY: this handle keeps the run alive.
        unsafe { Run::<H, T>::head(self.0.0).as_ref() }
    }

    /// The items.
    #[inline(always)]
    #[must_use]
    pub fn items(&self) -> &[T] {
        // SAFETY: this handle keeps the run alive.
        unsafe { Run::<H, T>::items(self.0.0).as_ref() }
    }

    /// The handle as one to a run of this type, if the value was made as one.
    #[must_use]
    pub fn from_erased(value: &GcErased) -> Option<Self> {
        kind::is::<Run<H, T>>(value.0.kind.get()).then(|| Self(value.clone(), PhantomData))
    }

    /// The handle without its type.
    #[must_use]
    pub fn as_erased(&self) -> &GcErased {
        &self.0
    }

    /// Whether both are handles to one allocation.
    #[inline(always)]
    #[must_use]
    pub fn ptr_eq(this: &Self, other: &Self) -> bool {
        GcErased::ptr_eq(&this.0, &other.0)
    }
}

impl<H: Trace, T: Trace> Clone for GcSlice<H, T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<H: Trace, T: Trace> fmt::Debug for GcSlice<H, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GcSlice").field("len", &self.items().len()).finish_non_exhaustive()
    }
}

impl<H: Trace, T: Trace> Finalize for GcSlice<H, T> {}

// SAFETY: it reports the one handle that it is.
unsafe impl<H: Trace, T: Trace> Trace for GcSlice<H, T> {
    #[inline(always)]
    unsafe fn trace(&self, tracer: &mut Tracer) {
        tracer.visit(self.0.0);
    }

    unsafe fn trace_non_roots(&self) {
        crate::inspect::show_handle(self.0.0);
    }

    #[inline(always)]
    fn run_finalizer(&self) {}
}
