//! The entry type.

use std::any::TypeId;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use boa_engine::NativeFunction;
use boa_engine::builtins::promise::PromiseState;
use boa_engine::host::{Origin, compile_script};
use boa_engine::object::builtins::JsPromise;
use coil_core::door::uncaught::thrown_value;
use coil_core::halt::{self, Halt, is_halted};
use coil_core::instance::Instance;
use coil_core::limits::Deadline;
use coil_core::native::{Context, ContextExt, FromArg, JsError, JsObject, JsString, JsValue};
use coil_core::resource::Resource;
use coil_core::{door, panics};
use coil_diagnostics::Metrics;
use coil_loader::Entry;
use coil_loop::Wait;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::convert::{ConvertError, from_js, to_js};
use super::handle::Posted;
use super::{Builder, Error, Exception, Handle, Value};

/// A JavaScript engine with Node's modules and an event loop.
///
/// It stays on the thread that made it; a [`Handle`] reaches it from others. Dropping it closes its
/// sockets, files and workers, and waits for nothing.
///
/// # Results
/// A method that returns a `T` deserialises it with serde. If JavaScript gives a promise, the loop
/// runs until that settles. Ask for a [`Value`] to get the promise itself, or for `()` to ignore
/// the result.
pub struct Runtime {
    pub(crate) instance: Instance,
    pub(super) posted: Arc<Posted>,
    pub(super) call_time_limit: Option<Duration>,
}

impl Runtime {
    /// A runtime with the default settings of [`Builder`].
    pub fn new() -> Result<Self, Error> {
        Self::builder().build()
    }

    /// Starts setting a runtime up.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Runs `source` as a script, and returns the value of its last statement.
    /// It has `require` and `import()`, which resolve from the working directory.
    pub fn eval<T: DeserializeOwned + 'static>(&mut self, source: &str) -> Result<T, Error> {
        self.result_of(|context| {
            coil_loader::expose_require(context)?;
            let path = context.process().cwd().join("[eval]");
            Ok(compile_script(source, &Origin::of_file(path), context)
                .map_err(JsError::from)?
                .evaluate(context)?)
        })
    }

    /// Imports a file, an npm package or a `node:` module, and returns its namespace.
    /// What a CommonJS module exports is also its `default`.
    pub fn import(&mut self, specifier: &str) -> Result<Value, Error> {
        self.limited(|runtime| {
            let promise = runtime
                .enter(|context| Ok(watched(coil_loader::import(specifier, context).into(), context)?))?;
            runtime.settle(promise)
        })
    }

    /// Loads a module as `require` does, and returns its exports.
    pub fn require(&mut self, specifier: &str) -> Result<Value, Error> {
        self.result_of(|context| Ok(coil_loader::require(specifier, context)?))
    }

    /// `globalThis`.
    pub fn global(&mut self) -> Value {
        let context = &mut self.instance.context;
        Value::new(context.global_object().into(), context)
    }

    /// Reads a property.
    pub fn get<T: DeserializeOwned + 'static>(&mut self, object: &Value, name: &str) -> Result<T, Error> {
        self.result_of(|context| Ok(to_object(object, context)?.get(JsString::from(name), context)?))
    }

    /// Writes a property.
    pub fn set(&mut self, object: &Value, name: &str, value: impl Serialize) -> Result<(), Error> {
        self.result_of(|context| {
            Ok(to_object(object, context)?
                .set(JsString::from(name), to_js(&value, context)?, true, context)?
                .into())
        })
    }

    /// Calls a function. `args` is a tuple, an array or a `Vec`: `()`, `("a",)`, `("a", 2)`.
    pub fn call<T: DeserializeOwned + 'static>(
        &mut self,
        function: &Value,
        args: impl Serialize,
    ) -> Result<T, Error> {
        self.result_of(|context| {
            apply(&to_js(function, context)?, "the value", &JsValue::undefined(), &args, context)
        })
    }

    /// Calls a method of an object, or a function that a module exports.
    pub fn call_method<T: DeserializeOwned + 'static>(
        &mut self,
        object: &Value,
        name: &str,
        args: impl Serialize,
    ) -> Result<T, Error> {
        self.result_of(|context| {
            let object = to_object(object, context)?;
            apply(&object.get(JsString::from(name), context)?, name, &object.into(), &args, context)
        })
    }

    /// Deserialises a value. If it is a promise, the loop first runs until it settles, whatever `T` is.
    pub fn resolve<T: DeserializeOwned>(&mut self, value: &Value) -> Result<T, Error> {
        self.limited(|runtime| {
            let value = runtime.enter(|context| Ok(watched(to_js(value, context)?, context)?))?;
            runtime.settle(value)
        })
    }

    /// Runs a file as a program, as the command does, and returns its exit code.
    /// The runtime has then ended.
    pub fn run_file(&mut self, path: impl AsRef<Path>) -> Result<i32, Error> {
        let entry = Entry::File(self.instance.context.process().cwd().join(path));
        self.limited(|runtime| {
            match coil_node::run_program(&mut runtime.instance, |context| {
                coil_loader::run_main(&entry, context)
            }) {
                Halt::Exit(code) => Ok(code),
                other => Err(Error::from_halt(other, &mut runtime.instance.context)),
            }
        })
    }

    /// Does all that the command does with the builder's [flags](Builder::flags) and
    /// [arguments](Builder::args): runs the program, prints why it failed if it did, and returns the exit code.
    pub fn run_main(&mut self) -> i32 {
        super::program::run(&mut self.instance)
    }

    /// Runs the loop until it has nothing left to do. The runtime can still be used afterwards.
    pub fn run(&mut self) -> Result<(), Error> {
        self.limited(|runtime| {
            while runtime.step(Wait::ForWork)? {}
            Ok(())
        })
    }

    /// Runs one turn of the loop, which sleeps for up to `max_wait` if nothing is ready.
    /// True if the loop has more to do.
    pub fn turn(&mut self, max_wait: Duration) -> Result<bool, Error> {
        self.limited(|runtime| runtime.step(Wait::AtMost(max_wait)))
    }

    /// A handle for other threads. Its work runs while this thread turns the loop.
    pub fn handle(&self) -> Handle {
        Handle {
            remote: self.instance.context.core().remote.clone(),
            posted: Arc::downgrade(&self.posted),
            owner: None,
        }
    }

    /// Changes [`Builder::call_time_limit`].
    pub fn set_call_time_limit(&mut self, limit: Option<Duration>) {
        self.call_time_limit = limit;
    }

    /// The loop's figures. They count from the first call of this, unless [`Builder::metrics`] started them.
    pub fn metrics(&mut self) -> Result<Metrics, Error> {
        Ok(coil_core::diagnostics::probe(&self.instance.context)
            .map_err(Error::from_setup)?
            .recorder
            .metrics())
    }

    /// The life of a spawned runtime.
    pub(super) fn serve(mut self) {
        let _alive = self.instance.context.event_loop().handle("Handle");
        while self.contained(|runtime| runtime.step(Wait::ForWork)).is_ok() {}
    }

    fn result_of<T: DeserializeOwned + 'static>(
        &mut self,
        body: impl FnOnce(&mut Context) -> Result<JsValue, ConvertError>,
    ) -> Result<T, Error> {
        self.limited(|runtime| {
            if TypeId::of::<T>() == TypeId::of::<Value>() {
                return runtime.enter(|context| from_js(body(context)?, context));
            }
            let value = runtime.enter(|context| Ok(watched(body(context)?, context)?))?;
            runtime.settle(value)
        })
    }

    fn settle<T: DeserializeOwned>(&mut self, value: JsValue) -> Result<T, Error> {
        let promise = value.as_promise();
        let state = || promise.as_ref().map_or(PromiseState::Fulfilled(value.clone()), JsPromise::state);
        while state() == PromiseState::Pending && self.step(Wait::ForWork)? {}
        match state() {
            PromiseState::Pending => Err(Error::Unsettled),
            PromiseState::Fulfilled(value) => self.enter(|context| from_js(value, context)),
            PromiseState::Rejected(reason) => self.enter(|_| Err(JsError::from_opaque(reason).into())),
        }
    }

    /// Goes through the door. What `body` throws is the host's to handle, not `uncaughtException`'s.
    fn enter<T>(&mut self, body: impl FnOnce(&mut Context) -> Result<T, ConvertError>) -> Result<T, Error> {
        let result = door::enter(&Resource::root("host"), &mut self.instance.context, |context| {
            context.poll_interrupt()?;
            Ok(body(context).map_err(|error| match error {
                ConvertError::Mismatch(message) => Error::Conversion(message),
                ConvertError::Thrown(_) if is_halted(context) => Error::Stopped,
                ConvertError::Thrown(error) => {
                    Error::Thrown(Exception::new(&thrown_value(error, context), context))
                }
            }))
        });
        self.check_running()?;
        result.unwrap_or(Err(Error::Stopped))
    }

    fn step(&mut self, wait: Wait) -> Result<bool, Error> {
        self.check_running()?;
        let event_loop = self.instance.context.event_loop().clone();
        let is_first = event_loop.metrics().started_at.is_none();
        if is_first {
            event_loop.start(&mut self.instance.context);
        }
        // The first timers may have settled what the caller is waiting for.
        let wait = if is_first || !self.posted.is_empty() { Wait::AtMost(Duration::ZERO) } else { wait };
        event_loop.turn(wait, &mut self.instance.context)?;
        self.posted.clone().run(self);
        self.check_running()?;
        Ok(event_loop.is_alive() || !self.posted.is_empty())
    }

    fn check_running(&mut self) -> Result<(), Error> {
        let context = &mut self.instance.context;
        let halt = context.core().halt.borrow().clone();
        halt.map_or(Ok(()), |halt| Err(Error::from_halt(halt, context)))
    }

    fn contained<T>(&mut self, call: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        panics::contain(self, |runtime| &mut runtime.instance.context, call)
            .unwrap_or_else(|ending| Err(Error::from_halt(ending, &mut self.instance.context)))
    }

    /// Runs `call` under the limit for one call.
    fn limited<T>(&mut self, call: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let deadline = self
            .call_time_limit
            .map(|limit| Deadline::for_call(limit, &self.instance.context))
            .transpose()?;
        let result = self.contained(call);
        if deadline.is_some() {
            drop(deadline);
            halt::recover_from_call_limit(&mut self.instance.context);
        }
        result
    }
}

fn to_object(value: &Value, context: &mut Context) -> Result<JsObject, ConvertError> {
    Ok(to_js(value, context)?.to_object(context)?)
}

fn apply(
    function: &JsValue,
    name: &str,
    this: &JsValue,
    args: &impl Serialize,
    context: &mut Context,
) -> Result<JsValue, ConvertError> {
    let function =
        function.as_callable().ok_or_else(|| ConvertError::Mismatch(format!("{name} is not a function")))?;
    let args = Option::<Vec<JsValue>>::from_arg(&to_js(args, context)?, "args", context).map_err(|_| {
        ConvertError::Mismatch("arguments must be a tuple, such as (\"a\",), or a list".into())
    })?;
    Ok(function.call(this, &args.unwrap_or_default(), context)?)
}

/// Gives a promise a handler, since the host is about to take its rejection.
fn watched(value: JsValue, context: &mut Context) -> Result<JsValue, JsError> {
    if let Some(promise) = value.as_promise() {
        let ignore = NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined()));
        promise.catch(ignore.to_js_function(context.realm()), context)?;
    }
    Ok(value)
}
