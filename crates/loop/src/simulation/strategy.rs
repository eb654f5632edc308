//! Which delays, holds and faults a seed chooses.
//!
//! A race needs a few things to be slow while the rest are not, and no one mix suits every race. So
//! each seed has a scale and a style, and consecutive seeds go through every pair of the two.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::choices::{Choice, Choices, Kind, Seed};
use super::{Cause, Deviation, Fault, Listener, Plan};

/// The longest delay of a seed. Their number has no factor in common with the number of styles.
const SCALES_MS: [u64; 11] = [800, 120, 60, 250, 5, 120, 500, 25, 250, 1, 60];

/// Each field is odds of one in so many, or 0 for never.
#[derive(Clone, Copy)]
struct Style {
    late: u64,
    hold: u64,
    stall: u64,
    /// The odds that a lane has low priority for the whole run, so that its operations are always
    /// late. These are the random priorities of PCT (Burckhardt and others, ASPLOS 2010), with lanes for threads.
    slow_lane: u64,
    /// Whether one operation may be slowed while another is. If both sides of a race are slow, neither overtakes.
    overlaps: bool,
}

const STYLES: [Style; 8] = [
    Style { late: 48, hold: 48, stall: 32, slow_lane: 0, overlaps: false },
    Style { late: 2, hold: 0, stall: 0, slow_lane: 0, overlaps: true },
    Style { late: 0, hold: 3, stall: 0, slow_lane: 0, overlaps: true },
    Style { late: 4, hold: 8, stall: 2, slow_lane: 0, overlaps: true },
    Style { late: 0, hold: 0, stall: 4, slow_lane: 3, overlaps: false },
    Style { late: 0, hold: 6, stall: 2, slow_lane: 0, overlaps: false },
    Style { late: 6, hold: 6, stall: 0, slow_lane: 0, overlaps: false },
    Style { late: 12, hold: 12, stall: 8, slow_lane: 8, overlaps: false },
];

/// The odds of a hold, in any style, just before an operation changes a file that another may then look at.
const CHANGE_HOLD_ODDS: u64 = 5;
/// The odds of a hold, in any style, while another operation on the same subject is in flight.
const CONTENDED_HOLD_ODDS: u64 = 4;
/// A lane's odds lengthen each time it has made this many choices, so that a loop does not take the whole budget.
const CHOICES_WHILE_NEW: u64 = 8;
/// Callbacks are more frequent than wake-ups, so a stall after one is this much rarer.
const CALLBACKS_PER_WAKE: u64 = 12;
const FAULT_ODDS: [u64; 5] = [2, 3, 6, 16, 64];
const MOST_FAULTS: u64 = 2;
/// Within what any real operation takes, so it is not counted. It is enough to change an order.
const FREE_JITTER: Duration = Duration::from_micros(20);
/// The least time for which a hold waits for a rival, if there are timers that may start one.
const RIVAL_PATIENCE: Duration = Duration::from_millis(100);

// Each list holds equally likely upper bounds: mostly small, as on a real machine.
const FIRST_PAUSE_MICROSECONDS: &[u64] = &[2000];
const PAUSE_MICROSECONDS: &[u64] = &[20, 20, 20, 20, 100, 100, 500, 1500];
const JOB_STEP_MICROSECONDS: &[u64] = &[100, 500, 2000, 5000];
const DELIVERY_MICROSECONDS: &[u64] = &[0, 100, 1000, 5000];
const READ_BYTES: &[u64] = &[0, 0, 0, 0, 4, 16, 256, 2048, 16_384];

/// What ends a hold.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Until {
    Settled,
    Timer,
    /// The next timer, and then all that it starts.
    TimerAndSettled,
    Rival,
}

/// A hold that ends at a timer or a rival leaves both sides of a race in flight, for later choices to interleave.
const HOLD_ENDS: [Until; 6] =
    [Until::Settled, Until::Timer, Until::Timer, Until::TimerAndSettled, Until::Rival, Until::Rival];

pub(super) enum Timing {
    After(Duration),
    Held { until: Until, longest: Duration },
}

/// Half of a job, or an event, whose time is to be chosen.
pub(super) struct Candidate<'a> {
    pub(super) kind: Kind,
    pub(super) cause: Option<&'a dyn Cause>,
    /// False for what is never slow on a real machine, such as a handshake over loopback.
    pub(super) may_be_slow: bool,
    pub(super) may_be_held: bool,
    pub(super) is_contended: bool,
    /// Whether it is the half of a job in which the work is done.
    pub(super) takes_effect: bool,
    /// Whether nothing else is in flight.
    pub(super) is_alone: bool,
    pub(super) is_another_held: bool,
}

pub(super) struct Strategy {
    choices: Choices,
    seed: u64,
    scale: Duration,
    style: Style,
    pub(super) budget: RefCell<Budget>,
    /// Until it is set, nothing is delayed.
    pub(super) has_begun: Cell<bool>,
    has_paused: Cell<bool>,
    /// When the last operation that is late is due.
    late_until: Cell<Duration>,
    choices_by_lane: RefCell<FxHashMap<u64, u64>>,
    faults_left: Cell<u64>,
    listener: Option<Listener>,
}

impl Strategy {
    pub(super) fn new(plan: Plan) -> Self {
        let seed = plan.seed.as_ref().map_or(0, |seed| seed.value);
        Self {
            choices: Choices::new(plan.seed),
            seed,
            scale: Duration::from_millis(by_seed(&SCALES_MS, seed)),
            style: by_seed(&STYLES, seed),
            budget: Budget::new(plan.most_delay).into(),
            has_begun: Cell::new(false),
            has_paused: Cell::new(false),
            late_until: Cell::default(),
            choices_by_lane: RefCell::default(),
            faults_left: Cell::new(if plan.has_faults { 1 + seed % MOST_FAULTS } else { 0 }),
            listener: plan.listener,
        }
    }

    fn report(&self, choice: &Choice, deviation: Deviation, cause: Option<&dyn Cause>) {
        if let Some(listener) = &self.listener {
            listener(choice.number, deviation, cause);
        }
    }

    /// The longest for one delay. It leaves a little for those that follow.
    fn longest(&self, now: Duration) -> Duration {
        let left = self.budget.borrow_mut().left(now);
        left - left / 8
    }

    fn long_delay(&self, choice: &mut Choice, now: Duration) -> Duration {
        let delay = (self.scale / 4 + choice.time_below(self.scale * 3 / 4)).min(self.longest(now));
        self.budget.borrow_mut().delay(now, delay);
        delay
    }

    fn jitter(&self, choice: &mut Choice, bounds: &[u64], now: Duration) -> Duration {
        let (bound, budget) = (Duration::from_micros(choice.among(bounds)), &mut self.budget.borrow_mut());
        let left = if self.has_begun.get() { budget.left_for_jitter(now) } else { Duration::ZERO };
        let delay = choice.time_below(bound.min(left));
        budget.delay(now, delay);
        delay
    }

    pub(super) fn timing(&self, candidate: &Candidate<'_>, now: Duration) -> Timing {
        let Some(mut choice) = self.choices.next(candidate.kind) else {
            return Timing::After(Duration::ZERO);
        };
        if let Some((timing, deviation)) = self.slow_timing(candidate, &mut choice, now) {
            self.report(&choice, deviation, candidate.cause);
            return timing;
        }
        let bounds =
            if matches!(candidate.kind, Kind::Job) { JOB_STEP_MICROSECONDS } else { DELIVERY_MICROSECONDS };
        let delay = self.jitter(&mut choice, bounds, now) + choice.time_below(FREE_JITTER);
        self.report(&choice, Deviation::Jitter(delay), candidate.cause);
        Timing::After(delay)
    }

    fn slow_timing(
        &self,
        candidate: &Candidate<'_>,
        choice: &mut Choice,
        now: Duration,
    ) -> Option<(Timing, Deviation)> {
        if !candidate.may_be_slow || !self.has_begun.get() || self.longest(now) < FREE_JITTER {
            return None;
        }
        if !self.style.overlaps && (candidate.is_another_held || now < self.late_until.get()) {
            return None;
        }
        let lane = candidate.cause.map_or(0, Cause::lane);
        let mut counts = self.choices_by_lane.borrow_mut();
        let count = counts.entry(lane).or_default();
        let age = 1 + *count / CHOICES_WHILE_NEW;
        *count += 1;

        let is_change = candidate.takes_effect && candidate.cause.is_some_and(Cause::changes_subject);
        let is_held = choice.one_in(self.style.hold * age)
            || candidate.is_contended && choice.one_in(CONTENDED_HOLD_ODDS)
            || is_change && choice.one_in(CHANGE_HOLD_ODDS * age);
        if is_held && candidate.may_be_held {
            return Some(self.hold(candidate, choice, now));
        }
        let is_slow_lane = Seed::derive(self.seed, lane).checked_rem(self.style.slow_lane) == Some(0);
        choice.one_in(if is_slow_lane { age } else { self.style.late * age }).then(|| {
            let delay = self.long_delay(choice, now);
            self.late_until.set(self.late_until.get().max(now + delay));
            (Timing::After(delay), Deviation::Late(delay))
        })
    }

    fn hold(&self, candidate: &Candidate<'_>, choice: &mut Choice, now: Duration) -> (Timing, Deviation) {
        let until = match choice.among(&HOLD_ENDS) {
            // There would be nothing to wait for.
            Until::Settled if candidate.is_alone => Until::Timer,
            Until::Rival if candidate.cause.and_then(Cause::subject).is_none() => Until::TimerAndSettled,
            until => until,
        };
        let (deviation, longest) = match until {
            Until::Settled => (Deviation::HeldUntilSettled, self.longest(now)),
            Until::Timer | Until::TimerAndSettled => (Deviation::HeldPastTimer, self.longest(now)),
            Until::Rival => (Deviation::HeldForRival, self.longest(now).min(self.scale.max(RIVAL_PATIENCE))),
        };
        (Timing::Held { until, longest }, deviation)
    }

    fn stall(&self, choice: &mut Choice, odds: u64, now: Duration) -> Option<Duration> {
        let stall = (self.has_begun.get() && choice.one_in(odds)).then(|| self.long_delay(choice, now));
        stall
            .filter(|stall| !stall.is_zero())
            .inspect(|stall| self.report(choice, Deviation::Stall(*stall), None))
    }

    /// The time that passes after a callback.
    pub(super) fn pause(&self, now: Duration) -> Duration {
        let bounds =
            if self.has_paused.replace(true) { PAUSE_MICROSECONDS } else { FIRST_PAUSE_MICROSECONDS };
        let Some(mut choice) = self.choices.next(Kind::Pause) else { return Duration::ZERO };
        self.stall(&mut choice, self.style.stall * CALLBACKS_PER_WAKE, now).unwrap_or_else(|| {
            let pause = self.jitter(&mut choice, bounds, now);
            if !pause.is_zero() {
                self.report(&choice, Deviation::Pause(pause), None);
            }
            pause
        })
    }

    /// How late the loop wakes for a timer, which brings later timers into the same phase.
    pub(super) fn oversleep(&self, now: Duration) -> Duration {
        let choice = self.choices.next(Kind::Wake);
        choice.and_then(|mut choice| self.stall(&mut choice, self.style.stall, now)).unwrap_or_default()
    }

    pub(super) fn read_size(&self, capacity: usize, cause: Option<&dyn Cause>) -> usize {
        let Some(mut choice) = self.choices.next(Kind::Read) else { return capacity };
        let bound = choice.among(READ_BYTES);
        if bound == 0 {
            return capacity;
        }
        let size = capacity.min(choice.below(bound) as usize + 1);
        self.report(&choice, Deviation::ShortRead(size), cause);
        size
    }

    pub(super) fn has_faults_left(&self) -> bool {
        self.faults_left.get() > 0
    }

    pub(super) fn fault(&self, possible: &[Fault], cause: &dyn Cause) -> Option<Fault> {
        let mut choice = self.choices.next(Kind::Fault)?;
        (self.has_faults_left() && choice.one_in(by_seed(&FAULT_ODDS, self.seed))).then(|| {
            let fault = choice.among(possible);
            self.faults_left.set(self.faults_left.get() - 1);
            self.report(&choice, Deviation::Fault(fault), Some(cause));
            fault
        })
    }
}

fn by_seed<T: Copy>(options: &[T], seed: u64) -> T {
    options[(seed % options.len() as u64) as usize]
}
