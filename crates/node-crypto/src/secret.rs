//! Bytes that are wiped when they are dropped: keys, passwords, and what is derived from them.

use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::host::may_allocate;
use boa_gc::ExternalBytes;
use coil_core::clone::Parcel;
use coil_core::codec::{self, Encoding};
use coil_core::native::{
    CodedError, Context, FromArg, IntoJs, JsResult, JsValue, native, new_buffer, with_bytes,
};
use coil_core::plain_native_value;
use zeroize::Zeroizing;

/// An argument that is a [`Secret`], a string or bytes. As a result it becomes a `Secret`.
#[derive(Clone)]
pub(crate) struct SecretBytes(Arc<Zeroizing<Vec<u8>>>);

impl From<Vec<u8>> for SecretBytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes.into()))
    }
}

impl Deref for SecretBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl FromArg for SecretBytes {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        if let Some(text) = value.as_string() {
            return Ok(codec::encode(&text, Encoding::default()).into());
        }
        match native::<Secret>(value) {
            Some(secret) => Ok(secret.bytes.clone()),
            None => with_bytes(value, name, context, |bytes| bytes.to_vec().into()),
        }
    }
}

impl IntoJs for SecretBytes {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        Secret::new(self)?.into_js(context)
    }
}

/// A result that becomes a `Buffer`, and leaves no other copy.
pub(crate) struct SecretBuffer(pub(crate) Zeroizing<Vec<u8>>);

impl SecretBuffer {
    /// For a size that the script chose.
    pub(crate) fn zeroed(size: usize) -> Result<Self, CodedError> {
        may_allocate(size).then(|| vec![0; size].into()).ok_or_else(out_of_memory)
    }
}

pub(crate) fn out_of_memory() -> CodedError {
    CodedError::new("ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory")
}

impl From<Vec<u8>> for SecretBuffer {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

impl IntoJs for SecretBuffer {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        new_buffer(&self.0, context).map(Into::into)
    }
}

/// What a secret `KeyObject` holds. Jobs and workers share its bytes.
pub(crate) struct Secret {
    bytes: SecretBytes,
    _size: ExternalBytes,
}

plain_native_value!(Secret);

impl Secret {
    pub(crate) fn new(bytes: SecretBytes) -> JsResult<Rc<Self>> {
        Ok(Rc::new(Self { _size: ExternalBytes::new(bytes.len()), bytes }))
    }

    pub(crate) fn byte_length(self: Rc<Self>) -> usize {
        self.bytes.len()
    }

    pub(crate) fn reveal(self: Rc<Self>, context: &mut Context) -> JsResult<JsValue> {
        new_buffer(&self.bytes, context).map(Into::into)
    }

    pub(crate) fn share(self: Rc<Self>) -> Rc<Parcel> {
        Parcel::shared(self.bytes.clone())
    }

    pub(crate) fn receive(parcel: Rc<Parcel>) -> Option<SecretBytes> {
        parcel.open_shared()
    }
}

pub(crate) fn generate(size: u32) -> Result<SecretBytes, CodedError> {
    let mut key = SecretBuffer::zeroed(size as usize)?;
    super::random::fill(&mut key.0)?;
    Ok(SecretBytes(Arc::new(key.0)))
}
