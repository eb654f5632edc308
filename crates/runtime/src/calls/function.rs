//! A script's function that any thread may keep.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use coil_core::native::{Context, ContextExt, JsValue};
use coil_core::resource::Kind;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use slab::Slab;

use super::link::{Link, Message, Target};
use super::{Call, Flights};
use crate::convert::{ConvertError, Converted, transit};
use crate::objects;

/// A JavaScript function that can be called later, from any thread. A clone is the same function.
///
/// Ask for one as an argument of a host function, or as a result. One that a script passed to a host
/// function keeps the loop alive, as a listening socket does, until it is dropped or [`unref`](Self::unref)
/// is called. To call a function at once, take it as a [`Value`](crate::Value) and use
/// [`Scope::call`](crate::Scope::call). It is no [`Handle`](crate::Handle): it does not keep a spawned
/// runtime from stopping.
///
/// ```
/// use coiljs::{Function, Module, Runtime};
///
/// let host = Module::new().function("download", |(on_done,): (Function,)| {
///     std::thread::spawn(move || on_done.call::<()>(("contents",)));
///     Ok(())
/// });
/// let mut runtime = Runtime::builder().globals(host).build()?;
///
/// assert_eq!(runtime.eval::<String>("new Promise((resolve) => download(resolve))")?, "contents");
/// # Ok::<(), coiljs::Error>(())
/// ```
#[derive(Clone)]
pub struct Function(Arc<Kept>);

impl Function {
    /// Has the runtime's loop call it, as [`Handle::call`](crate::Handle::call) does.
    pub fn call<T: DeserializeOwned + Send + 'static>(
        &self,
        args: impl Serialize + Send + 'static,
    ) -> Call<T> {
        let args = Box::new(move |context: &mut Context| objects::arguments(&args, context));
        Call::start(&self.0.link, None, Target::Function(self.0.clone(), args))
    }

    /// Lets the loop end while the function is kept. It can still be called whenever the loop turns.
    pub fn unref(&self) {
        self.0.link.send(Message::Unref(self.0.key));
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Function").field(&self.0.key).finish()
    }
}

impl Serialize for Function {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kept = self.0.clone();
        transit::send(serializer, "Function", move |context| kept.get(context))
    }
}

impl<'de> Deserialize<'de> for Function {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        transit::receive(deserializer, "Function", |value, arrival| {
            if !value.is_callable() {
                return Err(ConvertError::mismatch(format!(
                    "invalid type: {}, expected a function",
                    value.type_of()
                )));
            }
            Ok(Self(Kept::new(value, arrival.is_argument, arrival.context)))
        })
    }
}

/// Names a value that the runtime keeps for another thread.
pub(super) struct Kept {
    link: Arc<Link>,
    key: usize,
}

/// Each value, with its hold on the loop.
#[derive(Default)]
struct Table(RefCell<Slab<(JsValue, Option<coil_loop::Handle>)>>);

impl Kept {
    pub(super) fn new(value: JsValue, keeps_loop_alive: bool, context: &mut Context) -> Arc<Self> {
        let hold = keeps_loop_alive.then(|| context.event_loop().handle(Kind::HostCall.class_name()));
        let key = context.state::<Table>().0.borrow_mut().insert((value, hold));
        Arc::new(Self { link: Flights::link(context), key })
    }

    pub(super) fn get(&self, context: &mut Context) -> Converted {
        if !Arc::ptr_eq(&self.link, &Flights::link(context)) {
            return Err(ConvertError::mismatch("the Function belongs to another runtime"));
        }
        Ok(context.state::<Table>().0.borrow()[self.key].0.clone())
    }

    pub(super) fn unref(key: usize, context: &mut Context) {
        context.state::<Table>().0.borrow_mut()[key].1 = None;
    }

    pub(super) fn release(key: usize, context: &mut Context) {
        // Freeing the value may run the `Drop` of a host's class.
        let entry = context.state::<Table>().0.borrow_mut().remove(key);
        drop(entry);
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        self.link.send(Message::Release(self.key));
    }
}
