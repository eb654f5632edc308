//! Functions and values that the host gives to scripts.

use std::fmt;
use std::sync::Arc;

use coil_core::native::{Completion, Context, JsObject, JsResult, JsString, JsValue, submit};
use coil_core::resource::{Kind, Resource};
use coil_loop::JobKind;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::body::{Body, guarded, result_to_js};
use super::{Class, HostError, Scope, futures};
use crate::convert::{from_arguments, to_js};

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

impl fmt::Debug for Module {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.members.iter().map(|(name, _)| name).collect();
        formatter.debug_tuple("Module").field(&names).finish()
    }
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
        self.function_with(name, move |_, args| body(args))
    }

    /// As [`function`](Self::function), with a [`Scope`] through which it can use the runtime.
    pub fn function_with<A, R>(
        self,
        name: &str,
        body: impl Fn(&mut Scope<'_>, A) -> Result<R, HostError> + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + 'static,
        R: Serialize + 'static,
    {
        self.with_function(name, move |args, context| {
            result_to_js(Ok(Scope::run(context, |scope| body(scope, args))?), context)
        })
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
    /// The runtime's loop polls the future, and any thread can wake it. It may use the timers,
    /// sockets and tasks of the `tokio` runtime in which the runtime was built or spawned.
    pub fn future<A, R, F>(self, name: &str, body: impl Fn(A) -> F + Send + Sync + 'static) -> Self
    where
        A: DeserializeOwned + 'static,
        R: Serialize + 'static,
        F: Future<Output = Result<R, HostError>> + 'static,
    {
        self.future_with(name, move |_, args| body(args))
    }

    /// As [`future`](Self::future), with a [`Scope`] to use until the future is made.
    pub fn future_with<A, R, F>(
        self,
        name: &str,
        body: impl Fn(&mut Scope<'_>, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + 'static,
        R: Serialize + 'static,
        F: Future<Output = Result<R, HostError>> + 'static,
    {
        self.with_function(name, move |args, context| futures::start(context, |scope| body(scope, args)))
    }

    /// Adds a class, under its own name.
    pub fn class<T: 'static>(mut self, class: Class<T>) -> Self {
        let name = class.name.clone();
        self.members.push((name, Arc::new(move |_, context| Ok(class.constructor_in(context).into()))));
        self
    }

    fn with_function<A: DeserializeOwned>(
        mut self,
        name: &str,
        body: impl Fn(A, &mut Context) -> JsResult<JsValue> + Send + Sync + 'static,
    ) -> Self {
        let body = Body::new(move |_, args, context| body(from_arguments(args, context)?, context));
        self.members
            .push((name.into(), Arc::new(move |name, context| Ok(body.function(name, context).into()))));
        self
    }

    pub(crate) fn assign_to(&self, target: &JsObject, context: &mut Context) -> JsResult<()> {
        for (name, create) in &self.members {
            target.create_data_property_or_throw(JsString::from(&**name), create(name, context)?, context)?;
        }
        Ok(())
    }
}
