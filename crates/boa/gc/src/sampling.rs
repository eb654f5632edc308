//! Tells a host of one allocation in so many bytes, and of when that is freed.
//!
//! The allocator's fast paths have no test for it. While an owner has a sampler they stay closed, and its
//! allocations take a second path that counts down to the next sample.

use std::{
    cell::{Cell, RefCell},
    ptr::NonNull,
    rc::Rc,
};

use crate::{
    Usage,
    memory::{self, Space},
};

/// Tells an allocation from all others that are alive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct AllocationId(usize);

impl AllocationId {
    /// That of the value or the [block](crate::block) at `start`.
    #[must_use]
    pub fn of<T>(start: NonNull<T>) -> Self {
        Self(start.addr().get())
    }

    /// A charge moves with its holder, so it has a number. No address is odd.
    pub(crate) fn of_charge(number: usize) -> Self {
        Self(number << 1 | 1)
    }
}

/// An allocation that was chosen.
#[derive(Debug, Clone, Copy)]
pub struct Allocation {
    /// What [`Sampler::freed`] will be given.
    pub id: AllocationId,
    /// Its size.
    pub bytes: usize,
    /// Whether it takes the place of one of another size, as the storage of a collection does.
    pub is_resized: bool,
    /// Its owner's totals.
    pub usage: Usage,
}

/// Hears of some of an [`Owner`](crate::Owner)'s values, blocks and charges.
///
/// It is called from inside the allocator, so it must not allocate or free anything of the heap's.
pub trait Sampler {
    /// How many bytes are to pass before the next sample. The allocation that crosses that mark is chosen.
    fn next_distance(&self) -> usize;

    /// The allocation is not initialised yet.
    fn allocated(&self, allocation: Allocation);

    /// This may also be an allocation that an earlier sampler chose.
    fn freed(&self, id: AllocationId);
}

/// A charge keeps its number above this many bits of its size.
pub(crate) const SIZE_BITS: u32 = 44;

struct Sampling {
    /// How many of the thread's owners have a sampler.
    samplers: Cell<usize>,
    until_sample: Cell<usize>,
    /// The greatest number that a charge has had, and those that are free again.
    last_number: Cell<usize>,
    vacant_numbers: RefCell<Vec<usize>>,
}

per_thread!(fn sampling() -> Sampling = Sampling {
    samplers: Cell::new(0),
    until_sample: Cell::new(0),
    last_number: Cell::new(0),
    vacant_numbers: RefCell::new(Vec::new()),
});

pub(crate) fn set_sampler(space: &Space, sampler: Option<Rc<dyn Sampler>>) {
    if let Some(sampler) = &sampler {
        sampling().until_sample.set(sampler.next_distance());
        sampling().samplers.update(|count| count + 1);
    }
    if space.sampler.replace(sampler).is_some() {
        sampling().samplers.update(|count| count - 1);
    }
    memory::close_fast_paths();
}

/// Whether any of the thread's owners has a sampler.
#[inline(always)]
pub(crate) fn is_on() -> bool {
    sampling().samplers.get() != 0
}

/// Counts the `bytes` that `take` gives, unless they would reach the next sample.
#[inline(always)]
pub(crate) fn pass<T>(bytes: usize, take: impl FnOnce() -> Option<T>) -> Option<T> {
    let left = sampling().until_sample.get().checked_sub(bytes)?;
    take().inspect(|_| sampling().until_sample.set(left))
}

/// Counts an allocation of the active owner's, and tells whether it is chosen.
#[inline(always)]
pub(crate) fn chooses(bytes: usize) -> bool {
    is_on() && chooses_in(&Space::active(), bytes)
}

pub(crate) fn chooses_in(space: &Space, bytes: usize) -> bool {
    let Some(sampler) = space.sampler() else { return false };
    let left = sampling().until_sample.get().checked_sub(bytes);
    sampling().until_sample.set(left.unwrap_or_else(|| sampler.next_distance()));
    left.is_none()
}

#[cold]
pub(crate) fn allocated(space: &Space, id: AllocationId, bytes: usize, is_resized: bool) {
    if let Some(sampler) = space.sampler() {
        sampler.allocated(Allocation { id, bytes, is_resized, usage: space.usage() });
    }
}

#[cold]
pub(crate) fn freed(space: &Space, id: AllocationId) {
    if let Some(sampler) = space.sampler() {
        sampler.freed(id);
    }
}

/// Treats a charge that has changed as freed and allocated again. Returns its number, or zero if it is not chosen.
#[cold]
pub(crate) fn recharge(space: &Space, number: usize, old: usize, new: usize) -> usize {
    let sampling = sampling();
    if number != 0 {
        freed(space, AllocationId::of_charge(number));
        let mut vacant = sampling.vacant_numbers.borrow_mut();
        vacant.push(number);
        if vacant.len() == sampling.last_number.get() {
            *vacant = Vec::new();
            sampling.last_number.set(0);
        }
    }
    let fresh = || {
        let number = sampling.last_number.get() + 1;
        (number <= usize::MAX >> SIZE_BITS).then(|| sampling.last_number.replace(number) + 1)
    };
    if new == 0 || !chooses_in(space, new) {
        return 0;
    }
    let Some(number) = sampling.vacant_numbers.borrow_mut().pop().or_else(fresh) else { return 0 };
    allocated(space, AllocationId::of_charge(number), new, old != 0);
    number
}
