//! What the host queues when a promise settles.

use std::{fmt, mem};

use boa_gc::{Finalize, Trace};

use super::reactions::{Outcome, resume};
use crate::{Context, JsResult, JsValue, vm::coroutine::Suspended};

/// A microtask of the engine's. The host must run these in the order in which it got them.
pub struct PromiseJob(Work);

type Closure = dyn FnOnce(&mut Context) -> JsResult<()>;

enum Work {
    /// The end of an `await`, which allocates nothing, since the function has room for its [`Awaited`].
    Resume(Suspended),
    Call(Box<Closure>),
}

/// What a function goes on with, while it is in the host's queue.
#[derive(Debug, Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Awaited {
    value: JsValue,
    is_rejected: bool,
    async_context: JsValue,
}

#[inline(always)]
fn within(
    async_context: JsValue,
    context: &mut Context,
    job: impl FnOnce(&mut Context) -> JsResult<()>,
) -> JsResult<()> {
    let outer = context.set_async_context(async_context);
    let result = job(context);
    context.set_async_context(outer);
    result
}

impl PromiseJob {
    #[inline]
    pub(super) fn calling(
        job: impl FnOnce(&mut Context) -> JsResult<()> + 'static,
        async_context: JsValue,
    ) -> Self {
        Self(Work::Call(Box::new(move |context| within(async_context, context, job))))
    }

    #[inline(always)]
    pub(super) fn resuming(mut function: Suspended, outcome: Outcome, async_context: JsValue) -> Self {
        let (is_rejected, Ok(value) | Err(value)) = (outcome.is_err(), outcome);
        *function.awaited() = Awaited { value, is_rejected, async_context };
        Self(Work::Resume(function))
    }

    /// Runs it, in the async context where its script began to wait.
    pub fn call(self, context: &mut Context) -> JsResult<()> {
        match self.0 {
            Work::Call(job) => job(context),
            Work::Resume(mut function) => {
                let Awaited { value, is_rejected, async_context } = mem::take(function.awaited());
                let outcome = if is_rejected { Err(value) } else { Ok(value) };
                within(async_context, context, |context| resume(function, outcome, context))
            }
        }
    }
}

impl fmt::Debug for PromiseJob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PromiseJob").finish_non_exhaustive()
    }
}
