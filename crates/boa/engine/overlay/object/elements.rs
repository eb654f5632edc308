//! Reading and writing elements and private fields, where that can neither throw nor run a script.

use super::{IndexedProperties, JsObject, PrivateElement, PrivateName, shape::slot::SlotAttributes};
use crate::{
    JsString, JsValue,
    builtins::{OrdinaryObject, function::arguments::UnmappedArguments, typed_array::TypedArray},
    js_string,
    property::PropertyKey,
};

fn dense_len(elements: &IndexedProperties) -> Option<usize> {
    match elements {
        IndexedProperties::DenseI32(elements) => Some(elements.len()),
        IndexedProperties::DenseF64(elements) => Some(elements.len()),
        IndexedProperties::DenseElement(elements) => Some(elements.len()),
        _ => None,
    }
}

impl JsObject {
    /// The own element at `index`, if it is stored densely or in a buffer.
    #[inline]
    pub(crate) fn element(&self, index: u32) -> Option<JsValue> {
        if self.is_array() || self.is::<OrdinaryObject>() || self.is::<UnmappedArguments>() {
            return self.try_borrow().ok()?.properties.get_dense_property(index);
        }
        self.downcast_ref::<TypedArray>()?.read(index)
    }

    /// Assigns to an element of a dense array or of a typed array, and tells whether it did.
    #[inline]
    pub(crate) fn set_element(&self, index: u32, value: &JsValue) -> bool {
        if self.is_array() {
            let is_replaced = self.borrow_mut().properties.set_dense_property(index, value);
            return is_replaced || self.append_element(index, value).is_some();
        }
        self.downcast_ref::<TypedArray>().is_some_and(|array| array.write(index, value))
    }

    /// The number of elements, if they are all stored densely and the object does nothing special with them.
    fn plain_len(&self) -> Option<usize> {
        let is_plain = self.is_array() || self.is::<OrdinaryObject>();
        dense_len(&self.try_borrow().ok().filter(|_| is_plain)?.properties.indexed_properties)
    }

    fn inherits_no_elements(&self) -> bool {
        std::iter::successors(self.prototype(), Self::prototype)
            .all(|prototype| prototype.plain_len() == Some(0))
    }

    /// Whether it is plain that neither this object nor a prototype has the element at `index`.
    #[inline(never)]
    pub(crate) fn lacks_element(&self, index: u32) -> bool {
        self.plain_len().is_some_and(|len| index as usize >= len) && self.inherits_no_elements()
    }

    /// Adds the element that follows an array's last one, if no prototype can object.
    fn append_element(&self, index: u32, value: &JsValue) -> Option<()> {
        self.inherits_no_elements().then_some(())?;

        let mut array = self.borrow_mut();
        let length = array.shape().lookup(&PropertyKey::String(js_string!("length")))?;
        let is_next = dense_len(&array.properties.indexed_properties) == Some(index as usize)
            && (index as usize) < crate::library::array::MOST_ELEMENTS;
        if !is_next || !array.extensible || !length.attributes.contains(SlotAttributes::WRITABLE) {
            return None;
        }
        let length = &mut array.properties.storage[length.index as usize];
        *length = length.small_integer()?.max(i32::try_from(index + 1).ok()?).into();
        array.properties.indexed_properties.push_dense(value).then_some(())
    }

    /// The private field or method `name` of the class `class`.
    #[inline]
    pub(crate) fn get_private_data(&self, class: usize, name: &JsString) -> Option<JsValue> {
        match &self.try_borrow().ok()?.private_elements.iter().find(|(key, _)| key.is(class, name))?.1 {
            PrivateElement::Field(value) => Some(value.clone()),
            PrivateElement::Method(method) => Some(method.clone().into()),
            PrivateElement::Accessor { .. } => None,
        }
    }

    #[inline]
    pub(crate) fn set_private_field(&self, class: usize, name: &JsString, value: &JsValue) -> Option<()> {
        match &mut self
            .try_borrow_mut()
            .ok()?
            .private_elements
            .iter_mut()
            .find(|(key, _)| key.is(class, name))?
            .1
        {
            PrivateElement::Field(field) => *field = value.clone(),
            _ => return None,
        }
        Some(())
    }
}

impl PrivateName {
    pub(crate) fn text(&self) -> &JsString {
        &self.description
    }

    #[inline]
    fn is(&self, class: usize, name: &JsString) -> bool {
        self.id == class && self.description == *name
    }
}
