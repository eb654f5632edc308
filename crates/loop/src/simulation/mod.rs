//! Logical time and seeded choices: one object that is both the [`Clock`] and the [`Schedule`].
//!
//! Jobs and sockets are real. What the machine would decide about them, which is when each takes
//! effect and when the loop hears of it, goes on an agenda in logical time. Only one job runs at
//! once, while the loop waits for it, so nothing depends on how busy the machine is.

mod choices;
mod connections;
mod loopback;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::io;

use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::{Clock, Event, Job, JobKind, Poller, Pool, Schedule, SystemClock};
pub use choices::Seed;
use choices::{Choices, Kind};
use loopback::{Loopback, is_internet_socket};

/// What one look at the clock takes, so that a loop that waits on the clock ends.
const READING: Duration = Duration::from_micros(1);
/// The least that each half of a job takes.
const SHORTEST_STEP: Duration = Duration::from_micros(20);
/// A job that takes longer in real time may be waiting for the program, as a read of a FIFO does.
const PATIENCE: Duration = Duration::from_secs(10);

// Each list holds equally likely upper bounds: mostly small, as on a real machine.
const FIRST_PAUSE_MICROSECONDS: &[u64] = &[2000];
const PAUSE_MICROSECONDS: &[u64] = &[20, 20, 20, 20, 100, 100, 500, 1500];
const JOB_STEP_MICROSECONDS: &[u64] = &[100, 500, 2000, 5000];
const DELIVERY_MICROSECONDS: &[u64] = &[0, 100, 1000, 5000];
const READ_BYTES: &[u64] = &[0, 0, 0, 0, 4, 16, 256, 16_384];

enum Step {
    TakeEffect(Job),
    /// A job gives up its thread, and the loop gets its result if it has one yet.
    Finish(JobKind, Option<Event>),
    Deliver(Event),
}

#[derive(Default)]
struct Agenda {
    /// By time, and then in order of arrival.
    steps: BTreeMap<(Duration, u64), Step>,
    serial: u64,
    /// When the last event of each origin is due, which a later one may not overtake.
    last_due: FxHashMap<u64, Duration>,
    queued: VecDeque<Job>,
    running: usize,
    running_lookups: usize,
    pool: Option<Pool>,
}

impl Agenda {
    fn add(&mut self, due: Duration, step: Step) {
        self.serial += 1;
        self.steps.insert((due, self.serial), step);
    }

    fn next_due(&self) -> Option<Duration> {
        self.steps.first_key_value().map(|((due, _), _)| *due)
    }
}

/// A clock and a schedule under which a run repeats exactly, or skips its waits, or both.
pub struct Simulation {
    now: Cell<Duration>,
    epoch: Duration,
    choices: Choices,
    /// Opened with the program's first socket.
    loopback: RefCell<Option<Loopback>>,
    agenda: RefCell<Agenda>,
    skips_waits: bool,
    outside_kinds: &'static [&'static str],
    has_paused: Cell<bool>,
    heard_from_outside: Cell<bool>,
}

impl Simulation {
    /// With no `seed`, every choice is calm. With `skips_waits`, time jumps to the next timer when
    /// nothing else can happen, which is never while a handle of one of `outside_kinds` is active.
    pub fn new(seed: Option<Seed>, skips_waits: bool, outside_kinds: &'static [&'static str]) -> Self {
        Self {
            now: Cell::default(),
            // Whole seconds, so that milliseconds roll over at the same moments in every run.
            epoch: Duration::from_secs(SystemClock::default().wall_time().as_secs()),
            choices: Choices::new(seed),
            loopback: RefCell::default(),
            agenda: RefCell::default(),
            skips_waits,
            outside_kinds,
            has_paused: Cell::new(false),
            heard_from_outside: Cell::new(false),
        }
    }

    /// Whether something that no seed controls has woken the loop.
    pub fn heard_from_outside(&self) -> bool {
        self.heard_from_outside.get()
    }

    fn advance_to(&self, time: Duration) {
        self.now.set(self.now.get().max(time));
    }

    fn settle_loopback(&self) {
        // A failure costs only the exactness of a replay.
        self.loopback.borrow_mut().iter_mut().for_each(|loopback| _ = loopback.settle());
    }

    /// Waits in the kernel, and leaves out what only its timers caused.
    fn wait(
        &self,
        poller: &mut Poller,
        timeout: Option<Duration>,
        events: &mut Vec<Event>,
    ) -> io::Result<()> {
        poller.wait_for_news(timeout, events, |origin, ready| {
            self.loopback.borrow_mut().as_mut().is_none_or(|loopback| loopback.is_news(origin, ready))
        })
    }

    /// Gives free threads to the jobs at the head of the queue, as the real pool would at `time`.
    fn start_queued(&self, agenda: &mut Agenda, time: Duration) {
        let threads = agenda.pool.as_ref().map_or(1, Pool::size);
        while agenda.running < threads {
            let has_room =
                |job: &Job| job.kind() != JobKind::Lookup || agenda.running_lookups < threads.div_ceil(2);
            let Some(job) = agenda.queued.iter().position(has_room).and_then(|at| agenda.queued.remove(at))
            else {
                return;
            };
            agenda.running += 1;
            agenda.running_lookups += usize::from(job.kind() == JobKind::Lookup);
            agenda.add(time + self.job_step(), Step::TakeEffect(job));
        }
    }

    fn job_step(&self) -> Duration {
        SHORTEST_STEP + self.choices.time(Kind::Job, JOB_STEP_MICROSECONDS)
    }

    /// Puts real events on the agenda. The kernel's order is not repeatable, so they are sorted.
    fn admit(&self, agenda: &mut Agenda, mut events: Vec<Event>) {
        events.sort_by_key(Event::origin);
        for event in events {
            let due = self.now.get() + self.choices.time(Kind::Delivery, DELIVERY_MICROSECONDS);
            let due = *agenda
                .last_due
                .entry(event.origin())
                .and_modify(|last| *last = due.max(*last))
                .or_insert(due);
            agenda.add(due, Step::Deliver(event));
        }
    }

    /// Runs a job on the real pool, and waits for it.
    fn take_effect(&self, agenda: &mut Agenda, job: Job, poller: &mut Poller) -> io::Result<Option<Event>> {
        let (id, deadline, mut events) = (job.id(), Instant::now() + PATIENCE, Vec::new());
        agenda.pool.iter().zip([job]).for_each(|(pool, job)| pool.push(job));
        let position = |events: &[Event]| events.iter().position(|event| event.job() == Some(id));
        while position(&events).is_none()
            && let Some(patience) = deadline.checked_duration_since(Instant::now())
        {
            self.wait(poller, Some(patience), &mut events)?;
        }
        self.wait(poller, Some(Duration::ZERO), &mut events)?;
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
        while agenda.next_due().is_some_and(|due| due <= self.now.get())
            && let Some(((due, _), step)) = agenda.steps.pop_first()
        {
            match step {
                Step::TakeEffect(job) => {
                    let finish = Step::Finish(job.kind(), self.take_effect(agenda, job, poller)?);
                    agenda.add(due + self.job_step(), finish);
                }
                Step::Finish(kind, result) => {
                    agenda.running -= 1;
                    agenda.running_lookups -= usize::from(kind == JobKind::Lookup);
                    events.extend(result);
                    self.start_queued(agenda, due);
                }
                Step::Deliver(event) => {
                    if agenda.last_due.get(&event.origin()) == Some(&due) {
                        agenda.last_due.remove(&event.origin());
                    }
                    events.push(event);
                }
            }
        }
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
            self.wait(poller, timeout.map(|timeout| timeout.saturating_sub(start.elapsed())), &mut events)?;
        }
        self.advance_to(self.now.get() + start.elapsed().min(timeout.unwrap_or(Duration::MAX)));
        self.heard_from_outside.set(self.heard_from_outside.get() || !events.is_empty());
        self.admit(agenda, events);
        Ok(())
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
        let agenda = &mut *self.agenda.borrow_mut();
        agenda.pool.get_or_insert_with(|| pool.clone());
        agenda.queued.push_back(job);
        self.start_queued(agenda, self.now.get());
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
        self.settle_loopback();
        self.wait(poller, Some(Duration::ZERO), &mut ready)?;
        ready.extend(self.loopback.borrow_mut().iter_mut().flat_map(Loopback::room_made));
        self.admit(agenda, ready);
        loop {
            self.run_due_steps(agenda, poller, events)?;
            if !events.is_empty() || deadline.is_some_and(|deadline| deadline <= self.now.get()) {
                return Ok(());
            }
            match agenda.next_due() {
                Some(due) => self.advance_to(due.min(deadline.unwrap_or(due))),
                None => self.wait_idly(agenda, poller, deadline)?,
            }
        }
    }

    fn pause(&self) {
        // The next callback may read what this one wrote.
        self.settle_loopback();
        let bounds =
            if self.has_paused.replace(true) { PAUSE_MICROSECONDS } else { FIRST_PAUSE_MICROSECONDS };
        self.advance_to(self.now.get() + self.choices.time(Kind::Pause, bounds));
    }

    fn read_size(&self, capacity: usize) -> usize {
        self.choices.pick(Kind::Read, READ_BYTES).map_or(capacity, |size| capacity.min(size as usize + 1))
    }

    fn write_size(&self, origin: u64, wanted: usize) -> usize {
        self.loopback.borrow_mut().as_mut().map_or(wanted, |loopback| loopback.write_size(origin, wanted))
    }

    fn write_refused(&self, origin: u64) {
        self.loopback.borrow_mut().iter_mut().for_each(|loopback| loopback.write_refused(origin));
    }

    fn connecting(&self, socket: BorrowedFd<'_>) {
        _ = connections::make_repeatable(&socket2::SockRef::from(&socket));
    }

    fn watching(&self, origin: u64, descriptor: BorrowedFd<'_>) {
        let loopback = &mut *self.loopback.borrow_mut();
        if is_internet_socket(descriptor) {
            *loopback = loopback.take().or_else(|| Loopback::open().ok());
            loopback.iter_mut().for_each(|loopback| _ = loopback.watch(origin, descriptor));
        }
    }

    fn unwatching(&self, origin: u64) {
        self.loopback.borrow_mut().iter_mut().for_each(|loopback| loopback.forget(origin));
    }
}
