//! The loader's errors, as plain data until they are thrown.

use std::fmt::Display;
use std::path::Path;

use boa_engine::{Context, JsError, JsValue};
use coil_core::native::{CodedError, IntoError};

use super::syntax_error::ensure_frame;
use super::values::{define, text};

/// A [`CodedError`] with further properties.
#[derive(Debug)]
pub struct Failure {
    error: CodedError,
    properties: Vec<(&'static str, String)>,
}

impl From<CodedError> for Failure {
    fn from(error: CodedError) -> Self {
        Self { error, properties: Vec::new() }
    }
}

impl Failure {
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        CodedError::new(code, message).into()
    }

    pub fn type_error(code: &'static str, message: impl Into<String>) -> Self {
        CodedError::type_error(code, message).into()
    }

    pub fn code(&self) -> &str {
        self.error.code
    }

    pub fn throw(self, context: &mut Context) -> JsError {
        let error = self.error.into_error(context);
        if let Some(object) = error.as_opaque().and_then(JsValue::as_object) {
            self.properties.iter().for_each(|(name, value)| define(&object, name, text(value)));
        }
        ensure_frame(error, "node:internal/modules", context)
    }

    pub(crate) fn unknown_format(name: &str, url: impl Display) -> Self {
        CodedError::range_error(
            "ERR_UNKNOWN_MODULE_FORMAT",
            format!("Unknown module format: {name} for URL {url}"),
        )
        .into()
    }

    pub fn with(mut self, name: &'static str, value: impl Display) -> Self {
        self.properties.push((name, value.to_string()));
        self
    }

    pub(crate) fn reworded(mut self, edit: impl FnOnce(&str) -> String) -> Self {
        self.error.message = edit(&self.error.message);
        self
    }

    /// Whether a specifier led to no file, or to a folder.
    pub(crate) fn is_absence(&self) -> bool {
        matches!(self.code(), "ERR_MODULE_NOT_FOUND" | "ERR_UNSUPPORTED_DIR_IMPORT")
    }

    pub(crate) fn invalid_url(input: impl Display) -> Self {
        Self::type_error("ERR_INVALID_URL", "Invalid URL").with("input", input)
    }

    pub(crate) fn invalid_package_config(path: &Path, reason: impl Display) -> Self {
        Self::error(
            "ERR_INVALID_PACKAGE_CONFIG",
            format!("Invalid package config {}. {reason}.", path.display()),
        )
    }

    pub(crate) fn invalid_specifier(specifier: &str, reason: impl Display) -> Self {
        Self::type_error("ERR_INVALID_MODULE_SPECIFIER", format!("Invalid module \"{specifier}\" {reason}"))
    }

    pub(crate) fn unknown_builtin(specifier: &str) -> Self {
        Self::error("ERR_UNKNOWN_BUILTIN_MODULE", format!("No such built-in module: {specifier}"))
    }
}
