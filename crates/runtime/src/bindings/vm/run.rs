//! Runs code in its realm, within its time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use boa_engine::JsNativeError;

use super::{Sandbox, in_realm};
use crate::binding::{CodedError, Context, ContextExt, IntoError, JsObject, JsResult, property};
use crate::door;
use crate::halt::is_halted;

/// `options` is what `readRunOptions` gives.
pub(super) fn run<T>(
    sandbox: Option<&Sandbox>,
    options: &JsObject,
    context: &mut Context,
    work: impl FnOnce(&mut Context) -> JsResult<T>,
) -> JsResult<T> {
    let work = |context: &mut Context| in_realm(sandbox.map(|sandbox| sandbox.realm.clone()), context, work);
    let work = |context: &mut Context| match sandbox {
        Some(Sandbox { has_own_microtasks: true, .. }) => door::with_own_microtasks(context, work),
        _ => work(context),
    };
    match property::<Option<u32>>(options, "timeout", context)? {
        Some(milliseconds) => within(milliseconds, context, work),
        None => work(context),
    }
}

/// Ends `work` from another thread, in a way that it cannot catch, if it takes too long.
fn within<T>(
    milliseconds: u32,
    context: &mut Context,
    work: impl FnOnce(&mut Context) -> JsResult<T>,
) -> JsResult<T> {
    // Whichever of the deadline and the end of the work comes first sets this.
    let is_over = Arc::new(AtomicBool::new(false));
    let (_running, ended) = mpsc::channel::<()>();
    let (remote, deadline) = (context.core().remote.clone(), is_over.clone());
    let watch = move || {
        if ended.recv_timeout(Duration::from_millis(milliseconds.into())) == Err(RecvTimeoutError::Timeout) {
            remote.run(move |context| {
                if deadline.swap(true, Ordering::Relaxed) { Ok(()) } else { Err(context.terminate()) }
            });
        }
    };
    let watching = std::thread::Builder::new().name("vm timeout".into()).spawn(watch);
    watching.map_err(|error| {
        JsNativeError::error().with_message(format!("Cannot watch the script's time: {error}"))
    })?;

    let outcome = work(context);
    if !is_over.swap(true, Ordering::Relaxed) || is_halted(context) {
        return outcome;
    }
    context.cancel_termination();
    let message = format!("Script execution timed out after {milliseconds}ms");
    Err(CodedError::new("ERR_SCRIPT_EXECUTION_TIMEOUT", message).into_error(context))
}
