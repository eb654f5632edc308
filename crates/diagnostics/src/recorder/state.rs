//! All that a recorder knows.

use std::sync::Arc;
use std::time::Duration;

use hdrhistogram::Histogram;

use crate::blame::Blame;
use crate::causes::Causes;
use crate::holds::Holds;
use crate::load::{Load, Mark};
use crate::place::{COLLECTOR, COMPILER, PROGRAM};
use crate::pool::{JobKey, PoolWatch};
use crate::report::TimeSplit;
use crate::requests::Routes;
use crate::stretch::{Hold, Stretch};
use crate::timeline::Timeline;
use crate::work::{Work, is_plain_computation};
use crate::{
    Config, Gauges, Memory, Metrics, Place, Profile, Sample, Site, Trace, milliseconds, share, verdict,
};

/// A wait for a core that is shorter than this may be noticed late.
const STALL_RESOLUTION: Duration = Duration::from_millis(1);

/// What came before a server listened.
pub(crate) struct StartUp {
    pub(crate) holds: Holds,
    pub(crate) time: TimeSplit,
}

pub(crate) struct State {
    pub(crate) config: Config,
    pub(super) phase: &'static str,
    pub(super) stretch: Option<Stretch>,
    pub(super) asleep_since: Option<Duration>,
    pub(super) polled_at: Option<Duration>,
    pub(super) idle: Duration,
    /// How long the thread had waited for a core when that was last read, and the part that followed a sleep.
    pub(crate) stalled: Duration,
    pub(super) stalled_asleep: Duration,
    stalled_at_start: Duration,
    stalls_followed_at: Duration,
    pub(super) turns: u64,
    pub(super) callbacks: u64,
    pub(super) ticks: u64,
    pub(super) microtasks: u64,
    /// In microseconds.
    delays: Histogram<u64>,
    pub(super) holds: Holds,
    /// Present once a server has listened.
    pub(crate) start_up: Option<StartUp>,
    warned_holds: Causes<Hold>,
    warned_waits: Causes<JobKey>,
    pub(super) next_job_site: Site,
    pub(crate) pool: PoolWatch,
    pub(crate) profile: Option<Profile>,
    pub(crate) work: Work,
    pub(crate) load: Load,
    pub(super) routes: Routes,
    pub(crate) timeline: Timeline,
    pub(crate) memory: Option<Memory>,
}

impl State {
    pub(super) fn new(config: Config) -> Self {
        Self {
            stalled_at_start: (config.time_stalled)(),
            config,
            phase: "script",
            stretch: None,
            asleep_since: None,
            polled_at: None,
            idle: Duration::ZERO,
            stalled: Duration::ZERO,
            stalled_asleep: Duration::ZERO,
            stalls_followed_at: Duration::ZERO,
            turns: 0,
            callbacks: 0,
            ticks: 0,
            microtasks: 0,
            delays: Histogram::new(2).expect("two significant figures are in range"),
            holds: Holds::default(),
            start_up: None,
            warned_holds: Causes::default(),
            warned_waits: Causes::default(),
            next_job_site: None,
            pool: PoolWatch::default(),
            profile: None,
            work: Work::default(),
            load: Load::default(),
            routes: Routes::default(),
            timeline: Timeline::default(),
            memory: None,
        }
    }

    pub(super) fn trace(&mut self, record: impl FnOnce(&mut Trace)) {
        self.config.trace.as_mut().map(record);
    }

    fn warn(&self, text: &str) {
        (self.config.warnings)(&format!("coil: {text}\n"));
    }

    pub(super) fn read_stalls(&mut self) -> Duration {
        self.stalled = (self.config.time_stalled)().saturating_sub(self.stalled_at_start).max(self.stalled);
        self.stalled
    }

    /// On the loop's thread: how long it has waited for a core since this was last asked.
    pub(super) fn follow_stalls(&mut self, now: Duration) -> Duration {
        if now < self.stalls_followed_at + STALL_RESOLUTION {
            return Duration::ZERO;
        }
        self.stalls_followed_at = now;
        let before = self.stalled;
        self.read_stalls() - before
    }

    pub(super) fn charge(&mut self, label: &Arc<Place>, now: Duration) {
        if let Some(profile) = &mut self.profile {
            profile.add(label, &[], profile.unsampled(now));
        }
    }

    pub(super) fn sample(&mut self, sample: &Sample<'_>, now: Duration) {
        let Sample { stack, is_loading, .. } = *sample;
        let blame = Blame::of(stack, sample.on_behalf_of.as_ref());
        let in_stretch = self.stretch.as_mut().map_or(Duration::ZERO, |stretch| stretch.take_unsampled(now));
        let time = self.profile.as_ref().map_or(in_stretch, |profile| profile.unsampled(now));
        let collecting = sample.collecting.min(time);
        let compiling = sample.compiling.min(time - collecting);
        let running = time - collecting - compiling;
        // The profile has real time. Blame goes by what the sample would have stood for with a core.
        let pace = 1.0 - share(self.follow_stalls(now), time.max(in_stretch));
        let is_plain = is_plain_computation(stack, running.mul_f64(pace)) && running > compiling;

        if let Some(profile) = &mut self.profile {
            let (leaf, callers) = stack.split_first().unwrap_or((&PROGRAM, &[]));
            profile.add(&COLLECTOR, &[], collecting);
            profile.add(&COMPILER, stack, compiling);
            profile.add(leaf, callers, running);
        }
        let Some(stretch) = self.stretch.as_mut().filter(|stretch| stretch.loading_since.is_none()) else {
            return;
        };
        if sample.is_resting {
            self.holds.add(stretch, now.saturating_sub(in_stretch), self.stalled);
            *stretch =
                Stretch::new(stretch.phase, stretch.kind, stretch.scheduled_at.take(), now, self.stalled);
            self.idle += in_stretch;
            self.stalled_asleep += in_stretch.mul_f64(1.0 - pace);
            return;
        }
        if is_loading {
            return stretch.excuse(in_stretch, now);
        }
        stretch.clock_reads += sample.clock_reads;
        self.work.add_collecting(collecting.mul_f64(pace));
        self.work.add(blame.as_ref(), stack, (running + compiling).mul_f64(pace), is_plain);
        if let Some(blame) = &blame {
            stretch.suspects.add(blame, stack, in_stretch.mul_f64(pace).as_micros() as u64 + 1, is_plain);
        }
    }

    pub(super) fn warn_if_blocked(&mut self, now: Duration, is_over: bool) {
        let (Some(limit), Some(stretch)) = (self.config.warn_blocked, &mut self.stretch) else { return };
        // The warning waits a little for a stack.
        let limit =
            if is_over || stretch.suspects.worst().is_some() { limit } else { limit.saturating_mul(2) };
        if stretch.length(now) < limit || std::mem::replace(&mut stretch.was_reported, true) {
            return;
        }
        if self.warned_holds.add(stretch.hold(now), stretch.length(now), || stretch.name()) {
            let text = stretch.describe(now, is_over);
            self.warn(&text);
        }
    }

    pub(super) fn warn_of_waits(&mut self, now: Duration) {
        let Some(limit) = self.config.warn_pool_wait else { return };
        for id in self.pool.take_overdue(limit, now) {
            let job = &self.pool.waiting[&id];
            if self.warned_waits.add(job.key(), now.saturating_sub(job.since), || job.describe()) {
                self.warn(&self.pool.describe_wait(job, now));
            }
        }
    }

    /// Says how often each warning was repeated.
    pub(super) fn count_warnings(&mut self) {
        let (holds, waits) = (std::mem::take(&mut self.warned_holds), std::mem::take(&mut self.warned_waits));
        let holds = holds.ranked().into_iter().map(|(_, tally)| (tally, "held the event loop"));
        let waits = waits.ranked().into_iter().map(|(_, tally)| (tally, "waited for a pool thread"));
        for (tally, what) in holds.chain(waits).filter(|(tally, _)| tally.count > 1) {
            self.warn(&format!("{} {what} {} times", tally.name, tally.count));
        }
    }

    fn idle(&self, now: Duration) -> Duration {
        self.idle + self.asleep_since.map_or(Duration::ZERO, |since| now.saturating_sub(since))
    }

    pub(crate) fn mark(&self, now: Duration) -> Mark {
        let resting = self.idle(now).saturating_sub(self.stalled_asleep);
        let working = now.saturating_sub(resting + self.stalled);
        Mark { at: now, working, resting, turns: self.turns, callbacks: self.callbacks }
    }

    /// How long the loop has gone without polling.
    fn current_delay(&self, now: Duration) -> Duration {
        let turn = self.polled_at.map(|since| now.saturating_sub(since));
        turn.or(self.stretch.as_ref().map(|stretch| stretch.length(now))).unwrap_or_default()
    }

    pub(super) fn end_delay(&mut self, now: Duration) {
        if let Some(since) = self.polled_at.take() {
            let delay = now.saturating_sub(since);
            _ = self.delays.record(delay.as_micros() as u64);
            self.timeline.peak_delay = self.timeline.peak_delay.max(delay);
        }
    }

    pub(super) fn plot(&mut self, now: Duration, gauges: Gauges) {
        self.timeline.peak_delay = self.timeline.peak_delay.max(self.current_delay(now));
        self.timeline.peak_queue = self.timeline.peak_queue.max(self.pool.waiting.len());
        self.timeline.add(now, self.idle(now), gauges);
    }

    /// Those since start-up, with the stretch that is still going on, which may be the one that never ends.
    pub(crate) fn holds(&self, now: Duration) -> Holds {
        let mut holds = self.holds.clone();
        self.stretch.iter().for_each(|stretch| holds.add(stretch, now, self.stalled));
        holds
    }

    pub(crate) fn metrics(&self, now: Duration) -> Metrics {
        let holds = self.holds(now);
        let finding = verdict::judge(self, &holds, &self.routes, now).swap_remove(0);
        let held = |is_starved| {
            let all =
                self.start_up.iter().map(|start_up| &start_up.holds).chain([&holds]).flat_map(Holds::ranked);
            milliseconds(
                all.filter(|held| held.hold.queue.is_some() == is_starved).map(|held| held.tally.total).sum(),
            )
        };
        let delay = |quantile| self.delays.value_at_quantile(quantile) as f64 / 1000.0;
        Metrics {
            verdict: finding.verdict.name(),
            culprit: finding.responsible.map(|responsible| responsible.text),
            turns: self.turns,
            callbacks: self.callbacks,
            ticks: self.ticks,
            microtasks: self.microtasks,
            utilization: 1.0 - share(self.idle(now), now),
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
