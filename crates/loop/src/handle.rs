//! What keeps a loop alive.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use slab::Slab;

/// What a [`Handle`] is, and whether it keeps its loop alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HandleState {
    /// The name that it was made with.
    pub kind: &'static str,
    /// Whether the resource is waiting for anything.
    pub is_active: bool,
    /// Node's `hasRef`.
    pub is_referenced: bool,
}

impl HandleState {
    fn is_holding(self) -> bool {
        self.is_active && self.is_referenced
    }
}

#[derive(Default)]
pub(crate) struct Handles {
    states: RefCell<Slab<HandleState>>,
    /// How many are both active and referenced.
    holding: Cell<usize>,
}

impl Handles {
    pub(crate) fn count(&self) -> usize {
        self.holding.get()
    }

    pub(crate) fn states(&self) -> Vec<HandleState> {
        self.states.borrow().iter().map(|(_, state)| *state).collect()
    }

    pub(crate) fn holding_kinds(&self) -> Vec<&'static str> {
        self.states().into_iter().filter(|state| state.is_holding()).map(|state| state.kind).collect()
    }
}

/// Keeps its loop alive while it is both active and referenced. It starts as both.
///
/// The resource sets `active`, as when a socket is reading, and the user sets `referenced`.
pub struct Handle {
    handles: Rc<Handles>,
    slot: usize,
}

impl Handle {
    pub(crate) fn new(handles: Rc<Handles>, kind: &'static str) -> Self {
        let state = HandleState { kind, is_active: true, is_referenced: true };
        let slot = handles.states.borrow_mut().insert(state);
        handles.holding.set(handles.count() + 1);
        Self { handles, slot }
    }

    /// Says whether the resource is waiting for anything.
    pub fn set_active(&self, active: bool) {
        self.update(|state| state.is_active = active);
    }

    /// Node's `ref` and `unref`.
    pub fn set_ref(&self, referenced: bool) {
        self.update(|state| state.is_referenced = referenced);
    }

    /// Node's `hasRef`.
    pub fn has_ref(&self) -> bool {
        self.handles.states.borrow()[self.slot].is_referenced
    }

    fn update(&self, change: impl FnOnce(&mut HandleState)) {
        let state = &mut self.handles.states.borrow_mut()[self.slot];
        let others = self.handles.count() - usize::from(state.is_holding());
        change(state);
        self.handles.holding.set(others + usize::from(state.is_holding()));
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.set_active(false);
        self.handles.states.borrow_mut().remove(self.slot);
    }
}
