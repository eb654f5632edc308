//! Reports `require` and `import()` to their tracing channels, at no cost to a program that has none.

use boa_engine::object::builtins::JsMap;
use boa_engine::{Context, JsResult, JsString, JsValue, NativeFunction};
use coil_core::library;

use super::values::function;

const ACTIVE_CHANNELS: &str = "diagnostics_channel/active.js";
const EVENTS: [&str; 5] = ["start", "end", "asyncStart", "asyncEnd", "error"];

/// Whether anything listens to the tracing channel `name`.
pub(super) fn is_heard(name: &str, context: &mut Context) -> JsResult<bool> {
    if !library::is_loaded(ACTIVE_CHANNELS, context) {
        return Ok(false);
    }
    let active =
        JsMap::from_object(library::export(ACTIVE_CHANNELS, "activeChannels", context)?.to_object(context)?)?;
    for event in EVENTS {
        if active.has(JsString::from(format!("tracing:{name}:{event}")), context)?.to_boolean() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Calls `run` through the function `tracer` of `module/tracing.js`.
pub(super) fn trace(
    tracer: &str,
    run: NativeFunction,
    parent: JsValue,
    request: JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let run = function("run", 0, run, context);
    library::call_export("module/tracing.js", tracer, &[run.into(), parent, request], context)
}
