//! The loop and the order of its phases.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::handle::{HandleState, Handles};
use crate::immediates::Immediates;
use crate::jobs::AwaitedJob;
use crate::mailbox::{Mailbox, Recipient};
use crate::poll::OnReady;
use crate::timers::Timers;
use crate::{
    Callback, Clock, Event, Handle, Observer, Phase, PlainSchedule, Poller, Pool, Schedule, SystemClock,
};

/// Work that keeps deferring more work must not hold back the check phase for ever.
const MAX_PENDING_PASSES: usize = 8;

/// The parts of a loop that can be replaced.
pub struct Options {
    /// Where time comes from.
    pub clock: Rc<dyn Clock>,
    /// Who makes the choices that are left to chance.
    pub schedule: Rc<dyn Schedule>,
    /// The threads for blocking work, which several loops may share.
    pub pool: Pool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            clock: Rc::new(SystemClock::default()),
            schedule: Rc::new(PlainSchedule),
            pool: Pool::default(),
        }
    }
}

/// How long a turn may sleep when nothing is ready.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Wait {
    /// Until the nearest timer or event.
    ForWork,
    /// Until then, or for this long, whichever comes first.
    AtMost(Duration),
}

/// Running totals of a loop.
#[derive(Clone, Copy, Debug, Default)]
pub struct Metrics {
    /// The clock's time when the loop first ran.
    pub started_at: Option<Duration>,
    /// Time spent asleep.
    pub idle: Duration,
    /// Turns begun.
    pub turns: u64,
    /// Events that poll phases delivered.
    pub events: u64,
    /// Those of the events that came in poll phases that did not sleep.
    pub events_waiting: u64,
}

/// An event loop whose callbacks get a `&mut C`. A clone is the same loop.
///
/// Callbacks often own clones of their loop, so call [`shut_down`](Self::shut_down) to free it.
pub struct Loop<C>(pub(crate) Rc<Inner<C>>);

/// No borrow in here is held while a callback runs or drops.
pub(crate) struct Inner<C> {
    pub(crate) timers: RefCell<Timers<C>>,
    pending: RefCell<VecDeque<Callback<C>>>,
    idle: RefCell<VecDeque<Callback<C>>>,
    prepare: RefCell<VecDeque<Callback<C>>>,
    before_immediates: RefCell<VecDeque<Callback<C>>>,
    pub(crate) immediates: RefCell<Immediates<C>>,
    closing: RefCell<VecDeque<Callback<C>>>,
    pub(crate) poller: RefCell<Poller>,
    /// What the last wait found. A stopped loop keeps the rest here.
    polled: RefCell<VecDeque<Event>>,
    pub(crate) watchers: RefCell<FxHashMap<u64, OnReady<C>>>,
    pub(crate) channels: RefCell<FxHashMap<u64, Recipient<C>>>,
    pub(crate) jobs: RefCell<FxHashMap<u64, AwaitedJob<C>>>,
    pub(crate) mailbox: Arc<Mailbox>,
    handles: Rc<Handles>,
    clock: Rc<dyn Clock>,
    pub(crate) schedule: Rc<dyn Schedule>,
    pub(crate) pool: Pool,
    pub(crate) observer: OnceCell<Arc<dyn Observer>>,
    metrics: Cell<Metrics>,
    utilization: crate::Utilization,
    serial: Cell<u64>,
    stopped: Cell<bool>,
}

impl<C> Clone for Loop<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: 'static> Loop<C> {
    /// Makes a loop with nothing to do.
    pub fn new(Options { clock, schedule, pool }: Options) -> io::Result<Self> {
        let handles = Rc::<Handles>::default();
        let poller = Poller::new(handles.clone())?;
        Ok(Self(Rc::new(Inner {
            timers: RefCell::default(),
            pending: RefCell::default(),
            idle: RefCell::default(),
            prepare: RefCell::default(),
            before_immediates: RefCell::default(),
            immediates: RefCell::default(),
            closing: RefCell::default(),
            mailbox: poller.mailbox(),
            poller: RefCell::new(poller),
            polled: RefCell::default(),
            watchers: RefCell::default(),
            channels: RefCell::default(),
            jobs: RefCell::default(),
            handles,
            clock,
            schedule,
            pool,
            observer: OnceCell::new(),
            metrics: Cell::default(),
            utilization: crate::Utilization::default(),
            serial: Cell::new(0),
            stopped: Cell::new(false),
        })))
    }

    /// Turns until nothing keeps the loop alive, or until [`stop`](Self::stop).
    pub fn run(&self, context: &mut C) -> io::Result<()> {
        self.start(context);
        while self.is_alive() {
            self.turn(Wait::ForWork, context)?;
        }
        Ok(())
    }

    /// The timers phase that comes once, before the first turn. [`run`](Self::run) calls it.
    pub fn start(&self, context: &mut C) {
        self.0.utilization.start();
        self.count(|metrics| _ = metrics.started_at.get_or_insert_with(|| self.0.clock.now()));
        self.0.schedule.pause();
        if self.is_alive() {
            self.run_timers(context);
        }
    }

    /// One turn. A phase runs only the work that was queued before it began.
    pub fn turn(&self, wait: Wait, context: &mut C) -> io::Result<()> {
        self.count(|metrics| metrics.turns += 1);
        self.observe(|observer| observer.turn_started());

        self.run_queue(Phase::Pending, &self.0.pending, context);
        self.run_queue(Phase::Idle, &self.0.idle, context);
        self.run_queue(Phase::Prepare, &self.0.prepare, context);
        self.run_poll(wait, context)?;
        for _ in 0..MAX_PENDING_PASSES {
            if self.0.pending.borrow().is_empty() {
                break;
            }
            self.run_queue(Phase::Pending, &self.0.pending, context);
        }
        self.run_check(context);
        self.run_close(context);
        self.run_timers(context);
        Ok(())
    }

    fn run_phase<W>(
        &self,
        phase: Phase,
        context: &mut C,
        mut next: impl FnMut() -> Option<W>,
        run: impl Fn(W, &mut C),
    ) {
        self.observe(|observer| observer.phase_started(phase));
        while !self.is_stopped()
            && let Some(work) = next()
        {
            run(work, context);
            self.0.schedule.pause();
        }
    }

    fn run_callbacks(&self, phase: Phase, context: &mut C, next: impl FnMut() -> Option<Callback<C>>) {
        self.run_phase(phase, context, next, |callback, context| callback(context));
    }

    fn run_queue(&self, phase: Phase, queue: &RefCell<VecDeque<Callback<C>>>, context: &mut C) {
        let mut due = 0..queue.borrow().len();
        self.run_callbacks(phase, context, || due.next().and_then(|_| queue.borrow_mut().pop_front()));
    }

    fn run_timers(&self, context: &mut C) {
        let has_timers = self.0.timers.borrow().next_expiry().is_some();
        let now = if has_timers { self.now_ms() } else { 0 };
        self.run_callbacks(Phase::Timers, context, || self.0.timers.borrow_mut().take_due(now));
    }

    fn run_check(&self, context: &mut C) {
        if !self.0.before_immediates.borrow().is_empty() {
            self.run_queue(Phase::Check, &self.0.before_immediates, context);
        }
        let end = self.0.immediates.borrow().end();
        self.run_callbacks(Phase::Check, context, || self.0.immediates.borrow_mut().take_before(end));
    }

    fn run_close(&self, context: &mut C) {
        let mut last_first = (0..self.0.closing.borrow().len()).rev();
        self.run_callbacks(Phase::Close, context, || self.0.closing.borrow_mut().remove(last_first.next()?));
    }

    fn run_poll(&self, wait: Wait, context: &mut C) -> io::Result<()> {
        let timeout = match (self.poll_timeout(), wait) {
            (timeout, Wait::ForWork) => timeout,
            (timeout, Wait::AtMost(limit)) => Some(timeout.map_or(limit, |timeout| timeout.min(limit))),
        };
        let asleep_since = (timeout != Some(Duration::ZERO)).then(|| {
            self.observe(|observer| observer.sleep_started());
            self.0.utilization.fall_asleep();
            self.0.clock.now()
        });
        let mut events = Vec::from(self.0.polled.take());
        self.0.schedule.poll(&mut self.0.poller.borrow_mut(), timeout, &mut events)?;
        if let Some(since) = asleep_since {
            self.count(|metrics| metrics.idle += self.0.clock.now().saturating_sub(since));
            self.0.utilization.wake_up();
            self.observe(|observer| observer.sleep_ended());
        }
        self.count(|metrics| {
            metrics.events += events.len() as u64;
            if asleep_since.is_none() {
                metrics.events_waiting += events.len() as u64;
            }
        });
        self.0.polled.replace(events.into());
        let next = || self.0.polled.borrow_mut().pop_front();
        self.run_phase(Phase::Poll, context, next, |event, context| self.dispatch(event, context));
        Ok(())
    }

    fn has_work_now(&self) -> bool {
        self.0.immediates.borrow().referenced > 0
            || !self.0.pending.borrow().is_empty()
            || !self.0.idle.borrow().is_empty()
            || !self.0.closing.borrow().is_empty()
            || !self.0.polled.borrow().is_empty()
    }

    /// How long the next poll phase would sleep. `None` is for ever.
    pub fn poll_timeout(&self) -> Option<Duration> {
        if self.is_alive() { self.time_until_work() } else { Some(Duration::ZERO) }
    }

    /// How long another loop may wait for the [descriptor](Self::descriptor) before this one needs a turn.
    pub fn timeout(&self) -> Option<Duration> {
        if self.0.poller.borrow().has_backlog() { Some(Duration::ZERO) } else { self.time_until_work() }
    }

    fn time_until_work(&self) -> Option<Duration> {
        if self.has_work_now() || !self.0.before_immediates.borrow().is_empty() {
            return Some(Duration::ZERO);
        }
        let expiry = Duration::from_millis(self.0.timers.borrow().next_expiry()?);
        Some(expiry.saturating_sub(self.0.clock.now()))
    }

    /// Whether anything is still waited for.
    pub fn is_alive(&self) -> bool {
        !self.is_stopped()
            && (self.has_work_now()
                || self.0.handles.count() > 0
                || self.0.timers.borrow().referenced > 0
                || !self.0.jobs.borrow().is_empty())
    }

    /// What keeps the loop alive: the names of jobs, the kinds of handles, `Timeout` and `Immediate`.
    pub fn active_resources(&self) -> Vec<&'static str> {
        let mut names: Vec<_> = self.0.jobs.borrow().values().map(|job| job.name).collect();
        names.extend(self.0.handles.holding_kinds());
        names.extend(std::iter::repeat_n("Timeout", self.0.timers.borrow().referenced));
        names.extend(std::iter::repeat_n("Immediate", self.0.immediates.borrow().referenced));
        names
    }

    /// How many timers, and how many immediates, keep the loop alive.
    pub fn referenced_timers_and_immediates(&self) -> (usize, usize) {
        (self.0.timers.borrow().referenced, self.0.immediates.borrow().referenced)
    }

    /// Every handle, whether or not it keeps the loop alive. All timers share the first, named `Timeout`.
    pub fn handle_states(&self) -> Vec<HandleState> {
        let timers = self.0.timers.borrow();
        let (is_active, is_referenced) = (timers.next_expiry().is_some(), timers.referenced > 0);
        let mut states = vec![HandleState { kind: "Timeout", is_active, is_referenced }];
        states.extend(self.0.handles.states());
        states
    }

    /// How many names [`active_resources`](Self::active_resources) would give for handles and timers.
    pub fn handle_count(&self) -> usize {
        self.0.handles.count() + self.0.timers.borrow().referenced
    }

    /// Runs `callback` in the next pending phase.
    pub fn defer(&self, callback: impl FnOnce(&mut C) + 'static) {
        self.0.pending.borrow_mut().push_back(Box::new(callback));
    }

    /// Runs `callback` in the next idle phase. Until then the loop does not sleep.
    pub fn on_idle(&self, callback: impl FnOnce(&mut C) + 'static) {
        self.0.idle.borrow_mut().push_back(Box::new(callback));
    }

    /// Runs `callback` just before the next poll phase, if there is one.
    pub fn on_prepare(&self, callback: impl FnOnce(&mut C) + 'static) {
        self.0.prepare.borrow_mut().push_back(Box::new(callback));
    }

    /// Runs `callback` first in the next check phase, if there is one. Until then the loop does not sleep,
    /// but this does not keep it alive. An immediate that `callback` sets runs in that same phase.
    pub fn before_immediates(&self, callback: impl FnOnce(&mut C) + 'static) {
        self.0.before_immediates.borrow_mut().push_back(Box::new(callback));
    }

    /// Runs `callback` in the next close phase, which goes last in, first out.
    pub fn on_close(&self, callback: impl FnOnce(&mut C) + 'static) {
        self.0.closing.borrow_mut().push_back(Box::new(callback));
    }

    /// Makes a handle. `kind` names it in [`active_resources`](Self::active_resources).
    pub fn handle(&self, kind: &'static str) -> Handle {
        Handle::new(self.0.handles.clone(), kind)
    }

    /// Runs no more callbacks until [`resume`](Self::resume). Nothing queued is lost.
    pub fn stop(&self) {
        self.0.stopped.set(true);
    }

    /// Undoes [`stop`](Self::stop).
    pub fn resume(&self) {
        self.0.stopped.set(false);
    }

    /// Whether the loop was stopped.
    pub fn is_stopped(&self) -> bool {
        self.0.stopped.get()
    }

    /// Drops every callback without running it. Queued jobs never start, and none is waited for.
    pub fn shut_down(&self) {
        let inner = &self.0;
        self.stop();
        inner.mailbox.close();
        drop((inner.watchers.take(), inner.channels.take(), inner.jobs.take(), inner.polled.take()));
        drop((inner.timers.take(), inner.before_immediates.take(), inner.immediates.take()));
        drop((inner.pending.take(), inner.idle.take(), inner.prepare.take(), inner.closing.take()));
    }

    /// Gives the loop its one observer. False if it has one already.
    pub fn set_observer(&self, observer: Arc<dyn Observer>) -> bool {
        self.0.observer.set(observer).is_ok()
    }

    /// The loop's clock.
    pub fn clock(&self) -> &dyn Clock {
        &*self.0.clock
    }

    /// The clock's time, in the whole milliseconds that timers count.
    pub fn now_ms(&self) -> u64 {
        let now = self.0.clock.now();
        now.as_secs().saturating_mul(1000).saturating_add(now.subsec_millis().into())
    }

    /// The loop's schedule.
    pub fn schedule(&self) -> &dyn Schedule {
        &*self.0.schedule
    }

    /// The loop's pool.
    pub fn pool(&self) -> &Pool {
        &self.0.pool
    }

    /// The totals so far.
    pub fn metrics(&self) -> Metrics {
        self.0.metrics.get()
    }

    /// The loop's idle and active time, for another thread to read.
    pub fn utilization(&self) -> crate::Utilization {
        self.0.utilization.clone()
    }

    fn count(&self, update: impl FnOnce(&mut Metrics)) {
        let mut metrics = self.metrics();
        update(&mut metrics);
        self.0.metrics.set(metrics);
    }

    pub(crate) fn observe(&self, report: impl FnOnce(&dyn Observer)) {
        if let Some(observer) = self.0.observer.get() {
            report(&**observer);
        }
    }

    /// Starts at 1, since the poller keeps 0 for the mailbox.
    pub(crate) fn next_serial(&self) -> u64 {
        self.0.serial.set(self.0.serial.get() + 1);
        self.0.serial.get()
    }
}
