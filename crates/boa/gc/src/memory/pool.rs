//! Gets pages from the system, a segment at a time, and gives back those that stay empty.

use std::{
    cell::{Cell, RefCell},
    ptr::NonNull,
};

use super::{
    out_of_memory,
    page::{PAGE_BYTES, Page},
};

pub(super) const SEGMENT_BYTES: usize = 4 << 20;
const PAGES_PER_SEGMENT: usize = SEGMENT_BYTES / PAGE_BYTES;
/// This many empty pages may stay resident, or a quarter of those in use if that is more.
const SPARE_PAGES: usize = 128;

struct Pool {
    /// The first page of each holds the descriptions of the others.
    segments: RefCell<Vec<NonNull<Page>>>,
    /// Empty pages that are still resident, with the most recently used last.
    warm: RefCell<Vec<&'static Page>>,
    /// Empty pages that take no memory.
    cold: RefCell<Vec<&'static Page>>,
    in_use: Cell<usize>,
}

per_thread!(fn pool() -> Pool = Pool {
    segments: RefCell::new(Vec::new()),
    warm: RefCell::new(Vec::new()),
    cold: RefCell::new(Vec::new()),
    in_use: Cell::new(0),
});

pub(super) fn take() -> &'static Page {
    let pool = pool();
    loop {
        if let Some(page) = pool.warm.borrow_mut().pop().or_else(|| pool.cold.borrow_mut().pop()) {
            pool.in_use.update(|pages| pages + 1);
            return page;
        }
        add_segment();
    }
}

pub(super) fn give_back(page: &'static Page) {
    let pool = pool();
    page.clear();
    pool.in_use.update(|pages| pages - 1);
    pool.warm.borrow_mut().push(page);
    let spare = SPARE_PAGES.max(pool.in_use.get() / 4);
    if crate::thread::has_ended() {
        end_thread();
    } else if pool.warm.borrow().len() > spare {
        trim(spare - SPARE_PAGES / 2);
    }
}

/// The page with this number, counting through all segments. Numbers do not change while the thread runs.
#[inline]
pub(super) fn page(number: usize) -> Option<&'static Page> {
    let segment = *pool().segments.borrow().get(number / PAGES_PER_SEGMENT)?;
    // SAFETY: a segment starts with a description for each of its pages.
    Some(unsafe { segment.add(number % PAGES_PER_SEGMENT).as_ref() })
}

/// Lets the system have the memory of all empty pages but `kept`.
pub(crate) fn trim(kept: usize) {
    let (mut warm, mut cold) = (pool().warm.borrow_mut(), pool().cold.borrow_mut());
    let excess = warm.len().saturating_sub(kept);
    let mut starts: Vec<_> = warm[..excess].iter().map(|page| page.start.get()).collect();
    cold.extend(warm.drain(..excess));
    starts.sort_unstable();
    for run in starts.chunk_by(|page, next| page.wrapping_add(PAGE_BYTES) == *next) {
        // SAFETY: these pages are ours and empty.
        unsafe { coil_sys::pages::discard(run[0], run.len() * PAGE_BYTES) };
    }
}

fn add_segment() {
    let Some(segment) = coil_sys::pages::map_aligned(SEGMENT_BYTES) else { out_of_memory(SEGMENT_BYTES) };
    let segment = segment.cast::<Page>();
    pool().segments.borrow_mut().push(segment);
    for index in (1..PAGES_PER_SEGMENT).rev() {
        // SAFETY: the descriptions fit in the first page, and the zeros of a new mapping are valid ones.
        let page = unsafe { segment.add(index).as_ref() };
        page.start.set(segment.as_ptr().cast::<u8>().wrapping_add(index * PAGE_BYTES));
        pool().cold.borrow_mut().push(page);
    }
}

/// Unmaps everything once the last page is empty. Other destructors of the thread may still hold values.
pub(super) fn end_thread() {
    let pool = pool();
    if pool.in_use.get() != 0 {
        return trim(0);
    }
    super::forget_young_pages();
    drop((pool.warm.take(), pool.cold.take()));
    for segment in pool.segments.take() {
        // SAFETY: no page is in use, and no list has one.
        unsafe { coil_sys::pages::unmap(segment.cast(), SEGMENT_BYTES) };
    }
}
