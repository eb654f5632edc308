//! Stops the code that has run out of time, and no other.
//!
//! A run is one opening of the door: a callback, with its ticks and microtasks. While one lasts, an
//! alarm interrupts it every few milliseconds, to see whose code that is. A strike terminates only the
//! callback, tick or microtask that is on the stack, and the door goes on with the next.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use boa_engine::host::InterruptHandle;
use boa_engine::{Context, JsResult};

use super::{Activity, Alarm};
use crate::context::ContextExt;
use crate::diagnostics::warn_with_stack;
use crate::halt::{Halt, halt, is_halted};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(5);
/// However short its limit was, an activity that has timed out gets this long at a time to clean up.
const CLEAN_UP: Duration = Duration::from_millis(100);

/// Turns a runtime's [`Watch`] on, from any thread. Until then it costs one test for each callback.
#[derive(Clone)]
pub struct WatchSwitch {
    flags: Arc<Flags>,
    interrupt: InterruptHandle,
}

#[derive(Default)]
struct Flags {
    is_on: AtomicBool,
    is_sample_due: AtomicBool,
}

impl WatchSwitch {
    /// Call it when an activity gets a limit.
    pub fn turn_on(&self) {
        if !self.flags.is_on.load(Relaxed) {
            self.flags.is_on.store(true, Relaxed);
            self.interrupt.request();
        }
    }
}

/// Enforces the limits of a runtime's activities, and its limit on being busy.
pub struct Watch {
    /// For other threads.
    pub switch: WatchSwitch,
    /// How long one activity's code, or code that has none, may hold the thread in one run.
    busy_limit: Cell<Option<Duration>>,
    /// Whether passing `busy_limit` ends the runtime, as it must for a program that has no caller to tell.
    pub is_busy_limit_fatal: Cell<bool>,
    /// The activity whose call is turning the loop. Its limit also covers code that nobody waits for.
    pub driver: RefCell<Option<Arc<Activity>>>,
    /// Whether activities have ever overlapped. If not, all that is queued is the driver's.
    pub is_shared: Cell<bool>,
    began: Cell<Option<Instant>>,
    samples: RefCell<Samples>,
    /// Whether this run has had a strike.
    is_alert: Cell<bool>,
    strike: Cell<Option<Strike>>,
    alarm: RefCell<Option<Alarm>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Strike {
    /// The code happened to be running when a call's time ran out.
    Late,
    /// The code alone held the thread for too long.
    Busy,
}

/// What is known of the current run.
#[derive(Default)]
struct Samples {
    accounts: Vec<Account>,
    /// The time of the last sample, and the place of its account.
    last: Option<(Instant, usize)>,
}

struct Account {
    activity: Option<Arc<Activity>>,
    spent: Duration,
    strikes: u32,
}

impl Samples {
    fn charge(&mut self, activity: Option<&Arc<Activity>>, began: Instant, now: Instant) -> &mut Account {
        let is_same =
            |account: &Account| account.activity.as_ref().map(Arc::as_ptr) == activity.map(Arc::as_ptr);
        let place = self.accounts.iter().position(is_same).unwrap_or_else(|| {
            self.accounts.push(Account { activity: activity.cloned(), spent: Duration::ZERO, strikes: 0 });
            self.accounts.len() - 1
        });
        let last = self.last.replace((now, place));
        let elapsed = now - last.map_or(began, |(time, _)| time);
        // A long gap is a blocking call or a collection, which may have been another's.
        let was_running = last.is_some_and(|(_, last_place)| last_place == place);
        self.accounts[place].spent += if was_running { elapsed } else { elapsed.min(SAMPLE_INTERVAL) };
        &mut self.accounts[place]
    }
}

impl Account {
    /// Whether the rest of what it has queued in this run is stopped too, since that may only resume it.
    /// Code with no activity has many authors, so it gets a second chance.
    fn is_condemned(&self) -> bool {
        self.strikes > u32::from(self.activity.is_none())
    }
}

impl Watch {
    pub(crate) fn new(context: &Context) -> Self {
        Self {
            switch: WatchSwitch { flags: Arc::default(), interrupt: context.interrupt_handle().clone() },
            busy_limit: Cell::default(),
            is_busy_limit_fatal: Cell::default(),
            driver: RefCell::default(),
            is_shared: Cell::default(),
            began: Cell::default(),
            samples: RefCell::default(),
            is_alert: Cell::default(),
            strike: Cell::default(),
            alarm: RefCell::default(),
        }
    }

    /// Bounds every unbroken run of JavaScript.
    pub fn set_busy_limit(&self, limit: Duration) {
        self.busy_limit.set(Some(limit));
        self.switch.turn_on();
    }

    /// Whether [`set_busy_limit`](Self::set_busy_limit) was called.
    pub fn has_busy_limit(&self) -> bool {
        self.busy_limit.get().is_some()
    }

    /// Whether the callback that is unwinding was stopped for holding the thread. It should not be called again.
    pub fn is_stopping_busy_code(&self) -> bool {
        self.strike.get() == Some(Strike::Busy)
    }

    /// The door has opened.
    #[inline]
    pub(crate) fn run_began(&self, context: &mut Context) {
        if self.switch.flags.is_on.load(Relaxed) {
            let now = Instant::now();
            self.began.set(Some(now));
            self.is_alert.set(false);
            let mut samples = self.samples.borrow_mut();
            if samples.last.take().is_some() {
                samples.accounts.clear();
            }
            drop(samples);
            self.ask_for_sample(now, context);
        }
    }

    /// A callback, tick or microtask has returned to the outermost door. True if a strike ended it.
    #[inline]
    pub(crate) fn task_ended(&self, context: &mut Context) -> bool {
        self.is_alert.get() && self.recover(context)
    }

    /// Whether a strike is unwinding the stack.
    #[inline]
    pub(crate) fn is_striking(&self) -> bool {
        self.strike.get().is_some()
    }

    #[cold]
    fn recover(&self, context: &mut Context) -> bool {
        // The next task is looked at as it starts.
        self.switch.interrupt.request();
        if self.strike.take().is_none() || is_halted(context) {
            return false;
        }
        context.cancel_termination();
        if !self.is_shared.get() && self.driver.borrow().as_ref().is_some_and(|it| it.has_timed_out()) {
            context.core().door.clear();
        }
        true
    }

    fn ask_for_sample(&self, now: Instant, context: &mut Context) {
        if self.switch.flags.is_sample_due.load(Relaxed) {
            return;
        }
        self.switch.flags.is_sample_due.store(true, Relaxed);
        let switch = self.switch.clone();
        let ring = move || {
            switch.flags.is_sample_due.store(false, Relaxed);
            switch.interrupt.request();
        };
        match Alarm::at(now + SAMPLE_INTERVAL, ring) {
            Ok(alarm) => _ = self.alarm.replace(Some(alarm)),
            Err(error) => {
                _ = halt(Halt::Internal(format!("no thread can keep the time limit: {error}")), context)
            }
        }
    }

    /// Part of the engine's interrupt handler.
    pub(crate) fn sample(&self, context: &mut Context) -> JsResult<()> {
        if !self.switch.flags.is_on.load(Relaxed) || !context.core().door.is_open() {
            return Ok(());
        }
        let now = Instant::now();
        self.ask_for_sample(now, context);
        let activity = Activity::current(context);
        // A run that began before the watch did is older than any deadline.
        let began = self.began.get().unwrap_or_else(|| activity.as_ref().map_or(now, |it| it.started()));
        self.began.set(Some(began));
        let mut samples = self.samples.borrow_mut();
        let account = samples.charge(activity.as_ref(), began, now);
        let was_condemned = account.is_condemned();
        let strike = if was_condemned { Some(Strike::Late) } else { self.judge(account, began, now) };
        let Some(strike) = strike else { return Ok(()) };
        account.strikes += 1;
        let spent = std::mem::take(&mut account.spent);
        drop(samples);

        if strike == Strike::Busy && self.is_busy_limit_fatal.get() {
            return Err(halt(Halt::TimeLimit, context));
        }
        let is_told = activity.is_some_and(|activity| activity.time_out());
        if strike == Strike::Busy && !is_told && !context.options().errors.no_warnings {
            warn_with_stack(&format!("Stopped a callback that ran for {} ms", spent.as_millis()), context);
        }
        self.is_alert.set(true);
        self.strike.set(Some(strike));
        Err(context.terminate())
    }

    fn judge(&self, account: &Account, began: Instant, now: Instant) -> Option<Strike> {
        if self.busy_limit.get().is_some_and(|limit| account.spent >= limit) {
            return Some(Strike::Busy);
        }
        // Among many calls, a short step is left to finish: it may be in the middle of state that others share.
        let late = (account.spent > SAMPLE_INTERVAL || !self.is_shared.get()).then_some(Strike::Late);
        if let Some(activity) = &account.activity {
            let is_overdue = activity.is_overdue();
            if activity.ran_out_since(began, now) {
                return late;
            }
            if activity.is_wanted() {
                return None;
            }
            if is_overdue && activity.limit().is_some_and(|limit| account.spent >= limit.max(CLEAN_UP)) {
                return Some(Strike::Busy);
            }
        }
        late.filter(|_| self.driver.borrow().as_ref().is_some_and(|driver| driver.is_overdue()))
    }
}
