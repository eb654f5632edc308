//! Joining strings in constant time.
//!
//! `a + b` makes a node that points at both. The units are copied once, when something first
//! reads them. A loop that appends or prepends and reads in turn is linear too: if most of a rope
//! already lies in a buffer with spare room on the sides that grew, only the rest is copied there.

use std::ops::Range;
use std::ptr;

use crate::repr::{Header, Kind, Node, write_units};
use crate::{JsStr, JsString};

/// A shorter result is copied at once, which costs about as much as a node.
const SHORTEST_ROPE: usize = 40;

/// A growable buffer begins with a `u32` that says where its part in use starts. This many units cover that.
const MARK: usize = size_of::<u32>();

/// Where a rope's units go.
struct Room {
    buffer: JsString,
    /// The part of the buffer that is in use without the rope.
    used: Range<usize>,
    /// The rope's place in the buffer.
    start: usize,
    /// The part of the rope that is there already.
    present: Range<usize>,
}

impl JsString {
    /// `self` followed by `other`, or `None` if that is [too long](Self::may_have_length).
    #[inline]
    #[must_use]
    pub fn append(&self, other: &Self) -> Option<Self> {
        let len = self.len() + other.len();
        if other.is_empty() {
            Some(self.clone())
        } else if self.is_empty() {
            Some(other.clone())
        } else if len < SHORTEST_ROPE {
            Some(Self::join(&[self.as_str(), other.as_str()]))
        } else if Self::may_have_length(len) {
            let wide = self.header().wide || other.header().wide;
            let header = Header {
                units: ptr::null(),
                len: len as u32,
                references: 1,
                hash: 0,
                kind: Kind::Rope,
                wide,
            };
            Some(Self::from_node(Node { header, first: Some(self.clone()), second: Some(other.clone()) }))
        } else {
            None
        }
    }

    /// Copies `parts` into one flat string.
    pub(crate) fn join(parts: &[JsStr<'_>]) -> Self {
        let len = parts.iter().map(JsStr::len).sum();
        let wide = parts.iter().any(|part| !part.is_latin1());
        let (string, mut target) = Self::uninitialized(len, wide, Kind::Flat);
        for part in parts {
            // SAFETY: the new string has room for all the parts.
            unsafe { write_units(target, wide, *part) };
            target = target.wrapping_add(part.len() << usize::from(wide));
        }
        string
    }

    /// A copy of `units` that `change` has been at.
    #[must_use]
    pub fn changed_latin1(units: &[u8], change: impl FnOnce(&mut [u8])) -> Self {
        let (string, target) = Self::uninitialized(units.len(), false, Kind::Flat);
        // SAFETY: the new string has room for exactly `units`, and nothing else refers to it yet.
        change(unsafe {
            write_units(target, false, JsStr::latin1(units));
            std::slice::from_raw_parts_mut(target, units.len())
        });
        string
    }

    /// Turns this rope into a view of its joined units.
    #[cold]
    pub(crate) fn flatten(&self) {
        let (len, wide) = (self.len(), self.header().wide);
        let Room { buffer, used, start, present } = self.room_for_units();
        let base = buffer.header().units.cast_mut();
        let units = base.wrapping_add(start << usize::from(wide));

        let mut waiting = Vec::new();
        let mut next = Some((self, 0));
        while let Some((part, at)) = next.take().or_else(|| waiting.pop()) {
            if let (Some(first), Some(second)) = part.children() {
                // Taking the shorter half first keeps the stack shallow, whichever way the rope leans.
                let halves = [(first, at), (second, at + first.len())];
                let shorter = usize::from(second.len() < first.len());
                next = Some(halves[shorter]);
                waiting.push(halves[1 - shorter]);
            } else if !present.contains(&at) {
                // SAFETY: the buffer has room for the rope, and no view covers this part of it yet.
                unsafe { write_units(units.add(at << usize::from(wide)), wide, part.as_str()) };
            }
        }

        let node = self.ptr.cast::<Node>().as_ptr();
        // SAFETY: no view covers the buffer's mark. A rope is a node on the heap,
        // and `children` lends its halves to no caller of `flatten`.
        unsafe {
            base.cast::<u32>().write_unaligned(used.start.min(start) as u32);
            (*buffer.ptr.as_ptr()).hash = used.end.max(start + len) as u32;
            (*node).header.units = units;
            (*node).header.kind = Kind::View;
            (*node).second = None;
            (*node).first = Some(buffer);
        }
    }

    /// The piece that is reached through the longer halves, and its place in this rope.
    fn main_piece(&self) -> (&Self, usize) {
        let (mut piece, mut at) = (self, 0);
        while let (Some(first), Some(second)) = piece.children() {
            (piece, at) = if first.len() >= second.len() { (first, at) } else { (second, at + first.len()) };
        }
        (piece, at)
    }

    fn room_for_units(&self) -> Room {
        let (len, wide, (piece, before)) = (self.len(), self.header().wide, self.main_piece());
        let (owner, after) = (piece.owner().header(), len - before - piece.len());
        let (mut spare_before, mut spare_after) = (0, 0);
        if owner.kind == Kind::Growable && owner.wide == wide {
            // SAFETY: `flatten` wrote the mark before it made any view of the buffer.
            let used = unsafe { owner.units.cast::<u32>().read_unaligned() } as usize..owner.hash as usize;
            let at = (piece.header().units.addr() - owner.units.addr()) >> usize::from(wide);
            let end = at + piece.len();
            if (before == 0 || at == used.start) && (after == 0 || end == used.end) {
                if MARK + before <= at && end + after <= owner.len as usize {
                    let present = before..before + piece.len();
                    return Room { buffer: piece.owner().clone(), used, start: at - before, present };
                }
                // A side that had room keeps some, or growing at each end in turn would copy every time.
                let spare = if piece.len() > len / 2 { len / 2 } else { 0 };
                spare_before = if before > 0 || used.start > MARK { spare } else { 0 };
                spare_after = if after > 0 || used.end < owner.len as usize { spare } else { 0 };
            }
        }
        let start = MARK + spare_before;
        let (buffer, _) = Self::uninitialized(start + len + spare_after, wide, Kind::Growable);
        Room { buffer, used: start..start, start, present: 0..0 }
    }
}
