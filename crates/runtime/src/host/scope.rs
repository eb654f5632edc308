//! A host function's way back into the runtime that called it.

use std::any::{Any, TypeId, type_name};
use std::cell::RefCell;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use coil_core::door::uncaught::thrown_value;
use coil_core::native::{Context, ContextExt, JsError, JsResult, JsValue};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::HostError;
use super::body::guarded;
use super::errors::{exception_in, throw};
use crate::convert::{ConvertError, Converted, from_js};
use crate::{Error, Exception, Value, objects};

/// The runtime, as a host function can use it while the script waits.
///
/// Its calls happen at once, and do not wait for a promise: ask for a [`Value`] to pass one on. If a call
/// throws and the host function returns that error, the script catches the very value that was thrown.
/// To call a function later, or from another thread, take it as a [`Function`](crate::Function).
///
/// ```
/// use std::cell::Cell;
///
/// use coiljs::{Module, Runtime, Value};
///
/// #[derive(Default)]
/// struct Calls(Cell<u32>);
///
/// let host = Module::new().function_with("twice", |scope, (step, start): (Value, i32)| {
///     scope.state::<Calls>()?.0.update(|count| count + 1);
///     let once: i32 = scope.call(&step, (start,))?;
///     Ok(scope.call::<i32>(&step, (once,))?)
/// });
/// let mut runtime = Runtime::builder().globals(host).state(Calls::default).build()?;
///
/// assert_eq!(runtime.eval::<i32>("twice((n) => n * 3, 2)")?, 18);
/// assert_eq!(runtime.state::<Calls>()?.0.get(), 1);
/// # Ok::<(), coiljs::Error>(())
/// ```
pub struct Scope<'a> {
    context: &'a mut Context,
    last_thrown: Option<(Exception, JsValue)>,
    /// A flaw in Coil, which must end the runtime once the host function is out of the way.
    panic: Option<Box<dyn Any + Send>>,
}

impl Scope<'_> {
    /// Calls a function, as [`Runtime::call`](crate::Runtime::call) does.
    pub fn call<T: DeserializeOwned>(&mut self, function: &Value, args: impl Serialize) -> Result<T, Error> {
        self.enter(|context| from_js(objects::call(function, &args, context)?, context))
    }

    /// Calls a method of an object.
    pub fn call_method<T: DeserializeOwned>(
        &mut self,
        object: &Value,
        name: &str,
        args: impl Serialize,
    ) -> Result<T, Error> {
        self.enter(|context| from_js(objects::call_method(object, name, &args, context)?, context))
    }

    /// Reads a property.
    pub fn get<T: DeserializeOwned>(&mut self, object: &Value, name: &str) -> Result<T, Error> {
        self.enter(|context| from_js(objects::get(object, name, context)?, context))
    }

    /// Writes a property.
    pub fn set(&mut self, object: &Value, name: &str, value: impl Serialize) -> Result<(), Error> {
        self.enter(|context| objects::set(object, name, &value, context).map(drop))
    }

    /// Deserialises a value.
    pub fn convert<T: DeserializeOwned>(&mut self, value: &Value) -> Result<T, Error> {
        self.enter(|context| from_js(value.get(context)?, context))
    }

    /// Lends bytes, as [`Runtime::with_bytes`](crate::Runtime::with_bytes) does.
    pub fn with_bytes<T>(&mut self, buffer: &Value, borrow: impl FnOnce(&mut [u8]) -> T) -> Result<T, Error> {
        Ok(self.enter(|context| objects::bytes_of(buffer, context))?.write(borrow))
    }

    /// This runtime's `T`, from [`Builder::state`](crate::Builder::state).
    pub fn state<T: 'static>(&self) -> Result<Rc<T>, Error> {
        state(self.context)
    }

    fn enter<T>(&mut self, body: impl FnOnce(&mut Context) -> Converted<T>) -> Result<T, Error> {
        if self.panic.is_none() {
            match catch_unwind(AssertUnwindSafe(|| body(self.context).map_err(|error| self.describe(error))))
            {
                Ok(result) => return result,
                Err(panic) => self.panic = Some(panic),
            }
        }
        Err(Error::Internal("the runtime is ending".into()))
    }

    fn describe(&mut self, error: ConvertError) -> Error {
        match error {
            ConvertError::Thrown(error) if !self.context.is_terminating() => {
                let value = thrown_value(error, self.context);
                let exception = Exception::of(&value, self.context);
                self.last_thrown = Some((exception.clone(), value));
                Error::Thrown(exception)
            }
            other => other.into_public(self.context),
        }
    }

    /// Runs the host's code, and throws its error or its panic.
    pub(super) fn run<T>(
        context: &mut Context,
        body: impl FnOnce(&mut Scope<'_>) -> Result<T, HostError>,
    ) -> JsResult<T> {
        let mut scope = Scope { context, last_thrown: None, panic: None };
        let result = guarded(|| body(&mut scope));
        let Scope { context, last_thrown, panic } = scope;
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
        // A limit holds even if the host has swallowed its error.
        if context.is_terminating() {
            return Err(context.terminate());
        }
        result.map_err(|error| match last_thrown {
            Some((exception, value)) if exception_in(&*error) == Some(&exception) => {
                JsError::from_opaque(value)
            }
            _ => throw(&error, context),
        })
    }
}

impl fmt::Debug for Scope<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Scope").finish_non_exhaustive()
    }
}

#[derive(Default)]
struct States(RefCell<FxHashMap<TypeId, Rc<dyn Any>>>);

pub(crate) fn add_state(state: Rc<dyn Any>, context: &mut Context) {
    context.state::<States>().0.borrow_mut().insert((*state).type_id(), state);
}

pub(crate) fn state<T: 'static>(context: &Context) -> Result<Rc<T>, Error> {
    let state =
        context.get_data::<Rc<States>>().and_then(|it| it.0.borrow().get(&TypeId::of::<T>()).cloned());
    state
        .and_then(|state| state.downcast().ok())
        .ok_or_else(|| Error::InvalidOption(format!("Builder::state was not given a {}", type_name::<T>())))
}
