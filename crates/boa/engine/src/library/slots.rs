//! Direct access to the properties of objects, for shortcuts. Nothing here runs a script.

use boa_gc::{Finalize, Trace};

use crate::builtins::OrdinaryObject;
use crate::object::shape::slot::SlotAttributes;
use crate::object::shape::template::ObjectTemplate;
use crate::object::{IndexedProperties, PropertyMap};
use crate::property::{PropertyDescriptor, PropertyKey};
use crate::{Context, JsObject, JsValue};

/// The word that represents `value`. Equal words are the same value; equal values may differ in it.
#[inline]
pub(crate) fn bits(value: &JsValue) -> u64 {
    const { assert!(size_of::<JsValue>() == size_of::<u64>()) };
    // SAFETY: a value is one NaN-boxed word, and the copy is never used as a value.
    unsafe { std::mem::transmute_copy(value) }
}

/// Whether an object has exactly the named properties and the prototype of `template`.
#[inline]
pub(crate) fn is_shaped_like(properties: &PropertyMap, template: &ObjectTemplate) -> bool {
    properties.shape.id() == template.shape().id()
}

/// The value of an own data property with a name or a symbol for its key.
#[inline]
pub(crate) fn own_value(object: &JsObject, key: &PropertyKey) -> Option<JsValue> {
    let object = object.borrow();
    let slot =
        object.properties.shape.lookup(key).filter(|slot| !slot.attributes.is_accessor_descriptor())?;
    object.properties.storage.get(slot.index as usize).cloned()
}

#[inline]
pub(crate) fn has_elements(properties: &PropertyMap) -> bool {
    match &properties.indexed_properties {
        IndexedProperties::DenseI32(elements) => !elements.is_empty(),
        _ => properties.index_property_keys().len() != 0,
    }
}

/// Visits the enumerable properties of an ordinary object without elements, in the order of
/// their definition. An accessor has no value. For any other object it does nothing and returns false.
#[inline]
pub(crate) fn each_enumerable(
    object: &JsObject,
    mut visit: impl FnMut(&PropertyKey, Option<&JsValue>),
) -> bool {
    let borrowed = object.borrow();
    let properties = &borrowed.properties;
    if !object.is_ordinary() || has_elements(properties) {
        return false;
    }
    properties.shape.each_property(|key, slot| {
        if slot.attributes.contains(SlotAttributes::ENUMERABLE) {
            visit(
                key,
                properties
                    .storage
                    .get(slot.index as usize)
                    .filter(|_| !slot.attributes.is_accessor_descriptor()),
            );
        }
    });
    true
}

/// What `{}` makes.
#[inline]
pub(crate) fn plain_object(context: &Context) -> JsObject {
    context.intrinsics().templates().ordinary_object().create(OrdinaryObject, Vec::new())
}

/// Adds or overwrites a property of an extensible ordinary object whose properties are configurable.
#[inline]
pub(crate) fn put(object: &JsObject, key: &PropertyKey, value: JsValue) {
    if object.lacks_plain_name(key) {
        object.add_plain(key, value);
        return;
    }
    let property =
        PropertyDescriptor::builder().value(value).writable(true).enumerable(true).configurable(true);
    object.borrow_mut().properties.insert(key, property.build());
}

/// Some properties of a builtin object as the realm began with them. A shortcut that would skip
/// reading them first checks that no script has changed them.
#[derive(Trace, Finalize)]
pub(crate) struct Watched {
    object: JsObject,
    /// The place of each value or getter, and the original.
    originals: Vec<(usize, JsValue)>,
}

impl Watched {
    pub(crate) fn new(object: JsObject, keys: impl IntoIterator<Item = PropertyKey>) -> Self {
        let originals = {
            let properties = &object.borrow().properties;
            let places = keys
                .into_iter()
                .filter_map(|key| properties.shape.lookup(&key))
                .map(|slot| slot.index as usize);
            places.map(|place| (place, properties.storage[place].clone())).collect()
        };
        Self { object, originals }
    }

    #[inline]
    pub(crate) fn is_intact(&self) -> bool {
        let object = self.object.borrow();
        let storage = &object.properties.storage;
        self.originals
            .iter()
            .all(|(place, original)| storage.get(*place).is_some_and(|value| bits(value) == bits(original)))
    }
}
