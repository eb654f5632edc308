//! The long stretches of a run, by what caused them.

use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::blame::{Suspect, Suspects};
use crate::causes::{Causes, Tally};
use crate::stretch::{Hold, Stretch};

/// A stretch this long counts towards the verdict. It is a frame of video, or many requests.
pub(crate) const LONG_STRETCH: Duration = Duration::from_millis(15);

#[derive(Clone, Default)]
pub(crate) struct Holds {
    tallies: Causes<Hold>,
    /// The kind of the first callback of each.
    kinds: FxHashMap<Hold, &'static str>,
    suspects: Suspects,
}

/// One cause of long stretches.
pub(crate) struct Held<'a> {
    pub(crate) hold: &'a Hold,
    pub(crate) kind: &'static str,
    pub(crate) tally: &'a Tally,
    pub(crate) suspect: Option<&'a Suspect>,
}

impl Held<'_> {
    pub(crate) fn name(&self) -> String {
        self.suspect.map_or_else(|| self.tally.name.clone(), |suspect| suspect.blame().to_string())
    }
}

impl Holds {
    /// Counts `stretch` if it is long. `stalled` is the thread's time without a core so far.
    pub(crate) fn add(&mut self, stretch: &Stretch, now: Duration, stalled: Duration) {
        let length = stretch.own_length(now, stalled);
        if length / stretch.requests.max(1) < LONG_STRETCH {
            return;
        }
        let hold = stretch.hold(now);
        if self.tallies.add(hold.clone(), length, || stretch.name()) {
            self.kinds.insert(hold, stretch.kind);
        }
        if let Some(suspect) = stretch.suspects.worst() {
            self.suspects.merge(suspect);
        }
    }

    /// The costliest first.
    pub(crate) fn ranked(&self) -> Vec<Held<'_>> {
        let held = self.tallies.ranked().into_iter().map(|(hold, tally)| {
            let suspect = hold.cause.ok().and_then(|function| self.suspects.get(function));
            Held { hold, kind: hold.queue.map_or(self.kinds[hold], |queue| queue.name()), tally, suspect }
        });
        held.collect()
    }
}
