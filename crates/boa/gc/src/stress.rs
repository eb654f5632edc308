//! A mode for tests, in which a mistake with a handle shows at once.

use crate::{collector::pacing, memory, thread};

/// Makes a thread collect very often.
///
/// `COIL_GC_STRESS=N` in the environment gives every thread a period of `N`, with separate allocations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stress {
    /// A young collection and a short step run each time that this many values have been made.
    pub period: usize,
    /// Whether each value and block gets an allocation of its own, which a tool such as Valgrind can watch.
    pub separate_allocations: bool,
}

impl Stress {
    /// Puts this thread under stress for the rest of its life.
    ///
    /// # Panics
    ///
    /// If the thread has already used its heap.
    pub fn apply(self) {
        assert!(thread::start_with(|| Some(self)), "stress must be applied before the thread uses its heap");
    }

    pub(crate) fn from_environment() -> Option<Self> {
        let period = std::env::var("COIL_GC_STRESS").ok()?.parse().ok()?;
        Some(Self { period, separate_allocations: true })
    }

    pub(crate) fn begin(self) {
        pacing::collect_every(self.period.max(1));
        if self.separate_allocations {
            memory::use_no_pages();
        }
    }
}
