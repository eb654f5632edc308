//! Reading and writing properties without descriptors. Nothing here runs a script or throws.

use super::{
    JsObject, Name, PropertyMap,
    class::{Class, Flags},
    lookup::{Found, Outcome},
    shape::{
        Naming,
        slot::{Slot, SlotAttributes},
    },
};
use crate::{
    JsString, JsSymbol, JsValue,
    native_function::{NativeFunctionObject, NativeFunctionPointer},
    property::PropertyKey,
};

/// What is left to do of a read.
#[derive(Debug)]
pub(crate) enum Read {
    Value(JsValue),
    Missing,
    /// Call this with the receiver.
    Getter(JsObject),
    /// Ask `__get__`.
    Unknown,
}

/// What is left to do of an assignment or a definition.
#[derive(Debug)]
pub(crate) enum Write {
    Done,
    /// Call this with the receiver and the value.
    Setter(JsObject, JsValue),
    /// Ask `__set__` or `__define_own_property__`, which may well refuse.
    Unknown(JsValue),
}

/// Where a search of an object and its prototypes ended.
pub(crate) enum Location {
    Own(Slot),
    Inherited(Slot),
    Missing,
    /// The shapes do not tell, so the internal methods must be asked.
    Unknown,
}

impl Location {
    /// Whether an assignment makes a new own property.
    pub(crate) fn allows_adding(&self) -> bool {
        match self {
            Self::Missing => true,
            Self::Inherited(slot) => slot.attributes.contains(SlotAttributes::WRITABLE),
            Self::Own(_) | Self::Unknown => false,
        }
    }
}

impl Read {
    /// The read of an accessor whose getter is `getter`.
    pub(super) fn through(getter: JsValue) -> Self {
        getter.into_object().map_or(Self::Value(JsValue::undefined()), Self::Getter)
    }
}

impl Write {
    /// The assignment to an accessor whose setter is `setter`.
    pub(super) fn through(setter: JsValue, value: JsValue) -> Self {
        match setter.into_object() {
            Some(setter) => Self::Setter(setter, value),
            None => Self::Unknown(value),
        }
    }
}

impl Found {
    /// Whether an assignment only has to store into the object's own slot.
    #[inline(always)]
    pub(super) fn is_own_writable(self) -> bool {
        self.outcome == Outcome::Stored
            && self.holder.is_null()
            && self.attributes.contains(SlotAttributes::WRITABLE)
    }

    /// Whether an assignment makes a new own property.
    #[inline(always)]
    pub(super) fn allows_adding(self) -> bool {
        self.outcome == Outcome::Missing
            || (!self.holder.is_null() && self.attributes.contains(SlotAttributes::WRITABLE))
    }
}

/// The attributes of a private field.
pub(super) const PRIVATE: SlotAttributes = SlotAttributes::PRIVATE.union(SlotAttributes::WRITABLE);

impl PropertyMap {
    /// # Safety
    ///
    /// `found` is the result of a search from this object, and nothing has changed since.
    #[inline(always)]
    pub(super) unsafe fn read(&self, found: Found) -> Read {
        // SAFETY: the caller vouches for `found`, so the holder has the slot.
        unsafe {
            match found.outcome {
                Outcome::Stored => Read::Value(found.holder(self).slot_unchecked(found.index)),
                Outcome::Missing => Read::Missing,
                Outcome::Accessor => Read::through(found.holder(self).slot_unchecked(found.index)),
                Outcome::Computed => Read::Value(found.holder(self).compute(found.slot())),
                Outcome::Unknown => Read::Unknown,
            }
        }
    }

    /// As [`read`](Self::read), for a property that is stored or missing.
    ///
    /// # Safety
    ///
    /// As for `read`.
    #[cfg(feature = "jit")]
    #[inline(always)]
    pub(super) unsafe fn read_data(&self, found: Found) -> Option<JsValue> {
        match found.outcome {
            // SAFETY: the caller vouches for `found`, so the holder has the slot.
            Outcome::Stored => Some(unsafe { found.holder(self).slot_unchecked(found.index) }),
            outcome => (outcome == Outcome::Missing).then(JsValue::undefined),
        }
    }

    /// Reads a property that is stored or missing, if the thread's table knows of it.
    #[cfg(feature = "jit")]
    #[inline(always)]
    pub(crate) fn recall_data(&self, name: Name<'_>) -> Option<JsValue> {
        // SAFETY: an entry holds for as long as the shape has its id.
        self.recall(name).and_then(|found| unsafe { self.read_data(found) })
    }

    /// # Safety
    ///
    /// `found` is the result of a search from this object for `name`, and nothing has changed since.
    #[inline(always)]
    pub(super) unsafe fn write(&self, found: Found, name: Name<'_>, naming: Naming, value: JsValue) -> Write {
        if found.is_own_writable() {
            // SAFETY: the caller vouches for `found`.
            unsafe { self.set_slot_unchecked(found.index, value) };
            return Write::Done;
        }
        match found.outcome {
            _ if found.allows_adding() => self.add_by_assignment(name, naming, value),
            // SAFETY: the caller vouches for `found`.
            Outcome::Accessor => Write::through(unsafe { found.holder(self) }.slot(found.index + 1), value),
            Outcome::Computed if found.attributes.contains(SlotAttributes::WRITABLE) => {
                self.write_computed(name, found.slot(), value)
            }
            _ => Write::Unknown(value),
        }
    }

    #[inline(never)]
    fn add_by_assignment(&self, name: Name<'_>, naming: Naming, value: JsValue) -> Write {
        if self.has_any(Flags::NOT_EXTENSIBLE)
            || (name.may_be_number() && self.search(name).outcome == Outcome::Unknown)
        {
            return Write::Unknown(value);
        }
        self.add(name, SlotAttributes::PLAIN, naming, value);
        Write::Done
    }

    #[inline(never)]
    fn write_computed(&self, name: Name<'_>, slot: Slot, value: JsValue) -> Write {
        let Some(elements) = self.array_elements() else {
            self.redefine(
                name,
                slot,
                slot.attributes - SlotAttributes::COMPUTED,
                value,
                JsValue::undefined(),
            );
            return Write::Done;
        };
        if value.index().is_some_and(|length| elements.set_length(length)) {
            Write::Done
        } else {
            Write::Unknown(value)
        }
    }

    /// `CreateDataProperty`.
    pub(crate) fn define(&self, name: Name<'_>, naming: Naming, value: JsValue) -> Write {
        if self.has_any(Flags::INTERCEPTS_NAMES) || (self.class == Class::TypedArray && name.may_be_number())
        {
            return Write::Unknown(value);
        }
        match self.shape.find(name) {
            Some(slot) if slot.attributes == SlotAttributes::PLAIN => self.set_slot(slot.index, value),
            None if !self.has_any(Flags::NOT_EXTENSIBLE) => {
                _ = self.add(name, SlotAttributes::PLAIN, naming, value)
            }
            _ => return Write::Unknown(value),
        }
        Write::Done
    }
}

/// Calls `by_index` or `by_name` for a key that is a string, a symbol or a number, and passes `extra` on.
#[inline(always)]
fn with_key<E, T>(
    key: &JsValue,
    extra: E,
    by_index: impl FnOnce(u32, E) -> T,
    by_name: impl FnOnce(Name<'_>, E) -> T,
) -> Result<T, E> {
    let (string, converted);
    let name = if let Some(text) = key.string_ref().filter(|text| !starts_with_digit(text)) {
        string = text;
        Name::of_string(&string)
    } else if let Some(index) = key.index() {
        return Ok(by_index(index, extra));
    } else if key.is_symbol() {
        Name::of_unique(key)
    } else {
        let Some(text) = key.as_string().or_else(|| key.number().map(JsString::from)) else {
            return Err(extra);
        };
        converted = PropertyKey::from(text);
        match &converted {
            PropertyKey::Index(index) => return Ok(by_index(index.get(), extra)),
            PropertyKey::String(text) => Name::of_string(text),
            PropertyKey::Symbol(symbol) => Name::of_symbol(symbol),
        }
    };
    Ok(by_name(name, extra))
}

#[inline(always)]
fn starts_with_digit(text: &JsString) -> bool {
    matches!(text.code_unit_at(0), Some(0x30..=0x39))
}

impl JsObject {
    /// Reads `self[key]`.
    #[inline(never)]
    pub(crate) fn read_key(&self, key: &JsValue) -> Read {
        let properties = self.properties();
        // SAFETY: the search has just ended.
        let by_name = |name: Name<'_>, ()| unsafe { properties.read(properties.find_computed(name)) };
        with_key(key, (), |index, ()| self.read_index(index), by_name).unwrap_or(Read::Unknown)
    }

    /// Assigns to `self[key]`.
    #[inline(never)]
    pub(crate) fn write_key(&self, key: &JsValue, value: JsValue) -> Write {
        let properties = self.properties();
        // SAFETY: the search has just ended.
        let by_name = |name: Name<'_>, value| unsafe {
            properties.write(properties.find_computed(name), name, Naming::Computed, value)
        };
        with_key(key, value, |index, value| self.write_index(index, value), by_name)
            .unwrap_or_else(Write::Unknown)
    }

    /// `CreateDataProperty` with a computed key.
    #[inline(never)]
    pub(crate) fn define_key(&self, key: &JsValue, value: JsValue) -> Write {
        let by_name = |name: Name<'_>, value| self.properties().define(name, Naming::Computed, value);
        with_key(key, value, |index, value| self.define_index(index, value), by_name)
            .unwrap_or_else(Write::Unknown)
    }

    /// `key in self`, or `None` if `__has_property__` must be asked.
    #[inline(never)]
    pub(crate) fn has_key(&self, key: &JsValue) -> Option<bool> {
        with_key(key, (), |index, ()| self.has_index(index), |name, ()| self.has_name(name)).ok()?
    }

    /// Whether `key` is an own property, or `None` if `__get_own_property__` must be asked.
    #[inline]
    pub(crate) fn has_own_key(&self, key: &JsValue) -> Option<bool> {
        let by_name = |name: Name<'_>, ()| {
            (!self.intercepts_names()).then(|| self.properties().shape.find(name).is_some())
        };
        with_key(key, (), |index, ()| self.has_own_index(index), by_name).ok()?
    }

    #[inline]
    pub(super) fn has_name(&self, name: Name<'_>) -> Option<bool> {
        let outcome = self.properties().find_computed(name).outcome;
        (outcome != Outcome::Unknown).then_some(outcome != Outcome::Missing)
    }

    /// Reads the property `key`.
    #[inline(never)]
    pub(crate) fn read_name(&self, key: &PropertyKey) -> Read {
        self.read_name_inline(key)
    }

    #[inline(always)]
    pub(crate) fn read_name_inline(&self, key: &PropertyKey) -> Read {
        let name = match key {
            PropertyKey::String(text) => Name::of_string(text),
            PropertyKey::Symbol(symbol) => Name::of_symbol(symbol),
            PropertyKey::Index(index) => return self.read_index(index.get()),
        };
        // SAFETY: the search has just ended.
        unsafe { self.properties().read(self.properties().find(name)) }
    }

    /// Assigns to the property `key`.
    #[inline(never)]
    pub(crate) fn write_name(&self, key: &PropertyKey, value: JsValue) -> Write {
        let name = match key {
            PropertyKey::String(text) => Name::of_string(text),
            PropertyKey::Symbol(symbol) => Name::of_symbol(symbol),
            PropertyKey::Index(index) => return self.write_index(index.get(), value),
        };
        let properties = self.properties();
        // SAFETY: the search has just ended.
        unsafe { properties.write(properties.find_computed(name), name, Naming::Fixed, value) }
    }

    /// `CreateDataProperty`.
    #[inline(never)]
    pub(crate) fn define_name(&self, key: &PropertyKey, value: JsValue) -> Write {
        let name = match key {
            PropertyKey::String(text) => Name::of_string(text),
            PropertyKey::Symbol(symbol) => Name::of_symbol(symbol),
            PropertyKey::Index(index) => return self.define_index(index.get(), value),
        };
        self.properties().define(name, Naming::Fixed, value)
    }

    /// Searches this object and its prototypes for a key that is not an array index.
    pub(crate) fn locate(&self, key: &PropertyKey) -> Location {
        let Some(found) = Name::of_key(key).map(|name| self.properties().find(name)) else {
            return Location::Unknown;
        };
        match found.outcome {
            Outcome::Missing => Location::Missing,
            Outcome::Unknown => Location::Unknown,
            _ if found.is_own() => Location::Own(found.slot()),
            _ => Location::Inherited(found.slot()),
        }
    }

    /// The value of a data property of this object or of a prototype.
    #[inline]
    pub(crate) fn data_property(&self, key: &PropertyKey) -> Option<JsValue> {
        match self.read_name(key) {
            Read::Value(value) => Some(value),
            _ => None,
        }
    }

    /// Whether `prototype` is among this object's, or `None` if a proxy must be asked.
    #[inline]
    pub(crate) fn inherits_from(&self, prototype: &Self) -> Option<bool> {
        let found = self.properties().chain().find(|link| {
            link.has_any(Flags::INTERCEPTS_NAMES)
                || link.shape.peek(|shape| shape.prototype_ref() == Some(prototype))
        });
        found.map_or(Some(false), |link| (!link.has_any(Flags::INTERCEPTS_NAMES)).then_some(true))
    }

    /// Makes every cache miss for this object, which gets a dictionary if it has none.
    pub(crate) fn forget_cached(&self) {
        self.use_dictionary();
        self.properties().shape.get().invalidate();
    }

    /// Gives this object a shape of its own, because it will have many properties.
    pub(crate) fn use_dictionary(&self) {
        self.properties().use_dictionary();
    }

    /// Where this object, and each fresh [duplicate](Self::duplicate), stores the own data property `key`.
    #[must_use]
    pub fn slot_of(&self, key: &PropertyKey) -> Option<usize> {
        let slot = self.properties().shape.lookup(key)?;
        slot.attributes.is_stored_data().then_some(slot.index as usize)
    }

    /// Stores `value` in a slot that [`slot_of`](Self::slot_of) gave. One out of range is ignored.
    #[inline]
    pub fn set_slot(&self, index: usize, value: JsValue) {
        self.properties().set_slot(index.try_into().unwrap_or(u32::MAX), value);
    }

    /// What the slot `index` holds.
    #[inline]
    pub(crate) fn stored(&self, index: u32) -> JsValue {
        self.properties().slot(index)
    }

    /// Whether this is the native function `function`.
    #[inline]
    pub(crate) fn is_native(&self, function: NativeFunctionPointer) -> bool {
        self.immutable_data::<NativeFunctionObject>().is_some_and(|native| native.f.is(function))
    }

    /// The value that this object itself has under the [private](JsSymbol::new_private) symbol `name`.
    pub(crate) fn hidden(&self, name: &JsSymbol) -> Option<JsValue> {
        self.properties().shape.find(Name::of_symbol(name)).map(|slot| self.stored(slot.index))
    }

    /// Adds or replaces the value under a private symbol, even in a proxy or a frozen object.
    pub(crate) fn set_hidden(&self, name: &JsSymbol, value: JsValue) {
        let (properties, name) = (self.properties(), Name::of_symbol(name));
        match properties.shape.find(name) {
            Some(slot) => properties.set_slot(slot.index, value),
            None => _ = properties.add(name, PRIVATE, Naming::Fixed, value),
        }
    }
}
