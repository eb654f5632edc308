//! The functions of `Object` that list an object's properties, or that fill one from a list.

use super::require_coercible;
use crate::{
    Context, JsArgs, JsObject, JsResult, JsValue,
    builtins::{Array, iterable::IteratorHint},
    js_error,
    library::{array::check_count, slots::put},
    object::Write,
    property::{PropertyKey, PropertyNameKind},
    vm::messages,
};

fn list(object: &JsObject, kind: PropertyNameKind, context: &mut Context) -> JsResult<JsValue> {
    let values = object.enumerable_own_property_names(kind, context)?;
    Ok(Array::from_values(values.into_iter(), context).into())
}

pub(super) fn keys(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = args.get_or_undefined(0).to_object(context)?;
    let Some(keys) = object.enumerable_names() else { return list(&object, PropertyNameKind::Key, context) };
    Ok(Array::from_values(keys.strings().iter().map(|property| property.key.clone()), context).into())
}

pub(super) fn values(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = args.get_or_undefined(0).to_object(context)?;
    let Some(keys) = object.enumerable_data() else { return list(&object, PropertyNameKind::Value, context) };
    Ok(Array::from_values(keys.strings().iter().map(|property| object.stored(property.slot.index)), context)
        .into())
}

pub(super) fn entries(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = args.get_or_undefined(0).to_object(context)?;
    let Some(keys) = object.enumerable_data() else {
        return list(&object, PropertyNameKind::KeyAndValue, context);
    };
    let pairs =
        keys.strings().iter().map(|property| [property.key.clone(), object.stored(property.slot.index)]);
    Ok(Array::from_values(pairs.map(|pair| Array::from_values(pair.into_iter(), context).into()), context)
        .into())
}

pub(super) fn own_keys<const SYMBOLS: bool>(
    _: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let mut keys = args.get_or_undefined(0).to_object(context)?.own_property_keys(context)?;
    keys.retain(|key| matches!(key, PropertyKey::Symbol(_)) == SYMBOLS);
    Ok(Array::from_values(keys.into_iter().map(JsValue::from), context).into())
}

pub(super) fn assign(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let target = args.get_or_undefined(0).to_object(context)?;
    for source in args.iter().skip(1).filter(|source| !source.is_null_or_undefined()) {
        let source = source.to_object(context)?;
        if !target.assign_slots(&source) {
            source.each_enumerable_key(
                context,
                |_| true,
                |key, context| {
                    target.set_by_key(&key, source.get_by_key(&key, context)?, true, context).map(drop)
                },
            )?;
        }
    }
    Ok(target.into())
}

/// Calls `visit` with each value of `iterable`, and closes the iterator if that fails.
fn each_value(
    iterable: &JsValue,
    context: &mut Context,
    mut visit: impl FnMut(JsValue, &mut Context) -> JsResult<()>,
) -> JsResult<()> {
    let mut iterator = iterable.get_iterator(IteratorHint::Sync, context)?;
    while let Some(value) = iterator.step_value(context)? {
        if let Err(error) = visit(value, context) {
            return iterator.close(Err(error), context).map(drop);
        }
    }
    Ok(())
}

pub(super) fn from_entries(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (entries, object) = (args.get_or_undefined(0), JsObject::empty(context));
    if entries.is_null_or_undefined() {
        return Err(js_error!(TypeError: "undefined is not iterable"));
    }
    each_value(entries, context, |entry, context| {
        let Some(pair) = entry.object_ref() else {
            return Err(
                js_error!(TypeError: "Iterator value {} is not an entry object", messages::describe(&entry)),
            );
        };
        let (key, value) = (pair.get(0, context)?, pair.get(1, context)?);
        if let Write::Unknown(value) = object.define_key(&key, value) {
            object.create_data_property_or_throw(key.to_property_key(context)?, value, context)?;
        }
        Ok(())
    })?;
    Ok(object.into())
}

pub(super) fn group_by(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (items, classify) = (args.get_or_undefined(0), args.get_or_undefined(1));
    require_coercible(items, "Object.groupBy")?;
    let classify = classify.as_callable().ok_or_else(|| messages::not_a_callback(classify))?;
    let (groups, mut count) = (JsObject::with_null_proto(), 0_usize);
    each_value(items, context, |item, context| {
        let key = classify
            .call(&JsValue::undefined(), &[item.clone(), count.into()], context)?
            .to_property_key(context)?;
        count += 1;
        check_count(count)?;
        match groups.data_property(&key).and_then(JsValue::into_object) {
            Some(group) => _ = group.push_value(item),
            None => put(&groups, &key, Array::from_values([item].into_iter(), context).into()),
        }
        Ok(())
    })?;
    Ok(groups.into())
}
