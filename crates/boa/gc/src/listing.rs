//! Finds the values of one family of types, which the heap cannot tell by their `TypeId`.

use crate::{Gc, GcErased, Trace, heap::HEAP};

impl<T: Trace> Gc<T> {
    /// As [`Gc::new`], for a value that [`listed_values`] is to find.
    #[inline]
    #[must_use]
    pub fn new_listed(value: T) -> Self {
        let this = Self::new(value);
        // SAFETY: `this` is a handle, so the value is alive.
        unsafe { this.inner_ptr.as_ref() }.header.list();
        this
    }
}

/// A handle to each of this thread's values from [`Gc::new_listed`], with the garbage that is not yet collected.
#[must_use]
pub fn listed_values() -> Vec<GcErased> {
    // SAFETY: everything in the list is alive, each new handle is counted, and none is dropped here.
    HEAP.with(|heap| unsafe {
        heap.lists(|lists| {
            let listed = lists.values.iter().filter(|value| value.as_ref().header.is_listed());
            let handles = listed.map(|value| {
                value.as_ref().inc_ref_count();
                GcErased::new(Gc::from_raw(*value))
            });
            handles.collect()
        })
    })
}
