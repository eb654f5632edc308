//! Settling promises and running what waits for them.
//!
//! The order of jobs is the specification's. The functions and promises that it makes along the way
//! are made only where a script could see them.

use std::{cell::Cell, mem};

use boa_gc::{Finalize, Gc, Trace};

use super::{OperationType, Promise, PromiseCapability, PromiseState, ResolvingFunctions};
use crate::{
    Context, JsArgs, JsError, JsObject, JsResult, JsValue, NativeFunction,
    builtins::{async_generator::AsyncGenerator, generator::GeneratorContext},
    context::intrinsics::StandardConstructors,
    job::PromiseJob,
    js_error, js_string,
    object::{CONSTRUCTOR, FunctionObjectBuilder, JsFunction},
    vm::{CompletionRecord, GeneratorResumeKind},
};

/// A value, or the reason for a rejection.
type Outcome = Result<JsValue, JsValue>;

/// The promise that `then` returned.
#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) enum Derived {
    None,
    Native(JsObject<Promise>),
    Foreign(Box<PromiseCapability>),
}

#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) enum Waiter {
    Then(Option<JsFunction>, Option<JsFunction>, Derived),
    Await(GeneratorContext),
}

/// Something that waits for a promise, with the host's async context from when it began to.
#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Reaction(pub(super) Waiter, pub(super) JsValue);

fn enqueue(
    async_context: JsValue,
    job: impl FnOnce(&mut Context) -> JsResult<()> + 'static,
    context: &mut Context,
) {
    let job = PromiseJob::new(move |context| {
        let outer = context.set_async_context(async_context);
        let result = job(context);
        context.set_async_context(outer);
        result.map(|()| JsValue::undefined())
    });
    context.enqueue_job(job.into());
}

impl Reaction {
    fn new(waiter: Waiter, context: &Context) -> Self {
        Self(waiter, context.async_context().clone())
    }

    fn enqueue(self, outcome: Outcome, context: &mut Context) {
        let Self(waiter, async_context) = self;
        let run = move |context: &mut Context| match waiter {
            Waiter::Await(function) => resume(function, outcome, context),
            Waiter::Then(on_fulfilled, on_rejected, derived) => {
                let outcome = match (outcome, on_fulfilled, on_rejected) {
                    (Ok(value), Some(handler), _) | (Err(value), _, Some(handler)) => {
                        caught(handler.call(&JsValue::undefined(), &[value], context), context)?
                    }
                    (outcome, ..) => outcome,
                };
                derived.complete(outcome, context)
            }
        };
        enqueue(async_context, run, context);
    }
}

/// Fails only with an error that cannot be caught.
fn caught(result: JsResult<JsValue>, context: &mut Context) -> JsResult<Outcome> {
    result.map_or_else(|error| error.into_opaque(context).map(Err), |value| Ok(Ok(value)))
}

fn resume(mut function: GeneratorContext, outcome: Outcome, context: &mut Context) -> JsResult<()> {
    let generator = function.async_generator_object()?;
    let kind = if outcome.is_ok() { GeneratorResumeKind::Normal } else { GeneratorResumeKind::Throw };
    let completion = function.resume(Some(outcome.unwrap_or_else(|reason| reason)), kind, context);
    if let Some(mut generator) = generator.as_ref().and_then(JsObject::downcast_mut::<AsyncGenerator>) {
        generator.context = Some(function);
    }
    if let CompletionRecord::Throw(error) = completion { Err(error) } else { Ok(()) }
}

impl Derived {
    fn complete(self, outcome: Outcome, context: &mut Context) -> JsResult<()> {
        match self {
            Self::None => Ok(()),
            Self::Native(promise) => Promise::complete(&promise, outcome, context),
            Self::Foreign(capability) => {
                let function = if outcome.is_ok() { capability.resolve() } else { capability.reject() };
                function
                    .call(&JsValue::undefined(), &[outcome.unwrap_or_else(|reason| reason)], context)
                    .map(drop)
            }
        }
    }
}

fn is_intrinsic(constructor: &JsObject, context: &Context) -> bool {
    *constructor == context.intrinsics().constructors().promise().constructor()
}

impl Promise {
    /// A pending promise of the current realm.
    pub(crate) fn create(context: &Context) -> JsObject<Self> {
        JsObject::new(
            context.root_shape(),
            context.intrinsics().constructors().promise().prototype(),
            Self::new(),
        )
    }

    /// Keeps a rejection from being reported, because the engine passes the reason on by other means.
    pub(crate) fn mark_handled(&mut self) {
        self.handled = true;
    }

    /// Resolves or rejects a promise that nothing else has resolved.
    pub(crate) fn complete(
        promise: &JsObject<Self>,
        outcome: Outcome,
        context: &mut Context,
    ) -> JsResult<()> {
        let Some(thenable) = outcome.as_ref().ok().and_then(JsValue::as_object) else {
            Self::settle(promise, outcome, context);
            return Ok(());
        };
        let then = if thenable == promise.clone().upcast() {
            Err(js_error!(TypeError: "Chaining cycle detected for promise #<Promise>"))
        } else {
            thenable.get(js_string!("then"), context)
        };
        match caught(then, context)?.map(|then| then.as_callable()) {
            Ok(Some(then)) => {
                let promise = promise.clone();
                let job = move |context: &mut Context| Self::follow(&promise, thenable, &then, context);
                enqueue(context.async_context().clone(), job, context);
            }
            Ok(None) => Self::settle(promise, outcome, context),
            Err(reason) => Self::settle(promise, Err(reason), context),
        }
        Ok(())
    }

    /// Makes `promise` settle as `thenable` does.
    fn follow(
        promise: &JsObject<Self>,
        thenable: JsObject,
        then: &JsObject,
        context: &mut Context,
    ) -> JsResult<()> {
        if then.is_native(Self::then)
            && Self::has_intrinsic_species(&thenable, context)
            && let Ok(source) = thenable.clone().downcast()
        {
            Self::wait(&source, Waiter::Then(None, None, Derived::Native(promise.clone())), context);
            return Ok(());
        }
        let ResolvingFunctions { resolve, reject } = Self::create_resolving_functions(promise, context);
        if let Err(error) = then.call(&thenable.into(), &[resolve.into(), reject.clone().into()], context) {
            reject.call(&JsValue::undefined(), &[error.into_opaque(context)?], context)?;
        }
        Ok(())
    }

    /// Whether looking up the species of `promise` would give `Promise`, and run no script.
    fn has_intrinsic_species(promise: &JsObject, context: &Context) -> bool {
        let constructor = promise.data_property(&CONSTRUCTOR.into()).and_then(JsValue::into_object);
        constructor.filter(|constructor| is_intrinsic(constructor, context)).is_some_and(|constructor| {
            let species = constructor.borrow().shape().lookup(&crate::JsSymbol::species().into());
            let getter =
                species.filter(|slot| slot.attributes.has_get()).map(|slot| constructor.stored(slot.index));
            getter.and_then(JsValue::into_object).is_some_and(|getter| getter.is_native(Self::get_species))
        })
    }

    fn settle(promise: &JsObject<Self>, outcome: Outcome, context: &mut Context) {
        let (reactions, handled) = {
            let mut promise = promise.borrow_mut();
            let promise = promise.data_mut();
            promise.state = outcome.clone().map_or_else(PromiseState::Rejected, PromiseState::Fulfilled);
            (mem::take(&mut promise.reactions), promise.handled)
        };
        if outcome.is_err() && !handled {
            context.host_hooks().promise_rejection_tracker(promise, OperationType::Reject, context);
        }
        reactions.into_iter().for_each(|reaction| reaction.enqueue(outcome.clone(), context));
    }

    fn wait(promise: &JsObject<Self>, waiter: Waiter, context: &mut Context) {
        let reaction = Reaction::new(waiter, context);
        let mut object = promise.borrow_mut();
        let was_handled = mem::replace(&mut object.data_mut().handled, true);
        let outcome = match &object.data().state {
            PromiseState::Fulfilled(value) => Ok(value.clone()),
            PromiseState::Rejected(reason) => Err(reason.clone()),
            PromiseState::Pending => {
                let reactions = &mut object.data_mut().reactions;
                if reactions.is_empty() {
                    reactions.reserve_exact(1);
                }
                return reactions.push(reaction);
            }
        };
        drop(object);
        if outcome.is_err() && !was_handled {
            context.host_hooks().promise_rejection_tracker(promise, OperationType::Handle, context);
        }
        reaction.enqueue(outcome, context);
    }

    /// Suspends the running function until `value` settles. The caller must then yield.
    pub(crate) fn await_value(value: JsValue, context: &mut Context) -> JsResult<()> {
        let suspend = |context: &mut Context| Waiter::Await(GeneratorContext::from_current(context, None));
        if value.is_object() {
            let constructor = context.intrinsics().constructors().promise().constructor();
            let promise = Self::promise_resolve(&constructor, value, context)?.downcast();
            let promise =
                promise.map_err(|_| JsError::from(crate::error::PanicError::new("not a promise")))?;
            Self::wait(&promise, suspend(context), context);
        } else {
            Reaction::new(suspend(context), context).enqueue(Ok(value), context);
        }
        Ok(())
    }

    /// `PromiseResolve`.
    pub(crate) fn promise_resolve(
        constructor: &JsObject,
        value: JsValue,
        context: &mut Context,
    ) -> JsResult<JsObject> {
        if let Some(promise) = value.as_object().filter(JsObject::is::<Self>)
            && promise.get(CONSTRUCTOR, context)?.as_object().as_ref() == Some(constructor)
        {
            return Ok(promise);
        }
        let (promise, derived) = Self::derive(constructor, context)?;
        derived.complete(Ok(value), context).map(|()| promise)
    }

    fn derive(constructor: &JsObject, context: &mut Context) -> JsResult<(JsObject, Derived)> {
        if is_intrinsic(constructor, context) {
            let promise = Self::create(context);
            return Ok((promise.clone().upcast(), Derived::Native(promise)));
        }
        let capability = PromiseCapability::new(constructor, context)?;
        Ok((capability.promise.clone(), Derived::Foreign(Box::new(capability))))
    }

    /// `Promise.prototype.then`, after its arguments are checked.
    pub(crate) fn inner_then(
        promise: &JsObject<Self>,
        on_fulfilled: Option<JsFunction>,
        on_rejected: Option<JsFunction>,
        context: &mut Context,
    ) -> JsResult<JsObject> {
        let species = promise.clone().upcast().species_constructor(StandardConstructors::promise, context)?;
        let (result, derived) = Self::derive(&species, context)?;
        Self::wait(promise, Waiter::Then(on_fulfilled, on_rejected, derived), context);
        Ok(result)
    }

    /// `PerformPromiseThen`.
    pub(crate) fn perform_promise_then(
        promise: &JsObject<Self>,
        on_fulfilled: Option<JsFunction>,
        on_rejected: Option<JsFunction>,
        result: Option<PromiseCapability>,
        context: &mut Context,
    ) {
        let derived = result.map_or(Derived::None, |capability| Derived::Foreign(Box::new(capability)));
        Self::wait(promise, Waiter::Then(on_fulfilled, on_rejected, derived), context);
    }

    /// `CreateResolvingFunctions`. Whichever is called first takes the promise.
    pub(crate) fn create_resolving_functions(
        promise: &JsObject<Self>,
        context: &mut Context,
    ) -> ResolvingFunctions {
        let unresolved = Gc::new(Cell::new(Some(promise.clone())));
        let function = |outcome: fn(JsValue) -> Outcome| {
            let body = NativeFunction::from_copy_closure_with_captures(
                move |_, args, unresolved, context| {
                    if let Some(promise) = unresolved.take() {
                        Self::complete(&promise, outcome(args.get_or_undefined(0).clone()), context)?;
                    }
                    Ok(JsValue::undefined())
                },
                unresolved.clone(),
            );
            FunctionObjectBuilder::new(context.realm(), body).length(1).build()
        };
        ResolvingFunctions { resolve: function(Ok), reject: function(Err) }
    }
}

impl PromiseCapability {
    /// The capability of a new promise, if `constructor` is this realm's `Promise`.
    pub(super) fn intrinsic(constructor: &JsObject, context: &mut Context) -> Option<Self> {
        let promise = is_intrinsic(constructor, context).then(|| Promise::create(context))?;
        Some(Self {
            functions: Promise::create_resolving_functions(&promise, context),
            promise: promise.upcast(),
        })
    }
}
