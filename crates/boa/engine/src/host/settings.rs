//! Ways in which a host can change how a context's code behaves.

use crate::{Context, JsObject, JsSymbol};

impl Context {
    /// From now on, the executor is given each promise job in the realm of the function that it will call.
    pub fn queue_jobs_by_realm(&mut self) {
        self.vm.queues_jobs_by_realm = true;
    }

    /// From now on, [`compile_script`](super::compile_script) takes every script for strict code.
    pub fn make_scripts_strict(&mut self) {
        self.vm.has_strict_scripts = true;
    }

    /// Code whose path starts so is the host's. It does not see the global `let`, `const` and `class` of
    /// scripts, and its `for…of` and patterns walk an array whatever they do to `Array.prototype`.
    pub fn set_library_prefix(&mut self, prefix: &'static str) {
        self.vm.library_prefix = Some(prefix);
    }

    pub(crate) fn is_library_running(&self) -> bool {
        let has_prefix = || {
            let frame = self.vm.trace().next()?;
            Some(frame.code()?.unit.path.as_deref()?.to_str()?.starts_with(self.vm.library_prefix?))
        };
        has_prefix() == Some(true)
    }

    /// Whether the running code is the host's, and `object` is an array with no iteration of its own.
    #[cold]
    pub(crate) fn is_library_iterating(&self, object: &JsObject) -> bool {
        object.prototype() == Some(self.intrinsics().constructors().array().prototype())
            && !object.borrow().properties().contains_key(&JsSymbol::iterator().into())
            && self.is_library_running()
    }
}
