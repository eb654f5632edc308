//! Reading and writing elements and private fields, where that can neither throw nor run a script.

use std::ops::Range;

use super::{IndexedProperties, JsObject, PrivateElement, PrivateName, shape::slot::SlotAttributes};
use crate::{
    JsString, JsValue,
    builtins::{
        OrdinaryObject,
        array_buffer::BufferObject,
        function::arguments::UnmappedArguments,
        typed_array::{TypedArray, TypedArrayKind as Kind},
    },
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
        typed_element(&*self.downcast_ref::<TypedArray>()?, index)
    }

    /// Assigns to an element of a dense array or of a typed array, and tells whether it did.
    #[inline]
    pub(crate) fn set_element(&self, index: u32, value: &JsValue) -> bool {
        if self.is_array() {
            let is_replaced = self.borrow_mut().properties.set_dense_property(index, value);
            return is_replaced || self.append_element(index, value).is_some();
        }
        self.downcast_ref::<TypedArray>()
            .and_then(|array| set_typed_element(&array, index, value.number()?))
            .is_some()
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

/// Where an element is in a buffer that now has `buffer_len` bytes.
#[inline]
fn place(array: &TypedArray, index: u32, buffer_len: usize) -> Option<Range<usize>> {
    let size = array.kind().element_size() as usize;
    let start = array.byte_offset() as usize + index as usize * size;
    (!array.is_out_of_bounds(buffer_len) && u64::from(index) < array.array_length(buffer_len))
        .then(|| start..start + size)
}

fn typed_element(array: &TypedArray, index: u32) -> Option<JsValue> {
    let BufferObject::Buffer(buffer) = array.viewed_array_buffer() else { return None };
    let buffer = buffer.try_borrow().ok()?;
    let bytes = buffer.data().bytes()?;
    let bytes = bytes.get(place(array, index, bytes.len())?)?;
    Some(match array.kind() {
        Kind::Uint8 | Kind::Uint8Clamped => bytes[0].into(),
        Kind::Int8 => (bytes[0] as i8).into(),
        Kind::Uint16 => u16::from_ne_bytes(bytes.try_into().ok()?).into(),
        Kind::Int16 => i16::from_ne_bytes(bytes.try_into().ok()?).into(),
        Kind::Uint32 => u32::from_ne_bytes(bytes.try_into().ok()?).into(),
        Kind::Int32 => i32::from_ne_bytes(bytes.try_into().ok()?).into(),
        Kind::Float32 => f32::from_ne_bytes(bytes.try_into().ok()?).into(),
        Kind::Float64 => f64::from_ne_bytes(bytes.try_into().ok()?).into(),
        _ => return None,
    })
}

fn set_typed_element(array: &TypedArray, index: u32, value: f64) -> Option<()> {
    let BufferObject::Buffer(buffer) = array.viewed_array_buffer() else { return None };
    let mut buffer = buffer.try_borrow_mut().ok()?;
    let bytes = buffer.data_mut().bytes_mut()?;
    let place = place(array, index, bytes.len())?;
    let bytes = bytes.get_mut(place)?;
    // The cast saturates beyond 2^63.
    let integer = (value.abs() < 9e18).then_some(value as i64);
    match array.kind() {
        Kind::Uint8 | Kind::Int8 => bytes[0] = integer? as u8,
        Kind::Uint16 | Kind::Int16 => bytes.copy_from_slice(&(integer? as u16).to_ne_bytes()),
        Kind::Uint32 | Kind::Int32 => bytes.copy_from_slice(&(integer? as u32).to_ne_bytes()),
        Kind::Float32 => bytes.copy_from_slice(&(value as f32).to_ne_bytes()),
        Kind::Float64 => bytes.copy_from_slice(&value.to_ne_bytes()),
        _ => return None,
    }
    Some(())
}
