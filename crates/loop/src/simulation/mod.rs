//! Logical time and seeded choices: one object that is both the [`Clock`] and the [`Schedule`].
//!
//! Jobs are real. What the machine would decide about them and about events, which is when each takes
//! effect and when the loop hears of it, goes on an agenda in logical time. Only one job runs at
//! once, while the loop waits for it, so nothing depends on how busy the machine is.

mod agenda;
mod budget;
mod cause;
mod choices;
mod strategy;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::poll::Source;
use crate::{Clock, Event, Job, JobKind, Poller, Pool, Schedule, SystemClock};
use agenda::{Action, Agenda, Step};
pub use cause::{Cause, Deviation, Fault};
use choices::Kind;
pub use choices::Seed;
use strategy::{Candidate, Strategy, Timing};

/// What one look at the clock takes, so that a loop that waits on the clock ends.
const READING: Duration = Duration::from_micros(1);
/// The least that each half of a job takes.
const SHORTEST_STEP: Duration = Duration::from_micros(10);
/// A job that takes longer in real time may be waiting for the program, as a read of a FIFO does.
const PATIENCE: Duration = Duration::from_secs(10);
/// After this many turns with no sleep and no event, the program is taken to be polling for one.
const MOST_SPINS: u32 = 200;

/// Hears the number of each choice that is not calm, what it chose, and for what.
pub type Listener = Box<dyn Fn(u64, Deviation, Option<&dyn Cause>)>;

/// What a [`Simulation`] does.
#[derive(Default)]
pub struct Plan {
    /// With none, every choice is calm.
    pub seed: Option<Seed>,
    /// The most time that the seed may add to the run.
    pub most_delay: Duration,
    /// Whether the seed also injects [`Fault`]s.
    pub has_faults: bool,
    /// Whether time jumps to the next timer when nothing else can happen.
    pub skips_waits: bool,
    /// While a handle of one of these kinds is active, something else can always happen.
    pub outside_kinds: &'static [&'static str],
    /// Who is told of the choices.
    pub listener: Option<Listener>,
}

/// The pool as the program sees it.
#[derive(Default)]
struct Threads {
    queued: VecDeque<(Job, Option<Rc<dyn Cause>>)>,
    running: usize,
    running_lookups: usize,
    pool: Option<Pool>,
}

impl Threads {
    /// Gives a free thread to the job at the head of the queue, as the real pool would.
    fn start_next(&mut self) -> Option<Step> {
        let size = self.pool.as_ref().map_or(1, Pool::size);
        if self.running >= size {
            return None;
        }
        let may_look_up = self.running_lookups < size.div_ceil(2);
        let index = self.queued.iter().position(|(job, _)| job.kind() != JobKind::Lookup || may_look_up)?;
        let (job, cause) = self.queued.remove(index)?;
        self.running += 1;
        self.running_lookups += usize::from(job.kind() == JobKind::Lookup);
        Some(Step { action: Action::TakeEffect(job), cause })
    }

    fn finish(&mut self, kind: JobKind) {
        self.running -= 1;
        self.running_lookups -= usize::from(kind == JobKind::Lookup);
    }
}

/// A clock and a schedule under which a run repeats exactly, or skips its waits, or both.
pub struct Simulation {
    now: Cell<Duration>,
    epoch: Duration,
    strategy: Strategy,
    agenda: RefCell<Agenda>,
    threads: RefCell<Threads>,
    /// Of the next job, watcher or read.
    cause: RefCell<Option<Rc<dyn Cause>>>,
    causes_of_watchers: RefCell<FxHashMap<u64, Rc<dyn Cause>>>,
    skips_waits: bool,
    outside_kinds: &'static [&'static str],
    spins: Cell<u32>,
    heard_from_outside: Cell<bool>,
}

impl Simulation {
    /// It delays nothing until [`begin`](Self::begin).
    pub fn new(plan: Plan) -> Self {
        Self {
            now: Cell::default(),
            // Whole seconds, so that milliseconds roll over at the same moments in every run.
            epoch: Duration::from_secs(SystemClock::default().wall_time().as_secs()),
            agenda: RefCell::default(),
            threads: RefCell::default(),
            cause: RefCell::default(),
            causes_of_watchers: RefCell::default(),
            skips_waits: plan.skips_waits,
            outside_kinds: plan.outside_kinds,
            spins: Cell::new(0),
            heard_from_outside: Cell::new(false),
            strategy: Strategy::new(plan),
        }
    }

    /// Lets the seed start to spend its delay, which would be wasted on a test runner's start-up.
    pub fn begin(&self) {
        self.strategy.has_begun.set(true);
    }

    /// Says what the next jobs, watchers and reads are for.
    pub fn attribute_to(&self, cause: Option<Rc<dyn Cause>>) {
        self.cause.replace(cause);
    }

    /// Whether [`fault`](Self::fault) may still give one.
    pub fn has_faults_left(&self) -> bool {
        self.strategy.has_faults_left()
    }

    /// Which of the `possible` faults, if any, strikes an operation. The caller makes it happen.
    pub fn fault(&self, possible: &[Fault], cause: &dyn Cause) -> Option<Fault> {
        self.strategy.fault(possible, cause)
    }

    /// Keeps back a watcher's events for [`Fault::STALL`], which is outside the bound on delay.
    pub fn stall(&self, origin: u64) {
        self.agenda.borrow_mut().silence(origin, self.now.get() + Fault::STALL);
    }

    /// Moving bytes takes time, or a program that streams until a timer would move far more than it really can.
    pub fn move_bytes(&self, count: usize) {
        self.pass(Duration::from_nanos(count as u64));
    }

    /// Counts a wait that has blocked the thread. The program may rely on that much time having gone by.
    pub fn pass(&self, time: Duration) {
        self.advance_to(self.now.get().saturating_add(time));
    }

    /// Whether something that no seed controls has woken the loop.
    pub fn heard_from_outside(&self) -> bool {
        self.heard_from_outside.get()
    }

    fn advance_to(&self, time: Duration) {
        self.now.set(self.now.get().max(time));
    }

    /// Call it whenever a hold may have begun or ended.
    fn count_holds(&self, agenda: &Agenda) {
        self.strategy.budget.borrow_mut().set_holds(self.now.get(), agenda.hold_count());
    }

    /// Puts a step on the agenda for `earliest`, or for as much later as the seed chooses.
    fn plan(&self, agenda: &mut Agenda, step: Step, earliest: Duration) {
        let (kind, may_be_slow) = match &step.action {
            Action::Deliver(Event(Source::Descriptor { ready, .. })) => (Kind::Delivery, ready.readable),
            Action::Deliver(_) => (Kind::Delivery, true),
            Action::TakeEffect(_) | Action::Finish(..) => (Kind::Job, true),
        };
        let candidate = Candidate {
            kind,
            cause: step.cause.as_deref(),
            may_be_slow,
            may_be_held: agenda.may_hold(&step),
            is_contended: agenda.is_contended(&step),
            takes_effect: matches!(step.action, Action::TakeEffect(_)),
            is_alone: agenda.is_empty(),
            is_another_held: agenda.hold_count() > 0,
        };
        match self.strategy.timing(&candidate, self.now.get()) {
            Timing::After(delay) => agenda.add(earliest + delay, step),
            Timing::Held { until, longest } => {
                agenda.hold(step, until, self.now.get().saturating_add(longest))
            }
        }
        self.count_holds(agenda);
    }

    fn start_queued(&self, agenda: &mut Agenda, time: Duration) {
        while let Some(step) = self.threads.borrow_mut().start_next() {
            self.plan(agenda, step, time + SHORTEST_STEP);
        }
    }

    /// Puts events on the agenda. The kernel's order is not repeatable, so they are sorted.
    fn admit(&self, agenda: &mut Agenda, mut events: Vec<Event>) {
        events.sort_by_key(Event::origin);
        for event in events {
            let cause = self.causes_of_watchers.borrow().get(&event.origin()).cloned();
            self.plan(agenda, Step { action: Action::Deliver(event), cause }, self.now.get());
        }
    }

    /// Runs a job on the real pool, and waits for it.
    fn take_effect(&self, agenda: &mut Agenda, job: Job, poller: &mut Poller) -> io::Result<Option<Event>> {
        let (id, deadline, mut events) = (job.id(), Instant::now() + PATIENCE, Vec::new());
        if let Some(pool) = &self.threads.borrow().pool {
            pool.push(job);
        }
        let position = |events: &[Event]| events.iter().position(|event| event.job() == Some(id));
        while position(&events).is_none()
            && let Some(patience) = deadline.checked_duration_since(Instant::now())
        {
            poller.wait(Some(patience), &mut events)?;
        }
        poller.wait(Some(Duration::ZERO), &mut events)?;
        let result = position(&events).map(|at| events.remove(at));
        self.admit(agenda, events);
        Ok(result)
    }

    fn run_due_steps(
        &self,
        agenda: &mut Agenda,
        poller: &mut Poller,
        events: &mut Vec<Event>,
    ) -> io::Result<()> {
        while let Some((due, Step { action, cause })) = agenda.take_due(self.now.get()) {
            match action {
                Action::TakeEffect(job) => {
                    let action = Action::Finish(job.kind(), self.take_effect(agenda, job, poller)?);
                    self.plan(agenda, Step { action, cause }, due + SHORTEST_STEP);
                }
                Action::Finish(kind, result) => {
                    self.threads.borrow_mut().finish(kind);
                    events.extend(result);
                    self.start_queued(agenda, due);
                }
                Action::Deliver(event) => events.push(event),
            }
        }
        self.count_holds(agenda);
        Ok(())
    }

    /// Nothing inside the process is in flight, so only a timer or the outside world is left.
    fn wait_idly(
        &self,
        agenda: &mut Agenda,
        poller: &mut Poller,
        deadline: Option<Duration>,
    ) -> io::Result<()> {
        if let Some(deadline) = deadline
            && self.skips_waits
            && !poller.is_held_by(self.outside_kinds)
        {
            self.advance_to(deadline);
            return Ok(());
        }
        let (start, mut events) = (Instant::now(), Vec::new());
        let timeout = deadline.map(|deadline| deadline.saturating_sub(self.now.get()));
        while events.is_empty() && timeout.is_none_or(|timeout| start.elapsed() < timeout) {
            poller.wait(timeout.map(|timeout| timeout.saturating_sub(start.elapsed())), &mut events)?;
        }
        self.advance_to(self.now.get() + start.elapsed().min(timeout.unwrap_or(Duration::MAX)));
        self.heard_from_outside.set(self.heard_from_outside.get() || !events.is_empty());
        self.admit(agenda, events);
        Ok(())
    }

    /// A program that polls with immediates would take real time to sit out a delay, so it is skipped.
    fn note_spin(&self, agenda: &mut Agenda, is_spin: bool) {
        self.spins.set(if is_spin && agenda.next_due().is_some() { self.spins.get() + 1 } else { 0 });
        if self.spins.get() > MOST_SPINS {
            agenda.release_all(self.now.get());
            self.count_holds(agenda);
            self.advance_to(agenda.next_due().unwrap_or_default());
        }
    }
}

impl Clock for Simulation {
    fn now(&self) -> Duration {
        self.now.set(self.now.get() + READING);
        self.now.get()
    }

    fn wall_time(&self) -> Duration {
        self.epoch + self.now()
    }
}

impl Schedule for Simulation {
    fn start_job(&self, job: Job, pool: &Pool) {
        {
            let mut threads = self.threads.borrow_mut();
            threads.pool.get_or_insert_with(|| pool.clone());
            threads.queued.push_back((job, self.cause.borrow().clone()));
        }
        self.start_queued(&mut self.agenda.borrow_mut(), self.now.get());
    }

    fn poll(
        &self,
        poller: &mut Poller,
        timeout: Option<Duration>,
        events: &mut Vec<Event>,
    ) -> io::Result<()> {
        let agenda = &mut *self.agenda.borrow_mut();
        let deadline = timeout.map(|timeout| self.now.get() + timeout);
        let mut ready = Vec::new();
        poller.wait(Some(Duration::ZERO), &mut ready)?;
        self.admit(agenda, ready);
        self.run_due_steps(agenda, poller, events)?;
        while events.is_empty() && deadline.is_none_or(|deadline| self.now.get() < deadline) {
            agenda.release_if_settled(self.now.get(), deadline);
            match agenda.next_due() {
                Some(due) => self.advance_to(due.min(deadline.unwrap_or(due))),
                None => self.wait_idly(agenda, poller, deadline)?,
            }
            self.run_due_steps(agenda, poller, events)?;
        }
        let may_sleep = timeout != Some(Duration::ZERO);
        if may_sleep && events.is_empty() {
            agenda.pass_timer(self.now.get());
            self.count_holds(agenda);
            self.advance_to(self.now.get() + self.strategy.oversleep(self.now.get()));
        }
        self.note_spin(agenda, !may_sleep && events.is_empty());
        Ok(())
    }

    fn pause(&self) {
        self.advance_to(self.now.get() + self.strategy.pause(self.now.get()));
    }

    fn read_size(&self, capacity: usize) -> usize {
        self.strategy.read_size(capacity, self.cause.borrow().as_deref())
    }

    fn watching(&self, origin: u64) {
        if let Some(cause) = self.cause.borrow().clone() {
            self.causes_of_watchers.borrow_mut().insert(origin, cause);
        }
    }

    fn unwatching(&self, origin: u64) {
        self.causes_of_watchers.borrow_mut().remove(&origin);
    }
}
