//! One stretch in which the loop cannot turn: a callback, and the ticks and microtasks after it.

use std::fmt::Write;
use std::time::Duration;

use crate::blame::{Suspect, Suspects};
use crate::place::{excerpt, mention};
use crate::{Site, milliseconds};

/// Fewer tasks than this are a callback's own continuations, not a queue that refills itself.
const STARVING_TASKS: u64 = 100;
/// A stretch that reads the clock this often is waiting for it.
const READS_OF_A_BUSY_WAIT: u64 = 500;
const FRAMES_SHOWN: usize = 10;

/// A queue that is drained before the loop goes on.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Queue {
    /// `process.nextTick`.
    NextTick,
    /// Promise reactions and `queueMicrotask`.
    Microtask,
}

impl Queue {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::NextTick => "nextTick",
            Self::Microtask => "microtask",
        }
    }
}

#[derive(Clone)]
pub(crate) struct Stretch {
    pub(crate) phase: &'static str,
    pub(crate) kind: &'static str,
    pub(crate) scheduled_at: Site,
    start: Duration,
    /// How long the thread had waited for a core, in all, when it began.
    stalled_before: Duration,
    pub(crate) was_reported: bool,
    /// While code is being loaded, the stretch does not grow.
    pub(crate) loading_since: Option<Duration>,
    /// How many requests it has carried on. One reply from a cache may answer many.
    pub(crate) requests: u32,
    pub(crate) clock_reads: u64,
    /// In microseconds.
    pub(crate) suspects: Suspects,
    sampled_at: Duration,
    task_start: Duration,
    longest_task: Duration,
    ticks: u64,
    microtasks: u64,
}

/// What held the loop.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Hold {
    /// The queue that starved the loop, or `None` for one long callback.
    pub(crate) queue: Option<Queue>,
    /// The function, or else the kind of callback. A line would split one cause into many.
    pub(crate) cause: Result<u64, &'static str>,
}

impl Stretch {
    pub(crate) fn new(
        phase: &'static str,
        kind: &'static str,
        scheduled_at: Site,
        now: Duration,
        stalled: Duration,
    ) -> Self {
        Self {
            phase,
            kind,
            scheduled_at,
            start: now,
            stalled_before: stalled,
            was_reported: false,
            loading_since: None,
            requests: 0,
            clock_reads: 0,
            suspects: Suspects::default(),
            sampled_at: now,
            task_start: now,
            longest_task: Duration::ZERO,
            ticks: 0,
            microtasks: 0,
        }
    }

    pub(crate) fn begin_task(&mut self, queue: Queue, now: Duration) {
        self.longest_task = self.longest_task.max(now.saturating_sub(self.task_start));
        self.task_start = now;
        match queue {
            Queue::NextTick => self.ticks += 1,
            Queue::Microtask => self.microtasks += 1,
        }
    }

    /// Takes `time` that the program is not to blame for out of the stretch.
    pub(crate) fn excuse(&mut self, time: Duration, now: Duration) {
        self.start = now.min(self.start + time);
        self.task_start = now.min(self.task_start + time);
    }

    /// Keeps `time` from counting towards the next sample.
    pub(crate) fn skip_sampling(&mut self, time: Duration, now: Duration) {
        self.sampled_at = now.min(self.sampled_at + time);
    }

    /// The part of the stretch that a sample stands for.
    pub(crate) fn take_unsampled(&mut self, now: Duration) -> Duration {
        now.saturating_sub(std::mem::replace(&mut self.sampled_at, now))
    }

    pub(crate) fn length(&self, now: Duration) -> Duration {
        self.loading_since.unwrap_or(now).saturating_sub(self.start)
    }

    /// Its length on a machine that had a core for it. A busy wait is as long on any.
    pub(crate) fn own_length(&self, now: Duration, stalled: Duration) -> Duration {
        if self.clock_reads >= READS_OF_A_BUSY_WAIT {
            return self.length(now);
        }
        self.length(now).saturating_sub(stalled.saturating_sub(self.stalled_before))
    }

    pub(crate) fn hold(&self, now: Duration) -> Hold {
        let longest_task = self.longest_task.max(now.saturating_sub(self.task_start));
        let is_starved =
            self.ticks + self.microtasks >= STARVING_TASKS && longest_task * 2 < self.length(now);
        let busier = if self.ticks >= self.microtasks { Queue::NextTick } else { Queue::Microtask };
        Hold {
            queue: is_starved.then_some(busier),
            cause: self.suspects.worst().map(Suspect::function).ok_or(self.kind),
        }
    }

    /// Its busiest function, or else what is known of the callback.
    pub(crate) fn name(&self) -> String {
        let fallback =
            || format!("a {} callback{}", self.kind, mention(" scheduled at ", &self.scheduled_at));
        self.suspects.worst().map_or_else(fallback, |suspect| suspect.blame().to_string())
    }

    /// The warning for this stretch.
    pub(crate) fn describe(&self, now: Duration, is_over: bool) -> String {
        let (phase, kind, suspect) = (self.phase, self.kind, self.suspects.worst());
        let length =
            format!("{:.0} ms{}", milliseconds(self.length(now)), if is_over { "" } else { " so far" });
        let mut text = match self.hold(now).queue {
            None => format!(
                "the event loop is blocked in the {phase} phase for {length}, by one long callback ({kind})"
            ),
            Some(queue) => format!(
                "the event loop is starved in the {phase} phase for {length}: the {} queue has run {} callbacks without emptying{}",
                queue.name(),
                self.ticks.max(self.microtasks),
                suspect
                    .map(|it| format!("\n  {} keeps refilling it", it.blame().function.frame))
                    .unwrap_or_default(),
            ),
        };
        match suspect {
            Some(suspect) => {
                excerpt(suspect.stack(), FRAMES_SHOWN)
                    .iter()
                    .for_each(|frame| _ = write!(text, "\n    at {frame}"));
            }
            None => text += "\n  No function of the program has been seen in it.",
        }
        text + &mention("\n  scheduled at ", &self.scheduled_at)
    }
}
