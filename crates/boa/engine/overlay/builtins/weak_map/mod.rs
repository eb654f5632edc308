//! `WeakMap`, over the heap's map of that name.

use super::{
    map::add_entries_from_iterable,
    weak::{adder, instance, require_new, with_receiver},
};
use crate::{
    Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue,
    builtins::{BuiltInBuilder, BuiltInConstructor, BuiltInObject, IntrinsicObject},
    context::intrinsics::{Intrinsics, StandardConstructor, StandardConstructors},
    js_error, js_string,
    library::weak_symbols::weak_key,
    object::ErasedVTableObject,
    property::Attribute,
    realm::Realm,
    string::StaticJsStrings,
    vm::messages::describe,
};

pub(crate) type NativeWeakMap = boa_gc::WeakMap<ErasedVTableObject, JsValue>;

#[derive(Debug)]
pub(crate) struct WeakMap;

#[inline]
fn key(args: &[JsValue], context: &mut Context) -> Option<JsObject> {
    weak_key(args.get_or_undefined(0), context)
}

fn valid_key(args: &[JsValue], context: &mut Context) -> JsResult<JsObject> {
    key(args, context).ok_or_else(|| js_error!(TypeError: "Invalid value used as weak map key"))
}

impl WeakMap {
    pub(crate) fn get(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        with_receiver(this, "WeakMap.prototype.get", |map: &NativeWeakMap| {
            Ok(key(args, context).and_then(|key| map.get(key.inner())).unwrap_or_default())
        })
    }

    pub(crate) fn has(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        with_receiver(this, "WeakMap.prototype.has", |map: &NativeWeakMap| {
            Ok(key(args, context).is_some_and(|key| map.contains_key(key.inner())).into())
        })
    }

    pub(crate) fn set(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        with_receiver(this, "WeakMap.prototype.set", |map: &NativeWeakMap| {
            map.insert(valid_key(args, context)?.inner(), args.get_or_undefined(1).clone());
            Ok(this.clone())
        })
    }

    pub(crate) fn delete(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        with_receiver(this, "WeakMap.prototype.delete", |map: &NativeWeakMap| {
            Ok(key(args, context).and_then(|key| map.remove(key.inner())).is_some().into())
        })
    }

    pub(crate) fn get_or_insert(
        this: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        with_receiver(this, "WeakMap.prototype.getOrInsert", |map: &NativeWeakMap| {
            let (key, value) = (valid_key(args, context)?, args.get_or_undefined(1));
            Ok(map.get(key.inner()).unwrap_or_else(|| {
                map.insert(key.inner(), value.clone());
                value.clone()
            }))
        })
    }

    pub(crate) fn get_or_insert_computed(
        this: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let (key, compute) = (args.get_or_undefined(0), args.get_or_undefined(1));
        let known = with_receiver(this, "WeakMap.prototype.getOrInsertComputed", |map: &NativeWeakMap| {
            Ok(map.get(valid_key(args, context)?.inner()))
        })?;
        let compute = compute
            .as_callable()
            .ok_or_else(|| js_error!(TypeError: "{} is not a function", describe(compute)))?;
        if let Some(value) = known {
            return Ok(value);
        }
        let value = compute.call(&JsValue::undefined(), std::slice::from_ref(key), context)?;
        Self::set(this, &[key.clone(), value.clone()], context)?;
        Ok(value)
    }
}

impl IntrinsicObject for WeakMap {
    fn init(realm: &Realm) {
        BuiltInBuilder::from_standard_constructor::<Self>(realm)
            .method(Self::delete, js_string!("delete"), 1)
            .method(Self::get, js_string!("get"), 1)
            .method(Self::set, js_string!("set"), 2)
            .method(Self::has, js_string!("has"), 1)
            .method(Self::get_or_insert, js_string!("getOrInsert"), 2)
            .method(Self::get_or_insert_computed, js_string!("getOrInsertComputed"), 2)
            .property(JsSymbol::to_string_tag(), Self::NAME, Attribute::CONFIGURABLE)
            .build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.constructors().weak_map().constructor()
    }
}

impl BuiltInObject for WeakMap {
    const NAME: JsString = StaticJsStrings::WEAK_MAP;
}

impl BuiltInConstructor for WeakMap {
    const CONSTRUCTOR_ARGUMENTS: usize = 0;
    const PROTOTYPE_STORAGE_SLOTS: usize = 7;
    const CONSTRUCTOR_STORAGE_SLOTS: usize = 0;
    const STANDARD_CONSTRUCTOR: fn(&StandardConstructors) -> &StandardConstructor =
        StandardConstructors::weak_map;

    fn constructor(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        require_new::<Self>(new_target)?;
        let map = instance::<Self, _>(new_target, NativeWeakMap::new(), context)?.upcast();
        match args.first().filter(|entries| !entries.is_null_or_undefined()) {
            Some(entries) => {
                add_entries_from_iterable(&map, entries, &adder(&map, js_string!("set"), context)?, context)
            }
            None => Ok(map.into()),
        }
    }
}
