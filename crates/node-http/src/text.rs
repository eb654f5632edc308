//! Header text. On the wire it is bytes, and in JavaScript one character stands for each.

use std::borrow::Cow;

use boa_engine::string::{JsStr, JsStrVariant};
use coil_core::native::JsString;

pub(super) fn from_bytes(bytes: &[u8]) -> JsString {
    JsString::from(JsStr::latin1(bytes))
}

/// `None` if a character does not fit in a byte.
#[inline]
pub(super) fn bytes(text: &JsString) -> Option<Cow<'_, [u8]>> {
    match text.variant() {
        JsStrVariant::Latin1(bytes) => Some(Cow::Borrowed(bytes)),
        JsStrVariant::Utf16(units) => units.iter().map(|&unit| u8::try_from(unit).ok()).collect(),
    }
}

pub(super) fn token(text: &JsString) -> Option<Cow<'_, [u8]>> {
    bytes(text).filter(|bytes| coil_http::is_token(bytes))
}

pub(super) fn field_value(text: &JsString) -> Option<Cow<'_, [u8]>> {
    bytes(text).filter(|bytes| coil_http::is_field_value(bytes))
}
