//! Ending a runtime's script early, in a way that no `catch` or `finally` can resist.

use boa_engine::error::{EngineError, RuntimeLimitError};
use boa_engine::{Context, JsError, JsValue};

use crate::context::ContextExt;

/// Why no more JavaScript runs.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    /// The loop ran out of work, or the script called `process.exit`.
    Exit(i32),
    /// Nothing handled an error. Whoever runs the runtime reports it.
    Uncaught {
        error: JsValue,
        code: i32,
    },
    /// Another thread asked for the end.
    Stopped,
    TimeLimit,
    MemoryLimit,
}

/// Stops the loop and closes the door. Returns the error that unwinds any script on the stack.
/// The first reason stands.
pub(crate) fn halt(reason: Halt, context: &Context) -> JsError {
    context.core().halt.borrow_mut().get_or_insert(reason);
    context.event_loop().stop();
    unwinding()
}

pub(crate) fn is_halted(context: &Context) -> bool {
    context.core().halt.borrow().is_some()
}

pub(crate) fn unwinding() -> JsError {
    EngineError::from(RuntimeLimitError::Terminated).into()
}
