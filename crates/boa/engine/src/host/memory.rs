//! Measures a context's memory, and holds it to a limit.

use std::{
    mem,
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use boa_gc::{Cause, Owner, Sampler, Usage};

use super::{Allowance, Enforced, InterruptHandle};
use crate::{Context, JsError, JsResult};

/// Those who share a limit learn of a context's memory each time that it has taken this much, at most.
const REPORT_BYTES: usize = 1 << 20;

/// A limit on a count, to which a context adds its own bytes.
#[derive(Debug)]
struct Limit {
    bytes: usize,
    used: Arc<AtomicUsize>,
    /// This context's part of `used`.
    own: usize,
}

impl Limit {
    fn report(&mut self, own: usize) {
        self.used.fetch_add(own.wrapping_sub(mem::replace(&mut self.own, own)), Relaxed);
    }

    fn is_exceeded(&self) -> bool {
        self.used.load(Relaxed) > self.bytes
    }

    /// How much the context may take before it reports again.
    fn headroom(&self, has_collected: bool) -> usize {
        let left = self.bytes.saturating_sub(self.used.load(Relaxed));
        // A full collection at every report would make a script near its limit crawl.
        if has_collected { left.min(REPORT_BYTES).max(self.bytes / 16) } else { left.min(REPORT_BYTES) }
    }
}

impl Drop for Limit {
    fn drop(&mut self) {
        self.report(0);
    }
}

#[derive(Debug)]
pub(crate) struct Memory {
    pub(crate) owner: Owner,
    /// The context's own limit, and the one that it shares.
    limits: [Option<Limit>; 2],
    /// No one allocation may be larger than a limit.
    allowance: Allowance,
    is_exhausted: bool,
    on_exhaustion: Option<fn(&mut Context)>,
}

impl Memory {
    pub(crate) fn new(owner: Owner) -> Self {
        let allowance = Allowance::default();
        Self { owner, limits: [None, None], allowance, is_exhausted: false, on_exhaustion: None }
    }

    fn limits(&self) -> impl Iterator<Item = &Limit> {
        self.limits.iter().flatten()
    }

    fn has_limit(&self) -> bool {
        self.limits().next().is_some()
    }

    fn is_exceeded(&self) -> bool {
        self.limits().any(Limit::is_exceeded)
    }
}

/// As the last field of a context, this frees the cycles that the others leave.
#[derive(Debug)]
pub(crate) struct CollectOnDrop;

impl Drop for CollectOnDrop {
    fn drop(&mut self) {
        boa_gc::force_collect();
    }
}

impl InterruptHandle {
    /// Makes the context look at its memory limits at its next poll. Call it after adding to a shared count.
    pub fn check_memory(&self) {
        self.poll_again();
    }
}

impl Context {
    /// The memory of the values that this context made. These are running totals, so this takes no time.
    #[must_use]
    pub fn memory_usage(&self) -> Usage {
        self.vm.memory.owner.usage()
    }

    /// [Terminates](Self::terminate) the script when its live values, with their buffers, take more than `bytes`.
    ///
    /// The script ends at its next call or loop. While the context is [entered](Self::enter_memory), an allocation
    /// that is larger than the limit is refused. Other contexts on the thread are not counted.
    pub fn set_memory_limit(&mut self, bytes: Option<usize>) {
        self.set_limit(0, bytes.map(|bytes| Limit { bytes, used: Arc::default(), own: 0 }));
    }

    /// Adds this context's memory to `used` until it is dropped, and terminates the script when `used` is over `bytes`.
    ///
    /// Other contexts and the host may add to the same count. It holds beside [the context's own limit](Self::set_memory_limit).
    pub fn share_memory_limit(&mut self, bytes: usize, used: Arc<AtomicUsize>) {
        self.set_limit(1, Some(Limit { bytes, used, own: 0 }));
    }

    fn set_limit(&mut self, index: usize, limit: Option<Limit>) {
        self.vm.memory.limits[index] = limit;
        let least = self.vm.memory.limits().map(|limit| limit.bytes).min();
        self.vm.memory.allowance =
            least.map(|bytes| Allowance::new(bytes, self.memory_alarm())).unwrap_or_default();
        self.report_memory(false);
        self.interrupt_handle().check_memory();
    }

    /// Sets what runs, once, just before a memory limit ends the script. It must not run a script.
    pub fn on_memory_exhaustion(&mut self, handler: Option<fn(&mut Self)>) {
        self.vm.memory.on_exhaustion = handler;
    }

    /// Sets or removes the one who hears of a sample of this context's allocations.
    pub fn set_allocation_sampler(&self, sampler: Option<Rc<dyn Sampler>>) {
        self.vm.memory.owner.set_sampler(sampler);
    }

    /// Whether a memory limit has ended a script.
    #[must_use]
    pub fn is_out_of_memory(&self) -> bool {
        self.vm.memory.is_exhausted || self.vm.memory.allowance.has_refused()
    }

    /// For a thread that allocates on the script's behalf.
    #[must_use]
    pub fn allowance(&self) -> Allowance {
        self.vm.memory.allowance.clone()
    }

    /// Charges the thread's new values to this context, and enforces its allowance until the result is dropped.
    #[inline]
    #[must_use]
    pub fn enter_memory(&self) -> Enforced {
        self.vm.memory.owner.activate();
        self.allowance().enforce()
    }

    pub(super) fn check_memory_limit(&mut self) -> JsResult<()> {
        if self.vm.memory.allowance.has_refused() {
            return Err(self.run_out_of_memory());
        }
        let memory = &self.vm.memory;
        if !memory.has_limit() || (memory.owner.has_alarm() && !memory.is_exceeded()) {
            return Ok(());
        }
        self.report_memory(false);
        if self.vm.memory.is_exceeded() {
            boa_gc::collect_for(Cause::MemoryLimit);
            self.report_memory(true);
        }
        if !self.vm.memory.is_exceeded() {
            return Ok(());
        }
        self.vm.memory.is_exhausted = true;
        Err(self.run_out_of_memory())
    }

    fn run_out_of_memory(&mut self) -> JsError {
        if let Some(handler) = self.vm.memory.on_exhaustion.take() {
            handler(self);
        }
        self.terminate()
    }

    /// Brings the limits' counts up to date, and has the heap interrupt the script when that is next due.
    fn report_memory(&mut self, has_collected: bool) {
        let Usage { heap_bytes, external_bytes } = self.memory_usage();
        let own = heap_bytes + external_bytes + self.machine_code_bytes() + self.vm.memory.allowance.held();
        self.vm.memory.limits.iter_mut().flatten().for_each(|limit| limit.report(own));
        if let Some(bytes) = self.vm.memory.limits().map(|limit| limit.headroom(has_collected)).min() {
            self.vm.memory.owner.set_alarm(bytes, self.memory_alarm());
        }
    }

    fn memory_alarm(&self) -> impl Fn() + Send + Sync + 'static {
        let handle = self.interrupt_handle().clone();
        move || handle.check_memory()
    }
}
