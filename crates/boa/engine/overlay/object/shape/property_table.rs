//! An ordered map from property keys to slots.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::slot::{Slot, SlotAttributes};
use crate::property::PropertyKey;

/// Up to this many entries, comparing each one's hash is quicker than keeping an index.
const LINEAR_SEARCH_LIMIT: usize = 8;

#[derive(Debug, Clone)]
struct Entry {
    /// `None` once the property is removed.
    key: Option<PropertyKey>,
    hash: u32,
    slot: Slot,
}

#[derive(Debug, Default, Clone)]
pub(crate) struct PropertyTable {
    entries: Vec<Entry>,
    index: HashTable<u32>,
    /// The length of the storage that the entries describe, with the slots that are no longer used.
    storage_len: u32,
    /// The number of slots that are no longer used.
    wasted: u32,
}

#[inline]
fn hash_of(key: &PropertyKey) -> u32 {
    (FxBuildHasher.hash_one(key) >> 16) as u32
}

/// The index takes bits from both ends of a hash.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl PropertyTable {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { entries: Vec::with_capacity(capacity), ..Self::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The position and slot of `key`, if it is among the first `len` entries.
    #[inline]
    pub(super) fn find(&self, key: &PropertyKey, len: u32) -> Option<(usize, Slot)> {
        if len == 0 {
            return None;
        }
        let hash = hash_of(key);
        let matches = |entry: &Entry| entry.hash == hash && entry.key.as_ref() == Some(key);
        let position = if self.entries.len() <= LINEAR_SEARCH_LIMIT {
            self.entries.iter().position(matches)?
        } else {
            *self.index.find(widen(hash), |&position| matches(&self.entries[position as usize]))? as usize
        };
        (position < len as usize).then(|| (position, self.entries[position].slot))
    }

    /// The properties among the first `len` entries.
    pub(super) fn entries(&self, len: u32) -> impl Iterator<Item = (&PropertyKey, Slot)> {
        self.entries.iter().take(len as usize).filter_map(|entry| Some((entry.key.as_ref()?, entry.slot)))
    }

    /// A table of the first `len` entries, whose slots follow each other with no gaps.
    pub(super) fn packed(&self, len: u32) -> Self {
        let mut table = Self::with_capacity(self.entries.len().min(len as usize) + 1);
        self.entries(len).for_each(|(key, slot)| table.insert(key.clone(), slot.attributes));
        table
    }

    /// Adds a key that is not in the table. Its slot is at the end of the storage.
    pub(crate) fn insert(&mut self, key: PropertyKey, attributes: SlotAttributes) {
        let slot = self.new_slot(attributes);
        self.entries.push(Entry { hash: hash_of(&key), key: Some(key), slot });

        let Self { entries, index, .. } = self;
        if entries.len() > LINEAR_SEARCH_LIMIT {
            let hash_at = |position: &u32| widen(entries[*position as usize].hash);
            index.reserve(entries.capacity() - index.len(), hash_at);
            for position in index.len() as u32..entries.len() as u32 {
                index.insert_unique(hash_at(&position), position, hash_at);
            }
        }
    }

    /// Changes an entry's attributes. It gets a slot at the end of the storage if its width changes.
    pub(super) fn reconfigure(&mut self, position: usize, attributes: SlotAttributes) -> Slot {
        let old = self.entries[position].slot;
        let slot = if old.attributes.width_match(attributes) {
            Slot { index: old.index, attributes }
        } else {
            self.wasted += old.width();
            self.new_slot(attributes)
        };
        self.entries[position].slot = slot;
        slot
    }

    pub(super) fn remove(&mut self, position: usize) {
        self.entries[position].key = None;
        self.wasted += self.entries[position].slot.width();
    }

    /// Whether so much is wasted that packing pays for itself.
    pub(super) fn is_sparse(&self) -> bool {
        self.wasted > 4 && self.wasted > self.storage_len / 2
    }

    fn new_slot(&mut self, attributes: SlotAttributes) -> Slot {
        let slot = Slot { index: self.storage_len, attributes };
        self.storage_len += slot.width();
        slot
    }
}
