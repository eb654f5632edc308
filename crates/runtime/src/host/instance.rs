//! The Rust value behind an object of a host's class.

use std::any::{Any, TypeId, type_name};
use std::cell::RefCell;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use coil_core::mutex::lock;
use coil_core::native::{Context, ContextExt, JsObject, JsValue, native, wrap};
use coil_core::plain_native_value;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;
use crate::convert::{ConvertError, transit};

/// A `T` that crosses by reference, as an object of its [`Class`](crate::Class).
///
/// Return one from a host function, pass one to a call, or take one as an argument. A clone shares the
/// `T`, which is dropped when the last clone has gone and the last object is collected. Each crossing into
/// JavaScript makes another object for it. It can go to other threads if `T` can.
pub struct Instance<T>(Arc<Shared<T>>);

struct Shared<T> {
    value: Mutex<T>,
    /// The thread that has locked `value`, which would wait for itself if it did so again.
    user: Mutex<Option<ThreadId>>,
}

struct InUse<'a>(&'a Mutex<Option<ThreadId>>);

impl Drop for InUse<'_> {
    fn drop(&mut self) {
        lock(self.0).take();
    }
}

impl<T> Instance<T> {
    /// Wraps `value`.
    pub fn new(value: T) -> Self {
        Self(Arc::new(Shared { value: Mutex::new(value), user: Mutex::default() }))
    }

    /// Lends the value to `borrow`. It waits for another thread that is using the value, and fails if this
    /// thread is, as in a script's `list.append(list)`.
    pub fn with<R>(&self, borrow: impl FnOnce(&mut T) -> R) -> Result<R, Error> {
        let this_thread = Some(thread::current().id());
        if *lock(&self.0.user) == this_thread {
            return Err(Error::Conversion(format!("the {} is already in use", short_name::<T>())));
        }
        let mut value = lock(&self.0.value);
        *lock(&self.0.user) = this_thread;
        let _in_use = InUse(&self.0.user);
        Ok(borrow(&mut value))
    }
}

impl<T: 'static> Instance<T> {
    /// The one behind `value`, if that is an object of `T`'s class.
    pub(super) fn behind(value: &JsValue) -> Option<Self> {
        native::<Held>(value)?.0.as_ref()?.downcast_ref().cloned()
    }

    pub(super) fn into_object(self, prototype: JsObject, context: &mut Context) -> JsValue {
        wrap(Rc::new(Held(Some(Box::new(self)))), Some(prototype), context).into()
    }
}

impl<T> Clone for Instance<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> fmt::Debug for Instance<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Instance<{}>", type_name::<T>())
    }
}

impl<T: 'static> Serialize for Instance<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let instance = self.clone();
        transit::send(serializer, "Instance", move |context| {
            let unknown =
                || ConvertError::mismatch(format!("the runtime has no class for {}", type_name::<T>()));
            Ok(instance.into_object(Defined::of::<T>(context).ok_or_else(unknown)?.prototype, context))
        })
    }
}

impl<'de, T: 'static> Deserialize<'de> for Instance<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        transit::receive(deserializer, "Instance", |value, arrival| {
            Self::behind(&value).ok_or_else(|| {
                let name = Defined::of::<T>(arrival.context).map_or(short_name::<T>().into(), |it| it.name);
                ConvertError::mismatch(format!("invalid type: expected an instance of {name}"))
            })
        })
    }
}

fn short_name<T>() -> &'static str {
    type_name::<T>().split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or_default()
}

/// An [`Instance`] of any type.
struct Held(Option<Box<dyn Any>>);

plain_native_value!(Held);

impl Drop for Held {
    fn drop(&mut self) {
        // The collector may be on the stack, and there is no script to throw to.
        _ = catch_unwind(AssertUnwindSafe(|| drop(self.0.take())));
    }
}

/// A class as one runtime has it.
#[derive(Clone)]
pub(super) struct Defined {
    pub(super) name: String,
    pub(super) constructor: JsObject,
    pub(super) prototype: JsObject,
}

#[derive(Default)]
struct Classes(RefCell<FxHashMap<TypeId, Defined>>);

impl Defined {
    pub(super) fn of<T: 'static>(context: &mut Context) -> Option<Self> {
        context.state::<Classes>().0.borrow().get(&TypeId::of::<T>()).cloned()
    }

    /// Makes it the class of every `T` that crosses, unless there is one.
    pub(super) fn register<T: 'static>(self, context: &mut Context) {
        context.state::<Classes>().0.borrow_mut().entry(TypeId::of::<T>()).or_insert(self);
    }
}
