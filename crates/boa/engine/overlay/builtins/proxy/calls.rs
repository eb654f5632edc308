//! The `apply` and `construct` traps.

use super::Proxy;
use crate::{Context, JsExpect, JsObject, JsResult, JsString, JsValue, builtins::Array, js_error, js_string};

/// The proxy's target, and its handler with the trap if it has one.
fn find_trap(proxy: &JsObject, name: JsString, context: &mut Context) -> JsResult<(JsObject, Option<(JsValue, JsObject)>)> {
    context.check_native_stack()?;
    let (target, handler) = proxy.downcast_ref::<Proxy>().js_expect("only a proxy has this method")?.try_data()?;
    let trap = handler.get_method(name, context)?;
    Ok((target, trap.map(|trap| (handler.into(), trap))))
}

pub(super) fn call(proxy: &JsObject, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (target, trap) = find_trap(proxy, js_string!("apply"), context)?;
    let Some((handler, trap)) = trap else { return target.call(this, args, context) };
    let list = Array::from_values(args.iter().cloned(), context);
    trap.call(&handler, &[target.into(), this.clone(), list.into()], context)
}

pub(super) fn construct(proxy: &JsObject, args: &[JsValue], new_target: &JsObject, context: &mut Context) -> JsResult<JsObject> {
    let (target, trap) = find_trap(proxy, js_string!("construct"), context)?;
    let Some((handler, trap)) = trap else { return target.construct(args, Some(new_target), context) };
    let list = Array::from_values(args.iter().cloned(), context);
    let instance = trap.call(&handler, &[target.into(), list.into(), new_target.clone().into()], context)?;
    instance.into_object().ok_or_else(|| js_error!(TypeError: "proxy [[Construct]] must return an object"))
}
