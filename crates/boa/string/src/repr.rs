//! How a string lies in memory.
//!
//! Every string starts with one [`Header`]. Its code units follow it, or belong to another string
//! (a view), or are not yet joined (a rope, see [`crate::rope`]).

use std::alloc::Layout;
use std::ptr::{self, NonNull};

use crate::hash::{hash_literal, hash_units};
use crate::{JsStr, JsStrVariant, JsString, intern};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The units follow the header, or are a literal's.
    Flat,
    /// Like `Flat`, but only ever the owner of views: `len` is its capacity and `hash` the part in use.
    Growable,
    /// A [`Node`] whose `first` owns the units. Its `second`, if any, is its interned twin.
    View,
    /// A [`Node`] that stands for `first` followed by `second`.
    Rope,
    /// Was `Flat`. Its units are now those of its interned twin, which it holds.
    Alias,
    /// An `Alias` that was allocated for wide units, and whose twin has narrow ones.
    NarrowedAlias,
    /// Like `Flat`, and in the table of [`crate::intern`].
    Interned,
    /// Interned, and held by the thread because a literal has its text.
    Pinned,
}

impl Kind {
    #[inline(always)]
    pub(crate) fn is_interned(self) -> bool {
        matches!(self, Self::Interned | Self::Pinned)
    }
}

/// Fields change through raw pointers, not `Cell`s, so that a literal can be a constant. Those of
/// a literal never change.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub(crate) struct Header {
    /// Zero for a string that is never freed. It comes first, where the engine's values count it.
    pub(crate) references: u32,
    pub(crate) len: u32,
    /// Null in a rope.
    pub(crate) units: *const u8,
    /// Zero until it is first needed, and always in a literal.
    pub(crate) hash: u32,
    pub(crate) kind: Kind,
    /// Whether a unit has 16 bits.
    pub(crate) wide: bool,
}

#[repr(C)]
pub(crate) struct Node {
    pub(crate) header: Header,
    pub(crate) first: Option<JsString>,
    pub(crate) second: Option<JsString>,
}

impl JsString {
    /// How far the 32-bit length is from what a handle points at.
    pub const LEN_OFFSET: usize = std::mem::offset_of!(Header, len);
}

/// The storage of a string literal.
#[derive(Debug, Clone, Copy)]
#[repr(transparent)]
pub struct StaticString(Header);

// SAFETY: a literal points at immutable data, and its header is never written.
unsafe impl Sync for StaticString {}

impl StaticString {
    /// Describes `text`.
    #[must_use]
    pub const fn new(text: JsStr<'static>) -> Self {
        let (units, wide) = match text.variant() {
            JsStrVariant::Latin1(units) => (units.as_ptr(), false),
            JsStrVariant::Utf16(units) => (units.as_ptr().cast(), true),
        };
        let len = text.len() as u32;
        Self(Header { units, len, references: 0, hash: 0, kind: Kind::Flat, wide })
    }

    pub(crate) const fn text(&self) -> JsStr<'static> {
        // SAFETY: `new` took the units from a `JsStr<'static>`.
        unsafe { self.0.text() }
    }
}

static BYTES: [u8; 256] = {
    let mut bytes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        bytes[byte] = byte as u8;
        byte += 1;
    }
    bytes
};

/// Every Latin-1 string of one unit, so that indexing a string allocates nothing.
static SINGLE_UNITS: [StaticString; 256] = {
    let mut strings = [StaticString::new(JsStr::EMPTY); 256];
    let mut byte = 0;
    while byte < 256 {
        strings[byte] = StaticString::new(JsStr::latin1(std::slice::from_ref(&BYTES[byte])));
        byte += 1;
    }
    strings
};

/// A slice this short is copied: that costs no more than a view, and keeps no large string alive.
const LONGEST_COPIED_SLICE: usize = 24;

impl Header {
    /// # Safety
    ///
    /// The string is not a rope, and its units outlive `'a`.
    #[inline]
    pub(crate) const unsafe fn text<'a>(&self) -> JsStr<'a> {
        let len = self.len as usize;
        // SAFETY: `units` points at `len` units of the stated width.
        unsafe {
            if self.wide {
                JsStr::utf16(std::slice::from_raw_parts(self.units.cast(), len))
            } else {
                JsStr::latin1(std::slice::from_raw_parts(self.units, len))
            }
        }
    }
}

#[inline(always)]
fn flat_layout(len: usize, wide: bool) -> Layout {
    let size = size_of::<Header>() + (len << usize::from(wide));
    Layout::from_size_align(size, align_of::<Header>()).unwrap_or_else(|_| crate::alloc_overflow())
}

#[inline(always)]
fn allocate(layout: Layout) -> NonNull<Header> {
    boa_gc::block::allocate(layout.size()).cast()
}

/// Copies `text` to `target`, whose units are 16 bits if `wide`.
///
/// # Safety
///
/// `target` has room for `text`, is aligned for its units, and does not overlap it.
#[inline]
pub(crate) unsafe fn write_units(target: *mut u8, wide: bool, text: JsStr<'_>) {
    // SAFETY: the caller vouches for `target`.
    unsafe {
        match (text.variant(), wide) {
            (JsStrVariant::Latin1(units), false) => {
                ptr::copy_nonoverlapping(units.as_ptr(), target, units.len())
            }
            (JsStrVariant::Utf16(units), true) => {
                ptr::copy_nonoverlapping(units.as_ptr(), target.cast(), units.len())
            }
            (JsStrVariant::Latin1(units), true) => {
                units
                    .iter()
                    .enumerate()
                    .for_each(|(at, unit)| target.cast::<u16>().add(at).write((*unit).into()));
            }
            (JsStrVariant::Utf16(units), false) => {
                units.iter().enumerate().for_each(|(at, unit)| target.add(at).write(*unit as u8));
            }
        }
    }
}

/// Whether some unit of `text` does not fit in a byte.
#[inline]
pub(crate) fn needs_wide_units(text: JsStr<'_>) -> bool {
    match text.variant() {
        JsStrVariant::Latin1(_) => false,
        JsStrVariant::Utf16(units) => {
            units.chunks(64).any(|chunk| chunk.iter().fold(0, |all, unit| all | unit) > 0xFF)
        }
    }
}

impl JsString {
    /// The most code units that a script may put in one string. It is V8's limit.
    pub const MAX_LENGTH: usize = (1 << 29) - 24;

    /// Whether a script may make a string of `len` units.
    #[inline]
    #[must_use]
    pub fn may_have_length(len: usize) -> bool {
        len <= Self::MAX_LENGTH && crate::may_allocate(len)
    }

    #[inline]
    pub(crate) const fn header(&self) -> Header {
        // SAFETY: the header lives as long as any reference to it.
        unsafe { self.ptr.read() }
    }

    /// A flat string and the address of its units, which the caller writes before anything reads them.
    #[inline(always)]
    pub(crate) fn uninitialized(len: usize, wide: bool, kind: Kind) -> (Self, *mut u8) {
        let Ok(short_len) = u32::try_from(len) else { crate::alloc_overflow() };
        let ptr = allocate(flat_layout(len, wide));
        // SAFETY: the allocation holds a header followed by the units.
        unsafe {
            let units = ptr.add(1).cast::<u8>().as_ptr();
            ptr.write(Header { units, len: short_len, references: 1, hash: 0, kind, wide });
            (Self { ptr }, units)
        }
    }

    #[inline]
    pub(crate) fn from_node(node: Node) -> Self {
        let ptr = allocate(Layout::new::<Node>());
        // SAFETY: the allocation has a node's layout.
        unsafe { ptr.cast::<Node>().write(node) };
        Self { ptr }
    }

    /// The string of one code unit.
    #[inline]
    #[must_use]
    pub fn from_unit(unit: u16) -> Self {
        match SINGLE_UNITS.get(usize::from(unit)) {
            Some(string) => Self::from_static(string),
            None => Self::allocate_copy(JsStr::utf16(&[unit])),
        }
    }

    /// Copies `text`, into one byte for each unit if they all fit.
    #[inline]
    pub(crate) fn copy_of(text: JsStr<'_>) -> Self {
        if text.len() > 1 {
            return Self::allocate_copy(text);
        }
        text.get(0).map_or_else(Self::default, Self::from_unit)
    }

    /// Copies `units`, with no call, for a loop that makes many short strings.
    #[inline(always)]
    #[must_use]
    pub fn copy_of_latin1(units: &[u8]) -> Self {
        if units.len() < 2 {
            return units.first().map_or_else(Self::default, |&unit| Self::from_unit(unit.into()));
        }
        let (string, target) = Self::uninitialized(units.len(), false, Kind::Flat);
        // SAFETY: the new string has room for exactly these units.
        unsafe { ptr::copy_nonoverlapping(units.as_ptr(), target, units.len()) };
        string
    }

    #[inline]
    pub(crate) fn allocate_copy(text: JsStr<'_>) -> Self {
        let wide = needs_wide_units(text);
        let (string, units) = Self::uninitialized(text.len(), wide, Kind::Flat);
        // SAFETY: the new string has room for exactly `text`.
        unsafe { write_units(units, wide, text) };
        string
    }

    /// The units from `start` up to `end`, or the empty string if that is no range of `self`.
    #[inline]
    pub(crate) fn part(&self, start: usize, end: usize) -> Self {
        if start == 0 && end == self.len() {
            return self.clone();
        }
        let text = self.as_str().get(start..end).unwrap_or(JsStr::EMPTY);
        if text.len() <= LONGEST_COPIED_SLICE {
            return Self::copy_of(text);
        }
        let Header { units, wide, .. } = self.header();
        let units = units.wrapping_add(start << usize::from(wide));
        let header = Header { units, len: text.len() as u32, references: 1, hash: 0, kind: Kind::View, wide };
        Self::from_node(Node { header, first: Some(self.owner().clone()), second: None })
    }

    /// The string whose allocation holds the units of `self`, which is not a rope.
    pub(crate) fn owner(&self) -> &Self {
        self.children().0.unwrap_or(self)
    }

    /// The halves of a rope, or the owner of a view. They change when a rope is flattened.
    #[inline]
    pub(crate) fn children(&self) -> (Option<&Self>, Option<&Self>) {
        if !matches!(self.header().kind, Kind::View | Kind::Rope) {
            return (None, None);
        }
        let node = self.ptr.cast::<Node>().as_ptr();
        // SAFETY: views and ropes are allocated as nodes.
        unsafe {
            ((*node).first.as_ref(), (*node).second.as_ref().filter(|_| self.header().kind == Kind::Rope))
        }
    }

    #[inline]
    pub(crate) fn text(&self) -> JsStr<'_> {
        if self.header().units.is_null() {
            self.flatten();
        }
        // SAFETY: it is no rope now, and it keeps its units alive.
        unsafe { self.header().text() }
    }

    /// A hash of the code units, which is kept. Equal strings have equal hashes.
    #[inline]
    #[must_use]
    pub fn hash_code(&self) -> u32 {
        match self.header().hash {
            0 => self.compute_hash(),
            hash => hash,
        }
    }

    #[inline(never)]
    fn compute_hash(&self) -> u32 {
        if self.header().references == 0 {
            return hash_literal(self.ptr.as_ptr().addr(), || self.text());
        }
        let hash = hash_units(self.text());
        // SAFETY: a string that is counted has its header on this thread's heap.
        unsafe { (*self.ptr.as_ptr()).hash = hash };
        hash
    }

    /// Whether the string is ever freed. If so, its [address](Self::into_raw) is that of its 32-bit count.
    #[inline]
    #[must_use]
    pub fn is_counted(&self) -> bool {
        self.header().references != 0
    }

    /// Whether both are the same allocation, and so equal.
    #[inline]
    #[must_use]
    pub fn ptr_eq(&self, other: &Self) -> bool {
        self.ptr == other.ptr
    }

    #[inline]
    pub(crate) fn equals(&self, other: &Self) -> bool {
        if self.ptr_eq(other) {
            return true;
        }
        let (ours, theirs) = (self.header(), other.header());
        if ours.kind.is_interned() && theirs.kind.is_interned() {
            return false;
        }
        let hashes_differ = ours.hash != theirs.hash && ours.hash != 0 && theirs.hash != 0;
        ours.len == theirs.len && !hashes_differ && self.text() == other.text()
    }

    #[inline]
    pub(crate) fn retain(&self) -> Self {
        let references = self.header().references;
        if references != 0 {
            // SAFETY: a counted header is on the heap. A count that wraps to zero only leaks the string.
            unsafe { (*self.ptr.as_ptr()).references = references.wrapping_add(1) };
        }
        Self { ptr: self.ptr }
    }

    /// Gives up this reference. Only `Drop` calls it.
    #[inline]
    pub(crate) fn release(&mut self) {
        match self.header().references {
            0 => {}
            // SAFETY: this was the last reference.
            1 => unsafe { free(self.ptr) },
            // SAFETY: a counted header is on the heap.
            references => unsafe { (*self.ptr.as_ptr()).references = references - 1 },
        }
    }
}

/// # Safety
///
/// Nothing uses `ptr` afterwards.
#[inline(never)]
unsafe fn free(ptr: NonNull<Header>) {
    // SAFETY: the string is unreferenced but still allocated, and a flat one has this layout.
    unsafe {
        match ptr.as_ref() {
            &Header { kind: Kind::Flat, len, wide, .. } => {
                boa_gc::block::free(ptr.cast(), flat_layout(len as usize, wide).size());
            }
            _ => free_with_parts(ptr),
        }
    }
}

/// Frees a string and whatever only it refers to, in a loop: a rope can be millions of nodes deep.
///
/// # Safety
///
/// Nothing uses `ptr` afterwards.
#[inline(never)]
unsafe fn free_with_parts(ptr: NonNull<Header>) {
    let mut waiting = Vec::new();
    let mut next = Some(ptr);
    while let Some(ptr) = next.take().or_else(|| waiting.pop()) {
        // SAFETY: the string is unreferenced but still allocated.
        let header = unsafe { ptr.read() };
        let layout = if matches!(header.kind, Kind::View | Kind::Rope) {
            // SAFETY: views and ropes are nodes, and this one's children are moved out only here.
            let Node { first, second, .. } = unsafe { ptr.cast::<Node>().read() };
            for child in [first, second].into_iter().flatten() {
                if child.header().references == 1 && child.header().kind == Kind::Rope {
                    waiting.extend(next.replace(child.into_raw().cast()));
                }
            }
            Layout::new::<Node>()
        } else {
            match header.kind {
                Kind::Interned => intern::forget(ptr, header.hash),
                Kind::Alias | Kind::NarrowedAlias => drop(JsString { ptr: intern::twin_of_alias(&header) }),
                _ => {}
            }
            flat_layout(header.len as usize, header.wide || header.kind == Kind::NarrowedAlias)
        };
        // SAFETY: it was allocated with this layout.
        unsafe { boa_gc::block::free(ptr.cast(), layout.size()) };
    }
}
