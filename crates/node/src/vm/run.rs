//! Runs code in its realm, within its time, or until Ctrl-C.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use boa_engine::JsNativeError;
use coil_core::halt::is_halted;
use coil_core::native::{
    CodedError, Context, ContextExt, IntoError, JsObject, JsResult, function, invoke, js_string, property,
};
use coil_core::realm::in_realm;
use coil_core::{door, process};
use coil_sys::signals;

use super::Sandbox;

/// `options` is what `readRunOptions` gives.
pub(super) fn run<T>(
    sandbox: Option<&Sandbox>,
    options: &JsObject,
    context: &mut Context,
    work: impl FnOnce(&mut Context) -> JsResult<T>,
) -> JsResult<T> {
    let work = |context: &mut Context| {
        in_realm(sandbox.map(|sandbox| sandbox.realm.clone()), context, |context| {
            let outcome = work(context);
            if outcome.is_ok() || context.is_terminating() {
                door::realm_jobs::run(context);
            }
            outcome
        })
    };
    let hears_signals = context.process().is_real && !context.settings().is_worker();
    let breaks = hears_signals && property::<Option<bool>>(options, "breakOnSigint", context)? == Some(true);
    let work = |context: &mut Context| if breaks { until_sigint(context, work) } else { work(context) };
    match property::<Option<u32>>(options, "timeout", context)? {
        Some(milliseconds) => within(milliseconds, context, work),
        None => work(context),
    }
}

/// Ends `work` in a way that it cannot catch, if `wait` returns true on another thread first.
/// Gives `None` in that case.
fn unless<T>(
    wait: impl FnOnce() -> bool + Send + 'static,
    context: &mut Context,
    work: impl FnOnce(&mut Context) -> JsResult<T>,
) -> JsResult<Option<T>> {
    // Whichever of the wait and the work ends first sets this.
    let is_over = Arc::new(AtomicBool::new(false));
    let (remote, seen_by_watcher) = (context.core().remote.clone(), is_over.clone());
    let watch = move || {
        if wait() {
            remote.run(move |context| {
                if seen_by_watcher.swap(true, Ordering::Relaxed) { Ok(()) } else { Err(context.terminate()) }
            });
        }
    };
    std::thread::Builder::new().name("vm watcher".into()).spawn(watch).map_err(cannot_watch)?;

    let outcome = work(context);
    if !is_over.swap(true, Ordering::Relaxed) || is_halted(context) {
        return outcome.map(Some);
    }
    context.cancel_termination();
    Ok(None)
}

fn cannot_watch(error: io::Error) -> JsNativeError {
    JsNativeError::error().with_message(format!("Cannot watch the script: {error}"))
}

/// Gives `None` if `work` was ended for taking longer than `limit`.
pub(crate) fn unless_late<T>(
    limit: Duration,
    context: &mut Context,
    work: impl FnOnce(&mut Context) -> JsResult<T>,
) -> JsResult<Option<T>> {
    let (_running, ended) = mpsc::channel::<()>();
    unless(move || ended.recv_timeout(limit) == Err(RecvTimeoutError::Timeout), context, work)
}

fn within<T>(
    milliseconds: u32,
    context: &mut Context,
    work: impl FnOnce(&mut Context) -> JsResult<T>,
) -> JsResult<T> {
    unless_late(Duration::from_millis(milliseconds.into()), context, work)?.ok_or_else(|| {
        let message = format!("Script execution timed out after {milliseconds}ms");
        CodedError::new("ERR_SCRIPT_EXECUTION_TIMEOUT", message).into_error(context)
    })
}

fn until_sigint<T>(context: &mut Context, work: impl FnOnce(&mut Context) -> JsResult<T>) -> JsResult<T> {
    // While `process` has a listener the signal does not end the process, and afterwards it does again.
    let process = process::object(context);
    let listener = [js_string!("SIGINT").into(), function("breakOnSigint", [], || (), context).into()];
    invoke(&process, js_string!("on"), &listener, context)?;
    let outcome = match signals::watch(signals::INTERRUPT) {
        Ok((_watch, wait)) => unless(wait, context, work),
        Err(error) => Err(cannot_watch(error).into()),
    };
    if matches!(outcome, Ok(None)) {
        crate::process::signals::discard_one(signals::INTERRUPT, context);
    }
    invoke(&process, js_string!("removeListener"), &listener, context)?;
    outcome?.ok_or_else(|| {
        let message = "Script execution was interrupted by `SIGINT`";
        CodedError::new("ERR_SCRIPT_EXECUTION_INTERRUPTED", message).into_error(context)
    })
}
