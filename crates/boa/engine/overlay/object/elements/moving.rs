//! Adding, removing and moving many dense elements. Holes move like values.
//!
//! None of this looks at attributes, so it is for objects that are extensible.

use std::{ops::Range, ptr::NonNull};

use super::{Elements, FRONT, LONGEST_EXPECTED, MOST_ELEMENTS};
use crate::{JsValue, host::may_allocate};

impl Elements {
    /// Adds `value` at the length, which grows by one. Fails if there would be too many.
    #[inline(always)]
    pub(crate) fn push(&self, value: JsValue) -> Result<(), JsValue> {
        let len = self.len.get();
        if len != self.length.get() || len >= self.capacity.get() {
            return self.push_slowly(value);
        }
        // SAFETY: there is room after the run.
        unsafe { self.start.get().add(len as usize).write(value) };
        self.set_both_lengths(len + 1);
        Ok(())
    }

    #[inline(never)]
    fn push_slowly(&self, value: JsValue) -> Result<(), JsValue> {
        match self.length.get() {
            u32::MAX => Err(value),
            length if value.is_uninitialized() => {
                self.length.set(length + 1);
                Ok(())
            }
            length => self.put_plain(length, value),
        }
    }

    /// Pushes `values`, whose number the caller has checked against the limits. Making them must not change
    /// these elements.
    #[inline(always)]
    pub(crate) fn extend(&self, values: impl ExactSizeIterator<Item = JsValue>) {
        let (start, count) = (self.len.get() as usize, values.len());
        if !self.is_laid_out() || start + count > MOST_ELEMENTS {
            return values.for_each(|value| _ = self.push_slowly(value));
        }
        if start + count > self.capacity.get() as usize {
            self.relocate(0, (start + count).max(start / 2 * 3));
        }
        let (run, mut len) = (self.start.get(), start);
        for value in values.take(count) {
            // SAFETY: there is room. Should `values` cause a collection, those not yet in the run count as roots.
            unsafe { run.add(len).write(value) };
            len += 1;
        }
        self.set_both_lengths(len as u32);
    }

    /// Pushes `values` as bytes, if they [allow](JsValue::are_many_and_plain) it and the limits do.
    #[inline]
    pub(crate) fn try_extend_plainly(&self, values: &[JsValue]) -> bool {
        let (start, len) = (self.len.get() as usize, self.len.get() as usize + values.len());
        let is_possible = JsValue::are_many_and_plain(values)
            && self.is_laid_out()
            && if start == 0 { self.try_reserve_exact(len) } else { self.try_reserve(len) };
        if is_possible {
            // SAFETY: there is room after the run, and no value has a count to raise.
            unsafe {
                self.start.get().add(start).as_ptr().copy_from_nonoverlapping(values.as_ptr(), values.len())
            };
            self.set_both_lengths(len as u32);
        }
        is_possible
    }

    /// As [`extend`](Self::extend), with copies of another object's values.
    #[inline]
    pub(crate) fn extend_from(&self, values: &[JsValue]) {
        if !self.try_extend_plainly(values) {
            self.extend(values.iter().cloned());
        }
    }

    #[inline(always)]
    fn set_both_lengths(&self, len: u32) {
        self.len.set(len);
        self.length.set(len);
    }

    /// Gives the holes at the end places in the run, unless they are very many. Tells whether all now have one.
    #[inline]
    pub(crate) fn lay_out(&self) -> bool {
        let length = self.length.get();
        let has_room = self.is_dense()
            && (length <= self.capacity.get()
                || (length <= LONGEST_EXPECTED && self.try_reserve(length as usize)));
        if has_room {
            // SAFETY: the length is within the capacity.
            unsafe { self.add_holes(length) };
        }
        has_room
    }

    /// Removes the last element or hole, if the elements are [laid out](Self::is_laid_out).
    #[inline]
    pub(crate) fn pop(&self) -> Option<JsValue> {
        let last = self.len.get().checked_sub(1).filter(|_| self.is_laid_out())?;
        self.set_both_lengths(last);
        // SAFETY: the value was in the run, and no longer is.
        let value = unsafe { self.start.get().add(last as usize).read() };
        self.release_spare_room();
        Some(value)
    }

    /// Removes the first element or hole, if the elements are [laid out](Self::is_laid_out).
    #[inline]
    pub(crate) fn shift(&self) -> Option<JsValue> {
        let len = self.len.get().checked_sub(1).filter(|_| self.is_laid_out())?;
        // SAFETY: the run has a first value, which is then left out of it.
        let value = unsafe {
            let value = self.start.get().read();
            self.move_start(1);
            value
        };
        self.set_both_lengths(len);
        self.release_spare_room();
        Some(value)
    }

    /// # Safety
    ///
    /// The new start is within the room, and the caller mends the run.
    #[inline(always)]
    unsafe fn move_start(&self, places: isize) {
        // SAFETY: the caller vouches for the room.
        self.start.set(unsafe { self.start.get().offset(places) });
        self.capacity.set(self.capacity.get().wrapping_add_signed(-places as i32));
        self.state.set(self.state.get().wrapping_add_signed(places as i32));
    }

    /// Replaces `range` by `items`, and moves the shorter of the two sides. Fails, with nothing changed, unless the
    /// elements are [laid out](Self::is_laid_out), have that range, and stay within the limits.
    pub(crate) fn splice(&self, range: Range<usize>, items: &[JsValue]) -> bool {
        let len = self.len.get() as usize;
        if !self.is_laid_out() || range.start > range.end || range.end > len {
            return false;
        }
        let (new_len, growth) =
            (len - range.len() + items.len(), items.len() as isize - range.len() as isize);
        let moves_front = range.start < len - range.end;
        let has_room = if moves_front {
            self.try_reserve_front(growth.max(0) as usize)
        } else {
            self.try_reserve(new_len)
        };
        if !has_room {
            return false;
        }
        // SAFETY: there is room on the side that moves. Each removed value is dropped once, and the run is whole
        // again before anything can look at it, since a drop neither collects nor uses an object.
        unsafe {
            let start = self.start.get();
            NonNull::slice_from_raw_parts(start.add(range.start), range.len()).drop_in_place();
            if moves_front {
                start.offset(-growth).copy_from(start, range.start);
                self.move_start(-growth);
            } else {
                start.add(range.start + items.len()).copy_from(start.add(range.end), len - range.end);
            }
            for (index, item) in (range.start..).zip(items) {
                self.start.get().add(index).write(item.clone());
            }
        }
        self.set_both_lengths(new_len as u32);
        self.release_spare_room();
        true
    }

    fn try_reserve_front(&self, count: usize) -> bool {
        if count > self.front() {
            let len = self.len.get() as usize;
            let (front, capacity) = (count + len / 2 + 2, (self.capacity.get() as usize).min(len + len / 2));
            let is_too_many = len + count > MOST_ELEMENTS || front + capacity > FRONT as usize;
            if is_too_many || !may_allocate((front + capacity) * size_of::<JsValue>()) {
                return false;
            }
            self.relocate(front, capacity);
        }
        true
    }

    /// Rearranges or overwrites the run. `change` must not allocate an object or use one.
    #[inline]
    pub(crate) fn rearrange<T>(&self, change: impl FnOnce(&mut [JsValue]) -> T) -> T {
        // SAFETY: the run is initialised, and nothing else looks at it while `change` runs.
        change(unsafe { self.run().as_mut() })
    }
}
