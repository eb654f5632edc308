//! Frees what counting cannot: cycles, and values that only weak references point at.

pub(crate) mod pacing;
mod round;
mod tally;
mod trial;

use std::{
    cell::{Cell, RefCell},
    time::Instant,
};

use round::Round;
use tally::Tallies;
use trial::Trial;
pub use trial::finalizer_safe;

use crate::{
    Cause, Collection, Extent, GcErased, Tracer, accounting, allocated_bytes,
    header::{Colour, TABLE},
    memory, observers, release, thread, weak,
};

struct Collector {
    /// The colour that survivors get.
    old: Cell<Colour>,
    round: RefCell<Option<Round>>,
    /// The bytes that the round's steps have freed.
    freed: Cell<usize>,
}

per_thread!(fn collector() -> Collector = Collector {
    old: Cell::new(Colour::OLD),
    round: RefCell::new(None),
    freed: Cell::new(0),
});

/// Frees all of this thread's garbage now, unless a value is being dropped.
pub fn force_collect() {
    collect_for(Cause::Request);
}

/// As [`force_collect`], with the cause that observers are told.
pub fn collect_for(cause: Cause) {
    if release::is_busy() {
        return;
    }
    pause(cause, Extent::Full, || {
        collector().round.take();
        pacing::empty_nursery();
        accounting::begin_measuring();
        release::postponing(|| {
            let mut trial = Trial::new(collector().old.get(), false);
            memory::take_young_values(|value| value.paint(collector().old.get()));
            memory::for_each_value(|value| trial.add(GcErased::hold(value)));
            trial.run();
        });
        end_round(usize::MAX);
        memory::trim(0);
    });
    if thread::has_ended() {
        thread::give_back_memory();
    }
}

/// Collects, and returns the values that have handles outside the heap, each with how many it has.
pub(crate) fn roots() -> Option<Vec<(GcErased, u64)>> {
    if release::is_busy() {
        return None;
    }
    // That leaves every tally at zero, and no round that needs them.
    force_collect();
    let (mut tracer, mut tallies, mut roots) = (Tracer::new(), Tallies::new(), Vec::new());
    memory::for_each_value(|value| {
        tracer.gather(value, 0..usize::MAX);
        if value.has(TABLE) {
            weak::trace_entries(value, 0..usize::MAX, &|_| true, &mut tracer);
        }
        tracer.found.iter().for_each(|&target| tallies.add(target));
    });
    memory::for_each_value(|value| {
        let outside = u64::from(value.handles()).saturating_sub(tallies.known_handles(value));
        value.paint(value.colour());
        roots.extend((outside != 0).then(|| (GcErased::hold(value), outside)));
    });
    Some(roots)
}

/// Called as a value is about to be allocated on the slow path.
pub(crate) fn collect_if_due() {
    if !pacing::is_due() || release::is_busy() || thread::has_ended() {
        return;
    }
    let growth = pacing::empty_nursery();
    pause(Cause::Growth, Extent::Young, || release::postponing(collect_young));
    if collector().round.borrow().is_some() || pacing::is_round_due() {
        pause(Cause::Growth, Extent::Step, || step(pacing::step_work(growth)));
    }
}

fn collect_young() {
    let mut trial = Trial::new(collector().old.get(), true);
    memory::take_young_values(|value| trial.add(GcErased::hold(value)));
    trial.run();
}

fn step(work: usize) {
    let collector = collector();
    let before = allocated_bytes();
    let mut round = collector.round.take().unwrap_or_else(|| {
        collector.freed.set(0);
        Round::new(collector.old.replace(collector.old.get().other_old()))
    });
    release::postponing(|| round.step(work));
    collector.freed.update(|bytes| bytes + before.saturating_sub(allocated_bytes()));
    if round.is_finished() {
        // What was made during the round has not been looked at, and may be garbage too.
        end_round(round.initial_bytes.saturating_sub(collector.freed.get()));
    } else {
        collector.round.replace(Some(round));
    }
}

fn end_round(most_live_bytes: usize) {
    accounting::end_measuring();
    weak::shrink_tables();
    memory::drop_unused_spaces();
    pacing::round_has_ended(allocated_bytes().min(most_live_bytes));
}

fn pause(cause: Cause, extent: Extent, work: impl FnOnce()) {
    let start = Instant::now();
    work();
    observers::report(Collection { start, duration: start.elapsed(), cause, extent });
}

pub(crate) fn end_thread() {
    collector().round.take();
}
