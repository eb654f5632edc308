//! Direct access to the properties of objects, for shortcuts. Nothing here runs a script.

use boa_gc::{Finalize, Trace};

use crate::object::shape::slot::SlotAttributes;
use crate::object::shape::template::ObjectTemplate;
use crate::object::{PropertyMap, Write};
use crate::property::PropertyKey;
use crate::{Context, JsObject, JsValue};

/// The word that represents `value`. Equal words are the same value; equal values may differ in it.
#[inline]
pub(crate) fn bits(value: &JsValue) -> u64 {
    const { assert!(size_of::<JsValue>() == size_of::<u64>()) };
    // SAFETY: a value is one NaN-boxed word, and the copy is never used as a value.
    unsafe { std::mem::transmute_copy(value) }
}

/// Whether an object has exactly the named properties and the prototype of `template`, and is extensible.
#[inline]
pub(crate) fn is_shaped_like(properties: &PropertyMap, template: &ObjectTemplate) -> bool {
    properties.shape.is(template.shape())
}

/// The value of an own data property.
pub(crate) fn own_value(object: &JsObject, key: &PropertyKey) -> Option<JsValue> {
    object.properties().get(key)?.value().cloned()
}

/// What `{}` makes.
#[inline]
pub(crate) fn plain_object(context: &Context) -> JsObject {
    JsObject::empty(context)
}

/// Adds or overwrites a property of an extensible ordinary object whose properties are configurable.
#[inline]
pub(crate) fn put(object: &JsObject, key: &PropertyKey, value: JsValue) {
    if let Write::Unknown(value) = object.define_name(key, value) {
        object.properties().insert(key, SlotAttributes::PLAIN.describe(value, JsValue::undefined));
    }
}

/// Some properties of a builtin object as the realm began with them. A shortcut that would skip
/// reading them first checks that no script has changed them.
#[derive(Trace, Finalize)]
pub(crate) struct Watched {
    object: JsObject,
    /// The place of each value or getter, and the original.
    originals: Vec<(u32, JsValue)>,
}

impl Watched {
    pub(crate) fn new(object: JsObject, keys: impl IntoIterator<Item = PropertyKey>) -> Self {
        let slots = keys.into_iter().filter_map(|key| object.properties().shape.lookup(&key));
        Self { originals: slots.map(|slot| (slot.index, object.stored(slot.index))).collect(), object }
    }

    #[inline]
    pub(crate) fn is_intact(&self) -> bool {
        self.originals.iter().all(|(place, original)| self.object.properties().slot_is(*place, original))
    }
}
