//! How much of its time a loop spends asleep, in a form that other threads can read.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A view of one loop's idle and active time, in real time. A clone is the same view.
#[derive(Clone, Debug, Default)]
pub struct Utilization(Arc<Mutex<Times>>);

#[derive(Debug, Default)]
struct Times {
    started: Option<Instant>,
    idle: Duration,
    asleep_since: Option<Instant>,
}

impl Utilization {
    /// The time spent asleep and the time spent awake since the loop started, up to this moment.
    pub fn idle_and_active(&self) -> (Duration, Duration) {
        let (times, now) = (self.times(), Instant::now());
        let since = |moment: Option<Instant>| moment.map_or(Duration::ZERO, |moment| now - moment);
        let idle = times.idle + since(times.asleep_since);
        (idle, since(times.started).saturating_sub(idle))
    }

    pub(crate) fn start(&self) {
        self.times().started.get_or_insert_with(Instant::now);
    }

    pub(crate) fn fall_asleep(&self) {
        self.times().asleep_since = Some(Instant::now());
    }

    pub(crate) fn wake_up(&self) {
        let times = &mut *self.times();
        times.idle += times.asleep_since.take().map_or(Duration::ZERO, |since| since.elapsed());
    }

    fn times(&self) -> MutexGuard<'_, Times> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
