//! The long-lived values that a program's functions work on: their modules' variables, and their `this`.
//!
//! When a server closes, all that it has leaked becomes garbage just before its report or profile is made.
//! These weak references let those take such values back, and so see the heap as it was while the program ran.

use std::collections::hash_map::Entry;
use std::ptr::NonNull;

use boa_engine::host::heap::ScriptCall;
use boa_gc::{GcErased, WeakErased};
use coil_core::native::EventLoop;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Author, work_of};

/// The part of the loop's work for which a value must have been in use, and how late in that it was last used.
const IN_USE_FOR: f64 = 0.3;
const IN_USE_UNTIL: f64 = 0.75;

struct Holder {
    value: WeakErased,
    first_seen: u64,
    last_seen: u64,
}

pub(crate) struct Holders {
    event_loop: EventLoop,
    by_address: FxHashMap<NonNull<()>, Holder>,
    /// Only the first call of each function adds any, since a weak reference makes its value wait for a collection.
    authors: FxHashSet<Author>,
}

impl Holders {
    pub(super) fn new(event_loop: EventLoop) -> Self {
        Self { event_loop, by_address: FxHashMap::default(), authors: FxHashSet::default() }
    }

    pub(super) fn saw_call(&mut self, call: &ScriptCall<'_>, author: Author) {
        let (is_first, work) = (self.authors.insert(author), work_of(&self.event_loop));
        for value in [call.outermost_scope(), call.receiver()].into_iter().flatten() {
            let holder = || Holder { value: WeakErased::new(&value), first_seen: work, last_seen: work };
            match self.by_address.entry(value.address()) {
                Entry::Occupied(mut known) if known.get().value.upgrade().is_some() => {
                    known.get_mut().last_seen = work;
                }
                entry if is_first => _ = entry.insert_entry(holder()),
                _ => {}
            }
        }
    }

    /// Those that were in use for much of the run so far, and until near its end.
    pub(super) fn take_back(&self) -> Vec<GcErased> {
        let work = work_of(&self.event_loop);
        let is_lasting = |holder: &&Holder| {
            (holder.last_seen - holder.first_seen) as f64 >= IN_USE_FOR * work as f64
                && holder.last_seen as f64 >= IN_USE_UNTIL * work as f64
        };
        self.by_address.values().filter(is_lasting).filter_map(|holder| holder.value.upgrade()).collect()
    }
}
