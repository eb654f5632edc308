//! The methods of `Reflect` that an object's own API lacks. Each runs a proxy's trap.

use crate::property::{PropertyDescriptor, PropertyKey};
use crate::{Context, JsObject, JsResult};

/// `Reflect.getOwnPropertyDescriptor`.
pub fn own_property(
    object: &JsObject,
    key: &PropertyKey,
    context: &mut Context,
) -> JsResult<Option<PropertyDescriptor>> {
    object.__get_own_property__(key, &mut context.into())
}

/// `Reflect.defineProperty`.
pub fn define_property(
    object: &JsObject,
    key: &PropertyKey,
    property: PropertyDescriptor,
    context: &mut Context,
) -> JsResult<bool> {
    object.__define_own_property__(key, property, &mut context.into())
}

/// `Reflect.deleteProperty`.
pub fn delete_property(object: &JsObject, key: &PropertyKey, context: &mut Context) -> JsResult<bool> {
    object.__delete__(key, &mut context.into())
}

/// `Reflect.getPrototypeOf`.
pub fn prototype_of(object: &JsObject, context: &mut Context) -> JsResult<Option<JsObject>> {
    object.__get_prototype_of__(context)
}

/// `Reflect.setPrototypeOf`.
pub fn set_prototype_of(
    object: &JsObject,
    prototype: Option<JsObject>,
    context: &mut Context,
) -> JsResult<bool> {
    object.__set_prototype_of__(prototype, context)
}
