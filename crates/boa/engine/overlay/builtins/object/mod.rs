//! `Object`.

pub(crate) mod descriptors;
pub(crate) mod for_in_iterator;
mod listing;
mod methods;

use boa_gc::{Finalize, Trace};

use super::{BuiltInBuilder, BuiltInConstructor, BuiltInObject, IntrinsicObject};
use crate::{
    Context, JsArgs, JsData, JsError, JsObject, JsResult, JsString, JsValue,
    context::intrinsics::{Intrinsics, StandardConstructor, StandardConstructors},
    js_error, js_string,
    object::{IntegrityLevel, JsPrototype, internal_methods::get_prototype_from_constructor},
    property::Attribute,
    realm::Realm,
    string::StaticJsStrings,
    vm::messages::describe,
};

/// The data of an object that has none.
#[derive(Debug, Default, Clone, Copy, Trace, Finalize, JsData)]
#[boa_gc(empty_trace)]
pub struct OrdinaryObject;

impl IntrinsicObject for OrdinaryObject {
    fn init(realm: &Realm) {
        let getter = BuiltInBuilder::callable(realm, methods::get_proto).name(js_string!("get __proto__"));
        let setter =
            BuiltInBuilder::callable(realm, methods::set_proto).name(js_string!("set __proto__")).length(1);
        BuiltInBuilder::from_standard_constructor::<Self>(realm)
            .inherits(None)
            .method(methods::define_accessor::<false>, js_string!("__defineGetter__"), 2)
            .method(methods::define_accessor::<true>, js_string!("__defineSetter__"), 2)
            .method(methods::has_own_property, js_string!("hasOwnProperty"), 1)
            .method(methods::look_up_accessor::<false>, js_string!("__lookupGetter__"), 1)
            .method(methods::look_up_accessor::<true>, js_string!("__lookupSetter__"), 1)
            .method(methods::is_prototype_of, js_string!("isPrototypeOf"), 1)
            .method(methods::property_is_enumerable, js_string!("propertyIsEnumerable"), 1)
            .method(Self::to_string, js_string!("toString"), 0)
            .method(methods::value_of, js_string!("valueOf"), 0)
            .accessor(
                js_string!("__proto__"),
                Some(getter.build()),
                Some(setter.build()),
                Attribute::CONFIGURABLE,
            )
            .method(methods::to_locale_string, js_string!("toLocaleString"), 0)
            .static_method(listing::assign, js_string!("assign"), 2)
            .static_method(Self::get_own_property_descriptor, js_string!("getOwnPropertyDescriptor"), 2)
            .static_method(descriptors::get_all, js_string!("getOwnPropertyDescriptors"), 1)
            .static_method(listing::own_keys::<false>, js_string!("getOwnPropertyNames"), 1)
            .static_method(listing::own_keys::<true>, js_string!("getOwnPropertySymbols"), 1)
            .static_method(has_own, js_string!("hasOwn"), 2)
            .static_method(is, js_string!("is"), 2)
            .static_method(prevent_extensions, js_string!("preventExtensions"), 1)
            .static_method(
                |_, args, context| close(IntegrityLevel::Sealed, args, context),
                js_string!("seal"),
                1,
            )
            .static_method(create, js_string!("create"), 2)
            .static_method(descriptors::define_properties, js_string!("defineProperties"), 2)
            .static_method(descriptors::define_property, js_string!("defineProperty"), 3)
            .static_method(
                |_, args, context| close(IntegrityLevel::Frozen, args, context),
                js_string!("freeze"),
                1,
            )
            .static_method(get_prototype_of, js_string!("getPrototypeOf"), 1)
            .static_method(set_prototype_of, js_string!("setPrototypeOf"), 2)
            .static_method(is_extensible, js_string!("isExtensible"), 1)
            .static_method(
                |_, args, context| is_closed(IntegrityLevel::Frozen, args, context),
                js_string!("isFrozen"),
                1,
            )
            .static_method(
                |_, args, context| is_closed(IntegrityLevel::Sealed, args, context),
                js_string!("isSealed"),
                1,
            )
            .static_method(listing::keys, js_string!("keys"), 1)
            .static_method(listing::entries, js_string!("entries"), 1)
            .static_method(listing::from_entries, js_string!("fromEntries"), 1)
            .static_method(listing::values, js_string!("values"), 1)
            .static_method(listing::group_by, js_string!("groupBy"), 2)
            .build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.constructors().object().constructor()
    }
}

impl BuiltInObject for OrdinaryObject {
    const NAME: JsString = StaticJsStrings::OBJECT;
}

impl BuiltInConstructor for OrdinaryObject {
    const CONSTRUCTOR_ARGUMENTS: usize = 1;
    const PROTOTYPE_STORAGE_SLOTS: usize = 12;
    const CONSTRUCTOR_STORAGE_SLOTS: usize = 23;
    const STANDARD_CONSTRUCTOR: fn(&StandardConstructors) -> &StandardConstructor =
        StandardConstructors::object;

    fn constructor(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let value = args.get_or_undefined(0);
        let object = if new_target.as_object().is_some_and(|target| target != Self::get(context.intrinsics()))
        {
            JsObject::instance_of(&get_prototype_from_constructor(
                new_target,
                StandardConstructors::object,
                context,
            )?)
        } else if value.is_null_or_undefined() {
            JsObject::empty(context)
        } else {
            value.to_object(context)?
        };
        Ok(object.into())
    }
}

fn as_prototype(value: &JsValue) -> JsResult<JsPrototype> {
    if value.is_object() || value.is_null() {
        return Ok(value.as_object());
    }
    Err(js_error!(TypeError: "Object prototype may only be an Object or null: {}", describe(value)))
}

fn require_coercible(value: &JsValue, method: &str) -> JsResult<()> {
    if value.is_null_or_undefined() {
        Err(js_error!(TypeError: "{} called on null or undefined", method))
    } else {
        Ok(())
    }
}

fn create(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object =
        JsObject::new(context.root_shape(), as_prototype(args.get_or_undefined(0))?, OrdinaryObject).upcast();
    if let Some(properties) = args.get(1).filter(|properties| !properties.is_undefined()) {
        descriptors::define_all(&object, properties, context)?;
    }
    Ok(object.into())
}

fn is(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    Ok(JsValue::same_value(args.get_or_undefined(0), args.get_or_undefined(1)).into())
}

fn has_own(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    methods::has_own_property(
        &args.get_or_undefined(0).to_object(context)?.into(),
        args.get(1..).unwrap_or_default(),
        context,
    )
}

fn get_prototype_of(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    methods::get_proto(args.get_or_undefined(0), &[], context)
}

fn set_prototype_of(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let target = args.get_or_undefined(0);
    require_coercible(target, "Object.setPrototypeOf")?;
    change_prototype(target, as_prototype(args.get_or_undefined(1))?, context).map(|()| target.clone())
}

/// A primitive is left as it is.
fn change_prototype(target: &JsValue, prototype: JsPrototype, context: &mut Context) -> JsResult<()> {
    let Some(object) = target.object_ref() else { return Ok(()) };
    if object.__set_prototype_of__(prototype, context)? {
        Ok(())
    } else if object.is::<super::Proxy>() {
        Err(js_error!(TypeError: "'setPrototypeOf' on proxy: trap returned falsish for property 'undefined'"))
    } else if !object.extensible() || object.intercepts_names() {
        Err(js_error!(TypeError: "{} is not extensible", describe(target)))
    } else if *object == context.intrinsics().constructors().object().prototype() {
        Err(
            js_error!(TypeError: "Immutable prototype object 'Object.prototype' cannot have their prototype set"),
        )
    } else {
        Err(js_error!(TypeError: "Cyclic __proto__ value"))
    }
}

fn stays_extensible(object: &JsObject) -> JsError {
    if object.is::<super::Proxy>() {
        return js_error!(TypeError: "'preventExtensions' on proxy: trap returned falsish");
    }
    js_error!(TypeError: "Cannot prevent extensions")
}

fn prevent_extensions(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match args.get_or_undefined(0).object_ref() {
        Some(object) if !object.__prevent_extensions__(context)? => Err(stays_extensible(&object)),
        _ => Ok(args.get_or_undefined(0).clone()),
    }
}

fn is_extensible(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    args.get_or_undefined(0)
        .object_ref()
        .map_or(Ok(false), |object| object.is_extensible(context))
        .map(Into::into)
}

fn close(level: IntegrityLevel, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match args.get_or_undefined(0).object_ref() {
        Some(object) if !object.set_integrity_level(level, context)? => Err(stays_extensible(&object)),
        _ => Ok(args.get_or_undefined(0).clone()),
    }
}

fn is_closed(level: IntegrityLevel, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = args.get_or_undefined(0).object_ref();
    object.map_or(Ok(true), |object| object.test_integrity_level(level, context)).map(Into::into)
}
