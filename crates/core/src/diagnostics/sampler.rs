//! Reads stacks for the recorder. The engine gives each place a number, and each is described once.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use boa_engine::Context;
use boa_engine::host::{self, StackReader};
use coil_diagnostics::{Frame, Origin, Place, Recorder, Site};
use rustc_hash::FxHashMap;

use super::source_maps::SourceMaps;
use super::stacks;
use crate::mutex::lock;

/// A deeper stack loses its outermost calls.
const MAX_FRAMES: usize = 256;
/// How far out the program's own function is looked for, where that is done often.
const NEAR_FRAMES: usize = 32;
/// What is kept of a running native call where no warning shows its stack. Each frame costs every call.
const FEW_FRAMES: usize = 8;
const MAX_ORIGINS: usize = 20_000;

/// Innermost first.
pub(super) type Stack = Vec<Arc<Place>>;

/// The native calls in progress. They do not poll, so each leaves its stack here for the watchdog.
#[derive(Default)]
pub(super) struct NativeCalls(Mutex<Calls>);

#[derive(Default)]
struct Calls {
    places: Stack,
    /// The stacks, one after another, and where each begins.
    numbers: Vec<u32>,
    starts: Vec<usize>,
}

impl NativeCalls {
    /// The stack of the innermost one.
    pub(super) fn innermost(&self) -> Option<Stack> {
        let calls = lock(&self.0);
        Some(places_of(&calls.numbers[*calls.starts.last()?..], &calls.places))
    }

    pub(super) fn pop(&self) {
        let calls = &mut *lock(&self.0);
        calls.numbers.truncate(calls.starts.pop().unwrap_or(0));
    }
}

fn places_of(numbers: &[u32], places: &[Arc<Place>]) -> Stack {
    numbers.iter().map(|&number| places[number as usize].clone()).collect()
}

pub(super) struct Sampler {
    recorder: Arc<Recorder>,
    pub(super) native_calls: Arc<NativeCalls>,
    native_call_frames: usize,
    tables: RefCell<Tables>,
}

#[derive(Default)]
struct Tables {
    reader: StackReader,
    /// The stack that was read last.
    numbers: Vec<u32>,
    places: Stack,
    origins: FxHashMap<Box<[u32]>, Site>,
    source_maps: SourceMaps,
}

impl Tables {
    fn own_place(&self) -> Option<&Arc<Place>> {
        self.numbers.iter().map(|&number| &self.places[number as usize]).find(|place| place.is_own())
    }

    fn describe(&mut self, place: &host::Place, context: &Context) -> Arc<Place> {
        let frame = stacks::frame(&place.site);
        if place.site.is_native {
            return Place::native(&frame.function, place.is_builtin);
        }
        let original =
            place.mapped.as_ref().and_then(|it| self.source_maps.translate(&frame, place.start, it, context));
        let (frame, start) = original.unwrap_or((frame, place.start));
        Place::in_script(frame, start)
    }
}

impl Sampler {
    pub(super) fn new(recorder: Arc<Recorder>, warns_of_blocks: bool) -> Self {
        let native_call_frames = if warns_of_blocks { NEAR_FRAMES } else { FEW_FRAMES };
        Self { recorder, native_calls: Arc::default(), native_call_frames, tables: RefCell::default() }
    }

    /// Leaves the innermost `limit` calls in the tables, and gives those to `use_them`.
    fn read<T>(&self, limit: usize, context: &Context, use_them: impl FnOnce(&mut Tables) -> T) -> T {
        let tables = &mut *self.tables.borrow_mut();
        tables.numbers.clear();
        tables.reader.read(context, limit, &mut tables.numbers);
        self.learn_places(tables, context);
        use_them(tables)
    }

    /// If none of the calls that were read is the program's own, adds the functions that await them.
    fn reach_own_code(&self, tables: &mut Tables, context: &Context) {
        if tables.own_place().is_none() {
            tables.reader.read_awaiters(context, tables.numbers.len() + NEAR_FRAMES, &mut tables.numbers);
            self.learn_places(tables, context);
        }
    }

    fn learn_places(&self, tables: &mut Tables, context: &Context) {
        if !tables.reader.has_new_places() {
            return;
        }
        let (began, new) = (Instant::now(), tables.reader.take_new_places());
        let places: Stack = new.iter().map(|place| tables.describe(place, context)).collect();
        lock(&self.native_calls.0).places.extend_from_slice(&places);
        tables.places.extend(places);
        if new.iter().any(|place| place.mapped.is_some()) {
            self.recorder.excuse(began.elapsed());
        }
    }

    pub(super) fn stack(&self, context: &Context) -> Stack {
        let mut stack = self.read(MAX_FRAMES, context, |tables| places_of(&tables.numbers, &tables.places));
        stack.splice(..0, stacks::foreign(context).map(Place::in_machine_code));
        stack
    }

    /// Where the running function is.
    pub(super) fn top(&self, context: &Context) -> Option<Arc<Place>> {
        self.read(1, context, |tables| Some(tables.places[*tables.numbers.first()? as usize].clone()))
    }

    /// The program's nearest function that awaits the running job.
    pub(super) fn own_awaiter(&self, context: &Context) -> Option<Arc<Place>> {
        self.read(0, context, |tables| {
            self.reach_own_code(tables, context);
            tables.own_place().cloned()
        })
    }

    /// The stack, as the origin of work that it starts.
    pub(super) fn origin(&self, context: &Context) -> Site {
        self.read(NEAR_FRAMES, context, |tables| {
            self.reach_own_code(tables, context);
            if let Some(known) = tables.origins.get(&*tables.numbers) {
                return known.clone();
            }
            let origin = Origin::of(&places_of(&tables.numbers, &tables.places));
            if tables.origins.len() < MAX_ORIGINS {
                tables.origins.insert(tables.numbers[..].into(), origin.clone());
            }
            origin
        })
    }

    /// The native function on top of the stack is about to run.
    pub(super) fn push_native_call(&self, context: &Context) {
        self.read(self.native_call_frames, context, |tables| {
            let calls = &mut *lock(&self.native_calls.0);
            calls.starts.push(calls.numbers.len());
            calls.numbers.extend_from_slice(&tables.numbers);
        });
    }

    /// Applies source maps to a frame that was read by other means.
    pub(super) fn translate(&self, frame: &mut Frame) {
        if let Some(original) = self.tables.borrow().source_maps.translate_seen(frame) {
            *frame = original;
        }
    }
}
