//! Introspection through the engine's public API.

use boa_engine::builtins::{self, function::OrdinaryFunction};
use boa_engine::object::builtins::{JsMap, JsSet};
use boa_engine::property::PropertyKey;
use boa_engine::{JsBigInt, JsSymbol};

use crate::binding::{Context, JsObject, JsResult, JsString, JsValue};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
#[allow(dead_code)]
pub(super) enum Kind {
    Array, ArrayBuffer, AsyncFunction, AsyncGenerator, AsyncGeneratorFunction, BigInt, Boolean, DataView, Date, Error,
    Function, Generator, GeneratorFunction, Map, ModuleNamespace, Number, Ordinary, Other, Promise, RegExp, Set,
    SharedArrayBuffer, String, Symbol, TypedArray, WeakMap,
}

pub(super) fn kind(object: &JsObject) -> Kind {
    let tests: [(fn(&JsObject) -> bool, Kind); 17] = [
        (JsObject::is_array, Kind::Array),
        (JsObject::is_callable, Kind::Function),
        (JsObject::is::<builtins::typed_array::TypedArray>, Kind::TypedArray),
        (JsObject::is::<builtins::error::Error>, Kind::Error),
        (JsObject::is::<builtins::promise::Promise>, Kind::Promise),
        (JsObject::is::<builtins::date::Date>, Kind::Date),
        (JsObject::is::<builtins::regexp::RegExp>, Kind::RegExp),
        (|object| JsMap::from_object(object.clone()).is_ok(), Kind::Map),
        (|object| JsSet::from_object(object.clone()).is_ok(), Kind::Set),
        (JsObject::is::<builtins::array_buffer::ArrayBuffer>, Kind::ArrayBuffer),
        (JsObject::is::<builtins::array_buffer::SharedArrayBuffer>, Kind::SharedArrayBuffer),
        (JsObject::is::<builtins::dataview::DataView>, Kind::DataView),
        (JsObject::is::<bool>, Kind::Boolean),
        (JsObject::is::<f64>, Kind::Number),
        (JsObject::is::<JsString>, Kind::String),
        (JsObject::is::<JsSymbol>, Kind::Symbol),
        (JsObject::is::<JsBigInt>, Kind::BigInt),
    ];
    tests.iter().find(|(test, _)| test(object)).map_or(Kind::Other, |&(_, kind)| kind)
}

pub(super) fn is_class_constructor(object: &JsObject) -> bool {
    let prototype = object.borrow().properties().get(&JsString::from("prototype").into());
    object.is::<OrdinaryFunction>() && prototype.is_some_and(|property| property.writable() == Some(false))
}

pub(super) fn proxy_parts(_: &JsObject) -> Option<(JsObject, JsObject)> {
    None
}

pub(super) fn iterator_entries(_: &JsObject) -> Option<(Vec<JsValue>, bool)> {
    None
}

pub(super) fn weak_entries(_: &JsObject) -> Option<Vec<(JsValue, JsValue)>> {
    None
}

pub(super) fn own_non_index_keys(object: &JsObject, context: &mut Context) -> JsResult<Vec<PropertyKey>> {
    let mut keys = object.own_property_keys(context)?;
    keys.retain(|key| !matches!(key, PropertyKey::Index(_)));
    Ok(keys)
}

pub(super) fn is_enumerable(object: &JsObject, key: &PropertyKey, _: &mut Context) -> JsResult<bool> {
    Ok(object.borrow().properties().get(key).is_none_or(|property| property.enumerable() == Some(true)))
}
