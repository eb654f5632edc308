//! What one place in the code remembers about the property that it names.

use std::{
    cell::{Cell, UnsafeCell},
    fmt, ptr,
};

use boa_gc::{Finalize, Trace, custom_trace};

use super::{
    JsObject, Name, PropertyMap, Read, Write,
    lookup::Outcome,
    named::PRIVATE,
    shape::{Naming, Shape, slot::SlotAttributes},
};
use crate::{JsValue, property::PropertyKey};

/// The last shape that a place saw, and where the property was. The thread's table serves all other shapes.
///
/// One cache is always used with the same key, and for only one of: reading, assigning, defining, using a private
/// name, and adding a private name.
#[derive(Default, Finalize)]
#[repr(C)]
pub(crate) struct PropertyCache {
    /// The id of the shape, or zero.
    shape: Cell<u64>,
    index: Cell<u32>,
    /// For a read, the prototype that has the property, or null. The shape keeps it alive while it has this id.
    /// If the property is missing, a holder whose slot is `undefined`.
    /// For a private name, the name's word.
    holder: Cell<*const PropertyMap>,
    /// The shape that the object moves to, if the property is added.
    next: UnsafeCell<Option<Shape>>,
}

const _: () = assert!(size_of::<PropertyCache>() <= 32);

// SAFETY: the one handle is traced once.
unsafe impl Trace for PropertyCache {
    custom_trace!(this, mark, mark(this.next()));
}

#[inline(always)]
fn word_of(name: Name<'_>) -> *const PropertyMap {
    ptr::without_provenance(name.bits() as usize)
}

impl PropertyCache {
    #[inline(always)]
    fn next(&self) -> &Option<Shape> {
        // SAFETY: only `remember` writes it, and no caller keeps this reference across that.
        unsafe { &*self.next.get() }
    }

    #[inline(always)]
    fn remember(&self, shape: u64, index: u32, holder: *const PropertyMap, next: Option<Shape>) {
        self.shape.set(shape);
        self.index.set(index);
        self.holder.set(holder);
        // SAFETY: no reference to it is in use.
        drop(unsafe { self.next.get().replace(next) });
    }

    /// Remembers the addition that has just taken an object from the shape `before` to its present one.
    #[inline]
    fn remember_addition(&self, before: u64, properties: &PropertyMap, holder: *const PropertyMap) {
        let after = properties.shape.get();
        if !after.is_dictionary() {
            self.remember(before, after.slot_count() as u32 - 1, holder, Some(after));
        }
    }

    /// The value of an own, inherited or missing data property, if `object` has the shape that was seen last.
    #[inline(always)]
    pub(crate) fn try_get(&self, object: &JsObject) -> Option<JsValue> {
        let properties = object.properties();
        // SAFETY: the id stands for the layout of the object and of its prototypes, so the holder has the slot.
        (properties.shape.id() == self.shape.get()).then(|| unsafe {
            self.holder.get().as_ref().unwrap_or(properties).slot_unchecked(self.index.get())
        })
    }

    /// Reads the property, and fills the cache.
    #[inline(never)]
    pub(crate) fn get(&self, object: &JsObject, key: &PropertyKey) -> Read {
        let Some(name) = Name::of_key(key) else { return object.read_name(key) };
        let properties = object.properties();
        let found = properties.find(name);
        let place = match found.outcome {
            Outcome::Stored => Some((found.holder, found.index)),
            // The global object has a dictionary, and a variable that it lacks must not read as `undefined`.
            Outcome::Missing if !properties.shape.is_dictionary() => Some((PropertyMap::of_absence(), 0)),
            _ => None,
        };
        if let Some((holder, index)) = place.filter(|_| found.is_lasting) {
            self.shape.set(properties.shape.id());
            self.index.set(index);
            self.holder.set(holder);
        }
        // SAFETY: the search has just ended.
        unsafe { properties.read(found) }
    }

    /// Overwrites or adds the property, if `object` has the shape that was seen last.
    #[inline(always)]
    pub(crate) fn try_set(&self, object: &JsObject, value: JsValue) -> Result<(), JsValue> {
        let properties = object.properties();
        if properties.shape.id() != self.shape.get() {
            return Err(value);
        }
        // SAFETY: the id stands for a layout that has the slot, or that `next` extends by it.
        unsafe {
            match self.next() {
                None => properties.set_slot_unchecked(self.index.get(), value),
                Some(next) => properties.push_slot(next.clone(), self.index.get(), value),
            }
        }
        Ok(())
    }

    /// Assigns to the property, and fills the cache.
    #[inline(never)]
    pub(crate) fn set(&self, object: &JsObject, key: &PropertyKey, value: JsValue) -> Write {
        let Some(name) = Name::of_key(key) else { return object.write_name(key, value) };
        let properties = object.properties();
        let (found, before) = (properties.find(name), properties.shape.id());
        if found.is_own_writable() {
            self.remember(before, found.index, ptr::null(), None);
        }
        // SAFETY: the search has just ended.
        let write = unsafe { properties.write(found, name, Naming::Fixed, value) };
        if found.allows_adding() && matches!(write, Write::Done) && !name.may_be_number() {
            self.remember_addition(before, properties, ptr::null());
        }
        write
    }

    /// `CreateDataProperty`, which fills the cache.
    #[inline(never)]
    pub(crate) fn define(&self, object: &JsObject, key: &PropertyKey, value: JsValue) -> Write {
        let Some(name) = Name::of_key(key) else { return object.define_name(key, value) };
        let properties = object.properties();
        let (old, before) = (properties.shape.find(name), properties.shape.id());
        let write = properties.define(name, Naming::Fixed, value);
        match old {
            _ if !matches!(write, Write::Done) || name.may_be_number() => {}
            Some(slot) => self.remember(before, slot.index, ptr::null(), None),
            None => self.remember_addition(before, properties, ptr::null()),
        }
        write
    }

    #[inline(always)]
    fn knows_private(&self, properties: &PropertyMap, name: Name<'_>) -> bool {
        properties.shape.id() == self.shape.get() && self.holder.get() == word_of(name)
    }

    /// The slot of a private name.
    #[inline(always)]
    fn private_slot(&self, properties: &PropertyMap, name: Name<'_>) -> Option<u32> {
        if self.knows_private(properties, name) && self.next().is_none() {
            return Some(self.index.get());
        }
        self.find_private(properties, name)
    }

    #[inline(never)]
    fn find_private(&self, properties: &PropertyMap, name: Name<'_>) -> Option<u32> {
        let slot =
            properties.shape.find(name).filter(|slot| slot.attributes.contains(SlotAttributes::PRIVATE))?;
        self.remember(properties.shape.id(), slot.index, word_of(name), None);
        Some(slot.index)
    }

    /// The value that `object` has under the private symbol `name`.
    #[inline(always)]
    pub(crate) fn get_private(&self, object: &JsObject, name: &JsValue) -> Option<JsValue> {
        let properties = object.properties();
        // SAFETY: the shape has the slot.
        self.private_slot(properties, Name::of_unique(name))
            .map(|index| unsafe { properties.slot_unchecked(index) })
    }

    /// Replaces the value under a private symbol. Fails if there is none.
    #[inline(always)]
    pub(crate) fn set_private(&self, object: &JsObject, name: &JsValue, value: JsValue) -> bool {
        let properties = object.properties();
        let index = self.private_slot(properties, Name::of_unique(name));
        // SAFETY: the shape has the slot.
        index.map(|index| unsafe { properties.set_slot_unchecked(index, value) }).is_some()
    }

    /// Adds a value under a private symbol, even to a proxy or a frozen object. Fails if there is one.
    #[inline]
    pub(crate) fn add_private(&self, object: &JsObject, name: &JsValue, value: JsValue) -> bool {
        let (properties, name) = (object.properties(), Name::of_unique(name));
        if let Some(next) = self.next().as_ref().filter(|_| self.knows_private(properties, name)) {
            // SAFETY: `next` extends the object's layout by this slot.
            unsafe { properties.push_slot(next.clone(), self.index.get(), value) };
            return true;
        }
        self.add_new_private(properties, name, value)
    }

    #[inline(never)]
    fn add_new_private(&self, properties: &PropertyMap, name: Name<'_>, value: JsValue) -> bool {
        let (is_new, before) = (properties.shape.find(name).is_none(), properties.shape.id());
        if is_new {
            properties.add(name, PRIVATE, Naming::Fixed, value);
            self.remember_addition(before, properties, word_of(name));
        }
        is_new
    }
}

impl fmt::Debug for PropertyCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PropertyCache").field("shape", &self.shape.get()).finish_non_exhaustive()
    }
}
