//! Reading and writing properties whose keys are not array indices, without descriptors.

use thin_vec::ThinVec;

use super::{
    JsObject, JsPrototype, NativeObject, Object, PropertyMap,
    datatypes::ObjectData,
    internal_methods::InternalObjectMethods,
    shape::{
        RootShape, Shape,
        property_table::PropertyTable,
        slot::{Slot, SlotAttributes},
    },
};
use crate::{
    Context, JsResult, JsValue,
    builtins::OrdinaryObject,
    native_function::{NativeFunctionObject, NativeFunctionPointer},
    property::{PropertyDescriptor, PropertyKey},
};

/// The attributes of a property that is made by assignment.
pub(crate) const PLAIN: SlotAttributes =
    SlotAttributes::WRITABLE.union(SlotAttributes::ENUMERABLE).union(SlotAttributes::CONFIGURABLE);

/// Where a search of an object and its prototypes ended.
pub(crate) enum Location {
    Own(Slot),
    Inherited(JsObject, Slot),
    Missing,
    /// The shapes do not tell, so the internal methods must be asked.
    Unknown,
}

/// Whether every object that does not intercept names treats `key` in the ordinary way.
///
/// Typed arrays keep for themselves each string that spells a number.
#[inline]
pub(crate) fn is_plain_name(key: &PropertyKey) -> bool {
    match key {
        PropertyKey::Index(_) => false,
        PropertyKey::Symbol(_) => true,
        PropertyKey::String(name) => match name.code_unit_at(0).and_then(|unit| u8::try_from(unit).ok()) {
            Some(b'0'..=b'9' | b'-') => false,
            Some(b'I' | b'N') => *name != "Infinity" && *name != "NaN",
            _ => true,
        },
    }
}

/// Whether storing into `slot` is all that an assignment does. An array's `length` does more.
#[inline]
pub(crate) fn is_plainly_writable(key: &PropertyKey, slot: Slot) -> bool {
    slot.attributes.contains(SlotAttributes::WRITABLE)
        && (slot.attributes.contains(SlotAttributes::CONFIGURABLE)
            || !matches!(key, PropertyKey::String(name) if *name == "length"))
}

impl PropertyMap {
    /// The properties of a new, empty object.
    pub(crate) fn empty(
        prototype: JsPrototype,
        root: Option<&RootShape>,
        methods: &InternalObjectMethods,
    ) -> Self {
        // An object that intercepts names must never match a cache that an ordinary one filled.
        let shared = match &prototype {
            _ if methods.intercepts_names => None,
            Some(prototype) => Shape::of_instances(prototype),
            None => root.map(|root| root.shape().clone()),
        };
        let shape = shared.unwrap_or_else(|| Shape::dictionary(prototype, PropertyTable::default()));
        Self::new(shape, Default::default())
    }

    /// Adds or replaces a named property, and tells whether it was there.
    pub(super) fn insert_named(&mut self, key: &PropertyKey, property: &PropertyDescriptor) -> bool {
        let attributes = property.to_slot_attributes();
        let old = self.shape.lookup(key);
        match old {
            None => self.shape = self.shape.with_property(key, attributes),
            Some(old) if old.attributes != attributes => {
                self.shape = self.shape.with_attributes(key, attributes)
            }
            Some(_) => {}
        }
        let index = match old {
            Some(old) if old.attributes.width_match(attributes) => old.index as usize,
            _ => {
                old.inspect(|&old| self.clear(old));
                let end = self.storage.len();
                self.storage.resize(end + attributes.width() as usize, JsValue::undefined());
                end
            }
        };
        if attributes.is_accessor_descriptor() {
            self.storage[index] = property.get().cloned().unwrap_or_default();
            self.storage[index + 1] = property.set().cloned().unwrap_or_default();
        } else {
            self.storage[index] = property.value().cloned().unwrap_or_default();
        }
        self.shape.pack_if_sparse(&mut self.storage);
        old.is_some()
    }

    /// Removes a named property, and tells whether it was there.
    pub(super) fn remove_named(&mut self, key: &PropertyKey) -> bool {
        let Some(slot) = self.shape.lookup(key) else { return false };
        self.shape = self.shape.without_property(key);
        if self.shape.is_dictionary() {
            self.clear(slot);
            self.shape.pack_if_sparse(&mut self.storage);
        } else {
            self.storage.truncate(slot.index as usize);
        }
        true
    }

    fn clear(&mut self, slot: Slot) {
        self.storage[slot.index as usize..][..slot.width() as usize].fill(JsValue::undefined());
    }
}

impl JsObject {
    #[inline]
    pub(crate) fn from_parts<T: NativeObject>(properties: PropertyMap, data: T) -> Self {
        let methods = data.internal_methods();
        let data = ObjectData::new(data);
        let object = Object { properties, extensible: true, private_elements: ThinVec::new(), data };
        Self::from_object_and_vtable(object, methods)
    }

    /// A new ordinary object with the same prototype and named properties as this one.
    #[must_use]
    pub fn duplicate(&self) -> Self {
        let PropertyMap { shape, storage, .. } = &self.borrow().properties;
        let mut properties = PropertyMap::new(shape.duplicate(), Default::default());
        properties.storage.clone_from(storage);
        Self::from_parts(properties, OrdinaryObject)
    }

    /// Where this object, and each fresh [duplicate](Self::duplicate), stores the own data property `key`.
    #[must_use]
    pub fn slot_of(&self, key: &PropertyKey) -> Option<usize> {
        let slot = self.borrow().shape().lookup(key)?;
        (!slot.attributes.is_accessor_descriptor()).then_some(slot.index as usize)
    }

    /// Stores `value` in a slot that [`slot_of`](Self::slot_of) gave. One out of range is ignored.
    #[inline]
    pub fn set_slot(&self, index: usize, value: JsValue) {
        if let Some(slot) = self.borrow_mut().properties.storage.get_mut(index) {
            *slot = value;
        }
    }

    #[inline]
    pub(crate) fn stored(&self, index: u32) -> JsValue {
        self.borrow().properties.storage[index as usize].clone()
    }

    /// Searches this object and its prototypes for `key`. No script runs.
    pub(crate) fn locate(&self, key: &PropertyKey) -> Location {
        if self.vtable().intercepts_names || !is_plain_name(key) {
            return Location::Unknown;
        }
        let object = self.borrow();
        if let Some(slot) = object.shape().lookup(key) {
            return Location::Own(slot);
        }
        let mut next = object.prototype();
        while let Some(holder) = next {
            if holder.vtable().intercepts_names {
                return Location::Unknown;
            }
            let slot = holder.borrow().shape().lookup(key);
            match slot {
                Some(slot) => return Location::Inherited(holder, slot),
                None => next = holder.prototype(),
            }
        }
        Location::Missing
    }

    /// The value of a data property of this object or of a prototype. No script runs.
    pub(crate) fn data_property(&self, key: &PropertyKey) -> Option<JsValue> {
        self.data_at(self.locate(key))
    }

    #[inline]
    pub(crate) fn data_at(&self, location: Location) -> Option<JsValue> {
        let is_data = |slot: Slot| !slot.attributes.is_accessor_descriptor();
        match location {
            Location::Own(slot) if is_data(slot) => Some(self.stored(slot.index)),
            Location::Inherited(holder, slot) if is_data(slot) => Some(holder.stored(slot.index)),
            _ => None,
        }
    }

    /// Reads one of this object's slots, through its getter if it has one.
    #[inline]
    pub(crate) fn read(&self, slot: Slot, receiver: &JsValue, context: &mut Context) -> JsResult<JsValue> {
        let value = self.stored(slot.index);
        if !slot.attributes.is_accessor_descriptor() {
            return Ok(value);
        }
        value.as_object().map_or(Ok(JsValue::undefined()), |getter| getter.call(receiver, &[], context))
    }

    /// `[[Get]]`, for a property that was [located](Self::locate).
    #[inline]
    pub(crate) fn get_at(
        &self,
        location: Location,
        key: &PropertyKey,
        receiver: &JsValue,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        match location {
            Location::Own(slot) => self.read(slot, receiver, context),
            Location::Inherited(holder, slot) => holder.read(slot, receiver, context),
            Location::Missing => Ok(JsValue::undefined()),
            Location::Unknown => self.__get__(key, receiver.clone(), &mut context.into()),
        }
    }

    /// `[[Set]]` with this object as the receiver, for a property that was [located](Self::locate).
    pub(crate) fn set_at(
        &self,
        location: &Location,
        key: &PropertyKey,
        value: JsValue,
        context: &mut Context,
    ) -> JsResult<bool> {
        match location {
            Location::Own(slot) if is_plainly_writable(key, *slot) => {
                self.set_slot(slot.index as usize, value);
                Ok(true)
            }
            _ if location.allows_adding() => Ok(self.add_plain(key, value)),
            _ => self.__set__(key.clone(), value, self.clone().into(), &mut context.into()),
        }
    }

    /// Adds a property that the object does not have. Fails if the object is not extensible.
    pub(crate) fn add_plain(&self, key: &PropertyKey, value: JsValue) -> bool {
        let mut object = self.borrow_mut();
        if object.extensible {
            object.properties.shape = object.shape().with_property(key, PLAIN);
            object.properties.storage.push(value);
        }
        object.extensible
    }

    /// `CreateDataProperty`.
    pub(crate) fn define_plain(
        &self,
        key: &PropertyKey,
        value: JsValue,
        context: &mut Context,
    ) -> JsResult<bool> {
        if self.lacks_plain_name(key) {
            return Ok(self.add_plain(key, value));
        }
        let property =
            PropertyDescriptor::builder().value(value).writable(true).enumerable(true).configurable(true);
        self.__define_own_property__(key, property.build(), &mut context.into())
    }

    /// Whether the shape alone shows that `key` is not an own property.
    #[inline]
    pub(crate) fn lacks_plain_name(&self, key: &PropertyKey) -> bool {
        !self.vtable().intercepts_names && is_plain_name(key) && self.borrow().shape().lookup(key).is_none()
    }

    /// Gives this object a shape of its own, because it will have many properties.
    pub(crate) fn use_dictionary(&self) {
        let shape = self.borrow().shape().to_dictionary();
        self.borrow_mut().properties.shape = shape;
    }

    /// Whether this is the native function `function`.
    pub(crate) fn is_native(&self, function: NativeFunctionPointer) -> bool {
        self.downcast_ref::<NativeFunctionObject>().is_some_and(|native| native.f.is(function))
    }

    /// The value of a private field that the engine keeps for itself.
    pub(crate) fn hidden(&self, name: &super::PrivateName) -> Option<JsValue> {
        self.borrow().private_field(name).cloned()
    }

    pub(crate) fn set_hidden(&self, name: super::PrivateName, value: JsValue) {
        let mut object = self.borrow_mut();
        object.private_elements.retain(|(key, _)| *key != name);
        object.private_elements.push((name, super::PrivateElement::Field(value)));
    }
}

impl<T: ?Sized> Object<T> {
    #[inline]
    pub(crate) fn private_field(&self, name: &super::PrivateName) -> Option<&JsValue> {
        match self.private_elements.iter().find(|(key, _)| key == name)? {
            (_, super::PrivateElement::Field(value)) => Some(value),
            _ => None,
        }
    }
}

impl Location {
    /// Whether an assignment makes a new own property.
    #[inline]
    pub(crate) fn allows_adding(&self) -> bool {
        match self {
            Self::Missing => true,
            Self::Inherited(_, slot) => slot.attributes.contains(SlotAttributes::WRITABLE),
            Self::Own(_) | Self::Unknown => false,
        }
    }
}
