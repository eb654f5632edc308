//! A resource from its start to its end: its place in the lists, and its hold on the loop.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::{Finalize, Trace};

use super::{AsyncId, Resource, Tracker, object};
use crate::native::{Context, ContextExt, JsObject, JsResult, JsValue};
use crate::{door, simulation};

/// What an open resource shares with the [`Tracker`].
pub(super) struct Record {
    pub(super) resource: RefCell<Resource>,
    pub(super) is_referenced: Cell<bool>,
    /// Whether it has a hold on the loop, and is waiting for anything.
    is_active: Cell<bool>,
    detail: RefCell<Option<Box<str>>>,
}

/// An open resource, as diagnostics list it.
pub(crate) struct Description {
    pub(crate) resource: Resource,
    pub(crate) is_holding: bool,
    pub(crate) detail: Option<Box<str>>,
}

impl Record {
    pub(super) fn describe(&self) -> Description {
        let is_holding = self.is_active.get() && self.is_referenced.get();
        Description {
            resource: self.resource.borrow().clone(),
            is_holding,
            detail: self.detail.borrow().clone(),
        }
    }

    pub(super) fn object(&self, context: &mut Context) -> JsObject {
        self.resource.borrow_mut().object(context)
    }
}

/// A resource that has not ended. It ends at [`close`](Self::close), or when this drops.
///
/// Until then its object is a root, since the loop may call it though no script refers to it.
#[derive(Finalize)]
pub struct OpenResource {
    record: Rc<Record>,
    tracker: Rc<Tracker>,
    /// Its place among the open ones.
    slot: Cell<Option<usize>>,
    hold: RefCell<Option<coil_loop::Handle>>,
}

// SAFETY: references that the collector is not shown are roots, which is always sound.
unsafe impl Trace for OpenResource {
    boa_gc::empty_trace!();
}

impl OpenResource {
    /// For work that keeps the loop alive by other means, or not at all.
    pub fn new(resource: Resource, context: &Context) -> Self {
        let tracker = context.resources().clone();
        let (is_active, detail) = Default::default();
        let record =
            Rc::new(Record { resource: resource.into(), is_referenced: true.into(), is_active, detail });
        let slot = tracker.open.borrow_mut().insert(record.clone());
        Self { slot: Some(slot).into(), record, tracker, hold: None.into() }
    }

    /// Keeps the loop alive while it is both active and referenced. It starts as both.
    pub fn holding(resource: Resource, context: &Context) -> Self {
        let hold = context.event_loop().handle(resource.kind.class_name());
        let open = Self::new(resource, context);
        open.hold.replace(Some(hold));
        open.record.is_active.set(true);
        open
    }

    /// Makes `object` stand for the resource, unless another does, and tells the `init` hooks.
    pub(crate) fn announce_as_object(&self, object: &JsObject, context: &mut Context) {
        let resource = self.resource().shown_as(self.object().unwrap_or_else(|| object.clone()));
        if object.prototype().is_none() {
            object.set_prototype(Some(object::prototype(resource.kind, context)));
        }
        self.record.resource.replace(resource.clone());
        resource.announce(context);
    }

    /// Ends the resource and goes on as a new one that is made here, as a pooled socket does for each user.
    pub fn renew(&self, context: &mut Context) {
        if self.slot.get().is_some() {
            let old = self.resource();
            let next = Resource::new(old.kind, context);
            simulation::name_subject(&next, || simulation::subject_of(&old));
            let next = Resource { object: old.object, ..next }.announce(context);
            // A hook may have closed it.
            if self.slot.get().is_some() { self.replace(next) } else { next.end(context) }
        }
    }

    /// Ends the resource, and goes on as `next`.
    pub(crate) fn replace(&self, next: Resource) {
        self.tracker.end(self.record.resource.replace(next).id);
    }

    /// The record as it is now. After the end it is one of the runtime's own.
    pub fn resource(&self) -> Resource {
        self.record.resource.borrow().clone()
    }

    /// Its `asyncId`, or 0 after the end.
    pub fn id(&self) -> AsyncId {
        self.record.resource.borrow().id
    }

    /// The object that stands for it, if it has one and has not ended.
    pub fn object(&self) -> Option<JsObject> {
        self.record.resource.borrow().object.clone()
    }

    /// Says whether it is waiting for anything.
    pub fn set_active(&self, is_active: bool) {
        if let Some(hold) = &*self.hold.borrow() {
            hold.set_active(is_active);
            self.record.is_active.set(is_active);
        }
    }

    /// Gives `--why-alive` the words that follow its label, such as `to 127.0.0.1:5432`.
    pub fn set_detail(&self, context: &Context, detail: impl FnOnce() -> String) {
        if context.core().probe.get().is_some_and(|probe| probe.lists_resources()) {
            self.record.detail.replace(Some(detail().into()));
        }
    }

    /// Node's `ref` and `unref`.
    pub fn set_ref(&self, is_referenced: bool) {
        self.record.is_referenced.set(is_referenced);
        if let Some(hold) = &*self.hold.borrow() {
            hold.set_ref(is_referenced);
        }
    }

    /// Node's `hasRef`.
    pub fn has_ref(&self) -> bool {
        self.record.is_referenced.get() && self.slot.get().is_some()
    }

    /// Calls `function` through the door, as this resource. Making `args` may throw or run JavaScript.
    pub fn call(
        &self,
        function: &JsObject,
        context: &mut Context,
        args: impl FnOnce(&mut Context) -> JsResult<Vec<JsValue>>,
    ) {
        door::enter(&self.resource(), context, |context| {
            function.call(&JsValue::undefined(), &args(context)?, context)
        });
    }

    /// Ends it, if it has not ended, and lets go of its JavaScript values.
    pub fn close(&self) {
        let Some(slot) = self.slot.take() else { return };
        self.hold.take();
        self.tracker.open.borrow_mut().try_remove(slot);
        self.replace(Resource::root("closed handle"));
    }
}

impl Drop for OpenResource {
    fn drop(&mut self) {
        self.close();
    }
}
