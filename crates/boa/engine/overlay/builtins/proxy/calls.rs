//! The traps `apply` and `construct`.

use super::Trap;
use crate::{
    Context, JsObject, JsResult, JsValue,
    builtins::Array,
    js_string,
    object::internal_methods::{CallValue, InternalMethodCallContext},
    vm::messages::describe,
};

fn call_proxy(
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

fn construct_proxy(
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

/// Takes a call off the stack, and returns its `this` and its arguments.
fn pop_call(count: usize, context: &mut Context) -> (JsValue, Vec<JsValue>) {
    let args = context.vm.stack.calling_convention_pop_arguments(count);
    context.vm.stack.pop();
    (context.vm.stack.pop(), args)
}

pub(super) fn call(
    proxy: &JsObject,
    count: usize,
    context: &mut InternalMethodCallContext<'_>,
) -> JsResult<CallValue> {
    let (this, args) = pop_call(count, context);
    let result = call_proxy(proxy, &this, &args, context)?;
    context.vm.stack.push(result);
    Ok(CallValue::Complete)
}

pub(super) fn construct(
    proxy: &JsObject,
    count: usize,
    context: &mut InternalMethodCallContext<'_>,
) -> JsResult<CallValue> {
    let new_target = context.vm.stack.pop().into_object().unwrap_or_else(|| proxy.clone());
    let (_, args) = pop_call(count, context);
    let result = construct_proxy(proxy, &args, &new_target, context)?;
    context.vm.stack.push(result);
    Ok(CallValue::Complete)
}
