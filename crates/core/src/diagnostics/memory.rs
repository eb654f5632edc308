//! What a runtime tells the report about its memory.

use boa_engine::Context;
use coil_diagnostics::Memory;

/// Runs on the runtime's thread each time its part of a report is made: at its end, and on a signal, when a script
/// may be on the stack. With `None` the report says that memory was not watched.
pub(super) fn for_report(_context: &Context) -> Option<Memory> {
    None
}
