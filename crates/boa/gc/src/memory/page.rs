//! A page is 32 KB of cells of one size. Its description is at the start of its segment.

use std::{
    cell::Cell,
    ptr::{self, NonNull},
};

use super::{Space, pool::SEGMENT_BYTES};
use crate::header::Raw;

pub(super) const PAGE_BYTES: usize = 32 << 10;
/// Cells join the free list this many bytes at a time, so that a page with few values is mostly untouched.
const CARVED_BYTES: usize = 4 << 10;

#[repr(C)]
struct FreeCell {
    /// Where a value has its count of handles. That is zero in a free cell.
    header: u64,
    next: *mut FreeCell,
}

pub(super) const SMALLEST_CELL: usize = size_of::<FreeCell>();

/// All zeros describe a page that is not in use.
#[repr(C, align(64))]
pub(super) struct Page {
    free: Cell<*mut FreeCell>,
    space: Cell<*const Space>,
    pub(super) used: Cell<u32>,
    /// When `used` falls to this, the page's space is told.
    pub(super) low_mark: Cell<u32>,
    cell_bytes: Cell<u32>,
    /// How many cells, from the first, are in use or in the free list.
    carved: Cell<u32>,
    pub(super) start: Cell<*mut u8>,
    /// Its place in its space's list of pages with room.
    pub(super) place: Cell<u32>,
    pub(super) holds_values: Cell<bool>,
    /// Whether it is in the list of pages that may have young values.
    pub(super) is_young: Cell<bool>,
    /// Whether it has only blocks that a sampler chose. Its low mark then stays just under `used`.
    pub(super) is_sampled: Cell<bool>,
}

struct Sentinel(Page);

// SAFETY: a page with no free cell is only read.
unsafe impl Sync for Sentinel {}

// SAFETY: all zeros are a valid page.
static SENTINEL: Sentinel = Sentinel(unsafe { std::mem::zeroed() });

/// A page that never has a free cell, so that the fast path needs no other test.
pub(super) const NO_PAGE: *const Page = &raw const SENTINEL.0;

impl Page {
    /// # Safety
    ///
    /// `cell` must be in a page of this thread's.
    #[inline(always)]
    pub(super) unsafe fn of(cell: NonNull<u8>) -> &'static Self {
        let description = |address: usize| {
            let offset = address % SEGMENT_BYTES;
            address - offset + offset / PAGE_BYTES * size_of::<Self>()
        };
        // SAFETY: a segment is aligned to its size, and starts with the descriptions of its pages.
        unsafe { &*cell.as_ptr().map_addr(description).cast() }
    }

    pub(super) fn assign(&self, space: &Space, cell_bytes: usize, holds_values: bool) {
        self.space.set(space);
        self.cell_bytes.set(cell_bytes as u32);
        self.holds_values.set(holds_values);
    }

    /// Forgets the cells, none of which is in use.
    pub(super) fn clear(&self) {
        self.free.set(ptr::null_mut());
        self.carved.set(0);
        self.holds_values.set(false);
        self.is_sampled.set(false);
    }

    #[inline(always)]
    pub(super) fn space(&self) -> &Space {
        // SAFETY: a space stays for as long as it has pages, and only such pages are asked.
        unsafe { &*self.space.get() }
    }

    #[inline(always)]
    pub(super) fn cell_bytes(&self) -> usize {
        self.cell_bytes.get() as usize
    }

    pub(super) fn has_free_cell(&self) -> bool {
        !self.free.get().is_null()
    }

    /// The cell that was returned last, unless that was taken again.
    pub(super) fn first_free_cell(&self) -> Option<NonNull<u8>> {
        NonNull::new(self.free.get().cast())
    }

    pub(super) fn free_bytes(&self) -> usize {
        (self.carved.get() - self.used.get()) as usize * self.cell_bytes()
    }

    /// `cell_bytes` is the page's own, which the caller often has as a constant.
    #[inline(always)]
    pub(super) fn take_cell(&self, cell_bytes: usize) -> Option<NonNull<u8>> {
        let cell = NonNull::new(self.free.get())?;
        // SAFETY: the list holds free cells of this page.
        self.free.set(unsafe { cell.as_ref() }.next);
        self.used.set(self.used.get() + 1);
        self.space().bytes.update(|bytes| bytes + cell_bytes);
        Some(cell.cast())
    }

    /// # Safety
    ///
    /// `cell` must have come from this page, and is not used again. If it held a value, that has no handles.
    #[inline(always)]
    pub(super) unsafe fn return_cell(&'static self, cell: NonNull<u8>) {
        let cell = cell.cast::<FreeCell>().as_ptr();
        // SAFETY: the cell is ours again.
        unsafe { (*cell).next = self.free.replace(cell) };
        self.space().bytes.update(|bytes| bytes - self.cell_bytes());
        let used = self.used.get() - 1;
        self.used.set(used);
        if used == self.low_mark.get() {
            super::space::page_has_thinned(self);
        }
    }

    /// Adds untouched cells to the free list, if any are left.
    pub(super) fn carve(&self) {
        let (size, first) = (self.cell_bytes(), self.carved.get() as usize);
        let end = (first + CARVED_BYTES / size).min(PAGE_BYTES / size);
        for index in (first..end).rev() {
            let cell = self.start.get().wrapping_add(index * size).cast::<FreeCell>();
            // SAFETY: the cell is inside the page, and has not been given out.
            unsafe { cell.write(FreeCell { header: 0, next: self.free.replace(cell) }) };
        }
        self.carved.set(end as u32);
    }

    /// How many cells may hold a value.
    #[inline]
    pub(super) fn value_cells(&self) -> usize {
        if self.holds_values.get() { self.carved.get() as usize } else { 0 }
    }

    /// The value in a cell, or nothing if the cell is free. It is nothing twice over past the last cell.
    #[inline(always)]
    pub(super) fn cell(&self, index: usize) -> Option<Option<Raw>> {
        (index < self.value_cells()).then(|| {
            // SAFETY: each carved cell of a page of values starts with a header.
            let value =
                unsafe { Raw::new(NonNull::new_unchecked(self.start.get().add(index * self.cell_bytes()))) };
            (value.handles() != 0).then_some(value)
        })
    }

    #[inline]
    pub(super) fn values(&self) -> impl Iterator<Item = Raw> {
        (0..).map_while(|index| self.cell(index)).flatten()
    }
}
