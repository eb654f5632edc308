//! One stretch in which the loop cannot turn: a callback, and the ticks and microtasks after it.

use std::collections::HashMap;
use std::fmt::Write;
use std::time::Duration;

use crate::frame::mention;
use crate::{Frame, Site, milliseconds};

/// Fewer tasks than this are a callback's own continuations, not a queue that refills itself.
const STARVING_TASKS: u64 = 100;
const MAX_SUSPECTS: usize = 64;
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

/// One of the program's functions that was seen running.
#[derive(Default)]
struct Suspect {
    /// A stack from its busiest line, innermost first.
    stack: Vec<Frame>,
    samples: u32,
    samples_by_line: HashMap<u32, u32>,
    samples_of_busiest_line: u32,
}

impl Suspect {
    fn note_sample(&mut self, line: u32, stack: &[Frame]) {
        self.samples += 1;
        let samples_of_line = self.samples_by_line.entry(line).or_default();
        *samples_of_line += 1;
        if *samples_of_line >= self.samples_of_busiest_line {
            self.samples_of_busiest_line = *samples_of_line;
            stack.clone_into(&mut self.stack);
        }
    }
}

fn culprit_of(stack: &[Frame]) -> Option<&Frame> {
    stack.iter().find(|frame| frame.is_users())
}

pub(crate) struct Stretch {
    pub(crate) phase: &'static str,
    pub(crate) kind: &'static str,
    pub(crate) scheduled_at: Site,
    pub(crate) start: Duration,
    pub(crate) was_reported: bool,
    /// While code is being loaded, the stretch does not grow.
    pub(crate) loading_since: Option<Duration>,
    task_start: Duration,
    longest_task: Duration,
    ticks: u64,
    microtasks: u64,
    suspects: Vec<Suspect>,
}

/// What held the loop.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Hold {
    /// The queue that starved the loop, or `None` for one long callback.
    pub(crate) queue: Option<Queue>,
    pub(crate) kind: &'static str,
    /// The function's name and file. A line would split one cause into many.
    pub(crate) function: Option<(String, String)>,
}

impl Stretch {
    pub(crate) fn new(phase: &'static str, kind: &'static str, scheduled_at: Site, now: Duration) -> Self {
        Self {
            phase,
            kind,
            scheduled_at,
            start: now,
            was_reported: false,
            loading_since: None,
            task_start: now,
            longest_task: Duration::ZERO,
            ticks: 0,
            microtasks: 0,
            suspects: Vec::new(),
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

    pub(crate) fn note_sample(&mut self, stack: &[Frame]) {
        let Some(culprit) = culprit_of(stack) else { return };
        let is_same = |suspect: &&mut Suspect| {
            culprit_of(&suspect.stack)
                .is_some_and(|it| it.function == culprit.function && it.file == culprit.file)
        };
        if let Some(suspect) = self.suspects.iter_mut().find(is_same) {
            suspect.note_sample(culprit.line, stack);
        } else if self.suspects.len() < MAX_SUSPECTS {
            self.suspects.push_mut(Suspect::default()).note_sample(culprit.line, stack);
        }
    }

    fn stack(&self) -> &[Frame] {
        self.suspects.iter().max_by_key(|suspect| suspect.samples).map_or(&[], |suspect| &suspect.stack)
    }

    /// The program's function that was most often running.
    pub(crate) fn culprit(&self) -> Option<&Frame> {
        culprit_of(self.stack())
    }

    pub(crate) fn length(&self, now: Duration) -> Duration {
        self.loading_since.unwrap_or(now).saturating_sub(self.start)
    }

    pub(crate) fn hold(&self, now: Duration) -> Hold {
        let longest_task = self.longest_task.max(now.saturating_sub(self.task_start));
        let is_starved =
            self.ticks + self.microtasks >= STARVING_TASKS && longest_task * 2 < self.length(now);
        let busier = if self.ticks >= self.microtasks { Queue::NextTick } else { Queue::Microtask };
        let function = self.culprit().map(|frame| (frame.function.clone(), frame.file.clone()));
        Hold { queue: is_starved.then_some(busier), kind: self.kind, function }
    }

    /// The warning for this stretch.
    pub(crate) fn describe(&self, now: Duration, is_over: bool) -> String {
        let (phase, kind) = (self.phase, self.kind);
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
                self.culprit().map(|culprit| format!("\n  {culprit} keeps refilling it")).unwrap_or_default(),
            ),
        };
        if self.stack().is_empty() {
            text += "\n  It is inside one native call or a garbage collection.";
        }
        for frame in self.stack().iter().take(FRAMES_SHOWN) {
            _ = write!(text, "\n    at {frame}");
        }
        text + &mention("\n  scheduled at ", &self.scheduled_at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_culprit_is_the_busiest_line_of_the_busiest_function() {
        let mut stretch = Stretch::new("timers", "setTimeout", None, Duration::ZERO);
        for (function, line, samples) in [("hog", 1, 1), ("other", 9, 4), ("hog", 2, 3), ("hog", 3, 2)] {
            let frame = Frame { function: function.into(), file: "main.js".into(), line, column: 1 };
            (0..samples).for_each(|_| stretch.note_sample(&[Frame::label("now"), frame.clone()]));
        }
        assert_eq!(stretch.culprit().unwrap().to_string(), "hog (main.js:2:1)");
    }
}
