//! `--trace-sigint` and `util.setTraceSigInt`: says where the script was when SIGINT came.

use std::cell::OnceCell;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use coil_core::diagnostics;
use coil_core::native::{Context, ContextExt, IntoError, JsResult, SysContext};
use coil_sys::signals::{self, INTERRUPT};

use super::lifecycle::refuse_in_worker;

/// Whether to print. A signal's handler cannot be taken off again, so the watching goes on once it has begun.
#[derive(Default)]
struct Tracing(OnceCell<Arc<AtomicBool>>);

pub(crate) fn set(is_on: bool, context: &mut Context) -> JsResult<()> {
    refuse_in_worker("Calling util.setTraceSigInt", context)?;
    let tracing = context.state::<Tracing>();
    if let Some(shared) = tracing.0.get() {
        shared.store(is_on, Ordering::Relaxed);
    } else if is_on && context.process().is_real {
        let shared = Arc::new(AtomicBool::new(true));
        watch(shared.clone(), context).syscall("sigaction").map_err(|error| error.into_error(context))?;
        _ = tracing.0.set(shared);
    }
    Ok(())
}

fn watch(is_on: Arc<AtomicBool>, context: &Context) -> io::Result<()> {
    let (remote, listened) = (context.core().remote.clone(), context.core().listened_signals.clone());
    let mut next = Ok(signals::watch(INTERRUPT)?);
    let serve = move || {
        while let io::Result::Ok((_watch, wait)) = next {
            wait();
            next = signals::watch(INTERRUPT);
            let is_fatal = !listened.contains(INTERRUPT) && !listened.is_intercepted(INTERRUPT);
            let act = move || {
                if is_fatal {
                    signals::act_by_default(INTERRUPT);
                }
            };
            let is_traced = is_on.load(Ordering::Relaxed)
                && remote.run(move |context| {
                    let line = "KEYBOARD_INTERRUPT: Script execution was interrupted by `SIGINT`";
                    diagnostics::print_with_stack(line, context);
                    act();
                    Ok(())
                });
            if !is_traced {
                act();
            }
        }
    };
    std::thread::Builder::new().name("sigint trace".into()).spawn(serve).map(drop)
}
