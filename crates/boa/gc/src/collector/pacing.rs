//! Decides when to collect and how much. It goes by bytes and never by time, so that a run can be repeated.

use std::cell::Cell;

use crate::{allocated_bytes, memory};

/// The heap grows by this much between young collections, so that their values are still in the cache.
const NURSERY_BYTES: usize = 1 << 20;
/// The work of one step, where reading a header or following a handle is one unit. It takes a few milliseconds.
const STEP_WORK: usize = 200_000;
/// The old values may grow by this much, at least, between one round of steps and the next.
const MIN_HEADROOM: usize = 4 << 20;
/// In a heap that does not grow, a round starts when this many times its threshold has passed through the nursery.
const IDLE_TURNOVER: usize = 16;
const STRESS_WORK_PER_VALUE: usize = 32;

struct Pacing {
    /// The bytes of the cells that were made available since the last young collection.
    opened: Cell<usize>,
    /// How much the memory outside pages has grown since then.
    outside: Cell<usize>,
    nursery: Cell<usize>,
    /// A round starts when the thread has more bytes than this.
    threshold: Cell<usize>,
    /// The growth that young collections have dealt with since the last round.
    turnover: Cell<usize>,
    stress_period: Cell<Option<usize>>,
    stress_count: Cell<usize>,
}

per_thread!(fn pacing() -> Pacing = Pacing {
    opened: Cell::new(0),
    outside: Cell::new(0),
    nursery: Cell::new(NURSERY_BYTES),
    threshold: Cell::new(2 * MIN_HEADROOM),
    turnover: Cell::new(0),
    stress_period: Cell::new(None),
    stress_count: Cell::new(0),
});

fn growth() -> usize {
    pacing().opened.get() + pacing().outside.get()
}

fn is_nursery_full() -> bool {
    growth() > pacing().nursery.get()
}

fn grow(count: &Cell<usize>, bytes: usize) {
    let was_full = is_nursery_full();
    count.update(|count| count + bytes);
    if !was_full && is_nursery_full() {
        memory::close_value_path();
    }
}

pub(crate) fn cells_were_opened(bytes: usize) {
    grow(&pacing().opened, bytes);
}

pub(crate) fn outside_bytes_changed(old: usize, new: usize) {
    pacing().outside.update(|bytes| bytes.saturating_sub(old.saturating_sub(new)));
    grow(&pacing().outside, new.saturating_sub(old));
}

pub(crate) fn collect_every(values: usize) {
    pacing().stress_period.set(Some(values));
}

/// Whether the fast path must stay closed.
pub(crate) fn needs_every_allocation() -> bool {
    is_nursery_full() || pacing().stress_period.get().is_some()
}

/// Whether the allocation of a value, which has taken the slow path, should collect first.
pub(super) fn is_due() -> bool {
    let pacing = pacing();
    pacing.stress_count.update(|count| count + 1);
    is_nursery_full() || pacing.stress_period.get().is_some_and(|period| pacing.stress_count.get() >= period)
}

/// Starts the nursery afresh, and returns how much it had grown.
pub(super) fn empty_nursery() -> usize {
    let (pacing, growth) = (pacing(), growth());
    pacing.turnover.update(|bytes| bytes.saturating_add(growth));
    [&pacing.opened, &pacing.outside, &pacing.stress_count].into_iter().for_each(|count| count.set(0));
    growth
}

pub(super) fn is_round_due() -> bool {
    let pacing = pacing();
    pacing.stress_period.get().is_some()
        || pacing.turnover.get() / IDLE_TURNOVER > pacing.threshold.get()
        || allocated_bytes() > pacing.threshold.get()
}

/// The work for the step that follows `growth`.
pub(super) fn step_work(growth: usize) -> usize {
    let pacing = pacing();
    // A step follows each young collection. The more the heap grows during a round, the sooner the next one comes.
    let eighths = allocated_bytes() / (pacing.threshold.get() / 8);
    pacing.nursery.set(NURSERY_BYTES >> eighths.saturating_sub(6).clamp(1, 4));
    // Large buffers can still outrun the round, and then memory matters more than the pause.
    let steps = if eighths > 16 { (growth / NURSERY_BYTES).max(1) } else { 1 };
    let work =
        pacing.stress_period.get().map_or(STEP_WORK, |period| period.saturating_mul(STRESS_WORK_PER_VALUE));
    work.saturating_mul(steps)
}

/// Growing in proportion keeps the time spent on old values in proportion to what is allocated.
pub(super) fn round_has_ended(live_bytes: usize) {
    let pacing = pacing();
    pacing.threshold.set(live_bytes + live_bytes.max(MIN_HEADROOM));
    pacing.turnover.set(0);
    pacing.nursery.set(NURSERY_BYTES);
}
