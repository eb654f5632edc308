//! What a debugger may see of an object, without running a script.

use crate::{
    Context, JsBigInt, JsObject, JsResult, JsString, JsSymbol, JsValue,
    builtins::{
        self, OrdinaryObject, Proxy,
        function::{
            OrdinaryFunction,
            arguments::{MappedArguments, UnmappedArguments},
        },
        weak::WeakRef,
        weak_map::NativeWeakMap,
        weak_set::NativeWeakSet,
    },
    property::{PropertyKey, PropertyNameKind},
};

/// The internal slots that an object has. Each variant is named for its builtin.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are the language's")]
pub enum Kind {
    Arguments,
    Array,
    ArrayBuffer,
    AsyncFunction,
    AsyncGenerator,
    AsyncGeneratorFunction,
    BigInt,
    Boolean,
    DataView,
    Date,
    Error,
    Function,
    Generator,
    GeneratorFunction,
    Map,
    MapIterator,
    ModuleNamespace,
    Number,
    Ordinary,
    Other,
    Promise,
    Proxy,
    RegExp,
    Set,
    SetIterator,
    SharedArrayBuffer,
    String,
    Symbol,
    TypedArray,
    WeakMap,
    WeakRef,
    WeakSet,
}

type Test = fn(&JsObject) -> bool;

const KINDS: &[(Test, Kind)] = &[
    (JsObject::is::<OrdinaryObject>, Kind::Ordinary),
    (JsObject::is_array, Kind::Array),
    (JsObject::is::<Proxy>, Kind::Proxy),
    (JsObject::is_callable, Kind::Function),
    (JsObject::is::<builtins::typed_array::TypedArray>, Kind::TypedArray),
    (JsObject::is::<builtins::error::Error>, Kind::Error),
    (JsObject::is::<builtins::Promise>, Kind::Promise),
    (JsObject::is::<builtins::Date>, Kind::Date),
    (JsObject::is::<builtins::RegExp>, Kind::RegExp),
    (JsObject::is::<builtins::map::ordered_map::OrderedMap<JsValue>>, Kind::Map),
    (JsObject::is::<builtins::set::ordered_set::OrderedSet>, Kind::Set),
    (JsObject::is::<builtins::map::MapIterator>, Kind::MapIterator),
    (JsObject::is::<builtins::set::SetIterator>, Kind::SetIterator),
    (JsObject::is::<builtins::array_buffer::ArrayBuffer>, Kind::ArrayBuffer),
    (JsObject::is::<builtins::array_buffer::SharedArrayBuffer>, Kind::SharedArrayBuffer),
    (JsObject::is::<builtins::DataView>, Kind::DataView),
    (JsObject::is::<MappedArguments>, Kind::Arguments),
    (JsObject::is::<UnmappedArguments>, Kind::Arguments),
    (JsObject::is::<builtins::generator::Generator>, Kind::Generator),
    (JsObject::is::<builtins::async_generator::AsyncGenerator>, Kind::AsyncGenerator),
    (JsObject::is::<crate::module::ModuleNamespace>, Kind::ModuleNamespace),
    (JsObject::is::<NativeWeakMap>, Kind::WeakMap),
    (JsObject::is::<NativeWeakSet>, Kind::WeakSet),
    (JsObject::is::<WeakRef>, Kind::WeakRef),
    (JsObject::is::<bool>, Kind::Boolean),
    (JsObject::is::<f64>, Kind::Number),
    (JsObject::is::<JsString>, Kind::String),
    (JsObject::is::<JsSymbol>, Kind::Symbol),
    (JsObject::is::<JsBigInt>, Kind::BigInt),
];

/// What `object` is, whatever its prototype says.
#[must_use]
pub fn kind(object: &JsObject) -> Kind {
    if let Some(function) = object.downcast_ref::<OrdinaryFunction>() {
        return match (function.code.function.is_async(), function.code.function.is_generator()) {
            (false, false) => Kind::Function,
            (false, true) => Kind::GeneratorFunction,
            (true, false) => Kind::AsyncFunction,
            (true, true) => Kind::AsyncGeneratorFunction,
        };
    }
    KINDS.iter().find(|(test, _)| test(object)).map_or(Kind::Other, |&(_, kind)| kind)
}

/// The `let`, `const` and `class` variables of a realm's scripts, each with its value if it has one yet.
#[must_use]
pub fn global_lexicals(realm: &crate::realm::Realm) -> Vec<(JsString, Option<JsValue>)> {
    let lexicals = realm.lexicals().borrow();
    let describe = |key: PropertyKey| {
        let PropertyKey::String(name) = &key else { return None };
        let value = lexicals.properties().get(&key)?.value().cloned();
        Some((name.clone(), value.filter(|value| !value.is_uninitialized())))
    };
    lexicals.shape().keys().into_iter().filter_map(describe).collect()
}

/// The target and handler of a proxy that is not revoked.
#[must_use]
pub fn proxy_parts(object: &JsObject) -> Option<(JsObject, JsObject)> {
    object.downcast_ref::<Proxy>()?.try_data().ok()
}

/// The primitive inside a `Boolean`, `Number`, `String`, `Symbol` or `BigInt` object.
#[must_use]
pub fn boxed_value(object: &JsObject) -> Option<JsValue> {
    fn unbox<T: crate::NativeObject + Clone + Into<JsValue>>(object: &JsObject) -> Option<JsValue> {
        Some(object.downcast_ref::<T>()?.clone().into())
    }
    let unboxers = [unbox::<bool>, unbox::<f64>, unbox::<JsString>, unbox::<JsSymbol>, unbox::<JsBigInt>];
    unboxers.iter().find_map(|unbox| unbox(object))
}

/// Whether `object` was made by `class`.
#[must_use]
pub fn is_class_constructor(object: &JsObject) -> bool {
    object.downcast_ref::<OrdinaryFunction>().is_some_and(|function| function.code.is_class_constructor())
}

/// The keys and values that are still in a `WeakMap`. A `WeakSet`'s values are `undefined`.
#[must_use]
pub fn weak_entries(object: &JsObject) -> Option<Vec<(JsValue, JsValue)>> {
    let key = |key| crate::library::weak_symbols::weak_target(JsObject::from_inner(key));
    if let Some(map) = object.downcast_ref::<NativeWeakMap>() {
        return Some(map.entries().into_iter().map(|(object, value)| (key(object), value)).collect());
    }
    let set = object.downcast_ref::<NativeWeakSet>()?;
    Some(set.entries().into_iter().map(|(object, ())| (key(object), JsValue::undefined())).collect())
}

/// The own keys that are not array indices. For an array this does not visit the elements.
pub fn own_non_index_keys(object: &JsObject, context: &mut Context) -> JsResult<Vec<PropertyKey>> {
    if !object.vtable().intercepts_names {
        return Ok(object.borrow().shape().keys());
    }
    let mut keys = object.own_property_keys(context)?;
    keys.retain(|key| !matches!(key, PropertyKey::Index(_)));
    Ok(keys)
}

/// Whether `key` is an enumerable own property. Only a proxy runs a script for this.
pub fn is_enumerable(object: &JsObject, key: &PropertyKey, context: &mut Context) -> JsResult<bool> {
    // Describing an export that has no value yet would throw.
    if object.is::<crate::module::ModuleNamespace>() {
        return Ok(!matches!(key, PropertyKey::Symbol(_)));
    }
    let property = object.__get_own_property__(key, &mut context.into())?;
    Ok(property.is_some_and(|property| property.enumerable() == Some(true)))
}

/// What a `Map` or `Set` iterator has yet to give, and whether that is keys and values in turn.
#[must_use]
pub fn iterator_entries(object: &JsObject) -> Option<(Vec<JsValue>, bool)> {
    let (entries, kind) = match object.downcast_ref::<builtins::map::MapIterator>() {
        Some(iterator) => (iterator.remaining(), iterator.kind),
        None => {
            let iterator = object.downcast_ref::<builtins::set::SetIterator>()?;
            (iterator.remaining().into_iter().map(|member| (member.clone(), member)).collect(), iterator.kind)
        }
    };
    let entries = entries.into_iter();
    Some(match kind {
        PropertyNameKind::Key => (entries.map(|(key, _)| key).collect(), false),
        PropertyNameKind::Value => (entries.map(|(_, value)| value).collect(), false),
        PropertyNameKind::KeyAndValue => (entries.flat_map(<[JsValue; 2]>::from).collect(), true),
    })
}
