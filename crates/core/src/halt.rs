//! Ending a runtime's script early, in a way that no `catch` or `finally` can resist.

use boa_engine::{Context, JsError, JsResult, JsValue};

use crate::context::ContextExt;

/// Why no more JavaScript runs.
#[derive(Clone, Debug)]
pub enum Halt {
    /// The loop ran out of work, or the script called `process.exit`.
    Exit(i32),
    /// Nothing handled an error. Whoever runs the runtime reports it.
    Uncaught {
        /// What was thrown.
        error: JsValue,
        /// The exit code.
        code: i32,
    },
    /// Another thread asked for the end.
    Stopped,
    /// The whole run took too long.
    TimeLimit,
    /// The only one that a runtime recovers from.
    CallTimeLimit,
    /// The script needed more memory than its limit.
    MemoryLimit,
    /// A panic, or a broken rule of the engine's.
    Internal(String),
}

/// Stops the loop and closes the door. Returns the error that unwinds any script on the stack.
/// The first lasting reason stands.
pub fn halt(reason: Halt, context: &mut Context) -> JsError {
    let earlier = context.core().halt.take().filter(|earlier| !matches!(earlier, Halt::CallTimeLimit));
    context.core().halt.replace(earlier.or(Some(reason)));
    context.event_loop().stop();
    context.terminate()
}

/// The engine ends a script that passes its memory limit by itself, and this is where that is noticed.
pub fn is_halted(context: &mut Context) -> bool {
    if context.is_out_of_memory() {
        halt(Halt::MemoryLimit, context);
    }
    context.core().halt.borrow().is_some()
}

/// Goes on unwinding if the runtime has halted.
pub fn check(context: &mut Context) -> JsResult<()> {
    if is_halted(context) { Err(context.terminate()) } else { Ok(()) }
}

/// Lets `describe` run JavaScript in a halted runtime, to report why it ended. The loop stays stopped.
pub fn after_halt<T>(context: &mut Context, describe: impl FnOnce(&mut Context) -> T) -> T {
    let reason = context.core().halt.take();
    context.cancel_termination();
    let result = describe(context);
    context.core().halt.replace(reason);
    result
}

/// Reopens a runtime that one call's time limit halted. What the call had queued would only resume it.
pub fn recover_from_call_limit(context: &mut Context) {
    let core = context.core().clone();
    if core.halt.borrow_mut().take_if(|reason| matches!(reason, Halt::CallTimeLimit)).is_some() {
        core.door.clear();
        core.event_loop.resume();
        context.cancel_termination();
    }
}
