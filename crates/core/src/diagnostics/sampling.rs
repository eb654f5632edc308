//! Takes the samples that the watchdog asks for: at an interrupt, and where the engine offers one.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use boa_engine::Context;
use boa_engine::host::Observer;
use coil_diagnostics::{Place, Sample};
use rustc_hash::FxHashMap;

use super::Probe;
use super::sampler::NativeCalls;
use crate::context::ContextExt;

/// What one sample leaves for the next.
#[derive(Default)]
pub(super) struct Sampling {
    time_collecting: Cell<Duration>,
    time_compiling: Cell<Duration>,
    clock_reads: Cell<u64>,
    /// The number of the running callback.
    callback: Cell<u64>,
    /// Whether that is the first script or an import, which spend most of their time loading others.
    is_importing: Cell<bool>,
    /// For each place that has been seen in a call of `require`, the callback in which that was first.
    requirers: RefCell<FxHashMap<*const Place, u64>>,
}

impl Sampling {
    pub(super) fn callback_started(&self, is_importing: bool, context: &Context) {
        self.take_clock_reads(context);
        self.callback.set(self.callback.get() + 1);
        self.is_importing.set(is_importing);
    }

    fn take_clock_reads(&self, context: &Context) -> u64 {
        let total = context.event_loop().clock().reads();
        total - self.clock_reads.replace(total)
    }

    /// The time that has gone on collecting and on compiling since the last call.
    pub(super) fn take_pauses(&self, context: &Context) -> (Duration, Duration) {
        let since_last = |total: Duration, last: &Cell<Duration>| total.saturating_sub(last.replace(total));
        (
            since_last(boa_gc::statistics().total_pause, &self.time_collecting),
            since_last(context.time_compiling(), &self.time_compiling),
        )
    }

    /// Whether `stack` is loading a module. A line that does so in one callback after another has no such excuse.
    fn is_loading(&self, stack: &[Arc<Place>]) -> bool {
        let Some(at) = stack.iter().rposition(|place| !place.is_users() && place.frame.function == "require")
        else {
            return self.is_importing.get()
                && stack.iter().rfind(|place| place.is_users()).is_some_and(|it| !it.is_own());
        };
        let Some(requirer) = stack[at..].iter().find(|place| place.is_own()) else { return true };
        let callback = self.callback.get();
        *self.requirers.borrow_mut().entry(Arc::as_ptr(requirer)).or_insert(callback) == callback
    }
}

impl Probe {
    /// Takes a sample if one is wanted.
    pub(super) fn offer_sample(&self, context: &Context) {
        let wanted = &self.watchdog.shared.wants_sample;
        if !wanted.load(Ordering::Relaxed) {
            return;
        }
        let stack = self.sampler.stack(context);
        let (collecting, compiling) = self.sampling.take_pauses(context);
        let has_own = stack.iter().any(|place| place.is_own());
        let caller = || self.sampler.own_awaiter(context).or_else(|| self.requests.as_ref()?.on_behalf_of());
        let on_behalf_of = if has_own || stack.is_empty() { None } else { caller() };
        let is_loading = self.sampling.is_loading(&stack);
        let clock_reads = self.sampling.take_clock_reads(context);
        let is_resting = self.outputs.is_worker && stack.first().is_some_and(|place| place.is_atomic_wait());
        wanted.store(false, Ordering::Relaxed);
        self.recorder.sample(&Sample {
            stack: &stack,
            on_behalf_of,
            collecting,
            compiling,
            clock_reads,
            is_resting,
            is_loading,
        });
    }
}

/// Passes the engine's events to the runtime's probe.
pub(super) struct EngineObserver(pub(super) Arc<NativeCalls>);

impl Observer for EngineObserver {
    fn offer_sample(&self, context: &Context) {
        context.core().probe.get().inspect(|probe| probe.offer_sample(context));
    }

    fn closure_started(&self, context: &Context) {
        context.core().probe.get().inspect(|probe| probe.sampler.push_native_call(context));
    }

    fn closure_ended(&self) {
        self.0.pop();
    }

    fn suspended(&self, call: usize, context: &Context) {
        if let Some(Probe { requests: Some(requests), sampler, .. }) = context.core().probe.get() {
            requests.suspended(call, sampler, context);
        }
    }

    fn resumed(&self, call: usize, context: &Context) {
        if let Some(Probe { requests: Some(requests), sampler, .. }) = context.core().probe.get() {
            requests.resumed(call, sampler, context);
        }
    }
}
