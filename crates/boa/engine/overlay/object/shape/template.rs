//! Prepared shapes for the objects that the engine makes most often.

use boa_gc::{Finalize, Trace};

use super::{Naming, Shape, slot::SlotAttributes};
use crate::{
    JsObject, JsValue,
    object::{Name, NativeObject},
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

    #[inline(always)]
    pub(crate) const fn shape(&self) -> &Shape {
        &self.0
    }

    pub(crate) fn set_prototype(&mut self, prototype: JsObject) -> &mut Self {
        *self = Self::with_prototype(&self.0, prototype);
        self
    }

    /// Adds a data property, which takes one value.
    pub(crate) fn property(&mut self, key: PropertyKey, attributes: Attribute) -> &mut Self {
        self.add(&key, SlotAttributes::from_bits_truncate(attributes.bits()))
    }

    /// Adds the `length` of an array, or a deferred property of a function. It takes no value.
    pub(crate) fn computed(&mut self, key: PropertyKey, attributes: Attribute) -> &mut Self {
        self.add(&key, SlotAttributes::from_bits_truncate(attributes.bits()) | SlotAttributes::COMPUTED)
    }

    /// Adds an accessor, which takes two values.
    pub(crate) fn accessor(&mut self, key: PropertyKey, _: bool, _: bool, flags: Attribute) -> &mut Self {
        let attributes = SlotAttributes::from_bits_truncate(flags.bits()) - SlotAttributes::WRITABLE;
        self.add(&key, attributes | SlotAttributes::ACCESSOR)
    }

    fn add(&mut self, key: &PropertyKey, attributes: SlotAttributes) -> &mut Self {
        if let Some(name) = Name::of_key(key) {
            self.0 = self.0.duplicate().with(name, attributes, Naming::Fixed).0;
        }
        self
    }

    /// Makes an object. `values` are those of the properties, in the order in which they were added.
    #[inline]
    pub(crate) fn create<T: NativeObject>(
        &self,
        data: T,
        values: impl IntoIterator<Item = JsValue>,
    ) -> JsObject {
        JsObject::with_shape(&self.0, data, values.into_iter())
    }

    /// As [`create`](Self::create), for an array or an `arguments` object. `UNINITIALIZED` is a hole.
    #[inline]
    pub(crate) fn create_with_elements<T: NativeObject>(
        &self,
        data: T,
        values: impl IntoIterator<Item = JsValue>,
        elements: impl ExactSizeIterator<Item = JsValue>,
    ) -> JsObject {
        JsObject::with_elements(&self.0, data, values.into_iter(), elements)
    }
}
