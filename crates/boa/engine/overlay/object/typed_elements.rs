//! The elements of a typed array, where reaching them can neither throw nor run a script.

use std::ops::Range;

use crate::{
    JsValue,
    builtins::{
        array_buffer::BufferObject,
        typed_array::{TypedArray, TypedArrayKind as Kind},
    },
};

impl TypedArray {
    pub(crate) fn read(&self, index: u32) -> Option<JsValue> {
        typed_element(self, index)
    }

    pub(crate) fn write(&self, index: u32, value: &JsValue) -> bool {
        value.number().and_then(|number| set_typed_element(self, index, number)).is_some()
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
