//! The entry type.

use super::Builder;
use crate::instance::Instance;

/// A JavaScript engine with Node's modules and an event loop.
pub struct Runtime {
    pub(super) instance: Instance,
}

impl Runtime {
    /// Starts setting a runtime up.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Does what `node` does with the flags and arguments, and returns the exit code.
    pub fn run_main(&mut self) -> i32 {
        super::program::run(&mut self.instance)
    }
}
