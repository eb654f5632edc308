//! `Map`.

mod map_iterator;
pub mod ordered_map;

pub(crate) use map_iterator::MapIterator;
use ordered_map::{Cursor, OrderedMap};

use super::Array;
use crate::context::intrinsics::StandardConstructors;
use crate::library::originals::{each, iterator_method, originals};
use crate::library::standard::{
    Intrinsic, Method, Standard, alias, callback, incompatible, instance, methods, plain_instance,
    prototype_for, require_new,
};
use crate::object::JsFunction;
use crate::property::PropertyNameKind;
use crate::realm::Realm;
use crate::vm::messages::describe;
use crate::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, js_error, js_string};

type Entries = OrderedMap<JsValue>;

pub(crate) struct Map;

impl Standard for Map {
    const CLASS: JsString = js_string!("Map");
    const INTRINSIC: Intrinsic = StandardConstructors::map;
    const LENGTH: usize = 0;
    const IS_TAGGED: bool = true;
    const HAS_SPECIES: bool = true;
    const STATICS: &[Method] = methods!["groupBy" 2 group_by];
    const GETTERS: &[Method] = methods!["size" 0 Self::get_size];
    const METHODS: &[Method] = methods![
        "get" 1 Self::get,
        "set" 2 Self::set,
        "has" 1 Self::has,
        "delete" 1 Self::delete,
        "clear" 0 Self::clear,
        "entries" 0 Self::entries,
        "forEach" 1 Self::for_each,
        "keys" 0 Self::keys,
        "values" 0 Self::values,
        "getOrInsert" 2 get_or_insert,
        "getOrInsertComputed" 2 get_or_insert_computed,
    ];

    fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        require_new::<Self>(new_target)?;
        let object = instance(prototype_for(new_target, Self::INTRINSIC, context)?, Entries::new(), context);
        let (map, source) = (JsValue::from(object.clone()), args.get_or_undefined(0));
        if source.is_null_or_undefined() {
            return Ok(map);
        }
        let adder = adder(&object, js_string!("set"), context)?;
        if Some(&*adder) != originals(context).map_set.as_object().as_ref() {
            return add_entries_from_iterable(&object, source, &adder, context);
        }
        let method = iterator_method(source, context)?;
        // The getter of `set` or of the iterator could have put entries in the new map.
        if source.object_ref().is_some_and(|source| source.is::<Entries>())
            && originals(context).map.is_plain(&method)
            && with(&map, "set", |entries| entries.full_len() == 0)?
        {
            let copy = with(source, "entries", |entries| entries.clone())?;
            with(&map, "set", |entries| *entries = copy)?;
        } else {
            each(source, &method, context, |entry, context| {
                Self::set(&map, &pair(&entry, context)?, context).map(drop)
            })?;
        }
        Ok(map)
    }

    fn complete(_: &Realm, _: &JsObject, prototype: &JsObject) {
        alias(prototype, JsSymbol::iterator(), js_string!("entries"));
    }
}

/// Lends the entries of `this` to `act`, which runs no script and makes no object.
#[inline]
fn with<T>(this: &JsValue, method: &str, act: impl FnOnce(&mut Entries) -> T) -> JsResult<T> {
    let result = this
        .object_ref()
        .and_then(|object| object.downcast_mut::<Entries>().map(|mut entries| act(&mut entries)));
    result.ok_or_else(|| incompatible("Map", method, this))
}

fn iterate(this: &JsValue, method: &str, kind: PropertyNameKind, context: &Context) -> JsResult<JsValue> {
    let map = this
        .as_object()
        .and_then(|object| object.downcast().ok())
        .ok_or_else(|| incompatible("Map", method, this))?;
    Ok(MapIterator::create_map_iterator(map, kind, context))
}

impl Map {
    pub(crate) fn get(this: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        with(this, "get", |entries| entries.get(args.get_or_undefined(0)).cloned().unwrap_or_default())
    }

    pub(crate) fn has(this: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        with(this, "has", |entries| entries.contains_key(args.get_or_undefined(0)).into())
    }

    pub(crate) fn set(this: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        with(this, "set", |entries| {
            entries.insert(args.get_or_undefined(0).clone(), args.get_or_undefined(1).clone())
        })?;
        Ok(this.clone())
    }

    pub(crate) fn delete(this: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        Ok(with(this, "delete", |entries| entries.remove(args.get_or_undefined(0)))?.is_some().into())
    }

    pub(crate) fn clear(this: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        with(this, "clear", Entries::clear).map(|()| JsValue::undefined())
    }

    pub(crate) fn get_size(this: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        with(this, "size", |entries| entries.len().into())
    }

    pub(crate) fn entries(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        iterate(this, "entries", PropertyNameKind::KeyAndValue, context)
    }

    pub(crate) fn keys(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        iterate(this, "keys", PropertyNameKind::Key, context)
    }

    pub(crate) fn values(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        iterate(this, "values", PropertyNameKind::Value, context)
    }

    pub(crate) fn for_each(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        with(this, "forEach", |_| ())?;
        let (visit, mut passed) =
            (callback(args.get_or_undefined(0))?, [JsValue::undefined(), JsValue::undefined(), this.clone()]);
        Self::for_each_native(this, |key, value| {
            context.poll_interrupt()?;
            (passed[0], passed[1]) = (value, key);
            visit.call(args.get_or_undefined(1), &passed, context).map(drop)
        })?;
        Ok(JsValue::undefined())
    }

    pub(crate) fn for_each_native(
        this: &JsValue,
        mut visit: impl FnMut(JsValue, JsValue) -> JsResult<()>,
    ) -> JsResult<()> {
        let mut cursor = Cursor::default();
        while let Some((key, value)) = with(this, "forEach", |entries| entries.advance(&mut cursor))? {
            visit(key, value)?;
        }
        Ok(())
    }
}

fn get_or_insert(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match with(this, "getOrInsert", |entries| entries.get(args.get_or_undefined(0)).cloned())? {
        Some(value) => Ok(value),
        None => Map::set(this, args, context).map(|_| args.get_or_undefined(1).clone()),
    }
}

fn get_or_insert_computed(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let key = super::canonicalize_keyed_collection_key(args.get_or_undefined(0).clone());
    let present = with(this, "getOrInsertComputed", |entries| entries.get(&key).cloned())?;
    let compute = callback(args.get_or_undefined(1))?;
    if let Some(value) = present {
        return Ok(value);
    }
    let value = compute.call(&JsValue::undefined(), std::slice::from_ref(&key), context)?;
    Map::set(this, &[key, value.clone()], context).map(|_| value)
}

fn group_by(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let source = args.get_or_undefined(0);
    if source.is_null_or_undefined() {
        return Err(js_error!(TypeError: "Map.groupBy called on null or undefined"));
    }
    let classify = callback(args.get_or_undefined(1))?;
    let (mut places, mut groups, mut count) =
        (OrderedMap::<usize>::new(), Vec::<Vec<JsValue>>::new(), 0_usize);
    each(source, &iterator_method(source, context)?, context, |value, context| {
        let key = classify.call(&JsValue::undefined(), &[value.clone(), count.into()], context)?;
        count += 1;
        if let Some(place) = places.get(&key) {
            groups[*place].push(value);
        } else {
            places.insert(key, groups.len());
            groups.push(vec![value]);
        }
        Ok(())
    })?;
    let mut entries = Entries::new();
    for ((key, _), group) in places.iter().zip(groups) {
        entries.insert(key.clone(), Array::create_array_from_list(group, context).into());
    }
    Ok(plain_instance::<Map>(entries, context).into())
}

/// The method with which a constructor fills its collection.
pub(crate) fn adder(collection: &JsObject, name: JsString, context: &mut Context) -> JsResult<JsFunction> {
    let adder = collection.get(name.clone(), context)?;
    adder.as_function().ok_or_else(|| {
        let (found, owner) = (describe(&adder), describe(&collection.clone().into()));
        js_error!(TypeError: "'{}' returned for property '{}' of object '{}' is not a function", found, name.to_std_string_lossy(), owner)
    })
}

fn pair(entry: &JsValue, context: &mut Context) -> JsResult<[JsValue; 2]> {
    let object = entry
        .object_ref()
        .ok_or_else(|| js_error!(TypeError: "Iterator value {} is not an entry object", describe(entry)))?;
    Ok([object.get(0, context)?, object.get(1, context)?])
}

/// Calls `adder` on `target` with the key and the value of each entry of `source`.
pub(crate) fn add_entries_from_iterable(
    target: &JsObject,
    source: &JsValue,
    adder: &JsFunction,
    context: &mut Context,
) -> JsResult<JsValue> {
    let target = target.clone().into();
    each(source, &iterator_method(source, context)?, context, |entry, context| {
        JsObject::call(adder, &target, &pair(&entry, context)?, context).map(drop)
    })?;
    Ok(target)
}
