//! The entry type.

use std::any::TypeId;
use std::fmt;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use boa_engine::host::{Origin, compile_script};
use coil_core::halt::{self, Halt};
use coil_core::instance::Instance;
use coil_core::limits::Deadline;
use coil_core::native::{Context, ContextExt, JsError};
use coil_diagnostics::Metrics;
use coil_loader::Entry;
use coil_loop::Wait;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::calls::{self, Flights, Posts};
use super::convert::{Converted, from_js};
use super::driving::Driver;
use super::{Builder, Error, Handle, Value, host, objects};

/// A JavaScript engine with Node's modules and an event loop.
///
/// It stays on the thread that made it; a [`Handle`] reaches it from others. Dropping it closes its
/// sockets, files and workers, and waits for nothing but an addon's running work.
///
/// # Results
/// A method that returns a `T` deserialises it with serde. If JavaScript gives a promise or a thenable,
/// the loop runs until that settles. Ask for a [`Value`] to get the promise itself, or for `()` to ignore
/// the result.
pub struct Runtime {
    pub(crate) instance: Instance,
    pub(crate) flights: Rc<Flights>,
    pub(crate) posts: Posts,
    /// The innermost call of a method, if it has to be told apart from other work.
    pub(crate) driver: Option<Driver>,
}

impl Drop for Runtime {
    fn drop(&mut self) {
        self.flights.end_all(Error::Stopped);
    }
}

impl fmt::Debug for Runtime {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Runtime")
            .field("call_time_limit", &self.flights.time_limit())
            .field("end_reason", &self.flights.ending())
            .finish_non_exhaustive()
    }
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
        self.limited(|runtime| runtime.settle(|context| Ok(coil_loader::import(specifier, context).into())))
    }

    /// As [`import`](Self::import), after forgetting the module and the files that it has imported or
    /// required, so that they are read and run again. Other packages in `node_modules` stay loaded.
    /// Whatever holds the old version, such as a [`Value`] or a timer, keeps it.
    pub fn reload(&mut self, specifier: &str) -> Result<Value, Error> {
        self.limited(|runtime| {
            runtime.settle(|context| {
                calls::unload(specifier, context)?;
                Ok(coil_loader::import(specifier, context).into())
            })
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
        self.result_of(|context| objects::get(object, name, context))
    }

    /// Writes a property.
    pub fn set(&mut self, object: &Value, name: &str, value: impl Serialize) -> Result<(), Error> {
        self.result_of(|context| objects::set(object, name, &value, context))
    }

    /// Calls a function. `args` is a tuple, an array or a `Vec`: `()`, `("a",)`, `("a", 2)`.
    pub fn call<T: DeserializeOwned + 'static>(
        &mut self,
        function: &Value,
        args: impl Serialize,
    ) -> Result<T, Error> {
        self.result_of(|context| objects::call(function, &args, context))
    }

    /// Calls a method of an object, or a function that a module exports.
    pub fn call_method<T: DeserializeOwned + 'static>(
        &mut self,
        object: &Value,
        name: &str,
        args: impl Serialize,
    ) -> Result<T, Error> {
        self.result_of(|context| objects::call_method(object, name, &args, context))
    }

    /// Deserialises a value. If it is a promise, the loop first runs until it settles, whatever `T` is.
    pub fn resolve<T: DeserializeOwned>(&mut self, value: &Value) -> Result<T, Error> {
        self.limited(|runtime| runtime.settle(|context| value.get(context)))
    }

    /// Lends `borrow` the bytes of a `Buffer`, a typed array, a `DataView` or an `ArrayBuffer`, to read or
    /// write in place. Only shared memory is copied.
    pub fn with_bytes<T>(&mut self, buffer: &Value, borrow: impl FnOnce(&mut [u8]) -> T) -> Result<T, Error> {
        let context = &mut *self.instance.context;
        Ok(objects::bytes_of(buffer, context).map_err(|error| error.into_public(context))?.write(borrow))
    }

    /// This runtime's `T`, from [`Builder::state`].
    pub fn state<T: 'static>(&self) -> Result<Rc<T>, Error> {
        host::state(&self.instance.context)
    }

    /// Runs a file as a program, as the command does, and returns its exit code.
    /// The runtime has then ended.
    pub fn run_file(&mut self, path: impl AsRef<Path>) -> Result<i32, Error> {
        let entry = Entry::File(self.instance.context.process().cwd().join(path));
        let context = &self.instance.context;
        context.core().watch.is_busy_limit_fatal.set(true);
        let deadline =
            self.flights.time_limit().map(|limit| Deadline::for_call(limit, context)).transpose()?;
        let result = self.contained(|runtime| {
            match coil_node::run_program(&mut runtime.instance, |context| {
                coil_loader::run_main(&entry, context)
            }) {
                Halt::Exit(code) => Ok(code),
                other => Err(runtime.ended_by(other)),
            }
        });
        drop(deadline);
        self.instance.context.core().watch.is_busy_limit_fatal.set(false);
        halt::recover_from_call_limit(&mut self.instance.context);
        _ = self.check_running();
        result
    }

    /// Does all that the command does with the builder's [flags](Builder::flags) and
    /// [arguments](Builder::args): runs the program, prints why it failed if it did, and returns the exit code.
    pub fn run_main(&mut self) -> i32 {
        let code = super::program::run(&mut self.instance);
        self.flights.end_all(Error::Exit(code));
        code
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

    /// A descriptor that becomes readable when the loop has work, for a host that has a loop of its own.
    ///
    /// Wait for it for no longer than [`timeout`](Self::timeout), and then call [`turn`](Self::turn) with
    /// no wait. Do not read from it. It serves level-triggered and edge-triggered pollers alike.
    pub fn descriptor(&self) -> Result<OwnedFd, Error> {
        Ok(self.instance.context.event_loop().descriptor()?)
    }

    /// How long the host may wait for the [`descriptor`](Self::descriptor) before the next turn. `None` is
    /// for ever. Ask again after every turn or call.
    pub fn timeout(&self) -> Option<Duration> {
        let event_loop = self.instance.context.event_loop();
        if self.posts.is_empty() && !event_loop.is_stopped() {
            event_loop.timeout()
        } else {
            Some(Duration::ZERO)
        }
    }

    /// A handle for other threads. Its work runs while this thread turns the loop.
    pub fn handle(&self) -> Handle {
        Handle {
            link: Flights::link(&self.instance.context),
            posted: Arc::downgrade(&self.posts.queue),
            owner: None,
        }
    }

    /// Changes [`Builder::call_time_limit`].
    pub fn set_call_time_limit(&mut self, limit: Option<Duration>) {
        if limit.is_some() {
            self.instance.context.core().watch.switch.turn_on();
        }
        self.flights.set_time_limit(limit);
    }

    /// The loop's figures. They count from the first call of this, unless [`Builder::metrics`] started them.
    pub fn metrics(&mut self) -> Result<Metrics, Error> {
        Ok(coil_core::diagnostics::probe(&self.instance.context)
            .map_err(Error::from_setup)?
            .recorder
            .metrics())
    }

    pub(super) fn around(mut instance: Instance, call_time_limit: Option<Duration>) -> Self {
        let flights = instance.context.state();
        let mut runtime = Self { instance, flights, posts: Posts::default(), driver: None };
        runtime.set_call_time_limit(call_time_limit);
        runtime
    }

    /// The life of a spawned runtime.
    pub(super) fn serve(mut self) {
        let _alive = self.instance.context.event_loop().handle("Handle");
        while self.contained(|runtime| runtime.step(Wait::ForWork)).is_ok() {}
    }

    fn result_of<T: DeserializeOwned + 'static>(
        &mut self,
        body: impl FnOnce(&mut Context) -> Converted,
    ) -> Result<T, Error> {
        self.limited(|runtime| {
            if TypeId::of::<T>() == TypeId::of::<Value>() {
                return runtime.enter(|context| from_js(body(context)?, context));
            }
            runtime.settle(body)
        })
    }
}
