//! An ordered map from names to slots.

use std::cell::OnceCell;

use hashbrown::HashTable;

use super::slot::{Slot, SlotAttributes};
use crate::{
    JsValue,
    object::{Name, computed::Computed},
    property::PropertyKey,
};

/// Up to this many entries, comparing each is quicker than keeping an index.
const LINEAR_SEARCH_LIMIT: usize = 8;

#[derive(Debug, Clone)]
pub(crate) struct Property {
    /// A symbol or an interned string. It is `undefined` once the property is removed.
    pub(crate) key: JsValue,
    pub(crate) slot: Slot,
}

impl Property {
    #[inline(always)]
    pub(crate) fn name(&self) -> Name<'_> {
        Name::of_unique(&self.key)
    }
}

#[derive(Debug, Default)]
pub(crate) struct PropertyTable {
    entries: Vec<Property>,
    /// The positions of the entries. It is made by the first search among many, which most builtins never see.
    index: OnceCell<HashTable<u32>>,
    /// The slots that the entries describe, with those that are no longer used.
    pub(super) slot_count: u32,
    wasted_slots: u32,
    charge: crate::object::Charge,
}

/// Names are addresses, which no script or peer can choose.
#[inline(always)]
fn hash(name: Name<'_>) -> u64 {
    let product = u128::from(name.bits()) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}

impl PropertyTable {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { entries: Vec::with_capacity(capacity), ..Self::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// What the heap is charged for it.
    pub(super) fn bytes(&self) -> usize {
        self.charge.get()
    }

    /// The position and slot of `name`, if it is among the first `len` entries.
    #[inline]
    pub(super) fn find(&self, name: Name<'_>, len: u32) -> Option<(usize, Slot)> {
        let entries = &self.entries[..self.entries.len().min(len as usize)];
        let position = if entries.len() <= LINEAR_SEARCH_LIMIT {
            entries.iter().position(|entry| entry.name() == name)?
        } else {
            let matches =
                |position: &u32| entries.get(*position as usize).is_some_and(|entry| entry.name() == name);
            *self.index.get_or_init(|| self.make_index()).find(hash(name), matches)? as usize
        };
        Some((position, entries[position].slot))
    }

    /// The properties among the first `len` entries.
    pub(super) fn entries(&self, len: u32) -> impl Iterator<Item = &Property> + Clone {
        self.entries.iter().take(len as usize).filter(|entry| !entry.key.is_undefined())
    }

    /// The first `len` entries, in the same slots.
    pub(super) fn copy(&self, len: u32, slot_count: u32) -> Self {
        let mut table = Self::with_capacity(self.entries.len().min(len as usize) + 1);
        self.entries(len).for_each(|entry| table.push(entry.clone()));
        table.slot_count = slot_count;
        table
    }

    /// Adds a key that is not in the table, and that is not an array index.
    pub(crate) fn insert(&mut self, key: PropertyKey, attributes: SlotAttributes) {
        Name::of_key(&key).map(|name| self.add(name, attributes));
    }

    /// Adds a name that is not in the table, in new slots after all the others.
    pub(super) fn add(&mut self, name: Name<'_>, attributes: SlotAttributes) -> Slot {
        let slot = self.new_slot(name, attributes);
        self.push(Property { key: name.to_value(), slot });
        slot
    }

    #[inline]
    fn push(&mut self, property: Property) {
        let Self { entries, index, charge, .. } = self;
        if let Some(index) = index.get_mut() {
            index.insert_unique(hash(property.name()), entries.len() as u32, |at| {
                hash(entries[*at as usize].name())
            });
        }
        entries.push(property);
        charge.set(entries.capacity() * (size_of::<Property>() + size_of::<u32>()));
    }

    #[cold]
    fn make_index(&self) -> HashTable<u32> {
        let mut index = HashTable::with_capacity(self.entries.len());
        for (position, entry) in (0..).zip(&self.entries).filter(|(_, entry)| !entry.key.is_undefined()) {
            index.insert_unique(hash(entry.name()), position, |at| hash(self.entries[*at as usize].name()));
        }
        index
    }

    /// Changes an entry's attributes. It gets new slots if it needs another number of them.
    pub(super) fn reconfigure(&mut self, position: usize, attributes: SlotAttributes) {
        let Property { key, slot: old } = self.entries[position].clone();
        self.entries[position].slot = if old.attributes.width() == attributes.width() {
            Slot { index: old.index, attributes }
        } else {
            self.wasted_slots += old.attributes.width();
            self.new_slot(Name::of_unique(&key), attributes)
        };
    }

    /// Takes `attributes` from every property that is not private.
    pub(super) fn restrict(&mut self, attributes: SlotAttributes) {
        let all = self.entries.iter_mut().map(|entry| &mut entry.slot.attributes);
        all.filter(|old| !old.contains(SlotAttributes::PRIVATE)).for_each(|old| old.remove(attributes));
    }

    pub(super) fn remove(&mut self, position: usize) {
        let entry = &mut self.entries[position];
        if let Some(index) = self.index.get_mut()
            && let Ok(indexed) = index.find_entry(hash(entry.name()), |other| *other as usize == position)
        {
            indexed.remove();
        }
        entry.key = JsValue::undefined();
        self.wasted_slots += entry.slot.attributes.width();
    }

    /// Whether so much is wasted that packing pays for itself.
    pub(super) fn is_sparse(&self) -> bool {
        self.wasted_slots > 8 && self.wasted_slots > self.slot_count / 2
    }

    fn new_slot(&mut self, name: Name<'_>, attributes: SlotAttributes) -> Slot {
        let is_computed = attributes.contains(SlotAttributes::COMPUTED);
        let index = if is_computed { Computed::named(name) as u32 } else { self.slot_count };
        self.slot_count += attributes.width();
        Slot { index, attributes }
    }
}
