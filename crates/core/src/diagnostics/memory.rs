//! What a runtime tells the report about its memory.

use boa_engine::Context;
use coil_diagnostics::Memory;

use crate::context::ContextExt;

/// Runs on the runtime's thread each time its part of a report is made: at its end, and on a signal, when a script
/// may be on the stack. With `None` the report says that memory was not watched.
pub(super) fn for_report(context: &Context) -> Option<Memory> {
    (context.core().hooks.measure_memory)(context)
}

/// `--heap-prof`, on the same occasions.
pub(super) fn write_profile(context: &Context) {
    (context.core().hooks.write_heap_profile)(context);
}
