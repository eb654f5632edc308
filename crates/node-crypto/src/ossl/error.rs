//! From OpenSSL's queue of errors to Node's error.

use std::ffi::{CString, c_int, c_ulong};
use std::fmt;

use boa_engine::JsNativeError;
use coil_core::native::{CodedError, Context, IntoError, IntoJs, JsError, JsResult, JsString, JsValue};
use foreign_types::ForeignType;
use openssl::error::ErrorStack;

use super::ffi;

/// What OpenSSL reported about one failure. It can be made on any thread.
///
/// As a JavaScript error it has the oldest entry's message, `library`, `reason` and `code`, and the
/// other entries in `opensslErrorStack`.
#[derive(Clone, Debug)]
pub struct OpensslError {
    /// Oldest first.
    entries: Vec<c_ulong>,
    fallback: &'static str,
}

impl OpensslError {
    fn of(entries: Vec<c_ulong>) -> Self {
        Self { entries, fallback: "Operation failed" }
    }

    /// Empties this thread's queue.
    pub fn take() -> Self {
        // SAFETY: it has no arguments.
        let next = || Some(unsafe { ffi::ERR_get_error() }).filter(|entry| *entry != 0);
        Self::of(std::iter::from_fn(next).collect())
    }

    /// Sets the message to use if OpenSSL reported nothing.
    pub fn or_else_say(self, fallback: &'static str) -> Self {
        Self { fallback, ..self }
    }

    /// For a failure that Node reports in OpenSSL's name, by the numbers of the library and the reason.
    pub(super) fn raised(library: c_int, reason: c_int) -> Self {
        Self::of(vec![ffi::ERR_PACK(library, 0, reason)])
    }

    /// An error with no code, if OpenSSL reported nothing.
    pub(super) fn or_message(self, message: &'static str) -> Failure {
        if self.entries.is_empty() { Failure::Plain(message) } else { self.into() }
    }

    /// Such as `bad decrypt`.
    pub fn reason(&self) -> Option<String> {
        // SAFETY: the result is null or a static string.
        unsafe { ffi::text_at(ffi::ERR_reason_error_string(*self.entries.first()?)) }
    }

    /// Such as `Provider routines`.
    pub fn library(&self) -> Option<String> {
        // SAFETY: the result is null or a static string.
        unsafe { ffi::text_at(ffi::ERR_lib_error_string(*self.entries.first()?)) }
    }

    /// Such as `ERR_OSSL_BAD_DECRYPT` or `ERR_SSL_WRONG_VERSION_NUMBER`.
    pub fn code(&self) -> Option<String> {
        let reason = self.reason()?.to_ascii_uppercase().replace(' ', "_");
        Some(match library_in_code(ffi::ERR_GET_LIB(self.entries[0])) {
            Some("SSL") => format!("ERR_SSL_{reason}"),
            Some(library) => format!("ERR_OSSL_{library}_{reason}"),
            None => format!("ERR_OSSL_{reason}"),
        })
    }

    fn to_object(&self, context: &mut Context) -> JsResult<JsValue> {
        let error = JsNativeError::error().with_message(self.to_string()).into_opaque(context);
        let rest: Vec<_> = self.entries.iter().skip(1).rev().map(|entry| describe(*entry)).collect();
        if !rest.is_empty() {
            error.set(JsString::from("opensslErrorStack"), rest.into_js(context)?, true, context)?;
        }
        let code = self.code().unwrap_or_else(|| "ERR_CRYPTO_OPERATION_FAILED".into());
        for (name, value) in [("library", self.library()), ("reason", self.reason()), ("code", Some(code))] {
            if let Some(value) = value {
                error.set(JsString::from(name), JsString::from(value), true, context)?;
            }
        }
        Ok(error.into())
    }
}

/// The libraries that Node names in a code, by their numbers in `err.h`.
fn library_in_code(number: c_int) -> Option<&'static str> {
    #[rustfmt::skip]
    const LIBRARIES: &[(c_int, &str)] = &[
        (2, "SYS"), (3, "BN"), (4, "RSA"), (5, "DH"), (6, "EVP"), (7, "BUF"), (8, "OBJ"), (9, "PEM"),
        (10, "DSA"), (11, "X509"), (13, "ASN1"), (14, "CONF"), (15, "CRYPTO"), (16, "EC"), (20, "SSL"),
        (32, "BIO"), (33, "PKCS7"), (34, "X509V3"), (35, "PKCS12"), (36, "RAND"), (37, "DSO"),
        (38, "ENGINE"), (39, "OCSP"), (40, "UI"), (41, "COMP"), (42, "ECDSA"), (43, "ECDH"),
        (44, "OSSL_STORE"), (45, "FIPS"), (46, "CMS"), (47, "TS"), (48, "HMAC"), (50, "CT"), (51, "ASYNC"),
        (52, "KDF"), (53, "SM2"), (128, "USER"),
    ];
    LIBRARIES.iter().find(|(known, _)| *known == number).map(|(_, name)| *name)
}

fn describe(entry: c_ulong) -> String {
    let mut text = [0; 256];
    // SAFETY: it writes at most the length given, and ends with a zero byte.
    unsafe {
        ffi::ERR_error_string_n(entry, text.as_mut_ptr(), text.len());
        ffi::text_at(text.as_ptr()).unwrap_or_default()
    }
}

impl fmt::Display for OpensslError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entries.first() {
            Some(entry) => formatter.write_str(&describe(*entry)),
            None => formatter.write_str(self.fallback),
        }
    }
}

impl From<ErrorStack> for OpensslError {
    fn from(stack: ErrorStack) -> Self {
        Self::from(&stack)
    }
}

impl From<&ErrorStack> for OpensslError {
    fn from(stack: &ErrorStack) -> Self {
        Self::of(stack.errors().iter().map(|error| error.code()).filter(|entry| *entry != 0).collect())
    }
}

impl IntoError for OpensslError {
    fn into_error(self, context: &mut Context) -> JsError {
        self.to_object(context).map_or_else(|failure| failure, JsError::from_opaque)
    }
}

/// Why an operation failed: OpenSSL's reason, or one of Node's own.
pub(crate) enum Failure {
    Openssl(OpensslError),
    Coded(CodedError),
    /// Node gives these no code.
    Plain(&'static str),
}

pub(super) type Outcome<T> = Result<T, Failure>;

impl From<OpensslError> for Failure {
    fn from(error: OpensslError) -> Self {
        Self::Openssl(error)
    }
}

impl From<ErrorStack> for Failure {
    fn from(stack: ErrorStack) -> Self {
        Self::Openssl(stack.into())
    }
}

impl From<CodedError> for Failure {
    fn from(error: CodedError) -> Self {
        Self::Coded(error)
    }
}

impl IntoError for Failure {
    fn into_error(self, context: &mut Context) -> JsError {
        match self {
            Self::Openssl(error) => error.into_error(context),
            Self::Coded(error) => {
                let error = error.into_error(context);
                // Node makes these natively, and then their text does not show the code.
                if let Some(object) = error.as_opaque().and_then(JsValue::as_object) {
                    _ = object.delete_property_or_throw(JsString::from("toString"), context);
                }
                error
            }
            Self::Plain(message) => JsNativeError::error().with_message(message).into(),
        }
    }
}

pub(super) fn operation_failed(message: &'static str) -> Failure {
    CodedError::new("ERR_CRYPTO_OPERATION_FAILED", message).into()
}

/// For a function that gives a positive number when it succeeds.
pub(super) fn check(status: c_int) -> Result<(), OpensslError> {
    if status > 0 { Ok(()) } else { Err(OpensslError::take()) }
}

/// For a function that answers a question. An entry left in the queue would be blamed on a later call.
pub(super) fn is_yes(status: c_int) -> bool {
    if status != 1 {
        OpensslError::take();
    }
    status == 1
}

/// For a function that gives a new object, or null.
///
/// # Safety
/// The caller owns `pointer`, and gives it up.
pub(super) unsafe fn own<T: ForeignType>(pointer: *mut T::CType) -> Result<T, OpensslError> {
    // SAFETY: the caller's promise.
    if pointer.is_null() { Err(OpensslError::take()) } else { Ok(unsafe { T::from_ptr(pointer) }) }
}

/// OpenSSL counts most lengths in an `int`.
pub(super) fn int_length(bytes: &[u8], name: &str) -> Result<c_int, CodedError> {
    let too_big = |_| CodedError::range_error("ERR_OUT_OF_RANGE", format!("{name} is too big"));
    c_int::try_from(bytes.len()).map_err(too_big)
}

/// A name with a zero byte in it names nothing, as the empty one does.
pub(super) fn c_name(name: &str) -> CString {
    CString::new(name).unwrap_or_default()
}
