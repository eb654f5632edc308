//! Telling an addon that a value has gone.
//!
//! A value may go inside any allocation, where no foreign code can run. So its [`Trigger`] only marks the
//! finalizer as due, and the loop calls it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use coil_core::native::{Context, ContextExt, EventLoop, JsResult};
use coil_core::resource::Resource;

use crate::abi::{Data, Id};
use crate::addons::Addons;
use crate::api::fatal_error;
use crate::env::{Env, EnvPtr};

/// `napi_finalize`.
pub type Finalize = extern "C" fn(EnvPtr, Data, Data);

/// One call of an addon's `napi_finalize`.
pub struct Finalizer {
    pub env: &'static Env,
    pub callback: Finalize,
    pub data: Data,
    pub hint: Data,
}

impl Finalizer {
    pub fn new(env: &'static Env, callback: Option<Finalize>, data: Data, hint: Data) -> Option<Self> {
        Some(Self { env, callback: callback?, data, hint })
    }

    pub fn call(self) {
        (self.callback)(self.env.pointer(), self.data, self.hint);
    }

    /// Has it called when the runtime ends, unless it is triggered or cancelled before.
    pub fn register(self, id: Id) {
        self.env.addons.finalizers.waiting.borrow_mut().insert(id, self);
    }

    /// Has it called once the result is dropped.
    pub fn into_trigger(self, id: Id, is_basic: bool) -> Trigger {
        let addons = self.env.addons;
        self.register(id);
        Trigger { addons, id, is_basic }
    }
}

/// Makes a finalizer due when it drops.
pub struct Trigger {
    addons: &'static Addons,
    pub id: Id,
    /// The finalizer has promised to touch no value, so it need not wait for the loop.
    is_basic: bool,
}

impl Drop for Trigger {
    fn drop(&mut self) {
        let (addons, finalizers) = (self.addons, &self.addons.finalizers);
        let Some(event_loop) = &*finalizers.event_loop.borrow() else { return };
        if finalizers.waiting.borrow().contains_key(&self.id) {
            if self.is_basic { &finalizers.due_basic } else { &finalizers.due }.borrow_mut().push(self.id);
            if !finalizers.is_scheduled.replace(true) {
                event_loop.defer(move |context| run_due(addons, context));
            }
        }
    }
}

/// The finalizers of one runtime's addons.
#[derive(Default)]
pub struct Finalizers {
    waiting: RefCell<BTreeMap<Id, Finalizer>>,
    due: RefCell<Vec<Id>>,
    due_basic: RefCell<Vec<Id>>,
    is_scheduled: Cell<bool>,
    is_in_basic: Cell<bool>,
    event_loop: RefCell<Option<EventLoop>>,
}

impl Finalizers {
    pub fn open(&self, context: &Context) {
        self.event_loop.replace(Some(context.event_loop().clone()));
    }

    pub fn close(&self) {
        drop((self.event_loop.take(), self.waiting.take(), self.due.take(), self.due_basic.take()));
    }

    /// It will not be called, unless the caller does so.
    pub fn take(&self, id: Id) -> Option<Finalizer> {
        self.waiting.borrow_mut().remove(&id)
    }

    pub fn take_newest(&self) -> Option<Finalizer> {
        Some(self.waiting.borrow_mut().pop_last()?.1)
    }

    #[inline]
    pub fn has_basic_due(&self) -> bool {
        !self.due_basic.borrow().is_empty()
    }

    /// Node runs a basic finalizer inside its collector, and aborts if that touches a value.
    #[inline]
    pub fn refuse_in_basic(&self) {
        if self.is_in_basic.get() {
            fatal_error(
                "Finalizer is calling a function that may affect GC state. Defer it with node_api_post_finalizer.",
            );
        }
    }
}

/// Calls the basic finalizers that are due, which is safe in the middle of a script.
#[cold]
pub fn run_basic(addons: &Addons, context: &mut Context) -> JsResult<()> {
    let finalizers = &addons.finalizers;
    addons.run(context, || {
        finalizers.is_in_basic.set(true);
        finalizers
            .due_basic
            .take()
            .into_iter()
            .filter_map(|id| finalizers.take(id))
            .for_each(Finalizer::call);
        finalizers.is_in_basic.set(false);
    })
}

fn run_due(addons: &Addons, context: &mut Context) {
    let (finalizers, resource) = (&addons.finalizers, Resource::root("addon finalizer"));
    finalizers.is_scheduled.set(false);
    if finalizers.has_basic_due() {
        coil_core::door::enter(&resource, context, |context| run_basic(addons, context));
    }
    for id in finalizers.due.take() {
        addons.call_back(&resource, context, || {
            if let Some(finalizer) = finalizers.take(id) {
                finalizer.call();
            }
        });
    }
}
