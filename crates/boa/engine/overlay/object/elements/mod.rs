//! The properties whose keys are array indices.
//!
//! They are *dense*, in a run of values with `UNINITIALIZED` for a hole, or else *sparse*, in a table. The run may
//! have room at both ends. As with slots, everything changes through `&self`, and no reference is lent out.

mod moving;
mod sparse;

use std::{cell::Cell, ptr::NonNull};

use boa_gc::{Finalize, Trace, block, custom_trace};

use super::shape::slot::SlotAttributes;
use crate::{
    JsValue,
    host::{
        heap::{Link, Listing},
        may_allocate,
    },
    property::PropertyDescriptor,
};

/// The most elements that lie in one run, as in V8. An array's `length` may be greater.
pub(crate) const MOST_ELEMENTS: usize = (1 << 27) - 2;

/// Up to this `length`, an array that was given one is expected to be filled, as in V8.
const LONGEST_EXPECTED: u32 = 1 << 25;

/// A shorter run may be nearly all holes.
const SHORTEST_THIN_RUN: u32 = 1024;

/// The parts of [`Elements::state`]. `FRONT` is the room before the first element.
const FRONT: u32 = (1 << 28) - 1;
const OWNS_BLOCK: u32 = 1 << 28;
const SPARSE: u32 = 1 << 29;
const SEALED: u32 = 1 << 30;
const FROZEN: u32 = 1 << 31;

#[repr(C)]
pub(crate) struct Elements {
    /// The first value, or the table.
    start: Cell<NonNull<JsValue>>,
    /// The number of values. Any index from here on is a hole, or is in the table.
    len: Cell<u32>,
    /// The room from `start` on.
    capacity: Cell<u32>,
    /// Greater than every index. In an array it is the `length`.
    length: Cell<u32>,
    state: Cell<u32>,
}

#[cfg(feature = "jit")]
impl Elements {
    pub(crate) const START_OFFSET: usize = std::mem::offset_of!(Self, start);
    pub(crate) const LEN_OFFSET: usize = std::mem::offset_of!(Self, len);
    pub(crate) const LENGTH_OFFSET: usize = std::mem::offset_of!(Self, length);
    pub(crate) const STATE_OFFSET: usize = std::mem::offset_of!(Self, state);
    pub(crate) const FROZEN: u32 = FROZEN;
}

impl Default for Elements {
    fn default() -> Self {
        // SAFETY: no room is promised.
        unsafe { Self::in_room(NonNull::dangling(), 0) }
    }
}

impl Elements {
    /// # Safety
    ///
    /// `start` has room for `capacity` values, for as long as the result lives.
    #[inline(always)]
    pub(super) unsafe fn in_room(start: NonNull<JsValue>, capacity: usize) -> Self {
        let zero = || Cell::new(0);
        Self {
            start: Cell::new(start),
            len: zero(),
            capacity: Cell::new(capacity as u32),
            length: zero(),
            state: zero(),
        }
    }

    #[inline(always)]
    pub(crate) fn length(&self) -> u32 {
        self.length.get()
    }

    #[inline(always)]
    fn is(&self, state: u32) -> bool {
        self.state.get() & state != 0
    }

    #[inline(always)]
    pub(crate) fn is_dense(&self) -> bool {
        !self.is(SPARSE)
    }

    /// Whether every index below the length has a place in the run, if only as a hole.
    #[inline(always)]
    pub(crate) fn is_laid_out(&self) -> bool {
        self.len.get() == self.length.get() && self.is_dense()
    }

    /// Whether there is certainly no element.
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len.get() == 0 && self.is_dense()
    }

    /// Looks at the run. `read` must not change any object's elements.
    #[inline(always)]
    pub(crate) fn peek<T>(&self, read: impl FnOnce(&[JsValue]) -> T) -> T {
        // SAFETY: `len` values are initialised, and they stay while `read` runs.
        read(unsafe { self.run().as_ref() })
    }

    #[inline(always)]
    fn run(&self) -> NonNull<[JsValue]> {
        NonNull::slice_from_raw_parts(self.start.get(), self.len.get() as usize)
    }

    /// The place of `index` in the run, unless that is a hole.
    #[inline(always)]
    fn occupied(&self, index: u32) -> Option<NonNull<JsValue>> {
        // SAFETY: the index is within the run.
        let place = (index < self.len.get()).then(|| unsafe { self.start.get().add(index as usize) })?;
        // SAFETY: the run is initialised.
        (!unsafe { place.as_ref() }.is_uninitialized()).then_some(place)
    }

    /// The dense element `index`.
    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> Option<JsValue> {
        // SAFETY: the place holds a value.
        self.occupied(index).map(|place| unsafe { place.as_ref() }.clone())
    }

    /// Overwrites the dense element `index`, if it is there and is writable.
    #[inline(always)]
    pub(crate) fn replace(&self, index: u32, value: JsValue) -> Result<(), JsValue> {
        let Some(place) = self.occupied(index).filter(|_| !self.is(FROZEN)) else { return Err(value) };
        // SAFETY: the place holds a value.
        drop(unsafe { place.replace(value) });
        Ok(())
    }

    fn dense_attributes(&self) -> SlotAttributes {
        let mut attributes = SlotAttributes::PLAIN;
        attributes.set(SlotAttributes::CONFIGURABLE, !self.is(SEALED));
        attributes.set(SlotAttributes::WRITABLE, !self.is(FROZEN));
        attributes
    }

    #[inline]
    pub(crate) fn attributes(&self, index: u32) -> Option<SlotAttributes> {
        match self.table() {
            Some(table) => table.borrow().get(index).map(|entry| entry.attributes),
            None => self.occupied(index).map(|_| self.dense_attributes()),
        }
    }

    /// The attributes of the element `index`, its value or getter, and its setter.
    pub(super) fn entry(&self, index: u32) -> Option<sparse::Entry> {
        match self.table() {
            Some(table) => table.borrow().get(index).cloned(),
            None => self.get(index).map(|value| sparse::Entry::new(self.dense_attributes(), value)),
        }
    }

    pub(super) fn describe(&self, index: u32) -> Option<PropertyDescriptor> {
        let sparse::Entry { attributes, value, setter } = self.entry(index)?;
        Some(attributes.describe(value, || setter))
    }

    /// The indices that have an element, in ascending order.
    pub(crate) fn indices(&self) -> Vec<u32> {
        match self.table() {
            Some(table) => table.borrow().indices(),
            None => (0..self.len.get()).filter(|index| self.occupied(*index).is_some()).collect(),
        }
    }

    /// Lists the elements, and the memory that they are in.
    pub(super) fn list(&self, listing: &mut Listing<'_>) {
        for index in 0..self.len.get() {
            self.get(index).inspect(|value| listing.value(Link::Element(index), value));
        }
        if self.is(OWNS_BLOCK) {
            let bytes = (self.front() + self.capacity.get() as usize) * size_of::<JsValue>();
            // SAFETY: the block starts that far before the run.
            listing.block(unsafe { self.start.get().sub(self.front()) }, bytes);
        }
        if let Some(table) = self.table().and_then(|table| table.try_borrow().ok()) {
            table.list(listing);
        }
    }

    /// Adds or replaces an element. Fails if there would be too many.
    pub(super) fn put(
        &self,
        index: u32,
        attributes: SlotAttributes,
        value: JsValue,
        setter: JsValue,
    ) -> Result<(), JsValue> {
        if self.is_dense() && attributes == self.dense_attributes() {
            return self.put_dense(index, value);
        }
        self.put_sparse(index, sparse::Entry { attributes, value, setter })
    }

    /// Adds or replaces an element that is writable, enumerable and configurable. Fails if there would be too many.
    #[inline]
    pub(crate) fn put_plain(&self, index: u32, value: JsValue) -> Result<(), JsValue> {
        if self.is(SPARSE | SEALED) {
            return self.put_sparse(index, sparse::Entry::new(SlotAttributes::PLAIN, value));
        }
        self.put_dense(index, value)
    }

    #[inline]
    fn put_dense(&self, index: u32, value: JsValue) -> Result<(), JsValue> {
        if index >= self.capacity.get() {
            return self.grow_and_put(index, value);
        }
        // SAFETY: the index is within the capacity, and the run is initialised up to it first.
        unsafe {
            if index < self.len.get() {
                drop(self.start.get().add(index as usize).replace(value));
            } else {
                self.add_holes(index);
                self.start.get().add(index as usize).write(value);
                self.len.set(index + 1);
                self.length.set(self.length.get().max(index + 1));
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn grow_and_put(&self, index: u32, value: JsValue) -> Result<(), JsValue> {
        let (len, length) = (self.len.get(), self.length.get());
        let has_room = if index < length && length <= LONGEST_EXPECTED {
            self.try_reserve_exact(length.max(len + len / 2) as usize)
        } else if self.would_be_thin(index) {
            return self.put_sparse(index, sparse::Entry::new(self.dense_attributes(), value));
        } else {
            self.try_reserve(index as usize + 1)
        };
        if has_room { self.put_dense(index, value) } else { Err(value) }
    }

    /// Whether a run up to `index`, which is past its end, would be nearly all holes.
    fn would_be_thin(&self, index: u32) -> bool {
        let enough = index as usize / 16;
        let has_enough =
            |run: &[JsValue]| run.iter().filter(|value| !value.is_uninitialized()).nth(enough).is_some();
        index >= SHORTEST_THIN_RUN && !self.peek(has_enough)
    }

    /// Makes the run `len` long, if it is shorter.
    ///
    /// # Safety
    ///
    /// `len` is within the capacity.
    #[inline(always)]
    unsafe fn add_holes(&self, len: u32) {
        for index in self.len.get()..len {
            // SAFETY: the caller vouches for the room.
            unsafe { self.start.get().add(index as usize).write(JsValue::UNINITIALIZED) };
        }
        self.len.set(self.len.get().max(len));
    }

    /// Removes an element, and tells whether it was there.
    pub(super) fn remove(&self, index: u32) -> bool {
        match self.table() {
            Some(table) => table.borrow_mut().remove(index).is_some(),
            None => {
                // SAFETY: the place holds a value.
                self.occupied(index).map(|place| unsafe { place.replace(JsValue::UNINITIALIZED) }).is_some()
            }
        }
    }

    /// Sets the length, and removes the elements from there on. It stops, and fails, above one that is permanent.
    #[inline]
    pub(crate) fn set_length(&self, length: u32) -> bool {
        let mut reached = length;
        if length < self.length.get() {
            if let Some(table) = self.table() {
                reached = table.borrow_mut().truncate(length, self.length.get());
            } else if self.is(SEALED) {
                let last = (length..self.len.get()).rfind(|index| self.occupied(*index).is_some());
                reached = last.map_or(length, |last| last + 1);
            }
            self.length.set(reached);
            self.truncate_run(reached);
        }
        self.length.set(reached);
        if reached == 0 && !self.is_dense() {
            self.make_dense();
        }
        reached == length
    }

    #[inline]
    fn truncate_run(&self, len: u32) {
        if let Some(count) = self.len.get().checked_sub(len) {
            self.len.set(len);
            // SAFETY: these values were in the run, and no longer are.
            unsafe {
                NonNull::slice_from_raw_parts(self.start.get().add(len as usize), count as usize)
                    .drop_in_place()
            };
            self.release_spare_room();
        }
    }

    /// Takes `lost`, which may have `CONFIGURABLE` and then `WRITABLE` too, from every element.
    pub(super) fn restrict(&self, lost: SlotAttributes) {
        if let Some(table) = self.table() {
            return table.borrow_mut().restrict(lost);
        }
        let state = |attribute, state| if lost.contains(attribute) { state } else { 0 };
        self.state.set(
            self.state.get()
                | state(SlotAttributes::CONFIGURABLE, SEALED)
                | state(SlotAttributes::WRITABLE, FROZEN),
        );
    }

    /// Whether some element has one of `attributes`.
    pub(super) fn any_has(&self, attributes: SlotAttributes) -> bool {
        match self.table() {
            Some(table) => table.borrow().entries().any(|entry| entry.attributes.intersects(attributes)),
            None => {
                self.dense_attributes().intersects(attributes)
                    && self.peek(|run| run.iter().any(|value| !value.is_uninitialized()))
            }
        }
    }

    #[inline(always)]
    fn front(&self) -> usize {
        (self.state.get() & FRONT) as usize
    }

    /// Makes room for a run of `len`, and for growth. Fails past the limits. The elements must be dense.
    #[inline]
    fn try_reserve(&self, len: usize) -> bool {
        len <= self.capacity.get() as usize
            || self.try_reserve_exact((len + len / 2 + 3).min(MOST_ELEMENTS).max(len))
    }

    /// Makes room for a run of `len`. Fails past the limits, or if the elements are sparse.
    pub(crate) fn try_reserve_exact(&self, len: usize) -> bool {
        if len > self.capacity.get() as usize {
            if !self.is_dense() || len > MOST_ELEMENTS || !may_allocate(len * size_of::<JsValue>()) {
                return false;
            }
            self.relocate(0, len);
        }
        true
    }

    #[inline]
    fn release_spare_room(&self) {
        let length = self.length.get() as usize;
        if self.front() + self.capacity.get() as usize > 4 * length + 64 {
            self.relocate(0, 2 * length);
        }
    }

    /// Moves the run to a block with `front` places before it and `capacity` from its start, which covers it.
    #[inline(never)]
    fn relocate(&self, front: usize, capacity: usize) {
        let capacity = capacity.max(1);
        let bytes = (front + capacity) * size_of::<JsValue>();
        // SAFETY: the old block is the run's own, and the new one has room for the run.
        let start = unsafe {
            if self.is(OWNS_BLOCK) && front == 0 && self.front() == 0 {
                let old_bytes = self.capacity.get() as usize * size_of::<JsValue>();
                block::reallocate(self.start.get().cast(), old_bytes, bytes).cast()
            } else {
                let start = block::allocate(bytes).cast::<JsValue>().add(front);
                start.copy_from_nonoverlapping(self.start.get(), self.len.get() as usize);
                self.free_block();
                start
            }
        };
        self.start.set(start);
        self.capacity.set(capacity as u32);
        self.state.set(self.state.get() & !FRONT | OWNS_BLOCK | front as u32);
    }

    /// # Safety
    ///
    /// The run is not used again.
    #[inline(always)]
    unsafe fn free_block(&self) {
        if self.is(OWNS_BLOCK) {
            let bytes = (self.front() + self.capacity.get() as usize) * size_of::<JsValue>();
            // SAFETY: `relocate` allocated the block with this start and size.
            unsafe { block::free(self.start.get().sub(self.front()).cast(), bytes) };
        }
    }
}

impl Drop for Elements {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the values and the block are this one's own.
        unsafe {
            if !self.peek(JsValue::are_many_and_plain) {
                self.run().drop_in_place();
            }
            self.free_block();
        }
        if !self.is_dense() {
            self.take_table();
        }
    }
}

impl Finalize for Elements {}

// SAFETY: each value is traced once. A table that is being written is skipped by every pass.
unsafe impl Trace for Elements {
    custom_trace!(this, mark, {
        // SAFETY: the run is initialised, and is this value's own.
        mark(&unsafe { boa_gc::Items::new(this.run().as_ref()) });
        if let Some(table) = this.table().and_then(|table| table.try_borrow().ok()) {
            for entry in table.entries() {
                mark(&entry.value);
                mark(&entry.setter);
            }
        }
    });
}
