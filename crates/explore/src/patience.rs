//! When a run counts as hung.

use std::time::{Duration, Instant};

use super::outcome::Ending;

const SHORTEST_LIMIT: Duration = Duration::from_secs(10);
/// Runs compete for the cores, and a seed runs one pool job at a time.
const PLAIN_RUNS_IN_LIMIT: u32 = 5;
/// A run that keeps computing gets this many times the limit.
const LIMITS_WHILE_COMPUTING: u32 = 6;
/// A run is computing if it used [`LEAST_WORK`] of processor time within a [`WINDOW`].
const WINDOW: Duration = Duration::from_secs(2);
const LEAST_WORK: Duration = Duration::from_millis(50);

/// How much real time a run gets.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    while_idle: Duration,
    while_computing: Duration,
    /// For how long it must have been idle to count as hung.
    quiet: Duration,
}

impl Patience {
    /// Nothing is known yet of how long the program takes, and a suite may sleep a good deal.
    pub(super) const FOR_PLAIN_RUN: Self = Self {
        while_idle: SHORTEST_LIMIT,
        while_computing: Duration::from_secs(600),
        quiet: Duration::from_secs(20),
    };

    pub(super) fn fixed(limit: Duration) -> Self {
        Self { while_idle: limit, while_computing: limit, quiet: WINDOW }
    }

    pub(super) fn scaled_from(plain_run: Duration) -> Self {
        let limit = SHORTEST_LIMIT.max(plain_run * PLAIN_RUNS_IN_LIMIT);
        Self { while_idle: limit, while_computing: limit * LIMITS_WHILE_COMPUTING, quiet: WINDOW }
    }
}

/// Watches one run.
pub(super) struct Vigil {
    patience: Patience,
    start: Instant,
    /// When the run's processor time was last read, and what it was.
    reading: (Duration, Duration),
    last_computing: Duration,
}

impl Vigil {
    pub(super) fn new(patience: Patience) -> Self {
        Self { patience, start: Instant::now(), reading: Default::default(), last_computing: Duration::ZERO }
    }

    /// How the run is to end, once it has had its time.
    pub(super) fn verdict(&mut self, processor_time: impl FnOnce() -> Duration) -> Option<Ending> {
        self.verdict_at(self.start.elapsed(), processor_time)
    }

    fn verdict_at(&mut self, elapsed: Duration, processor_time: impl FnOnce() -> Duration) -> Option<Ending> {
        let Patience { while_idle, while_computing, quiet } = self.patience;
        if elapsed >= while_computing {
            let is_fixed = while_idle == while_computing;
            return Some(if is_fixed { Ending::Hung(while_idle) } else { Ending::Endless(while_computing) });
        }
        let (read_at, before) = self.reading;
        if elapsed < read_at + WINDOW {
            return None;
        }
        self.reading = (elapsed, processor_time());
        if self.reading.1.abs_diff(before) >= LEAST_WORK {
            self.last_computing = elapsed;
        }
        (elapsed >= while_idle && elapsed >= self.last_computing + quiet).then_some(Ending::Hung(while_idle))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The second in which a run that computes for so many seconds is stopped, and how.
    fn stop(plain_run: u64, computing: u64) -> Option<(u64, bool)> {
        let mut vigil = Vigil::new(Patience::scaled_from(Duration::from_secs(plain_run)));
        (0..1000).find_map(|now| {
            let ending =
                vigil.verdict_at(Duration::from_secs(now), || Duration::from_secs(now.min(computing)))?;
            Some((now, matches!(ending, Ending::Hung(_))))
        })
    }

    #[test]
    fn a_run_is_hung_only_once_it_has_stopped_computing() {
        assert_eq!(stop(0, 1), Some((10, true)));
        assert_eq!(stop(8, 1), Some((40, true)));
        assert_eq!(stop(0, 30), Some((32, true)));
        assert_eq!(stop(0, 1000), Some((60, false)));
    }
}
