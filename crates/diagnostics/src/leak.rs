//! What a report needs to know of a runtime's memory. The runtime measures it and decides whether it leaks.

use std::time::Duration;

use crate::Frame;

/// A runtime's live memory over the run.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    /// Oldest first, and at most a few hundred.
    pub live: Vec<LiveBytes>,
    /// `None` if memory levelled off, or if the run was too short to tell.
    pub leak: Option<Leak>,
}

/// What one collection left alive.
#[derive(Clone, Copy, Debug)]
pub struct LiveBytes {
    /// Since the recorder started.
    pub at: Duration,
    /// The bytes that were still reachable.
    pub bytes: u64,
}

/// Live memory that keeps growing after collections.
#[derive(Clone, Debug, Default)]
pub struct Leak {
    /// How many bytes it grew by.
    pub growth: u64,
    /// How long that took.
    pub period: Duration,
    /// Where the memory that stays was allocated, in any order.
    pub allocations: Vec<Allocation>,
    /// What holds it, from a root to what leaks, in words: `["settings", "_events", "change", "[3]", "rows"]`.
    /// Empty if no path was found.
    pub path: Vec<String>,
}

/// One stack that allocated memory which stays.
#[derive(Clone, Debug, Default)]
pub struct Allocation {
    /// Innermost first, with the positions of the code that ran. The report applies source maps.
    pub stack: Vec<Frame>,
    /// How many of its bytes are still alive.
    pub bytes: u64,
}
