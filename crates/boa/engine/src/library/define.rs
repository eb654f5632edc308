//! Adding to and changing the builtins of a new realm.

use super::slots::own_value;
use crate::builtins::BuiltInBuilder;
use crate::native_function::{NativeFunctionObject, NativeFunctionPointer};
use crate::property::{PropertyDescriptor, PropertyKey};
use crate::realm::Realm;
use crate::{JsObject, JsString, JsValue, NativeFunction};

pub(crate) fn function(
    realm: &Realm,
    name: JsString,
    length: usize,
    body: NativeFunctionPointer,
) -> JsObject {
    BuiltInBuilder::callable(realm, body).name(name).length(length).build().into()
}

/// Adds a property that is writable and configurable but not enumerable, as builtins are.
pub(crate) fn hidden(owner: &JsObject, key: impl Into<PropertyKey>, value: impl Into<JsValue>) {
    owner.insert(
        key,
        PropertyDescriptor::builder().value(value).writable(true).enumerable(false).configurable(true),
    );
}

pub(crate) fn method(
    realm: &Realm,
    owner: &JsObject,
    name: JsString,
    length: usize,
    body: NativeFunctionPointer,
) {
    hidden(owner, name.clone(), function(realm, name, length, body));
}

pub(crate) fn accessor(owner: &JsObject, key: JsString, get: JsObject, set: Option<JsObject>) {
    let set = set.map_or_else(JsValue::undefined, JsValue::from);
    owner.insert(key, PropertyDescriptor::builder().get(get).set(set).enumerable(false).configurable(true));
}

/// Gives one of Boa's methods another body. Its name, length and identity stay.
pub fn replace(owner: &JsObject, key: impl Into<PropertyKey>, body: NativeFunctionPointer) {
    let method = own_value(owner, &key.into()).and_then(JsValue::into_object);
    if let Some(mut method) = method.as_ref().and_then(JsObject::downcast_mut::<NativeFunctionObject>) {
        method.f = NativeFunction::from_fn_ptr(body);
    }
}

/// Sets `Symbol.toStringTag`.
pub(crate) fn tag(owner: &JsObject, tag: JsString) {
    let property =
        PropertyDescriptor::builder().value(tag).writable(false).enumerable(false).configurable(true);
    owner.insert(crate::JsSymbol::to_string_tag(), property);
}

/// A constructor and its prototype.
#[derive(boa_gc::Trace, boa_gc::Finalize)]
pub(crate) struct Class {
    pub(crate) name: JsString,
    pub(crate) constructor: JsObject,
    pub(crate) prototype: JsObject,
}

impl Class {
    /// `construct` gets the new target in place of `this`.
    pub(crate) fn new(
        realm: &Realm,
        name: JsString,
        length: usize,
        construct: NativeFunctionPointer,
    ) -> Self {
        let builder =
            crate::object::FunctionObjectBuilder::new(realm, NativeFunction::from_fn_ptr(construct));
        let constructor: JsObject =
            builder.name(name.clone()).length(length).constructor(true).build().into();
        let prototype = JsObject::with_object_proto(realm.intrinsics());
        let fixed = PropertyDescriptor::builder()
            .value(prototype.clone())
            .writable(false)
            .enumerable(false)
            .configurable(false);
        constructor.insert(crate::object::PROTOTYPE, fixed);
        hidden(&prototype, crate::object::CONSTRUCTOR, constructor.clone());
        Self { name, constructor, prototype }
    }
}
