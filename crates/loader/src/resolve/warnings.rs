//! Deprecation warnings that lookups raise, held until there is a context to emit them in.

use std::cell::RefCell;

use boa_engine::{Context, JsResult};
use coil_core::process;
use rustc_hash::FxHashSet;

use super::super::values::{call_method, text};

#[derive(Default)]
pub(crate) struct Warnings {
    held: RefCell<Vec<(&'static str, String)>>,
    topics: RefCell<FxHashSet<String>>,
}

impl Warnings {
    /// A lookup that is tried again warns once.
    pub(super) fn add(&self, code: &'static str, message: String) {
        let (warning, mut held) = ((code, message), self.held.borrow_mut());
        if !held.contains(&warning) {
            held.push(warning);
        }
    }

    /// As [`add`](Self::add), unless there has been a warning about `topic`.
    pub(super) fn add_once(&self, topic: String, code: &'static str, message: String) {
        if self.topics.borrow_mut().insert(topic) {
            self.add(code, message);
        }
    }

    pub fn emit(&self, context: &mut Context) -> JsResult<()> {
        for (code, message) in self.held.take() {
            let arguments = [&message, "DeprecationWarning", code].map(text);
            call_method(&process::object(context).into(), "emitWarning", &arguments, context)?;
        }
        Ok(())
    }
}
