//! The thread that watches a loop from outside, so that it can speak while the loop cannot.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::{self, Thread};
use std::time::Duration;

use boa_engine::Context;
use coil_diagnostics::Recorder;
use coil_sys::signals::{self, Latch};

use super::Outputs;
use crate::context::ContextExt;

const SHORTEST_INTERVAL: Duration = Duration::from_micros(50);
const LONGEST_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Shared {
    pub(super) wants_sample: AtomicBool,
    interval_microseconds: AtomicU64,
    is_over: AtomicBool,
}

pub(super) struct Watchdog {
    pub(super) shared: Arc<Shared>,
    thread: Thread,
}

impl Watchdog {
    pub(super) fn start(
        interval: Duration,
        recorder: Arc<Recorder>,
        outputs: Arc<Outputs>,
        context: &Context,
    ) -> io::Result<Self> {
        let (shared, interrupt) = (Arc::<Shared>::default(), context.interrupt_handle().clone());
        let (received, listened) = (Latch::default(), context.core().listened_signals.clone());
        // A server never ends by itself, so these signals are how its files get written.
        if context.process().is_real && outputs.is_wanted() {
            for signal in [signals::INTERRUPT, signals::TERMINATE] {
                received.catch(signal)?;
                listened.intercept(signal);
            }
        }
        let state = shared.clone();
        let watch = move || {
            while !state.is_over.load(Ordering::Relaxed) {
                if recorder.inspect(|| outputs.gauges()) {
                    state.wants_sample.store(true, Ordering::Relaxed);
                    interrupt.request();
                }
                if let Some(signal) = received.take() {
                    outputs.write();
                    if !listened.contains(signal) {
                        signals::act_by_default(signal);
                    }
                }
                thread::park_timeout(Duration::from_micros(
                    state.interval_microseconds.load(Ordering::Relaxed),
                ));
            }
        };
        let watchdog = Self {
            thread: thread::Builder::new().name("coil-watchdog".into()).spawn(watch)?.thread().clone(),
            shared,
        };
        watchdog.set_interval(interval);
        Ok(watchdog)
    }

    pub(super) fn set_interval(&self, interval: Duration) {
        let interval = interval.clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        self.shared.interval_microseconds.store(interval.as_micros() as u64, Ordering::Relaxed);
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.shared.is_over.store(true, Ordering::Relaxed);
        self.thread.unpark();
    }
}
