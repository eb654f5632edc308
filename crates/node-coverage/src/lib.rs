//! Code coverage in V8's format, for the inspector's `Profiler` domain and for `NODE_V8_COVERAGE`.
//! See `docs/coverage.md`.
//!
//! This crate is a part of `coiljs`, and has no stable API of its own.

mod files;
mod ranges;
mod recorder;
mod report;
mod source_maps;

use coil_core::native::{Context, Exports, JsResult};

pub use files::{is_writing, start_from_settings, write};
pub use recorder::{Mode, best_effort, start, stop, take};

/// Defines `native:coverage`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function(
        "startPrecise",
        ["callCount", "detailed"],
        |counts_calls: bool, has_blocks: bool, context: &mut Context| {
            start(Mode { counts_calls, has_blocks }, context)
        },
    );
    exports.function("stopPrecise", [], stop);
    exports.function("takePrecise", [], take);
    exports.function("takeBestEffort", [], |context: &mut Context| best_effort(context));
    exports.function("writeCoverage", [], write);
    exports.function("stopWriting", [], files::stop);
    exports.function("takeWithSourceMaps", [], files::take);
    Ok(())
}
