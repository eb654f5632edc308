//! The promises that V8 makes for an `await` while a hook is installed.
//!
//! A value that is not a promise is wrapped in a child of the waiting function's promise. The job that
//! resumes the function is reported under a stand-in, which is a child of what is awaited.

use super::{
    Promise,
    awaiters::promise_of,
    reactions::{Derived, Waiter},
};
use crate::{
    Context, JsObject, JsResult, JsValue,
    object::{CONSTRUCTOR, JsFunction},
    vm::coroutine::Suspended,
};

impl Promise {
    /// [`await_value`](Self::await_value) while a hook is installed.
    #[cold]
    pub(super) fn await_with_hook(
        value: JsValue,
        suspend: impl FnOnce(&mut Context) -> Suspended,
        context: &mut Context,
    ) -> JsResult<()> {
        let promise =
            Self::awaitable(value, context.running_coroutine().and_then(promise_of).as_ref(), context)?;
        let stand_in = Self::stand_in(&promise, context);
        let waiter = Waiter::Await(suspend(context));
        Self::wait_as(&promise, waiter, stand_in, context);
        Ok(())
    }

    /// `PromiseResolve` with this realm's `Promise`. A new promise is a child of `parent`.
    pub(crate) fn awaitable(
        value: JsValue,
        parent: Option<&JsObject<Self>>,
        context: &mut Context,
    ) -> JsResult<JsObject<Self>> {
        if let Some(promise) = value.as_promise_object() {
            let constructor = promise.clone().upcast().get(CONSTRUCTOR, context)?.as_object();
            if constructor == Some(context.intrinsics().constructors().promise().constructor()) {
                return Ok(promise);
            }
        }
        let promise = Self::create(parent, context);
        Self::complete(&promise, Ok(value), context).map(|()| promise)
    }

    /// An `await` whose continuations are functions.
    pub(crate) fn await_with(
        promise: &JsObject<Self>,
        on_fulfilled: JsFunction,
        on_rejected: JsFunction,
        context: &mut Context,
    ) {
        let waiter = Waiter::Then(Some(on_fulfilled), Some(on_rejected), Derived::None);
        Self::wait_as(promise, waiter, Self::stand_in(promise, context), context);
    }

    /// A child of `promise` that only the hook sees, if there is a hook.
    #[inline]
    pub(super) fn stand_in(promise: &JsObject<Self>, context: &mut Context) -> Option<JsObject<Self>> {
        context.has_promise_hook().then(|| Self::create(Some(promise), context))
    }
}
