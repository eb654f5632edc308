//! The global timer functions, which `node:timers` exports too.

mod immediate;
mod timeout;

use boa_engine::property::PropertyDescriptor;
use boa_engine::{JsNativeError, JsSymbol, NativeFunction};

use crate::binding::{
    Class, Context, Exports, JsObject, JsResult, JsValue, RawFunction, define_method, js_string, raw_function,
};
use crate::builtins::require_internally;

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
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
