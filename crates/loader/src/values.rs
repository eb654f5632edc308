//! Reads and writes the script's objects, which the script may have changed in any way.

use std::path::Path;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsNativeError, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use coil_core::native::{FromArg, JsArgs};

pub(super) fn string_argument(
    arguments: &[JsValue],
    index: usize,
    name: &str,
    context: &mut Context,
) -> JsResult<JsString> {
    JsString::from_arg(arguments.get_or_undefined(index), name, context)
}

pub(super) fn text(value: &str) -> JsValue {
    JsString::from(value).into()
}

pub(super) fn path_text(path: &Path) -> JsValue {
    text(&path.to_string_lossy())
}

pub(super) fn as_text(value: &JsValue) -> Option<String> {
    value.as_string().map(|string| string.to_std_string_lossy())
}

/// `value?.[name]`, for an object.
pub(super) fn get(value: &JsValue, name: &str, context: &mut Context) -> JsResult<JsValue> {
    value.as_object().map_or(Ok(JsValue::undefined()), |object| object.get(JsString::from(name), context))
}

pub(super) fn get_text(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Option<String>> {
    Ok(as_text(&get(value, name, context)?))
}

pub(super) fn set(
    target: &JsValue,
    name: &str,
    value: impl Into<JsValue>,
    context: &mut Context,
) -> JsResult<()> {
    target.to_object(context)?.set(JsString::from(name), value, false, context).map(drop)
}

/// Defines an ordinary property, whatever setters the prototypes have.
pub(super) fn define(target: &JsObject, name: &str, value: impl Into<JsValue>) {
    let property =
        PropertyDescriptor::builder().value(value).writable(true).enumerable(true).configurable(true);
    target.insert_property(JsString::from(name), property);
}

pub(super) fn define_hidden(target: &JsObject, name: &str, value: impl Into<JsValue>) {
    let property =
        PropertyDescriptor::builder().value(value).writable(true).enumerable(false).configurable(true);
    target.insert_property(JsString::from(name), property);
}

/// `receiver[name](...arguments)`.
pub(super) fn call_method(
    receiver: &JsValue,
    name: &str,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let method = get(receiver, name, context)?.as_callable();
    method
        .ok_or_else(|| JsNativeError::typ().with_message(format!("{name} is not a function")))?
        .call(receiver, arguments, context)
}

pub(super) fn function(name: &str, length: usize, body: NativeFunction, context: &mut Context) -> JsObject {
    FunctionObjectBuilder::new(context.realm(), body).name(JsString::from(name)).length(length).build().into()
}

pub(super) fn array(items: impl IntoIterator<Item = JsValue>, context: &mut Context) -> JsValue {
    JsArray::from_iter(items, context).into()
}

/// The elements of an array. Anything else has none.
pub(super) fn elements(value: &JsValue, context: &mut Context) -> JsResult<Vec<JsValue>> {
    let Some(array) = value.as_object().filter(JsObject::is_array) else { return Ok(Vec::new()) };
    let length = array.get(js_string!("length"), context)?.to_u32(context)?;
    (0..length).map(|index| array.get(index, context)).collect()
}

pub(super) fn texts(value: &JsValue, context: &mut Context) -> JsResult<Vec<String>> {
    Ok(elements(value, context)?.iter().filter_map(as_text).collect())
}

/// `Object.keys(value)`, without the indices.
pub(super) fn keys(value: &JsValue, context: &mut Context) -> JsResult<Vec<JsString>> {
    let Some(object) = value.as_object() else { return Ok(Vec::new()) };
    let names = object.own_property_keys(context)?.into_iter().filter_map(|key| {
        // A proxy has no properties of its own to ask.
        let is_enumerable =
            object.borrow().properties().get(&key).is_none_or(|property| property.enumerable() == Some(true));
        match key {
            boa_engine::property::PropertyKey::String(ref name) if is_enumerable => Some(name.clone()),
            _ => None,
        }
    });
    Ok(names.collect())
}
