//! The eight bytes at the start of every value.

use std::{cell::Cell, ops::Deref, ptr::NonNull};

use crate::kind::{self, Kind};

const COLOUR: u8 = 3;
/// It has an allocation of its own, and is not in a page.
pub(crate) const LARGE: u8 = 1 << 2;
/// [`listed_values`](crate::listed_values) returns it.
pub(crate) const LISTED: u8 = 1 << 3;
/// It is a key in a weak map.
pub(crate) const KEY: u8 = 1 << 4;
/// It is the table of a weak map.
pub(crate) const TABLE: u8 = 1 << 5;
/// One of its handles belongs to its weak references, and does not make it a root.
pub(crate) const ANCHORED: u8 = 1 << 6;
/// Its tally has passed what a byte holds, and the rest is in a side table.
pub(crate) const CARRIED: u8 = 1 << 7;

/// Where a value stands with the collector.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Colour(u8);

impl Colour {
    /// No collection has seen it.
    pub(crate) const YOUNG: Self = Self(0);
    /// It is in the set under trial, and is not known to be reachable.
    pub(crate) const ON_TRIAL: Self = Self(1);
    /// One of the two colours of old values. Each round of steps moves them all to [the other](Self::other_old).
    pub(crate) const OLD: Self = Self(2);

    pub(crate) fn other_old(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Debug)]
#[repr(C, align(8))]
pub(crate) struct Header {
    /// Zero in a cell that is free, or whose value is being made or dropped.
    handles: Cell<u32>,
    pub(crate) kind: Cell<u16>,
    flags: Cell<u8>,
    /// The low byte of the number of handles that the collector has found inside the heap.
    pub(crate) tally: Cell<u8>,
}

impl Header {
    /// The header of a young value with one handle.
    #[inline(always)]
    pub(crate) fn new(kind: u16, flags: u8) -> Self {
        Self { handles: Cell::new(1), kind: Cell::new(kind), flags: Cell::new(flags), tally: Cell::new(0) }
    }

    #[inline(always)]
    pub(crate) fn handles(&self) -> u32 {
        self.handles.get()
    }

    #[inline(always)]
    pub(crate) fn add_handle(&self) {
        let handles = self.handles.get().wrapping_add(1);
        self.handles.set(handles);
        if handles == 0 {
            // As in `Rc`: that takes 32 GiB of handles, and going on would free the value early.
            std::process::abort();
        }
    }

    /// Tells whether that was the last handle.
    #[inline(always)]
    pub(crate) fn remove_handle(&self) -> bool {
        let handles = self.handles.get() - 1;
        self.handles.set(handles);
        handles == 0
    }

    /// Makes the cell look free.
    pub(crate) fn forget_handles(&self) {
        self.handles.set(0);
    }

    /// Whether any of `flags` is set.
    #[inline(always)]
    pub(crate) fn has(&self, flags: u8) -> bool {
        self.flags.get() & flags != 0
    }

    #[inline(always)]
    pub(crate) fn set(&self, flag: u8) {
        self.flags.set(self.flags.get() | flag);
    }

    #[inline(always)]
    pub(crate) fn clear(&self, flag: u8) {
        self.flags.set(self.flags.get() & !flag);
    }

    #[inline(always)]
    pub(crate) fn colour(&self) -> Colour {
        Colour(self.flags.get() & COLOUR)
    }

    /// Changes the colour, and starts the tally afresh.
    #[inline(always)]
    pub(crate) fn paint(&self, colour: Colour) {
        self.flags.set(self.flags.get() & !(COLOUR | CARRIED) | colour.0);
        self.tally.set(0);
    }
}

/// The address of a value of any type, which is not counted as a handle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Raw(NonNull<Header>);

impl Raw {
    /// # Safety
    ///
    /// `start` must point at a header for as long as the result or a copy of it is used.
    #[inline(always)]
    pub(crate) const unsafe fn new<T: ?Sized>(start: NonNull<T>) -> Self {
        Self(start.cast())
    }

    #[inline(always)]
    pub(crate) const fn cast<T>(self) -> NonNull<T> {
        self.0.cast()
    }

    #[inline(always)]
    pub(crate) fn kind(self) -> &'static Kind {
        // SAFETY: a header is only made with the number of a registered kind.
        unsafe { kind::numbered(self.kind.get()) }
    }
}

impl Deref for Raw {
    type Target = Header;

    #[inline(always)]
    fn deref(&self) -> &Header {
        // SAFETY: whoever made this vouched for the header.
        unsafe { self.0.as_ref() }
    }
}
