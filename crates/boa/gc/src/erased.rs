//! Handles that do not name their value's type.

use std::{fmt, mem::ManuallyDrop};

use crate::{
    Finalize, Gc, Trace, Tracer,
    header::{Colour, LISTED, Raw},
    kind, memory, release,
};

/// A handle to a value of any type.
#[repr(transparent)]
pub struct GcErased(pub(crate) Raw);

impl GcErased {
    /// Forgets the type of `handle`.
    #[inline]
    #[must_use]
    pub fn new<T: Trace + ?Sized>(handle: Gc<T>) -> Self {
        Self(Gc::raw(&ManuallyDrop::new(handle)))
    }

    /// Another handle to a value that has one.
    #[inline(always)]
    pub(crate) fn hold(value: Raw) -> Self {
        value.add_handle();
        Self(value)
    }

    /// Whether both are handles to one value.
    #[inline]
    #[must_use]
    pub fn ptr_eq(this: &Self, other: &Self) -> bool {
        this.0 == other.0
    }

    /// Whether the value was made as a `T`.
    #[inline]
    #[must_use]
    pub fn is<T: Trace + 'static>(&self) -> bool {
        kind::is::<T>(self.0.kind.get())
    }

    /// The handle as one to a `T`, if the value was made as one.
    #[must_use]
    pub fn downcast<T: Trace + 'static>(self) -> Option<Gc<T>> {
        // SAFETY: the type was checked.
        self.is::<T>().then(|| unsafe { self.downcast_unchecked() })
    }

    /// The handle as one to a `T`.
    ///
    /// # Safety
    ///
    /// The value must be valid to read as a `T`.
    #[inline]
    #[must_use]
    pub unsafe fn downcast_unchecked<T: Trace + 'static>(self) -> Gc<T> {
        // SAFETY: the caller vouches for the type, and the count moves with the handle.
        unsafe { Gc::from_raw(ManuallyDrop::new(self).0.cast()) }
    }
}

impl Clone for GcErased {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self::hold(self.0)
    }
}

impl Drop for GcErased {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: this handle was counted, and is not used again.
        unsafe { release::drop_handle(self.0) };
    }
}

impl fmt::Debug for GcErased {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GcErased({:p})", self.0.cast::<()>())
    }
}

impl Finalize for GcErased {}

// SAFETY: it reports the one handle that it is.
unsafe impl Trace for GcErased {
    #[inline(always)]
    unsafe fn trace(&self, tracer: &mut Tracer) {
        tracer.visit(self.0);
    }

    unsafe fn trace_non_roots(&self) {
        crate::inspect::show_handle(self.0);
    }

    #[inline(always)]
    fn run_finalizer(&self) {}
}

/// A handle to each of this thread's values from [`Gc::new_listed`], with the garbage that is not yet found.
#[must_use]
pub fn listed_values() -> Vec<GcErased> {
    let mut listed = Vec::new();
    memory::for_each_value(|value| {
        // A destructor may be what asks.
        if value.has(LISTED) && value.colour() != Colour::ON_TRIAL {
            listed.push(GcErased::hold(value));
        }
    });
    listed
}
