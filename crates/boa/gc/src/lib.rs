//! The engine's heap: counted handles, and a collector for the cycles that counting leaves.
//!
//! Each thread has a heap of its own. `docs/engine/heap.md` explains the design.

extern crate self as boa_gc;

/// Defines a function that returns this thread's instance of a type.
///
/// The instance is never dropped, so it is there for every handle, however late in the thread's life that goes.
macro_rules! per_thread {
    ($visibility:vis fn $name:ident() -> $type:ty = $initial:expr) => {
        #[inline(always)]
        $visibility fn $name() -> &'static $type {
            use std::mem::ManuallyDrop;
            thread_local!(static INSTANCE: ManuallyDrop<$type> = const { ManuallyDrop::new($initial) });
            let instance = INSTANCE.with(|instance| std::ptr::from_ref::<$type>(instance));
            // SAFETY: it lasts as long as the thread. It is made of cells, so no reference can leave the thread.
            unsafe { &*instance }
        }
    };
}

mod accounting;
pub mod block;
mod cell;
mod collector;
mod erased;
mod gc;
mod header;
pub mod inspect;
mod kind;
mod memory;
mod observers;
mod release;
mod sampling;
mod slice;
mod stress;
mod thread;
mod trace;
mod weak;

pub use accounting::{
    ExternalBytes, HeapBytes, Owner, Usage, allocated_bytes, note_allocated, note_freed, note_growth,
    note_list, report_bytes,
};
pub use boa_macros::{Finalize, Trace};
pub use cell::{GcRef, GcRefCell, GcRefMut};
pub use collector::{collect_for, finalizer_safe, force_collect};
pub use erased::{GcErased, listed_values};
pub use gc::{Gc, GcBox};
pub use observers::{Cause, Collection, Extent, Observer, Statistics, statistics};
pub use sampling::{Allocation, AllocationId, Sampler};
pub use slice::GcSlice;
pub use stress::Stress;
pub use trace::{Finalize, Items, Trace, Tracer};
pub use weak::{Ephemeron, WeakErased, WeakGc, WeakMap};

/// How far a value that is aligned to 8 bytes is from what its handles point at.
pub const HEADER_BYTES: usize = size_of::<header::Header>();
