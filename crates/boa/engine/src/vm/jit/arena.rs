//! A thread's executable memory. No page is ever writable and executable at once.

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::{BTreeMap, BTreeSet},
    ptr::NonNull,
    rc::Rc,
};

use region::Protection;

use super::{stubs::Stubs, unwinding::Registration};

/// It is one range of addresses, so that any code reaches the stubs with a near call. Only the part in use is memory.
const RESERVED_BYTES: usize = 128 << 20;
/// Each piece of code starts a cache line.
const ALIGNMENT: usize = 64;

thread_local! {
    static ARENA: OnceCell<Option<Rc<Arena>>> = const { OnceCell::new() };
    static IS_REFUSED: Cell<bool> = const { Cell::new(false) };
}

/// Whether the system has refused to make memory executable. No code but the stubs may run after that.
#[inline(always)]
pub(super) fn is_refused() -> bool {
    IS_REFUSED.get()
}

pub(super) struct Arena {
    pub(super) stubs: Stubs,
    gaps: RefCell<Gaps>,
    _unwinding: Registration,
    _memory: region::Allocation,
}

impl Arena {
    pub(super) fn of_thread() -> Option<Rc<Self>> {
        ARENA.try_with(|arena| arena.get_or_init(|| Self::new().map(Rc::new)).clone()).ok()?
    }

    fn new() -> Option<Self> {
        let mut memory = region::alloc(RESERVED_BYTES, Protection::NONE).ok()?;
        let start = memory.as_mut_ptr::<u8>().expose_provenance();
        let (stubs, code) = Stubs::assemble(start)?;
        // SAFETY: the memory is new.
        unsafe { write(start, &code) }?;
        // The stubs have pages of their own, which are never written again.
        let used = code.len().next_multiple_of(region::page::size());
        let mut gaps = Gaps::default();
        gaps.give_back(start + used, RESERVED_BYTES - used);
        let unwinding = Registration::new(start, RESERVED_BYTES);
        Some(Self { stubs, gaps: gaps.into(), _unwinding: unwinding, _memory: memory })
    }

    /// Copies `code` in, once `link` has fitted it to its address. It is part of `total` until it is dropped.
    pub(super) fn place(
        self: &Rc<Self>,
        code: &mut [u8],
        total: &Rc<Cell<usize>>,
        link: impl FnOnce(&mut [u8], usize),
    ) -> Option<Piece> {
        let len = code.len().next_multiple_of(ALIGNMENT);
        let start = self.gaps.borrow_mut().take(len)?;
        total.update(|total| total + len);
        let piece = Piece { start, len, arena: self.clone(), total: total.clone() };
        link(code, start);
        // SAFETY: the range was free, and this thread is the only one that runs the code beside it.
        unsafe { write(start, code) }.map(|()| piece)
    }
}

/// # Safety
///
/// The range is in an arena, and holds no code that will run again.
unsafe fn write(start: usize, code: &[u8]) -> Option<()> {
    let start = std::ptr::with_exposed_provenance_mut::<u8>(start);
    // SAFETY: the caller vouches for the range.
    let written = unsafe {
        region::protect(start, code.len(), Protection::READ_WRITE).and_then(|()| {
            start.copy_from_nonoverlapping(code.as_ptr(), code.len());
            region::protect(start, code.len(), Protection::READ_EXECUTE)
        })
    };
    written.map_err(|_| IS_REFUSED.set(true)).ok()
}

/// Code in an arena. It stays executable after it is dropped, until something else is compiled.
pub(super) struct Piece {
    start: usize,
    len: usize,
    arena: Rc<Arena>,
    total: Rc<Cell<usize>>,
}

impl Piece {
    #[inline(always)]
    pub(super) fn at(&self, offset: u32) -> Option<NonNull<u8>> {
        NonNull::new(std::ptr::with_exposed_provenance_mut(self.start + offset as usize))
    }
}

impl Drop for Piece {
    fn drop(&mut self) {
        self.total.update(|total| total - self.len);
        self.arena.gaps.borrow_mut().give_back(self.start, self.len);
    }
}

/// The free ranges, of which no two touch.
#[derive(Default)]
struct Gaps {
    by_start: BTreeMap<usize, usize>,
    by_len: BTreeSet<(usize, usize)>,
}

impl Gaps {
    /// The start of the smallest gap that has room.
    fn take(&mut self, len: usize) -> Option<usize> {
        let &(room, start) = self.by_len.range((len, 0)..).next()?;
        self.remove(start);
        if room > len {
            self.give_back(start + len, room - len);
        }
        Some(start)
    }

    fn give_back(&mut self, mut start: usize, mut len: usize) {
        len += self.remove(start + len);
        if let Some((&before, _)) =
            self.by_start.range(..start).next_back().filter(|gap| gap.0 + gap.1 == start)
        {
            (start, len) = (before, len + self.remove(before));
        }
        self.by_start.insert(start, len);
        self.by_len.insert((len, start));
    }

    /// The length of the gap that was at `start`, or zero.
    fn remove(&mut self, start: usize) -> usize {
        self.by_start.remove(&start).inspect(|&len| _ = self.by_len.remove(&(len, start))).unwrap_or(0)
    }
}
