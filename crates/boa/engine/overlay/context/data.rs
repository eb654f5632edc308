//! The host's values, one of each type.

use std::{
    any::{Any, TypeId},
    hash::BuildHasher,
    ptr::{self, NonNull},
};

use rustc_hash::{FxBuildHasher, FxHashMap};

const SHORTCUTS: usize = 128;

pub(super) struct HostData {
    values: FxHashMap<TypeId, Box<dyn Any>>,
    /// Native functions look their state up in every call. A type's place here is a constant, and the first
    /// type to want a place has it.
    shortcuts: [(TypeId, *const ()); SHORTCUTS],
}

fn vacant() -> (TypeId, *const ()) {
    struct Vacant;
    (TypeId::of::<Vacant>(), ptr::null())
}

#[inline(always)]
fn place<T: Any>() -> usize {
    FxBuildHasher.hash_one(TypeId::of::<T>()) as usize % SHORTCUTS
}

impl Default for HostData {
    fn default() -> Self {
        Self { values: FxHashMap::default(), shortcuts: [vacant(); SHORTCUTS] }
    }
}

impl HostData {
    pub(super) fn insert<T: Any>(&mut self, value: T) -> Option<Box<T>> {
        let earlier = self.remove();
        let stored = self.values.entry(TypeId::of::<T>()).or_insert(Box::new(value));
        let shortcut = &mut self.shortcuts[place::<T>()];
        if shortcut.1.is_null() {
            *shortcut = (TypeId::of::<T>(), NonNull::<dyn Any>::from_ref(&**stored).cast().as_ptr());
        }
        earlier
    }

    #[inline(always)]
    pub(super) fn get<T: Any>(&self) -> Option<&T> {
        let (id, value) = &self.shortcuts[place::<T>()];
        // SAFETY: a shortcut leads into the box of its type, and is cleared before that is removed.
        if *id == TypeId::of::<T>() { Some(unsafe { &*value.cast() }) } else { self.search() }
    }

    #[inline(never)]
    fn search<T: Any>(&self) -> Option<&T> {
        self.values.get(&TypeId::of::<T>())?.downcast_ref()
    }

    pub(super) fn remove<T: Any>(&mut self) -> Option<Box<T>> {
        let shortcut = &mut self.shortcuts[place::<T>()];
        if shortcut.0 == TypeId::of::<T>() {
            *shortcut = vacant();
        }
        self.values.remove(&TypeId::of::<T>())?.downcast().ok()
    }
}
