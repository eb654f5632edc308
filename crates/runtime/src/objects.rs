//! What the host does with a script's objects and functions, from a `Runtime`, a `Scope` or a call.

use boa_engine::host::ByteView;
use coil_core::native::{Context, FromArg, JsObject, JsString, JsValue};
use serde::Serialize;

use crate::Value;
use crate::convert::{ConvertError, Converted, to_js};

fn to_object(value: &Value, context: &mut Context) -> Converted<JsObject> {
    Ok(value.get(context)?.to_object(context)?)
}

pub(crate) fn get(object: &Value, name: &str, context: &mut Context) -> Converted {
    Ok(to_object(object, context)?.get(JsString::from(name), context)?)
}

pub(crate) fn set(object: &Value, name: &str, value: &impl Serialize, context: &mut Context) -> Converted {
    Ok(to_object(object, context)?.set(JsString::from(name), to_js(value, context)?, true, context)?.into())
}

pub(crate) fn call(function: &Value, args: &impl Serialize, context: &mut Context) -> Converted {
    let function = callable(&function.get(context)?, "the value")?;
    Ok(function.call(&JsValue::undefined(), &arguments(args, context)?, context)?)
}

pub(crate) fn call_method(
    object: &Value,
    name: &str,
    args: &impl Serialize,
    context: &mut Context,
) -> Converted {
    let object = to_object(object, context)?;
    let method = callable(&object.get(JsString::from(name), context)?, name)?;
    Ok(method.call(&object.into(), &arguments(args, context)?, context)?)
}

pub(crate) fn bytes_of(value: &Value, context: &mut Context) -> Converted<ByteView> {
    let view = value.get(context)?.as_object().as_ref().and_then(ByteView::of);
    view.ok_or_else(|| ConvertError::mismatch("the value is not a Buffer, a typed array or an ArrayBuffer"))
}

/// `name` is for the error.
pub(crate) fn callable(value: &JsValue, name: &str) -> Converted<JsObject> {
    value.as_callable().ok_or_else(|| ConvertError::mismatch(format!("{name} is not a function")))
}

pub(crate) fn arguments(args: &impl Serialize, context: &mut Context) -> Converted<Vec<JsValue>> {
    let args = to_js(args, context).map_err(ConvertError::within_arguments)?;
    let args = Option::<Vec<JsValue>>::from_arg(&args, "args", context)
        .map_err(|_| ConvertError::mismatch("arguments must be a tuple, such as (\"a\",), or a list"))?;
    Ok(args.unwrap_or_default())
}
