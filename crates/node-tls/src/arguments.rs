//! The types of argument that OpenSSL needs checked or wiped.

use coil_core::native::{Context, FromArg, JsResult, JsValue, OwnedBytes, invalid_arg_value};
use zeroize::Zeroizing;

/// A string that C can take whole. The `openssl` crate panics at any other.
pub(crate) struct CText(pub(crate) String);

impl FromArg for CText {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let text = String::from_arg(value, name, context)?;
        if text.contains('\0') {
            return Err(invalid_arg_value(name, value, "must be a string without null bytes", context));
        }
        Ok(Self(text))
    }
}

/// Bytes that are wiped when dropped.
pub(crate) struct Secret(pub(crate) Zeroizing<Vec<u8>>);

impl FromArg for Secret {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        OwnedBytes::from_arg(value, name, context).map(|bytes| Self(bytes.0.into()))
    }
}
