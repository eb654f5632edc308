//! The one observer of a loop, on which every diagnostic is built.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use coil_loop::{JobId, Observer, Phase};
use hdrhistogram::Histogram;

use crate::causes::Causes;
use crate::frame::mention;
use crate::pool::{JobKey, PoolWatch};
use crate::stretch::{Hold, Stretch};
use crate::timeline::Timeline;
use crate::{Frame, Gauges, Memory, Metrics, Profile, Queue, Site, Trace, milliseconds, report, verdict};

/// A stretch this long counts towards the verdict. It is a frame of video, or many requests.
const LONG_STRETCH: Duration = Duration::from_millis(15);

/// Takes text for standard error.
pub type Sink = Arc<dyn Fn(&str) + Send + Sync>;

/// What a [`Recorder`] does beyond keeping metrics.
pub struct Config {
    /// Warn of a stretch this long.
    pub warn_blocked: Option<Duration>,
    /// Warn of a job that waits this long for a thread.
    pub warn_pool_wait: Option<Duration>,
    /// The trace to write.
    pub trace: Option<Trace>,
    /// Where warnings go.
    pub warnings: Sink,
}

/// Records what a loop does. It always uses real time, whatever the loop's clock says.
pub struct Recorder {
    origin: Instant,
    state: Mutex<State>,
}

pub(crate) struct State {
    config: Config,
    phase: &'static str,
    stretch: Option<Stretch>,
    asleep_since: Option<Duration>,
    polled_at: Option<Duration>,
    idle: Duration,
    pub(crate) turns: u64,
    callbacks: u64,
    ticks: u64,
    microtasks: u64,
    /// In microseconds.
    delays: Histogram<u64>,
    holds: Causes<Hold>,
    warned_holds: Causes<Hold>,
    warned_waits: Causes<JobKey>,
    next_job_site: Site,
    pub(crate) pool: PoolWatch,
    pub(crate) profile: Option<Profile>,
    pub(crate) timeline: Timeline,
    pub(crate) memory: Option<Memory>,
}

impl Recorder {
    /// Starts recording.
    pub fn new(config: Config) -> Self {
        let state = State {
            config,
            phase: "script",
            stretch: None,
            asleep_since: None,
            polled_at: None,
            idle: Duration::ZERO,
            turns: 0,
            callbacks: 0,
            ticks: 0,
            microtasks: 0,
            delays: Histogram::new(2).expect("two significant figures are in range"),
            holds: Causes::default(),
            warned_holds: Causes::default(),
            warned_waits: Causes::default(),
            next_job_site: None,
            pool: PoolWatch::default(),
            profile: None,
            timeline: Timeline::default(),
            memory: None,
        };
        Self { origin: Instant::now(), state: Mutex::new(state) }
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
        state.trace(|trace| trace.task_started(kind, scheduled_at.clone(), now));
        state.stretch = Some(Stretch::new(state.phase, kind, scheduled_at, now));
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

    /// The callback and its ticks and microtasks are over.
    pub fn callback_ended(&self) {
        let (mut state, now) = self.lock_now();
        state.trace(|trace| trace.task_ended(now));
        state.warn_if_blocked(now, true);
        if let Some(stretch) = state.stretch.take() {
            add_hold(&mut state.holds, &stretch, now);
        }
    }

    /// Code starts or stops being loaded. Every program does that once, so it is not held against it.
    pub fn set_loading(&self, is_loading: bool) {
        let (mut state, now) = self.lock_now();
        if let Some(stretch) = &mut state.stretch
            && let Some(since) = std::mem::replace(&mut stretch.loading_since, is_loading.then_some(now))
        {
            stretch.excuse(now.saturating_sub(since), now);
        }
    }

    /// The last `time` turns out to have gone on loading code.
    pub fn excuse(&self, time: Duration) {
        let (mut state, now) = self.lock_now();
        state.stretch.iter_mut().for_each(|stretch| stretch.excuse(time, now));
    }

    /// Says where the next pool job is started, and how many threads the pool has.
    pub fn expect_job(&self, site: Site, threads: usize) {
        let mut state = self.lock();
        (state.next_job_site, state.pool.threads) = (site, threads);
    }

    /// Takes a sample of the running program, innermost frame first.
    /// `collecting` is how much of the time since the last one went on garbage collection.
    pub fn sample(&self, stack: &[Frame], collecting: Duration) {
        let (mut state, now) = self.lock_now();
        state.stretch.iter_mut().for_each(|stretch| stretch.note_sample(stack));
        if let Some(profile) = &mut state.profile {
            if !collecting.is_zero() {
                profile.add(&[Frame::label("(garbage collector)")], now.min(profile.end() + collecting));
            }
            let outside = [Frame::label("(program)")];
            profile.add(if stack.is_empty() { &outside } else { stack }, now);
        }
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
    pub fn inspect(&self, gauges: impl FnOnce() -> Gauges) -> bool {
        let (mut state, now) = self.lock_now();
        state.warn_if_blocked(now, false);
        state.warn_of_waits(now);
        if state.profile.is_some() && state.timeline.is_due(now) {
            state.plot(now, gauges());
        }
        let suspicious = state.config.warn_blocked.unwrap_or(LONG_STRETCH).min(LONG_STRETCH) / 3;
        state
            .stretch
            .as_ref()
            .is_some_and(|stretch| state.profile.is_some() || stretch.length(now) >= suspicious)
    }

    /// Keeps samples from now on. False if it was doing so already.
    pub fn start_profile(&self) -> bool {
        let (mut state, now) = self.lock_now();
        let is_new = state.profile.is_none();
        state.profile.get_or_insert_with(|| Profile::new(now));
        is_new
    }

    /// Reads the profile so far, and ends it if `is_last`.
    pub fn read_profile<T>(&self, is_last: bool, read: impl FnOnce(&Profile) -> T) -> Option<T> {
        let (mut state, now) = self.lock_now();
        let label = if state.asleep_since.is_some() { Profile::IDLE } else { "(program)" };
        state.charge(label, now);
        let result = state.profile.as_ref().map(read);
        state.profile.take_if(|_| is_last);
        result
    }

    /// How long it has been recording. Every time that it is given counts from the same start.
    pub fn elapsed(&self) -> Duration {
        self.origin.elapsed()
    }

    /// Takes what the next report says of memory. `None` means that it was not watched.
    pub fn set_memory(&self, memory: Option<Memory>) {
        self.lock().memory = memory;
    }

    /// The figures so far.
    pub fn metrics(&self) -> Metrics {
        let (state, now) = self.lock_now();
        state.metrics(now)
    }

    /// One self-contained HTML page about the run so far.
    pub fn report(&self, title: &str, gauges: Gauges) -> String {
        let (mut state, now) = self.lock_now();
        state.plot(now, gauges);
        let holds = state.holds(now);
        report::render(title, &verdict::judge(&state, &holds, now), &state.metrics(now), &holds, &state, now)
    }

    /// Makes the trace whole, and says how often each warning was repeated.
    pub fn flush(&self) -> io::Result<()> {
        let (mut state, now) = self.lock_now();
        let (holds, waits) =
            (std::mem::take(&mut state.warned_holds), std::mem::take(&mut state.warned_waits));
        let holds = holds.ranked().into_iter().map(|(_, tally)| (tally, "held the event loop"));
        let waits = waits.ranked().into_iter().map(|(_, tally)| (tally, "waited for a pool thread"));
        for (tally, what) in holds.chain(waits).filter(|(tally, _)| tally.count > 1) {
            state.warn(&format!("{} {what} {} times", tally.name, tally.count));
        }
        state.config.trace.as_mut().map_or(Ok(()), |trace| trace.flush(now))
    }
}

fn describe_hold(stretch: &Stretch) -> String {
    let fallback =
        || format!("a {} callback{}", stretch.kind, mention(" scheduled at ", &stretch.scheduled_at));
    stretch.culprit().map_or_else(fallback, Frame::to_string)
}

fn add_hold(holds: &mut Causes<Hold>, stretch: &Stretch, now: Duration) {
    if stretch.length(now) >= LONG_STRETCH {
        holds.add(stretch.hold(now), stretch.length(now), || describe_hold(stretch));
    }
}

impl State {
    fn trace(&mut self, record: impl FnOnce(&mut Trace)) {
        self.config.trace.as_mut().map(record);
    }

    fn warn(&self, text: &str) {
        (self.config.warnings)(&format!("coil: {text}\n"));
    }

    fn charge(&mut self, label: &str, now: Duration) {
        self.profile.iter_mut().for_each(|profile| profile.add(&[Frame::label(label)], now));
    }

    fn warn_if_blocked(&mut self, now: Duration, is_over: bool) {
        let (Some(limit), Some(stretch)) = (self.config.warn_blocked, &mut self.stretch) else { return };
        // A native call gives no sample until it returns, so the warning waits a little for a stack.
        let limit = if is_over || stretch.culprit().is_some() { limit } else { limit * 2 };
        if stretch.length(now) < limit || std::mem::replace(&mut stretch.was_reported, true) {
            return;
        }
        if self.warned_holds.add(stretch.hold(now), stretch.length(now), || describe_hold(stretch)) {
            let text = stretch.describe(now, is_over);
            self.warn(&text);
        }
    }

    fn warn_of_waits(&mut self, now: Duration) {
        let Some(limit) = self.config.warn_pool_wait else { return };
        for id in self.pool.take_overdue(limit, now) {
            let job = &self.pool.waiting[&id];
            if self.warned_waits.add(job.key(), now.saturating_sub(job.since), || job.describe()) {
                self.warn(&self.pool.describe_wait(job, now));
            }
        }
    }

    fn idle(&self, now: Duration) -> Duration {
        self.idle + self.asleep_since.map_or(Duration::ZERO, |since| now.saturating_sub(since))
    }

    pub(crate) fn active(&self, now: Duration) -> Duration {
        now.saturating_sub(self.idle(now))
    }

    pub(crate) fn utilization(&self, now: Duration) -> f64 {
        self.active(now).div_duration_f64(now.max(Duration::from_nanos(1)))
    }

    /// How long the loop has gone without polling.
    fn current_delay(&self, now: Duration) -> Duration {
        let turn = self.polled_at.map(|since| now.saturating_sub(since));
        turn.or(self.stretch.as_ref().map(|stretch| stretch.length(now))).unwrap_or_default()
    }

    fn end_delay(&mut self, now: Duration) {
        if let Some(since) = self.polled_at.take() {
            let delay = now.saturating_sub(since);
            _ = self.delays.record(delay.as_micros() as u64);
            self.timeline.peak_delay = self.timeline.peak_delay.max(delay);
        }
    }

    fn plot(&mut self, now: Duration, gauges: Gauges) {
        self.timeline.peak_delay = self.timeline.peak_delay.max(self.current_delay(now));
        self.timeline.peak_queue = self.timeline.peak_queue.max(self.pool.waiting.len());
        self.timeline.add(now, self.idle(now), gauges);
    }

    /// With the stretch that is still going on, which may be the one that never ends.
    fn holds(&self, now: Duration) -> Causes<Hold> {
        let mut holds = self.holds.clone();
        self.stretch.iter().for_each(|stretch| add_hold(&mut holds, stretch, now));
        holds
    }

    fn metrics(&self, now: Duration) -> Metrics {
        let holds = self.holds(now);
        let verdict = verdict::judge(self, &holds, now);
        let held = |is_starved| {
            let matching = holds.ranked().into_iter().filter(|(hold, _)| hold.queue.is_some() == is_starved);
            milliseconds(matching.map(|(_, tally)| tally.total).sum())
        };
        let delay = |quantile| self.delays.value_at_quantile(quantile) as f64 / 1000.0;
        Metrics {
            verdict: verdict.name,
            culprit: verdict.culprit,
            turns: self.turns,
            callbacks: self.callbacks,
            ticks: self.ticks,
            microtasks: self.microtasks,
            utilization: self.utilization(now),
            delay_p50_ms: delay(0.5),
            delay_p99_ms: delay(0.99),
            delay_max_ms: delay(1.0).max(milliseconds(self.current_delay(now))),
            blocked_ms: held(false),
            starved_ms: held(true),
            pool_threads: self.pool.threads,
            pool_running: self.pool.running.len(),
            pool_queued: self.pool.waiting.len(),
            pool_completed: self.pool.finished,
            pool_wait_ms: milliseconds(self.pool.total_wait),
            pool_wait_max_ms: milliseconds(self.pool.longest_wait(now)),
        }
    }
}

impl Observer for Recorder {
    fn turn_started(&self) {
        let mut state = self.lock();
        state.turns += 1;
        state.trace(Trace::turn_started);
    }

    fn phase_started(&self, phase: Phase) {
        let mut state = self.lock();
        state.phase = phase.name();
        state.trace(|trace| trace.phase_started(phase.name()));
        if phase == Phase::Poll {
            let now = self.origin.elapsed();
            state.end_delay(now);
            state.polled_at = Some(now);
        }
    }

    fn sleep_started(&self) {
        let (mut state, now) = self.lock_now();
        state.end_delay(now);
        state.asleep_since = Some(now);
    }

    fn sleep_ended(&self) {
        let (mut state, now) = self.lock_now();
        let Some(since) = state.asleep_since.take() else { return };
        state.idle += now.saturating_sub(since);
        state.trace(|trace| trace.slept(since, now));
        // The time before the sleep goes to the next sample, as sampling at even times would give it.
        if let Some(profile) = &mut state.profile {
            profile.add(&[Frame::label(Profile::IDLE)], profile.end() + now.saturating_sub(since));
        }
    }

    fn job_queued(&self, job: JobId, name: &'static str) {
        let (mut state, now) = self.lock_now();
        let site = state.next_job_site.take();
        state.pool.queue(job, name, site, now);
    }

    fn job_started(&self, job: JobId, thread: usize) {
        let (mut state, now) = self.lock_now();
        state.pool.start(job, thread, now);
        state.timeline.peak_queue = state.timeline.peak_queue.max(state.pool.waiting.len());
    }

    fn job_finished(&self, job: JobId) {
        let (mut state, now) = self.lock_now();
        // While this job still counts as a holder, so that a short wait behind it is explained too.
        state.warn_of_waits(now);
        if let Some(job) = state.pool.finish(job, now) {
            state.trace(|trace| trace.job_finished(&job, now));
        }
    }
}
