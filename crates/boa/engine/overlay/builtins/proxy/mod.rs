//! `Proxy`.

mod calls;
mod object_traps;
mod property_traps;

use boa_gc::{Finalize, GcRefCell, Trace};

use super::{BuiltInBuilder, BuiltInConstructor, BuiltInObject, IntrinsicObject};
use crate::{
    Context, JsArgs, JsData, JsError, JsObject, JsResult, JsString, JsValue, NativeFunction,
    context::intrinsics::{Intrinsics, StandardConstructor, StandardConstructors},
    js_error, js_string,
    library::slots::put,
    object::{
        JsFunction,
        internal_methods::{InternalObjectMethods, ORDINARY_INTERNAL_METHODS},
    },
    realm::Realm,
    string::StaticJsStrings,
    vm::messages::describe,
};

/// The data of a proxy.
#[derive(Debug, Clone, Trace, Finalize)]
pub struct Proxy {
    /// The target and the handler, until it is revoked.
    data: Option<(JsObject, JsObject)>,
}

const TRAPS: InternalObjectMethods = InternalObjectMethods {
    intercepts_names: true,
    __get_prototype_of__: object_traps::get_prototype_of,
    __set_prototype_of__: object_traps::set_prototype_of,
    __is_extensible__: object_traps::is_extensible,
    __prevent_extensions__: object_traps::prevent_extensions,
    __own_property_keys__: object_traps::own_keys,
    __get_own_property__: property_traps::get_own_property,
    __define_own_property__: property_traps::define_own_property,
    __has_property__: property_traps::has,
    __try_get__: property_traps::try_get,
    __get__: property_traps::get,
    __set__: property_traps::set,
    __delete__: property_traps::delete,
    ..ORDINARY_INTERNAL_METHODS
};

impl JsData for Proxy {
    fn internal_methods(&self) -> &'static InternalObjectMethods {
        static OBJECT: InternalObjectMethods = TRAPS;
        static FUNCTION: InternalObjectMethods = InternalObjectMethods { __call__: calls::call, ..TRAPS };
        static CONSTRUCTOR: InternalObjectMethods =
            InternalObjectMethods { __construct__: calls::construct, ..FUNCTION };
        match &self.data {
            Some((target, _)) if target.is_constructor() => &CONSTRUCTOR,
            Some((target, _)) if target.is_callable() => &FUNCTION,
            _ => &OBJECT,
        }
    }
}

impl IntrinsicObject for Proxy {
    fn init(realm: &Realm) {
        let builder = BuiltInBuilder::from_standard_constructor::<Self>(realm);
        builder.static_method(revocable, js_string!("revocable"), 2).build_without_prototype();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.constructors().proxy().constructor()
    }
}

impl BuiltInObject for Proxy {
    const NAME: JsString = StaticJsStrings::PROXY;
}

impl BuiltInConstructor for Proxy {
    const CONSTRUCTOR_ARGUMENTS: usize = 2;
    const PROTOTYPE_STORAGE_SLOTS: usize = 0;
    const CONSTRUCTOR_STORAGE_SLOTS: usize = 1;
    const STANDARD_CONSTRUCTOR: fn(&StandardConstructors) -> &StandardConstructor =
        StandardConstructors::proxy;

    fn constructor(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        if new_target.is_undefined() {
            return Err(js_error!(TypeError: "Constructor Proxy requires 'new'"));
        }
        Self::create(args.get_or_undefined(0), args.get_or_undefined(1), context).map(Into::into)
    }
}

fn revocable(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let proxy = Proxy::create(args.get_or_undefined(0), args.get_or_undefined(1), context)?;
    let result = JsObject::empty(context);
    put(&result, &js_string!("proxy").into(), proxy.clone().into());
    put(&result, &js_string!("revoke").into(), Proxy::revoker(proxy, context).into());
    Ok(result.into())
}

fn revoked(operation: &dyn std::fmt::Display) -> JsError {
    js_error!(TypeError: "Cannot perform '{}' on a proxy that has been revoked", operation)
}

impl Proxy {
    pub(crate) fn new(target: JsObject, handler: JsObject) -> Self {
        Self { data: Some((target, handler)) }
    }

    pub(crate) fn create(target: &JsValue, handler: &JsValue, context: &mut Context) -> JsResult<JsObject> {
        let Some((target, handler)) = target.as_object().zip(handler.as_object()) else {
            return Err(js_error!(TypeError: "Cannot create proxy with a non-object as target or handler"));
        };
        let prototype = context.intrinsics().constructors().object().prototype();
        Ok(JsObject::from_proto_and_data(prototype, Self::new(target, handler)))
    }

    /// The target and the handler.
    pub(crate) fn try_data(&self) -> JsResult<(JsObject, JsObject)> {
        self.data.clone().ok_or_else(|| revoked(&"IsArray"))
    }

    /// The function that revokes `proxy`, and then lets go of it.
    pub(crate) fn revoker(proxy: JsObject, context: &mut Context) -> JsFunction {
        let revoke = |_: &JsValue, _: &[JsValue], proxy: &GcRefCell<Option<JsObject>>, _: &mut Context| {
            let proxy = proxy.borrow_mut().take();
            drop(proxy.and_then(|proxy| proxy.downcast_mut::<Self>()?.data.take()));
            Ok(JsValue::undefined())
        };
        NativeFunction::from_copy_closure_with_captures(revoke, GcRefCell::new(Some(proxy)))
            .to_js_function(context.realm())
    }
}

/// One operation on a proxy, once the handler has been asked for its trap.
struct Trap {
    name: JsString,
    target: JsObject,
    handler: JsValue,
    function: Option<JsObject>,
}

impl Trap {
    #[inline]
    fn of(proxy: &JsObject, name: JsString, context: &mut Context) -> JsResult<Self> {
        context.check_native_stack()?;
        context.poll_interrupt()?;
        let data = proxy.downcast_ref::<Proxy>().and_then(|proxy| proxy.data.clone());
        let (target, handler) = data.ok_or_else(|| revoked(&name.display_lossy()))?;
        let function = handler.get(name.clone(), context)?;
        if !function.is_callable() && !function.is_null_or_undefined() {
            let (given, name, handler) =
                (describe(&function), name.display_lossy(), describe(&handler.into()));
            return Err(
                js_error!(TypeError: "'{}' returned for property '{}' of object '{}' is not a function", given, name, handler),
            );
        }
        Ok(Self { name, target, handler: handler.into(), function: function.into_object() })
    }

    /// Calls the trap, if the handler has one. `args` is given the target, which comes first.
    #[inline]
    fn call<const N: usize>(
        &self,
        args: impl FnOnce(JsValue) -> [JsValue; N],
        context: &mut Context,
    ) -> JsResult<Option<JsValue>> {
        let call =
            |function: &JsObject| function.call(&self.handler, &args(self.target.clone().into()), context);
        self.function.as_ref().map(call).transpose()
    }

    /// The error for an answer that contradicts the target.
    #[cold]
    fn broken<T>(&self, how: std::fmt::Arguments<'_>) -> JsResult<T> {
        Err(js_error!(TypeError: "'{}' on proxy: {}", self.name.display_lossy(), how))
    }
}
