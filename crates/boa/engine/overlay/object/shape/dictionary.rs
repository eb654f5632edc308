//! Shapes that belong to one object, and change in place.

use std::{cell::RefCell, rc::Rc};

use boa_gc::Gc;

use super::{
    Layout, PropertyTable, Shape,
    slot::{Slot, SlotAttributes},
    watch::Facts,
};
use crate::object::{JsPrototype, Name};

impl Shape {
    /// A shape for one object.
    pub(crate) fn dictionary(prototype: JsPrototype, table: PropertyTable) -> Self {
        let slot_count = table.slot_count;
        Self(Gc::new(Layout::new(prototype, Rc::new(RefCell::new(table)), u32::MAX, slot_count)))
    }

    /// This shape if it is a dictionary, and otherwise a new dictionary with the same slots.
    pub(in crate::object) fn to_dictionary(&self) -> Self {
        if self.is_dictionary() { self.clone() } else { self.new_dictionary() }
    }

    /// A shape with the same slots, for a second object.
    #[inline(always)]
    pub(in crate::object) fn duplicate(&self) -> Self {
        if self.is_dictionary() { self.new_dictionary() } else { self.clone() }
    }

    #[cold]
    fn new_dictionary(&self) -> Self {
        Self::dictionary(self.prototype(), self.copy_table())
    }

    pub(super) fn copy_table(&self) -> PropertyTable {
        self.0.table.borrow().copy(self.0.len, self.0.slot_count.get())
    }

    /// The dictionary that takes over from this one when its object gets another prototype.
    pub(super) fn moved_to(&self, prototype: JsPrototype) -> Self {
        let layout = Layout::new(prototype, self.0.table.clone(), u32::MAX, self.0.slot_count.get());
        self.hand_over(Self(Gc::new(layout)))
    }

    /// Makes `dictionary` take over from this shape, as that of the same object.
    pub(in crate::object) fn hand_over(&self, dictionary: Self) -> Self {
        if self.is_dictionary() {
            *dictionary.0.instances.borrow_mut() = self.0.instances.borrow_mut().take();
            self.invalidate();
        }
        dictionary
    }

    /// Adds a name to a dictionary. Caches of its other own properties stay valid, unless it is being watched.
    pub(super) fn add_in_place(&self, name: Name<'_>, attributes: SlotAttributes) -> Slot {
        self.invalidate_absences();
        self.edit(|table| table.add(name, attributes))
    }

    /// Changes a dictionary, and makes every cache that depends on it miss.
    pub(in crate::object) fn change(self, change: impl FnOnce(&mut PropertyTable)) -> Self {
        self.invalidate();
        self.edit(change);
        self
    }

    fn edit<T>(&self, edit: impl FnOnce(&mut PropertyTable) -> T) -> T {
        let table = &mut *self.0.table.borrow_mut();
        let result = edit(table);
        self.0.slot_count.set(table.slot_count);
        self.0.keys.take();
        result
    }

    /// Makes every cache that depends on this shape miss.
    pub(in crate::object) fn invalidate(&self) {
        self.0.watch.invalidate();
    }

    /// Makes the caches miss that count on what this shape's object lacks.
    #[inline]
    pub(in crate::object) fn invalidate_absences(&self) {
        if self.0.watch.knows(Facts::WATCHING) {
            self.invalidate();
        }
    }

    /// Closes the gaps that removed properties left in a dictionary, if there are many. Returns the old index of
    /// each slot, in their new order.
    pub(in crate::object) fn pack_if_sparse(&self) -> Option<Vec<u32>> {
        (self.is_dictionary() && self.0.table.borrow().is_sparse()).then_some(())?;
        let mut kept = Vec::new();
        self.clone().change(|table| {
            let mut packed = PropertyTable::default();
            for entry in table.entries(u32::MAX) {
                packed.add(entry.name(), entry.slot.attributes);
                kept.extend(entry.slot.index..entry.slot.index + entry.slot.attributes.width());
            }
            *table = packed;
        });
        Some(kept)
    }
}
