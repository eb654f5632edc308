//! What happens to an error that no script caught.

use std::cell::RefCell;

use boa_engine::host::{CallSite, ThrowSite};
use boa_engine::{Context, EngineError, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue};

use crate::context::ContextExt;
use crate::halt::{Halt, halt, is_halted};
use crate::process::emit;
use crate::resource::{Kind, Resource};

/// Node's exit code for a throw from an `uncaughtException` listener on the main thread.
const HANDLER_FAILED: i32 = 7;
/// Node's exit code when a script has made `process._fatalException` something that cannot be called.
const HANDLER_MISSING: i32 = 6;

/// Is offered an uncaught error ahead of the listeners, and returns whether it took it.
#[derive(Default)]
pub struct CaptureCallback(pub RefCell<Option<JsObject>>);

/// Where the error that ended the runtime was thrown, for `--trace-uncaught`.
pub struct FatalThrow(pub CallSite);

/// Offers `error` to the script's listeners, and halts the runtime if there are none.
pub fn handle(error: JsError, context: &mut Context) {
    // A module that one call's limit stopped throws that stop again at another call that was loading it too.
    // That import stays pending, as whatever else waits for stopped code does.
    let is_past_stop = error.is_termination() && context.core().watch.is_shared.get();
    if !is_halted(context) && !context.is_terminating() && !is_past_stop {
        let error = thrown_value(error, context);
        if !is_halted(context) {
            raise_thrown(error, "uncaughtException", context);
        }
    }
}

/// As [`raise`], for the error that was thrown last.
pub fn raise_thrown(error: JsValue, origin: &str, context: &mut Context) {
    // Listeners may throw and catch errors of their own.
    let thrown = context.options().errors.trace_uncaught.then(|| last_throw(context)).flatten();
    raise(error, origin, context);
    if let Some(site) = thrown.filter(|_| is_halted(context)) {
        context.insert_data(FatalThrow(site));
    }
}

/// Where the most recent error was thrown. The engine points at the operand of a `throw`, and V8 at the word.
pub fn last_throw(context: &Context) -> Option<CallSite> {
    let ThrowSite { mut site, source_line } = context.last_throw_site()?;
    let before: String = source_line.chars().take(site.column.saturating_sub(1) as usize).collect();
    if let Some(indent) = before.trim_end().strip_suffix("throw") {
        site.column = indent.chars().count() as u32 + 1;
    }
    Some(site)
}

/// `origin` is the second argument of the listeners.
pub fn raise(error: JsValue, origin: &str, context: &mut Context) {
    let process = crate::process::object(context);
    let handler = process.get(JsString::from("_fatalException"), context).ok();
    let Some(handler) = handler.as_ref().and_then(JsValue::as_callable) else {
        // A worker's errors reach its parent through that function, so now none does.
        let (code, is_worker) = (HANDLER_MISSING, context.settings().is_worker());
        halt(if is_worker { Halt::Exit(code) } else { Halt::Uncaught { error, code } }, context);
        return;
    };
    let args = [error.clone(), (origin == "unhandledRejection").into()];
    match handler.call(&process.into(), &args, context).map(|is_handled| is_handled.to_boolean()) {
        // The throw skipped a drain, and no other callback may be coming to do it.
        Ok(true) => {
            let immediate = Resource::new(Kind::Immediate, context).labelled("drain").announce(context);
            context.event_loop().set_immediate(move |context| {
                super::enter(&immediate, context, |_| Ok(()));
                immediate.end(context);
            });
        }
        Ok(false) => {
            let code = (context.core().hooks.announce_crash)(context);
            halt(Halt::Uncaught { error, code }, context);
        }
        Err(_) if is_halted(context) => {}
        Err(error) => {
            let error = thrown_value(error, context);
            let code = if context.settings().is_worker() { 1 } else { HANDLER_FAILED };
            halt(Halt::Uncaught { error, code }, context);
        }
    }
}

/// `process._fatalException`, which monitoring agents wrap. Returns whether anything took the error.
pub fn offer(error: JsValue, is_from_promise: JsValue, context: &mut Context) -> JsResult<bool> {
    let origin = if is_from_promise.to_boolean() { "unhandledRejection" } else { "uncaughtException" };
    let args = [error, JsString::from(origin).into()];
    emit("uncaughtExceptionMonitor", &args, context)?;
    let capture = context.state::<CaptureCallback>().0.borrow().clone();
    if let Some(capture) = capture
        && capture.call(&JsValue::undefined(), &args[..1], context)?.to_boolean()
    {
        return Ok(true);
    }
    // Node aborts at the throw, before any listener could run.
    let aborts = context.process().is_real
        && !context.settings().is_worker()
        && context.options().errors.abort_on_uncaught_exception;
    Ok(!aborts && emit("uncaughtException", &args, context)?)
}

/// A failure of the engine itself has no value, so it gets an `Error` that describes it.
/// One that shows a flaw in the engine also ends the runtime, as a panic does.
pub fn thrown_value(error: JsError, context: &mut Context) -> JsValue {
    error.into_opaque(context).unwrap_or_else(|failure| {
        if let Some(EngineError::Panic(flaw)) = failure.as_engine() {
            halt(Halt::Internal(flaw.message().into()), context);
        }
        JsNativeError::error().with_message(failure.to_string()).into_opaque(context).into()
    })
}
