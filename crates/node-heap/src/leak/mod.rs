//! Finds live memory that keeps growing, the functions that allocate it, and what holds it.
//!
//! While the program runs this only keeps samples. It collects and walks the heap once, for the report, and only
//! if something seems to grow.

mod history;
mod path;
pub mod trend;

use std::time::{Duration, Instant};

use boa_engine::host::heap::HeapView;
use boa_gc::{AllocationId, Usage};
use coil_core::native::{Context, ContextExt, EventLoop};
use coil_diagnostics::{Allocation, Leak, LiveBytes, Memory};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::sampling::{Author, Sample, Samples, Stack, Tracker, work_of};
use history::{Group, History};
use trend::{Growth, find_growth};

/// The bytes between samples, at least. It grows to keep to the next two limits.
const SHORTEST_INTERVAL: f64 = 4096.0;
const SAMPLES_PER_SECOND: f64 = 3000.0;
const MOST_ALIVE: f64 = 32_768.0;
/// The interval is adjusted after this many samples, or after this long.
const PACED_SAMPLES: u32 = 256;
const PACED_TIME: Duration = Duration::from_millis(250);

/// Less growth than this, or than this part of the heap, or for a shorter time, is no leak.
const LEAST_GROWTH: f64 = (512 << 10) as f64;
const LEAST_SHARE: f64 = 0.05;
const SHORTEST_TIME: Duration = Duration::from_secs(1);
/// In standard deviations: for one function to count, and for all of those together to be a leak.
const SUSPECT: f64 = 2.0;
const CERTAIN: f64 = 3.5;
/// A function's collections are judged by their members, unless those take less than this part of their storage.
const LEAST_MEMBERS: f64 = 0.25;
const MOST_ALLOCATIONS: usize = 64;

/// What the search keeps while the program runs.
pub(crate) struct Watch {
    event_loop: EventLoop,
    started: Instant,
    history: History,
    interval: f64,
    /// When the interval was last adjusted, and the samples since then.
    paced: (Duration, u32),
}

/// Starts to sample the runtime's allocations.
pub(crate) fn watch(context: &mut Context) {
    let tracker = Tracker::of(context);
    tracker.samples.borrow_mut().watch = Some(Watch {
        event_loop: context.event_loop().clone(),
        started: Instant::now(),
        history: History::default(),
        interval: SHORTEST_INTERVAL,
        paced: Default::default(),
    });
    tracker.note_holders(context);
    tracker.update(context);
}

fn bytes_of(usage: Usage) -> u64 {
    (usage.heap_bytes + usage.external_bytes) as u64
}

impl Watch {
    pub(crate) fn interval(&self) -> f64 {
        self.interval
    }

    pub(crate) fn allocated(&mut self, sample: &Sample, author: Author, usage: Usage) {
        let (now, bytes) = (self.started.elapsed(), bytes_of(usage));
        self.history.add(sample, Group::of(sample, author), work_of(&self.event_loop), now);
        self.history.add_total(LiveBytes { at: now, bytes });
        self.paced.1 += 1;
        let (time, count) = (now - self.paced.0, self.paced.1);
        if count >= PACED_SAMPLES || time >= PACED_TIME {
            let excess = f64::from(count) / time.as_secs_f64().max(1e-6) / SAMPLES_PER_SECOND;
            let least = SHORTEST_INTERVAL.max(bytes as f64 / MOST_ALIVE);
            (self.interval, self.paced) = ((self.interval * excess.clamp(0.25, 4.0)).max(least), (now, 0));
        }
    }

    pub(crate) fn freed(&mut self, sample: &Sample, author: Author) {
        self.history.remove(sample, Group::of(sample, author));
    }

    /// The groups that keep growing, with the largest first, and their growth together.
    fn judge(&self, heap_bytes: u64) -> Option<(Vec<Group>, Growth)> {
        let (history, work) = (&self.history, work_of(&self.event_loop));
        let grows = |groups: &[Group]| {
            find_growth(&history.readings(groups, work), groups.iter().any(|group| group.is_storage))
        };
        let is_judged = |group: &&Group| {
            let members =
                history.alive.get(&Group { is_storage: false, ..**group }).map_or(0.0, |it| it.bytes);
            !group.is_storage || members < LEAST_MEMBERS * history.alive[group].bytes
        };
        let suspects =
            history.alive.keys().filter(is_judged).filter_map(|&group| Some((group, grows(&[group])?)));
        let mut suspects: Vec<_> = suspects.filter(|(_, growth)| growth.certainty >= SUSPECT).collect();
        suspects.sort_by(|(_, first), (_, second)| second.bytes.total_cmp(&first.bytes));
        let groups: Vec<_> = suspects.into_iter().map(|(group, _)| group).collect();
        let is_leak = |growth: &Growth| {
            growth.certainty >= CERTAIN
                && growth.bytes >= LEAST_GROWTH.max(LEAST_SHARE * heap_bytes as f64)
                && self.time_since(growth) >= SHORTEST_TIME
        };
        let growth = grows(&groups).filter(is_leak)?;
        Some((groups, growth))
    }

    fn time_since(&self, growth: &Growth) -> Duration {
        self.started.elapsed().saturating_sub(self.history.periods[growth.since].started)
    }
}

/// The leak without its path, and the samples to which that should lead.
fn describe(samples: &Samples, heap_bytes: u64) -> Option<(Leak, FxHashSet<AllocationId>)> {
    let watch = samples.watch.as_ref()?;
    let (groups, growth) = watch.judge(heap_bytes)?;
    let first_serial = watch.history.periods[growth.since].first_serial;
    let (mut by_stack, mut wanted) = (FxHashMap::<Stack, f64>::default(), FxHashSet::default());
    for (id, sample) in samples.alive.iter().filter(|(_, sample)| sample.serial >= first_serial) {
        let group = Group::of(sample, samples.calls.author(sample.stack));
        if groups.contains(&group) {
            *by_stack.entry(sample.stack).or_default() += sample.weight;
            wanted.extend((group == groups[0]).then_some(*id));
        }
    }
    let mut stacks: Vec<_> = by_stack.into_iter().collect();
    stacks.sort_by(|(_, first), (_, second)| second.total_cmp(first));
    let allocations = stacks.into_iter().take(MOST_ALLOCATIONS).map(|(stack, bytes)| Allocation {
        stack: samples.calls.places(stack).map(|place| place.frame.clone()).collect(),
        bytes: bytes as u64,
    });
    let (allocations, period) = (allocations.collect(), watch.time_since(&growth));
    Some((Leak { growth: growth.bytes as u64, period, allocations, path: Vec::new() }, wanted))
}

fn find_leak(tracker: &Tracker, context: &Context) -> Option<Leak> {
    tracker.samples.borrow().watch.as_ref()?.judge(0)?;
    // Until a collection, what grows may only be dead cycles.
    let holders = tracker.take_back_holders();
    let view = HeapView::new(context)?;
    let (leak, wanted) = describe(&tracker.samples.borrow(), bytes_of(context.memory_usage()))?;
    Some(Leak { path: path::find(&view, &wanted, &holders, &context.global_object()), ..leak })
}

/// What the report says of the runtime's memory, if that is watched.
pub fn measure(context: &Context) -> Option<Memory> {
    let tracker = Tracker::existing(context)?;
    let live = tracker.samples.borrow().watch.as_ref()?.history.totals.clone();
    Some(Memory { live, leak: find_leak(&tracker, context) })
}
