//! The one observer of a loop, on which every diagnostic is built.

mod events;
mod state;

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::holds::LONG_STRETCH;
use crate::load::{Load, Mark};
use crate::place::{IDLE, PROGRAM};
use crate::report::TimeSplit;
use crate::stretch::Stretch;
use crate::work::Work;
use crate::{
    Frame, Gauges, Keeper, Memory, Metrics, Moment, Part, Place, Profile, Queue, Request, Site, Trace,
};
use state::StartUp;
pub(crate) use state::State;

/// Takes text for standard error.
pub type Sink = Arc<dyn Fn(&str) + Send + Sync>;

/// What a [`Recorder`] does beyond keeping metrics.
pub struct Config {
    /// Whether the loop is a worker thread's.
    pub is_worker: bool,
    /// Warn of a stretch this long.
    pub warn_blocked: Option<Duration>,
    /// Warn of a job that waits this long for a thread.
    pub warn_pool_wait: Option<Duration>,
    /// The trace to write.
    pub trace: Option<Trace>,
    /// Where warnings go.
    pub warnings: Sink,
    /// Reads how long the loop's thread has waited for a core, in all.
    pub time_stalled: Box<dyn Fn() -> Duration + Send>,
}

/// The running program at one instant. It stands for all the time since the last one.
#[derive(Default)]
pub struct Sample<'a> {
    /// Innermost first.
    pub stack: &'a [Arc<Place>],
    /// The program's function that a stack with none of them is working for.
    pub on_behalf_of: Option<Arc<Place>>,
    /// How much of the time went on garbage collection.
    pub collecting: Duration,
    /// How much of it went on parsing and compiling.
    pub compiling: Duration,
    /// How often the program read the clock in it.
    pub clock_reads: u64,
    /// Whether a module is loading. Every program does that once, so it is not held against it.
    pub is_loading: bool,
    /// Whether a worker is in `Atomics.wait`, which is how those of a pool wait for their next task.
    pub is_resting: bool,
}

/// What only the runtime's own thread can tell a report.
#[derive(Default)]
pub struct Handover {
    /// What keeps the loop alive.
    pub keepers: Vec<Keeper>,
    /// The requests that have long been without an answer.
    pub unanswered: Vec<Request>,
}

/// Records what a loop does. It always uses real time, whatever the loop's clock says.
pub struct Recorder {
    origin: Instant,
    state: Mutex<State>,
}

impl Recorder {
    /// Starts recording.
    pub fn new(config: Config) -> Self {
        Self { origin: Instant::now(), state: Mutex::new(State::new(config)) }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lock_now(&self) -> (MutexGuard<'_, State>, Duration) {
        (self.lock(), self.origin.elapsed())
    }

    /// The loop calls into the program. `kind` is what for, such as `setTimeout`.
    pub fn callback_started(&self, kind: &'static str, scheduled_at: Site) {
        let (mut state, now) = self.lock_now();
        state.callbacks += 1;
        state.follow_stalls(now);
        state.trace(|trace| trace.task_started(kind, scheduled_at.clone(), now));
        state.stretch = Some(Stretch::new(state.phase, kind, scheduled_at, now, state.stalled));
    }

    /// A tick or a microtask starts, after the callback that came before it.
    pub fn task_started(&self, queue: Queue, scheduled_at: Site) {
        let (mut state, now) = self.lock_now();
        match queue {
            Queue::NextTick => state.ticks += 1,
            Queue::Microtask => state.microtasks += 1,
        }
        state.trace(|trace| trace.task_started(queue.name(), scheduled_at, now));
        state.stretch.iter_mut().for_each(|stretch| stretch.begin_task(queue, now));
    }

    /// The callback and its ticks and microtasks are over. They began or carried on that many `requests`.
    pub fn callback_ended(&self, requests: u32) {
        let (mut state, now) = self.lock_now();
        state.trace(|trace| trace.task_ended(now));
        state.warn_if_blocked(now, true);
        if let Some(mut stretch) = state.stretch.take().filter(|stretch| stretch.length(now) >= LONG_STRETCH)
        {
            stretch.requests = requests;
            let stalled = state.read_stalls();
            state.holds.add(&stretch, now, stalled);
        }
    }

    /// Code starts or stops being loaded. Every program does that once, so it is not held against it.
    pub fn set_loading(&self, is_loading: bool) {
        let (mut state, now) = self.lock_now();
        if let Some(stretch) = &mut state.stretch
            && let Some(since) = std::mem::replace(&mut stretch.loading_since, is_loading.then_some(now))
        {
            stretch.excuse(now.saturating_sub(since), now);
            stretch.skip_sampling(now.saturating_sub(since), now);
        }
    }

    /// The last `time` went on the diagnostics' own work.
    pub fn excuse(&self, time: Duration) {
        let (mut state, now) = self.lock_now();
        if let Some(stretch) = state.stretch.as_mut().filter(|stretch| stretch.loading_since.is_none()) {
            stretch.excuse(time, now);
            stretch.skip_sampling(time, now);
        }
        if let Some(profile) = &mut state.profile {
            profile.add(&PROGRAM, &[], time.min(profile.unsampled(now)));
        }
    }

    /// A server listens. What came before the first one is start-up, which kept no client waiting.
    pub fn server_listens(&self) {
        let (mut state, now) = self.lock_now();
        if state.start_up.is_some() {
            return;
        }
        let stalled = state.read_stalls();
        state.close_profile(now);
        let time = state.profile.as_ref().map(TimeSplit::of).unwrap_or_default();
        state.start_up = Some(StartUp { holds: state.holds(now), time });
        (state.holds, state.work, state.pool.longest_queueing) =
            (Default::default(), Work::default(), Duration::ZERO);
        state.load = Load::starting_at(state.mark(now));
        if let Some(old) = state.stretch.take() {
            state.stretch = Some(Stretch::new(old.phase, old.kind, old.scheduled_at, now, stalled));
        }
    }

    /// Says where the next pool job is started, and how many threads the pool has.
    pub fn expect_job(&self, site: Site, threads: usize) {
        let mut state = self.lock();
        (state.next_job_site, state.pool.threads) = (site, threads);
    }

    /// The name and the site of each job that the loop waits for.
    pub fn jobs(&self) -> Vec<(&'static str, Site)> {
        let state = self.lock();
        state.pool.running.values().chain(state.pool.waiting.values()).map(|job| job.key()).collect()
    }

    /// Takes a sample of the running program.
    pub fn sample(&self, sample: &Sample<'_>) {
        let (mut state, now) = self.lock_now();
        state.sample(sample, now);
    }

    /// Whether the trace still needs to know which of the program's functions this task runs.
    pub fn wants_position(&self) -> bool {
        self.lock().config.trace.as_ref().is_some_and(Trace::wants_position)
    }

    /// Answers [`wants_position`](Self::wants_position).
    pub fn task_reached(&self, function: &Frame) {
        self.lock().trace(|trace| trace.task_reached(function));
    }

    /// Call this often, from another thread. It gives the warnings that are due, and returns
    /// whether it wants a [`sample`](Self::sample). `gauges` is read when the timeline needs it.
    /// `native_call` gives the stack of a call that keeps the thread from sampling, when a warning needs that.
    pub fn inspect(
        &self,
        gauges: impl FnOnce() -> Gauges,
        native_call: impl FnOnce() -> Option<Vec<Arc<Place>>>,
    ) -> bool {
        let (mut state, now) = self.lock_now();
        if let (Some(limit), Some(stretch)) = (state.config.warn_blocked, &state.stretch)
            && !stretch.was_reported
            && stretch.length(now) >= limit
            && let Some(stack) = native_call()
        {
            state.sample(&Sample { stack: &stack, ..Sample::default() }, now);
        }
        state.warn_if_blocked(now, false);
        state.warn_of_waits(now);
        if state.asleep_since.is_none() && state.stretch.is_none() {
            state.charge(&PROGRAM, now);
        }
        if state.profile.is_some() && state.timeline.is_due(now) {
            state.plot(now, gauges());
        }
        let suspicious = state.config.warn_blocked.unwrap_or(LONG_STRETCH).min(LONG_STRETCH) / 3;
        state
            .stretch
            .as_ref()
            .is_some_and(|stretch| state.profile.is_some() || stretch.length(now) >= suspicious)
    }

    /// For how long the loop has been asleep, if it is.
    pub fn asleep_for(&self) -> Option<Duration> {
        let (state, now) = self.lock_now();
        state.asleep_since.map(|since| now.saturating_sub(since))
    }

    /// Keeps samples from now on, which come at about this `interval`. False if it was doing so already.
    pub fn start_profile(&self, interval: Duration) -> bool {
        let (mut state, now) = self.lock_now();
        let is_new = state.profile.is_none();
        state.profile.get_or_insert_with(|| Profile::new(now, interval));
        is_new
    }

    /// Reads the profile so far, and ends it if `is_last`.
    pub fn read_profile<T>(&self, is_last: bool, read: impl FnOnce(&Profile) -> T) -> Option<T> {
        let (mut state, now) = self.lock_now();
        state.close_profile(now);
        let result = state.profile.as_ref().map(read);
        state.profile.take_if(|_| is_last);
        result
    }

    /// How long it has been recording. Every time that it is given counts from the same start.
    pub fn elapsed(&self) -> Duration {
        self.origin.elapsed()
    }

    /// Now, on the loop's thread.
    pub fn moment(&self) -> Moment {
        let (mut state, now) = self.lock_now();
        state.follow_stalls(now);
        self.moment_at(&state, now)
    }

    fn moment_at(&self, state: &State, now: Duration) -> Moment {
        let Mark { working, resting, .. } = state.mark(now);
        Moment { at: self.origin + now, working, resting }
    }

    /// The response to `request` is complete, or its client has given up.
    pub fn request_ended(&self, request: &Request) {
        let (mut state, now) = self.lock_now();
        state.follow_stalls(now);
        let end = self.moment_at(&state, now);
        state.routes.add(request, end);
    }

    /// Takes what the next report says of memory. `None` means that it was not watched.
    pub fn set_memory(&self, memory: Option<Memory>) {
        self.lock().memory = memory;
    }

    /// The figures so far.
    pub fn metrics(&self) -> Metrics {
        let (mut state, now) = self.lock_now();
        state.read_stalls();
        state.metrics(now)
    }

    /// This runtime's part of a report on the run so far. `handover` is `None` if its thread did not answer.
    pub fn part(&self, name: &str, gauges: Gauges, handover: Option<Handover>) -> Part {
        let (mut state, now) = self.lock_now();
        state.read_stalls();
        state.plot(now, gauges);
        state.close_profile(now);
        let mut routes = state.routes.clone();
        for request in handover.iter().flat_map(|handover| &handover.unanswered) {
            routes.add(request, self.moment_at(&state, now));
        }
        Part::of(name, &state, &routes, handover.map(|handover| handover.keepers), now)
    }

    /// Makes the trace whole, and says how often each warning was repeated.
    pub fn flush(&self) -> io::Result<()> {
        let (mut state, now) = self.lock_now();
        state.count_warnings();
        state.config.trace.as_mut().map_or(Ok(()), |trace| trace.flush(now))
    }
}

impl State {
    /// Charges the time since the last sample, when there is no stack to read.
    fn close_profile(&mut self, now: Duration) {
        self.charge(if self.asleep_since.is_some() { &IDLE } else { &PROGRAM }, now);
    }
}
