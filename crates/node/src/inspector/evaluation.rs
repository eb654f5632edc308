//! Runs a client's code, within the bounds that the client has asked for.

use std::time::Duration;

use boa_engine::host::{Origin, compile_script};
use coil_core::halt;
use coil_core::native::{
    Context, Exports, Function, IntoJs, JsObject, JsResult, JsString, JsValue, object, property,
};
use coil_core::realm::in_realm;

use super::contexts;
use super::debugger::Place;
use crate::vm::unless_late;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("evaluate", ["source", "options"], evaluate);
    exports.function(
        "invoke",
        ["fn", "receiver", "args", "options"],
        |function: Function, this: JsValue, args: Vec<JsValue>, options: JsObject, context: &mut Context| {
            run(&options, context, |context| function.0.call(&this, &args, context))
        },
    );
    exports.function("syntaxErrorIn", ["source"], |source: JsString, context: &mut Context| {
        let error = compile_script(source, &Origin::default(), context).err()?;
        Some((error.line - 1, error.column - 1, error.message))
    });
}

fn evaluate(source: JsString, options: JsObject, context: &mut Context) -> JsResult<JsObject> {
    let frame: Option<usize> = property(&options, "frame", context)?;
    let is_console = is_set(&options, "isConsole", context)?;
    run(&options, context, |context| match frame {
        Some(index) => context.evaluate_in_frame(index, source),
        None => context.evaluate_for_debugger(source, is_console),
    })
}

fn is_set(options: &JsObject, name: &str, context: &mut Context) -> JsResult<bool> {
    Ok(options.get(JsString::from(name), context)?.to_boolean())
}

/// The `ending` of the result is `returned`, `threw`, `timedOut` or `hadEffect`.
fn run(
    options: &JsObject,
    context: &mut Context,
    work: impl FnOnce(&mut Context) -> JsResult<JsValue>,
) -> JsResult<JsObject> {
    let realm = contexts::realm_of(property(options, "contextId", context)?, context);
    let timeout =
        property::<Option<u32>>(options, "timeout", context)?.map(|it| Duration::from_millis(it.into()));
    let (is_pure, is_quiet) = (is_set(options, "isPure", context)?, is_set(options, "isQuiet", context)?);
    let work = |context: &mut Context| {
        in_realm(realm, context, |context| match work(context) {
            Ok(value) => Ok(("returned", value, None)),
            Err(error) => Ok(("threw", error.into_opaque(context)?, context.thrown_site())),
        })
    };
    let stopped = |ending| (ending, JsValue::undefined(), None);
    let work = |context: &mut Context| {
        if is_pure {
            context.without_side_effects(work).unwrap_or_else(|_| Ok(stopped("hadEffect")))
        } else if is_quiet {
            context.without_pausing(work)
        } else {
            work(context)
        }
    };
    let (ending, value, site) = match timeout {
        Some(limit) => unless_late(limit, context, work)?.unwrap_or_else(|| stopped("timedOut")),
        None => work(context)?,
    };
    halt::check(context)?;
    let fields =
        [("ending", ending.into_js(context)?), ("value", value), ("site", site.map(Place).into_js(context)?)];
    object(fields, context)
}
