//! Turning a string into Rust's, as every path, name and message that reaches the host is.

use crate::{JsStr, JsStrVariant};

/// An unpaired surrogate becomes U+FFFD.
pub(crate) fn lossy(text: JsStr<'_>) -> String {
    match text.variant() {
        JsStrVariant::Latin1(units) => encoding_rs::mem::decode_latin1(units).into_owned(),
        JsStrVariant::Utf16(units) => String::from_utf16_lossy(units),
    }
}
