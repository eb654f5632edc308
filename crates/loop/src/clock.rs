//! Where time comes from.

use std::time::{Duration, Instant, SystemTime};

/// The one source of time for a loop and for the program that runs on it.
pub trait Clock {
    /// The time since the clock was made. It never goes back.
    fn now(&self) -> Duration;

    /// The calendar time, since the Unix epoch.
    fn wall_time(&self) -> Duration;
}

/// The machine's own time.
#[derive(Debug)]
pub struct SystemClock(Instant);

impl Default for SystemClock {
    fn default() -> Self {
        Self(Instant::now())
    }
}

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }

    fn wall_time(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }
}
