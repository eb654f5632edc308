//! Weak references.
//!
//! Those to one value share an anchor, which has a handle that the collector does not take for a root. So the
//! value waits for a collection, and a cache of weak references is not emptied each time that a count touches zero.

use std::{
    cell::{Cell, RefCell},
    fmt,
    mem::ManuallyDrop,
    ptr::NonNull,
    rc::{Rc, Weak},
};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    Finalize, Gc, GcBox, GcErased, Trace, empty_trace,
    header::{ANCHORED, Raw},
    inspect::{Part, show},
};

struct Anchor(Cell<Option<Raw>>);

per_thread!(fn anchors() -> RefCell<FxHashMap<Raw, Weak<Anchor>>> = RefCell::new(FxHashMap::with_hasher(FxBuildHasher)));

impl Anchor {
    fn of(value: Raw) -> Rc<Self> {
        let mut anchors = anchors().borrow_mut();
        let known = anchors.entry(value).or_default();
        known.upgrade().unwrap_or_else(|| {
            value.add_handle();
            value.set(ANCHORED);
            let anchor = Rc::new(Self(Cell::new(Some(value))));
            *known = Rc::downgrade(&anchor);
            anchor
        })
    }
}

impl Drop for Anchor {
    fn drop(&mut self) {
        if let Some(value) = self.0.get() {
            cut_anchor(value);
        }
    }
}

/// Clears the weak references to a value that has an anchor, and drops the anchor's handle.
pub(crate) fn cut_anchor(value: Raw) {
    let anchor = anchors().borrow_mut().remove(&value);
    anchor.and_then(|anchor| anchor.upgrade()).inspect(|anchor| anchor.0.set(None));
    value.clear(ANCHORED);
    drop(GcErased(value));
}

pub(super) fn shrink() {
    let mut anchors = anchors().borrow_mut();
    let len = anchors.len();
    anchors.shrink_to(4 * len);
}

/// A reference that is cleared by the collection that finds its value unreachable.
pub struct WeakGc<T: Trace + ?Sized + 'static> {
    anchor: Rc<Anchor>,
    pointer: NonNull<GcBox<T>>,
}

impl<T: Trace + ?Sized> WeakGc<T> {
    /// A weak reference to the value of `handle`. This never collects.
    #[must_use]
    pub fn new(handle: &Gc<T>) -> Self {
        Self { anchor: Anchor::of(Gc::raw(handle)), pointer: Gc::as_raw(handle) }
    }

    /// A handle to the value, unless that was collected.
    #[inline]
    #[must_use]
    pub fn upgrade(&self) -> Option<Gc<T>> {
        // SAFETY: this borrows the anchor's handle, and does not drop it.
        self.is_upgradable().then(|| Gc::clone(&ManuallyDrop::new(unsafe { Gc::from_raw(self.pointer) })))
    }

    /// Whether the value is still there.
    #[inline]
    #[must_use]
    pub fn is_upgradable(&self) -> bool {
        self.anchor.0.get().is_some()
    }
}

/// As a [`WeakGc`], for a value of any type.
pub struct WeakErased(Rc<Anchor>);

impl WeakErased {
    /// A weak reference to the value of `handle`. This never collects.
    #[must_use]
    pub fn new(handle: &GcErased) -> Self {
        Self(Anchor::of(handle.0))
    }

    /// A handle to the value, unless that was collected.
    #[must_use]
    pub fn upgrade(&self) -> Option<GcErased> {
        self.0.0.get().map(GcErased::hold)
    }
}

impl fmt::Debug for WeakErased {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WeakErased").finish_non_exhaustive()
    }
}

impl<T: Trace + ?Sized> Clone for WeakGc<T> {
    fn clone(&self) -> Self {
        Self { anchor: self.anchor.clone(), pointer: self.pointer }
    }
}

/// References are equal if they were made for the same value.
impl<T: Trace + ?Sized> PartialEq for WeakGc<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.anchor, &other.anchor)
    }
}

impl<T: Trace + ?Sized> Eq for WeakGc<T> {}

impl<T: Trace + ?Sized> std::hash::Hash for WeakGc<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.anchor).hash(state);
    }
}

impl<T: Trace + ?Sized> fmt::Debug for WeakGc<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WeakGc").field("is_upgradable", &self.is_upgradable()).finish()
    }
}

impl<T: Trace + ?Sized> Finalize for WeakGc<T> {}

// SAFETY: it reports nothing. The collector knows of the anchor's handle from the value's header.
unsafe impl<T: Trace + ?Sized> Trace for WeakGc<T> {
    empty_trace!(
        this,
        this.anchor.0.get().into_iter().for_each(|value| show(Part::Weak(GcErased::hold(value))))
    );
}
