//! Elements that are far apart, or that have unusual attributes.

use std::{cell::RefCell, ptr::NonNull};

use hashbrown::HashMap;

use super::{Elements, MOST_ELEMENTS, SPARSE};
use crate::{
    JsValue,
    host::{
        heap::{Link, Listing},
        may_allocate,
    },
    object::{Charge, shape::slot::SlotAttributes},
};

/// A table takes several times the room of a run, so it holds fewer.
const MOST_ENTRIES: usize = 1 << 25;

#[derive(Debug, Clone)]
pub(in crate::object) struct Entry {
    pub(in crate::object) attributes: SlotAttributes,
    /// The value or the getter.
    pub(in crate::object) value: JsValue,
    pub(in crate::object) setter: JsValue,
}

impl Entry {
    pub(super) fn new(attributes: SlotAttributes, value: JsValue) -> Self {
        Self { attributes, value, setter: JsValue::undefined() }
    }
}

#[derive(Default)]
pub(super) struct Table {
    /// Its hash is seeded at random.
    entries: HashMap<u32, Entry>,
    /// Whether an entry has ever had attributes that a run cannot tell.
    is_irregular: bool,
    charge: Charge,
}

impl Table {
    pub(super) fn get(&self, index: u32) -> Option<&Entry> {
        self.entries.get(&index)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    pub(super) fn indices(&self) -> Vec<u32> {
        let mut indices: Vec<_> = self.entries.keys().copied().collect();
        indices.sort_unstable();
        indices
    }

    pub(super) fn list(&self, listing: &mut Listing<'_>) {
        for (index, entry) in &self.entries {
            listing.value(Link::Element(*index), &entry.value);
            listing.value(Link::Element(*index), &entry.setter);
        }
        listing.bytes(self.charge.get());
    }

    fn is_full(&self) -> bool {
        let must_grow = self.entries.len() == self.entries.capacity();
        self.entries.len() >= MOST_ENTRIES || (must_grow && !may_allocate(2 * self.entries.allocation_size()))
    }

    fn insert(&mut self, index: u32, entry: Entry) {
        self.is_irregular |= entry.attributes != SlotAttributes::PLAIN;
        self.entries.insert(index, entry);
        self.charge.set(self.entries.allocation_size());
    }

    pub(super) fn remove(&mut self, index: u32) -> Option<Entry> {
        if self.entries.len() < self.entries.capacity() / 8 {
            self.entries.shrink_to(2 * self.entries.len());
            self.charge.set(self.entries.allocation_size());
        }
        self.entries.remove(&index)
    }

    /// Removes the entries from `end` down to `length`, or to above one that is permanent. Returns where it stopped.
    pub(super) fn truncate(&mut self, length: u32, end: u32) -> u32 {
        let doomed = if (end - length) as usize <= self.entries.len() {
            (length..end).collect()
        } else {
            self.indices()
        };
        for index in doomed.into_iter().rev().take_while(|index| *index >= length) {
            if self.get(index).is_some_and(|entry| !entry.attributes.contains(SlotAttributes::CONFIGURABLE)) {
                return index + 1;
            }
            self.remove(index);
        }
        length
    }

    pub(super) fn restrict(&mut self, lost: SlotAttributes) {
        self.is_irregular = true;
        self.entries.values_mut().for_each(|entry| entry.attributes.remove(lost));
    }
}

impl Elements {
    /// The reference must not be kept across a change to dense elements.
    #[inline(always)]
    pub(super) fn table(&self) -> Option<&RefCell<Table>> {
        // SAFETY: in this state `start` is the box that `make_sparse` leaked.
        self.is(SPARSE).then(|| unsafe { self.start.get().cast().as_ref() })
    }

    /// Leaves an empty run.
    pub(super) fn take_table(&self) -> Option<Table> {
        self.is(SPARSE).then(|| {
            self.state.set(0);
            // SAFETY: `start` was the box that `make_sparse` leaked, and no longer is.
            unsafe {
                Box::<RefCell<Table>>::from_raw(self.start.replace(NonNull::dangling()).cast().as_ptr())
            }
            .into_inner()
        })
    }

    #[inline(never)]
    pub(super) fn put_sparse(&self, index: u32, entry: Entry) -> Result<(), JsValue> {
        if self.is_dense() && self.len.get() as usize <= MOST_ENTRIES {
            self.make_sparse();
        }
        let Some(mut table) = self.table().map(RefCell::borrow_mut) else { return Err(entry.value) };
        if table.is_full() && table.get(index).is_none() {
            return Err(entry.value);
        }
        table.insert(index, entry);
        self.length.set(self.length.get().max(index + 1));
        let length = self.length.get() as usize;
        let is_crowded = !table.is_irregular && table.entries.len() > length / 6 && length <= MOST_ELEMENTS;
        drop(table);
        if is_crowded {
            self.make_dense();
        }
        Ok(())
    }

    fn make_sparse(&self) {
        let (mut table, attributes) = (Table::default(), self.dense_attributes());
        for (index, value) in (0..self.len.get()).filter_map(|index| Some((index, self.get(index)?))) {
            table.insert(index, Entry::new(attributes, value));
        }
        // SAFETY: the run and its block are given up here.
        unsafe {
            self.run().drop_in_place();
            self.free_block();
        }
        self.start.set(NonNull::from_mut(Box::leak(Box::new(RefCell::new(table)))).cast());
        self.len.set(0);
        self.capacity.set(0);
        self.state.set(SPARSE);
    }

    /// The entries must all be plain, and the length within the limit of a run.
    pub(super) fn make_dense(&self) {
        let Some(table) = self.take_table() else { return };
        self.relocate(0, self.length.get() as usize);
        table.entries.into_iter().for_each(|(index, entry)| _ = self.put_dense(index, entry.value));
    }
}
