//! One record for everything asynchronous: a timer, tick, job, socket, child, port or host future.
//!
//! The door enters a [`Resource`] for each callback. `async_hooks`, `AsyncLocalStorage`, diagnostics
//! and the lists of what is open all read that record. While no hook is enabled, making one costs a
//! counter and a few copies.

mod kind;
mod object;
mod open;
mod owned;
mod request;
mod slim;
mod tracker;

use std::rc::Rc;

use boa_engine::{Context, Finalize, JsData, JsObject, JsValue, Trace};
use coil_diagnostics::Site;

use crate::context::{ContextExt, Core};
use crate::simulation::Origin;
pub use kind::{Kind, Listing};
pub use open::OpenResource;
pub use owned::OwnedResource;
pub use request::Request;
pub use slim::SlimResource;
pub use tracker::{HookFunctions, Tracker};

/// Node's `asyncId`. It is signed since a script may name -1 as a trigger.
pub type AsyncId = i64;

const SCRIPT_ID: AsyncId = 1;

/// A piece of asynchronous work, and what its callbacks inherit. A clone stands for the same work.
#[derive(Clone, Finalize, JsData, Trace)]
#[boa_gc(unsafe_no_drop)]
pub struct Resource {
    #[unsafe_ignore_trace]
    kind: Kind,
    #[unsafe_ignore_trace]
    label: &'static str,
    id: AsyncId,
    trigger_id: AsyncId,
    /// The async context where it was made: its activity, and the state of every `AsyncLocalStorage`.
    frame: JsValue,
    /// Where in the program it was made, if diagnostics are on.
    #[unsafe_ignore_trace]
    site: Site,
    /// What a seed's choices and their explanation need to know of it.
    #[unsafe_ignore_trace]
    origin: Option<Rc<Origin>>,
    /// What stands for it in JavaScript. Many have none until something asks.
    object: Option<JsObject>,
}

impl Resource {
    /// Call this while the script that starts the work is running. Hooks hear of it at
    /// [`announce`](Self::announce).
    #[inline]
    pub fn new(kind: Kind, context: &Context) -> Self {
        let core = &**context.core();
        let Core { resources: tracker, probe, .. } = core;
        let id = tracker.next_id();
        if context.is_debugging() {
            context.note_task(id, kind.hook_type());
        }
        Self {
            kind,
            label: kind.label(),
            id,
            trigger_id: tracker.default_trigger_id(),
            frame: context.async_context().clone(),
            site: probe.get().and_then(|probe| probe.site(kind, id, context)),
            origin: core.origins().map(|origins| origins.of_resource(kind, kind.label(), context)),
            object: None,
        }
    }

    /// For the runtime's own work. `label` names it in diagnostics.
    pub fn root(label: &'static str) -> Self {
        let (kind, frame) = (Kind::Runtime, JsValue::undefined());
        Self { kind, label, id: 0, trigger_id: 0, frame, site: None, origin: None, object: None }
    }

    /// For the runtime's own work that goes on in the script's async context.
    pub fn inherited(label: &'static str, context: &Context) -> Self {
        let site = context.core().probe.get().and_then(|probe| probe.site(Kind::Runtime, 0, context));
        Self { frame: context.async_context().clone(), site, ..Self::root(label) }
    }

    /// For a program's first script.
    pub fn script() -> Self {
        Self { kind: Kind::Script, id: SCRIPT_ID, ..Self::root(Kind::Script.label()) }
    }

    /// For one that no script asked for. Diagnostics give it the stack that made `maker`.
    #[must_use]
    pub fn made_by(mut self, maker: &Self) -> Self {
        self.site = maker.site();
        self
    }

    /// The next step of the same work, which this one triggers.
    pub fn successor(&self, context: &Context) -> Self {
        Self { id: context.resources().next_id(), trigger_id: self.id, object: None, ..self.clone() }
    }

    /// Gives it a more exact name for diagnostics than its kind's, such as `"fs.stat"`.
    pub fn labelled(self, label: &'static str) -> Self {
        if let Some(origin) = &self.origin {
            origin.name.set(label);
        }
        Self { label, ..self }
    }

    /// Names its trigger, in place of the resource that is running.
    pub fn triggered_by(self, trigger_id: AsyncId) -> Self {
        Self { trigger_id, ..self }
    }

    /// Says which object stands for it.
    pub fn shown_as(self, object: JsObject) -> Self {
        Self { object: Some(object), ..self }
    }

    /// Tells the `init` hooks, which run now.
    #[inline]
    pub fn announce(self, context: &mut Context) -> Self {
        self.announce_with(context, |_| [])
    }

    /// As [`announce`](Self::announce). If anything listens, the object gets the `properties`.
    #[inline]
    pub fn announce_with<const N: usize>(
        mut self,
        context: &mut Context,
        properties: impl FnOnce(&mut Context) -> [(&'static str, JsValue); N],
    ) -> Self {
        if context.resources().has_hooks() {
            let object = self.object(context);
            object::assign(&object, properties(context));
            tracker::emit_init(&self, self.kind.hook_type().into(), context);
        }
        self
    }

    /// As [`announce`](Self::announce), under a type that a script chose.
    pub fn announce_as(&self, hook_type: boa_engine::JsString, context: &mut Context) {
        tracker::emit_init(self, hook_type, context);
    }

    /// Says that no more callbacks will come. The `destroy` hooks hear of it later.
    #[inline]
    pub fn end(&self, context: &Context) {
        context.resources().end(self.id);
    }

    /// Runs `body` as this resource, between the `before` and `after` hooks. The async context stays as it is.
    #[inline]
    pub fn scope<T>(&self, context: &mut Context, body: impl FnOnce(&mut Context) -> T) -> T {
        context.resources().clone().scope(self, context, body)
    }

    /// As [`scope`](Self::scope), for what is no callback of the resource's: hooks are not told.
    pub fn quiet_scope<T>(&self, context: &mut Context, body: impl FnOnce(&mut Context) -> T) -> T {
        let depth = context.resources().push_scope(self);
        let result = body(context);
        context.resources().drop_scopes(depth);
        result
    }

    /// Starts a [`scope`](Self::scope) whose end comes in another call: [`leave`](Self::leave).
    pub fn enter(&self, context: &mut Context) {
        context.resources().push_scope(self);
        tracker::emit_before(self.id, context);
    }

    /// Ends the resource's scope. Hooks that were enabled during the callback hear of an end that had no start.
    pub fn leave(&self, context: &mut Context) {
        tracker::leave(self.id, context);
    }

    /// What it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its `asyncId`.
    pub fn id(&self) -> AsyncId {
        self.id
    }

    /// The id of the resource that caused it.
    pub fn trigger_id(&self) -> AsyncId {
        self.trigger_id
    }

    /// The async context in which it was made.
    #[inline]
    pub fn frame(&self) -> JsValue {
        self.frame.clone()
    }

    pub(crate) fn label(&self) -> &'static str {
        self.label
    }

    pub(crate) fn site(&self) -> Site {
        self.site.clone()
    }

    pub(crate) fn origin(&self) -> Option<&Rc<Origin>> {
        self.origin.as_ref()
    }

    fn object(&mut self, context: &mut Context) -> JsObject {
        self.object.get_or_insert_with(|| object::create(self.kind, context)).clone()
    }
}

/// `executionAsyncResource()`.
pub fn current_object(context: &mut Context) -> JsObject {
    tracker::current_object(context)
}

/// The object of each resource in one of Node's lists, oldest first.
pub fn listed_objects(listing: Listing, context: &mut Context) -> Vec<JsObject> {
    let records = context.resources().listed(listing);
    records.iter().map(|record| record.object(context)).collect()
}

/// The kind of each resource in one of Node's lists, oldest first.
pub fn listed_kinds(listing: Listing, context: &Context) -> Vec<Kind> {
    context.resources().listed(listing).iter().map(|record| record.resource.borrow().kind).collect()
}
