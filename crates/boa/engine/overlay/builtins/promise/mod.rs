//! `Promise`.

pub(crate) mod awaiters;
mod capability;
mod combinators;
mod hooked;
pub(crate) mod job;
mod reactions;

use boa_gc::{Finalize, Trace};
use thin_vec::ThinVec;

pub use self::capability::ResolvingFunctions;
pub(crate) use self::capability::{PromiseCapability, if_abrupt_reject_promise};
use self::combinators::{Combinator, combine, combine_keyed};
use super::{BuiltInBuilder, BuiltInConstructor, BuiltInObject, IntrinsicObject, OrdinaryObject};
use crate::{
    Context, JsArgs, JsData, JsError, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction,
    context::intrinsics::{Intrinsics, StandardConstructor, StandardConstructors},
    host::PromiseEvent,
    js_error, js_string,
    object::{FunctionObjectBuilder, JsFunction, internal_methods::get_prototype_from_constructor},
    property::Attribute,
    realm::Realm,
    string::StaticJsStrings,
    vm::messages,
};

/// How far a promise has got.
#[derive(Debug, Clone, PartialEq, Eq, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub enum PromiseState {
    /// It is not settled.
    Pending,
    /// It has this value.
    Fulfilled(JsValue),
    /// It has this reason.
    Rejected(JsValue),
}

impl PromiseState {
    /// The value, if there is one.
    #[must_use]
    pub const fn as_fulfilled(&self) -> Option<&JsValue> {
        if let Self::Fulfilled(value) = self { Some(value) } else { None }
    }

    /// The reason, if there is one.
    #[must_use]
    pub const fn as_rejected(&self) -> Option<&JsValue> {
        if let Self::Rejected(reason) = self { Some(reason) } else { None }
    }
}

/// What the host's tracker of rejections is told.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OperationType {
    /// A promise was rejected, and has no handler.
    Reject,
    /// Such a promise has got one.
    Handle,
}

/// The data of a promise.
#[derive(Debug, Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub struct Promise {
    state: PromiseState,
    reactions: ThinVec<reactions::Reaction>,
    handled: bool,
}

impl IntrinsicObject for Promise {
    fn init(realm: &Realm) {
        let species = BuiltInBuilder::callable(realm, Self::get_species)
            .name(js_string!("get [Symbol.species]"))
            .build();
        BuiltInBuilder::from_standard_constructor::<Self>(realm)
            .static_method(
                |this, args, context| combine(Combinator::All, this, args, context),
                js_string!("all"),
                1,
            )
            .static_method(
                |this, args, context| combine(Combinator::AllSettled, this, args, context),
                js_string!("allSettled"),
                1,
            )
            .static_method(
                |this, args, context| combine(Combinator::Any, this, args, context),
                js_string!("any"),
                1,
            )
            .static_method(Self::resolve, js_string!("resolve"), 1)
            .static_method(Self::with_resolvers, js_string!("withResolvers"), 0)
            .static_method(
                |this, args, context| combine(Combinator::Race, this, args, context),
                js_string!("race"),
                1,
            )
            .static_method(Self::reject, js_string!("reject"), 1)
            .static_method(Self::attempt, js_string!("try"), 1)
            .static_method(
                |this, args, context| combine_keyed(Combinator::All, this, args, context),
                js_string!("allKeyed"),
                1,
            )
            .static_method(
                |this, args, context| combine_keyed(Combinator::AllSettled, this, args, context),
                js_string!("allSettledKeyed"),
                1,
            )
            .static_accessor(JsSymbol::species(), Some(species), None, Attribute::CONFIGURABLE)
            .method(Self::then, js_string!("then"), 2)
            .method(Self::catch, js_string!("catch"), 1)
            .method(Self::finally, js_string!("finally"), 1)
            .property(JsSymbol::to_string_tag(), Self::NAME, Attribute::CONFIGURABLE)
            .build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.constructors().promise().constructor()
    }
}

impl BuiltInObject for Promise {
    const NAME: JsString = StaticJsStrings::PROMISE;
}

impl BuiltInConstructor for Promise {
    const CONSTRUCTOR_ARGUMENTS: usize = 1;
    const PROTOTYPE_STORAGE_SLOTS: usize = 4;
    const CONSTRUCTOR_STORAGE_SLOTS: usize = 12;
    const STANDARD_CONSTRUCTOR: fn(&StandardConstructors) -> &StandardConstructor =
        StandardConstructors::promise;

    fn constructor(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        if new_target.is_undefined() {
            return Err(js_error!(TypeError: "Promise constructor cannot be invoked without 'new'"));
        }
        let executor = args.get_or_undefined(0);
        let executor = executor.as_callable().ok_or_else(
            || js_error!(TypeError: "Promise resolver {} is not a function", messages::describe(executor)),
        )?;
        let promise = if new_target.object_ref().is_some_and(|class| reactions::is_intrinsic(&class, context))
        {
            Self::create(None, context)
        } else {
            let prototype =
                get_prototype_from_constructor(new_target, StandardConstructors::promise, context)?;
            let promise = JsObject::new(context.root_shape(), prototype, Self::new());
            context.report_promise(PromiseEvent::Init { parent: None }, &promise);
            promise
        };
        let ResolvingFunctions { resolve, reject } = Self::create_resolving_functions(&promise, context);
        if let Err(error) =
            executor.call(&JsValue::undefined(), &[resolve.into(), reject.clone().into()], context)
        {
            reject.call(&JsValue::undefined(), &[error.into_opaque(context)?], context)?;
        }
        Ok(promise.into())
    }
}

/// The constructor that a static method was called on.
fn receiver(this: &JsValue, method: &str) -> JsResult<JsObject> {
    this.as_object().ok_or_else(|| js_error!(TypeError: "Promise.{} called on non-object", method))
}

impl Promise {
    pub(crate) fn new() -> Self {
        Self { state: PromiseState::Pending, reactions: ThinVec::new(), handled: false }
    }

    pub(crate) const fn state(&self) -> &PromiseState {
        &self.state
    }

    fn get_species(this: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        Ok(this.clone())
    }

    fn resolve(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Self::promise_resolve(&receiver(this, "resolve")?, args.get_or_undefined(0).clone(), context)
            .map(Into::into)
    }

    fn reject(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let reason = JsError::from_opaque(args.get_or_undefined(0).clone());
        Self::promise_reject(&receiver(this, "reject")?, reason, context).map(Into::into)
    }

    pub(crate) fn promise_reject(
        constructor: &JsObject,
        error: JsError,
        context: &mut Context,
    ) -> JsResult<JsObject> {
        let reason = error.into_opaque(context)?;
        let (promise, derived) = Self::derive(constructor, None, context)?;
        derived.complete(Err(reason), context).map(|()| promise)
    }

    fn attempt(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (promise, derived) = Self::derive(&receiver(this, "try")?, None, context)?;
        let result =
            args.get_or_undefined(0).call(&JsValue::undefined(), args.get(1..).unwrap_or_default(), context);
        derived.complete(reactions::caught(result, context)?, context).map(|()| promise.into())
    }

    fn with_resolvers(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let PromiseCapability { promise, functions } =
            PromiseCapability::new(&receiver(this, "withResolvers")?, context)?;
        let values = [promise.into(), functions.resolve.into(), functions.reject.into()];
        Ok(context.intrinsics().templates().with_resolvers().create(OrdinaryObject, values).into())
    }

    fn then(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let promise = this.as_promise_object().ok_or_else(
            || js_error!(TypeError: "Method Promise.prototype.then called on incompatible receiver {}", messages::describe(this)),
        )?;
        let [on_fulfilled, on_rejected] = [0, 1].map(|index| args.get_or_undefined(index).as_function());
        let derived = Self::inner_then(&promise, on_fulfilled, on_rejected, context)?;
        if context.vm.is_debugging {
            context.note_continuation(&derived, "Promise.then");
        }
        Ok(derived.into())
    }

    fn catch(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        this.invoke(js_string!("then"), &[JsValue::undefined(), args.get_or_undefined(0).clone()], context)
    }

    fn finally(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let species = receiver(this, "prototype.finally")?
            .species_constructor(StandardConstructors::promise, context)?;
        let callback = args.get_or_undefined(0);
        let handlers = match callback.as_function() {
            Some(callback) => {
                <[_; 2]>::from(Self::then_catch_finally_closures(species, callback, context)).map(Into::into)
            }
            None => [callback.clone(), callback.clone()],
        };
        this.invoke(js_string!("then"), &handlers, context)
    }

    /// The two handlers of `finally`. Each waits for what `callback` returns, and then passes its own outcome on.
    pub(crate) fn then_catch_finally_closures(
        species: JsObject,
        callback: JsFunction,
        context: &mut Context,
    ) -> (JsFunction, JsFunction) {
        let handler = |pass_on: fn(JsValue) -> JsResult<JsValue>| {
            let body = move |_: &JsValue,
                             args: &[JsValue],
                             (species, callback): &(JsObject, JsFunction),
                             context: &mut Context| {
                let result = callback.call(&JsValue::undefined(), &[], context)?;
                let waiting = Self::promise_resolve(species, result, context)?;
                let outcome = args.get_or_undefined(0).clone();
                let after = NativeFunction::from_copy_closure_with_captures(
                    move |_, _, outcome: &JsValue, _| pass_on(outcome.clone()),
                    outcome,
                );
                waiting.invoke(js_string!("then"), &[after.to_js_function(context.realm()).into()], context)
            };
            let body =
                NativeFunction::from_copy_closure_with_captures(body, (species.clone(), callback.clone()));
            FunctionObjectBuilder::new(context.realm(), body).length(1).build()
        };
        (handler(Ok), handler(|reason| Err(JsError::from_opaque(reason))))
    }
}
