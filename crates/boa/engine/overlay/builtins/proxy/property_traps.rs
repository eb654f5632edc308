//! The traps about one property of a proxy, and what their answers must agree with in the target.

use super::Trap;
use crate::{
    JsObject, JsResult, JsValue,
    builtins::OrdinaryObject,
    js_string,
    object::{
        internal_methods::{InternalMethodPropertyContext, is_compatible_property_descriptor},
        shape::slot::SlotAttributes,
    },
    property::{PropertyDescriptor, PropertyKey},
    vm::messages::describe,
};

type Inner<'a> = InternalMethodPropertyContext<'a>;

fn is_permanent(property: &PropertyDescriptor) -> bool {
    property.configurable() == Some(false)
}

/// Why a proxy may not say that it lacks a property.
enum Evidence {
    Permanent,
    InClosedTarget,
}

impl Trap {
    fn evidence_of(&self, key: &PropertyKey, context: &mut Inner<'_>) -> JsResult<Option<Evidence>> {
        Ok(match self.target.own_attributes(key, context)? {
            Some(attributes) if !attributes.contains(SlotAttributes::CONFIGURABLE) => {
                Some(Evidence::Permanent)
            }
            Some(_) if !self.target.is_extensible(context)? => Some(Evidence::InClosedTarget),
            _ => None,
        })
    }

    /// The target's property `key`, if its value or its accessors can never change.
    #[inline]
    fn constant(&self, key: &PropertyKey, context: &mut Inner<'_>) -> JsResult<Option<PropertyDescriptor>> {
        let may_change =
            |found: SlotAttributes| found.intersects(SlotAttributes::CONFIGURABLE | SlotAttributes::WRITABLE);
        if !self.target.intercepts_elements()
            && self.target.properties().attributes(key).is_none_or(may_change)
        {
            return Ok(None);
        }
        Ok(self
            .target
            .__get_own_property__(key, context)?
            .filter(|found| !may_change(SlotAttributes::of(found))))
    }
}

pub(super) fn get_own_property(
    proxy: &JsObject,
    key: &PropertyKey,
    context: &mut Inner<'_>,
) -> JsResult<Option<PropertyDescriptor>> {
    let trap = Trap::of(proxy, js_string!("getOwnPropertyDescriptor"), context)?;
    let Some(answer) = trap.call(|target| [target, key.clone().into()], context)? else {
        return trap.target.__get_own_property__(key, context);
    };
    if answer.is_undefined() {
        let which = match trap.evidence_of(key, context)? {
            Some(Evidence::Permanent) => "is non-configurable in the",
            Some(Evidence::InClosedTarget) => "exists in the non-extensible",
            None => return Ok(None),
        };
        return trap
            .broken(format_args!("trap returned undefined for property '{key}' which {which} proxy target"));
    }
    let Some(answer) = answer.into_object() else {
        return trap.broken(format_args!("trap returned neither object nor undefined for property '{key}'"));
    };
    let (actual, is_extensible) =
        (trap.target.__get_own_property__(key, context)?, trap.target.is_extensible(context)?);
    let claimed = answer.to_property_descriptor(context)?.complete_property_descriptor();
    if !is_compatible_property_descriptor(is_extensible, claimed.clone(), actual.clone()) {
        return trap.broken(format_args!(
            "trap returned descriptor for property '{key}' that is incompatible with the existing property in the proxy target"
        ));
    }
    match actual.filter(is_permanent) {
        None if is_permanent(&claimed) => trap.broken(format_args!(
            "trap reported non-configurability for property '{key}' which is either non-existent or configurable in the \
             proxy target"
        )),
        Some(actual) if actual.writable() == Some(true) && claimed.writable() == Some(false) => trap.broken(format_args!(
            "trap reported non-configurable and non-writable for property '{key}' which is non-configurable, writable in \
             the proxy target"
        )),
        _ => Ok(Some(claimed)),
    }
}

pub(super) fn define_own_property(
    proxy: &JsObject,
    key: &PropertyKey,
    change: PropertyDescriptor,
    context: &mut Inner<'_>,
) -> JsResult<bool> {
    let trap = Trap::of(proxy, js_string!("defineProperty"), context)?;
    if trap.function.is_none() {
        return trap.target.__define_own_property__(key, change, context);
    }
    let described = OrdinaryObject::describing(&change, context);
    if !trap
        .call(|target| [target, key.clone().into(), described.into()], context)?
        .is_some_and(|answer| answer.is_truthy())
    {
        return Ok(false);
    }
    let (actual, is_extensible) =
        (trap.target.__get_own_property__(key, context)?, trap.target.is_extensible(context)?);
    if !is_compatible_property_descriptor(is_extensible, change.clone(), actual.clone()) {
        let place = if actual.is_some() {
            "that is incompatible with the existing property in the"
        } else {
            "to the non-extensible"
        };
        return trap
            .broken(format_args!("trap returned truish for adding property '{key}'  {place} proxy target"));
    }
    let which = match actual.filter(is_permanent) {
        None if is_permanent(&change) => "is either non-existent or configurable in the proxy target",
        Some(actual) if actual.writable() == Some(true) && change.writable() == Some(false) => {
            "cannot be non-writable, unless there exists a corresponding non-configurable, non-writable own property of \
             the target object."
        }
        _ => return Ok(true),
    };
    trap.broken(format_args!(
        "trap returned truish for defining non-configurable property '{key}' which {which}"
    ))
}

pub(super) fn has(proxy: &JsObject, key: &PropertyKey, context: &mut Inner<'_>) -> JsResult<bool> {
    let trap = Trap::of(proxy, js_string!("has"), context)?;
    let Some(answer) = trap.call(|target| [target, key.clone().into()], context)? else {
        return trap.target.__has_property__(key, context);
    };
    let objection = match if answer.is_truthy() { None } else { trap.evidence_of(key, context)? } {
        Some(Evidence::Permanent) => "which exists in the proxy target as non-configurable",
        Some(Evidence::InClosedTarget) => "but the proxy target is not extensible",
        None => return Ok(answer.is_truthy()),
    };
    trap.broken(format_args!("trap returned falsish for property '{key}' {objection}"))
}

pub(super) fn delete(proxy: &JsObject, key: &PropertyKey, context: &mut Inner<'_>) -> JsResult<bool> {
    let trap = Trap::of(proxy, js_string!("deleteProperty"), context)?;
    let Some(answer) = trap.call(|target| [target, key.clone().into()], context)? else {
        return trap.target.__delete__(key, context);
    };
    let objection = match if answer.is_truthy() { trap.evidence_of(key, context)? } else { None } {
        Some(Evidence::Permanent) => "which is non-configurable in the proxy target",
        Some(Evidence::InClosedTarget) => "but the proxy target is non-extensible",
        None => return Ok(answer.is_truthy()),
    };
    trap.broken(format_args!("trap returned truish for property '{key}' {objection}"))
}

pub(super) fn try_get(
    proxy: &JsObject,
    key: &PropertyKey,
    receiver: JsValue,
    context: &mut Inner<'_>,
) -> JsResult<Option<JsValue>> {
    has(proxy, key, context)?.then(|| get(proxy, key, receiver, context)).transpose()
}

pub(super) fn get(
    proxy: &JsObject,
    key: &PropertyKey,
    receiver: JsValue,
    context: &mut Inner<'_>,
) -> JsResult<JsValue> {
    let trap = Trap::of(proxy, js_string!("get"), context)?;
    let Some(answer) = trap.call(|target| [target, key.clone().into(), receiver.clone()], context)? else {
        return trap.target.__get__(key, receiver, context);
    };
    let Some(constant) = trap.constant(key, context)? else { return Ok(answer) };
    match (constant.value(), constant.get()) {
        (Some(value), _) if !JsValue::same_value(value, &answer) => trap.broken(format_args!(
            "property '{key}' is a read-only and non-configurable data property on the proxy target but the proxy did not \
             return its actual value (expected '{}' but got '{}')",
            describe(value),
            describe(&answer)
        )),
        (_, Some(getter)) if getter.is_undefined() && !answer.is_undefined() => trap.broken(format_args!(
            "property '{key}' is a non-configurable accessor property on the proxy target and does not have a getter \
             function, but the trap did not return 'undefined' (got '{}')",
            describe(&answer)
        )),
        _ => Ok(answer),
    }
}

pub(super) fn set(
    proxy: &JsObject,
    key: PropertyKey,
    value: JsValue,
    receiver: JsValue,
    context: &mut Inner<'_>,
) -> JsResult<bool> {
    let trap = Trap::of(proxy, js_string!("set"), context)?;
    let Some(answer) =
        trap.call(|target| [target, key.clone().into(), value.clone(), receiver.clone()], context)?
    else {
        return trap.target.__set__(key, value, receiver, context);
    };
    let Some(constant) = (if answer.is_truthy() { trap.constant(&key, context)? } else { None }) else {
        return Ok(answer.is_truthy());
    };
    let kind = match (constant.value(), constant.set()) {
        (Some(actual), _) if !JsValue::same_value(actual, &value) => "data property with a different value",
        (_, Some(setter)) if setter.is_undefined() => "accessor property without a setter",
        _ => return Ok(true),
    };
    trap.broken(format_args!(
        "trap returned truish for property '{key}' which exists in the proxy target as a non-configurable and \
         non-writable {kind}"
    ))
}
