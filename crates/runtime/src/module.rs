//! Functions and values that the host gives to scripts.

use std::any::TypeId;
use std::cell::{OnceCell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Poll, Waker};

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsArray;
use boa_engine::{Finalize, JsNativeError, NativeFunction, Trace};
use coil_core::door::WakeUp;
use coil_core::native::{
    Completion, Context, ContextExt, JsError, JsObject, JsResult, JsString, JsValue, submit,
};
use coil_core::panics;
use coil_core::resource::{Kind, Resource};
use coil_loop::{JobKind, Receiver, Sender};
use serde::Serialize;
use serde::de::DeserializeOwned;
use slab::Slab;

use super::convert::{from_js, to_js};

/// The error of a host function. The script sees an `Error` with its text as the message.
/// `?` and `.into()` make one from any error or string.
pub type HostError = Box<dyn std::error::Error + Send + Sync>;

type Create = Arc<dyn Fn(&str, &mut Context) -> JsResult<JsValue> + Send + Sync>;

/// A set of Rust functions and values, for [`Builder::module`](crate::Builder::module) or
/// [`Builder::globals`](crate::Builder::globals). A clone shares the functions.
///
/// A function takes its arguments as one tuple: `()`, `(a,)`, `(a, b)` and so on. An argument of the
/// wrong type is a `TypeError` in the script, and a panic is an `Error`.
///
/// ```
/// use coiljs::{Module, Runtime};
///
/// let host = Module::new()
///     .value("version", 3)
///     .function("add", |(a, b): (f64, f64)| Ok(a + b))
///     .blocking("size", |(path,): (String,)| Ok(std::fs::metadata(path)?.len()))
///     .future("greet", |(name,): (String,)| async move { Ok(format!("hello, {name}")) });
/// let mut runtime = Runtime::builder().module("host", host).build()?;
///
/// assert_eq!(runtime.eval::<f64>("require('host').add(2, 3)")?, 5.0);
/// assert_eq!(runtime.eval::<String>("require('host').greet('Ada')")?, "hello, Ada");
/// # Ok::<(), coiljs::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Module {
    members: Vec<(String, Create)>,
}

impl Module {
    /// A module with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a copy of `value`.
    pub fn value(mut self, name: &str, value: impl Serialize + Send + Sync + 'static) -> Self {
        self.members.push((name.into(), Arc::new(move |_, context| Ok(to_js(&value, context)?))));
        self
    }

    /// Adds a function that runs on the runtime's thread, which waits for it.
    pub fn function<A, R>(
        self,
        name: &str,
        body: impl Fn(A) -> Result<R, HostError> + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + 'static,
        R: Serialize + 'static,
    {
        self.with_function(name, move |args, context| result_to_js(guarded(|| body(args)), context))
    }

    /// Adds a function that runs on the thread pool. The script gets a promise.
    pub fn blocking<A, R>(
        self,
        name: &str,
        body: impl Fn(A) -> Result<R, HostError> + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + Send + 'static,
        R: Serialize + Send + 'static,
    {
        let body = Arc::new(body);
        self.with_function(name, move |args, context| {
            let (body, (completion, promise)) = (
                body.clone(),
                Completion::promise(
                    Resource::new(Kind::HostCall, context).labelled("host.blocking"),
                    context,
                ),
            );
            let work = move || guarded(|| body(args));
            submit(JobKind::Ordinary, work, result_to_js, completion, context);
            Ok(promise.into())
        })
    }

    /// Adds a function that returns a future. The script gets a promise.
    ///
    /// The runtime's loop polls the future, and any thread can wake it. To use `tokio`'s timers or
    /// sockets, spawn the work on a `tokio` handle and await the task here.
    pub fn future<A, R, F>(self, name: &str, body: impl Fn(A) -> F + Send + Sync + 'static) -> Self
    where
        A: DeserializeOwned + 'static,
        R: Serialize + 'static,
        F: Future<Output = Result<R, HostError>> + 'static,
    {
        self.with_function(name, move |args, context| {
            let mut future = Box::pin(guarded(|| Ok(body(args))).map_err(host_error)?);
            let (completion, promise) =
                Completion::promise(Resource::new(Kind::HostCall, context).labelled("host.future"), context);
            let poll = move |waker: &Waker| {
                let polled =
                    guarded(|| Ok(Pin::as_mut(&mut future).poll(&mut std::task::Context::from_waker(waker))));
                let Poll::Ready(result) = polled.unwrap_or_else(|panic| Poll::Ready(Err(panic))) else {
                    return None;
                };
                Some(Box::new(move |context: &mut Context| result_to_js(result, context)) as Outcome)
            };
            start_task(Box::new(poll), completion, context);
            Ok(promise.into())
        })
    }

    fn with_function<A: DeserializeOwned>(
        mut self,
        name: &str,
        body: impl Fn(A, &mut Context) -> JsResult<JsValue> + Send + Sync + 'static,
    ) -> Self {
        let body = Body(Arc::new(move |args: &[JsValue], context: &mut Context| {
            let args = JsArray::from_iter(args.iter().cloned(), context);
            body(from_js(args.into(), context)?, context)
        }));
        let create = move |name: &str, context: &mut Context| {
            let call = NativeFunction::from_copy_closure_with_captures(
                |_, args, body, context| body.0(args, context),
                body.clone(),
            );
            Ok(FunctionObjectBuilder::new(context.realm(), call).name(name).build().into())
        };
        self.members.push((name.into(), Arc::new(create)));
        self
    }

    pub(super) fn assign_to(&self, target: &JsObject, context: &mut Context) -> JsResult<()> {
        for (name, create) in &self.members {
            target.create_data_property_or_throw(JsString::from(&**name), create(name, context)?, context)?;
        }
        Ok(())
    }
}

type BodyFn = dyn Fn(&[JsValue], &mut Context) -> JsResult<JsValue> + Send + Sync;

/// It is `Send`, so it can hold no JavaScript value for the collector to trace.
#[derive(Clone, Finalize, Trace)]
struct Body(#[unsafe_ignore_trace] Arc<BodyFn>);

fn guarded<T>(body: impl FnOnce() -> Result<T, HostError>) -> Result<T, HostError> {
    catch_unwind(AssertUnwindSafe(body))
        .unwrap_or_else(|panic| Err(format!("a host function panicked: {}", panics::message(&*panic)).into()))
}

fn host_error(error: HostError) -> JsError {
    JsNativeError::error().with_message(error.to_string()).into()
}

fn result_to_js<R: Serialize + 'static>(
    result: Result<R, HostError>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let value = result.map_err(host_error)?;
    Ok(if TypeId::of::<R>() == TypeId::of::<()>() { JsValue::undefined() } else { to_js(&value, context)? })
}

type Outcome = Box<dyn FnOnce(&mut Context) -> JsResult<JsValue>>;
type PollFn = Box<dyn FnMut(&Waker) -> Option<Outcome>>;

struct Task {
    poll: PollFn,
    waker: Waker,
    completion: Completion,
    _keeps_loop_alive: coil_loop::Handle,
}

#[derive(Default)]
struct Tasks {
    waiting: RefCell<Slab<Task>>,
    wake_ups: OnceCell<(Sender<u64>, Receiver<Context>)>,
}

fn start_task(poll: PollFn, completion: Completion, context: &mut Context) {
    let tasks: Rc<Tasks> = context.state();
    let (sender, _) = tasks.wake_ups.get_or_init(|| context.event_loop().channel(poll_task));
    let mut waiting = tasks.waiting.borrow_mut();
    let waker = Waker::from(Arc::new(WakeUp(waiting.vacant_key() as u64, sender.clone())));
    waker.wake_by_ref();
    waiting.insert(Task {
        poll,
        waker,
        completion,
        _keeps_loop_alive: context.event_loop().handle(Kind::HostCall.class_name()),
    });
}

/// A late wake-up may reach the task that took over the slot, which is only a spare poll.
fn poll_task(slot: u64, context: &mut Context) {
    let tasks: Rc<Tasks> = context.state();
    let outcome = tasks.waiting.borrow_mut().get_mut(slot as usize).and_then(|task| (task.poll)(&task.waker));
    if let Some(outcome) = outcome {
        let task = tasks.waiting.borrow_mut().remove(slot as usize);
        task.completion.finish(context, outcome);
    }
}
