//! A panic in Coil ends the runtime in which it happened, and nothing else.
//!
//! It is caught only where no script is on the stack. The interpreter's frames may be half built
//! by then, so the runtime never runs a script again.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use boa_engine::Context;

use crate::context::ContextExt;
use crate::halt::{Halt, halt};

/// Node's exit code for a fatal error in its engine.
pub const EXIT_CODE: i32 = 5;

/// What a panic said.
pub fn message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

/// Runs `body` on what owns a context. If it panics, the runtime halts, and the reason is the error.
pub fn contain<O, T>(
    owner: &mut O,
    context_of: fn(&mut O) -> &mut Context,
    body: impl FnOnce(&mut O) -> T,
) -> Result<T, Halt> {
    catch_unwind(AssertUnwindSafe(|| body(owner))).map_err(|panic| {
        let (context, reason) = (context_of(owner), Halt::Internal(message(&*panic).into()));
        // It replaces any earlier reason, whose report would run a script.
        context.core().halt.take();
        halt(reason.clone(), context);
        context.core().door.shut();
        reason
    })
}
