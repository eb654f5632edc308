//! Properties and functions whose JavaScript is compiled on first use.

use boa_engine::NativeFunction;
use boa_engine::property::PropertyDescriptor;

use super::exports::build;
use super::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};
use crate::library;

/// Defines an accessor that becomes a plain property when it is first read or written.
pub fn define_lazy(
    target: &JsObject,
    name: &'static str,
    enumerable: bool,
    create: impl Fn(&mut Context) -> JsResult<JsValue> + Copy + 'static,
    context: &Context,
) {
    let settle = move |target: &JsObject, value: &JsValue, context: &mut Context| {
        let property = PropertyDescriptor::builder().value(value.clone()).writable(true).configurable(true);
        // A frozen target refuses, and then keeps the accessor.
        _ = target.define_property_or_throw(JsString::from(name), property.enumerable(enumerable), context);
    };
    let get = NativeFunction::from_copy_closure_with_captures(
        move |_, _, target, context| create(context).inspect(|value| settle(target, value, context)),
        target.clone(),
    );
    let set = NativeFunction::from_copy_closure_with_captures(
        move |this, args, target, context| {
            settle(this.as_object().as_ref().unwrap_or(target), args.get_or_undefined(0), context);
            Ok(JsValue::undefined())
        },
        target.clone(),
    );
    let accessor = PropertyDescriptor::builder()
        .get(build(&["get ", name].concat(), 0, get, context))
        .set(build(&["set ", name].concat(), 1, set, context));
    target.insert_property(JsString::from(name), accessor.enumerable(enumerable).configurable(true));
}

/// A function that passes its call on to the export `name` of a builtin file. Unlike an accessor,
/// it is a plain method from the start, which is what mocking libraries expect to find.
pub fn forwarder(file: &'static str, name: &'static str, length: usize, context: &Context) -> JsObject {
    let forward = NativeFunction::from_copy_closure(move |this, args, context| {
        library::export(file, name, context)?.to_object(context)?.call(this, args, context)
    });
    build(name, length, forward, context)
}
