//! The thread that watches a loop from outside, so that it can speak while the loop cannot.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use boa_engine::Context;
use boa_engine::host::InterruptHandle;
use coil_sys::signals::{self, Latch};

use super::{Occasion, Outputs};
use crate::context::ContextExt;
use crate::process::ListenedSignals;

const SHORTEST_INTERVAL: Duration = Duration::from_micros(50);
const LONGEST_INTERVAL: Duration = Duration::from_secs(1);
/// How often a child process looks whether its part is called for.
const CALL_INTERVAL: Duration = Duration::from_millis(50);
const DEFAULT_IDLE_LIMIT: Duration = Duration::from_secs(1);
/// A server never ends by itself, so these signals are how its files get written.
const ENDING_SIGNALS: [i32; 2] = [signals::INTERRUPT, signals::TERMINATE];

#[derive(Default)]
pub(super) struct Shared {
    pub(super) wants_sample: AtomicBool,
    /// The loop has been asked why it is alive, and has yet to answer.
    pub(super) is_asked_why: AtomicBool,
    interval_microseconds: AtomicU64,
    is_over: AtomicBool,
}

pub(super) struct Watchdog {
    pub(super) shared: Arc<Shared>,
    thread: Thread,
}

/// What the thread works with.
struct Round {
    shared: Arc<Shared>,
    outputs: Arc<Outputs>,
    interrupt: InterruptHandle,
    received: Latch,
    listened: Arc<ListenedSignals>,
    /// Which of the ending signals had a listener in the last round. One that runs once may be gone by this one.
    had_listener: [bool; 2],
    /// When it last looked for a call for parts, and the last call that it answered.
    last_call: (Instant, Option<u64>),
}

impl Round {
    fn run(mut self) {
        while !self.shared.is_over.load(Ordering::Relaxed) {
            self.ask_for_sample();
            self.ask_why_alive();
            self.serve_signal();
            self.serve_call();
            thread::park_timeout(Duration::from_micros(
                self.shared.interval_microseconds.load(Ordering::Relaxed),
            ));
        }
    }

    fn ask_for_sample(&self) {
        let Outputs { recorder, native_calls, .. } = &*self.outputs;
        let is_unanswered = self.shared.wants_sample.load(Ordering::Relaxed);
        if recorder.inspect(|| self.outputs.gauges(), || is_unanswered.then(|| native_calls.innermost())?) {
            self.shared.wants_sample.store(true, Ordering::Relaxed);
            self.interrupt.request();
        }
    }

    fn ask_why_alive(&self) {
        let flag = &self.outputs.options.why_alive;
        let is_due = |time| time >= flag.value.unwrap_or(DEFAULT_IDLE_LIMIT);
        if flag.is_given
            && let Some(time) = self.outputs.recorder.asleep_for().filter(|time| is_due(*time))
            && !self.shared.is_asked_why.swap(true, Ordering::Relaxed)
        {
            self.outputs.remote.run(move |context| {
                context.core().probe.get().inspect(|probe| probe.explain_idleness(time, context));
                Ok(())
            });
        }
    }

    fn serve_signal(&mut self) {
        let received = self.received.take();
        let has_listener = ENDING_SIGNALS.map(|signal| self.listened.has_had_listener(signal));
        let had_listener = std::mem::replace(&mut self.had_listener, has_listener);
        let Some(signal) = received else { return };
        let is_heard = (0..ENDING_SIGNALS.len())
            .any(|at| ENDING_SIGNALS[at] == signal && (has_listener[at] || had_listener[at]));
        self.outputs.write(Occasion { is_last: !is_heard, signal: signals::names(signal).next() });
        if !is_heard {
            signals::act_by_default(signal);
        }
    }

    fn serve_call(&mut self) {
        let Some(family) = self.outputs.family.as_ref().filter(|family| family.child_name.is_some()) else {
            return;
        };
        if self.outputs.is_worker || self.last_call.0.elapsed() < CALL_INTERVAL {
            return;
        }
        let call = family.folder().and_then(|folder| folder.last_call()).or(self.last_call.1);
        if std::mem::replace(&mut self.last_call, (Instant::now(), call)).1 != call {
            self.outputs.answer_call(family);
        }
    }
}

impl Watchdog {
    pub(super) fn start(interval: Duration, outputs: Arc<Outputs>, context: &Context) -> io::Result<Self> {
        let (received, listened) = (Latch::default(), context.core().listened_signals.clone());
        if context.process().is_real && !outputs.is_worker && outputs.family.is_some() {
            for signal in ENDING_SIGNALS {
                received.catch(signal)?;
                listened.intercept(signal)?;
            }
        }
        let (shared, interrupt) = (Arc::<Shared>::default(), context.interrupt_handle().clone());
        shared.set_interval(interval);
        let (had_listener, last_call) = ([false; 2], (Instant::now(), None));
        let round =
            Round { shared: shared.clone(), outputs, interrupt, received, listened, had_listener, last_call };
        let thread =
            thread::Builder::new().name("coil-watchdog".into()).spawn(|| round.run())?.thread().clone();
        Ok(Self { shared, thread })
    }
}

impl Shared {
    pub(super) fn set_interval(&self, interval: Duration) {
        let interval = interval.clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        self.interval_microseconds.store(interval.as_micros() as u64, Ordering::Relaxed);
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.shared.is_over.store(true, Ordering::Relaxed);
        self.thread.unpark();
    }
}
