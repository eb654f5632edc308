//! Public and private keys: their parts, and making them from parts or afresh.

use std::ffi::c_int;
use std::ptr;
use std::rc::Rc;

use boa_gc::ExternalBytes;
use coil_core::clone::Parcel;
use coil_core::native::{Context, FromArg, IntoError, IntoJs, JsResult, JsValue};
use coil_core::plain_native_value;
use foreign_types::ForeignType;
use openssl::bn::BigNum;
use openssl::pkey::{PKey, Private};
use openssl::pkey_ctx::PkeyCtx;

use super::error::{OpensslError, Outcome, c_name, check, is_yes, own};
use super::ffi;
use super::params::Params;
use crate::secret::SecretBuffer;

/// About what OpenSSL holds for a key, beyond a few numbers of the key's size.
const BYTES_PER_KEY: usize = 1024;

const DOMAIN: c_int = 0x84;
const DOMAIN_AND_PUBLIC: c_int = DOMAIN | 2;
const WHOLE_PAIR: c_int = DOMAIN_AND_PUBLIC | 1;

/// A key that any thread can use. JavaScript knows whether it is private. An operation that needs
/// a part that it lacks fails in OpenSSL.
#[derive(Clone)]
pub(super) struct Key(pub(super) PKey<Private>);

/// What an asymmetric `KeyObject` holds.
pub(super) struct KeyHandle {
    key: Key,
    _size: ExternalBytes,
}

plain_native_value!(KeyHandle);

impl KeyHandle {
    fn new(key: Key) -> Rc<Self> {
        // SAFETY: the key is valid.
        let size = unsafe { ffi::EVP_PKEY_get_size(key.0.as_ptr()) };
        // A key that has no size leaves an entry in the queue.
        let size = if is_yes(c_int::from(size > 0)) { size as usize } else { 0 };
        Rc::new(Self { key, _size: ExternalBytes::new(BYTES_PER_KEY + 8 * size) })
    }

    pub(super) fn from_parts(
        algorithm: String,
        parts: Params,
        is_private: bool,
        context: &mut Context,
    ) -> JsResult<Rc<Self>> {
        let selection = if is_private { WHOLE_PAIR } else { DOMAIN_AND_PUBLIC };
        assemble(&algorithm, &parts, selection).map(Self::new).map_err(|error| error.into_error(context))
    }
}

impl FromArg for Key {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        Ok(Rc::<KeyHandle>::from_arg(value, name, context)?.key.clone())
    }
}

impl IntoJs for Key {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        KeyHandle::new(self).into_js(context)
    }
}

impl Key {
    /// # Safety
    /// The caller owns `pointer`, which may be null, and gives it up.
    pub(super) unsafe fn own(pointer: *mut ffi::EVP_PKEY) -> Result<Self, OpensslError> {
        // SAFETY: the caller's promise.
        unsafe { own(pointer) }.map(Self)
    }

    pub(super) fn as_ptr(&self) -> *mut ffi::EVP_PKEY {
        self.0.as_ptr()
    }

    /// OpenSSL's name, such as `RSA-PSS`.
    pub(super) fn algorithm(self) -> Option<String> {
        // SAFETY: the name lives as long as the key.
        unsafe { ffi::text_at(ffi::EVP_PKEY_get0_type_name(self.as_ptr())) }
    }

    pub(super) fn bits(self) -> u32 {
        self.0.bits()
    }

    /// A part that is a large number, big-endian, in at least `width` bytes.
    pub(super) fn number(self, name: String, width: Option<u16>) -> Option<SecretBuffer> {
        let mut pointer = ptr::null_mut();
        // SAFETY: on success it stores a new number, and otherwise leaves the null.
        let mut number: BigNum = unsafe {
            ffi::EVP_PKEY_get_bn_param(self.as_ptr(), c_name(&name).as_ptr(), &mut pointer);
            own(pointer).ok()?
        };
        let width = number.num_bytes().max(width.unwrap_or(1).into());
        let bytes = number.to_vec_padded(width).ok();
        number.clear();
        bytes.map(Into::into)
    }

    pub(super) fn bytes(self, name: String) -> Option<SecretBuffer> {
        let name = c_name(&name);
        let mut length = 0;
        let read = |target: *mut u8, room, length: &mut usize| {
            // SAFETY: it writes at most `room` bytes, or only their length if `target` is null.
            is_yes(unsafe {
                ffi::EVP_PKEY_get_octet_string_param(self.as_ptr(), name.as_ptr(), target, room, length)
            })
        };
        read(ptr::null_mut(), 0, &mut length).then_some(())?;
        let mut bytes = SecretBuffer::from(vec![0; length]);
        read(bytes.0.as_mut_ptr(), length, &mut length).then_some(bytes)
    }

    pub(super) fn text(self, name: String) -> Option<String> {
        let mut text = [0; 128];
        // SAFETY: it writes at most the length given, which leaves the last zero byte.
        unsafe {
            let (name, room) = (c_name(&name), text.len() - 1);
            let status = ffi::EVP_PKEY_get_utf8_string_param(
                self.as_ptr(),
                name.as_ptr(),
                text.as_mut_ptr(),
                room,
                ptr::null_mut(),
            );
            is_yes(status).then(|| ffi::text_at(text.as_ptr()))?
        }
    }

    pub(super) fn integer(self, name: String) -> Option<i32> {
        let mut value = 0;
        // SAFETY: it writes one integer.
        is_yes(unsafe { ffi::EVP_PKEY_get_int_param(self.as_ptr(), c_name(&name).as_ptr(), &mut value) })
            .then_some(value)
    }

    pub(super) fn equals(self, other: Self) -> bool {
        // SAFETY: both are valid.
        is_yes(unsafe { ffi::EVP_PKEY_eq(self.as_ptr(), other.as_ptr()) })
    }

    /// Whether the public part is valid, and for a private key whether the parts belong together.
    pub(super) fn validate(self, is_private: bool) -> Outcome<bool> {
        let operation = PkeyCtx::new(&self.0)?;
        let test = if is_private { ffi::EVP_PKEY_check } else { ffi::EVP_PKEY_public_check };
        // SAFETY: the operation is valid.
        Ok(is_yes(unsafe { test(operation.as_ptr()) }))
    }

    pub(super) fn share(self) -> Rc<Parcel> {
        Parcel::shared(self)
    }

    pub(super) fn receive(parcel: Rc<Parcel>) -> Option<Self> {
        parcel.open_shared()
    }
}

fn operation_for(algorithm: &str) -> Result<PkeyCtx<Private>, OpensslError> {
    // SAFETY: it gives a new operation, or null.
    unsafe { own(ffi::EVP_PKEY_CTX_new_from_name(ptr::null_mut(), c_name(algorithm).as_ptr(), ptr::null())) }
}

fn assemble(algorithm: &str, parts: &Params, selection: c_int) -> Result<Key, OpensslError> {
    let operation = operation_for(algorithm)?;
    let mut key = ptr::null_mut();
    // SAFETY: the operation and the parts outlive the calls, and the key is new.
    unsafe {
        check(ffi::EVP_PKEY_fromdata_init(operation.as_ptr()))?;
        check(parts.lend(|raw| ffi::EVP_PKEY_fromdata(operation.as_ptr(), &mut key, selection, raw)))?;
        Key::own(key)
    }
}

fn run_generator(operation: &PkeyCtx<Private>, params: &Params) -> Result<Key, OpensslError> {
    let mut key = ptr::null_mut();
    // SAFETY: the operation and the parameters outlive the calls, and the key is new.
    unsafe {
        check(params.lend(|raw| ffi::EVP_PKEY_CTX_set_params(operation.as_ptr(), raw)))?;
        check(ffi::EVP_PKEY_generate(operation.as_ptr(), &mut key))?;
        Key::own(key)
    }
}

/// DSA and DH keys belong to a domain. With `new`, `params` describe one to generate first, and with `given` they are one.
pub(super) fn generate(algorithm: String, params: Params, domain: Option<String>) -> Outcome<Key> {
    let (mut operation, params) = match domain.as_deref() {
        None => (operation_for(&algorithm)?, params),
        Some("given") => (PkeyCtx::new(&assemble(&algorithm, &params, DOMAIN)?.0)?, Params::default()),
        Some(_) => {
            let mut operation = operation_for(&algorithm)?;
            operation.paramgen_init()?;
            (PkeyCtx::new(&run_generator(&operation, &params)?.0)?, Params::default())
        }
    };
    operation.keygen_init()?;
    Ok(run_generator(&operation, &params)?)
}
