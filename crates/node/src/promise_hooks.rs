//! Passes the engine's promise events to the functions that `v8/promise-hooks.js` gives.

use std::cell::RefCell;

use boa_engine::builtins::promise::Promise;
use boa_engine::host::{PromiseEvent, PromiseHook};
use coil_core::door::uncaught;
use coil_core::native::{Context, ContextExt, Exports, Function, JsObject, JsResult, JsValue};

/// The functions for `init`, `before`, `after` and `settled`.
#[derive(Default)]
struct Hooks(RefCell<[Option<JsObject>; 4]>);

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("setPromiseHooks", ["init", "before", "after", "settled"], set_hooks);
    Ok(())
}

fn set_hooks(
    init: Option<Function>,
    before: Option<Function>,
    after: Option<Function>,
    settled: Option<Function>,
    context: &mut Context,
) {
    let hooks = [init, before, after, settled].map(|hook| hook.map(|Function(hook)| hook));
    context.set_promise_hook(hooks.iter().any(Option::is_some).then_some(call_hook as PromiseHook));
    context.state::<Hooks>().0.replace(hooks);
}

/// A throw does not reach the code that made or settled the promise. It is an uncaught exception.
fn call_hook(event: PromiseEvent<'_>, promise: &JsObject<Promise>, context: &mut Context) {
    let (index, parent) = match event {
        PromiseEvent::Init { parent } => {
            (0, Some(parent.cloned().map_or_else(JsValue::undefined, Into::into)))
        }
        PromiseEvent::Before => (1, None),
        PromiseEvent::After => (2, None),
        PromiseEvent::Settled => (3, None),
    };
    let Some(hook) = context.state::<Hooks>().0.borrow()[index].clone() else { return };
    let (this, promise) = (JsValue::undefined(), promise.clone().into());
    let result = match parent {
        Some(parent) => hook.call(&this, &[promise, parent], context),
        None => hook.call(&this, &[promise], context),
    };
    if let Err(error) = result {
        uncaught::handle(error, context);
    }
}
