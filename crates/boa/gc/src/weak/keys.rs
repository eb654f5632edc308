//! Knows which weak maps each key is in, so that an entry can be found from its key as well as from its table.

use std::{cell::RefCell, collections::hash_map::Entry, ops::Range, ptr::NonNull};

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::{
    Tracer,
    header::{Header, KEY, Raw, TABLE},
    release,
};

/// A weak map's table, whatever the type of its values.
pub(super) trait AnyTable {
    /// Traces the values of the entries in `window` whose keys are chosen, and returns the number of entries.
    fn trace_entries(
        &self,
        window: Range<usize>,
        is_chosen: &dyn Fn(Raw) -> bool,
        tracer: &mut Tracer,
    ) -> usize;
    fn trace_entry(&self, key: Raw, tracer: &mut Tracer);
    fn show_entry(&self, key: Raw);
    fn finalize_entry(&self, key: Raw);
    /// Removes the key's entry, and drops its value.
    fn remove_entry(&self, key: Raw);
    /// The table has moved to `place` in the key's list.
    fn set_place(&self, key: Raw, place: usize);
}

/// The first field of every table, which gives its address a type.
pub(super) type Recover = fn(Raw) -> NonNull<dyn AnyTable>;

type Tables = SmallVec<[Raw; 1]>;

/// About what a key takes in the side table.
pub(super) const BYTES_PER_KEY: usize = size_of::<(Raw, Tables)>();

per_thread!(fn keys() -> RefCell<FxHashMap<Raw, Tables>> = RefCell::new(FxHashMap::with_hasher(FxBuildHasher)));

fn table(value: &Raw) -> &dyn AnyTable {
    assert!(value.has(TABLE));
    // SAFETY: only tables have that flag, and they leave every key's list as they are dropped.
    unsafe { value.cast::<Header>().add(1).cast::<Recover>().read()(*value).as_ref() }
}

/// Adds a table to the key's list, and returns its place there.
pub(super) fn link(key: Raw, table: Raw) -> usize {
    key.set(KEY);
    let mut keys = keys().borrow_mut();
    let tables = keys.entry(key).or_default();
    tables.push(table);
    tables.len() - 1
}

/// Removes the table at `place` in the key's list.
pub(super) fn unlink(key: Raw, place: usize) {
    let mut keys = keys().borrow_mut();
    let Entry::Occupied(mut tables) = keys.entry(key) else { unreachable!("an entry's key has a list") };
    tables.get_mut().swap_remove(place);
    if let Some(moved) = tables.get().get(place) {
        table(moved).set_place(key, place);
    } else if place == 0 {
        tables.remove();
        key.clear(KEY);
    }
}

/// Removes a dead key from every weak map.
#[cold]
pub(crate) fn evict(key: Raw) {
    // An entry's value may have the last handle to its own table.
    release::postponing(|| {
        let last = || keys().borrow().get(&key)?.last().copied();
        while let Some(last) = last() {
            table(&last).remove_entry(key);
        }
    });
}

/// Traces the values of the entries that a table or a key is part of, and returns how many of those there are.
/// Only those in `window` are traced, and only if their other part is chosen.
pub(crate) fn trace_entries(
    value: Raw,
    window: Range<usize>,
    is_chosen: &dyn Fn(Raw) -> bool,
    tracer: &mut Tracer,
) -> usize {
    // Nothing has a handle to a table but its map, so a table is never a key.
    if value.has(TABLE) {
        return table(&value).trace_entries(window, is_chosen, tracer);
    }
    let tables = &keys().borrow()[&value];
    let chosen = tables.iter().take(window.end).skip(window.start).filter(|&&table| is_chosen(table));
    chosen.for_each(|chosen| table(chosen).trace_entry(value, tracer));
    tables.len()
}

pub(crate) fn show_entries_of_key(key: Raw) {
    keys().borrow()[&key].iter().for_each(|each| table(each).show_entry(key));
}

/// Runs the finalizers of the key's values in the chosen tables. Releases must be postponed.
pub(crate) fn finalize_entries_of_key(key: Raw, is_chosen: impl Fn(Raw) -> bool) {
    let tables = keys().borrow()[&key].clone();
    tables.iter().filter(|&&table| is_chosen(table)).for_each(|chosen| table(chosen).finalize_entry(key));
}

pub(super) fn shrink() {
    let mut keys = keys().borrow_mut();
    let len = keys.len();
    keys.shrink_to(4 * len);
}
