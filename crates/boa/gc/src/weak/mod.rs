//! References and maps that do not keep their targets alive.

mod keys;
mod map;
mod reference;

pub(crate) use keys::{evict, finalize_entries_of_key, show_entries_of_key, trace_entries};
pub use map::{Ephemeron, WeakMap};
pub(crate) use reference::cut_anchor;
pub use reference::{WeakErased, WeakGc};

/// Gives back the room in the thread's side tables, where most of it is unused.
pub(crate) fn shrink_tables() {
    keys::shrink();
    reference::shrink();
}
