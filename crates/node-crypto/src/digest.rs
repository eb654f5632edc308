//! What `Hash` and `Hmac` objects hold.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::host::may_allocate;
use boa_gc::ExternalBytes;
use coil_core::codec::{self, Encoding};
use coil_core::native::{
    Buffer, CodedError, Context, IntoError, IntoJs, JsResult, JsString, JsValue, OwnedBytes, with_bytes,
};
use coil_core::plain_native_value;

use super::algorithms::{Algorithm, Hasher};
use super::secret::{SecretBytes, out_of_memory};

fn start(algorithm: &Algorithm, key: Option<SecretBytes>) -> Result<Box<dyn Hasher>, CodedError> {
    let Some(key) = key else { return Ok((algorithm.start)()) };
    let hmac = algorithm.keyed.as_ref().and_then(|keyed| (keyed.hmac)(&key));
    hmac.ok_or_else(|| CodedError::type_error("ERR_CRYPTO_INVALID_DIGEST", "Invalid digest"))
}

/// The hash of `data`, or its HMAC if there is a key. Only an extendable function heeds `length`.
pub(super) fn digest(
    algorithm: &'static Algorithm,
    key: Option<SecretBytes>,
    data: OwnedBytes,
    length: Option<u32>,
) -> Result<Buffer, CodedError> {
    let mut hasher = start(algorithm, key)?;
    hasher.absorb(&data.0);
    finish(hasher, length.map_or(algorithm.size, |length| length as usize)).map(Buffer)
}

fn finish(hasher: Box<dyn Hasher>, length: usize) -> Result<Vec<u8>, CodedError> {
    if !may_allocate(length) {
        return Err(out_of_memory());
    }
    hasher.finish(length).ok_or_else(|| CodedError::new("ERR_CRYPTO_OPERATION_FAILED", "Digest failed"))
}

fn finalized() -> CodedError {
    CodedError::new("ERR_CRYPTO_HASH_FINALIZED", "Digest already called")
}

/// Empty once it is finished.
pub(super) struct Digest {
    hasher: RefCell<Option<Box<dyn Hasher>>>,
    _bytes: ExternalBytes,
}

plain_native_value!(Digest);

impl Digest {
    fn holding(hasher: Box<dyn Hasher>) -> Rc<Self> {
        let _bytes = ExternalBytes::new(size_of_val(&*hasher));
        Rc::new(Self { hasher: RefCell::new(Some(hasher)), _bytes })
    }

    pub(super) fn new(
        algorithm: &'static Algorithm,
        key: Option<SecretBytes>,
        context: &mut Context,
    ) -> JsResult<Rc<Self>> {
        start(algorithm, key).map(Self::holding).map_err(|error| error.into_error(context))
    }

    /// An encoding that is not known means UTF-8.
    pub(super) fn update(
        self: Rc<Self>,
        data: JsValue,
        encoding: JsValue,
        context: &mut Context,
    ) -> JsResult<()> {
        let absorb = |bytes: &[u8]| self.hasher.borrow_mut().as_mut().map(|hasher| hasher.absorb(bytes));
        let absorbed = match data.as_string() {
            Some(text) => {
                let encoding = encoding.as_string().and_then(|name| Encoding::from_name(&name));
                absorb(&codec::encoded(&text, encoding.unwrap_or_default()))
            }
            None => with_bytes(&data, "data", context, absorb)?,
        };
        absorbed.ok_or_else(|| finalized().into_error(context))
    }

    /// An encoding that is not known means a `Buffer`.
    pub(super) fn finish(
        self: Rc<Self>,
        length: u32,
        encoding: Option<JsString>,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let output =
            self.hasher.take().ok_or_else(finalized).and_then(|hasher| finish(hasher, length as usize));
        let output = output.map_err(|error| error.into_error(context))?;
        match encoding.and_then(|name| Encoding::from_name(&name)) {
            Some(encoding) => codec::decode(&output, encoding).map(Into::into),
            None => Buffer(output).into_js(context),
        }
    }

    pub(super) fn copy(self: Rc<Self>) -> Result<Rc<Self>, CodedError> {
        self.hasher.borrow().as_ref().map(|hasher| Self::holding(hasher.duplicate())).ok_or_else(finalized)
    }
}
