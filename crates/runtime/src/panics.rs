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
pub(crate) const EXIT_CODE: i32 = 5;

/// What a panic said.
pub(crate) fn message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

/// Runs `body` on what owns a context. If it panics, the runtime halts, and the reason is the error.
pub(crate) fn contain<O, T>(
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

#[cfg(test)]
mod tests {
    use boa_engine::{NativeFunction, js_string};

    use crate::{Error, Runtime};

    fn with_flaw() -> Runtime {
        let mut runtime = Runtime::new().unwrap();
        let flaw = NativeFunction::from_fn_ptr(|_, _, _| panic!("a flaw"));
        runtime.instance.context.register_global_callable(js_string!("flaw"), 0, flaw).unwrap();
        runtime
    }

    #[test]
    fn a_panic_ends_its_own_runtime_wherever_it_happens() {
        let mut neighbour = Runtime::new().unwrap();
        for script in [
            "try { [1].map(() => new (class { field = flaw() })()) } catch {}",
            "process.on('uncaughtException', () => {}); new Promise(() => setTimeout(flaw, 1))",
            "(async () => { for await (const _ of (async function* () { yield flaw() })()); })()",
            "require('node:fs/promises').stat('.').then(flaw)",
            "require('node:vm').runInNewContext('flaw()', { flaw }, { timeout: 60000 })",
        ] {
            let mut runtime = with_flaw();
            for script in [script, "1"] {
                let result = runtime.eval::<()>(script);
                assert!(
                    matches!(&result, Err(Error::Internal(why)) if why == "a flaw"),
                    "{script}: {result:?}"
                );
            }
            drop(runtime);
            assert_eq!(neighbour.eval::<i32>("Promise.resolve([1, 2].length)").unwrap(), 2);
        }
    }
}
