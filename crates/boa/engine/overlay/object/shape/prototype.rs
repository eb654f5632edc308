//! What an object keeps when it is the prototype of others.

use std::{
    cell::Cell,
    iter,
    rc::{Rc, Weak},
};

use boa_gc::{Finalize, Trace};

use super::Shape;
use crate::JsObject;

/// A longer chain is not worth watching.
const MAX_GUARDED_CHAIN: usize = 32;

/// Holds until an object in a prototype chain gains, loses or reconfigures a property, or changes
/// its prototype.
#[derive(Debug, Clone)]
pub(crate) struct ChainGuard(Rc<Cell<bool>>);

impl ChainGuard {
    #[inline]
    pub(crate) fn holds(&self) -> bool {
        self.0.get()
    }

    /// The guard of the chain that starts with `prototype`.
    pub(crate) fn of(prototype: &JsObject) -> Option<Self> {
        let shape = dictionary_of(prototype)?;
        if let Some(guard) = shape.with_role(|role| role.guard.clone().filter(Self::holds)) {
            return Some(guard);
        }
        let guard = Self(Rc::new(Cell::new(true)));
        let mut chain = iter::successors(Some(prototype.clone()), JsObject::prototype);
        for link in chain.by_ref().take(MAX_GUARDED_CHAIN) {
            dictionary_of(&link)?.with_role(|role| role.watch(&guard));
        }
        if chain.next().is_some() {
            return None;
        }
        shape.with_role(|role| role.guard = Some(guard.clone()));
        Some(guard)
    }
}

#[derive(Default, Trace, Finalize)]
pub(super) struct PrototypeRole {
    /// The shape that instances start with.
    instances: Option<Shape>,
    /// The guard of the chain that starts here.
    #[unsafe_ignore_trace]
    guard: Option<ChainGuard>,
    /// The guards of every chain that passes through here.
    #[unsafe_ignore_trace]
    watchers: Vec<Weak<Cell<bool>>>,
}

impl PrototypeRole {
    fn watch(&mut self, guard: &ChainGuard) {
        if self.watchers.len() == self.watchers.capacity() {
            self.watchers.retain(|watcher| watcher.upgrade().is_some_and(|holds| holds.get()));
            self.watchers.reserve(self.watchers.len());
        }
        self.watchers.push(Rc::downgrade(&guard.0));
    }

    pub(super) fn invalidate(&mut self) {
        self.watchers.drain(..).filter_map(|watcher| watcher.upgrade()).for_each(|holds| holds.set(false));
    }
}

/// Gives `object` a dictionary, which is where its role is kept. Fails if the object is borrowed.
fn dictionary_of(object: &JsObject) -> Option<Shape> {
    let shape = object.try_borrow().ok()?.shape().clone();
    if shape.is_dictionary() {
        return Some(shape);
    }
    let shape = shape.to_dictionary();
    object.try_borrow_mut().ok()?.properties.shape = shape.clone();
    Some(shape)
}

impl Shape {
    /// The shape of an empty object whose prototype is `prototype`. Fails if that is borrowed.
    pub(crate) fn of_instances(prototype: &JsObject) -> Option<Self> {
        let shape = dictionary_of(prototype)?;
        shape.with_role(|role| role.instances.clone()).or_else(|| {
            let instances = Self::empty(Some(prototype.clone()));
            shape.with_role(|role| role.instances = Some(instances.clone()));
            Some(instances)
        })
    }

    fn with_role<T>(&self, use_role: impl FnOnce(&mut PrototypeRole) -> T) -> T {
        use_role(self.0.links.borrow_mut().role.get_or_insert_default())
    }
}
