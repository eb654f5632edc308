//! What a registry watches. Adding, removing and finding a dead target each take constant time.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use async_channel::Sender;
use boa_gc::{Ephemeron, Finalize, Trace, WeakGc, WeakMap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{JsObject, JsValue, object::ErasedVTableObject};

type Id = u64;

/// The registrations whose targets have died, and the way to wake the job that reports them.
struct Deaths {
    ids: RefCell<VecDeque<Id>>,
    signal: Sender<()>,
}

/// Is dropped with its target, or with its registration.
#[derive(Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
struct Mourner {
    id: Id,
    /// This also makes the target wait for a collection, as it does on V8.
    target: WeakGc<ErasedVTableObject>,
    #[unsafe_ignore_trace]
    deaths: Rc<Deaths>,
}

impl Drop for Mourner {
    fn drop(&mut self) {
        if !self.target.is_upgradable() {
            self.deaths.ids.borrow_mut().push_back(self.id);
            // A signal that is already waiting serves as well.
            _ = self.deaths.signal.try_send(());
        }
    }
}

/// The registrations that share a token.
#[derive(Clone, Default, Trace, Finalize)]
struct Group(#[unsafe_ignore_trace] Rc<RefCell<FxHashSet<Id>>>);

#[derive(Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
struct Registration {
    held: JsValue,
    group: Option<Group>,
    _mourner: Ephemeron<ErasedVTableObject, Mourner>,
}

#[derive(Trace, Finalize)]
pub(super) struct Registrations {
    all: FxHashMap<Id, Registration>,
    groups: WeakMap<ErasedVTableObject, Group>,
    last_id: Id,
    #[unsafe_ignore_trace]
    deaths: Rc<Deaths>,
}

impl Registrations {
    /// `signal` is sent to when a target dies.
    pub(super) fn new(signal: Sender<()>) -> Self {
        let deaths = Rc::new(Deaths { ids: RefCell::default(), signal });
        Self { all: FxHashMap::default(), groups: WeakMap::new(), last_id: 0, deaths }
    }

    pub(super) fn add(&mut self, target: &JsObject, held: JsValue, token: Option<JsObject>) {
        self.last_id += 1;
        let id = self.last_id;
        let group = token.map(|token| {
            let group = self.groups.get(token.inner()).unwrap_or_default();
            group.0.borrow_mut().insert(id);
            self.groups.insert(token.inner(), group.clone());
            group
        });
        let mourner = Mourner { id, target: WeakGc::new(target.inner()), deaths: self.deaths.clone() };
        self.all.insert(id, Registration { held, group, _mourner: Ephemeron::new(target.inner(), mourner) });
    }

    /// Tells whether the token had any.
    pub(super) fn remove(&mut self, token: &JsObject) -> bool {
        let ids = self.groups.remove(token.inner()).map(|group| group.0.take()).unwrap_or_default();
        ids.iter().for_each(|id| drop(self.all.remove(id)));
        !ids.is_empty()
    }

    /// Removes a registration whose target has died, and returns its held value.
    pub(super) fn take_dead(&mut self) -> Option<JsValue> {
        loop {
            let id = self.deaths.ids.borrow_mut().pop_front()?;
            if let Some(Registration { held, group, .. }) = self.all.remove(&id) {
                group.inspect(|group| _ = group.0.borrow_mut().remove(&id));
                return Some(held);
            }
        }
    }

    /// Asks for another turn, for the deaths that are left.
    pub(super) fn signal_again(&self) {
        _ = self.deaths.signal.try_send(());
    }
}
