//! Random programs run on the loop and on a model made of plain lists, and must log the same order.

use std::cell::Cell;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use coil_loop::{Clock, Event, ImmediateId, Loop, Options, Poller, Pool, Schedule, TimerId};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Copy, Debug)]
enum Step {
    Timer(u64),
    Immediate,
    Defer,
    Close,
    /// Cancels the callback with this number, if it is a timer or an immediate.
    Cancel(usize),
    /// Starts the timer with this number again.
    Restart(usize),
    Spend(u64),
}

/// The steps of the first script, and then of each callback that runs, in turn.
type Program = Vec<Vec<Step>>;

/// Time passes only when a step spends it or the loop sleeps.
#[derive(Default)]
struct ManualTime(Cell<Duration>);

impl Clock for ManualTime {
    fn now(&self) -> Duration {
        self.0.get()
    }

    fn wall_time(&self) -> Duration {
        self.0.get()
    }
}

impl Schedule for ManualTime {
    fn poll(&self, _: &mut Poller, timeout: Option<Duration>, _: &mut Vec<Event>) -> io::Result<()> {
        self.0.set(self.0.get() + timeout.expect("nothing could wake the loop"));
        Ok(())
    }
}

struct Real {
    event_loop: Loop<Self>,
    time: Rc<ManualTime>,
    scripts: std::vec::IntoIter<Vec<Step>>,
    queued: Vec<(Option<TimerId>, Option<ImmediateId>)>,
    log: Vec<(usize, u64)>,
}

impl Real {
    fn run(program: Program) -> Vec<(usize, u64)> {
        let time = Rc::new(ManualTime::default());
        let event_loop =
            Loop::new(Options { clock: time.clone(), schedule: time.clone(), pool: Pool::default() })
                .unwrap();
        let scripts = program.into_iter();
        let mut real =
            Self { event_loop: event_loop.clone(), time, scripts, queued: Vec::new(), log: Vec::new() };
        real.script();
        event_loop.run(&mut real).unwrap();
        real.log
    }

    fn script(&mut self) {
        for step in self.scripts.next().unwrap_or_default() {
            let (event_loop, number) = (&self.event_loop, self.queued.len());
            let callback = move |real: &mut Self| {
                real.log.push((number, real.event_loop.now_ms()));
                real.script();
            };
            let mut ids = (None, None);
            match step {
                Step::Timer(delay) => ids.0 = Some(event_loop.start_timer(delay, callback)),
                Step::Immediate => ids.1 = Some(event_loop.set_immediate(callback)),
                Step::Defer => event_loop.defer(callback),
                Step::Close => event_loop.on_close(callback),
                Step::Spend(time) => self.time.0.set(self.time.now() + Duration::from_millis(time)),
                Step::Restart(chosen) => {
                    if let Some((Some(timer), _)) = self.queued.get(chosen) {
                        event_loop.restart_timer(*timer);
                    }
                }
                Step::Cancel(victim) => match self.queued.get(victim) {
                    Some((Some(timer), _)) => event_loop.cancel_timer(*timer),
                    Some((_, Some(immediate))) => event_loop.cancel_immediate(*immediate),
                    _ => {}
                },
            }
            self.queued.push(ids);
        }
    }
}

struct TimerList {
    duration: u64,
    expiry: u64,
    /// Each timer's number and start.
    timers: Vec<(usize, u64)>,
}

#[derive(Default)]
struct Model {
    scripts: std::vec::IntoIter<Vec<Step>>,
    now: u64,
    steps: usize,
    /// In the order in which they got their expiry, which breaks ties.
    lists: Vec<TimerList>,
    pending: Vec<usize>,
    immediates: Vec<usize>,
    closing: Vec<usize>,
    log: Vec<(usize, u64)>,
}

impl Model {
    fn run(program: Program) -> Vec<(usize, u64)> {
        let mut model = Self { scripts: program.into_iter(), ..Self::default() };
        model.script();
        model.timers();
        while model.is_busy() || !model.lists.is_empty() {
            model.pending();
            if !model.is_busy() {
                model.now = model.lists.iter().map(|list| list.expiry).min().unwrap_or(0).max(model.now);
            }
            (0..8).for_each(|_| model.pending());
            let end = model.steps;
            while model.immediates.first().is_some_and(|number| *number < end) {
                let number = model.immediates.remove(0);
                model.call(number);
            }
            std::mem::take(&mut model.closing).into_iter().rev().for_each(|number| model.call(number));
            model.timers();
        }
        model.log
    }

    fn is_busy(&self) -> bool {
        self.pending.len() + self.immediates.len() + self.closing.len() > 0
    }

    fn pending(&mut self) {
        std::mem::take(&mut self.pending).into_iter().for_each(|number| self.call(number));
    }

    fn timers(&mut self) {
        let now = self.now;
        while let Some(index) = (0..self.lists.len()).min_by_key(|index| self.lists[*index].expiry)
            && self.lists[index].expiry <= now
        {
            let list = &mut self.lists[index];
            let (number, start) = list.timers[0];
            if start + list.duration <= now {
                self.cancel(number);
                self.call(number);
            } else {
                list.expiry = start + list.duration;
                self.lists[index..].rotate_left(1);
            }
        }
    }

    fn cancel(&mut self, victim: usize) {
        self.immediates.retain(|number| *number != victim);
        self.lists.iter_mut().for_each(|list| list.timers.retain(|(number, _)| *number != victim));
        self.lists.retain(|list| !list.timers.is_empty());
    }

    fn call(&mut self, number: usize) {
        self.log.push((number, self.now));
        self.script();
    }

    fn script(&mut self) {
        for step in self.scripts.next().unwrap_or_default() {
            let (number, now) = (self.steps, self.now);
            self.steps += 1;
            match step {
                Step::Timer(delay) => {
                    match self.lists.iter_mut().find(|list| list.duration == delay.max(1)) {
                        Some(list) => list.timers.push((number, now)),
                        None => {
                            let duration = delay.max(1);
                            self.lists.push(TimerList {
                                duration,
                                expiry: now + duration,
                                timers: vec![(number, now)],
                            });
                        }
                    }
                }
                Step::Immediate => self.immediates.push(number),
                Step::Defer => self.pending.push(number),
                Step::Close => self.closing.push(number),
                Step::Cancel(victim) => self.cancel(victim),
                Step::Restart(chosen) => {
                    for list in &mut self.lists {
                        if let Some(index) = list.timers.iter().position(|(number, _)| *number == chosen) {
                            list.timers.remove(index);
                            list.timers.push((chosen, now));
                        }
                    }
                }
                Step::Spend(time) => self.now += time,
            }
        }
    }
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => (0..6u64).prop_map(Step::Timer),
        2 => Just(Step::Immediate),
        2 => Just(Step::Defer),
        1 => Just(Step::Close),
        2 => (0..40usize).prop_map(Step::Cancel),
        2 => (0..40usize).prop_map(Step::Restart),
        2 => (1..5u64).prop_map(Step::Spend),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..ProptestConfig::default() })]

    #[test]
    fn callbacks_run_in_the_models_order(program in prop::collection::vec(prop::collection::vec(step(), 1..7), 1..30)) {
        prop_assert_eq!(Real::run(program.clone()), Model::run(program));
    }
}
