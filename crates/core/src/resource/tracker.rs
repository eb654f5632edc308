//! A runtime's view of its resources: which are running, which are open, and who is told.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use slab::Slab;

use super::open::{Description, Record};
use super::{AsyncId, Kind, Listing, Resource, SCRIPT_ID, object};
use crate::door;
use crate::halt::is_halted;
use crate::native::{Context, ContextExt, EventLoop, JsObject, JsString, JsValue};

/// With this many ends untold, `destroy` hooks run without waiting for the loop, as in Node.
/// A long run of promises would otherwise gather ids without bound.
const MAX_UNTOLD_ENDS: usize = 16_384;

/// The functions of `async_hooks/hooks.js` that pass events on. One is absent while no hook wants its event.
#[derive(Default)]
pub struct HookFunctions {
    /// Gets the id, the type, the trigger's id and the object.
    pub init: Option<JsObject>,
    /// Gets the id before each callback.
    pub before: Option<JsObject>,
    /// Gets the id after each callback.
    pub after: Option<JsObject>,
    /// Gets the id some time after the end.
    pub destroy: Option<JsObject>,
}

/// A resource whose callback is running.
struct Scope {
    kind: Kind,
    id: AsyncId,
    trigger_id: AsyncId,
    object: Option<JsObject>,
}

/// The resources of one runtime.
pub struct Tracker {
    event_loop: EventLoop,
    last_id: Cell<AsyncId>,
    /// The innermost is last.
    scopes: RefCell<Vec<Scope>>,
    trigger_override: Cell<Option<AsyncId>>,
    pub(super) open: RefCell<Slab<Rc<Record>>>,
    hooks: RefCell<HookFunctions>,
    has_hooks: Cell<bool>,
    untold_ends: RefCell<Vec<AsyncId>>,
    /// What stands for the first script, and for no resource at all.
    top_object: OnceCell<JsObject>,
}

impl Tracker {
    pub(crate) fn new(event_loop: EventLoop) -> Self {
        Self {
            event_loop,
            last_id: SCRIPT_ID.into(),
            scopes: RefCell::default(),
            trigger_override: Cell::default(),
            open: RefCell::default(),
            hooks: RefCell::default(),
            has_hooks: Cell::default(),
            untold_ends: RefCell::default(),
            top_object: OnceCell::new(),
        }
    }

    /// `executionAsyncId()` and `triggerAsyncId()`.
    #[inline]
    pub fn current_ids(&self) -> (AsyncId, AsyncId) {
        self.scopes.borrow().last().map_or((0, 0), |scope| (scope.id, scope.trigger_id))
    }

    /// Makes `id` the trigger of new resources, in place of the running one. Returns what it replaces.
    pub fn override_trigger(&self, id: Option<AsyncId>) -> Option<AsyncId> {
        self.trigger_override.replace(id)
    }

    /// Replaces the functions that are told of events.
    pub fn set_hooks(&self, hooks: HookFunctions) {
        let HookFunctions { init, before, after, destroy } = &hooks;
        self.has_hooks.set([init, before, after, destroy].iter().any(|hook| hook.is_some()));
        self.hooks.replace(hooks);
    }

    /// Runs the `destroy` hooks for every resource that has ended.
    pub fn tell_ends(context: &mut Context) {
        let tracker = context.resources().clone();
        while !tracker.untold_ends.borrow().is_empty() {
            for id in tracker.untold_ends.take() {
                door::enter(&Resource::root("destroy hook"), context, |context| {
                    emit(|hooks| &hooks.destroy, &[id.into()], context);
                    Ok(())
                });
            }
        }
    }

    /// The hooks and the open resources refer to the engine's heap, so they go before the context does.
    pub(crate) fn clear(&self) {
        self.set_hooks(HookFunctions::default());
        self.scopes.take();
        for (_, record) in self.open.take() {
            record.resource.replace(Resource::root("closed handle"));
        }
    }

    /// Whether any hook is enabled.
    #[inline]
    pub fn has_hooks(&self) -> bool {
        self.has_hooks.get()
    }

    #[inline]
    pub(super) fn next_id(&self) -> AsyncId {
        self.last_id.set(self.last_id.get() + 1);
        self.last_id.get()
    }

    #[inline]
    pub(super) fn default_trigger_id(&self) -> AsyncId {
        self.trigger_override.get().unwrap_or_else(|| self.current_ids().0)
    }

    /// As [`Resource::end`]. It runs no JavaScript, so the collector may call it.
    #[inline]
    pub fn end(&self, id: AsyncId) {
        if self.has_hooks() {
            self.note_end(id);
        }
    }

    #[cold]
    fn note_end(&self, id: AsyncId) {
        if id > SCRIPT_ID && self.hooks.borrow().destroy.is_some() {
            let mut untold = self.untold_ends.borrow_mut();
            if untold.is_empty() {
                self.event_loop.before_immediates(Self::tell_ends);
            }
            untold.push(id);
        }
    }

    /// [`Resource::scope`], for a caller that has the tracker at hand.
    #[inline(always)]
    pub(crate) fn scope<T>(
        &self,
        resource: &Resource,
        context: &mut Context,
        body: impl FnOnce(&mut Context) -> T,
    ) -> T {
        let depth = self.push_scope(resource);
        if self.has_hooks() {
            emit_before(resource.id, context);
        }
        let result = body(context);
        if self.has_hooks() {
            leave_to(depth, context);
        }
        self.drop_scopes(depth);
        result
    }

    /// Returns how many scopes are outside the new one.
    #[inline(always)]
    pub(super) fn push_scope(&self, resource: &Resource) -> usize {
        let Resource { kind, id, trigger_id, ref object, .. } = *resource;
        let mut scopes = self.scopes.borrow_mut();
        scopes.push(Scope { kind, id, trigger_id, object: object.clone() });
        scopes.len() - 1
    }

    #[inline(always)]
    pub(super) fn drop_scopes(&self, depth: usize) {
        self.scopes.borrow_mut().truncate(depth);
    }

    /// Every open resource, oldest first.
    pub(crate) fn open_resources(&self) -> Vec<Description> {
        let mut open: Vec<_> = self.open.borrow().iter().map(|(_, record)| record.describe()).collect();
        open.sort_by_key(|open| open.resource.id);
        open
    }

    pub(super) fn listed(&self, listing: Listing) -> Vec<Rc<Record>> {
        let is_listed = |record: &Record| {
            record.is_referenced.get() && record.resource.borrow().kind.listing() == listing
        };
        let open = self.open.borrow();
        let mut listed: Vec<_> =
            open.iter().map(|(_, record)| record).filter(|record| is_listed(record)).cloned().collect();
        listed.sort_by_key(|record| record.resource.borrow().id);
        listed
    }
}

/// A hook that throws ends the program in `hooks.js`, so an error here is only that end on its way.
#[cold]
fn emit(which: fn(&HookFunctions) -> &Option<JsObject>, args: &[JsValue], context: &mut Context) {
    let hook = which(&context.resources().hooks.borrow()).clone();
    if let Some(hook) = hook.filter(|_| !is_halted(context)) {
        _ = hook.call(&JsValue::undefined(), args, context);
    }
}

pub(super) fn emit_init(resource: &Resource, hook_type: JsString, context: &mut Context) {
    let object = resource.object.clone().map(JsValue::from).unwrap_or_default();
    emit(
        |hooks| &hooks.init,
        &[resource.id.into(), hook_type.into(), resource.trigger_id.into(), object],
        context,
    );
}

#[cold]
pub(super) fn emit_before(id: AsyncId, context: &mut Context) {
    if id > SCRIPT_ID {
        if context.resources().untold_ends.borrow().len() >= MAX_UNTOLD_ENDS {
            Tracker::tell_ends(context);
        }
        emit(|hooks| &hooks.before, &[id.into()], context);
    }
}

/// Ends the scopes past `depth`. There are several if a hook that was disabled left some unfinished.
#[cold]
fn leave_to(depth: usize, context: &mut Context) {
    while context.resources().scopes.borrow().len() > depth {
        let (id, _) = context.resources().current_ids();
        if id > SCRIPT_ID {
            emit(|hooks| &hooks.after, &[id.into()], context);
        }
        context.resources().scopes.borrow_mut().pop();
    }
}

pub(super) fn leave(id: AsyncId, context: &mut Context) {
    if context.resources().current_ids().0 == id {
        let depth = context.resources().scopes.borrow().len();
        leave_to(depth - 1, context);
    } else {
        emit(|hooks| &hooks.after, &[id.into()], context);
    }
}

pub(super) fn current_object(context: &mut Context) -> JsObject {
    let tracker = context.resources().clone();
    match tracker
        .scopes
        .borrow_mut()
        .last_mut()
        .filter(|scope| scope.id > SCRIPT_ID || scope.object.is_some())
    {
        Some(scope) => scope.object.get_or_insert_with(|| object::create(scope.kind, context)).clone(),
        None => tracker.top_object.get_or_init(|| object::create(Kind::Script, context)).clone(),
    }
}
