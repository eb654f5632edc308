//! The counted handle.

use std::{
    any::TypeId,
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    marker::PhantomData,
    mem::ManuallyDrop,
    ops::Deref,
    ptr::NonNull,
    rc::Rc,
};

use crate::{
    Finalize, Trace, Tracer,
    header::{Header, LISTED, Raw},
    kind::{self, Kind},
    memory, release,
};

/// A value as it lies on the heap: a `u32` that counts its handles, four bytes of the heap's, and the value.
#[derive(Debug)]
#[repr(C)]
pub struct GcBox<T: ?Sized + 'static> {
    header: Header,
    value: T,
}

impl<T: Trace> GcBox<T> {
    const KIND: &'static Kind = &Kind {
        type_id: TypeId::of::<T>(),
        name: std::any::type_name::<T>,
        // SAFETY: the caller passes a whole value of this type.
        trace: |this, tracer| unsafe { this.cast::<Self>().as_ref().value.trace(tracer) },
        // SAFETY: as above.
        show: |this| unsafe { this.cast::<Self>().as_ref().value.trace_non_roots() },
        // SAFETY: as above.
        finalize: |this| unsafe { this.cast::<Self>().as_ref().value.run_finalizer() },
        // SAFETY: as above, and it is not used again.
        drop: |this| unsafe { (&raw mut (*this.cast::<Self>().as_ptr()).value).drop_in_place() },
    };
}

/// A handle to a value on this thread's heap. The value is dropped with its last handle, or as part of a dead cycle.
#[repr(transparent)]
pub struct Gc<T: Trace + ?Sized + 'static> {
    pointer: NonNull<GcBox<T>>,
    _shares: PhantomData<Rc<T>>,
}

impl<T: Trace> Gc<T> {
    /// Moves `value` to the heap. A collection may run first.
    #[inline(always)]
    #[must_use]
    pub fn new(value: T) -> Self {
        Self::with_flags(0, 0, |_| value)
    }

    /// As [`Gc::new`], for a value that [`listed_values`](crate::listed_values) is to find.
    #[inline(always)]
    #[must_use]
    pub fn new_listed(value: T) -> Self {
        Self::with_flags(LISTED, 0, |_| value)
    }

    /// As [`Gc::new`], with `bytes` of uninitialised room right after the value, aligned to 8.
    ///
    /// `make` is given the room. The value itself initialises, traces and drops what is there.
    #[inline(always)]
    pub fn new_with_room(bytes: usize, make: impl FnOnce(NonNull<u8>) -> T) -> Self {
        Self::with_flags(0, bytes, make)
    }

    /// As [`Gc::new_with_room`], for a value that [`listed_values`](crate::listed_values) is to find.
    #[inline(always)]
    pub fn new_listed_with_room(bytes: usize, make: impl FnOnce(NonNull<u8>) -> T) -> Self {
        Self::with_flags(LISTED, bytes, make)
    }

    #[inline(always)]
    pub(crate) fn with_flags(flags: u8, room: usize, make: impl FnOnce(NonNull<u8>) -> T) -> Self {
        let kind = kind::number::<T>(GcBox::<T>::KIND);
        let (start, placement) = memory::allocate_value::<GcBox<T>>(room);
        // SAFETY: the cell has space for the box and the room. The collector skips it until the header is written.
        unsafe {
            let value = make(start.add(1).cast());
            start.write(GcBox { header: Header::new(kind, flags | placement), value });
            Self::from_raw(start)
        }
    }
}

impl<T: Trace + ?Sized> Gc<T> {
    /// Gives up the handle without changing the count.
    #[inline(always)]
    #[must_use]
    pub fn into_raw(this: Self) -> NonNull<GcBox<T>> {
        ManuallyDrop::new(this).pointer
    }

    /// The value's address, which is good for as long as it has a handle.
    #[inline(always)]
    #[must_use]
    pub const fn as_raw(this: &Self) -> NonNull<GcBox<T>> {
        this.pointer
    }

    /// Takes back a handle.
    ///
    /// # Safety
    ///
    /// `pointer` must come from [`Gc::into_raw`] on this thread, and only one handle made from it may be dropped.
    #[inline(always)]
    #[must_use]
    pub const unsafe fn from_raw(pointer: NonNull<GcBox<T>>) -> Self {
        Self { pointer, _shares: PhantomData }
    }

    /// Whether both are handles to one value.
    #[inline(always)]
    #[must_use]
    pub fn ptr_eq<U: Trace + ?Sized>(this: &Self, other: &Gc<U>) -> bool {
        Self::raw(this) == Gc::raw(other)
    }

    /// The type that the value was made with.
    #[inline]
    #[must_use]
    pub fn type_id(this: &Self) -> TypeId {
        Self::raw(this).kind().type_id
    }

    /// Whether the value was made as a `U`.
    #[inline(always)]
    #[must_use]
    pub fn is<U: Trace + 'static>(this: &Self) -> bool {
        kind::is::<U>(Self::raw(this).kind.get())
    }

    /// The handle as one to a `U`, if the value was made as one.
    #[inline]
    #[must_use]
    pub fn downcast<U: Trace + 'static>(this: Self) -> Option<Gc<U>> {
        // SAFETY: the type was checked.
        Self::is::<U>(&this).then(|| unsafe { Self::cast_unchecked(this) })
    }

    /// The handle as one to a `U`. The value is still traced and dropped as the type that it was made with.
    ///
    /// # Safety
    ///
    /// The value must be valid to read as a `U`.
    #[inline(always)]
    #[must_use]
    pub unsafe fn cast_unchecked<U: Trace + 'static>(this: Self) -> Gc<U> {
        // SAFETY: the caller vouches for the type, and the count moves with the handle.
        unsafe { Gc::from_raw(Self::into_raw(this).cast()) }
    }

    /// As [`Gc::cast_unchecked`], for a borrowed handle.
    ///
    /// # Safety
    ///
    /// The value must be valid to read as a `U`, and `T` must be sized.
    #[inline(always)]
    #[must_use]
    pub unsafe fn cast_ref_unchecked<U: Trace + 'static>(this: &Self) -> &Gc<U> {
        // SAFETY: both handles are one thin pointer.
        unsafe { &*std::ptr::from_ref(this).cast() }
    }

    #[inline(always)]
    pub(crate) fn raw(this: &Self) -> Raw {
        // SAFETY: a box starts with its header, and this handle keeps it there.
        unsafe { Raw::new(this.pointer) }
    }
}

impl<T: Trace + ?Sized> Clone for Gc<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self::raw(self).add_handle();
        Self { pointer: self.pointer, _shares: PhantomData }
    }
}

impl<T: Trace + ?Sized> Drop for Gc<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: this handle was counted, and is not used again.
        unsafe { release::drop_handle(Self::raw(self)) };
    }
}

impl<T: Trace + ?Sized> Deref for Gc<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: this handle keeps the value alive.
        unsafe { &(*self.pointer.as_ptr()).value }
    }
}

impl<T: Trace + ?Sized> Finalize for Gc<T> {}

// SAFETY: it reports the one handle that it is.
unsafe impl<T: Trace + ?Sized> Trace for Gc<T> {
    #[inline(always)]
    unsafe fn trace(&self, tracer: &mut Tracer) {
        tracer.visit(Self::raw(self));
    }

    unsafe fn trace_non_roots(&self) {
        crate::inspect::show_handle(Self::raw(self));
    }

    #[inline(always)]
    fn run_finalizer(&self) {}
}

impl<T: Trace + ?Sized> AsRef<T> for Gc<T> {
    #[inline(always)]
    fn as_ref(&self) -> &T {
        self
    }
}

impl<T: Trace + ?Sized> std::borrow::Borrow<T> for Gc<T> {
    fn borrow(&self) -> &T {
        self
    }
}

impl<T: Trace + Default> Default for Gc<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Trace + ?Sized + PartialEq> PartialEq for Gc<T> {
    fn eq(&self, other: &Self) -> bool {
        T::eq(self, other)
    }
}

impl<T: Trace + ?Sized + Eq> Eq for Gc<T> {}

impl<T: Trace + ?Sized + PartialOrd> PartialOrd for Gc<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        T::partial_cmp(self, other)
    }
}

impl<T: Trace + ?Sized + Ord> Ord for Gc<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        T::cmp(self, other)
    }
}

impl<T: Trace + ?Sized + Hash> Hash for Gc<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        T::hash(self, state);
    }
}

impl<T: Trace + ?Sized + fmt::Debug> fmt::Debug for Gc<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: Trace + ?Sized + fmt::Display> fmt::Display for Gc<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: Trace + ?Sized> fmt::Pointer for Gc<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Pointer::fmt(&self.pointer, f)
    }
}
