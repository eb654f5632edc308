//! Values and blocks that are too large for a page. Each is an allocation of the process's allocator, with a prefix.

use std::{
    alloc::{self, Layout},
    cell::RefCell,
    ptr::NonNull,
};

use super::{MAX_ALIGN, Space, out_of_memory};
use crate::{AllocationId, collector::pacing, header::Raw, sampling};

#[repr(C, align(16))]
struct Prefix {
    space: NonNull<Space>,
    /// With the prefix.
    bytes: usize,
    /// A value's place in the list.
    slot: usize,
    is_sampled: bool,
}

/// The large values. Each keeps its slot, so that a walk can be resumed.
#[derive(Default)]
struct List {
    slots: Vec<Option<Raw>>,
    vacant: Vec<usize>,
    /// The slots that were filled since the last young collection.
    young: Vec<usize>,
}

per_thread!(fn list() -> RefCell<List> = RefCell::new(List {
    slots: Vec::new(),
    vacant: Vec::new(),
    young: Vec::new(),
}));

fn layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes, MAX_ALIGN).unwrap_or_else(|_| out_of_memory(bytes))
}

/// # Safety
///
/// `start` must be in use, and come from this module.
unsafe fn prefix(start: NonNull<u8>) -> NonNull<Prefix> {
    // SAFETY: the prefix is in the same allocation.
    unsafe { start.cast::<Prefix>().sub(1) }
}

fn count(space: &Space, old: usize, new: usize) {
    space.bytes.update(|bytes| bytes - old + new);
    pacing::outside_bytes_changed(old, new);
    space.has_taken(new.saturating_sub(old));
}

pub(super) fn allocate_block(bytes: usize) -> NonNull<u8> {
    let (space, bytes) = (Space::active(), bytes.saturating_add(size_of::<Prefix>()));
    // SAFETY: the size is not zero, and has room for the prefix.
    unsafe {
        let prefix = NonNull::new(alloc::alloc(layout(bytes))).unwrap_or_else(|| out_of_memory(bytes));
        prefix.cast().write(Prefix { space: NonNull::from(&*space), bytes, slot: 0, is_sampled: false });
        count(&space, 0, bytes);
        prefix.add(size_of::<Prefix>())
    }
}

/// # Safety
///
/// `start` must come from [`allocate_block`], and is not used again.
pub(super) unsafe fn reallocate_block(start: NonNull<u8>, bytes: usize) -> NonNull<u8> {
    let new = layout(bytes.saturating_add(size_of::<Prefix>())).size();
    // SAFETY: the prefix has the allocation's size, and a space stays for as long as it has bytes.
    unsafe {
        let Prefix { space, bytes: old, is_sampled, .. } = prefix(start).read();
        if is_sampled {
            sampling::freed(space.as_ref(), AllocationId::of(start));
        }
        let moved = alloc::realloc(prefix(start).as_ptr().cast(), layout(old), new);
        let mut moved = NonNull::new(moved).unwrap_or_else(|| out_of_memory(new)).cast::<Prefix>();
        (moved.as_mut().bytes, moved.as_mut().is_sampled) = (new, false);
        count(space.as_ref(), old, new);
        let start = moved.add(1).cast();
        if sampling::is_on() && sampling::chooses_in(space.as_ref(), bytes) {
            sample(start, true);
        }
        start
    }
}

/// Tells the sampler of an allocation now, and again when it is freed.
///
/// # Safety
///
/// `start` must be in use, and come from this module.
#[cold]
pub(super) unsafe fn sample(start: NonNull<u8>, is_resized: bool) {
    // SAFETY: the caller vouches for it.
    unsafe {
        prefix(start).as_mut().is_sampled = true;
        sampling::allocated(space(start), AllocationId::of(start), bytes(start), is_resized);
    }
}

/// The size that was asked for.
///
/// # Safety
///
/// `start` must be in use, and come from this module.
pub(super) unsafe fn bytes(start: NonNull<u8>) -> usize {
    // SAFETY: the caller vouches for it.
    unsafe { prefix(start).as_ref() }.bytes - size_of::<Prefix>()
}

/// # Safety
///
/// `start` must come from [`allocate_block`], and is not used again.
#[inline(never)]
pub(super) unsafe fn free_block(start: NonNull<u8>) {
    // SAFETY: the prefix has the allocation's size, and a space stays for as long as it has bytes.
    unsafe {
        let Prefix { space, bytes, is_sampled, .. } = prefix(start).read();
        if is_sampled {
            sampling::freed(space.as_ref(), AllocationId::of(start));
        }
        count(space.as_ref(), bytes, 0);
        alloc::dealloc(prefix(start).as_ptr().cast(), layout(bytes));
    }
    if crate::thread::has_ended() {
        end_thread();
        super::drop_unused_spaces();
    }
}

pub(super) fn allocate_value(bytes: usize) -> NonNull<u8> {
    let start = allocate_block(bytes);
    pacing::cells_were_opened(size_of::<Prefix>());
    let list = &mut *list().borrow_mut();
    let slot = list.vacant.pop().unwrap_or_else(|| {
        list.slots.push(None);
        list.slots.len() - 1
    });
    list.young.push(slot);
    // SAFETY: the allocation is new, and leaves the list before it is freed. A header of zeros has no handles.
    unsafe {
        start.cast::<u64>().write(0);
        prefix(start).as_mut().slot = slot;
        list.slots[slot] = Some(Raw::new(start));
    }
    start
}

/// # Safety
///
/// `start` must come from [`allocate_value`], and is not used again.
#[inline(never)]
pub(super) unsafe fn free_value(start: NonNull<u8>) {
    // SAFETY: the caller vouches for it.
    unsafe {
        let slot = prefix(start).as_ref().slot;
        list().borrow_mut().slots[slot] = None;
        list().borrow_mut().vacant.push(slot);
        free_block(start);
    }
}

/// # Safety
///
/// `start` must be in use, and come from this module. The result is good for as long as that holds.
pub(super) unsafe fn space<'a>(start: NonNull<u8>) -> &'a Space {
    // SAFETY: a space stays for as long as it has bytes.
    unsafe { prefix(start).as_ref().space.as_ref() }
}

/// The value in a slot, or nothing if there is none. It is nothing twice over past the last slot.
pub(super) fn slot(slot: usize) -> Option<Option<Raw>> {
    list().borrow().slots.get(slot).map(|value| value.filter(|value| value.handles() != 0))
}

pub(super) fn take_young() -> impl Iterator<Item = Raw> {
    std::mem::take(&mut list().borrow_mut().young).into_iter().filter_map(|index| slot(index)?)
}

pub(super) fn end_thread() {
    let mut list = list().borrow_mut();
    if list.slots.len() == list.vacant.len() {
        *list = List::default();
    }
}
