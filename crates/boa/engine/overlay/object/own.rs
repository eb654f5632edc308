//! An object's own properties, as they are stored. Nothing here checks what the language allows.

use super::{
    JsPrototype, Name, PropertyMap,
    class::{Class, Flags},
    shape::{
        Naming, Shape,
        property_table::PropertyTable,
        slot::{Slot, SlotAttributes},
    },
};
use crate::{
    JsValue,
    property::{PropertyDescriptor, PropertyKey},
    string::StaticJsStrings,
};

/// The value or the getter of `property`, and its setter.
pub(super) fn values_of(property: &PropertyDescriptor) -> (JsValue, JsValue) {
    (
        property.value().or(property.get()).cloned().unwrap_or_default(),
        property.set().cloned().unwrap_or_default(),
    )
}

impl PropertyMap {
    /// The own property `key`.
    #[must_use]
    pub fn get(&self, key: &PropertyKey) -> Option<PropertyDescriptor> {
        if let PropertyKey::Index(index) = key {
            return self.elements()?.describe(index.get());
        }
        let slot = self.shape.lookup(key)?;
        Some(slot.attributes.describe(self.value_at(slot), || self.slot(slot.index + 1)))
    }

    /// The attributes of the own property `key`. A deferred value is not made.
    pub(crate) fn attributes(&self, key: &PropertyKey) -> Option<SlotAttributes> {
        match key {
            PropertyKey::Index(index) => self.elements()?.attributes(index.get()),
            _ => self.shape.lookup(key).map(|slot| slot.attributes),
        }
    }

    /// Whether there is an own property `key`.
    #[must_use]
    pub fn contains_key(&self, key: &PropertyKey) -> bool {
        self.attributes(key).is_some()
    }

    /// The indices of the own elements, in ascending order.
    pub fn index_property_keys(&self) -> impl ExactSizeIterator<Item = u32> + use<> {
        self.elements().map(super::Elements::indices).unwrap_or_default().into_iter()
    }

    /// The value or the getter of one of this object's properties.
    #[inline]
    pub(super) fn value_at(&self, slot: Slot) -> JsValue {
        if slot.attributes.contains(SlotAttributes::COMPUTED) {
            self.compute(slot)
        } else {
            self.slot(slot.index)
        }
    }

    /// Adds or replaces a property, and tells whether it was there.
    pub fn insert(&self, key: &PropertyKey, property: PropertyDescriptor) -> bool {
        let (attributes, (value, setter)) = (SlotAttributes::of(&property), values_of(&property));
        let Some(name) = Name::of_key(key) else {
            let was_there = self.contains_key(key);
            if let PropertyKey::Index(index) = key {
                let _ = self.put_element(index.get(), attributes, value, setter);
            }
            return was_there;
        };
        let Some(old) = self.shape.find(name) else {
            let index = self.add(name, attributes, Naming::Fixed, value);
            if attributes.is_accessor_descriptor() {
                self.set_slot(index + 1, setter);
            }
            return false;
        };
        match self.array_elements().filter(|_| old.attributes.contains(SlotAttributes::COMPUTED)) {
            Some(elements) => {
                value.number().map(|length| elements.set_length(length as u32));
                if !attributes.contains(SlotAttributes::WRITABLE) {
                    self.fix_length();
                }
            }
            None => self.redefine(name, old, attributes, value, setter),
        }
        true
    }

    /// Adds a property that the object does not have, and returns its slot.
    #[inline]
    pub(super) fn add(
        &self,
        name: Name<'_>,
        attributes: SlotAttributes,
        naming: Naming,
        value: JsValue,
    ) -> u32 {
        let (shape, index) = self.shape.peek(|shape| shape.with(name, attributes, naming));
        self.reshape(shape);
        self.set_slot(index, value);
        index
    }

    /// Replaces the property `name`, which is at `old`, by one that is stored in slots.
    pub(super) fn redefine(
        &self,
        name: Name<'_>,
        old: Slot,
        attributes: SlotAttributes,
        value: JsValue,
        setter: JsValue,
    ) {
        let mut slot = old;
        if old.attributes != attributes {
            let Some((shape, new)) = self.shape.get().reconfigured(name, attributes) else { return };
            self.reshape(shape);
            self.clear(old);
            slot = new;
        }
        self.set_slot(slot.index, value);
        if attributes.is_accessor_descriptor() {
            self.set_slot(slot.index + 1, setter);
        }
        self.pack_if_sparse();
    }

    /// Removes a property, and tells whether it was there.
    pub fn remove(&self, key: &PropertyKey) -> bool {
        if let PropertyKey::Index(index) = key {
            return self.elements().is_some_and(|elements| elements.remove(index.get()));
        }
        let Some((name, slot)) = Name::of_key(key).and_then(|name| Some((name, self.shape.find(name)?)))
        else {
            return false;
        };
        self.clear(slot);
        self.shape.set(self.shape.get().without(name));
        self.pack_if_sparse();
        true
    }

    fn clear(&self, slot: Slot) {
        (0..slot.attributes.width()).for_each(|part| self.set_slot(slot.index + part, JsValue::undefined()));
    }

    fn pack_if_sparse(&self) {
        if let Some(kept) = self.shape.peek(Shape::pack_if_sparse) {
            self.pack_slots(kept);
        }
    }

    /// Gives a builtin object all of its properties at once.
    pub(crate) fn reset(&self, table: PropertyTable, values: Vec<JsValue>, prototype: JsPrototype) {
        (0..self.shape.peek(Shape::slot_count) as u32)
            .for_each(|index| self.set_slot(index, JsValue::undefined()));
        let dictionary = Shape::dictionary(prototype, table);
        self.reshape(self.shape.get().hand_over(dictionary));
        (0..).zip(values).for_each(|(index, value)| self.set_slot(index, value));
        if self.class == Class::Array {
            self.reconfigure_length(SlotAttributes::WRITABLE);
        }
    }

    #[inline]
    pub(super) fn prototype(&self) -> JsPrototype {
        self.shape.peek(Shape::prototype)
    }

    pub(super) fn set_prototype(&self, prototype: JsPrototype) -> bool {
        if self.shape.peek(|shape| shape.prototype_ref() == prototype.as_ref()) {
            return true;
        }
        let is_extensible = !self.has_any(Flags::NOT_EXTENSIBLE);
        if is_extensible {
            self.shape.set(self.shape.get().with_prototype(prototype));
        }
        is_extensible
    }

    /// Gives the object a shape of its own.
    pub(crate) fn use_dictionary(&self) {
        self.shape.set(self.shape.get().to_dictionary());
    }

    /// Whether anything has ever inherited from the object.
    pub(super) fn is_prototype(&self) -> bool {
        self.has_any(Flags::PROTOTYPE)
    }

    /// Readies the object for being watched by those that inherit from it.
    #[inline]
    pub(super) fn become_prototype(&self) {
        if !self.has_any(Flags::PROTOTYPE) {
            self.use_dictionary();
            self.raise(Flags::PROTOTYPE);
        }
    }

    /// Makes an array's `length` read-only.
    pub(crate) fn fix_length(&self) {
        if !self.has_any(Flags::FIXED_LENGTH) {
            self.reconfigure_length(SlotAttributes::empty());
            self.raise(Flags::FIXED_LENGTH);
        }
    }

    fn reconfigure_length(&self, attributes: SlotAttributes) {
        let length = StaticJsStrings::LENGTH;
        let changed =
            self.shape.get().reconfigured(Name::of_string(&length), attributes | SlotAttributes::COMPUTED);
        changed.into_iter().for_each(|(shape, _)| self.reshape(shape));
    }

    /// Stops the object from gaining properties, and takes the attributes `lost` from those that it has.
    pub(crate) fn restrict(&self, lost: SlotAttributes) {
        if lost.is_empty() && self.has_any(Flags::NOT_EXTENSIBLE) {
            return;
        }
        self.reshape(self.shape.get().restricted(lost));
        self.raise(Flags::NOT_EXTENSIBLE);
        self.elements().inspect(|elements| elements.restrict(lost));
        if self.class == Class::Array && lost.contains(SlotAttributes::WRITABLE) {
            self.raise(Flags::FIXED_LENGTH);
        }
    }
}
