//! Blocking work in the three forms that Node offers: callback, sync and promise.

use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::host::add_awaiters;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{JsNativeError, NativeFunction};
use coil_loop::JobKind;

use super::exports::build;
use super::signature::{Arguments, Work};
use super::{Context, ContextExt, Exports, FromArg, Function, IntoJs, JsArgs, JsObject, JsResult, JsValue};
use crate::memory::Charge;
use crate::resource::{Kind, OpenResource, Resource};
use crate::{door, permission, simulation};

/// Asynchronous work that has been announced, and where its result goes.
pub struct Completion {
    recipient: Recipient,
    open: OpenResource,
    /// A share of the memory limit, held until the work is done.
    charge: Option<Charge>,
}

enum Recipient {
    /// Gets `(error)`, `(null)` or `(null, value)`.
    Callback(JsObject),
    Promise(JsPromise, ResolvingFunctions),
}

impl Completion {
    fn new(recipient: Recipient, resource: Resource, context: &mut Context) -> Self {
        Self { recipient, open: OpenResource::new(resource.announce(context), context), charge: None }
    }

    /// For the callback form.
    pub fn callback(function: Function, resource: Resource, context: &mut Context) -> Self {
        Self::new(Recipient::Callback(function.0), resource, context)
    }

    /// For the promise form. Also gives the promise to return.
    pub fn promise(resource: Resource, context: &mut Context) -> (Self, JsPromise) {
        let (promise, resolvers) = JsPromise::new_pending(context);
        (Self::new(Recipient::Promise(promise.clone(), resolvers), resource, context), promise)
    }

    /// The work's name in diagnostics, such as `"fs.stat"`.
    pub fn label(&self) -> &'static str {
        self.open.resource().label()
    }

    /// For work that is several requests in Node: ends one, and starts the next from within it.
    pub fn next_step(&self, context: &mut Context) {
        let done = self.open.resource();
        self.open.replace(done.scope(context, |context| done.successor(context).announce(context)));
    }

    fn charged_for(mut self, args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        self.charge = Charge::for_job(args, context)?;
        Ok(self)
    }

    /// Delivers what `outcome` makes, through the door.
    pub fn finish(self, context: &mut Context, outcome: Box<Outcome>) {
        let Self { recipient, open, charge } = self;
        drop(charge);
        match recipient {
            Recipient::Callback(callback) => open.call(&callback, context, |context| {
                Ok(match outcome(context) {
                    Ok(value) if value.is_undefined() => vec![JsValue::null()],
                    Ok(value) => vec![JsValue::null(), value],
                    Err(error) => vec![error.into_opaque(context)?],
                })
            }),
            Recipient::Promise(promise, resolvers) => {
                door::enter(&open.resource(), context, |context| match outcome(context) {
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
    kind: JobKind,
    work: impl FnOnce() -> T + Send + 'static,
    finish: impl FnOnce(T, &mut Context) -> JsResult<JsValue> + 'static,
    completion: Completion,
    context: &Context,
) {
    let name = completion.label();
    expect_job(&completion.open.resource(), context);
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

/// Readies the pool and the diagnostics for the next job that the loop is given, which is `resource`'s.
pub fn expect_job(resource: &Resource, context: &Context) {
    size_pool(context);
    if let Some(probe) = context.core().probe.get() {
        probe.recorder.expect_job(resource.site(), context.event_loop().pool().size());
    }
    simulation::attribute_to(|| resource.clone(), context);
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
    fn start(self, completion: Completion, context: &mut Context);
}

struct Pooled<W>(W);

/// The operation that is one ordinary pool job.
pub fn pooled<T: IntoJs + Send + 'static, W: FnOnce() -> T + Send + 'static>(work: W) -> impl Operation {
    Pooled(work)
}

impl<T: IntoJs + Send + 'static, W: FnOnce() -> T + Send + 'static> Operation for Pooled<W> {
    fn run(self, context: &mut Context) -> JsResult<JsValue> {
        (self.0)().into_js(context)
    }

    fn start(self, completion: Completion, context: &mut Context) {
        submit(JobKind::Ordinary, self.0, IntoJs::into_js, completion, context);
    }
}

impl Exports<'_> {
    /// For the name `fs.stat`, exports `stat(...args, callback)`, `statSync(...args)` and
    /// `statPromise(...args)`. All three throw at once for a wrong argument.
    pub fn job<Shape, const N: usize>(
        &mut self,
        kind: Kind,
        name: &'static str,
        parameters: [&'static str; N],
        work: impl Work<Shape>,
    ) {
        self.operation(kind, name, N, move |args, context| {
            let work: Box<dyn FnOnce() -> _ + Send> =
                Box::new(work.prepare(Arguments::new(None, args, &parameters), context)?);
            Ok(Pooled(work))
        });
    }

    /// As [`job`](Self::job), for work that takes its arguments as a whole or is more than one pool job.
    pub fn operation<O: Operation>(
        &mut self,
        kind: Kind,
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
            let resource = Resource::new(kind, context).labelled(name);
            simulation::name_file(&resource, args, context);
            let completion = Completion::callback(callback, resource, context).charged_for(args, context)?;
            match operation {
                Ok(operation) => operation.start(completion, context),
                Err(denial) => submit(JobKind::Ordinary, || (), |(), _| Err(denial), completion, context),
            }
            Ok(JsValue::undefined())
        });
        let blocking = NativeFunction::from_copy_closure(move |_, args, context| {
            crate::diagnostics::warn_of_sync_io(context);
            prepare(args, context)?.run(context)
        });
        let with_promise = NativeFunction::from_copy_closure(move |_, args, context| {
            let operation = prepare(args, context)?;
            let resource = Resource::new(kind.with_promise(), context).labelled(name);
            simulation::name_file(&resource, args, context);
            let (completion, promise) = Completion::promise(resource, context);
            operation.start(completion.charged_for(args, context)?, context);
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
