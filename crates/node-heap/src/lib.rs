//! `native:heap`: heap snapshots and heap profiles, and the search for leaks. See `docs/memory.md`.
//!
//! This crate is a part of `coiljs`, and has no stable API of its own.

mod files;
pub mod leak;
mod profile;
mod sampling;
mod snapshot;
mod worker;

use std::rc::Rc;

use coil_core::SetupError;
use coil_core::native::{Context, ContextExt, Exports, JsObject, JsResult};

pub use files::write_flagged_profile;
use profile::{start_profile, stop_profile};
use snapshot::Spool;
pub use worker::{Answer, answer};

/// Starts what the flags ask for, before any script runs.
pub fn start_from_flags(context: &mut Context) -> Result<(), SetupError> {
    if coil_core::diagnostics::is_reporting(context) {
        leak::watch(context);
    }
    files::start_from_flags(context)
}

/// Declares `native:heap`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    let settings = exports.context.settings();
    exports.value("hasMemoryLimit", settings.memory_limit.is_some() || settings.memory.is_some());
    exports.function("snapshotName", [], |context: &mut Context| files::snapshot_name(context));
    exports.function("writeSnapshot", ["path"], files::write_snapshot);
    exports.function("writeSnapshotForSignal", [], files::write_snapshot_for_signal);
    exports.function("snapshotNearLimit", [], files::snapshot_near_limit);
    exports.function("spoolSnapshot", ["timeline"], |timeline: Option<Vec<u64>>, context: &mut Context| {
        context.release_temporaries();
        Spool::of_heap(&timeline.unwrap_or_default(), context).map(Rc::new)
    });
    exports.function("readSpool", ["spool", "length"], Spool::read);

    exports.function("countObjects", ["lastIds"], snapshot::count_objects);
    exports.function("idOfObject", ["object"], |object: JsObject, context: &mut Context| {
        snapshot::id_of(&object, context)
    });
    exports.function("objectWithId", ["id"], snapshot::object_with_id);

    exports.function("startProfile", ["interval", "keepsFreed"], start_profile);
    exports.function("readProfile", ["profile"], |number: u32, context: &mut Context| {
        profile::read_profile(number, context)
    });
    exports.function("stopProfile", ["profile"], |number: u32, context: &mut Context| {
        stop_profile(number, context)
    });
    Ok(())
}
