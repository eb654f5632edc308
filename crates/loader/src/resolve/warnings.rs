//! Deprecation warnings that lookups raise, held until there is a context to emit them in.

use std::cell::RefCell;

use boa_engine::{Context, JsResult};
use coil_core::process;

use super::super::values::{call_method, text};

#[derive(Default)]
pub(crate) struct Warnings(RefCell<Vec<(&'static str, String)>>);

impl Warnings {
    /// A lookup that is tried again warns once.
    pub(super) fn add(&self, code: &'static str, message: String) {
        let (warning, mut held) = ((code, message), self.0.borrow_mut());
        if !held.contains(&warning) {
            held.push(warning);
        }
    }

    pub fn emit(&self, context: &mut Context) -> JsResult<()> {
        for (code, message) in self.0.take() {
            let arguments = [&message, "DeprecationWarning", code].map(text);
            call_method(&process::object(context).into(), "emitWarning", &arguments, context)?;
        }
        Ok(())
    }
}
