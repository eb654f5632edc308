//! What the core needs from the layers above it.

use crate::native::{Context, Define, JsResult};

/// Given to [`Instance::new`](crate::instance::Instance::new) by the crate that knows the `node:` modules.
pub struct Hooks {
    /// The module that JavaScript imports as `native:<name>`.
    pub find_native: fn(name: &str) -> Option<Define>,
    /// Fills the global object of a new runtime.
    pub install_globals: fn(&mut Context) -> JsResult<()>,
    /// Emits `exit` for an uncaught error, and returns the exit code.
    pub announce_crash: fn(&mut Context) -> i32,
    /// What the report says of the runtime's memory, if that is watched.
    pub measure_memory: fn(&Context) -> Option<coil_diagnostics::Memory>,
    /// Writes what `--heap-prof` has recorded so far, if that is on.
    pub write_heap_profile: fn(&Context),
}
