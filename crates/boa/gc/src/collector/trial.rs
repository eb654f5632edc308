//! Trial deletion, which finds and frees the garbage in any set of values.
//!
//! The handles that members have to each other are counted. A member with more handles than that is a root, and
//! what no root reaches is garbage. A handle from outside the set looks like a root, so any set is sound.

use std::{cell::Cell, mem};

use super::tally::Tallies;
use crate::{
    GcErased, Tracer, accounting,
    header::{ANCHORED, Colour, KEY, Raw, TABLE},
    memory, weak,
};

/// A young collection follows no more than this many of a value's handles. The targets of the others survive it.
const YOUNG_WIDTH: usize = 1 << 16;

thread_local! {
    static IS_SWEEPING: Cell<bool> = const { Cell::new(false) };
}

/// Whether a destructor should run its value's finalizer. The collector has already run those of its garbage.
#[inline]
#[must_use]
pub fn finalizer_safe() -> bool {
    !IS_SWEEPING.get()
}

/// Lasts while garbage is dropped, even if a destructor panics.
struct Sweeping;

impl Drop for Sweeping {
    fn drop(&mut self) {
        IS_SWEEPING.set(false);
        accounting::set_swept(None);
    }
}

fn is_on_trial(value: Raw) -> bool {
    value.colour() == Colour::ON_TRIAL
}

/// The set under trial. Releases must be postponed for as long as it lasts.
pub(super) struct Trial {
    /// The trial has a handle to each, so that a finalizer cannot free one.
    members: Vec<Raw>,
    survivor: Colour,
    is_young: bool,
    tracer: Tracer,
    tallies: Tallies,
}

impl Trial {
    /// The members that survive are painted `survivor`.
    pub(super) fn new(survivor: Colour, is_young: bool) -> Self {
        Self { members: Vec::new(), survivor, is_young, tracer: Tracer::new(), tallies: Tallies::new() }
    }

    /// Adds a value that is not yet a member.
    #[inline(always)]
    pub(super) fn add(&mut self, value: GcErased) {
        value.0.paint(Colour::ON_TRIAL);
        self.members.push(value.0);
        mem::forget(value);
    }

    pub(super) fn run(mut self) {
        self.acquit_reachable();
        for &value in &self.members {
            // SAFETY: the trial's handle keeps it whole, and the function is its own type's.
            unsafe { (value.kind().finalize)(value) };
            if value.has(KEY) {
                weak::finalize_entries_of_key(value, |table| !is_on_trial(table));
            }
        }
        // A finalizer may have cloned a handle to garbage, or moved one out of it.
        self.acquit_reachable();
        self.sweep();
    }

    /// Leaves only garbage in the set.
    fn acquit_reachable(&mut self) {
        let width = if self.is_young { YOUNG_WIDTH } else { usize::MAX };
        self.count_handles(width);
        let mut reached = Vec::new();
        for index in 0..self.members.len() {
            let member = self.members[index];
            if is_on_trial(member) && self.tallies.is_root(member, 1) {
                self.acquit(member, &mut reached);
                while let Some(value) = reached.pop() {
                    self.acquit_targets(value, width, &mut reached);
                }
            }
        }
        self.members.retain(|&member| is_on_trial(member));
        self.members.iter().for_each(|member| member.paint(Colour::ON_TRIAL));
    }

    /// An entry of a weak map is counted once: with its table if that is a member, or else with its key.
    fn count_handles(&mut self, width: usize) {
        for &member in &self.members {
            self.tracer.gather(member, 0..width);
            if member.has(KEY | TABLE) {
                let counts_here = |other| member.has(TABLE) || !is_on_trial(other);
                weak::trace_entries(member, 0..usize::MAX, &counts_here, &mut self.tracer);
            }
            for &target in &self.tracer.found {
                if is_on_trial(target) {
                    self.tallies.add(target);
                }
            }
        }
    }

    /// An entry is followed when the second of its table and its key is known to live.
    #[inline(always)]
    fn acquit_targets(&mut self, value: Raw, width: usize, reached: &mut Vec<Raw>) {
        accounting::measuring(value, self.is_young, || self.tracer.gather(value, 0..width));
        if value.has(KEY | TABLE) {
            weak::trace_entries(value, 0..usize::MAX, &|other| !is_on_trial(other), &mut self.tracer);
        }
        for &target in &self.tracer.found {
            if is_on_trial(target) {
                self.acquit(target, reached);
            }
        }
    }

    #[inline(always)]
    fn acquit(&self, member: Raw, reached: &mut Vec<Raw>) {
        member.paint(self.survivor);
        // It also has the handle by which it was reached, so this is not the last.
        member.remove_handle();
        reached.push(member);
    }

    /// Destructors run in no set order, and all headers stay until the last has run.
    fn sweep(self) {
        let garbage = &self.members;
        // No destructor may find garbage through a weak reference.
        garbage.iter().filter(|value| value.has(ANCHORED)).for_each(|&value| weak::cut_anchor(value));
        IS_SWEEPING.set(true);
        let sweeping = Sweeping;
        for &value in garbage {
            accounting::set_swept(Some(value));
            if value.has(KEY) {
                weak::evict(value);
            }
            // SAFETY: only other garbage points at it, whose destructors do not use their handles.
            unsafe { (value.kind().drop)(value) };
        }
        drop(sweeping);
        for &value in garbage {
            value.forget_handles();
            // SAFETY: it was dropped, and so was everything that pointed at it.
            unsafe { memory::free_value(value) };
        }
    }
}
