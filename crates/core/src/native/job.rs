//! Blocking work in the three forms that Node offers: callback, sync and promise.

use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::host::add_awaiters;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{JsNativeError, NativeFunction};
use coil_loop::JobKind;

use super::exports::build;
use super::signature::{Arguments, Work};
use super::{
    Callback, Context, ContextExt, Exports, FromArg, Function, IntoJs, JsArgs, JsResult, JsValue, Origin,
};
use crate::memory::Charge;
use crate::{door, permission};

/// Where the result of asynchronous work goes.
pub enum Completion {
    /// Gets `(error)`, `(null)` or `(null, value)`.
    Callback(Callback),
    /// Is resolved or rejected.
    Promise(JsPromise, ResolvingFunctions, Origin),
    /// Holds a share of the memory limit until the work is done.
    Charged(Box<Self>, Charge),
}

impl Completion {
    /// For the callback form.
    pub fn callback(function: Function, name: &'static str, context: &Context) -> Self {
        Self::Callback(Callback::new(function.0, name, context))
    }

    /// For the promise form. Also gives the promise to return.
    pub fn promise(name: &'static str, context: &mut Context) -> (Self, JsPromise) {
        let (promise, resolvers) = JsPromise::new_pending(context);
        (Self::Promise(promise.clone(), resolvers, Origin::capture(name, context)), promise)
    }

    fn origin(&self) -> &Origin {
        match self {
            Self::Callback(callback) => callback.origin(),
            Self::Promise(.., origin) => origin,
            Self::Charged(inner, _) => inner.origin(),
        }
    }

    fn charged_for(self, args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        Ok(match Charge::for_job(args, context)? {
            Some(charge) => Self::Charged(Box::new(self), charge),
            None => self,
        })
    }

    /// Delivers what `outcome` makes, through the door.
    pub fn finish(self, context: &mut Context, outcome: Box<Outcome>) {
        match self {
            Self::Charged(inner, charge) => {
                drop(charge);
                inner.finish(context, outcome);
            }
            Self::Callback(callback) => callback.call_with(context, |context| {
                Ok(match outcome(context) {
                    Ok(value) if value.is_undefined() => vec![JsValue::null()],
                    Ok(value) => vec![JsValue::null(), value],
                    Err(error) => vec![error.into_opaque(context)?],
                })
            }),
            Self::Promise(promise, resolvers, origin) => {
                door::enter(&origin, context, |context| match outcome(context) {
                    Ok(value) => resolvers.resolve.call(&JsValue::undefined(), &[value], context),
                    Err(error) => {
                        let error = error.into_opaque(context)?;
                        add_awaiters(&error, &promise.into(), context);
                        resolvers.reject.call(&JsValue::undefined(), &[error], context)
                    }
                });
            }
        }
    }
}

type Outcome = dyn FnOnce(&mut Context) -> JsResult<JsValue>;

/// Runs `work` on the pool. In the poll phase, `finish` turns its result into what `completion`
/// gets, and may touch JavaScript values, as a read does to fill the caller's buffer.
pub fn submit<T: Send + 'static>(
    name: &'static str,
    kind: JobKind,
    work: impl FnOnce() -> T + Send + 'static,
    finish: impl FnOnce(T, &mut Context) -> JsResult<JsValue> + 'static,
    completion: Completion,
    context: &Context,
) {
    size_pool(context);
    if let Some(probe) = context.core().probe.get() {
        probe.recorder.expect_job(completion.origin().site(), context.event_loop().pool().size());
    }
    let allowance = context.allowance();
    let work = move || {
        let _memory = allowance.enforce();
        work()
    };
    context.event_loop().submit(name, kind, work, move |result, context| {
        let panicked = move |_| JsNativeError::error().with_message(format!("{name} panicked"));
        completion.finish(context, Box::new(move |context| finish(result.map_err(panicked)?, context)));
    });
}

/// Scripts set `UV_THREADPOOL_SIZE` themselves, so it is read as late as possible.
pub fn size_pool(context: &Context) {
    let pool = context.event_loop().pool();
    if !pool.is_started()
        && !context.settings().is_pool_sized
        && let Some(size) = context.process().env.get("UV_THREADPOOL_SIZE")
    {
        pool.set_size(size.trim().parse::<i64>().map_or(1, |size| size.try_into().unwrap_or(usize::MAX)));
    }
}

/// Work whose arguments have been checked, ready for any of the three forms.
pub trait Operation: 'static {
    /// Does the work now, on this thread.
    fn run(self, context: &mut Context) -> JsResult<JsValue>;

    /// Starts the work, and tells `completion` of its end.
    fn start(self, name: &'static str, completion: Completion, context: &mut Context);
}

struct Pooled<W> {
    kind: JobKind,
    work: W,
}

/// The operation that is one ordinary pool job.
pub fn pooled<T: IntoJs + Send + 'static, W: FnOnce() -> T + Send + 'static>(work: W) -> impl Operation {
    Pooled { kind: JobKind::Ordinary, work }
}

impl<T: IntoJs + Send + 'static, W: FnOnce() -> T + Send + 'static> Operation for Pooled<W> {
    fn run(self, context: &mut Context) -> JsResult<JsValue> {
        (self.work)().into_js(context)
    }

    fn start(self, name: &'static str, completion: Completion, context: &mut Context) {
        submit(name, self.kind, self.work, IntoJs::into_js, completion, context);
    }
}

impl Exports<'_> {
    /// For the name `fs.stat`, exports `stat(...args, callback)`, `statSync(...args)` and
    /// `statPromise(...args)`. All three throw at once for a wrong argument.
    pub fn job<Shape, const N: usize>(
        &mut self,
        name: &'static str,
        parameters: [&'static str; N],
        work: impl Work<Shape>,
    ) {
        self.job_of_kind(JobKind::Ordinary, name, parameters, work);
    }

    pub(crate) fn job_of_kind<Shape, const N: usize>(
        &mut self,
        kind: JobKind,
        name: &'static str,
        parameters: [&'static str; N],
        work: impl Work<Shape>,
    ) {
        self.operation(name, N, move |args, context| {
            let work: Box<dyn FnOnce() -> _ + Send> =
                Box::new(work.prepare(Arguments::new(None, args, &parameters), context)?);
            Ok(Pooled { kind, work })
        });
    }

    /// As [`job`](Self::job), for work that takes its arguments as a whole or is more than one pool job.
    pub fn operation<O: Operation>(
        &mut self,
        name: &'static str,
        length: usize,
        prepare: impl Fn(&[JsValue], &mut Context) -> JsResult<O> + Copy + 'static,
    ) {
        let with_callback = NativeFunction::from_copy_closure(move |_, args, context| {
            // Optional arguments before the callback may be left out, and wrappers add `undefined` after it.
            let at = args.iter().rposition(JsValue::is_callable);
            let operation = match prepare(&args[..at.unwrap_or(args.len())], context) {
                Err(error) if !permission::is_denial_for_callback(&error, name, context) => {
                    return Err(error);
                }
                operation => operation,
            };
            let callback = Function::from_arg(args.get_or_undefined(at.unwrap_or(length)), "cb", context)?;
            let completion = Completion::callback(callback, name, context).charged_for(args, context)?;
            match operation {
                Ok(operation) => operation.start(name, completion, context),
                Err(denial) => {
                    submit(name, JobKind::Ordinary, || (), |(), _| Err(denial), completion, context)
                }
            }
            Ok(JsValue::undefined())
        });
        let blocking = NativeFunction::from_copy_closure(move |_, args, context| {
            crate::diagnostics::warn_of_sync_io(context);
            prepare(args, context)?.run(context)
        });
        let with_promise = NativeFunction::from_copy_closure(move |_, args, context| {
            let operation = prepare(args, context)?;
            let (completion, promise) = Completion::promise(name, context);
            operation.start(name, completion.charged_for(args, context)?, context);
            Ok(promise.into())
        });
        self.export_forms(name, length, [("", with_callback), ("Sync", blocking), ("Promise", with_promise)]);
    }

    fn export_forms(&mut self, name: &str, length: usize, forms: [(&str, NativeFunction); 3]) {
        let stem = name.rsplit('.').next().unwrap_or(name);
        for (suffix, body) in forms {
            let name = format!("{stem}{suffix}");
            let function = build(&name, length + usize::from(suffix.is_empty()), body, self.context);
            self.value(&name, function);
        }
    }
}
