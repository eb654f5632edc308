//! What makes an array exotic: changing its `length` removes elements. The elements themselves keep it above them.

use crate::{
    Context, JsObject, JsResult, JsValue, js_error,
    object::internal_methods::{
        InternalMethodPropertyContext, InternalObjectMethods, ORDINARY_INTERNAL_METHODS,
        ordinary_define_own_property,
    },
    property::{PropertyDescriptor, PropertyKey},
    string::StaticJsStrings,
};

pub(crate) static ARRAY_EXOTIC_INTERNAL_METHODS: InternalObjectMethods =
    InternalObjectMethods { __define_own_property__: define_own_property, ..ORDINARY_INTERNAL_METHODS };

fn define_own_property(
    array: &JsObject,
    key: &PropertyKey,
    change: PropertyDescriptor,
    context: &mut InternalMethodPropertyContext<'_>,
) -> JsResult<bool> {
    let is_length = matches!(key, PropertyKey::String(name) if *name == StaticJsStrings::LENGTH);
    let Some(value) = change.value().filter(|_| is_length) else {
        return ordinary_define_own_property(array, key, change, context);
    };
    let length = valid_length(value, context)?;
    let change = PropertyDescriptor::builder()
        .value(length)
        .maybe_writable(change.writable())
        .maybe_enumerable(change.enumerable())
        .maybe_configurable(change.configurable());
    // A permanent element stops the length from shrinking all the way.
    Ok(ordinary_define_own_property(array, key, change.build(), context)?
        && array.array_length() == Some(length))
}

pub(super) fn valid_length(value: &JsValue, context: &mut Context) -> JsResult<u32> {
    let length = value.to_u32(context)?;
    if f64::from(length) == value.to_number(context)? {
        Ok(length)
    } else {
        Err(js_error!(RangeError: "Invalid array length"))
    }
}
