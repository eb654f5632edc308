//! How full the loop is. Time in which the machine had no core for its thread is left out.

use std::time::Duration;

use crate::share;

const SATURATED: f64 = 0.9;
/// A thread that waits for a core more than it works loses some of its rests to that.
const SATURATED_ON_A_BUSY_MACHINE: f64 = 0.97;
const WINDOW: Duration = Duration::from_millis(500);
/// With fewer, a full window is one long callback.
const FEWEST_CALLBACKS_IN_WINDOW: u64 = 20;
/// Every short script is busy from start to end.
const FEWEST_TURNS: u64 = 50;
const SHORTEST_RUN: Duration = Duration::from_millis(100);
const SHORTEST_BURST: Duration = Duration::from_secs(1);

/// A loop's running totals at one time.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    pub(crate) at: Duration,
    /// Running, or held in a blocking call.
    pub(crate) working: Duration,
    /// Waiting for events.
    pub(crate) resting: Duration,
    pub(crate) turns: u64,
    pub(crate) callbacks: u64,
}

impl Mark {
    pub(crate) fn since(self, earlier: Self) -> Self {
        Self {
            at: self.at.saturating_sub(earlier.at),
            working: self.working.saturating_sub(earlier.working),
            resting: self.resting.saturating_sub(earlier.resting),
            turns: self.turns - earlier.turns,
            callbacks: self.callbacks - earlier.callbacks,
        }
    }

    pub(crate) fn utilization(self) -> f64 {
        share(self.working, self.working + self.resting)
    }

    fn is_full(self) -> bool {
        let stalled = self.at.saturating_sub(self.working + self.resting);
        self.utilization() >= if stalled > self.working { SATURATED_ON_A_BUSY_MACHINE } else { SATURATED }
    }
}

/// Finds the periods in which the loop was full, so that a quiet hour does not hide them.
#[derive(Default)]
pub(crate) struct Load {
    /// The end of start-up.
    pub(crate) start: Mark,
    window: Mark,
    /// The length of the full windows, and the work in them.
    full: (Duration, Duration),
}

impl Load {
    pub(crate) fn starting_at(start: Mark) -> Self {
        Self { start, window: start, full: Default::default() }
    }

    pub(crate) fn advance(&mut self, now: Mark) {
        let window = now.since(self.window);
        if window.working + window.resting >= WINDOW {
            self.window = now;
            if window.is_full() && window.callbacks >= FEWEST_CALLBACKS_IN_WINDOW {
                self.full = (self.full.0 + window.working + window.resting, self.full.1 + window.working);
            }
        }
    }

    /// For how long the loop was full, if that matters. A server may answer many requests in one turn.
    pub(crate) fn saturation(&self, now: Mark, is_server: bool) -> Option<Duration> {
        let (run, (length, work)) = (now.since(self.start), self.full);
        let turns = if is_server { run.callbacks } else { run.turns };
        if run.is_full() && turns >= FEWEST_TURNS && run.working >= SHORTEST_RUN {
            return Some(run.at);
        }
        (length >= SHORTEST_BURST && work * 4 >= run.working).then_some(length)
    }
}
