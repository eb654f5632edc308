//! Each place in the code that names a property remembers where it last found it.
//!
//! An entry is for one shape of the receiver. If the answer also depends on the prototypes, then the
//! entry has their [`ChainGuard`]. Entries are made from shapes alone, before any getter or setter
//! runs, and hold slots but never values.

use std::{cell::Cell, mem};

use boa_gc::{Finalize, GcRefCell, Trace};
use thin_vec::ThinVec;

use crate::{
    Context, JsObject, JsResult, JsString, JsValue,
    object::{
        ErasedObject,
        named::{Location, is_plainly_writable},
        shape::{ChainGuard, Shape, slot::Slot},
    },
    property::PropertyKey,
};

const MAX_OTHER_ENTRIES: usize = 5;

/// A full cache takes a new entry once in this many misses, so that a place that sees many shapes
/// does not spend its time on replacing them.
const MISSES_PER_EVICTION: u8 = 16;

#[derive(Debug, Clone, Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
enum Action {
    #[default]
    Missing,
    Own(u32),
    Inherited(JsObject, u32),
    /// The holder, unless that is the receiver, and the index of the getter.
    Accessor(Option<JsObject>, u32),
    Add(Shape),
}

#[derive(Debug, Clone, Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
struct Entry {
    shape: u64,
    #[unsafe_ignore_trace]
    guard: Option<ChainGuard>,
    action: Action,
}

impl Entry {
    #[inline(always)]
    fn holds(&self) -> bool {
        self.guard.as_ref().is_none_or(ChainGuard::holds)
    }
}

#[derive(Debug, Clone, Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
struct Entries {
    first: Entry,
    others: ThinVec<Entry>,
}

impl Entries {
    #[inline(always)]
    fn find(&self, shape: &Shape) -> Option<&Action> {
        let id = shape.id();
        let entry = if self.first.shape == id {
            &self.first
        } else {
            self.others.iter().find(|entry| entry.shape == id)?
        };
        entry.holds().then_some(&entry.action)
    }
}

/// The cache of one read, assignment or definition.
#[derive(Debug, Clone, Trace, Finalize)]
pub(crate) struct InlineCache {
    entries: GcRefCell<Entries>,
    #[unsafe_ignore_trace]
    pub(crate) key: PropertyKey,
    #[unsafe_ignore_trace]
    misses: Cell<u8>,
}

impl InlineCache {
    pub(crate) fn new(name: JsString) -> Self {
        Self { entries: GcRefCell::default(), key: name.into(), misses: Cell::new(0) }
    }

    /// The value of the property, if the cache knows where it is and it is not an accessor.
    #[inline(always)]
    pub(crate) fn try_get(&self, object: &JsObject) -> Option<JsValue> {
        // SAFETY: nothing here borrows anything mutably, and the references end with the function.
        let (object, entries) = unsafe { (object.as_ref().peek()?, self.entries.peek()?) };
        match entries.find(object.shape())? {
            Action::Own(index) => object.properties.storage.get(*index as usize).cloned(),
            Action::Inherited(holder, index) => {
                // SAFETY: as above.
                unsafe { holder.as_ref().peek()? }.properties.storage.get(*index as usize).cloned()
            }
            Action::Missing => Some(JsValue::undefined()),
            Action::Accessor(..) | Action::Add(_) => None,
        }
    }

    /// Stores or adds the property if the cache knows how, and tells whether it did.
    #[inline(always)]
    pub(crate) fn try_set(&self, object: &JsObject, value: &JsValue) -> bool {
        let Ok(mut object) = object.try_borrow_mut() else { return false };
        // SAFETY: only `remember` borrows the entries mutably, and nothing here calls it.
        let action = unsafe { self.entries.peek() }.and_then(|entries| entries.find(object.shape()));
        match action {
            Some(Action::Own(index)) => {
                let old = mem::replace(&mut object.properties.storage[*index as usize], value.clone());
                drop(object);
                drop(old);
            }
            Some(Action::Add(shape)) if object.extensible => add(&mut object, shape, value),
            _ => return false,
        }
        true
    }

    /// The getter or the setter, if the cache knows that the property is an accessor that has it.
    #[inline]
    pub(crate) fn accessor(&self, object: &JsObject, setter: bool) -> Option<JsObject> {
        match self.entries.borrow().find(object.borrow().shape())? {
            Action::Accessor(holder, index) => {
                holder.as_ref().unwrap_or(object).stored(index + u32::from(setter)).as_object()
            }
            _ => None,
        }
    }

    /// `[[Get]]`.
    pub(crate) fn get(
        &self,
        object: &JsObject,
        receiver: &JsValue,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        if let Some(value) = self.try_get(object) {
            return Ok(value);
        }
        if let Some(getter) = self.accessor(object, false) {
            return getter.call(receiver, &[], context);
        }
        let location = object.locate(&self.key);
        self.remember_read(object, &location, context);
        object.get_at(location, &self.key, receiver, context)
    }

    /// Notes where a property was found.
    pub(crate) fn remember_read(&self, object: &JsObject, location: &Location, context: &Context) {
        let shape = object.borrow().shape().clone();
        let is_accessor = |slot: &Slot| slot.attributes.is_accessor_descriptor();
        let action = match location {
            Location::Own(slot) if is_accessor(slot) => Action::Accessor(None, slot.index),
            Location::Own(slot) => Action::Own(slot.index),
            Location::Inherited(holder, slot) if is_accessor(slot) => {
                Action::Accessor(Some(holder.clone()), slot.index)
            }
            Location::Inherited(holder, slot) => Action::Inherited(holder.clone(), slot.index),
            Location::Missing => Action::Missing,
            Location::Unknown => return,
        };
        self.remember(&shape, action, !matches!(location, Location::Own(_)), context);
    }

    /// `[[Set]]`, with `object` as the receiver.
    pub(crate) fn set(&self, object: &JsObject, value: &JsValue, context: &mut Context) -> JsResult<bool> {
        if self.try_set(object, value) {
            return Ok(true);
        }
        if let Some(setter) = self.accessor(object, true) {
            return setter.call(&object.clone().into(), std::slice::from_ref(value), context).map(|_| true);
        }
        let location = object.locate(&self.key);
        match &location {
            _ if location.allows_adding() => return Ok(self.add_and_remember(object, value, true, context)),
            Location::Own(slot) if is_plainly_writable(&self.key, *slot) => {
                self.remember_read(object, &location, context);
            }
            Location::Own(slot) | Location::Inherited(_, slot) if slot.attributes.has_set() => {
                self.remember_read(object, &location, context);
            }
            _ => {}
        }
        object.set_at(&location, &self.key, value.clone(), context)
    }

    /// `CreateDataProperty`.
    pub(crate) fn define(&self, object: &JsObject, value: &JsValue, context: &mut Context) -> JsResult<bool> {
        if self.try_set(object, value) {
            return Ok(true);
        }
        if object.lacks_plain_name(&self.key) {
            return Ok(self.add_and_remember(object, value, false, context));
        }
        object.define_plain(&self.key, value.clone(), context)
    }

    fn add_and_remember(&self, object: &JsObject, value: &JsValue, guarded: bool, context: &Context) -> bool {
        let before = object.borrow().shape().clone();
        let added = object.add_plain(&self.key, value.clone());
        let after = object.borrow().shape().clone();
        if added && !after.is_dictionary() {
            self.remember(&before, Action::Add(after), guarded, context);
        }
        added
    }

    fn remember(&self, shape: &Shape, action: Action, guarded: bool, context: &Context) {
        if !context.vm.caches_enabled || !self.has_room(shape) {
            return;
        }
        let guard = match shape.prototype().filter(|_| guarded).map(|prototype| ChainGuard::of(&prototype)) {
            Some(None) => return,
            guard => guard.flatten(),
        };
        let entries = &mut *self.entries.borrow_mut();
        let old = mem::replace(&mut entries.first, Entry { shape: shape.id(), guard, action });
        let is_useful = |entry: &Entry| entry.shape != 0 && entry.shape != shape.id() && entry.holds();
        entries.others.retain(is_useful);
        if is_useful(&old) {
            entries.others.truncate(MAX_OTHER_ENTRIES - 1);
            entries.others.insert(0, old);
        }
    }

    fn has_room(&self, shape: &Shape) -> bool {
        let entries = self.entries.borrow();
        self.misses.set((self.misses.get() + 1) % MISSES_PER_EVICTION);
        entries.others.len() < MAX_OTHER_ENTRIES
            || entries.first.shape == shape.id()
            || self.misses.get() == 0
    }
}

#[inline(always)]
fn add(object: &mut ErasedObject, shape: &Shape, value: &JsValue) {
    object.properties.storage.push(value.clone());
    object.properties.shape = shape.clone();
}

impl Context {
    /// Stops inline caches from being filled, or lets them be. Tests compare the two.
    pub fn set_inline_caches_enabled(&mut self, enabled: bool) {
        self.vm.caches_enabled = enabled;
    }
}
