//! What keeps a loop alive.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use slab::Slab;

#[derive(Default)]
pub(crate) struct Handles {
    /// The kind of each handle that is both active and referenced.
    holding: RefCell<Slab<&'static str>>,
}

impl Handles {
    pub(crate) fn count(&self) -> usize {
        self.holding.borrow().len()
    }

    pub(crate) fn holding_kinds(&self) -> Vec<&'static str> {
        self.holding.borrow().iter().map(|(_, kind)| *kind).collect()
    }
}

/// Keeps its loop alive while it is both active and referenced. It starts as both.
///
/// The resource sets `active`, as when a socket is reading, and the user sets `referenced`.
pub struct Handle {
    handles: Rc<Handles>,
    kind: &'static str,
    active: Cell<bool>,
    referenced: Cell<bool>,
    slot: Cell<Option<usize>>,
}

impl Handle {
    pub(crate) fn new(handles: Rc<Handles>, kind: &'static str) -> Self {
        let handle = Self {
            handles,
            kind,
            active: Cell::new(true),
            referenced: Cell::new(true),
            slot: Cell::new(None),
        };
        handle.update();
        handle
    }

    /// Says whether the resource is waiting for anything.
    pub fn set_active(&self, active: bool) {
        self.active.set(active);
        self.update();
    }

    /// Node's `ref` and `unref`.
    pub fn set_ref(&self, referenced: bool) {
        self.referenced.set(referenced);
        self.update();
    }

    /// Node's `hasRef`.
    pub fn has_ref(&self) -> bool {
        self.referenced.get()
    }

    fn update(&self) {
        let mut holding = self.handles.holding.borrow_mut();
        match (self.active.get() && self.referenced.get(), self.slot.get()) {
            (true, None) => self.slot.set(Some(holding.insert(self.kind))),
            (false, Some(slot)) => {
                holding.remove(slot);
                self.slot.set(None);
            }
            _ => {}
        }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.set_active(false);
    }
}
