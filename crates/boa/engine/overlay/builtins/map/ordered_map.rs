//! The storage of a `Map`: entries in the order of insertion, and a hash table of their places.
//!
//! Deleting leaves a gap, and the gaps are closed once they outnumber the entries, so every
//! operation takes constant time on average.

use std::hash::BuildHasher;

use boa_gc::{Finalize, Trace, custom_trace};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::library::slots::bits;
use crate::{JsData, JsValue};

#[derive(Debug, Clone)]
struct Entry<V> {
    key: JsValue,
    value: V,
    /// Counts up through the life of the map, so it finds an entry again after the gaps close.
    serial: u64,
    hash: u32,
    is_gap: bool,
}

/// A place in the order of a map that stays right however the map changes.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cursor {
    serial: u64,
    /// Where that serial was when the cursor last moved.
    index: usize,
}

/// Keys and values in the order of insertion. Keys are equal by `SameValueZero`.
#[derive(Debug, Clone, Default, Finalize, JsData)]
pub struct OrderedMap<V> {
    bytes: boa_gc::HeapBytes,
    entries: Vec<Entry<V>>,
    places: HashTable<u32>,
    next_serial: u64,
    /// Everything before this index is a gap.
    first: usize,
}

// SAFETY: the entries hold the only traced values.
unsafe impl<V: Trace> Trace for OrderedMap<V> {
    custom_trace!(this, mark, {
        for entry in &this.entries {
            mark(&entry.key);
            mark(&entry.value);
        }
    });
}

#[inline]
fn hash_of(key: &JsValue) -> u32 {
    if let Some(text) = key.string_ref() {
        return text.hash_code();
    }
    let word = match key.number() {
        // Adding zero turns -0 into 0.
        Some(number) if !number.is_nan() => (number + 0.0).to_bits(),
        Some(_) => 0,
        None if key.is_bigint() => hash_of_bigint(key),
        None => bits(key),
    };
    let product = u128::from(word ^ word >> 32) * 0x9E37_79B9_7F4A_7C15;
    ((product >> 64) as u64 ^ (product as u64) >> 32) as u32
}

#[cold]
fn hash_of_bigint(key: &JsValue) -> u64 {
    FxBuildHasher.hash_one(key.as_bigint())
}

/// The table looks at both ends of a 64-bit hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<V> Entry<V> {
    #[inline]
    fn has_key(&self, key: &JsValue, hash: u32) -> bool {
        self.hash == hash && (bits(&self.key) == bits(key) || JsValue::same_value_zero(&self.key, key))
    }
}

impl<V: Default> OrderedMap<V> {
    /// An empty map.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of entries.
    #[must_use]
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether there are no entries.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// The bound for [`Self::get_index`], which counts gaps too.
    #[must_use]
    pub fn full_len(&self) -> usize {
        self.entries.len()
    }

    /// The entry at `index`, unless that is a gap.
    #[must_use]
    pub fn get_index(&self, index: usize) -> Option<(&JsValue, &V)> {
        self.entries.get(index).filter(|entry| !entry.is_gap).map(|entry| (&entry.key, &entry.value))
    }

    /// The entries, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (&JsValue, &V)> {
        self.entries[self.first..]
            .iter()
            .filter(|entry| !entry.is_gap)
            .map(|entry| (&entry.key, &entry.value))
    }

    /// What the heap is charged for the storage.
    pub(crate) fn charge(&self) -> &boa_gc::HeapBytes {
        &self.bytes
    }

    #[inline]
    fn find(&self, key: &JsValue, hash: u32) -> Option<usize> {
        self.places
            .find(widen(hash), |place| self.entries[*place as usize].has_key(key, hash))
            .map(|place| *place as usize)
    }

    /// The value for `key`.
    #[must_use]
    #[inline]
    pub fn get(&self, key: &JsValue) -> Option<&V> {
        self.find(key, hash_of(key)).map(|place| &self.entries[place].value)
    }

    /// Whether there is an entry for `key`.
    #[must_use]
    pub fn contains_key(&self, key: &JsValue) -> bool {
        self.get(key).is_some()
    }

    /// Sets the value for `key`, and gives the one that it had. An existing entry keeps its place.
    pub fn insert(&mut self, key: JsValue, value: V) -> Option<V> {
        let hash = hash_of(&key);
        if let Some(place) = self.find(&key, hash) {
            return Some(std::mem::replace(&mut self.entries[place].value, value));
        }
        let key = if key.number() == Some(0.0) { 0.into() } else { key };
        self.entries.push(Entry { key, value, serial: self.next_serial, hash, is_gap: false });
        self.next_serial += 1;
        self.record_place(self.entries.len() - 1);
        None
    }

    fn record_place(&mut self, place: usize) {
        let hash = |place: &u32| widen(self.entries[*place as usize].hash);
        self.places.insert_unique(hash(&(place as u32)), place as u32, hash);
        self.count_bytes();
    }

    fn count_bytes(&self) {
        self.bytes.set(self.entries.capacity() * size_of::<Entry<V>>() + self.places.allocation_size());
    }

    /// Removes the entry for `key`, and gives its value.
    pub fn remove(&mut self, key: &JsValue) -> Option<V> {
        let hash = hash_of(key);
        let found = self
            .places
            .find_entry(widen(hash), |place| self.entries[*place as usize].has_key(key, hash))
            .ok()?;
        let entry = &mut self.entries[found.remove().0 as usize];
        (entry.key, entry.is_gap) = (JsValue::undefined(), true);
        let value = std::mem::take(&mut entry.value);
        self.tidy();
        Some(value)
    }

    /// Removes every entry.
    pub fn clear(&mut self) {
        self.places = HashTable::new();
        for entry in &mut self.entries[self.first..] {
            (entry.key, entry.value, entry.is_gap) = (JsValue::undefined(), V::default(), true);
        }
        self.tidy();
    }

    fn tidy(&mut self) {
        const GAPS_ALWAYS_ALLOWED: usize = 8;
        self.first += self.entries[self.first..].iter().take_while(|entry| entry.is_gap).count();
        let len = self.len();
        if self.entries.len() <= 2 * len + GAPS_ALWAYS_ALLOWED {
            return;
        }
        self.entries.retain(|entry| !entry.is_gap);
        self.entries.shrink_to(4 * (len + GAPS_ALWAYS_ALLOWED));
        (self.first, self.places) = (0, HashTable::with_capacity(len));
        (0..len).for_each(|place| self.record_place(place));
        self.count_bytes();
    }

    /// The next entry from `cursor` on, which moves past it.
    #[inline]
    pub(crate) fn advance(&self, cursor: &mut Cursor) -> Option<(JsValue, V)>
    where
        V: Clone,
    {
        let has_moved = cursor.index > 0
            && self.entries.get(cursor.index - 1).is_none_or(|entry| entry.serial + 1 != cursor.serial);
        let from = if has_moved {
            self.entries.partition_point(|entry| entry.serial < cursor.serial)
        } else {
            cursor.index
        };
        let index = (from.max(self.first)..self.entries.len()).find(|index| !self.entries[*index].is_gap)?;
        let entry = &self.entries[index];
        *cursor = Cursor { serial: entry.serial + 1, index: index + 1 };
        Some((entry.key.clone(), entry.value.clone()))
    }

    /// Makes room for `count` more entries.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.entries.reserve(count);
        self.places.reserve(count, |place| widen(self.entries[*place as usize].hash));
    }
}
