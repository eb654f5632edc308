//! A space is one owner's pages and byte counts. A cell's page tells whose count to lower when it is freed.

use std::{
    cell::{Cell, OnceCell, RefCell},
    ptr::NonNull,
    rc::Rc,
};

use super::{CLASSES, page::Page, pool};
use crate::{AllocationId, Sampler, Usage, collector::pacing, sampling};

/// The low mark of a page that cells are being taken from. Its count never gets there.
const NEVER: u32 = u32::MAX;
/// The place of a full page of sampled blocks.
const NOWHERE: u32 = u32::MAX;
/// The class of sampled blocks, among those of one size.
const SAMPLED: usize = 2;

/// The pages with cells of one size. Full ones are in no list.
#[derive(Default)]
struct Class {
    current: Option<&'static Page>,
    with_room: Vec<&'static Page>,
}

impl Class {
    fn add_with_room(&mut self, page: &'static Page) {
        page.low_mark.set(0);
        page.place.set(self.with_room.len() as u32);
        self.with_room.push(page);
    }
}

#[derive(Default)]
pub(crate) struct Space {
    /// The bytes of its values and blocks.
    pub(crate) bytes: Cell<usize>,
    /// Bytes that its values say they hold elsewhere, as their own storage.
    pub(crate) noted: Cell<usize>,
    /// The same, for buffers.
    pub(crate) external: Cell<usize>,
    /// Bytes that values reported when they were last traced. Some may have been freed since.
    pub(crate) reported: Cell<usize>,
    /// What `reported` is to be when the collector has seen every value again.
    pub(crate) reported_again: Cell<usize>,
    pub(crate) alarm: OnceCell<Box<dyn Fn() + Send>>,
    /// How many more bytes it may take before the alarm is called.
    pub(crate) until_alarm: Cell<Option<usize>>,
    pub(crate) sampler: RefCell<Option<Rc<dyn Sampler>>>,
    /// For each size, the classes of blocks, of values and of sampled blocks.
    classes: RefCell<Vec<[Class; 3]>>,
}

struct Spaces {
    all: RefCell<Vec<Rc<Space>>>,
    active: RefCell<Option<Rc<Space>>>,
}

per_thread!(fn spaces() -> Spaces = Spaces { all: RefCell::new(Vec::new()), active: RefCell::new(None) });

impl Space {
    pub(crate) fn create() -> Rc<Self> {
        crate::thread::start();
        let classes = (0..CLASSES).map(|_| Default::default()).collect();
        let space = Rc::new(Self { classes: RefCell::new(classes), ..Self::default() });
        spaces().all.borrow_mut().push(space.clone());
        space
    }

    /// The space that new values go to.
    pub(crate) fn active() -> Rc<Self> {
        spaces().active.borrow_mut().get_or_insert_with(Self::create).clone()
    }

    #[inline]
    pub(crate) fn activate(self: &Rc<Self>) {
        let mut active = spaces().active.borrow_mut();
        if !active.as_ref().is_some_and(|active| Rc::ptr_eq(active, self)) {
            *active = Some(self.clone());
            super::close_fast_paths();
        }
    }

    pub(crate) fn for_each(visit: impl FnMut(&Self)) {
        spaces().all.borrow().iter().map(Rc::as_ref).for_each(visit);
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.bytes.get() + self.noted.get() + self.reported.get()
    }

    pub(crate) fn usage(&self) -> Usage {
        Usage { heap_bytes: self.heap_bytes(), external_bytes: self.external.get() }
    }

    pub(crate) fn sampler(&self) -> Option<Rc<dyn Sampler>> {
        self.sampler.borrow().clone()
    }

    /// Brings the alarm nearer.
    pub(crate) fn has_taken(&self, bytes: usize) {
        let Some(left) = self.until_alarm.get() else { return };
        self.until_alarm.set(left.checked_sub(bytes));
        if bytes > left {
            self.alarm.get().inspect(|alarm| alarm());
        }
    }

    /// A page with a free cell of this size, and the bytes that became available in finding it.
    pub(super) fn page_with_room(&self, cell_bytes: usize, holds_values: bool) -> (&'static Page, usize) {
        let class = &mut self.classes.borrow_mut()[cell_bytes / 8][usize::from(holds_values)];
        if let Some(page) = class.current.filter(|page| page.has_free_cell()) {
            return (page, 0);
        }
        loop {
            let page = class.current.take().or_else(|| class.with_room.pop()).unwrap_or_else(|| {
                let page = pool::take();
                page.assign(self, cell_bytes, holds_values);
                page
            });
            if !page.has_free_cell() {
                page.carve();
            }
            if page.has_free_cell() {
                page.low_mark.set(NEVER);
                class.current = Some(page);
                pacing::cells_were_opened(page.free_bytes());
                return (page, page.free_bytes());
            }
            // A young collection reads every header of a page that was used, so a few free cells are not worth it.
            page.low_mark.set(page.used.get() - page.used.get() / 8);
        }
    }

    /// A cell from a page that tells of each one that is freed.
    #[cold]
    pub(super) fn take_sampled_cell(&self, cell_bytes: usize) -> NonNull<u8> {
        let class = &mut self.classes.borrow_mut()[cell_bytes / 8][SAMPLED];
        let page = class.with_room.pop().unwrap_or_else(|| {
            let page = pool::take();
            page.assign(self, cell_bytes, false);
            page.is_sampled.set(true);
            page.carve();
            page
        });
        let cell = page.take_cell(cell_bytes).expect("the page has room");
        if !page.has_free_cell() {
            page.carve();
        }
        if page.has_free_cell() {
            class.add_with_room(page);
        } else {
            page.place.set(NOWHERE);
        }
        page.low_mark.set(page.used.get() - 1);
        pacing::cells_were_opened(cell_bytes);
        self.has_taken(cell_bytes);
        cell
    }

    /// Stops taking cells from its pages, so that each goes back when it is empty. The fast paths must be closed.
    fn retire_pages(&self) {
        for class in self.classes.borrow_mut().iter_mut().flatten() {
            match class.current.take() {
                Some(page) if page.used.get() == 0 => pool::give_back(page),
                Some(page) => class.add_with_room(page),
                None => {}
            }
        }
    }
}

/// A full page has got room enough to be used again, a page with room is empty, or a sampled block is freed.
#[cold]
pub(super) fn page_has_thinned(page: &'static Page) {
    let is_sampled = page.is_sampled.get();
    if let Some(cell) = page.first_free_cell().filter(|_| is_sampled) {
        sampling::freed(page.space(), AllocationId::of(cell));
    }
    let mut classes = page.space().classes.borrow_mut();
    let kind = if is_sampled { SAMPLED } else { usize::from(page.holds_values.get()) };
    let class = &mut classes[page.cell_bytes() / 8][kind];
    if is_sampled && page.place.get() == NOWHERE {
        class.add_with_room(page);
    }
    if page.used.get() != 0 {
        return if is_sampled { page.low_mark.set(page.used.get() - 1) } else { class.add_with_room(page) };
    }
    let place = page.place.get();
    class.with_room.swap_remove(place as usize);
    class.with_room.get(place as usize).inspect(|moved| moved.place.set(place));
    drop(classes);
    pool::give_back(page);
    if crate::thread::has_ended() {
        drop_unused_spaces();
    }
}

/// Drops the spaces that have no owner and no memory in use.
pub(crate) fn drop_unused_spaces() {
    let mut all = spaces().all.borrow_mut();
    all.retain(|space| {
        let is_ownerless = Rc::strong_count(space) == 1;
        if is_ownerless {
            space.retire_pages();
        }
        !is_ownerless || space.bytes.get() != 0
    });
    if all.is_empty() {
        all.shrink_to_fit();
    }
}

pub(super) fn end_thread() {
    spaces().active.take();
    Space::for_each(Space::retire_pages);
    drop_unused_spaces();
}
