//! The memory of a buffer as its views reach it: without borrowing the buffer's object.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Bytes, SharedArrayBuffer};

const _: () = assert!(cfg!(target_endian = "little"), "elements are read as little-endian");

/// What a buffer and its views on one thread have in common. They all see it detach or resize.
#[derive(Debug)]
pub(crate) struct Store {
    start: Cell<*mut u8>,
    /// The length. Shared memory may have grown past it.
    least_len: Cell<usize>,
    /// How many bytes may be used through `start`: none while the memory is lent, shared or detached.
    open_len: Cell<usize>,
    own: RefCell<Option<Bytes>>,
    is_detached: Cell<bool>,
    shared: Option<SharedArrayBuffer>,
    /// The limit of a buffer that can change its length.
    pub(crate) max_len: Cell<Option<usize>>,
}

/// An element's bytes as the low end of a word.
#[inline(always)]
pub(crate) fn widen<const N: usize>(bytes: [u8; N]) -> u64 {
    let mut word = [0; 8];
    word[..N].copy_from_slice(&bytes);
    u64::from_le_bytes(word)
}

#[inline(always)]
pub(crate) fn narrow<const N: usize>(bits: u64) -> [u8; N] {
    let mut bytes = [0; N];
    bytes.copy_from_slice(&bits.to_le_bytes()[..N]);
    bytes
}

impl Store {
    pub(crate) fn new(bytes: Bytes, max_len: Option<usize>) -> Rc<Self> {
        Rc::new(Self {
            start: bytes.start().into(),
            least_len: bytes.len().into(),
            open_len: bytes.len().into(),
            own: Some(bytes).into(),
            is_detached: false.into(),
            shared: None,
            max_len: max_len.into(),
        })
    }

    pub(crate) fn of_shared(shared: SharedArrayBuffer) -> Rc<Self> {
        Rc::new(Self {
            start: std::ptr::null_mut::<u8>().into(),
            least_len: shared.len().into(),
            open_len: 0.into(),
            own: None.into(),
            is_detached: false.into(),
            max_len: shared.max_len().into(),
            shared: Some(shared),
        })
    }

    pub(crate) fn shared(&self) -> Option<&SharedArrayBuffer> {
        self.shared.as_ref()
    }

    pub(crate) fn start(&self) -> *mut u8 {
        self.shared.as_ref().map_or(self.start.get(), SharedArrayBuffer::start)
    }

    #[inline(always)]
    pub(crate) fn least_len(&self) -> usize {
        self.least_len.get()
    }

    /// The number of bytes, or `None` once they are detached.
    #[inline]
    pub(crate) fn len(&self) -> Option<usize> {
        match &self.shared {
            Some(shared) => Some(shared.len()),
            None => (!self.is_detached.get()).then(|| self.least_len()),
        }
    }

    /// The `N` bytes at `at`, if they are all there.
    #[inline(always)]
    pub(crate) fn load<const N: usize>(&self, at: usize) -> Option<u64> {
        if at.checked_add(N)? > self.open_len.get() {
            return self.load_closed(at, N);
        }
        // SAFETY: `open_len` bytes at `start` are owned by `own`, and no reference to them exists.
        Some(widen(unsafe { self.start.get().add(at).cast::<[u8; N]>().read() }))
    }

    /// Stores the low `N` bytes of `bits` at `at`, if there is room.
    #[inline(always)]
    pub(crate) fn store<const N: usize>(&self, at: usize, bits: u64) -> Option<()> {
        if at.checked_add(N)? > self.open_len.get() {
            return self.store_closed(at, N, bits);
        }
        // SAFETY: as in `load`.
        unsafe { self.start.get().add(at).cast::<[u8; N]>().write(narrow(bits)) };
        Some(())
    }

    #[inline(never)]
    pub(crate) fn load_closed(&self, at: usize, size: usize) -> Option<u64> {
        if let Some(shared) = &self.shared {
            return shared.load(at, size, Relaxed);
        }
        let mut word = [0; 8];
        word[..size].copy_from_slice(self.lend()?.get(at..at + size)?);
        self.reopen();
        Some(u64::from_le_bytes(word))
    }

    #[inline(never)]
    pub(crate) fn store_closed(&self, at: usize, size: usize, bits: u64) -> Option<()> {
        if let Some(shared) = &self.shared {
            return shared.store(at, size, bits, Relaxed);
        }
        self.lend_mut()?.get_mut(at..at + size)?.copy_from_slice(&bits.to_le_bytes()[..size]);
        self.reopen();
        Some(())
    }

    /// Allows direct access again, unless the bytes are still lent.
    #[inline]
    fn reopen(&self) {
        if let Ok(own) = self.own.try_borrow_mut() {
            self.open_len.set(own.as_ref().map_or(0, Bytes::size));
        }
    }

    /// The bytes, unless they are detached, shared or lent for writing.
    #[inline]
    pub(crate) fn lend(&self) -> Option<Ref<'_, [u8]>> {
        self.open_len.set(0);
        Ref::filter_map(self.own.try_borrow().ok()?, Option::as_deref).ok()
    }

    #[inline]
    pub(crate) fn lend_mut(&self) -> Option<RefMut<'_, [u8]>> {
        self.open_len.set(0);
        RefMut::filter_map(self.own.try_borrow_mut().ok()?, Option::as_deref_mut).ok()
    }

    /// Lends `range` to `read`, or nothing if it is not all there. Shared memory is copied first.
    pub(crate) fn read<T>(&self, range: Range<usize>, read: impl FnOnce(&[u8]) -> T) -> T {
        let (copy, lent) = (self.shared.as_ref().map(|shared| shared.copy(range.clone())), self.lend());
        let result = read(copy.as_deref().or_else(|| lent.as_deref()?.get(range)).unwrap_or_default());
        drop(lent);
        self.reopen();
        result
    }

    /// As [`Self::read`]. Of a copy of shared memory, the bytes that changed are stored afterwards.
    pub(crate) fn write<T>(&self, range: Range<usize>, write: impl FnOnce(&mut [u8]) -> T) -> T {
        let before = self.shared.as_ref().map(|shared| shared.copy(range.clone()));
        let (mut copy, mut lent) = (before.clone(), self.lend_mut());
        let bytes = copy.as_deref_mut().or_else(|| lent.as_deref_mut()?.get_mut(range.clone()));
        let result = write(bytes.unwrap_or_default());
        drop(lent);
        self.reopen();
        if let (Some(shared), Some(before), Some(after)) = (&self.shared, before, copy) {
            shared.store_changes(range.start, &before, &after);
        }
        result
    }

    /// Copies `from` to the position `to` of `target`, which may be the same memory.
    pub(crate) fn copy_to(&self, from: Range<usize>, target: &Self, to: usize) {
        let to = to..to + from.len();
        if std::ptr::eq(self, target) && self.shared.is_none() {
            if let Some(mut bytes) = self.lend_mut().filter(|bytes| from.end.max(to.end) <= bytes.len()) {
                bytes.copy_within(from, to.start);
            }
            return self.reopen();
        }
        self.read(from, |source| {
            target.write(to, |target| {
                if target.len() == source.len() {
                    target.copy_from_slice(source);
                }
            });
        });
    }

    /// Lets `change` resize or take the bytes, unless they are lent.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Option<Bytes>) -> Option<T>) -> Option<T> {
        let mut own = self.own.try_borrow_mut().ok()?;
        self.open_len.set(0);
        let result = change(&mut own);
        self.start.set(own.as_ref().map_or(std::ptr::null_mut(), Bytes::start));
        self.least_len.set(own.as_ref().map_or(0, Bytes::size));
        self.is_detached.set(own.is_none());
        result
    }
}
