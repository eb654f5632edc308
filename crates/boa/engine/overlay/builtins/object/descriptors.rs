//! The functions of `Object` that take or give property descriptors.

use super::OrdinaryObject;
use crate::{
    Context, JsArgs, JsObject, JsResult, JsValue, js_error, js_string,
    library::slots::put,
    object::shape::template::ObjectTemplate,
    property::{Attribute, PropertyDescriptor},
    realm::Realm,
    vm::messages::describe,
};

/// The shape of the object that describes a data property.
pub(crate) fn data_template(realm: &Realm) -> ObjectTemplate {
    let mut template = realm.intrinsics().templates().ordinary_object().clone();
    for name in
        [js_string!("value"), js_string!("writable"), js_string!("enumerable"), js_string!("configurable")]
    {
        template.property(name.into(), Attribute::all());
    }
    template
}

impl OrdinaryObject {
    pub(crate) fn get_own_property_descriptor(
        _: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let object = args.get_or_undefined(0).to_object(context)?;
        let key = args.get_or_undefined(1).to_property_key(context)?;
        let property = object.__get_own_property__(&key, &mut context.into())?;
        Ok(property.map_or(JsValue::undefined(), |property| Self::describing(&property, context).into()))
    }

    /// The object that stands for `property` in a script.
    pub(crate) fn describing(property: &PropertyDescriptor, context: &Context) -> JsObject {
        let flags = [property.writable(), property.enumerable(), property.configurable()]
            .map(|flag| flag.map(JsValue::from));
        if let (Some(value), [Some(writable), Some(enumerable), Some(configurable)]) =
            (property.value(), flags.clone())
        {
            let template = &context.realm().library().data_descriptor;
            return template.create(Self, [value.clone(), writable, enumerable, configurable]);
        }
        let [writable, enumerable, configurable] = flags;
        let object = JsObject::empty(context);
        for (name, value) in [
            (js_string!("value"), property.value().cloned()),
            (js_string!("writable"), writable),
            (js_string!("get"), property.get().cloned()),
            (js_string!("set"), property.set().cloned()),
            (js_string!("enumerable"), enumerable),
            (js_string!("configurable"), configurable),
        ] {
            if let Some(value) = value {
                put(&object, &name.into(), value);
            }
        }
        object
    }
}

pub(super) fn get_all(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (object, all) = (args.get_or_undefined(0).to_object(context)?, JsObject::empty(context));
    for key in object.own_property_keys(context)? {
        context.poll_interrupt()?;
        if let Some(property) = object.__get_own_property__(&key, &mut context.into())? {
            put(&all, &key, OrdinaryObject::describing(&property, context).into());
        }
    }
    Ok(all.into())
}

fn target_of(args: &[JsValue], function: &str) -> JsResult<JsObject> {
    args.get_or_undefined(0)
        .as_object()
        .ok_or_else(|| js_error!(TypeError: "Object.{} called on non-object", function))
}

fn descriptor_of(value: &JsValue, context: &mut Context) -> JsResult<PropertyDescriptor> {
    let object = value.object_ref();
    let object = object
        .ok_or_else(|| js_error!(TypeError: "Property description must be an object: {}", describe(value)))?;
    object.to_property_descriptor(context)
}

pub(super) fn define_property(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = target_of(args, "defineProperty")?;
    let key = args.get_or_undefined(1).to_property_key(context)?;
    object.define_property_or_throw(key, descriptor_of(args.get_or_undefined(2), context)?, context)?;
    Ok(object.into())
}

pub(super) fn define_properties(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = target_of(args, "defineProperties")?;
    define_all(&object, args.get_or_undefined(1), context).map(|()| object.into())
}

/// Reads every descriptor before it defines any property.
pub(super) fn define_all(object: &JsObject, descriptors: &JsValue, context: &mut Context) -> JsResult<()> {
    let (descriptors, mut properties) = (descriptors.to_object(context)?, Vec::new());
    descriptors.each_enumerable_key(
        context,
        |_| true,
        |key, context| {
            properties.push((descriptor_of(&descriptors.get_by_key(&key, context)?, context)?, key));
            Ok(())
        },
    )?;
    properties
        .into_iter()
        .try_for_each(|(property, key)| object.define_property_or_throw(key, property, context).map(drop))
}
