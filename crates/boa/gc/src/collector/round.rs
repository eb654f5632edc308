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
/// A value with many handles is traced in parts. Each part passes over all of them, so there are this many at most.
const MAX_PARTS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Tallies the handles between old values.
    Count,
    /// Paints what seems to be reachable.
    Mark,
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
        let width = (budget / 2).clamp(1, u32::MAX as usize);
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

    /// Looks at the next cell, and returns the work done.
    #[inline(always)]
    fn walk_on(&mut self, budget: usize, width: usize) -> usize {
        if self.batch.len() > budget / TRIAL_WORK {
            self.batches.push(mem::take(&mut self.batch));
        }
        match self.walk.next() {
            Some(Some(value)) if value.colour() == self.unseen => match self.phase {
                Phase::Count => return self.follow(value, 0..width),
                Phase::Mark if !self.tallies.is_root(value, 0) => {}
                _ => self.reach(value),
            },
            // A collection ran while it was being made, and so the young ones have missed it.
            Some(Some(value)) if value.colour() == Colour::YOUNG => value.paint(self.unseen.other_old()),
            Some(_) => {}
            None => self.end_phase(),
        }
        1
    }

    fn end_phase(&mut self) {
        self.walk = Walk::default();
        self.phase = match self.phase {
            Phase::Count => Phase::Mark,
            Phase::Mark => Phase::Gather,
            Phase::Gather | Phase::Try => Phase::Try,
        };
        if !self.batch.is_empty() {
            self.batches.push(mem::take(&mut self.batch));
        }
    }

    #[inline(always)]
    fn reach(&mut self, value: Raw) {
        value.paint(self.unseen.other_old());
        self.pending.push(Part { value: GcErased::hold(value), first: 0, len: 0 });
        if self.phase == Phase::Gather {
            self.batch.push(GcErased::hold(value));
        }
    }

    /// Counts or reaches the targets of the handles in `window`, and returns the work done.
    #[inline(always)]
    fn follow(&mut self, value: Raw, window: Range<usize>) -> usize {
        let total = self.gather(value, window.clone());
        if total > window.end
            && let (Ok(first), Ok(len)) = (window.end.try_into(), (total / MAX_PARTS).try_into())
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
        TRACE_WORK + self.tracer.found.len() + total / 2
    }

    /// Fills the tracer with the handles and weak entries in `window`, and returns how many there are in all.
    #[inline(always)]
    fn gather(&mut self, value: Raw, window: Range<usize>) -> usize {
        let (phase, unseen) = (self.phase, self.unseen);
        let mut gather = || self.tracer.gather(value, window.clone());
        let is_measured = phase == Phase::Mark && window.start == 0;
        let handles = if is_measured { accounting::measuring(value, false, gather) } else { gather() };
        // An entry is counted once, with its key.
        if !value.has(if phase == Phase::Count { KEY } else { KEY | TABLE }) {
            return handles;
        }
        let is_followed = |other: Raw| phase != Phase::Mark || other.colour() != unseen;
        handles.max(weak::trace_entries(value, window, &is_followed, &mut self.tracer))
    }
}
