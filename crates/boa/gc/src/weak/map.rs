//! Weak maps. An entry's value lives for as long as both the map and the key do.

use std::{
    cell::{Cell, RefCell},
    fmt,
    marker::PhantomData,
    ops::Range,
    ptr::NonNull,
};

use indexmap::{IndexMap, map::Entry as Slot};
use rustc_hash::FxBuildHasher;

use super::keys::{self, AnyTable, Recover};
use crate::{
    Finalize, Gc, GcErased, HeapBytes, Trace, Tracer,
    header::{Colour, Header, Raw, TABLE},
    inspect::{Part, show},
};

struct Entry<V> {
    value: V,
    /// The table's place in the key's list.
    place: Cell<usize>,
}

/// The order of entries does not depend on addresses, so neither does anything that the collector does.
type Entries<V> = IndexMap<Raw, Entry<V>, FxBuildHasher>;

#[repr(C)]
struct Table<V> {
    recover: Recover,
    entries: RefCell<Entries<V>>,
    bytes: HeapBytes,
}

impl<V> Table<V> {
    fn remove(&self, key: Raw) -> Option<V> {
        let mut entries = self.entries.borrow_mut();
        let Entry { value, place } = entries.swap_remove(&key)?;
        keys::unlink(key, place.get());
        let len = entries.len();
        if entries.capacity() > 8 * len + 64 {
            entries.shrink_to(2 * len);
            drop(entries);
            self.count_bytes();
        }
        Some(value)
    }

    fn count_bytes(&self) {
        // An entry also has its hash, and a slot in the index.
        let each = size_of::<(Raw, Entry<V>, [usize; 2])>() + keys::BYTES_PER_KEY;
        let capacity = self.entries.borrow().capacity();
        self.bytes.set(capacity * each);
    }
}

impl<V: Trace> AnyTable for Table<V> {
    fn trace_entries(
        &self,
        window: Range<usize>,
        is_chosen: &dyn Fn(Raw) -> bool,
        tracer: &mut Tracer,
    ) -> usize {
        let entries = self.entries.borrow();
        let part = &entries.as_slice()[window.start.min(entries.len())..window.end.min(entries.len())];
        for (_, entry) in part.iter().filter(|(key, _)| is_chosen(**key)) {
            // SAFETY: this is the collector.
            unsafe { entry.value.trace(tracer) };
        }
        entries.len()
    }

    fn trace_entry(&self, key: Raw, tracer: &mut Tracer) {
        // SAFETY: this is the collector.
        unsafe { self.entries.borrow()[&key].value.trace(tracer) };
    }

    fn show_entry(&self, key: Raw) {
        // SAFETY: this is `inspect`.
        unsafe { self.entries.borrow()[&key].value.trace_non_roots() };
    }

    fn finalize_entry(&self, key: Raw) {
        self.entries.borrow().get(&key).inspect(|entry| entry.value.run_finalizer());
    }

    fn remove_entry(&self, key: Raw) {
        self.remove(key);
    }

    fn set_place(&self, key: Raw, place: usize) {
        self.entries.borrow()[&key].place.set(place);
    }
}

impl<V> Drop for Table<V> {
    fn drop(&mut self) {
        self.entries.get_mut().iter().for_each(|(key, entry)| keys::unlink(*key, entry.place.get()));
    }
}

impl<V> Finalize for Table<V> {}

// SAFETY: it reports nothing here. The collector asks for its entries through `AnyTable`.
unsafe impl<V: Trace> Trace for Table<V> {
    unsafe fn trace(&self, _: &mut Tracer) {}

    unsafe fn trace_non_roots(&self) {
        // SAFETY: this is the same method of the field's owner.
        unsafe { self.bytes.trace_non_roots() };
        let entries = self.entries.borrow();
        let alive = entries.keys().filter(|key| key.handles() != 0);
        alive.for_each(|key| show(Part::Weak(GcErased::hold(*key))));
    }

    fn run_finalizer(&self) {
        self.entries.borrow().values().for_each(|entry| entry.value.run_finalizer());
    }
}

/// A map whose keys are values on the heap, by identity. An entry goes as soon as its key does.
///
/// A value's `clone` and finalizer must not change the map that it is in. That panics.
pub struct WeakMap<K: Trace + ?Sized + 'static, V: Trace + 'static> {
    table: Gc<Table<V>>,
    _keys: PhantomData<Gc<K>>,
}

impl<K: Trace + ?Sized, V: Trace> WeakMap<K, V> {
    /// An empty map. A collection may run first.
    #[must_use]
    pub fn new() -> Self {
        const { assert!(align_of::<Table<V>>() <= size_of::<Header>()) };
        // SAFETY: it is called with this table's own address, and the table follows the header.
        let recover: Recover =
            |this| unsafe { this.cast::<Header>().add(1).cast::<Table<V>>() as NonNull<_> };
        let table = |_| Table { recover, entries: RefCell::default(), bytes: HeapBytes::default() };
        Self { table: Gc::with_flags(TABLE, 0, table), _keys: PhantomData }
    }

    /// Sets the key's value, and returns the one that it had. This never collects.
    pub fn insert(&self, key: &Gc<K>, value: V) -> Option<V> {
        let key = Gc::raw(key);
        match self.table.entries.borrow_mut().entry(key) {
            Slot::Occupied(mut slot) => return Some(std::mem::replace(&mut slot.get_mut().value, value)),
            Slot::Vacant(slot) => {
                slot.insert(Entry { value, place: keys::link(key, Gc::raw(&self.table)).into() })
            }
        };
        self.table.count_bytes();
        None
    }

    /// Removes the key's entry, and returns its value.
    pub fn remove(&self, key: &Gc<K>) -> Option<V> {
        self.table.remove(Gc::raw(key))
    }

    /// Whether the key has an entry.
    #[inline]
    #[must_use]
    pub fn contains_key(&self, key: &Gc<K>) -> bool {
        self.table.entries.borrow().contains_key(&Gc::raw(key))
    }

    /// The key's value.
    #[inline]
    #[must_use]
    pub fn get(&self, key: &Gc<K>) -> Option<V>
    where
        V: Clone,
    {
        self.table.entries.borrow().get(&Gc::raw(key)).map(|entry| entry.value.clone())
    }
}

impl<K: Trace, V: Trace + Clone> WeakMap<K, V> {
    /// The entries whose keys are not known to be dead.
    #[must_use]
    pub fn entries(&self) -> Vec<(Gc<K>, V)> {
        let entries = self.table.entries.borrow();
        // A destructor may be what asks, while other keys wait to be dropped.
        let alive = entries.iter().filter(|(key, _)| key.handles() != 0 && key.colour() != Colour::ON_TRIAL);
        // SAFETY: each key was given as a handle to a `K`.
        alive
            .map(|(key, entry)| (unsafe { GcErased::hold(*key).downcast_unchecked() }, entry.value.clone()))
            .collect()
    }
}

impl<K: Trace + ?Sized, V: Trace> Default for WeakMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Trace + ?Sized, V: Trace> fmt::Debug for WeakMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WeakMap").finish_non_exhaustive()
    }
}

impl<K: Trace + ?Sized, V: Trace> Finalize for WeakMap<K, V> {}

// SAFETY: it owns the handle to its table.
unsafe impl<K: Trace + ?Sized, V: Trace> Trace for WeakMap<K, V> {
    crate::custom_trace!(this, mark, mark(&this.table));
}

/// A value that lives for as long as both this and a key do.
#[derive(Debug, Trace, Finalize)]
pub struct Ephemeron<K: Trace + ?Sized + 'static, V: Trace + 'static>(WeakMap<K, V>);

impl<K: Trace, V: Trace> Ephemeron<K, V> {
    /// Ties `value` to `key`. A collection may run first.
    #[must_use]
    pub fn new(key: &Gc<K>, value: V) -> Self {
        let map = WeakMap::new();
        map.insert(key, value);
        Self(map)
    }

    /// The key and the value, unless the key is gone.
    #[must_use]
    pub fn get(&self) -> Option<(Gc<K>, V)>
    where
        V: Clone,
    {
        self.0.entries().pop()
    }
}
