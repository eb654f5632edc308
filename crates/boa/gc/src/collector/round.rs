//! Finds cycles among old values, in steps between which the program runs.
//!
//! A round counts and marks the whole heap as a trial does. With no write barrier its result is only a guess, so
//! what it leaves unmarked is merely suspect, and real trials decide. But garbage does not change. So whatever was
//! garbage when the round began is counted exactly, is never marked, and is freed by the end.

use std::{mem, ops::Range};

use super::{tally::Tallies, trial::Trial};
use crate::{
    GcErased, Tracer, accounting, allocated_bytes,
    header::{Colour, KEY, Raw, TABLE},
    memory::Walk,
    weak,
};

/// The work of calling a value's `trace`, beside that of its handles.
const TRACE_WORK: usize = 4;
/// The work of trying and freeing one suspect.
const TRIAL_WORK: usize = 12;
/// The work of following a handle of a wide value, which is likely to miss the cache.
const MISS_WORK: usize = 4;
/// A wide value is traced in parts. If it must pass over all its handles for each, there are this many at most.
const MAX_PARTS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Tallies the handles between old values.
    Count,
    /// Paints what seems to be reachable.
    Mark,
    /// Clears the tallies of many suspects, to count and mark once more among them alone. That finds a structure
    /// whose handle the program moved behind the marker's back, which would otherwise make a long trial.
    Recount,
    /// Sorts the rest into batches. A batch has all the suspects that its members reach and no earlier one has.
    Gather,
    /// Tries the batches from last to first, so that each is tried after the garbage that points into it is gone.
    Try,
}

/// Some of a value's handles, which are still to be followed.
struct Part {
    value: GcErased,
    first: u32,
    len: u32,
}

pub(super) struct Round {
    phase: Phase,
    /// The colour of the old values that this round has not marked or gathered.
    unseen: Colour,
    /// About how many values were counted and not marked.
    suspects: usize,
    has_recounted: bool,
    walk: Walk,
    pending: Vec<Part>,
    batch: Vec<GcErased>,
    batches: Vec<Vec<GcErased>>,
    tracer: Tracer,
    tallies: Tallies,
    /// The thread's bytes when the round began.
    pub(super) initial_bytes: usize,
}

impl Round {
    pub(super) fn new(unseen: Colour) -> Self {
        accounting::begin_measuring();
        Self {
            phase: Phase::Count,
            unseen,
            suspects: 0,
            has_recounted: false,
            walk: Walk::default(),
            pending: Vec::new(),
            batch: Vec::new(),
            batches: Vec::new(),
            tracer: Tracer::new(),
            tallies: Tallies::new(),
            initial_bytes: allocated_bytes(),
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.phase == Phase::Try && self.batches.is_empty()
    }

    /// Does about `budget` units of work. Releases must be postponed.
    pub(super) fn step(&mut self, budget: usize) {
        let width = (budget / 2 / MISS_WORK).clamp(1, u32::MAX as usize);
        let mut work = 0;
        while work < budget && self.phase != Phase::Try {
            work += match self.pending.pop() {
                Some(Part { value, first, len }) => {
                    let (first, len) = (first as usize, width.max(len as usize));
                    self.follow(value.0, first..first + len)
                }
                None => self.walk_on(budget, width),
            };
        }
        if work < budget / 2
            && let Some(batch) = self.batches.pop()
        {
            let mut trial = Trial::new(self.unseen.other_old(), false);
            batch.into_iter().for_each(|suspect| trial.add(suspect));
            trial.run();
        }
    }

    /// Deals with the next value that the phase is after, and returns the work done.
    #[inline(always)]
    fn walk_on(&mut self, budget: usize, width: usize) -> usize {
        if self.batch.len() > budget / TRIAL_WORK {
            self.batches.push(mem::take(&mut self.batch));
        }
        let (unseen, seen) = (self.unseen, self.unseen.other_old());
        let (phase, tallies) = (self.phase, &self.tallies);
        let is_wanted = |value: Raw| {
            if value.colour() == Colour::YOUNG {
                // A collection ran while it was being made, and so the young ones have missed it.
                value.paint(seen);
            }
            match phase {
                _ if value.colour() != unseen => false,
                Phase::Mark => tallies.is_root(value, 0),
                Phase::Recount => {
                    value.paint(unseen);
                    false
                }
                _ => true,
            }
        };
        let Some((cells, found)) = self.walk.advance(is_wanted) else {
            self.end_phase(budget);
            return 1;
        };
        match found {
            Some(value) if phase == Phase::Count => {
                self.suspects += 1;
                return cells + self.follow(value, 0..width);
            }
            Some(value) => self.reach(value),
            None => {}
        }
        cells
    }

    fn end_phase(&mut self, budget: usize) {
        self.walk = Walk::default();
        self.phase = match self.phase {
            Phase::Count => Phase::Mark,
            Phase::Mark if self.suspects > budget / TRIAL_WORK && !self.has_recounted => Phase::Recount,
            Phase::Mark => Phase::Gather,
            Phase::Recount => {
                self.has_recounted = true;
                Phase::Count
            }
            Phase::Gather | Phase::Try => Phase::Try,
        };
        if !self.batch.is_empty() {
            self.batches.push(mem::take(&mut self.batch));
        }
    }

    #[inline(always)]
    fn reach(&mut self, value: Raw) {
        value.paint(self.unseen.other_old());
        self.suspects = self.suspects.saturating_sub(1);
        self.pending.push(Part { value: GcErased::hold(value), first: 0, len: 0 });
        if self.phase == Phase::Gather {
            self.batch.push(GcErased::hold(value));
        }
    }

    /// Counts or reaches the targets of the handles in `window`, and returns the work done.
    #[inline(always)]
    fn follow(&mut self, value: Raw, window: Range<usize>) -> usize {
        let total = self.gather(value, window.clone());
        let passed = total - self.tracer.skipped;
        if total > window.end
            && let (Ok(first), Ok(len)) = (window.end.try_into(), (passed / MAX_PARTS).try_into())
        {
            self.pending.push(Part { value: GcErased::hold(value), first, len });
        }
        for index in 0..self.tracer.found.len() {
            let target = self.tracer.found[index];
            if target.colour() != self.unseen {
            } else if self.phase == Phase::Count {
                self.tallies.add(target);
            } else {
                self.reach(target);
            }
        }
        let each = if total > window.len() { MISS_WORK } else { 1 };
        TRACE_WORK + self.tracer.found.len() * each + passed / 2
    }

    /// Fills the tracer with the handles and weak entries in `window`, and returns how many there are in all.
    #[inline(always)]
    fn gather(&mut self, value: Raw, window: Range<usize>) -> usize {
        let (phase, unseen) = (self.phase, self.unseen);
        let mut gather = || self.tracer.gather(value, window.clone());
        let is_measured = phase == Phase::Mark && window.start == 0;
        let handles = if is_measured { accounting::measuring(value, false, gather) } else { gather() };
        if !value.has(KEY | TABLE) {
            return handles;
        }
        let is_followed = |other: Raw| match phase {
            // An entry is counted once: with its key if that is unseen, or else with its table.
            Phase::Count => value.has(KEY) || other.colour() != unseen,
            Phase::Mark => other.colour() != unseen,
            _ => true,
        };
        let skipped = self.tracer.skipped;
        let total = handles.max(weak::trace_entries(value, window, &is_followed, &mut self.tracer));
        self.tracer.skipped = skipped + total - handles;
        total
    }
}
