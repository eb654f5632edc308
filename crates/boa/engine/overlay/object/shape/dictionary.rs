//! Shapes that belong to one object, and change in place.

use std::{
    cell::{Cell, RefCell},
    mem,
    rc::Rc,
};

use boa_gc::{Gc, GcRefCell};

use super::{Layout, Links, PropertyTable, Shape, next_id};
use crate::{JsValue, object::JsPrototype};

impl Shape {
    /// A shape for one object.
    pub(crate) fn dictionary(prototype: JsPrototype, table: PropertyTable) -> Self {
        Self(Gc::new(Layout {
            id: Cell::new(next_id()),
            table: Rc::new(RefCell::new(table)),
            len: u32::MAX,
            depth: 0,
            expected_len: Cell::new(0),
            is_dictionary: true,
            links: GcRefCell::new(Links { prototype, ..Links::default() }),
        }))
    }

    /// This shape if it is a dictionary, and otherwise a new dictionary with the same slots.
    pub(crate) fn to_dictionary(&self) -> Self {
        if self.is_dictionary() {
            return self.clone();
        }
        let table = self.0.table.borrow().packed(self.0.len);
        Self::dictionary(self.prototype(), table)
    }

    /// A shape with the same slots, for a second object.
    pub(crate) fn duplicate(&self) -> Self {
        if !self.is_dictionary() {
            return self.clone();
        }
        let table = self.0.table.borrow().clone();
        Self::dictionary(self.prototype(), table)
    }

    /// Gives an object all of its properties at once. This is how builtins are set up.
    pub(crate) fn reset(&mut self, table: PropertyTable, prototype: JsPrototype) {
        *self = self.to_dictionary().change(|old| *old = table);
        self.0.links.borrow_mut().prototype = prototype;
    }

    /// Closes the gaps that removed properties left in a dictionary's `storage`, if there are many.
    pub(crate) fn pack_if_sparse(&self, storage: &mut Vec<JsValue>) {
        if !self.0.table.borrow().is_sparse() {
            return;
        }
        self.clone().change(|table| {
            let indices = table.entries(u32::MAX).flat_map(|(_, slot)| slot.index..slot.index + slot.width());
            *storage = indices.map(|index| mem::take(&mut storage[index as usize])).collect();
            *table = table.packed(u32::MAX);
        });
    }

    /// Changes a dictionary, and makes every cache that depends on it miss.
    pub(super) fn change(self, change: impl FnOnce(&mut PropertyTable)) -> Self {
        change(&mut self.0.table.borrow_mut());
        self.0.id.set(next_id());
        if let Some(role) = &mut self.0.links.borrow_mut().role {
            role.invalidate();
        }
        self
    }
}
