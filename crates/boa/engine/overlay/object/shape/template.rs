//! Prepared shapes for the objects that the engine makes most often.

use boa_gc::{Finalize, Trace};

use super::{Shape, slot::SlotAttributes};
use crate::{
    JsObject, JsValue,
    object::{IndexedProperties, NativeObject, PropertyMap},
    property::{Attribute, PropertyKey},
};

/// Makes objects that all start with the same properties, without looking any of them up.
#[derive(Debug, Clone, Trace, Finalize)]
pub(crate) struct ObjectTemplate(Shape);

impl ObjectTemplate {
    pub(crate) fn new(shape: &Shape) -> Self {
        Self(shape.clone())
    }

    pub(crate) fn with_prototype(shape: &Shape, prototype: JsObject) -> Self {
        Self(shape.duplicate().with_prototype(Some(prototype)))
    }

    pub(crate) const fn shape(&self) -> &Shape {
        &self.0
    }

    pub(crate) fn has_prototype(&self, prototype: &JsObject) -> bool {
        self.0.prototype().as_ref() == Some(prototype)
    }

    pub(crate) fn set_prototype(&mut self, prototype: JsObject) -> &mut Self {
        *self = Self::with_prototype(&self.0, prototype);
        self
    }

    /// Adds a data property, which takes one value in the storage.
    pub(crate) fn property(&mut self, key: PropertyKey, attributes: Attribute) -> &mut Self {
        self.add(&key, SlotAttributes::from_bits_truncate(attributes.bits()))
    }

    /// Adds an accessor, which takes two values in the storage.
    pub(crate) fn accessor(&mut self, key: PropertyKey, get: bool, set: bool, flags: Attribute) -> &mut Self {
        let mut attributes = SlotAttributes::from_bits_truncate(flags.bits()) - SlotAttributes::WRITABLE;
        attributes.set(SlotAttributes::GET, get);
        attributes.set(SlotAttributes::SET, set);
        self.add(&key, attributes)
    }

    fn add(&mut self, key: &PropertyKey, attributes: SlotAttributes) -> &mut Self {
        self.0 = self.0.duplicate().with_property(key, attributes);
        self
    }

    /// Makes an object. `storage` has the properties' values, in the order in which they were added.
    #[inline]
    pub(crate) fn create<T: NativeObject>(&self, data: T, storage: Vec<JsValue>) -> JsObject {
        self.create_with_indexed_properties(data, storage, IndexedProperties::default())
    }

    #[inline]
    pub(crate) fn create_with_indexed_properties<T: NativeObject>(
        &self,
        data: T,
        storage: Vec<JsValue>,
        elements: IndexedProperties,
    ) -> JsObject {
        JsObject::from_parts(
            PropertyMap { indexed_properties: elements, shape: self.0.duplicate(), storage },
            data,
        )
    }
}
