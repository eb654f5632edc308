//! Shortcuts for listing and copying the properties of ordinary objects.

use super::define;
use super::slots::{each_enumerable, put};
use crate::builtins::{Array, OrdinaryObject};
use crate::object::named::{Location, is_plainly_writable};
use crate::property::PropertyKey;
use crate::realm::Realm;
use crate::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};

pub(super) fn install(realm: &Realm) {
    let constructor = realm.intrinsics().constructors().object().constructor();
    define::replace(&constructor, js_string!("assign"), assign);
    define::replace(&constructor, js_string!("keys"), keys);
    define::replace(&constructor, js_string!("values"), values);
    define::replace(&constructor, js_string!("entries"), entries);
}

/// The enumerable properties of `source`, if reading them cannot run a script.
fn data_properties(source: &JsValue) -> Option<Vec<(PropertyKey, JsValue)>> {
    let (mut properties, mut all_data) = (Vec::new(), true);
    let listed = each_enumerable(&source.as_object()?, |key, value| match value {
        Some(value) => properties.push((key.clone(), value.clone())),
        None => all_data = false,
    });
    (listed && all_data).then_some(properties)
}

fn named(properties: Vec<(PropertyKey, JsValue)>) -> impl Iterator<Item = (PropertyKey, JsValue)> {
    properties.into_iter().filter(|(key, _)| matches!(key, PropertyKey::String(_)))
}

fn keys(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut names = Vec::new();
    let listed = args.get_or_undefined(0).as_object().is_some_and(|object| {
        each_enumerable(&object, |key, _| {
            if let PropertyKey::String(name) = key {
                names.push(name.clone().into());
            }
        })
    });
    if listed {
        Ok(Array::create_array_from_list(names, context).into())
    } else {
        OrdinaryObject::keys(this, args, context)
    }
}

fn values(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(properties) = data_properties(args.get_or_undefined(0)) else {
        return OrdinaryObject::values(this, args, context);
    };
    Ok(Array::create_array_from_list(named(properties).map(|(_, value)| value), context).into())
}

fn entries(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(properties) = data_properties(args.get_or_undefined(0)) else {
        return OrdinaryObject::entries(this, args, context);
    };
    let pairs = named(properties)
        .map(|(key, value)| Array::create_array_from_list([key.into(), value], context).into());
    Ok(Array::create_array_from_list(pairs, context).into())
}

/// Object spread and rest, into the new object `target`. False if `source` needs the general way.
pub(crate) fn spread(target: &JsObject, source: &JsValue, excluded: &[PropertyKey]) -> bool {
    let Some(properties) = data_properties(source).filter(|_| target.is_ordinary()) else { return false };
    for (key, value) in properties.into_iter().filter(|(key, _)| !excluded.contains(key)) {
        put(target, &key, value);
    }
    true
}

fn assign(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(target) = args.first().and_then(JsValue::as_object).filter(JsObject::is_ordinary) else {
        return OrdinaryObject::assign(this, args, context);
    };
    for source in &args[1..] {
        // No script has run when a copy gives up, so the general form can do that source over.
        if copy_plainly(&target, source).is_none() {
            OrdinaryObject::assign(this, &[args[0].clone(), source.clone()], context)?;
        }
    }
    Ok(target.into())
}

/// Assigns the properties of `source`, and gives up before anything that could run a script or fail.
fn copy_plainly(target: &JsObject, source: &JsValue) -> Option<()> {
    data_properties(source)?.into_iter().try_for_each(|(key, value)| match target.locate(&key) {
        Location::Own(slot) if is_plainly_writable(&key, slot) => {
            target.set_slot(slot.index as usize, value);
            Some(())
        }
        location => (location.allows_adding() && target.add_plain(&key, value)).then_some(()),
    })
}
