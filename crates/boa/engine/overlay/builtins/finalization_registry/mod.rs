//! `FinalizationRegistry`.

mod registrations;
mod schedule;

use std::cell::RefCell;

use boa_gc::{Finalize, Gc, Trace, WeakGc};
use registrations::Registrations;

use super::weak::{instance, require_new, with_receiver};
use crate::{
    Context, JsArgs, JsData, JsObject, JsResult, JsString, JsSymbol, JsValue,
    builtins::{BuiltInBuilder, BuiltInConstructor, BuiltInObject, IntrinsicObject},
    context::intrinsics::{Intrinsics, StandardConstructor, StandardConstructors},
    job::JobCallback,
    js_error, js_string,
    library::weak_symbols::weak_key,
    property::Attribute,
    realm::Realm,
    string::StaticJsStrings,
    vm::messages::describe,
};

#[derive(Trace, Finalize, JsData)]
pub(crate) struct FinalizationRegistry {
    /// It is shared so that it can be called with the registry not borrowed.
    callback: Gc<JobCallback>,
    registrations: RefCell<Registrations>,
}

fn valid_token(token: &JsValue, context: &mut Context) -> JsResult<JsObject> {
    weak_key(token, context)
        .ok_or_else(|| js_error!(TypeError: "Invalid unregisterToken ('{}')", describe(token)))
}

impl FinalizationRegistry {
    fn register(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        const METHOD: &str = "FinalizationRegistry.prototype.register";
        let [target, held, token] = [0, 1, 2].map(|index| args.get_or_undefined(index));
        with_receiver(this, METHOD, |registry: &Self| {
            let watched = weak_key(target, context)
                .ok_or_else(|| js_error!(TypeError: "{}: invalid target", METHOD))?;
            if JsValue::same_value(target, held) {
                return Err(js_error!(TypeError: "{}: target and holdings must not be same", METHOD));
            }
            let token = (!token.is_undefined()).then(|| valid_token(token, context)).transpose()?;
            registry.registrations.borrow_mut().add(&watched, held.clone(), token);
            Ok(JsValue::undefined())
        })
    }

    fn unregister(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        with_receiver(this, "FinalizationRegistry.prototype.unregister", |registry: &Self| {
            let token = valid_token(args.get_or_undefined(0), context)?;
            Ok(registry.registrations.borrow_mut().remove(&token).into())
        })
    }

    /// Calls the callback for each target that has died, until one call throws.
    fn cleanup(registry: &JsObject<Self>, context: &mut Context) -> JsResult<()> {
        let callback = registry.borrow().data().callback.clone();
        let next = || registry.borrow().data().registrations.borrow_mut().take_dead();
        while let Some(held) = next() {
            let result =
                context.host_hooks().call_job_callback(&callback, &JsValue::undefined(), &[held], context);
            result.inspect_err(|_| registry.borrow().data().registrations.borrow().signal_again())?;
        }
        Ok(())
    }
}

impl IntrinsicObject for FinalizationRegistry {
    fn init(realm: &Realm) {
        BuiltInBuilder::from_standard_constructor::<Self>(realm)
            .method(Self::register, js_string!("register"), 2)
            .method(Self::unregister, js_string!("unregister"), 1)
            .property(JsSymbol::to_string_tag(), Self::NAME, Attribute::CONFIGURABLE)
            .build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.constructors().finalization_registry().constructor()
    }
}

impl BuiltInObject for FinalizationRegistry {
    const NAME: JsString = StaticJsStrings::FINALIZATION_REGISTRY;
}

impl BuiltInConstructor for FinalizationRegistry {
    const CONSTRUCTOR_ARGUMENTS: usize = 1;
    const PROTOTYPE_STORAGE_SLOTS: usize = 3;
    const CONSTRUCTOR_STORAGE_SLOTS: usize = 0;
    const STANDARD_CONSTRUCTOR: fn(&StandardConstructors) -> &StandardConstructor =
        StandardConstructors::finalization_registry;

    fn constructor(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        require_new::<Self>(new_target)?;
        let callback = args.get_or_undefined(0).as_function();
        let callback =
            callback.ok_or_else(|| js_error!(TypeError: "FinalizationRegistry: cleanup must be callable"))?;
        let callback = Gc::new(context.host_hooks().make_job_callback(callback, context));
        let (signal, signals) = async_channel::bounded(1);
        let registrations = RefCell::new(Registrations::new(signal));
        let registry = instance::<Self, _>(new_target, Self { callback, registrations }, context)?;
        schedule::await_cleanup(WeakGc::new(registry.inner()), signals, context);
        Ok(registry.upcast().into())
    }
}
