//! The memory limit, which a runtime shares with its workers.
//!
//! The engine counts what is on its heap. What Rust holds for a script is counted by a [`Charge`].

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use boa_engine::host::{ByteView, InterruptHandle, may_allocate};
use boa_engine::{Context, JsResult, JsValue};

use crate::context::ContextExt;
use crate::halt::{Halt, halt};
use crate::native::CodedError;

/// About what the closures and records of one pool job take.
const BYTES_PER_JOB: usize = 512;

/// Zeroed bytes for a result whose size the script chose.
pub fn zeroed(size: u32) -> Result<Vec<u8>, CodedError> {
    let refusal = || CodedError::new("ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory");
    may_allocate(size as usize).then(|| vec![0; size as usize]).ok_or_else(refusal)
}

/// A clone shares the count.
#[derive(Clone)]
pub struct Budget {
    /// In bytes.
    pub limit: usize,
    /// The bytes in use, by all that share the budget.
    pub used: Arc<AtomicUsize>,
}

/// Bytes that count against a budget until this drops. With no budget it counts nothing.
#[derive(Default)]
pub struct Charge {
    budget: Option<(Budget, InterruptHandle)>,
    bytes: usize,
}

impl Charge {
    /// A charge of no bytes yet.
    pub fn empty(context: &Context) -> Self {
        let budget = context.settings().memory.clone();
        Self { budget: budget.map(|budget| (budget, context.interrupt_handle().clone())), bytes: 0 }
    }

    /// Ends the script if the bytes do not fit.
    pub fn new(bytes: usize, context: &mut Context) -> JsResult<Self> {
        let mut charge = Self::empty(context);
        if charge.set(bytes) { Ok(charge) } else { Err(halt(Halt::MemoryLimit, context)) }
    }

    /// For a job, which takes copies of its arguments to the pool.
    pub(crate) fn for_job(args: &[JsValue], context: &mut Context) -> JsResult<Option<Self>> {
        let size = |value: &JsValue| {
            let bytes = value.as_object().as_ref().and_then(ByteView::of).map(|view| view.range().len());
            bytes.or_else(|| Some(value.as_string()?.len()))
        };
        let has_budget = context.settings().memory.is_some();
        has_budget
            .then(|| Self::new(BYTES_PER_JOB + args.iter().filter_map(size).sum::<usize>(), context))
            .transpose()
    }

    /// False if the budget is now exceeded, which the engine also sees at its next poll.
    pub fn set(&mut self, bytes: usize) -> bool {
        let Some((budget, engine)) = &self.budget else { return true };
        let change = bytes.wrapping_sub(std::mem::replace(&mut self.bytes, bytes));
        let fits = budget.used.fetch_add(change, Ordering::Relaxed).wrapping_add(change) <= budget.limit;
        if !fits {
            engine.check_memory();
        }
        fits
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}
