//! Joining strings in constant time.
//!
//! `a + b` makes a node that points at both. The units are copied once, when something first
//! reads them. A loop that appends and reads in turn is linear too, since a rope whose left end
//! is the last thing in a buffer with spare room is flattened into that room.

use std::ptr;

use crate::repr::{Header, Kind, Node, write_units};
use crate::{JsStr, JsString};

/// A shorter result is copied at once, which costs about as much as a node.
const SHORTEST_ROPE: usize = 40;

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

    /// Turns this rope into a view of its joined units.
    #[cold]
    pub(crate) fn flatten(&self) {
        let Header { len, wide, .. } = self.header();
        let (buffer, units, already_written) = self.room_for_units();

        let mut end = len as usize;
        let mut waiting = Vec::new();
        let mut next = Some(self);
        while end > already_written {
            let Some(part) = next.take().or_else(|| waiting.pop()) else { break };
            if let (Some(first), Some(second)) = part.children() {
                waiting.push(first);
                next = Some(second);
            } else {
                end -= part.len();
                // SAFETY: the buffer has room for the rope, and no view covers this part of it yet.
                unsafe { write_units(units.add(end << usize::from(wide)), wide, part.as_str()) };
            }
        }

        let node = self.ptr.cast::<Node>().as_ptr();
        // SAFETY: a rope is a node on the heap, and `children` lends its halves to no caller of `flatten`.
        unsafe {
            let start = (units.addr() - buffer.header().units.addr()) >> usize::from(wide);
            (*buffer.ptr.as_ptr()).hash = start as u32 + len;
            (*node).header.units = units;
            (*node).header.kind = Kind::View;
            (*node).second = None;
            (*node).first = Some(buffer);
        }
    }

    /// A growable buffer for this rope, where the rope starts in it, and how many of its units are there.
    fn room_for_units(&self) -> (Self, *mut u8, usize) {
        let mut left = self;
        while let (Some(first), Some(_)) = left.children() {
            left = first;
        }
        let (wide, owner) = (self.header().wide, left.owner().header());
        let mut capacity = self.len();
        if owner.kind == Kind::Growable && owner.wide == wide {
            let start = (left.header().units.addr() - owner.units.addr()) >> usize::from(wide);
            let is_last = start + left.len() == owner.hash as usize;
            if is_last && start + self.len() <= owner.len as usize {
                return (left.owner().clone(), left.header().units.cast_mut(), left.len());
            }
            if is_last && left.len() > self.len() / 2 {
                capacity += capacity / 2;
            }
        }
        let (buffer, units) = Self::uninitialized(capacity, wide, Kind::Growable);
        (buffer, units, 0)
    }
}
