//! The traps `apply` and `construct`.

use super::Trap;
use crate::{Context, JsObject, JsResult, JsValue, builtins::Array, js_string, vm::messages::describe};

pub(super) fn call(
    proxy: &JsObject,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let trap = Trap::of(proxy, js_string!("apply"), context)?;
    if trap.function.is_none() {
        return trap.target.call(this, args, context);
    }
    let list = Array::from_values(args.iter().cloned(), context);
    trap.call(|target| [target, this.clone(), list.into()], context).map(Option::unwrap_or_default)
}

pub(super) fn construct(
    proxy: &JsObject,
    args: &[JsValue],
    new_target: &JsObject,
    context: &mut Context,
) -> JsResult<JsObject> {
    let trap = Trap::of(proxy, js_string!("construct"), context)?;
    if trap.function.is_none() {
        return trap.target.construct(args, Some(new_target), context);
    }
    let list = Array::from_values(args.iter().cloned(), context);
    let answer =
        trap.call(|target| [target, list.into(), new_target.clone().into()], context)?.unwrap_or_default();
    answer
        .as_object()
        .map_or_else(|| trap.broken(format_args!("trap returned non-object ('{}')", describe(&answer))), Ok)
}
