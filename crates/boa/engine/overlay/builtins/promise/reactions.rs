//! Settling promises and running what waits for them.
//!
//! The order of jobs is the specification's. The functions and promises that it makes along the way
//! are made only where a script or the promise hook could see them.

use std::mem;

use boa_gc::{Finalize, Trace};

use super::{OperationType, Promise, PromiseCapability, PromiseState, ResolvingFunctions};
use crate::{
    Context, JsError, JsObject, JsResult, JsValue,
    builtins::async_generator::AsyncGenerator,
    context::intrinsics::StandardConstructors,
    host::PromiseEvent,
    job::PromiseJob,
    js_error, js_string,
    object::{CONSTRUCTOR, JsFunction, Read},
    vm::{CompletionRecord, coroutine::Suspended},
};

/// A value, or the reason for a rejection.
pub(super) type Outcome = Result<JsValue, JsValue>;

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
    Await(Suspended),
}

/// Something that waits for a promise.
#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Reaction {
    pub(super) waiter: Waiter,
    /// The host's async context from when it began to wait.
    async_context: JsValue,
    /// The promise under which the hook is told of the job, in place of the waiter's own.
    stand_in: Option<JsObject<Promise>>,
}

/// Queues a job for a host that cares for the realm of `callee`, the function that the job will call.
#[cold]
fn enqueue_in_realm_of(callee: Option<JsObject>, job: PromiseJob, context: &mut Context) {
    // A revoked proxy has no realm.
    let realm = callee.and_then(|callee| callee.get_function_realm(context).ok());
    let outer = context.enter_realm(realm.unwrap_or_else(|| context.realm().clone()));
    context.enqueue_job(job.into());
    context.enter_realm(outer);
}

impl Reaction {
    fn new(waiter: Waiter, stand_in: Option<JsObject<Promise>>, context: &Context) -> Self {
        Self { waiter, async_context: context.async_context().clone(), stand_in }
    }

    #[inline(always)]
    fn enqueue(self, outcome: Outcome, context: &mut Context) {
        if context.vm.queues_jobs_by_realm {
            return enqueue_in_realm_of(self.waiter.callee(outcome.is_ok()), self.into_job(outcome), context);
        }
        let job = match self {
            Self { waiter: Waiter::Await(function), async_context, stand_in: None } => {
                PromiseJob::resuming(function, outcome, async_context)
            }
            other => other.into_job(outcome),
        };
        context.enqueue_promise_job(job);
    }

    fn into_job(self, outcome: Outcome) -> PromiseJob {
        let Self { waiter, async_context, stand_in } = self;
        let run = move |context: &mut Context| match stand_in {
            None => waiter.run(outcome, true, context),
            Some(stand_in) => {
                context.report_promise(PromiseEvent::Before, &stand_in);
                waiter.run(outcome, false, context)?;
                Promise::settle(&stand_in, Ok(JsValue::undefined()), context);
                context.report_promise(PromiseEvent::After, &stand_in);
                Ok(())
            }
        };
        PromiseJob::calling(run, async_context)
    }
}

impl Waiter {
    fn callee(&self, is_fulfilled: bool) -> Option<JsObject> {
        match self {
            Self::Await(function) => function.callee(),
            Self::Then(on_fulfilled, on_rejected, _) => {
                let handler = if is_fulfilled { on_fulfilled } else { on_rejected };
                handler.clone().map(JsObject::from)
            }
        }
    }

    /// The hook is told of the job under the derived promise, if there is one and it `is_reported`.
    fn run(self, outcome: Outcome, is_reported: bool, context: &mut Context) -> JsResult<()> {
        let (on_fulfilled, on_rejected, derived) = match self {
            Self::Await(function) => return resume(function, outcome, context),
            Self::Then(on_fulfilled, on_rejected, derived) => (on_fulfilled, on_rejected, derived),
        };
        let report = |event, context: &mut Context| {
            if context.has_promise_hook()
                && is_reported
                && let Some(promise) = derived.promise()
            {
                context.report_promise(event, &promise);
            }
        };
        report(PromiseEvent::Before, context);
        let outcome = match (outcome, on_fulfilled, on_rejected) {
            (Ok(value), Some(handler), _) | (Err(value), _, Some(handler)) => {
                let call = |context: &mut Context| handler.call(&JsValue::undefined(), &[value], context);
                caught(context.working_towards(derived.promise().map(JsObject::upcast), call), context)?
            }
            (outcome, ..) => outcome,
        };
        let result = derived.complete(outcome, context);
        report(PromiseEvent::After, context);
        result
    }
}

/// Fails only with an error that cannot be caught.
pub(super) fn caught(result: JsResult<JsValue>, context: &mut Context) -> JsResult<Outcome> {
    result.map_or_else(|error| error.into_opaque(context).map(Err), |value| Ok(Ok(value)))
}

#[inline(always)]
pub(super) fn resume(function: Suspended, outcome: Outcome, context: &mut Context) -> JsResult<()> {
    let completion = outcome.map_or_else(
        |reason| CompletionRecord::Throw(JsError::from_opaque(reason)),
        CompletionRecord::Normal,
    );
    let coroutine = function.coroutine();
    let generator = coroutine.as_ref().filter(|coroutine| coroutine.is::<AsyncGenerator>()).cloned();
    context.working_towards(coroutine, |context| match generator.map(JsObject::downcast::<AsyncGenerator>) {
        Some(Ok(generator)) => generator.resume(function, completion, context),
        _ => context.resume_as_job(function, completion),
    })
}

impl Derived {
    /// A foreign constructor may have made something else.
    fn promise(&self) -> Option<JsObject<Promise>> {
        match self {
            Self::None => None,
            Self::Native(promise) => Some(promise.clone()),
            Self::Foreign(capability) => capability.promise.clone().downcast().ok(),
        }
    }

    pub(super) fn complete(&self, outcome: Outcome, context: &mut Context) -> JsResult<()> {
        match self {
            Self::None => Ok(()),
            Self::Native(promise) => Promise::complete(promise, outcome, context),
            Self::Foreign(capability) => {
                let function = if outcome.is_ok() { capability.resolve() } else { capability.reject() };
                function
                    .call(&JsValue::undefined(), &[outcome.unwrap_or_else(|reason| reason)], context)
                    .map(drop)
            }
        }
    }
}

pub(super) fn is_intrinsic(constructor: &JsObject, context: &Context) -> bool {
    *constructor == context.intrinsics().constructors().promise().constructor()
}

impl Promise {
    /// A pending promise of the current realm. Only the hook is told of its `parent`.
    pub(crate) fn create(parent: Option<&JsObject<Self>>, context: &mut Context) -> JsObject<Self> {
        let prototype = context.intrinsics().constructors().promise().prototype();
        let promise = JsObject::new(context.root_shape(), prototype, Self::new());
        context.report_promise(PromiseEvent::Init { parent }, &promise);
        promise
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
                let (promise, callee) =
                    (promise.clone(), context.vm.queues_jobs_by_realm.then(|| then.clone()));
                let job = move |context: &mut Context| {
                    context.report_promise(PromiseEvent::Before, &promise);
                    Self::follow(&promise, thenable, &then, context)?;
                    context.report_promise(PromiseEvent::After, &promise);
                    Ok(())
                };
                let job = PromiseJob::calling(job, context.async_context().clone());
                match callee {
                    None => context.enqueue_promise_job(job),
                    callee => enqueue_in_realm_of(callee, job, context),
                }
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
            let waiter = Waiter::Then(None, None, Derived::Native(promise.clone()));
            Self::wait_as(&source, waiter, Self::stand_in(&source, context), context);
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
        context.report_promise(PromiseEvent::Settled, promise);
        if let Err(reason) = &outcome
            && context.vm.is_debugging
        {
            context.report_rejection(promise, reason);
        }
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
        Self::wait_as(promise, waiter, None, context);
    }

    pub(super) fn wait_as(
        promise: &JsObject<Self>,
        waiter: Waiter,
        stand_in: Option<JsObject<Self>>,
        context: &mut Context,
    ) {
        let reaction = Reaction::new(waiter, stand_in, context);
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

    /// Has the running function go on when `value` settles. If there is no error, `suspend` has taken its frame.
    #[inline]
    pub(crate) fn await_value(
        value: JsValue,
        suspend: impl FnOnce(&mut Context) -> Suspended,
        context: &mut Context,
    ) -> JsResult<()> {
        if context.has_promise_hook() {
            return Self::await_with_hook(value, suspend, context);
        }
        if value.is_object() {
            let promise = Self::awaitable(value, None, context)?;
            Self::wait(&promise, Waiter::Await(suspend(context)), context);
        } else {
            Reaction::new(Waiter::Await(suspend(context)), None, context).enqueue(Ok(value), context);
        }
        Ok(())
    }

    /// What awaiting `value` gives after one job, if finding that out runs no script.
    #[inline]
    pub(crate) fn settled_value(value: &JsValue, context: &Context) -> Option<JsValue> {
        let Some(object) = value.object_ref() else { return Some(value.clone()) };
        let Some(promise) = object.downcast_ref::<Self>() else {
            return matches!(object.read_name(&js_string!("then").into()), Read::Missing)
                .then(|| value.clone());
        };
        let PromiseState::Fulfilled(result) = &promise.state else { return None };
        let constructor = object.data_property(&CONSTRUCTOR.into())?;
        is_intrinsic(&*constructor.object_ref()?, context).then(|| result.clone())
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
        let (promise, derived) = Self::derive(constructor, None, context)?;
        derived.complete(Ok(value), context).map(|()| promise)
    }

    pub(super) fn derive(
        constructor: &JsObject,
        parent: Option<&JsObject<Self>>,
        context: &mut Context,
    ) -> JsResult<(JsObject, Derived)> {
        if is_intrinsic(constructor, context) {
            let promise = Self::create(parent, context);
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
        let (result, derived) = Self::derive(&species, Some(promise), context)?;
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
}
