//! Work that waits without holding the context.
//!
//! It is a chain of steps. Each is given the context, and between two of them is a future that has none.

use std::{cell::RefCell, fmt, pin::Pin};

use crate::{
    Context, JsResult, JsValue, Module,
    module::{ModuleRequest, Referrer},
    object::builtins::JsPromise,
    realm::Realm,
};

/// A future that borrows nothing.
pub type Wait<T> = Pin<Box<dyn Future<Output = T>>>;

type Step<T> = Box<dyn FnOnce(&mut Context) -> JsResult<Progress<T>>>;

/// How far some work has got.
#[must_use]
pub enum Progress<T> {
    /// It has its result.
    Ready(T),
    /// The future ends in its next step.
    Waiting(Wait<Step<T>>),
}

impl<T> fmt::Debug for Progress<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if matches!(self, Self::Ready(_)) { "Ready" } else { "Waiting" })
    }
}

impl<T: 'static> Progress<T> {
    /// Waits for `future`, and goes on with `next`.
    pub fn after<U: 'static>(
        future: impl Future<Output = U> + 'static,
        next: impl FnOnce(U, &mut Context) -> JsResult<Self> + 'static,
    ) -> Self {
        Self::Waiting(Box::pin(async move {
            let output = future.await;
            Box::new(move |context: &mut Context| next(output, context)) as Step<T>
        }))
    }

    /// Gives the result to `next`, at once if it is ready. An error passes `next` by.
    pub fn and_then<U: 'static>(
        self,
        context: &mut Context,
        next: impl FnOnce(T, &mut Context) -> JsResult<Progress<U>> + 'static,
    ) -> JsResult<Progress<U>> {
        Self::finally(Ok(self), context, move |result, context| next(result?, context))
    }

    /// As [`and_then`](Self::and_then), for a last step that does not wait.
    pub fn map<U: 'static>(
        self,
        context: &mut Context,
        last: impl FnOnce(T, &mut Context) -> JsResult<U> + 'static,
    ) -> JsResult<Progress<U>> {
        self.and_then(context, move |value, context| last(value, context).map(Progress::Ready))
    }

    /// Gives `next` the result of `work`, or the error of whichever step failed.
    fn finally<U: 'static>(
        work: JsResult<Self>,
        context: &mut Context,
        next: impl FnOnce(JsResult<T>, &mut Context) -> JsResult<Progress<U>> + 'static,
    ) -> JsResult<Progress<U>> {
        match work {
            Ok(Self::Ready(value)) => next(Ok(value), context),
            Err(error) => next(Err(error), context),
            Ok(Self::Waiting(wait)) => {
                Ok(Progress::after(wait, move |step, context| Self::finally(step(context), context, next)))
            }
        }
    }
}

/// A job that may wait, and then goes on as another job.
pub struct NativeAsyncJob {
    step: Step<()>,
    /// The realm in which every step runs.
    realm: Option<Realm>,
}

impl fmt::Debug for NativeAsyncJob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NativeAsyncJob").finish_non_exhaustive()
    }
}

impl NativeAsyncJob {
    /// A job that starts with `step`.
    pub fn new(step: impl FnOnce(&mut Context) -> JsResult<Progress<()>> + 'static) -> Self {
        Self { step: Box::new(step), realm: None }
    }

    /// A job that waits for `future`, and ends with `last`.
    pub(crate) fn after<T: 'static>(
        future: impl Future<Output = T> + 'static,
        last: impl FnOnce(T, &mut Context) -> JsResult<()> + 'static,
    ) -> Self {
        Self::new(|_| {
            Ok(Progress::after(future, |output, context| last(output, context).map(Progress::Ready)))
        })
    }

    /// A job of the current realm that asks the host for a module, and gives the answer to `finish`.
    pub(crate) fn load(
        referrer: Referrer,
        request: ModuleRequest,
        context: &Context,
        finish: impl FnOnce(JsResult<Module>, &mut Context) -> JsResult<()> + 'static,
    ) -> Self {
        let job = Self::new(|context| {
            let loading = context.module_loader().load_imported_module(referrer, request, context);
            Progress::finally(loading, context, |loaded, context| {
                finish(loaded, context).map(Progress::Ready)
            })
        });
        Self { realm: Some(context.realm().clone()), ..job }
    }

    /// Runs the job until it ends or has to wait. In the second case the future ends in the rest of the job.
    pub fn call(self, context: &mut Context) -> JsResult<Option<Wait<Self>>> {
        let Self { step, realm } = self;
        let outer = realm.clone().map(|realm| context.enter_realm(realm));
        let progress = step(context);
        if let Some(outer) = outer {
            context.enter_realm(outer);
        }
        Ok(match progress? {
            Progress::Ready(()) => None,
            Progress::Waiting(wait) => Some(Box::pin(async move { Self { step: wait.await, realm } })),
        })
    }

    /// For an executor that has the context for as long as its jobs last.
    pub(super) async fn run_to_end(mut self, context: &RefCell<&mut Context>) -> JsResult<()> {
        loop {
            let Some(wait) = self.call(&mut context.borrow_mut())? else { return Ok(()) };
            self = wait.await;
        }
    }
}

impl JsPromise {
    /// A promise of the result of `work`, which starts in a job.
    pub fn from_job(
        work: impl FnOnce(&mut Context) -> JsResult<Progress<JsValue>> + 'static,
        context: &mut Context,
    ) -> Self {
        let (promise, settle) = Self::new_pending(context);
        let job = NativeAsyncJob::new(move |context| {
            Progress::finally(work(context), context, move |result, context| {
                let (function, value) = match result {
                    Ok(value) => (&settle.resolve, value),
                    Err(error) => (&settle.reject, error.into_opaque(context)?),
                };
                function.call(&JsValue::undefined(), &[value], context).map(|_| Progress::Ready(()))
            })
        });
        context.enqueue_job(job.into());
        promise
    }
}
