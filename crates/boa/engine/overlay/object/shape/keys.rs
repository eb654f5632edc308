//! Listing the properties of a shape.

use std::rc::Rc;

use super::{
    Shape,
    property_table::Property,
    slot::{Slot, SlotAttributes},
};
use crate::{object::Charge, property::PropertyKey};

/// The enumerable properties of a shape, which it keeps once they have been asked for.
#[derive(Debug)]
pub(crate) struct Keys {
    /// Strings and then symbols, each in the order in which they were added.
    all: Box<[Property]>,
    string_count: usize,
    /// Whether each of them is read by reading its slot.
    pub(crate) are_stored_data: bool,
    /// Whether the shape has nothing but what assignments to an empty object make.
    pub(crate) are_all_plain: bool,
    _charge: Charge,
}

impl Keys {
    #[inline]
    pub(crate) fn all(&self) -> &[Property] {
        &self.all
    }

    #[inline]
    pub(crate) fn strings(&self) -> &[Property] {
        &self.all[..self.string_count]
    }
}

/// Strings and then symbols.
fn in_order<'a>(all: impl Iterator<Item = &'a Property> + Clone) -> impl Iterator<Item = &'a Property> {
    all.clone()
        .filter(|property| property.key.is_string())
        .chain(all.filter(|property| property.key.is_symbol()))
}

fn is_public(property: &&Property) -> bool {
    !property.slot.attributes.contains(SlotAttributes::PRIVATE)
}

impl Shape {
    /// The keys in the order of the language: strings and then symbols, each as they were added.
    #[must_use]
    pub fn keys(&self) -> Vec<PropertyKey> {
        let table = self.0.table.borrow();
        let mut keys = Vec::with_capacity(table.len().min(self.0.len as usize));
        keys.extend(in_order(table.entries(self.0.len).filter(is_public)).map(|entry| entry.name().to_key()));
        keys
    }

    /// Every property that is not private, in the order in which they were added.
    pub(crate) fn properties(&self) -> Vec<(PropertyKey, Slot)> {
        let table = self.0.table.borrow();
        table.entries(self.0.len).filter(is_public).map(|entry| (entry.name().to_key(), entry.slot)).collect()
    }

    /// Whether a property that is not private has one of `attributes`.
    pub(crate) fn any_has(&self, attributes: SlotAttributes) -> bool {
        let table = self.0.table.borrow();
        table.entries(self.0.len).filter(is_public).any(|entry| entry.slot.attributes.intersects(attributes))
    }

    pub(crate) fn is_empty_and_shared(&self) -> bool {
        self.0.len == 0
    }

    #[inline]
    pub(crate) fn enumerable(&self) -> Rc<Keys> {
        self.0.keys.borrow_mut().get_or_insert_with(|| self.list_enumerable()).clone()
    }

    #[cold]
    fn list_enumerable(&self) -> Rc<Keys> {
        let table = self.0.table.borrow();
        let mut entries = table.entries(self.0.len);
        let enumerable =
            entries.clone().filter(|entry| entry.slot.attributes.contains(SlotAttributes::ENUMERABLE));
        let all: Box<[_]> = in_order(enumerable).cloned().collect();
        Rc::new(Keys {
            string_count: all.partition_point(|property| property.key.is_string()),
            are_stored_data: all.iter().all(|property| property.slot.attributes.is_stored_data()),
            are_all_plain: entries.all(|entry| entry.slot.attributes == SlotAttributes::PLAIN),
            _charge: Charge::new(size_of_val(&*all)),
            all,
        })
    }
}
