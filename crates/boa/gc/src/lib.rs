//! The published `boa_gc` crate, built with Coil's edits. See `docs/engine.md`.

#![allow(dead_code, reason = "the published source has helpers that are not used")]
#![allow(unexpected_cfgs, reason = "the published source has features that are not staged")]

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));

mod accounting;
pub mod block;
mod collector;
mod heap;
mod listing;
mod observers;
mod ref_cell;
mod room;
mod tracer;

pub use accounting::{
    ExternalBytes, Owner, Statistics, Usage, allocated_bytes, note_allocated, note_freed, note_growth,
    report_bytes, statistics,
};
pub use collector::{collect_for, force_collect};
use heap::Allocator;
pub use heap::finalizer_safe;
pub use listing::listed_values;
pub use observers::{Cause, Collection, Observer};
pub use room::GcSlice;
pub use tracer::Tracer;
