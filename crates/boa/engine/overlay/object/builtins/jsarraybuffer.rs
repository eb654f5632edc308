//! The host's handle to an `ArrayBuffer`.

use std::cell::{Ref, RefMut};

use boa_gc::{Finalize, Trace};

use crate::builtins::array_buffer::{ArrayBuffer, Buffer, Bytes, allocate};
use crate::{Context, JsObject, JsResult, JsValue, js_error};

/// A handle to an `ArrayBuffer`.
#[derive(Debug, Clone, Trace, Finalize)]
pub struct JsArrayBuffer(Buffer);

impl JsArrayBuffer {
    /// A buffer of `len` zeros.
    pub fn new(len: usize, context: &mut Context) -> JsResult<Self> {
        Ok(Self::from_bytes(allocate(len, context)?, context))
    }

    /// A buffer that owns `bytes`, which may be [foreign](Bytes::foreign).
    #[must_use]
    pub fn from_bytes(bytes: Bytes, context: &Context) -> Self {
        Self(Buffer::new(bytes, context))
    }

    /// Fails with a `TypeError` if `object` is of another class.
    pub fn from_object(object: JsObject) -> JsResult<Self> {
        let buffer = Buffer::of(&object).filter(|buffer| buffer.store.shared().is_none());
        buffer.map(Self).ok_or_else(|| js_error!(TypeError: "object is not an ArrayBuffer"))
    }

    /// Makes a new buffer resizable, up to `most` bytes.
    #[must_use]
    pub fn with_max_byte_length(self, most: u64) -> Self {
        self.0.store.max_len.set(Some(most as usize));
        self
    }

    /// Keeps scripts, and whoever lacks `key`, from detaching the buffer.
    #[must_use]
    pub fn with_detach_key(self, key: JsValue) -> Self {
        if let Some(mut buffer) = self.0.object.downcast_mut::<ArrayBuffer>() {
            buffer.detach_key = key;
        }
        self
    }

    /// The number of bytes.
    #[must_use]
    pub fn byte_length(&self) -> usize {
        self.0.store.least_len()
    }

    /// Takes the bytes away. Fails if they are gone or borrowed, or `key` is not the buffer's, which is
    /// `undefined` by default.
    pub fn detach(&self, key: &JsValue) -> JsResult<Bytes> {
        let buffer = self.0.object.downcast_mut::<ArrayBuffer>();
        buffer.ok_or_else(|| js_error!(TypeError: "object is not an ArrayBuffer"))?.detach(key)
    }

    /// The bytes, unless they are detached or borrowed for writing. Scripts cannot change them meanwhile.
    #[must_use]
    pub fn data(&self) -> Option<Ref<'_, [u8]>> {
        self.0.store.lend()
    }

    /// The bytes, unless they are detached or borrowed. Scripts cannot reach them meanwhile.
    #[must_use]
    pub fn data_mut(&self) -> Option<RefMut<'_, [u8]>> {
        self.0.store.lend_mut()
    }
}

impl From<JsArrayBuffer> for JsObject {
    fn from(buffer: JsArrayBuffer) -> Self {
        buffer.0.object.clone()
    }
}

impl From<JsArrayBuffer> for JsValue {
    fn from(buffer: JsArrayBuffer) -> Self {
        JsObject::from(buffer).into()
    }
}
