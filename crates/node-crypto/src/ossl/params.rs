//! The named parameters through which OpenSSL takes the parts of keys and the options of operations.

use std::ffi::{CString, c_uint};
use std::ptr;

use coil_core::native::{Context, FromArg, JsObject, JsResult, JsValue, js_string, with_bytes};

use super::error::{OpensslError, Outcome, c_name, check, operation_failed};
use super::ffi;
use crate::secret::SecretBytes;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Integer = 1,
    Unsigned = 2,
    Text = 4,
    Bytes = 5,
}

struct Entry {
    name: CString,
    kind: Kind,
    data: SecretBytes,
}

impl Entry {
    fn to_raw(&self) -> ffi::Param {
        ffi::Param {
            name: self.name.as_ptr(),
            kind: self.kind as c_uint,
            data: self.data.as_ptr(),
            // Text ends with a zero byte, which does not count.
            size: self.data.len() - usize::from(self.kind == Kind::Text),
            returned_size: usize::MAX,
        }
    }
}

/// From JavaScript, an object under OpenSSL's names. A value is a string, an integer, bytes, a `Secret`, or
/// `{ bigEndian: bytes }` for a large number. One that is `undefined` is left out.
#[derive(Default)]
pub(super) struct Params(Vec<Entry>);

impl Params {
    fn with(mut self, name: &str, kind: Kind, data: impl Into<SecretBytes>) -> Self {
        self.0.push(Entry { name: c_name(name), kind, data: data.into() });
        self
    }

    pub(super) fn with_text(self, name: &str, text: &str) -> Self {
        self.with(name, Kind::Text, c_name(text).into_bytes_with_nul())
    }

    pub(super) fn with_bytes(self, name: &str, bytes: impl Into<SecretBytes>) -> Self {
        self.with(name, Kind::Bytes, bytes)
    }

    pub(super) fn with_integer(self, name: &str, value: i64) -> Self {
        self.with(name, Kind::Integer, value.to_ne_bytes().to_vec())
    }

    /// Lends them to `call` as OpenSSL's array.
    pub(super) fn lend<T>(&self, call: impl FnOnce(*mut ffi::OSSL_PARAM) -> T) -> T {
        lend(&self.0, call)
    }

    /// Sets them in order, since what one allows can depend on an earlier one. OpenSSL would ignore one
    /// that the operation does not have, so that is refused here.
    ///
    /// # Safety
    /// `operation` is valid.
    pub(super) unsafe fn apply(&self, operation: *mut ffi::EVP_PKEY_CTX) -> Outcome<()> {
        for entry in &self.0 {
            // SAFETY: the caller's promise. The list of what can be set is static, or null.
            let is_known = unsafe {
                let settable = ffi::EVP_PKEY_CTX_settable_params(operation);
                !ffi::OSSL_PARAM_locate_const(settable, entry.name.as_ptr()).is_null()
            };
            if !is_known {
                OpensslError::take();
                return Err(operation_failed(match entry.name.to_bytes() {
                    b"context-string" | b"instance" => "Context parameter is unsupported",
                    _ => "The key does not support an option that was given",
                }));
            }
            // SAFETY: the caller's promise, and the array outlives the call.
            check(lend(std::slice::from_ref(entry), |raw| unsafe {
                ffi::EVP_PKEY_CTX_set_params(operation, raw)
            }))?;
        }
        Ok(())
    }
}

fn lend<T>(entries: &[Entry], call: impl FnOnce(*mut ffi::OSSL_PARAM) -> T) -> T {
    let end = ffi::Param { name: ptr::null(), kind: 0, data: ptr::null(), size: 0, returned_size: 0 };
    let mut raw: Vec<_> = entries.iter().map(Entry::to_raw).chain([end]).collect();
    call(raw.as_mut_ptr().cast())
}

/// OpenSSL takes a large number in the machine's order, and never as no bytes.
fn in_native_order(big_endian: &[u8]) -> Vec<u8> {
    let mut bytes = if big_endian.is_empty() { vec![0] } else { big_endian.to_vec() };
    if cfg!(target_endian = "little") {
        bytes.reverse();
    }
    bytes
}

impl FromArg for Params {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let mut params = Self::default();
        let Some(object) = Option::<JsObject>::from_arg(value, name, context)? else { return Ok(params) };
        for key in object.own_property_keys(context)? {
            let (name, value) = (key.to_string(), object.get(key, context)?);
            params = if value.is_undefined() {
                params
            } else if let Some(text) = value.as_string() {
                params.with_text(&name, &text.to_std_string_lossy())
            } else if value.is_number() {
                params.with_integer(&name, i64::from_arg(&value, &name, context)?)
            } else if let Some(number) = value.as_object().filter(JsObject::is_ordinary) {
                let digits = number.get(js_string!("bigEndian"), context)?;
                params.with(&name, Kind::Unsigned, with_bytes(&digits, &name, context, in_native_order)?)
            } else {
                params.with_bytes(&name, SecretBytes::from_arg(&value, &name, context)?)
            };
        }
        Ok(params)
    }
}
