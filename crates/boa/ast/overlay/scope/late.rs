//! Bindings whose state only the running program knows.

use boa_string::JsString;

use super::{BindingFlags, Scope};

impl Scope {
    /// Notes that code from here on can run although the declaration of `name` has not, as in a later `case`.
    ///
    /// Such a use makes the binding escape, since a register cannot tell that it is uninitialised.
    pub(crate) fn may_be_skipped(&self, name: &JsString) {
        if let Some(binding) = self.inner.bindings.borrow_mut().named_mut(name) {
            binding.flags.insert(BindingFlags::SKIPPABLE);
        }
    }

    /// Notes that any binding that is added from now on is one of `eval`'s.
    pub(crate) fn open_to_eval(&self) {
        self.inner.declared.set(Some(self.num_declared()));
    }

    /// How many bindings an environment for this scope starts with.
    #[must_use]
    #[inline]
    pub fn num_declared(&self) -> u32 {
        self.inner.declared.get().unwrap_or_else(|| self.num_bindings_non_local())
    }
}
