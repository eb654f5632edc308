//! Declaring a builtin class as tables of functions, and the steps that many of its methods share.

use super::define;
use super::slots::own_value;
use crate::builtins::{BuiltInBuilder, BuiltInConstructor, BuiltInObject, IntrinsicObject};
use crate::context::intrinsics::{Intrinsics, StandardConstructor, StandardConstructors};
use crate::native_function::NativeFunctionPointer;
use crate::object::NativeObject;
use crate::object::internal_methods::get_prototype_from_constructor;
use crate::property::{Attribute, PropertyDescriptor, PropertyKey};
use crate::realm::Realm;
use crate::vm::messages::{describe, not_a_callback};
use crate::{Context, JsError, JsObject, JsResult, JsString, JsSymbol, JsValue, js_error, js_str, js_string};

/// Picks one constructor of a realm.
pub(crate) type Intrinsic = fn(&StandardConstructors) -> &StandardConstructor;

pub(crate) struct Method {
    pub(crate) name: JsString,
    pub(crate) length: usize,
    pub(crate) body: NativeFunctionPointer,
}

/// A table of [`Method`]s, each written as its name, its `length` and its body.
macro_rules! methods {
    ($($name:literal $length:literal $body:expr),* $(,)?) => {
        &[$($crate::library::standard::Method { name: $crate::js_string!($name), length: $length, body: $body }),*]
    };
}
pub(crate) use methods;

/// A class of the standard library.
pub(crate) trait Standard {
    const CLASS: JsString;
    const INTRINSIC: Intrinsic;
    const PARENT: Option<Intrinsic> = None;
    /// The constructor's `length`.
    const LENGTH: usize;
    const STATICS: &[Method] = &[];
    const METHODS: &[Method] = &[];
    const GETTERS: &[Method] = &[];
    /// Whether the prototype has the name of the class as its `Symbol.toStringTag`.
    const IS_TAGGED: bool = false;
    const HAS_SPECIES: bool = false;

    fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue>;

    /// Adds what the tables cannot say.
    fn complete(_realm: &Realm, _constructor: &JsObject, _prototype: &JsObject) {}
}

impl<T: Standard> IntrinsicObject for T {
    fn init(realm: &Realm) {
        let constructors = realm.intrinsics().constructors();
        let mut class = BuiltInBuilder::from_standard_constructor::<T>(realm);
        if let Some(parent) = T::PARENT.map(|parent| parent(constructors)) {
            class = class.prototype(parent.constructor()).inherits(Some(parent.prototype()));
        }
        for Method { name, length, body } in T::STATICS {
            class = class.static_method(*body, name.clone(), *length);
        }
        for Method { name, body, .. } in T::GETTERS {
            let get = BuiltInBuilder::callable(realm, *body).name(js_string!(js_str!("get "), name)).build();
            class = class.accessor(name.clone(), Some(get), None, Attribute::CONFIGURABLE);
        }
        for Method { name, length, body } in T::METHODS {
            class = class.method(*body, name.clone(), *length);
        }
        class.build();

        let class = T::INTRINSIC(constructors);
        if T::IS_TAGGED {
            define::tag(&class.prototype(), T::CLASS);
        }
        if T::HAS_SPECIES {
            let name = js_string!("get [Symbol.species]");
            symbol_getter(realm, &class.constructor(), JsSymbol::species(), name, |this, _, _| {
                Ok(this.clone())
            });
        }
        T::complete(realm, &class.constructor(), &class.prototype());
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        T::INTRINSIC(intrinsics.constructors()).constructor()
    }
}

impl<T: Standard> BuiltInObject for T {
    const NAME: JsString = T::CLASS;
}

impl<T: Standard> BuiltInConstructor for T {
    const PROTOTYPE_STORAGE_SLOTS: usize = T::METHODS.len() + 2 * T::GETTERS.len();
    const CONSTRUCTOR_STORAGE_SLOTS: usize = T::STATICS.len();
    const CONSTRUCTOR_ARGUMENTS: usize = T::LENGTH;
    const STANDARD_CONSTRUCTOR: Intrinsic = T::INTRINSIC;

    fn constructor(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        T::construct(new_target, args, context)
    }
}

/// Makes `$type` a global function, which `$intrinsic` finds among a realm's intrinsic objects.
macro_rules! global_function {
    ($type:ident, $name:literal, $length:literal, $body:expr, $intrinsic:expr) => {
        pub(crate) struct $type;

        impl $crate::builtins::IntrinsicObject for $type {
            fn init(realm: &$crate::realm::Realm) {
                let builder = $crate::builtins::BuiltInBuilder::callable_with_intrinsic::<Self>(realm, $body);
                builder.name($crate::js_string!($name)).length($length).build();
            }

            fn get(intrinsics: &$crate::context::intrinsics::Intrinsics) -> $crate::JsObject {
                let find: fn(&$crate::context::intrinsics::IntrinsicObjects) -> _ = $intrinsic;
                find(intrinsics.objects()).into()
            }
        }

        impl $crate::builtins::BuiltInObject for $type {
            const NAME: $crate::JsString = $crate::js_string!($name);
        }
    };
}
pub(crate) use global_function;

/// Fills an object such as `Math`, which is not a class.
pub(crate) fn namespace<T: BuiltInObject>(realm: &Realm, functions: &[Method]) -> JsObject {
    let mut builder = BuiltInBuilder::with_intrinsic::<T>(realm);
    for Method { name, length, body } in functions {
        builder = builder.static_method(*body, name.clone(), *length);
    }
    let object = builder.build();
    define::tag(&object, T::NAME);
    object
}

pub(crate) fn symbol_getter(
    realm: &Realm,
    owner: &JsObject,
    key: JsSymbol,
    name: JsString,
    body: NativeFunctionPointer,
) {
    let property =
        PropertyDescriptor::builder().get(define::function(realm, name, 0, body)).set(JsValue::undefined());
    owner.insert(key, property.enumerable(false).configurable(true));
}

/// Adds a property that nothing can change.
pub(crate) fn constant(owner: &JsObject, name: JsString, value: impl Into<JsValue>) {
    owner.insert(
        name,
        PropertyDescriptor::builder().value(value).writable(false).enumerable(false).configurable(false),
    );
}

/// Gives the method `name` a second key.
pub(crate) fn alias(owner: &JsObject, key: impl Into<PropertyKey>, name: JsString) {
    define::hidden(owner, key, own_value(owner, &name.into()).unwrap_or_default());
}

#[cold]
pub(crate) fn incompatible(class: &str, method: &str, this: &JsValue) -> JsError {
    js_error!(TypeError: "Method {}.prototype.{} called on incompatible receiver {}", class, method, describe(this))
}

/// Refuses a call of the constructor of `T` without `new`.
pub(crate) fn require_new<T: Standard>(new_target: &JsValue) -> JsResult<()> {
    if new_target.is_undefined() {
        return Err(js_error!(TypeError: "Constructor {} requires 'new'", T::CLASS.to_std_string_lossy()));
    }
    Ok(())
}

/// The prototype of what `new_target` makes.
pub(crate) fn prototype_for(
    new_target: &JsValue,
    intrinsic: Intrinsic,
    context: &mut Context,
) -> JsResult<JsObject> {
    let class = intrinsic(context.intrinsics().constructors());
    // The `prototype` of a builtin constructor cannot change.
    if new_target.object_ref().is_some_and(|target| *target == class.constructor()) {
        return Ok(class.prototype());
    }
    get_prototype_from_constructor(new_target, intrinsic, context)
}

pub(crate) fn instance(prototype: JsObject, data: impl NativeObject, context: &Context) -> JsObject {
    JsObject::from_proto_and_data_with_shared_shape(context.root_shape(), prototype, data).upcast()
}

/// An instance of `T` itself, and not of a subclass.
pub(crate) fn plain_instance<T: Standard>(data: impl NativeObject, context: &Context) -> JsObject {
    instance(T::INTRINSIC(context.intrinsics().constructors()).prototype(), data, context)
}

pub(crate) fn callback(value: &JsValue) -> JsResult<JsObject> {
    value.as_callable().ok_or_else(|| not_a_callback(value))
}

/// `ToIntegerOrInfinity`, with the ends of `i64` for what lies beyond them.
#[inline]
pub(crate) fn integer(value: &JsValue, context: &mut Context) -> JsResult<i64> {
    match value.small_integer() {
        Some(integer) => Ok(integer.into()),
        None => Ok(value.to_number(context)? as i64),
    }
}

/// A position within `0..=len`, which is `default` for `undefined`.
#[inline]
pub(crate) fn clamped(value: &JsValue, len: usize, default: usize, context: &mut Context) -> JsResult<usize> {
    if value.is_undefined() {
        Ok(default)
    } else {
        Ok(integer(value, context)?.clamp(0, len as i64) as usize)
    }
}

/// As [`clamped`], but a negative position counts from the end.
#[inline]
pub(crate) fn relative(
    value: &JsValue,
    len: usize,
    default: usize,
    context: &mut Context,
) -> JsResult<usize> {
    if value.is_undefined() {
        return Ok(default);
    }
    Ok(from_either_end(integer(value, context)?, len).clamp(0, len as i64) as usize)
}

#[inline]
pub(crate) fn from_either_end(position: i64, len: usize) -> i64 {
    if position < 0 { position + len as i64 } else { position }
}

/// The range that the first two of `args` select, as in `slice`.
#[inline]
pub(crate) fn span(args: &[JsValue], len: usize, context: &mut Context) -> JsResult<std::ops::Range<usize>> {
    let start = args.first().map_or(Ok(0), |start| relative(start, len, 0, context))?;
    let end = args.get(1).map_or(Ok(len), |end| relative(end, len, len, context))?;
    Ok(start..end.max(start))
}

/// `ToIndex`, or `None` where that would throw a `RangeError`.
#[inline]
pub(crate) fn index(value: &JsValue, context: &mut Context) -> JsResult<Option<usize>> {
    Ok(Some(integer(value, context)?)
        .filter(|index| *index < 1 << 53)
        .and_then(|index| index.try_into().ok()))
}
