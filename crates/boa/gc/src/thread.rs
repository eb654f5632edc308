//! The start and the end of a thread's heap.

use std::cell::Cell;

use crate::{Stress, accounting, collector, memory, release, weak};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Unused,
    Running,
    Ended,
}

thread_local! {
    static STAGE: Cell<Stage> = const { Cell::new(Stage::Unused) };
    static AT_EXIT: AtExit = const { AtExit };
}

/// Frees the thread's cycles and pages when the thread ends.
struct AtExit;

impl Drop for AtExit {
    fn drop(&mut self) {
        // With a context still alive the process is exiting, or that context collects when it is dropped.
        if !accounting::has_owners() {
            collector::force_collect();
        }
        STAGE.set(Stage::Ended);
        give_back_memory();
    }
}

/// Frees what the heap keeps for its own use. The heap still works afterwards, for destructors that run later.
pub(crate) fn give_back_memory() {
    collector::end_thread();
    weak::shrink_tables();
    release::end_thread();
    memory::end_thread();
}

/// Comes before the thread's first allocation.
#[inline]
pub(crate) fn start() {
    start_with(Stress::from_environment);
}

/// Tells whether the heap was unused until now.
#[inline]
pub(crate) fn start_with(stress: impl FnOnce() -> Option<Stress>) -> bool {
    let is_unused = STAGE.get() == Stage::Unused;
    if is_unused {
        STAGE.set(Stage::Running);
        _ = AT_EXIT.try_with(|_| ());
        stress().into_iter().for_each(Stress::begin);
    }
    is_unused
}

pub(crate) fn has_ended() -> bool {
    STAGE.get() == Stage::Ended
}
