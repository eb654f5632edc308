//! Reading and writing an object's elements, where that can neither throw nor run a script.

use super::{
    Elements, JsObject, PropertyMap, Read, Write,
    class::{Class, Flags},
    shape::{Shape, slot::SlotAttributes},
};
use crate::{JsValue, builtins::typed_array::TypedArray, string::StaticJsStrings};

/// With any of these, adding an element is more than storing it.
const GUARDED: Flags = Flags::INTERCEPTS_ELEMENTS
    .union(Flags::NOT_EXTENSIBLE)
    .union(Flags::FIXED_LENGTH)
    .union(Flags::PROTOTYPE);

impl PropertyMap {
    /// Whether it is certain that the object has no element, stored or not.
    #[inline]
    pub(crate) fn has_no_elements(&self) -> bool {
        !self.has_any(Flags::INTERCEPTS_ELEMENTS) && self.elements().is_none_or(Elements::is_empty)
    }

    /// Adds or replaces an element. Fails if there would be too many.
    pub(super) fn put_element(
        &self,
        index: u32,
        attributes: SlotAttributes,
        value: JsValue,
        setter: JsValue,
    ) -> Result<(), JsValue> {
        if self.has_any(Flags::PROTOTYPE) {
            self.shape.peek(Shape::invalidate_absences);
        }
        self.elements_or_new().put(index, attributes, value, setter)
    }

    /// Whether `index` is past the end of an array that cannot grow.
    pub(super) fn is_past_fixed_length(&self, index: u32) -> bool {
        self.has_any(Flags::FIXED_LENGTH)
            && self.elements().is_some_and(|elements| index >= elements.length())
    }
}

impl JsObject {
    /// The own element `index`, if it is stored densely or in a buffer.
    #[inline(always)]
    pub(crate) fn try_element(&self, index: u32) -> Option<JsValue> {
        match self.properties().array_elements() {
            Some(elements) => elements.get(index),
            None if self.class() == Class::TypedArray => self.typed_array()?.data().read(index),
            None => self.linked_element(index),
        }
    }

    #[inline(never)]
    fn linked_element(&self, index: u32) -> Option<JsValue> {
        self.stored_elements()?.get(index)
    }

    /// Overwrites the own element `index`, if it is stored densely or in a buffer.
    #[inline(always)]
    pub(crate) fn try_set_element(&self, index: u32, value: JsValue) -> Result<(), JsValue> {
        match self.properties().array_elements() {
            Some(elements) => elements.replace(index, value),
            None if self.typed_array().is_some_and(|array| array.data().write(index, &value)) => Ok(()),
            None => Err(value),
        }
    }

    #[inline(always)]
    fn typed_array(&self) -> Option<super::Ref<'_, super::Object<TypedArray>>> {
        self.typed::<TypedArray>()?.try_borrow().ok()
    }

    /// The `length`, if this is an array.
    #[inline(always)]
    pub(crate) fn array_length(&self) -> Option<u32> {
        self.properties().array_elements().map(Elements::length)
    }

    /// The elements, unless the internal methods answer for them.
    #[inline(always)]
    pub(crate) fn stored_elements(&self) -> Option<&Elements> {
        self.properties().elements().filter(|_| !self.intercepts_elements())
    }

    /// Whether the internal methods answer for array indices, as in a string, a typed array or a proxy.
    #[inline(always)]
    pub(crate) fn intercepts_elements(&self) -> bool {
        self.properties().has_any(Flags::INTERCEPTS_ELEMENTS)
    }

    /// The elements of an array that can gain and lose any of them, and that inherits none.
    #[inline(always)]
    pub(crate) fn open_elements(&self) -> Option<&Elements> {
        let properties = self.properties();
        let elements = properties.array_elements()?;
        (!properties.has_any(GUARDED) && elements.is_dense() && properties.shape.inherits_no_elements())
            .then_some(elements)
    }

    /// Adds an element, or a hole for `UNINITIALIZED`, to an array that no script has seen. Fails past the limit.
    #[inline(always)]
    pub(crate) fn push_value(&self, value: JsValue) -> bool {
        self.properties().array_elements().is_some_and(|elements| elements.push(value).is_ok())
    }

    /// The `length`, if the elements up to it are all there and reading them could not run a script.
    #[inline]
    pub(crate) fn dense_len(&self) -> Option<usize> {
        let length =
            self.array_length().or_else(|| self.data_property(&StaticJsStrings::LENGTH.into())?.index())?;
        self.stored_elements()?.peek(|run| {
            let values = run.get(..length as usize)?;
            (!values.iter().any(JsValue::is_uninitialized)).then_some(values.len())
        })
    }

    /// The elements up to the [`dense_len`](Self::dense_len).
    pub(crate) fn dense_values(&self) -> Option<Vec<JsValue>> {
        self.dense_len().map(|len| self.first_values(len))
    }

    /// As [`dense_values`](Self::dense_values), for a caller that has just asked for the `len`.
    pub(crate) fn first_values(&self, len: usize) -> Vec<JsValue> {
        self.stored_elements().map(|elements| elements.peek(|run| run[..len].to_vec())).unwrap_or_default()
    }

    /// Reads the element `index`.
    #[inline]
    pub(crate) fn read_index(&self, index: u32) -> Read {
        if let Some(value) = self.try_element(index) {
            return Read::Value(value);
        }
        match self
            .stored_elements()
            .filter(|elements| !elements.is_dense())
            .and_then(|elements| elements.entry(index))
        {
            Some(entry) if entry.attributes.is_accessor_descriptor() => Read::through(entry.value),
            Some(entry) => Read::Value(entry.value),
            None if !self.intercepts_elements() && self.properties().shape.inherits_no_elements() => {
                Read::Missing
            }
            None => Read::Unknown,
        }
    }

    #[inline]
    pub(super) fn has_own_index(&self, index: u32) -> Option<bool> {
        if self.intercepts_elements() {
            return self.try_element(index).map(|_| true);
        }
        Some(self.properties().elements().is_some_and(|elements| elements.attributes(index).is_some()))
    }

    pub(super) fn has_index(&self, index: u32) -> Option<bool> {
        self.has_own_index(index).filter(|is_own| *is_own || self.properties().shape.inherits_no_elements())
    }

    /// Assigns to the element `index`.
    #[inline]
    pub(crate) fn write_index(&self, index: u32, value: JsValue) -> Write {
        match self.open_elements() {
            Some(elements) => written(elements.put_plain(index, value)),
            None => self.write_guarded_index(index, value),
        }
    }

    #[inline(never)]
    fn write_guarded_index(&self, index: u32, value: JsValue) -> Write {
        if self.intercepts_elements() {
            return written(self.try_set_element(index, value));
        }
        let properties = self.properties();
        match properties.elements().and_then(|elements| Some((elements, elements.attributes(index)?))) {
            Some((elements, attributes)) if attributes.contains(SlotAttributes::WRITABLE) => {
                written(elements.put(index, attributes, value, JsValue::undefined()))
            }
            Some((elements, _)) => {
                Write::through(elements.entry(index).map(|entry| entry.setter).unwrap_or_default(), value)
            }
            None if properties.shape.inherits_no_elements() => self.define_index(index, value),
            None => Write::Unknown(value),
        }
    }

    /// `CreateDataProperty` for the element `index`.
    #[inline]
    pub(crate) fn define_index(&self, index: u32, value: JsValue) -> Write {
        let properties = self.properties();
        if properties.has_any(GUARDED) {
            return Write::Unknown(value);
        }
        let elements = properties.elements_or_new();
        if !elements.is_dense() && elements.attributes(index).is_some_and(|old| old != SlotAttributes::PLAIN)
        {
            return Write::Unknown(value);
        }
        written(elements.put_plain(index, value))
    }
}

#[inline(always)]
fn written(result: Result<(), JsValue>) -> Write {
    result.map_or_else(Write::Unknown, |()| Write::Done)
}
