//! The engine's `RefCell`, whose borrows can be cast between the typed and the erased form of an object.

use std::{
    cell::{BorrowError, BorrowMutError, Ref, RefCell, RefMut},
    fmt,
    ops::{Deref, DerefMut},
    ptr,
};

use crate::{Finalize, Trace};

/// A [`RefCell`] for a value on the heap. While it is borrowed for writing, the handles in it count as roots.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct GcRefCell<T: ?Sized + 'static>(RefCell<T>);

impl<T> GcRefCell<T> {
    /// A cell that holds `value`.
    #[inline]
    pub const fn new(value: T) -> Self {
        Self(RefCell::new(value))
    }

    /// The value.
    #[inline]
    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }
}

impl<T: ?Sized> GcRefCell<T> {
    /// The value, without counting a borrow, unless it is borrowed for writing.
    ///
    /// # Safety
    ///
    /// The cell must not be borrowed for writing while the reference is in use.
    #[inline(always)]
    pub unsafe fn peek(&self) -> Option<&T> {
        // SAFETY: the caller makes no such borrow.
        unsafe { self.0.try_borrow_unguarded() }.ok()
    }

    /// Borrows the value for reading. Panics if it is borrowed for writing.
    #[inline]
    #[track_caller]
    pub fn borrow(&self) -> GcRef<'_, T> {
        GcRef(self.0.borrow())
    }

    /// Borrows the value for writing. Panics if it is borrowed.
    #[inline]
    #[track_caller]
    pub fn borrow_mut(&self) -> GcRefMut<'_, T> {
        GcRefMut(self.0.borrow_mut())
    }

    /// Borrows the value for reading, unless it is borrowed for writing.
    #[inline]
    pub fn try_borrow(&self) -> Result<GcRef<'_, T>, BorrowError> {
        self.0.try_borrow().map(GcRef)
    }

    /// Borrows the value for writing, unless it is borrowed.
    #[inline]
    pub fn try_borrow_mut(&self) -> Result<GcRefMut<'_, T>, BorrowMutError> {
        self.0.try_borrow_mut().map(GcRefMut)
    }
}

impl<T: ?Sized> Finalize for GcRefCell<T> {}

// SAFETY: it has the handles of the cell inside.
unsafe impl<T: Trace + ?Sized> Trace for GcRefCell<T> {
    #[inline]
    unsafe fn trace(&self, tracer: &mut crate::Tracer) {
        // SAFETY: the caller's promise covers the field.
        unsafe { self.0.trace(tracer) };
    }

    unsafe fn trace_non_roots(&self) {
        // SAFETY: as above.
        unsafe { self.0.trace_non_roots() };
    }

    #[inline]
    fn run_finalizer(&self) {
        self.0.run_finalizer();
    }
}

/// A borrow of a [`GcRefCell`] for reading.
pub struct GcRef<'a, T: ?Sized + 'static>(Ref<'a, T>);

impl<'a, T: ?Sized> GcRef<'a, T> {
    /// The same borrow, as one of a `U`.
    ///
    /// # Safety
    ///
    /// The value must be a valid `U`.
    #[inline]
    #[must_use]
    pub unsafe fn cast<U>(this: Self) -> GcRef<'a, U> {
        // SAFETY: the caller vouches for the type.
        Self::map(this, |value| unsafe { &*ptr::from_ref(value).cast() })
    }

    /// Another borrow of the same value.
    #[inline]
    #[must_use]
    #[allow(clippy::should_implement_trait, reason = "a method would hide the value's own `clone`")]
    pub fn clone(this: &Self) -> Self {
        Self(Ref::clone(&this.0))
    }

    /// Narrows the borrow to a part of the value.
    #[inline]
    pub fn map<U: ?Sized, F: FnOnce(&T) -> &U>(this: Self, part: F) -> GcRef<'a, U> {
        GcRef(Ref::map(this.0, part))
    }

    /// Narrows the borrow to a part that may be absent.
    #[inline]
    pub fn try_map<U: ?Sized, F: FnOnce(&T) -> Option<&U>>(this: Self, part: F) -> Option<GcRef<'a, U>> {
        Ref::filter_map(this.0, part).ok().map(GcRef)
    }
}

/// A borrow of a [`GcRefCell`] for writing.
pub struct GcRefMut<'a, T: ?Sized>(RefMut<'a, T>);

impl<'a, T: ?Sized> GcRefMut<'a, T> {
    /// The same borrow, as one of a `U`.
    ///
    /// # Safety
    ///
    /// The value must be a valid `U`.
    #[inline]
    #[must_use]
    pub unsafe fn cast<U>(this: Self) -> GcRefMut<'a, U> {
        // SAFETY: the caller vouches for the type.
        Self::map(this, |value| unsafe { &mut *ptr::from_mut(value).cast() })
    }

    /// Narrows the borrow to a part of the value.
    #[inline]
    pub fn map<U: ?Sized, F: FnOnce(&mut T) -> &mut U>(this: Self, part: F) -> GcRefMut<'a, U> {
        GcRefMut(RefMut::map(this.0, part))
    }

    /// Narrows the borrow to a part that may be absent.
    #[inline]
    pub fn try_map<U: ?Sized, F: FnOnce(&mut T) -> Option<&mut U>>(
        this: Self,
        part: F,
    ) -> Option<GcRefMut<'a, U>> {
        RefMut::filter_map(this.0, part).ok().map(GcRefMut)
    }
}

impl<T: ?Sized> DerefMut for GcRefMut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

macro_rules! acts_as_its_value {
    ($($borrow:ident),*) => {$(
        impl<T: ?Sized> Deref for $borrow<'_, T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T: ?Sized + fmt::Debug> fmt::Debug for $borrow<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                T::fmt(self, f)
            }
        }

        impl<T: ?Sized + fmt::Display> fmt::Display for $borrow<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                T::fmt(self, f)
            }
        }
    )*};
}

acts_as_its_value!(GcRef, GcRefMut);
