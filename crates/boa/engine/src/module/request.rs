//! What an import asks for.

use super::Module;
use crate::{JsResult, JsString, js_error};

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
    is_source: bool,
}

impl ModuleRequest {
    pub(super) fn new(specifier: JsString, mut attributes: Vec<ImportAttribute>, is_source: bool) -> Self {
        attributes.sort_by(|left, right| left.0.cmp(&right.0));
        Self { specifier, attributes, is_source }
    }

    /// Whether it is an `import source`, which only a [`Module::from_source_object`] can answer.
    #[must_use]
    pub fn is_source(&self) -> bool {
        self.is_source
    }

    pub(super) fn check_answer(&self, module: &Module) -> JsResult<()> {
        if self.is_source && !module.holds_source_object() {
            let specifier = self.specifier.display_lossy();
            return Err(
                js_error!(SyntaxError: "Source phase import object is not defined for module '{}'", specifier),
            );
        }
        Ok(())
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
        Self::new(request.specifier.clone(), attributes.collect(), request.is_source)
    }
}
