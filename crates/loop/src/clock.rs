//! Where time comes from.

use std::cell::Cell;
use std::time::{Duration, Instant, SystemTime};

/// The one source of time for a loop and for the program that runs on it.
pub trait Clock {
    /// The time since the clock was made. It never goes back.
    fn now(&self) -> Duration;

    /// The calendar time, since the Unix epoch.
    fn wall_time(&self) -> Duration;

    /// How often it has been read, if it counts that. Diagnostics tell a busy wait by it.
    fn reads(&self) -> u64 {
        0
    }
}

/// The machine's own time.
#[derive(Debug)]
pub struct SystemClock {
    origin: Instant,
    reads: Cell<u64>,
}

impl Default for SystemClock {
    fn default() -> Self {
        Self { origin: Instant::now(), reads: Cell::new(0) }
    }
}

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        self.reads.set(self.reads.get() + 1);
        self.origin.elapsed()
    }

    fn wall_time(&self) -> Duration {
        self.reads.set(self.reads.get() + 1);
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn reads(&self) -> u64 {
        self.reads.get()
    }
}
