//! A typed array as an object: every key that spells a number stands for an element, or for nothing.

use super::TypedArray;
use crate::object::internal_methods::{
    InternalMethodPropertyContext, InternalObjectMethods, ORDINARY_INTERNAL_METHODS,
    ordinary_define_own_property, ordinary_delete, ordinary_get, ordinary_get_own_property,
    ordinary_has_property, ordinary_own_property_keys, ordinary_prevent_extensions, ordinary_set,
    ordinary_try_get,
};
use crate::property::{PropertyDescriptor, PropertyKey};
use crate::{Context, JsData, JsObject, JsResult, JsString, JsValue};

impl JsData for TypedArray {
    fn internal_methods(&self) -> &'static InternalObjectMethods {
        static METHODS: InternalObjectMethods = InternalObjectMethods {
            __get_own_property__: get_own_property,
            __has_property__: has_property,
            __define_own_property__: define_own_property,
            __try_get__: try_get,
            __get__: get,
            __set__: set,
            __delete__: delete,
            __own_property_keys__: own_property_keys,
            __prevent_extensions__: prevent_extensions,
            ..ORDINARY_INTERNAL_METHODS
        };
        &METHODS
    }
}

/// The array and an index, if `key` is the canonical form of a number. One that no element can have is `usize::MAX`.
fn place(object: &JsObject, key: &PropertyKey) -> Option<(TypedArray, usize)> {
    let index = match key {
        PropertyKey::Index(index) => index.get() as usize,
        PropertyKey::String(name) => spelled_index(name)?,
        PropertyKey::Symbol(_) => return None,
    };
    Some((TypedArray::of_object(object)?, index))
}

fn spelled_index(name: &JsString) -> Option<usize> {
    if !matches!(u8::try_from(name.code_unit_at(0)?), Ok(b'0'..=b'9' | b'-' | b'I' | b'N')) {
        return None;
    }
    let number = name.to_number();
    let is_index = number.is_sign_positive() && number.fract() == 0.0;
    (*name == "-0" || JsString::from(number) == *name).then_some(if is_index {
        number as usize
    } else {
        usize::MAX
    })
}

fn get_own_property(
    object: &JsObject,
    key: &PropertyKey,
    context: &mut InternalMethodPropertyContext<'_>,
) -> JsResult<Option<PropertyDescriptor>> {
    let Some((array, index)) = place(object, key) else {
        return ordinary_get_own_property(object, key, context);
    };
    let property = PropertyDescriptor::builder().writable(true).enumerable(true).configurable(true);
    Ok(array.element(index).map(|value| property.value(value).build()))
}

fn has_property(
    object: &JsObject,
    key: &PropertyKey,
    context: &mut InternalMethodPropertyContext<'_>,
) -> JsResult<bool> {
    place(object, key)
        .map_or_else(|| ordinary_has_property(object, key, context), |(array, index)| Ok(array.has(index)))
}

fn define_own_property(
    object: &JsObject,
    key: &PropertyKey,
    property: PropertyDescriptor,
    context: &mut InternalMethodPropertyContext<'_>,
) -> JsResult<bool> {
    let Some((array, index)) = place(object, key) else {
        return ordinary_define_own_property(object, key, property, context);
    };
    let restricts =
        [property.configurable(), property.enumerable(), property.writable()].contains(&Some(false));
    if !array.has(index) || restricts || property.is_accessor_descriptor() {
        return Ok(false);
    }
    property.value().map_or(Ok(()), |value| array.set(index, value, context)).map(|()| true)
}

fn try_get(
    object: &JsObject,
    key: &PropertyKey,
    receiver: JsValue,
    context: &mut InternalMethodPropertyContext<'_>,
) -> JsResult<Option<JsValue>> {
    match place(object, key) {
        Some((array, index)) => Ok(array.element(index)),
        None => ordinary_try_get(object, key, receiver, context),
    }
}

fn get(
    object: &JsObject,
    key: &PropertyKey,
    receiver: JsValue,
    context: &mut InternalMethodPropertyContext<'_>,
) -> JsResult<JsValue> {
    match place(object, key) {
        Some((array, index)) => Ok(array.get(index)),
        None => ordinary_get(object, key, receiver, context),
    }
}

fn set(
    object: &JsObject,
    key: PropertyKey,
    value: JsValue,
    receiver: JsValue,
    context: &mut InternalMethodPropertyContext<'_>,
) -> JsResult<bool> {
    match place(object, &key) {
        Some((array, index)) if receiver.as_object().as_ref() == Some(object) => {
            array.set(index, &value, context).map(|()| true)
        }
        Some((array, index)) if !array.has(index) => Ok(true),
        _ => ordinary_set(object, key, value, receiver, context),
    }
}

fn delete(
    object: &JsObject,
    key: &PropertyKey,
    context: &mut InternalMethodPropertyContext<'_>,
) -> JsResult<bool> {
    place(object, key)
        .map_or_else(|| ordinary_delete(object, key, context), |(array, index)| Ok(!array.has(index)))
}

fn own_property_keys(object: &JsObject, context: &mut Context) -> JsResult<Vec<PropertyKey>> {
    let len = TypedArray::of_object(object).and_then(|array| array.length()).unwrap_or(0);
    crate::library::array::check_count(len)?;
    Ok((0..len).map(PropertyKey::from).chain(ordinary_own_property_keys(object, context)?).collect())
}

/// An array that could gain elements cannot promise not to.
fn prevent_extensions(object: &JsObject, context: &mut Context) -> JsResult<bool> {
    let may_gain = TypedArray::of_object(object).is_some_and(|array| {
        array.follows_buffer || array.store().max_len.get().is_some() && array.store().shared().is_none()
    });
    if may_gain { Ok(false) } else { ordinary_prevent_extensions(object, context) }
}
