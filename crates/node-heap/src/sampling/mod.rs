//! Samples a runtime's allocations, and follows each sample until it is freed. Profiles and the search for leaks
//! share one stream of them.

mod calls;
mod holders;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::host::heap::{Call, CallReader};
use boa_gc::{Allocation, AllocationId, GcErased, Sampler};
use coil_core::native::{Context, ContextExt, EventLoop};
use rustc_hash::FxHashMap;

use crate::leak::Watch;
use crate::profile::Recording;
pub(crate) use calls::{Author, CallTree, Place, Stack};
use holders::Holders;

/// A deeper stack loses its outermost calls.
const MAX_FRAMES: usize = 128;
/// The tree of stacks is compacted when it has doubled, and has this many nodes more.
const SPARE_STACKS: usize = 1 << 16;

/// This rises with each request or timer, whatever that allocates, and stands still while the program is idle.
pub(crate) fn work_of(event_loop: &EventLoop) -> u64 {
    let metrics = event_loop.metrics();
    metrics.turns + metrics.events
}

/// An allocation that stands for itself and for those that were passed over.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) stack: Stack,
    pub(crate) bytes: usize,
    /// The bytes that it stands for: its own, divided by its chance of being chosen.
    pub(crate) weight: f64,
    /// Samples are numbered in the order in which they were taken.
    pub(crate) serial: u64,
    pub(crate) is_resized: bool,
}

pub(crate) struct Samples {
    pub(crate) calls: CallTree,
    pub(crate) alive: FxHashMap<AllocationId, Sample>,
    pub(crate) taken: u64,
    pub(crate) recordings: FxHashMap<u32, Recording>,
    pub(crate) watch: Option<Watch>,
    holders: Option<Holders>,
    stacks_in_use: usize,
}

pub(crate) struct Tracker {
    /// Nothing of the heap's may be allocated or freed while this is borrowed, or the tracker would miss it.
    pub(crate) samples: RefCell<Samples>,
    reader: CallReader,
    /// The mean number of bytes between samples.
    interval: Cell<f64>,
    random: RefCell<fastrand::Rng>,
}

impl Tracker {
    pub(crate) fn existing(context: &Context) -> Option<Rc<Self>> {
        context.get_data().cloned()
    }

    pub(crate) fn of(context: &mut Context) -> Rc<Self> {
        Self::existing(context).unwrap_or_else(|| {
            let samples = Samples {
                calls: CallTree::new(),
                alive: FxHashMap::default(),
                taken: 0,
                recordings: FxHashMap::default(),
                watch: None,
                holders: None,
                stacks_in_use: 0,
            };
            let tracker = Rc::new(Self {
                samples: samples.into(),
                // SAFETY: an `Instance` keeps its context in a box.
                reader: unsafe { CallReader::new(context) },
                interval: Cell::new(f64::INFINITY),
                random: fastrand::Rng::with_seed(0).into(),
            });
            context.insert_data(tracker.clone());
            tracker
        })
    }

    /// Notes [`Holders`] from now on, for an output that is made at the program's end.
    pub(crate) fn note_holders(&self, context: &Context) {
        self.samples.borrow_mut().holders.get_or_insert_with(|| Holders::new(context.event_loop().clone()));
    }

    /// Keeps what the program was working on alive, for as long as the result lasts.
    pub(crate) fn take_back_holders(&self) -> Vec<GcErased> {
        self.samples.borrow().holders.as_ref().map(Holders::take_back).unwrap_or_default()
    }

    /// Starts, stops or adjusts the sampling, after a change to those who want it.
    pub(crate) fn update(self: Rc<Self>, context: &Context) {
        let interval = self.samples.borrow().interval();
        self.interval.set(interval);
        if interval.is_infinite() {
            self.samples.borrow_mut().alive = FxHashMap::default();
        }
        context.set_allocation_sampler(interval.is_finite().then_some(self));
    }
}

impl Samples {
    /// The shortest that anyone wants.
    fn interval(&self) -> f64 {
        let wanted = self.recordings.values().map(Recording::interval);
        wanted.chain(self.watch.as_ref().map(Watch::interval)).fold(f64::INFINITY, f64::min)
    }

    fn compact_stacks(&mut self) {
        self.calls.compact(|keep| {
            self.alive.values_mut().for_each(|sample| sample.stack = keep(sample.stack));
            self.recordings.values_mut().for_each(|recording| recording.move_stacks(keep));
        });
        self.stacks_in_use = self.calls.len();
    }
}

impl Sampler for Tracker {
    /// Each byte has the same chance, so no pattern of allocations can keep in step with the samples.
    fn next_distance(&self) -> usize {
        (-(1.0 - self.random.borrow_mut().f64()).ln() * self.interval.get()) as usize
    }

    fn allocated(&self, Allocation { id, bytes, is_resized, usage }: Allocation) {
        let Ok(mut samples) = self.samples.try_borrow_mut() else { return };
        let Samples { calls, alive, taken, watch, holders, .. } = &mut *samples;
        let mut stack = Stack::default();
        let enter = |call: Call<'_>| {
            let is_programs;
            (stack, is_programs) = calls.enter(stack, &call);
            if let (Some(holders), Call::Script(call), true) = (holders.as_mut(), &call, is_programs) {
                holders.saw_call(call, calls.author(stack));
            }
        };
        // SAFETY: that only takes notes.
        unsafe { self.reader.read(MAX_FRAMES, enter) };
        let chance = -(-(bytes as f64) / self.interval.get()).exp_m1();
        let sample = Sample { stack, bytes, weight: bytes as f64 / chance, serial: *taken, is_resized };
        *taken += 1;
        alive.insert(id, sample);
        if let Some(watch) = watch {
            watch.allocated(&sample, calls.author(stack), usage);
            self.interval.set(samples.interval());
        }
        if samples.calls.len() > 2 * samples.stacks_in_use + SPARE_STACKS {
            samples.compact_stacks();
        }
    }

    fn freed(&self, id: AllocationId) {
        let Ok(mut samples) = self.samples.try_borrow_mut() else { return };
        let Samples { calls, alive, recordings, watch, .. } = &mut *samples;
        let Some(sample) = alive.remove(&id) else { return };
        recordings.values_mut().for_each(|recording| recording.freed(&sample));
        if let Some(watch) = watch {
            watch.freed(&sample, calls.author(sample.stack));
        }
    }
}
