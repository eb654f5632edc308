//! `Object.prototype`.

use super::{OrdinaryObject, as_prototype, change_prototype, require_coercible};
use crate::{
    Context, JsArgs, JsObject, JsResult, JsStr, JsString, JsSymbol, JsValue,
    builtins::{
        Date, RegExp,
        error::Error,
        function::arguments::{MappedArguments, UnmappedArguments},
    },
    js_error, js_string,
    library::prototype_chain::Prototypes,
    object::{Class, shape::slot::SlotAttributes},
    property::PropertyDescriptor,
};

pub(super) fn get_proto(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(this.to_object(context)?.__get_prototype_of__(context)?.map_or(JsValue::null(), Into::into))
}

pub(super) fn set_proto(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    require_coercible(this, "set Object.prototype.__proto__")?;
    if let Some(prototype) = args.first().filter(|prototype| prototype.is_object() || prototype.is_null()) {
        change_prototype(this, as_prototype(prototype)?, context)?;
    }
    Ok(JsValue::undefined())
}

pub(super) fn define_accessor<const SETTER: bool>(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let (object, function) = (this.to_object(context)?, args.get_or_undefined(1).clone());
    if !function.is_callable() {
        let role = if SETTER { "Setter" } else { "Getter" };
        return Err(js_error!(TypeError: "Object.prototype.__define{}__: Expecting function", role));
    }
    let property = PropertyDescriptor::builder().enumerable(true).configurable(true);
    let property = if SETTER { property.set(function) } else { property.get(function) };
    object.define_property_or_throw(args.get_or_undefined(0).to_property_key(context)?, property, context)?;
    Ok(JsValue::undefined())
}

pub(super) fn look_up_accessor<const SETTER: bool>(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let object = this.to_object(context)?;
    let key = args.get_or_undefined(0).to_property_key(context)?;
    let (mut prototypes, mut next) = (Prototypes::of(object.clone()), Some(object));
    while let Some(holder) = next {
        if let Some(property) = holder.__get_own_property__(&key, &mut context.into())? {
            return Ok(if SETTER { property.set() } else { property.get() }.cloned().unwrap_or_default());
        }
        next = prototypes.next(context)?.cloned();
    }
    Ok(JsValue::undefined())
}

pub(super) fn has_own_property(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let key = args.get_or_undefined(0);
    if let Some(known) = this.object_ref().and_then(|object| object.has_own_key(key)) {
        return Ok(known.into());
    }
    let key = key.to_property_key(context)?;
    this.to_object(context)?.has_own_property(key, context).map(Into::into)
}

pub(super) fn property_is_enumerable(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let key = args.get_or_undefined(0).to_property_key(context)?;
    let attributes = this.to_object(context)?.own_attributes(&key, context)?;
    Ok(attributes.is_some_and(|attributes| attributes.contains(SlotAttributes::ENUMERABLE)).into())
}

pub(super) fn is_prototype_of(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(object) = args.get_or_undefined(0).as_object() else { return Ok(false.into()) };
    Prototypes::of(object).include(&this.to_object(context)?, context).map(Into::into)
}

pub(super) fn value_of(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    this.to_object(context).map(Into::into)
}

pub(super) fn to_locale_string(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    this.invoke(js_string!("toString"), &[], context)
}

/// What `toString` gives for an object that has no `Symbol.toStringTag`.
fn untagged_text(object: &JsObject) -> JsResult<JsString> {
    Ok(match object.class() {
        Class::Ordinary => js_string!("[object Object]"),
        _ if object.is_array_abstract()? => js_string!("[object Array]"),
        _ if object.is_callable() => js_string!("[object Function]"),
        _ if object.is::<JsString>() => js_string!("[object String]"),
        _ if object.is::<f64>() => js_string!("[object Number]"),
        _ if object.is::<bool>() => js_string!("[object Boolean]"),
        _ if object.is::<Error>() => js_string!("[object Error]"),
        _ if object.is::<Date>() => js_string!("[object Date]"),
        _ if object.is::<RegExp>() => js_string!("[object RegExp]"),
        _ if object.is::<UnmappedArguments>() || object.is::<MappedArguments>() => {
            js_string!("[object Arguments]")
        }
        _ => js_string!("[object Object]"),
    })
}

impl OrdinaryObject {
    pub(crate) fn to_string(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        if this.is_null_or_undefined() {
            return Ok(if this.is_null() {
                js_string!("[object Null]")
            } else {
                js_string!("[object Undefined]")
            }
            .into());
        }
        let object = this.to_object(context)?;
        let untagged = untagged_text(&object)?;
        let Some(tag) = object.get(JsSymbol::to_string_tag(), context)?.as_string() else {
            return Ok(untagged.into());
        };
        if !JsString::may_have_length(tag.len() + "[object ]".len()) {
            return Err(js_error!(RangeError: "Invalid string length"));
        }
        Ok(JsString::concat_array(&[JsStr::latin1(b"[object "), tag.as_str(), JsStr::latin1(b"]")]).into())
    }
}
