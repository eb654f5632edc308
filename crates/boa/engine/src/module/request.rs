//! What an import asks for.

use crate::JsString;

/// One `key: "value"` after `with`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ImportAttribute(pub(super) JsString, pub(super) JsString);

impl ImportAttribute {
    /// What is before the colon.
    #[must_use]
    pub fn key(&self) -> &JsString {
        &self.0
    }

    /// What is after it.
    #[must_use]
    pub fn value(&self) -> &JsString {
        &self.1
    }
}

/// A specifier and its attributes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ModuleRequest {
    specifier: JsString,
    attributes: Vec<ImportAttribute>,
}

impl ModuleRequest {
    pub(super) fn new(specifier: JsString, mut attributes: Vec<ImportAttribute>) -> Self {
        attributes.sort_by(|left, right| left.0.cmp(&right.0));
        Self { specifier, attributes }
    }

    /// The string after `from`.
    #[must_use]
    pub fn specifier(&self) -> &JsString {
        &self.specifier
    }

    /// Sorted by key.
    #[must_use]
    pub fn attributes(&self) -> &[ImportAttribute] {
        &self.attributes
    }
}

impl From<&coil_compiler::Request> for ModuleRequest {
    fn from(request: &coil_compiler::Request) -> Self {
        let attributes = request.attributes.iter().cloned().map(|(key, value)| ImportAttribute(key, value));
        Self::new(request.specifier.clone(), attributes.collect())
    }
}
