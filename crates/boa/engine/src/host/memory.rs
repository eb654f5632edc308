//! Measures a context's memory, and holds it to a limit.

use std::{
    mem,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use boa_gc::{Cause, Owner, Usage};

use super::{Allowance, Enforced};
use crate::{Context, JsResult};

/// Elements and entries are not counted as they are added, so each poll stands for about one.
const BYTES_PER_POLL: usize = 16;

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

    /// How much the context may grow before it is measured again.
    fn headroom(&self) -> usize {
        // Others may grow meanwhile. But measuring at every step would make a script near its limit crawl.
        (self.bytes.saturating_sub(self.used.load(Relaxed)) / 2).max(self.bytes / 16)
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
    /// The thread's allocated bytes at the last measurement.
    baseline: usize,
    /// How much they may grow before the next.
    headroom: usize,
    /// No one allocation may be larger than a limit.
    allowance: Allowance,
    is_exhausted: bool,
}

impl Memory {
    pub(crate) fn new(owner: Owner) -> Self {
        Self {
            owner,
            limits: [None, None],
            baseline: 0,
            headroom: 0,
            allowance: Allowance::default(),
            is_exhausted: false,
        }
    }

    fn limits(&self) -> impl Iterator<Item = &Limit> {
        self.limits.iter().flatten()
    }

    pub(super) fn has_limit(&self) -> bool {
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

impl Context {
    /// The memory of the values that this context made. It takes time in proportion to the thread's heap.
    #[must_use]
    pub fn memory_usage(&self) -> Usage {
        self.vm.memory.owner.usage(&self.vm.stack)
    }

    /// [Terminates](Self::terminate) the script when its live values, with their buffers, take more than `bytes`.
    ///
    /// The limit is checked at calls and loops, and while the context is [entered](Self::enter_memory), before a
    /// large allocation. Other contexts on the thread are not counted.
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
        self.vm.memory.headroom = 0;
        let least = self.vm.memory.limits().map(|limit| limit.bytes).min();
        self.vm.memory.allowance = least.map(Allowance::new).unwrap_or_default();
        self.interrupt_handle().poll_again();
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
            return Err(self.terminate());
        }
        let memory = &mut self.vm.memory;
        memory.headroom = memory.headroom.saturating_sub(BYTES_PER_POLL);
        let has_grown = memory.headroom == 0 || boa_gc::allocated_bytes() > memory.baseline + memory.headroom;
        if !memory.has_limit() || !(has_grown || memory.is_exceeded()) {
            return Ok(());
        }
        self.measure();
        if self.vm.memory.is_exceeded() {
            boa_gc::collect_for(Cause::MemoryLimit);
            self.measure();
        }
        if !self.vm.memory.is_exceeded() {
            return Ok(());
        }
        self.vm.memory.is_exhausted = true;
        Err(self.terminate())
    }

    fn measure(&mut self) {
        let usage = self.memory_usage();
        let memory = &mut self.vm.memory;
        memory
            .limits
            .iter_mut()
            .flatten()
            .for_each(|limit| limit.report(usage.heap_bytes + usage.external_bytes));
        memory.baseline = boa_gc::allocated_bytes();
        memory.headroom = memory.limits().map(Limit::headroom).min().unwrap_or(0);
    }
}
