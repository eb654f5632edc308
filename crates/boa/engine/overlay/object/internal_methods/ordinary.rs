//! The internal methods of ordinary objects. Exotic objects fall back on them, so wherever the shapes do not settle a
//! question, they ask the object's own internal methods.

use super::{InternalMethodPropertyContext, InternalObjectMethods, ORDINARY_INTERNAL_METHODS};
use crate::{
    Context, JsObject, JsResult, JsValue, js_error,
    object::{JsPrototype, Name, Read, Write, own::values_of, shape::slot::SlotAttributes},
    property::{PropertyDescriptor, PropertyKey},
};

/// The ordinary table, at one address.
pub(crate) static ORDINARY: InternalObjectMethods = ORDINARY_INTERNAL_METHODS;

type Inner<'a> = InternalMethodPropertyContext<'a>;

pub(crate) fn ordinary_get_prototype_of(object: &JsObject, _: &mut Context) -> JsResult<JsPrototype> {
    Ok(object.prototype())
}

pub(crate) fn ordinary_set_prototype_of(
    object: &JsObject,
    prototype: JsPrototype,
    _: &mut Context,
) -> JsResult<bool> {
    let chain = std::iter::successors(prototype.clone(), |link| {
        link.prototype().filter(|_| !link.intercepts_names())
    });
    // Only an object that is a prototype already can be further up the chain.
    let mut chain = chain.take(if object.properties().is_prototype() { usize::MAX } else { 1 });
    Ok(!chain.any(|link| link == *object) && object.set_prototype(prototype))
}

pub(crate) fn ordinary_is_extensible(object: &JsObject, _: &mut Context) -> JsResult<bool> {
    Ok(object.extensible())
}

pub(crate) fn ordinary_prevent_extensions(object: &JsObject, _: &mut Context) -> JsResult<bool> {
    object.properties().restrict(SlotAttributes::empty());
    Ok(true)
}

/// Its address tells ordinary objects from exotic ones, so it must have only one.
#[inline(never)]
pub(crate) fn ordinary_get_own_property(
    object: &JsObject,
    key: &PropertyKey,
    _: &mut Inner<'_>,
) -> JsResult<Option<PropertyDescriptor>> {
    Ok(object.properties().get(key))
}

pub(crate) fn ordinary_define_own_property(
    object: &JsObject,
    key: &PropertyKey,
    change: PropertyDescriptor,
    context: &mut Inner<'_>,
) -> JsResult<bool> {
    let current = object.__get_own_property__(key, context)?;
    if !allows(object.__is_extensible__(context)?, &change, current.as_ref()) {
        return Ok(false);
    }
    let (properties, property) = (object.properties(), applied(change, current));
    let PropertyKey::Index(index) = key else {
        properties.insert(key, property);
        return Ok(true);
    };
    if properties.is_past_fixed_length(index.get()) {
        return Ok(false);
    }
    let (value, setter) = values_of(&property);
    let stored = properties.put_element(index.get(), SlotAttributes::of(&property), value, setter);
    stored.map(|()| true).map_err(|_| js_error!(RangeError: "Invalid array length"))
}

/// Whether `change` may be made to a property that is now `current`.
fn allows(is_extensible: bool, change: &PropertyDescriptor, current: Option<&PropertyDescriptor>) -> bool {
    let Some(current) = current else { return is_extensible };
    if current.configurable() == Some(true) {
        return true;
    }
    let keeps = |new: Option<&JsValue>, old: Option<&JsValue>| {
        new.is_none_or(|new| JsValue::same_value(new, old.unwrap_or(&JsValue::undefined())))
    };
    let keeps_value = || change.writable() != Some(true) && keeps(change.value(), current.value());
    change.configurable() != Some(true)
        && change.enumerable().is_none_or(|enumerable| Some(enumerable) == current.enumerable())
        && (change.is_generic_descriptor()
            || change.is_accessor_descriptor() == current.is_accessor_descriptor())
        && keeps(change.get(), current.get())
        && keeps(change.set(), current.set())
        && (current.writable() == Some(true) || keeps_value())
}

/// What `current` becomes by `change`. A field that neither has is left out, and is stored as false or `undefined`.
fn applied(change: PropertyDescriptor, current: Option<PropertyDescriptor>) -> PropertyDescriptor {
    let Some(mut property) = current else { return change };
    if change.is_accessor_descriptor() {
        property = property.into_accessor_defaulted();
    } else if change.is_data_descriptor() {
        property = property.into_data_defaulted();
    }
    property.fill_with(change);
    property
}

pub(crate) fn is_compatible_property_descriptor(
    is_extensible: bool,
    change: PropertyDescriptor,
    current: Option<PropertyDescriptor>,
) -> bool {
    allows(is_extensible, &change, current.as_ref())
}

pub(crate) fn ordinary_has_property(
    object: &JsObject,
    key: &PropertyKey,
    context: &mut Inner<'_>,
) -> JsResult<bool> {
    let known = match key {
        PropertyKey::Index(index) => object.has_index(index.get()),
        _ => Name::of_key(key).and_then(|name| object.has_name(name)),
    };
    if let Some(known) = known {
        return Ok(known);
    }
    context.check_native_stack()?;
    if object.__get_own_property__(key, context)?.is_some() {
        return Ok(true);
    }
    object
        .__get_prototype_of__(context)?
        .map_or(Ok(false), |prototype| prototype.__has_property__(key, context))
}

pub(crate) fn ordinary_get(
    object: &JsObject,
    key: &PropertyKey,
    receiver: JsValue,
    context: &mut Inner<'_>,
) -> JsResult<JsValue> {
    let inherit = |prototype: &JsObject, receiver, context: &mut Inner<'_>| {
        prototype.__get__(key, receiver, context).map(Some)
    };
    get_or_inherit(object, key, receiver, context, inherit).map(Option::unwrap_or_default)
}

/// `[[HasProperty]]` and then `[[Get]]`.
pub(crate) fn ordinary_try_get(
    object: &JsObject,
    key: &PropertyKey,
    receiver: JsValue,
    context: &mut Inner<'_>,
) -> JsResult<Option<JsValue>> {
    get_or_inherit(object, key, receiver, context, |prototype, receiver, context| {
        prototype.__try_get__(key, receiver, context)
    })
}

fn get_or_inherit(
    object: &JsObject,
    key: &PropertyKey,
    receiver: JsValue,
    context: &mut Inner<'_>,
    inherit: impl FnOnce(&JsObject, JsValue, &mut Inner<'_>) -> JsResult<Option<JsValue>>,
) -> JsResult<Option<JsValue>> {
    let getter = match object.read_name(key) {
        Read::Value(value) => return Ok(Some(value)),
        Read::Missing => return Ok(None),
        Read::Getter(getter) => getter,
        Read::Unknown => {
            context.check_native_stack()?;
            let Some(property) = object.__get_own_property__(key, context)? else {
                let prototype = object.__get_prototype_of__(context)?;
                return prototype.map_or(Ok(None), |prototype| inherit(&prototype, receiver, context));
            };
            match property.get().and_then(JsValue::as_object) {
                Some(getter) => getter,
                None => return Ok(Some(property.value().cloned().unwrap_or_default())),
            }
        }
    };
    getter.call(&receiver, &[], context).map(Some)
}

pub(crate) fn ordinary_set(
    object: &JsObject,
    key: PropertyKey,
    mut value: JsValue,
    receiver: JsValue,
    context: &mut Inner<'_>,
) -> JsResult<bool> {
    if receiver.object_ref().is_some_and(|receiver| *receiver == *object) {
        value = match object.write_name(&key, value) {
            Write::Done => return Ok(true),
            Write::Setter(setter, value) => return setter.call(&receiver, &[value], context).map(|_| true),
            Write::Unknown(value) => value,
        };
    }
    context.check_native_stack()?;
    match object.__get_own_property__(&key, context)? {
        Some(property) if property.is_accessor_descriptor() => {
            let Some(setter) = property.set().and_then(JsValue::as_object) else { return Ok(false) };
            return setter.call(&receiver, &[value], context).map(|_| true);
        }
        Some(property) if property.writable() != Some(true) => return Ok(false),
        Some(_) => {}
        None => {
            if let Some(prototype) = object.__get_prototype_of__(context)? {
                return prototype.__set__(key, value, receiver, context);
            }
        }
    }
    let Some(receiver) = receiver.into_object() else { return Ok(false) };
    match receiver.__get_own_property__(&key, context)? {
        None => receiver.create_data_property(key, value, context),
        Some(existing) if existing.writable() == Some(true) => receiver.__define_own_property__(
            &key,
            PropertyDescriptor::builder().value(value).build(),
            context,
        ),
        Some(_) => Ok(false),
    }
}

pub(crate) fn ordinary_delete(
    object: &JsObject,
    key: &PropertyKey,
    context: &mut Inner<'_>,
) -> JsResult<bool> {
    let Some(attributes) = object.own_attributes(key, context)? else { return Ok(true) };
    let is_configurable = attributes.contains(SlotAttributes::CONFIGURABLE);
    if is_configurable {
        object.properties().remove(key);
    }
    Ok(is_configurable)
}

pub(crate) fn ordinary_own_property_keys(object: &JsObject, _: &mut Context) -> JsResult<Vec<PropertyKey>> {
    let (indices, names) = (object.properties().index_property_keys(), object.properties().shape.keys());
    Ok(if indices.len() == 0 { names } else { indices.map(PropertyKey::from).chain(names).collect() })
}
