//! Taking charge of the promises that scripts give the host.

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsError, JsResult, JsValue, NativeFunction, js_string};

/// The promise that `await` would wait for, if `value` is a promise or a thenable.
pub(crate) fn awaited(value: &JsValue, context: &mut Context) -> JsResult<Option<JsPromise>> {
    if let Some(promise) = value.as_promise() {
        return Ok(Some(promise));
    }
    match value.as_object() {
        Some(object) if object.get(js_string!("then"), context)?.is_callable() => {
            JsPromise::resolve(object, context).map(Some)
        }
        _ => Ok(None),
    }
}

/// Calls `react` in a microtask once `promise` has settled, in the async context that is current now.
pub(crate) fn on_settled(
    promise: &JsPromise,
    context: &mut Context,
    react: impl Fn(JsResult<JsValue>, &mut Context) + Copy + 'static,
) -> JsResult<()> {
    let handler = |outcome: fn(JsValue) -> JsResult<JsValue>| {
        let call = NativeFunction::from_copy_closure(move |_, args, context| {
            react(outcome(args.get_or_undefined(0).clone()), context);
            Ok(JsValue::undefined())
        });
        Some(call.to_js_function(context.realm()))
    };
    let (on_fulfilled, on_rejected) = (handler(Ok), handler(|reason| Err(JsError::from_opaque(reason))));
    promise.then(on_fulfilled, on_rejected, context).map(drop)
}

/// Keeps the rejection of `value`, if it is a promise, from being reported as unhandled.
pub(crate) fn mark_handled(value: &JsValue, context: &mut Context) -> JsResult<()> {
    value.as_promise().map_or(Ok(()), |promise| on_settled(&promise, context, |_, _| {}))
}
