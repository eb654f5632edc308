//! The global timer functions, which `node:timers` exports too.

mod immediate;
pub(super) mod timeout;

use std::cell::OnceCell;

use boa_engine::property::PropertyDescriptor;
use boa_engine::{JsNativeError, JsSymbol, NativeFunction};
use coil_core::library::require_internally;
use coil_core::native::{
    Class, Context, ContextExt, Exports, JsObject, JsResult, JsString, JsValue, RawFunction, define_method,
    js_string, raw_function,
};

/// The functions as they were at start-up, whatever a mocking library has done to the globals.
#[derive(Default)]
struct Originals(OnceCell<Vec<(JsString, JsValue)>>);

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    let timers = JsObject::with_object_proto(exports.context.intrinsics());
    let values = exports.context.state::<Originals>().0.get().cloned().unwrap_or_default();
    Exports { context: exports.context, values }.assign_to(&timers);
    exports.value("globalTimers", timers);
    Ok(())
}

pub(crate) fn add_globals(globals: &mut Exports<'_>) -> JsResult<()> {
    let mut functions = Exports::new(globals.context);
    create(&mut functions)?;
    let values = functions.values;
    globals.values.extend(values.iter().cloned());
    _ = globals.context.state::<Originals>().0.set(values);
    Ok(())
}

fn create(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.raw("clearImmediate", 1, immediate::clear);
    exports.raw("clearInterval", 1, timeout::clear);
    exports.raw("clearTimeout", 1, timeout::clear);
    exports.raw("setInterval", 2, timeout::set_interval);
    export_promisable("setImmediate", 1, immediate::set, exports)?;
    export_promisable("setTimeout", 2, timeout::set_timeout, exports)
}

/// Exports a function for which `util.promisify` gives its twin in `node:timers/promises`.
fn export_promisable(
    name: &'static str,
    length: usize,
    body: RawFunction,
    exports: &mut Exports<'_>,
) -> JsResult<()> {
    let function = raw_function(name, length, body, exports.context);
    let twin = NativeFunction::from_copy_closure(move |_, _, context| {
        require_internally("timers/promises", context)?.to_object(context)?.get(js_string!(name), context)
    });
    let accessor = PropertyDescriptor::builder()
        .get(twin.to_js_function(exports.context.realm()))
        .set(JsValue::undefined());
    let key = registered_symbol("nodejs.util.promisify.custom", exports.context)?;
    function.insert_property(key, accessor.enumerable(true).configurable(false));
    exports.value(name, function);
    Ok(())
}

/// `Symbol.for(key)`.
fn registered_symbol(key: &str, context: &mut Context) -> JsResult<JsSymbol> {
    let symbol = context.intrinsics().constructors().symbol().constructor();
    let lookup = symbol.get(js_string!("for"), context)?.to_object(context)?;
    let found = lookup.call(&symbol.into(), &[js_string!(key).into()], context)?.as_symbol();
    Ok(found.ok_or_else(|| JsNativeError::typ().with_message("Symbol.for was replaced"))?)
}

/// The class of a timer object. Only the `set` functions make instances.
fn timer_class<'a>(name: &str, context: &'a mut Context) -> Class<'a> {
    let refuse = |_: &JsValue, _: &[JsValue], _: &mut Context| {
        Err(JsNativeError::typ().with_message("Illegal constructor").into())
    };
    Class::new(name, 0, NativeFunction::from_fn_ptr(refuse), context)
}

fn define_dispose(prototype: &JsObject, dispose: RawFunction, context: &mut Context) -> JsResult<()> {
    let symbol = context.intrinsics().constructors().symbol().constructor();
    if let Some(key) = symbol.get(js_string!("dispose"), context)?.as_symbol() {
        define_method(prototype, key, raw_function("[Symbol.dispose]", 0, dispose, context));
    }
    Ok(())
}
