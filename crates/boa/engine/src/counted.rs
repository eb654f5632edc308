//! A counted pointer whose count is where a value expects it.

use std::{
    cell::Cell,
    fmt,
    hash::{Hash, Hasher},
    mem::ManuallyDrop,
    ops::Deref,
    ptr::NonNull,
};

/// A value that never changes, and knows the size of what it owns.
pub(crate) trait Weighed {
    fn owned_bytes(&self) -> usize {
        0
    }
}

#[repr(C)]
pub(crate) struct CountedBox<T> {
    count: Cell<u32>,
    value: T,
}

/// As `Rc`, with a 32-bit count at the start of the allocation, as objects and strings have.
pub(crate) struct Counted<T: Weighed>(NonNull<CountedBox<T>>);

impl<T: Weighed> Counted<T> {
    pub(crate) fn new(value: T) -> Self {
        boa_gc::note_allocated(size_of::<CountedBox<T>>() + value.owned_bytes());
        Self(NonNull::from(Box::leak(Box::new(CountedBox { count: Cell::new(1), value }))))
    }

    #[inline]
    fn inner(&self) -> &CountedBox<T> {
        // SAFETY: this handle keeps it alive.
        unsafe { self.0.as_ref() }
    }

    #[inline]
    pub(crate) fn count(&self) -> u32 {
        self.inner().count.get()
    }

    #[inline]
    pub(crate) fn into_raw(self) -> NonNull<CountedBox<T>> {
        ManuallyDrop::new(self).0
    }

    /// # Safety
    ///
    /// `raw` comes from [`into_raw`](Self::into_raw), and the result takes over its count.
    #[inline]
    pub(crate) unsafe fn from_raw(raw: NonNull<CountedBox<T>>) -> Self {
        Self(raw)
    }
}

impl<T: Weighed> Deref for Counted<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.inner().value
    }
}

impl<T: Weighed> AsRef<T> for Counted<T> {
    #[inline]
    fn as_ref(&self) -> &T {
        self
    }
}

impl<T: Weighed> Clone for Counted<T> {
    #[inline]
    fn clone(&self) -> Self {
        // As in `Rc`: overflowing takes 32 GiB of handles, and going on would free the value early.
        self.inner().count.set(self.count().checked_add(1).unwrap_or_else(|| std::process::abort()));
        Self(self.0)
    }
}

impl<T: Weighed> Drop for Counted<T> {
    #[inline]
    fn drop(&mut self) {
        self.inner().count.set(self.count() - 1);
        if self.count() == 0 {
            boa_gc::note_freed(size_of::<CountedBox<T>>() + self.owned_bytes());
            // SAFETY: this was the last handle, and the memory came from a box.
            drop(unsafe { Box::from_raw(self.0.as_ptr()) });
        }
    }
}

impl<T: Weighed + fmt::Debug> fmt::Debug for Counted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: Weighed + fmt::Display> fmt::Display for Counted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: Weighed + PartialEq> PartialEq for Counted<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Weighed + Eq> Eq for Counted<T> {}

impl<T: Weighed + Ord> PartialOrd for Counted<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Weighed + Ord> Ord for Counted<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (**self).cmp(other)
    }
}

impl<T: Weighed + Hash> Hash for Counted<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}
