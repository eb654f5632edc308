//! The allocator: pages of cells for small values and blocks, and the process's allocator for large ones.

mod large;
mod page;
mod pool;
mod space;

use std::{
    cell::{Cell, RefCell},
    io::Write,
    ptr::NonNull,
};

use page::{NO_PAGE, Page, SMALLEST_CELL};
pub(crate) use pool::trim;
pub(crate) use space::{Space, drop_unused_spaces};

use crate::{
    AllocationId,
    collector::{self, pacing},
    header::{Colour, LARGE, Raw},
    sampling,
};

const LARGEST_CELL: usize = 512;
/// Each multiple of 8 is a size class.
const CLASSES: usize = LARGEST_CELL / 8 + 1;
const MAX_ALIGN: usize = 16;

type FastPath = [Cell<*const Page>; CLASSES];

struct Allocator {
    /// The page that each size of value is taken from. [`NO_PAGE`] sends the next allocation down the slow path,
    /// which is how a collection, a change of owner or a stress test gets its turn at no cost to the others.
    values: FastPath,
    blocks: FastPath,
    /// These stand in for those two while the active owner has a sampler, and are only tried on the slow path.
    counted_values: FastPath,
    counted_blocks: FastPath,
    has_counted: Cell<bool>,
    /// Anything of this size or more has an allocation of its own.
    large_from: Cell<usize>,
    /// The pages that values were taken from since the last young collection.
    young_pages: RefCell<Vec<&'static Page>>,
}

per_thread!(fn allocator() -> Allocator = Allocator {
    values: [const { Cell::new(NO_PAGE) }; CLASSES],
    blocks: [const { Cell::new(NO_PAGE) }; CLASSES],
    counted_values: [const { Cell::new(NO_PAGE) }; CLASSES],
    counted_blocks: [const { Cell::new(NO_PAGE) }; CLASSES],
    has_counted: Cell::new(false),
    large_from: Cell::new(LARGEST_CELL + 1),
    young_pages: RefCell::new(Vec::new()),
});

#[inline(always)]
fn cell_size(bytes: usize) -> usize {
    ((bytes + 7) & !7).max(SMALLEST_CELL)
}

#[inline(always)]
fn take_quickly(pages: &FastPath, bytes: usize) -> Option<NonNull<u8>> {
    if bytes > LARGEST_CELL {
        return None;
    }
    let size = cell_size(bytes);
    // SAFETY: it is the sentinel or a current page, and the fast paths are closed before a page stops being that.
    unsafe { &*pages[size / 8].get() }.take_cell(size)
}

/// Space for a `T` that starts with a header, and for `room` bytes after it, with the flag that the header needs.
/// The cell has no handles until the header is written. A collection may run first.
#[inline(always)]
pub(crate) fn allocate_value<T>(room: usize) -> (NonNull<T>, u8) {
    const { assert!(align_of::<T>() <= MAX_ALIGN, "a value on the heap is aligned to 16 bytes at most") };
    // A cell whose size is a multiple of 16 is aligned to that.
    let bytes = room.saturating_add(size_of::<T>() + align_of::<T>() - 1) & !(align_of::<T>() - 1);
    let (start, flag) = match take_quickly(&allocator().values, bytes) {
        Some(cell) => (cell, 0),
        None => allocate_value_slowly(bytes),
    };
    (start.cast(), flag)
}

#[inline(always)]
fn take_counted(pages: &FastPath, bytes: usize) -> Option<NonNull<u8>> {
    sampling::pass(bytes, || take_quickly(pages, bytes))
}

#[cold]
#[inline(never)]
fn allocate_value_slowly(bytes: usize) -> (NonNull<u8>, u8) {
    match take_counted(&allocator().counted_values, bytes) {
        Some(cell) => (cell, 0),
        None => allocate_value_afresh(bytes),
    }
}

#[inline(never)]
fn allocate_value_afresh(bytes: usize) -> (NonNull<u8>, u8) {
    crate::thread::start();
    collector::collect_if_due();
    if sampling::chooses(bytes) {
        let start = large::allocate_value(bytes);
        // SAFETY: it was just allocated there.
        unsafe { large::sample(start, false) };
        return (start, LARGE);
    }
    if bytes >= allocator().large_from.get() {
        return (large::allocate_value(bytes), LARGE);
    }
    (take_slowly(cell_size(bytes), true), 0)
}

fn take_slowly(size: usize, is_value: bool) -> NonNull<u8> {
    let (allocator, space) = (allocator(), Space::active());
    let (page, opened) = space.page_with_room(size, is_value);
    let (values, blocks) = if sampling::is_on() && space.sampler().is_some() {
        allocator.has_counted.set(true);
        (&allocator.counted_values, &allocator.counted_blocks)
    } else {
        (&allocator.values, &allocator.blocks)
    };
    if is_value {
        if !page.is_young.replace(true) {
            allocator.young_pages.borrow_mut().push(page);
        }
        values[size / 8].set(if pacing::needs_every_allocation() { NO_PAGE } else { page });
    } else {
        blocks[size / 8].set(page);
    }
    let cell = page.take_cell(size).expect("the page has room");
    space.has_taken(opened);
    cell
}

/// # Safety
///
/// The value must have been dropped and have no handles, and is not used again.
#[inline(always)]
pub(crate) unsafe fn free_value(value: Raw) {
    // SAFETY: the flag tells where it came from.
    unsafe {
        if value.has(LARGE) {
            large::free_value(value.cast());
        } else {
            Page::of(value.cast()).return_cell(value.cast());
        }
    }
}

#[inline(always)]
pub(crate) fn allocate_block(bytes: usize) -> NonNull<u8> {
    take_quickly(&allocator().blocks, bytes).unwrap_or_else(|| allocate_block_slowly(bytes))
}

#[inline(never)]
fn allocate_block_slowly(bytes: usize) -> NonNull<u8> {
    take_counted(&allocator().counted_blocks, bytes).unwrap_or_else(|| allocate_block_afresh(bytes))
}

#[inline(never)]
fn allocate_block_afresh(bytes: usize) -> NonNull<u8> {
    crate::thread::start();
    if sampling::chooses(bytes) {
        return allocate_sampled_block(bytes);
    }
    if is_large(bytes) { large::allocate_block(bytes) } else { take_slowly(cell_size(bytes), false) }
}

#[cold]
fn allocate_sampled_block(bytes: usize) -> NonNull<u8> {
    if is_large(bytes) {
        let start = large::allocate_block(bytes);
        // SAFETY: it was just allocated there.
        unsafe { large::sample(start, false) };
        return start;
    }
    let space = Space::active();
    let start = space.take_sampled_cell(cell_size(bytes));
    sampling::allocated(&space, AllocationId::of(start), bytes, false);
    start
}

/// What a block of this size takes.
pub(crate) fn block_bytes(bytes: usize) -> usize {
    if is_large(bytes) { bytes } else { cell_size(bytes) }
}

pub(crate) fn bytes_of(value: Raw) -> usize {
    // SAFETY: the flag tells where it came from.
    unsafe { if value.has(LARGE) { large::bytes(value.cast()) } else { Page::of(value.cast()).cell_bytes() } }
}

#[inline(always)]
fn is_large(bytes: usize) -> bool {
    bytes >= allocator().large_from.get()
}

/// # Safety
///
/// `block` must come from [`allocate_block`] on this thread with the size `bytes`, and is not used again.
#[inline(always)]
pub(crate) unsafe fn free_block(block: NonNull<u8>, bytes: usize) {
    // SAFETY: the size tells where it came from.
    unsafe { if is_large(bytes) { large::free_block(block) } else { Page::of(block).return_cell(block) } }
}

/// # Safety
///
/// As for [`free_block`], with `old` as the size.
#[inline]
pub(crate) unsafe fn reallocate_block(block: NonNull<u8>, old: usize, new: usize) -> NonNull<u8> {
    // SAFETY: the caller vouches for the old block, and both have room for the copy.
    unsafe {
        if is_large(old) && is_large(new) {
            return large::reallocate_block(block, new);
        }
        let moved = allocate_block(new);
        moved.copy_from_nonoverlapping(block, old.min(new));
        free_block(block, old);
        moved
    }
}

/// The space that a value counts in.
#[inline]
pub(crate) fn space_of(value: &Raw) -> &Space {
    // SAFETY: the flag tells where it came from, and the space stays for as long as the value.
    unsafe { if value.has(LARGE) { large::space(value.cast()) } else { Page::of(value.cast()).space() } }
}

/// Sends the next allocation of a value down the slow path.
pub(crate) fn close_value_path() {
    close(&allocator().values);
    if allocator().has_counted.get() {
        close(&allocator().counted_values);
    }
}

#[cold]
pub(crate) fn close_fast_paths() {
    close_value_path();
    close(&allocator().blocks);
    if allocator().has_counted.replace(false) {
        close(&allocator().counted_blocks);
    }
}

fn close(pages: &FastPath) {
    pages.iter().for_each(|page| page.set(NO_PAGE));
}

/// Gives every value and block an allocation of its own. The thread must not have allocated yet.
pub(crate) fn use_no_pages() {
    allocator().large_from.set(0);
}

/// Visits the values made since the last call that are still young. `visit` must make each old.
#[inline]
pub(crate) fn take_young_values(visit: impl FnMut(Raw)) {
    close_value_path();
    let pages = allocator().young_pages.take();
    pages.iter().for_each(|page| page.is_young.set(false));
    let values = pages.iter().flat_map(|page| page.values()).chain(large::take_young());
    values.filter(|value| value.colour() == Colour::YOUNG).for_each(visit);
}

fn forget_young_pages() {
    allocator().young_pages.take();
}

/// `visit` must not allocate or free.
#[inline]
pub(crate) fn for_each_value(visit: impl FnMut(Raw)) {
    let small = (0..).map_while(pool::page).flat_map(Page::values);
    small.chain((0..).map_while(large::slot).flatten()).for_each(visit);
}

/// A walk over the heap that can be put down and taken up again. A value
/// that is there from the start of the walk to its end is met exactly once.
#[derive(Default)]
pub(crate) struct Walk {
    page: Option<&'static Page>,
    cell: usize,
    next_page: usize,
    next_large: usize,
}

impl Walk {
    /// Goes on to the next wanted value, or to the end of a page. Returns how many cells that took, and the
    /// value. Returns nothing at the end of the heap.
    #[inline(always)]
    pub(crate) fn advance(&mut self, is_wanted: impl Fn(Raw) -> bool) -> Option<(usize, Option<Raw>)> {
        let first = self.cell;
        if let Some(page) = self.page {
            while let Some(cell) = page.cell(self.cell) {
                self.cell += 1;
                if cell.is_some_and(&is_wanted) {
                    return Some((self.cell - first, cell));
                }
            }
        }
        let cells = std::mem::take(&mut self.cell) - first + 1;
        self.page = pool::page(self.next_page);
        if self.page.is_some() {
            self.next_page += 1;
            return Some((cells, None));
        }
        self.next_large += 1;
        Some((cells, large::slot(self.next_large - 1)?.filter(|&value| is_wanted(value))))
    }
}

pub(crate) fn end_thread() {
    close_fast_paths();
    space::end_thread();
    large::end_thread();
    pool::end_thread();
}

/// The system has refused memory that the engine cannot go on without.
#[cold]
fn out_of_memory(bytes: usize) -> ! {
    _ = writeln!(
        std::io::stderr(),
        "coil: out of memory: the system refused {bytes} more bytes. Use --max-memory to end a script before that."
    );
    std::process::abort()
}
