//! Totals for each cause of delay, so that repeats are counted and not kept.

use std::hash::Hash;
use std::time::Duration;

use rustc_hash::FxHashMap;

/// A program that makes up new functions for ever still leaves a bounded table.
const MAX_CAUSES: usize = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Tally {
    /// The cause in words.
    pub(crate) name: String,
    pub(crate) count: u64,
    pub(crate) total: Duration,
    pub(crate) longest: Duration,
}

#[derive(Clone)]
pub(crate) struct Causes<K>(FxHashMap<K, Tally>);

impl<K> Default for Causes<K> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Eq + Hash> Causes<K> {
    /// True if the cause is new.
    pub(crate) fn add(&mut self, key: K, time: Duration, name: impl FnOnce() -> String) -> bool {
        if let Some(tally) = self.0.get_mut(&key) {
            tally.count += 1;
            tally.total += time;
            tally.longest = tally.longest.max(time);
            return false;
        }
        self.0.len() < MAX_CAUSES
            && self.0.insert(key, Tally { name: name(), count: 1, total: time, longest: time }).is_none()
    }

    /// The costliest first.
    pub(crate) fn ranked(&self) -> Vec<(&K, &Tally)> {
        let mut causes: Vec<_> = self.0.iter().collect();
        causes.sort_by(|(_, a), (_, b)| b.total.cmp(&a.total).then_with(|| a.name.cmp(&b.name)));
        causes
    }
}
