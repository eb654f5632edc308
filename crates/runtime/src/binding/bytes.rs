//! Bytes in and out of JavaScript.

use std::cell::OnceCell;
use std::ops::Range;

use boa_engine::builtins::array_buffer::AlignedVec;
use boa_engine::object::builtins::{
    JsArrayBuffer, JsDataView, JsSharedArrayBuffer, JsTypedArray, JsUint8Array,
};

use super::{Context, ContextExt, FromArg, IntoJs, JsObject, JsResult, JsValue, invalid_arg_type, js_string};
use crate::builtins;

const BYTE_SOURCES: &[&str] = &["ArrayBuffer", "Buffer", "TypedArray", "DataView"];

fn locate(value: &JsValue, context: &mut Context) -> Option<(JsObject, Range<usize>)> {
    let object = value.as_object()?;
    let (buffer, start, length) = if let Ok(view) = JsTypedArray::from_object(object.clone()) {
        (view.buffer(context).ok()?, view.byte_offset(context).ok()?, view.byte_length(context).ok()?)
    } else if let Ok(view) = JsDataView::from_object(object.clone()) {
        let (start, length) = (view.byte_offset(context).ok()?, view.byte_length(context).ok()?);
        (view.buffer(context).ok()?, start as usize, length as usize)
    } else if let Ok(shared) = JsSharedArrayBuffer::from_object(object.clone()) {
        (value.clone(), 0, shared.byte_length())
    } else {
        (value.clone(), 0, JsArrayBuffer::from_object(object).ok()?.byte_length())
    };
    Some((buffer.as_object()?, start..start + length))
}

/// A view of shared memory, and a private copy of it. Other threads may write to shared memory at
/// any time, so Rust never borrows it.
fn copy_shared(
    buffer: JsObject,
    range: &Range<usize>,
    context: &mut Context,
) -> JsResult<(JsTypedArray, JsValue)> {
    let class = context.intrinsics().constructors().typed_uint8_array().constructor();
    let view = class.construct(&[buffer.into(), range.start.into(), range.len().into()], None, context)?;
    let copy = class.construct(&[view.clone().into()], None, context)?;
    Ok((JsTypedArray::from_object(view)?, copy.into()))
}

/// Lends `read` the bytes of a view or an `ArrayBuffer`, with no copy. A detached one is empty.
/// `name` is for the error when `value` is neither.
pub(crate) fn with_bytes<T>(
    value: &JsValue,
    name: &str,
    context: &mut Context,
    read: impl FnOnce(&[u8]) -> T,
) -> JsResult<T> {
    let (buffer, range) =
        locate(value, context).ok_or_else(|| invalid_arg_type(name, BYTE_SOURCES, value, context))?;
    let Ok(buffer) = JsArrayBuffer::from_object(buffer.clone()) else {
        return with_bytes(&copy_shared(buffer, &range, context)?.1, name, context, read);
    };
    Ok(read(buffer.data().as_ref().and_then(|data| data.get(range)).unwrap_or_default()))
}

/// As [`with_bytes`], for writing.
pub(crate) fn with_bytes_mut<T>(
    value: &JsValue,
    name: &str,
    context: &mut Context,
    write: impl FnOnce(&mut [u8]) -> T,
) -> JsResult<T> {
    let (buffer, range) =
        locate(value, context).ok_or_else(|| invalid_arg_type(name, BYTE_SOURCES, value, context))?;
    let Ok(buffer) = JsArrayBuffer::from_object(buffer.clone()) else {
        let (view, copy) = copy_shared(buffer, &range, context)?;
        let result = with_bytes_mut(&copy, name, context, write)?;
        return view.set_values(copy, None, context).map(|_| result);
    };
    Ok(write(buffer.data_mut().as_mut().and_then(|data| data.get_mut(range)).unwrap_or_default()))
}

/// An argument's bytes, copied so that they can go to the pool. A string gives its UTF-8.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bytes(pub(crate) Vec<u8>);

impl FromArg for Bytes {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        match value.as_string() {
            Some(text) => Ok(Self(text.to_std_string_lossy().into_bytes())),
            None => with_bytes(value, name, context, |bytes| Self(bytes.to_vec())),
        }
    }
}

/// A result that becomes a `Buffer`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buffer(pub(crate) Vec<u8>);

impl IntoJs for Buffer {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        new_buffer(&self.0, context).map(Into::into)
    }
}

#[derive(Default)]
struct BufferPrototype(OnceCell<Option<JsObject>>);

/// An `ArrayBuffer` with a copy of `bytes`.
pub(crate) fn array_buffer(bytes: &[u8], context: &mut Context) -> JsResult<JsArrayBuffer> {
    JsArrayBuffer::from_byte_block(AlignedVec::from_slice(0, bytes), context)
}

/// A `Buffer` with a copy of `bytes`.
pub(crate) fn new_buffer(bytes: &[u8], context: &mut Context) -> JsResult<JsObject> {
    let cached = context.state::<BufferPrototype>();
    if cached.0.get().is_none() {
        let class = builtins::export("buffer/buffer.js", "Buffer", context)?.to_object(context)?;
        _ = cached.0.set(class.get(js_string!("prototype"), context)?.as_object());
    }
    let buffer = JsObject::from(JsUint8Array::from_array_buffer(array_buffer(bytes, context)?, context)?);
    buffer.set_prototype(cached.0.get().cloned().flatten());
    Ok(buffer)
}
