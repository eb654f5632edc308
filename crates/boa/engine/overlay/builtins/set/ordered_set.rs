//! The storage of a `Set`: a map without values.

use boa_gc::{Finalize, Trace};

use crate::builtins::map::ordered_map::{Cursor, OrderedMap};
use crate::{JsData, JsValue};

/// Values in the order of insertion, equal by `SameValueZero`.
#[derive(Debug, Clone, Default, Trace, Finalize, JsData)]
pub struct OrderedSet(OrderedMap<()>);

impl OrderedSet {
    /// An empty set.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of members.
    #[must_use]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no members.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The bound for [`Self::get_index`], which counts gaps too.
    #[must_use]
    pub fn full_len(&self) -> usize {
        self.0.full_len()
    }

    /// The member at `index`, unless that is a gap.
    #[must_use]
    pub fn get_index(&self, index: usize) -> Option<&JsValue> {
        self.0.get_index(index).map(|(member, ())| member)
    }

    /// The members, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &JsValue> {
        self.0.iter().map(|(member, ())| member)
    }

    /// Whether `value` is a member.
    #[must_use]
    pub fn contains(&self, value: &JsValue) -> bool {
        self.0.contains_key(value)
    }

    /// Adds `value`, and says whether it was new.
    pub fn add(&mut self, value: JsValue) -> bool {
        self.0.insert(value, ()).is_none()
    }

    /// Removes `value`, and says whether it was there.
    pub fn delete(&mut self, value: &JsValue) -> bool {
        self.0.remove(value).is_some()
    }

    /// Removes every member.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn charge(&self) -> &boa_gc::HeapBytes {
        self.0.charge()
    }

    pub(crate) fn reserve(&mut self, count: usize) {
        self.0.reserve(count);
    }

    #[inline]
    pub(crate) fn advance(&self, cursor: &mut Cursor) -> Option<JsValue> {
        self.0.advance(cursor).map(|(member, ())| member)
    }
}
