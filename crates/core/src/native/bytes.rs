//! Bytes in and out of JavaScript.

use std::cell::OnceCell;
use std::ptr::NonNull;

use boa_engine::builtins::array_buffer::Bytes;
use boa_engine::host::{self, ByteView};
use boa_engine::object::builtins::JsArrayBuffer;

use super::{Context, ContextExt, FromArg, IntoJs, JsObject, JsResult, JsValue, invalid_arg_type, js_string};
use crate::library;

const BYTE_SOURCES: &[&str] = &["ArrayBuffer", "Buffer", "TypedArray", "DataView"];

fn locate(value: &JsValue, name: &str, context: &mut Context) -> JsResult<ByteView> {
    let view = value.as_object().and_then(|object| ByteView::of(&object));
    view.ok_or_else(|| invalid_arg_type(name, BYTE_SOURCES, value, context))
}

/// Lends `read` the bytes of a view or a buffer, with no copy unless they are shared.
/// A detached one is empty.
/// `name` is for the error when `value` is neither.
pub fn with_bytes<T>(
    value: &JsValue,
    name: &str,
    context: &mut Context,
    read: impl FnOnce(&[u8]) -> T,
) -> JsResult<T> {
    Ok(locate(value, name, context)?.read(read))
}

/// As [`with_bytes`], for writing.
pub fn with_bytes_mut<T>(
    value: &JsValue,
    name: &str,
    context: &mut Context,
    write: impl FnOnce(&mut [u8]) -> T,
) -> JsResult<T> {
    Ok(locate(value, name, context)?.write(write))
}

/// An argument's bytes, copied so that they can go to the pool. A string gives its UTF-8.
#[derive(Clone, Debug, Default)]
pub struct OwnedBytes(pub Vec<u8>);

impl FromArg for OwnedBytes {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        match value.as_string() {
            Some(text) => Ok(Self(text.to_std_string_lossy().into_bytes())),
            None => with_bytes(value, name, context, |bytes| Self(bytes.to_vec())),
        }
    }
}

/// A result that becomes a `Buffer`.
#[derive(Clone, Debug, Default)]
pub struct Buffer(pub Vec<u8>);

impl IntoJs for Buffer {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        new_buffer(&self.0, context).map(Into::into)
    }
}

#[derive(Default)]
struct BufferPrototype(OnceCell<Option<JsObject>>);

/// An `ArrayBuffer` with a copy of `bytes`.
pub fn array_buffer(bytes: &[u8], context: &mut Context) -> JsResult<JsArrayBuffer> {
    Ok(JsArrayBuffer::from_bytes(Bytes::copy_of(bytes), context))
}

/// A `Buffer` with a copy of `bytes`.
pub fn new_buffer(bytes: &[u8], context: &mut Context) -> JsResult<JsObject> {
    Ok(host::uint8_array(bytes, buffer_prototype(context)?, context))
}

/// A `Buffer` that takes over the memory of `bytes`.
pub fn buffer_of(mut bytes: Vec<u8>, context: &mut Context) -> JsResult<JsObject> {
    // The engine counts the length alone, so much spare room would escape the memory limit.
    if bytes.capacity() / 2 > bytes.len() {
        bytes.shrink_to_fit();
    }
    let (start, len) = (NonNull::from(bytes.as_mut_slice()).cast(), bytes.len());
    // SAFETY: the bytes are initialized, and stay where they are until the vector drops. Nothing else uses it.
    let bytes = unsafe { Bytes::foreign(start, len, move || drop(bytes)) };
    adopt(bytes, context)
}

fn adopt(bytes: Bytes, context: &mut Context) -> JsResult<JsObject> {
    let buffer = JsValue::from(JsArrayBuffer::from_bytes(bytes, context));
    buffer_over(&locate(&buffer, "buffer", context)?, context)
}

/// A `Buffer` that shares the memory of `view`.
pub fn buffer_over(view: &ByteView, context: &mut Context) -> JsResult<JsObject> {
    let prototype = buffer_prototype(context)?
        .unwrap_or_else(|| context.intrinsics().constructors().typed_uint8_array().prototype());
    Ok(view.to_uint8_array(prototype))
}

fn buffer_prototype(context: &mut Context) -> JsResult<Option<JsObject>> {
    let cached = context.state::<BufferPrototype>();
    if cached.0.get().is_none() {
        let class = library::export("buffer/buffer.js", "Buffer", context)?.to_object(context)?;
        _ = cached.0.set(class.get(js_string!("prototype"), context)?.as_object());
    }
    Ok(cached.0.get().cloned().flatten())
}

/// A `Buffer` that takes over the memory, with no copy.
impl IntoJs for Bytes {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        adopt(self, context).map(Into::into)
    }
}
