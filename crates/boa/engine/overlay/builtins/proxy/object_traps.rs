//! The traps about a proxy as a whole, and what their answers must agree with in the target.

use rustc_hash::FxHashSet;

use super::Trap;
use crate::{
    Context, JsObject, JsResult, JsValue, js_string,
    object::{JsPrototype, shape::slot::SlotAttributes},
    property::PropertyKey,
    value::Type,
};

impl Trap {
    /// Whether the target may be said to have `prototype`.
    fn allows_prototype(&self, prototype: &JsPrototype, context: &mut Context) -> JsResult<bool> {
        Ok(self.target.is_extensible(context)? || self.target.__get_prototype_of__(context)? == *prototype)
    }
}

pub(super) fn get_prototype_of(proxy: &JsObject, context: &mut Context) -> JsResult<JsPrototype> {
    let trap = Trap::of(proxy, js_string!("getPrototypeOf"), context)?;
    let Some(answer) = trap.call(|target| [target], context)? else {
        return trap.target.__get_prototype_of__(context);
    };
    if !answer.is_object() && !answer.is_null() {
        return trap.broken(format_args!("trap returned neither object nor null"));
    }
    let prototype = answer.into_object();
    if !trap.allows_prototype(&prototype, context)? {
        return trap.broken(format_args!(
            "proxy target is non-extensible but the trap did not return its actual prototype"
        ));
    }
    Ok(prototype)
}

pub(super) fn set_prototype_of(
    proxy: &JsObject,
    prototype: JsPrototype,
    context: &mut Context,
) -> JsResult<bool> {
    let trap = Trap::of(proxy, js_string!("setPrototypeOf"), context)?;
    let Some(answer) =
        trap.call(|target| [target, prototype.clone().map_or(JsValue::null(), Into::into)], context)?
    else {
        return trap.target.__set_prototype_of__(prototype, context);
    };
    if answer.is_truthy() && !trap.allows_prototype(&prototype, context)? {
        return trap.broken(format_args!(
            "trap returned truish for setting a new prototype on the non-extensible proxy target"
        ));
    }
    Ok(answer.is_truthy())
}

pub(super) fn is_extensible(proxy: &JsObject, context: &mut Context) -> JsResult<bool> {
    let trap = Trap::of(proxy, js_string!("isExtensible"), context)?;
    let (answer, truth) = (trap.call(|target| [target], context)?, trap.target.is_extensible(context)?);
    if answer.is_some_and(|answer| answer.is_truthy() != truth) {
        return trap.broken(format_args!(
            "trap result does not reflect extensibility of proxy target (which is '{truth}')"
        ));
    }
    Ok(truth)
}

pub(super) fn prevent_extensions(proxy: &JsObject, context: &mut Context) -> JsResult<bool> {
    let trap = Trap::of(proxy, js_string!("preventExtensions"), context)?;
    let Some(answer) = trap.call(|target| [target], context)? else {
        return trap.target.__prevent_extensions__(context);
    };
    if answer.is_truthy() && trap.target.is_extensible(context)? {
        return trap.broken(format_args!("trap returned truish but the proxy target is extensible"));
    }
    Ok(answer.is_truthy())
}

pub(super) fn own_keys(proxy: &JsObject, context: &mut Context) -> JsResult<Vec<PropertyKey>> {
    let trap = Trap::of(proxy, js_string!("ownKeys"), context)?;
    let Some(answer) = trap.call(|target| [target], context)? else {
        return trap.target.own_property_keys(context);
    };
    let names = answer.create_list_from_array_like(&[Type::String, Type::Symbol], context)?;
    let keys = names.iter().map(|name| name.to_property_key(context)).collect::<JsResult<Vec<_>>>()?;
    let listed: FxHashSet<_> = keys.iter().collect();
    if listed.len() != keys.len() {
        return trap.broken(format_args!("trap returned duplicate entries"));
    }

    let (is_extensible, mut required) = (trap.target.is_extensible(context)?, Vec::new());
    for key in trap.target.own_property_keys(context)? {
        let attributes = trap.target.own_attributes(&key, context)?;
        if !is_extensible
            || attributes.is_some_and(|attributes| !attributes.contains(SlotAttributes::CONFIGURABLE))
        {
            required.push(key);
        }
    }
    if let Some(key) = required.iter().find(|key| !listed.contains(key)) {
        return trap.broken(format_args!("trap result did not include '{key}'"));
    }
    if !is_extensible && keys.len() > required.len() {
        return trap.broken(format_args!("trap returned extra keys but proxy target is non-extensible"));
    }
    Ok(keys)
}
