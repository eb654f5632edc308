//! Measures a context's memory, and holds it to a limit.

use boa_gc::{Owner, Usage};

use crate::{Context, JsResult};

/// Elements and entries are not counted as they are added, so each poll stands for about one.
const BYTES_PER_POLL: usize = 16;

#[derive(Debug)]
struct Limit {
    bytes: usize,
    /// The thread's allocated bytes at the last measurement.
    baseline: usize,
    /// How much they may grow before the context can have reached the limit.
    headroom: usize,
}

#[derive(Debug)]
pub(crate) struct Memory {
    pub(crate) owner: Owner,
    limit: Option<Limit>,
    is_exhausted: bool,
}

impl Memory {
    pub(crate) fn new(owner: Owner) -> Self {
        Self { owner, limit: None, is_exhausted: false }
    }

    pub(super) fn has_limit(&self) -> bool {
        self.limit.is_some()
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
    /// The limit is checked at calls and loops, so one allocation can go past it. Other contexts on
    /// the thread are not counted.
    pub fn set_memory_limit(&mut self, bytes: Option<usize>) {
        self.vm.memory.limit = bytes.map(|bytes| Limit { bytes, baseline: 0, headroom: 0 });
        self.interrupt_handle().poll_again();
    }

    /// Whether the memory limit has ended a script.
    #[must_use]
    pub fn is_out_of_memory(&self) -> bool {
        self.vm.memory.is_exhausted
    }

    pub(super) fn check_memory_limit(&mut self) -> JsResult<()> {
        let Some(limit) = &mut self.vm.memory.limit else { return Ok(()) };
        limit.headroom = limit.headroom.saturating_sub(BYTES_PER_POLL);
        if boa_gc::allocated_bytes() < limit.baseline + limit.headroom && limit.headroom > 0 {
            return Ok(());
        }
        let bytes = limit.bytes;
        let measure = |context: &Self| {
            let usage = context.memory_usage();
            usage.heap_bytes + usage.external_bytes
        };
        let mut used = measure(self);
        if used > bytes {
            boa_gc::force_collect();
            used = measure(self);
        }
        // Measuring at every step would make a script that stays near its limit crawl.
        let headroom = bytes.saturating_sub(used).max(bytes / 8);
        self.vm.memory.limit = Some(Limit { bytes, baseline: boa_gc::allocated_bytes(), headroom });
        if used <= bytes {
            return Ok(());
        }
        self.vm.memory.is_exhausted = true;
        Err(self.terminate())
    }
}
