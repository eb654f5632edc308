//! What is in flight in a simulation: the steps that have a time, and those that are held.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::Cause;
use super::strategy::Until;
use crate::{Event, Job, JobKind};

const MOST_HOLDS: usize = 2;

pub(super) enum Action {
    TakeEffect(Job),
    /// A job gives up its thread, and the loop gets its result if it has one yet.
    Finish(JobKind, Option<Event>),
    Deliver(Event),
}

pub(super) struct Step {
    pub(super) action: Action,
    pub(super) cause: Option<Rc<dyn Cause>>,
}

impl Step {
    pub(super) fn subject(&self) -> Option<&str> {
        self.cause.as_ref()?.subject()
    }

    /// The steps of one origin keep their order.
    fn origin(&self) -> Option<u64> {
        if let Action::Deliver(event) = &self.action { Some(event.origin()) } else { None }
    }
}

struct Hold {
    step: Step,
    /// Later events of the same origin.
    followers: Vec<Step>,
    until: Until,
    limit: Duration,
}

#[derive(Default)]
pub(super) struct Agenda {
    /// By time, and then in order of arrival.
    steps: BTreeMap<(Duration, u64), Step>,
    serial: u64,
    /// When the last event of each origin is due, which a later one may not overtake.
    last_due: FxHashMap<u64, Duration>,
    holds: Vec<Hold>,
    /// How many steps touch each subject.
    touching: FxHashMap<String, usize>,
}

impl Agenda {
    pub(super) fn add(&mut self, due: Duration, step: Step) {
        self.touch(&step);
        match self.hold_of_origin(&step) {
            Some(index) => self.holds[index].followers.push(step),
            None => self.place(due, step),
        }
    }

    fn hold_of_origin(&self, step: &Step) -> Option<usize> {
        let origin = step.origin()?;
        self.holds.iter().position(|hold| hold.step.origin() == Some(origin))
    }

    fn touch(&mut self, step: &Step) {
        if let Some(subject) = step.subject() {
            *self.touching.entry(subject.into()).or_default() += 1;
        }
    }

    fn place(&mut self, due: Duration, step: Step) {
        let due = step.origin().map_or(due, |origin| self.silence(origin, due));
        self.serial += 1;
        self.steps.insert((due, self.serial), step);
    }

    /// No new event of `origin` comes before `time`. Returns the earliest that one may come.
    pub(super) fn silence(&mut self, origin: u64, time: Duration) -> Duration {
        *self.last_due.entry(origin).and_modify(|last| *last = time.max(*last)).or_insert(time)
    }

    /// Whether another step touches what this one does.
    pub(super) fn is_contended(&self, step: &Step) -> bool {
        step.subject().is_some_and(|subject| self.touching.contains_key(subject))
    }

    pub(super) fn may_hold(&self, step: &Step) -> bool {
        self.holds.len() < MOST_HOLDS && self.hold_of_origin(step).is_none()
    }

    pub(super) fn hold(&mut self, step: Step, until: Until, limit: Duration) {
        self.touch(&step);
        self.holds.push(Hold { step, followers: Vec::new(), until, limit });
    }

    pub(super) fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.holds.is_empty()
    }

    pub(super) fn hold_count(&self) -> usize {
        self.holds.len()
    }

    fn release(&mut self, index: usize, now: Duration) {
        let Hold { step, followers, .. } = self.holds.remove(index);
        for step in std::iter::once(step).chain(followers) {
            self.place(now, step);
        }
    }

    fn release_each(&mut self, now: Duration, is_over: impl Fn(&Hold) -> bool) {
        while let Some(index) = self.holds.iter().position(&is_over) {
            self.release(index, now);
        }
    }

    pub(super) fn release_all(&mut self, now: Duration) {
        self.release_each(now, |_| true);
    }

    /// If only held steps are left, lets the youngest go that has no timer to wait for.
    pub(super) fn release_if_settled(&mut self, now: Duration, next_timer: Option<Duration>) {
        let is_over =
            |hold: &Hold| hold.until == Until::Settled || next_timer.is_none_or(|timer| timer >= hold.limit);
        if self.steps.is_empty()
            && let Some(index) = self.holds.iter().rposition(is_over)
        {
            self.release(index, now);
        }
    }

    /// The loop is about to run a timer, so what this releases comes after it.
    pub(super) fn pass_timer(&mut self, now: Duration) {
        self.release_each(now, |hold| hold.until == Until::Timer);
        for hold in self.holds.iter_mut().filter(|hold| hold.until == Until::TimerAndSettled) {
            hold.until = Until::Settled;
        }
    }

    /// When a step is next due, or a hold has lasted as long as it may.
    pub(super) fn next_due(&self) -> Option<Duration> {
        let first = self.steps.first_key_value().map(|((due, _), _)| *due);
        self.holds.iter().map(|hold| hold.limit).chain(first).min()
    }

    pub(super) fn take_due(&mut self, now: Duration) -> Option<(Duration, Step)> {
        self.release_each(now, |hold| hold.limit <= now);
        let ((due, _), step) = self.steps.first_entry().filter(|first| first.key().0 <= now)?.remove_entry();
        if let Some(origin) = step.origin()
            && self.last_due.get(&origin) == Some(&due)
        {
            self.last_due.remove(&origin);
        }
        if let Some(subject) = step.subject() {
            match self.touching.get_mut(subject) {
                Some(count) if *count > 1 => *count -= 1,
                _ => _ = self.touching.remove(subject),
            }
            self.release_each(now, |hold| hold.until == Until::Rival && hold.step.subject() == Some(subject));
        }
        Some((due, step))
    }
}
