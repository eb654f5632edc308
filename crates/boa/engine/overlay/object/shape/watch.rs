//! The id of a shape, and how it changes when a prototype does.
//!
//! Whoever remembers something about what a shape lacks or inherits first makes the shape *watch* the
//! dictionary of its prototype, which watches the next. A change to a dictionary gives a new id to
//! everything that watches it. So a cache checks one number, even for an inherited property.

use std::{cell::Cell, marker::PhantomPinned, ptr};

use bitflags::bitflags;

bitflags! {
    /// What is known until the id next changes.
    #[derive(Debug, Clone, Copy)]
    pub(super) struct Facts: u8 {
        const WATCHING = 1;
        const INHERITS_NO_ELEMENTS = 1 << 1;
        const INHERITS_NO_ENUMERABLE = 1 << 2;
    }
}

type Link = Cell<*const Watch>;

/// A node in the tree of watchers. It leaves the tree when it is dropped, so every link is to a live node.
pub(super) struct Watch {
    pub(super) id: Cell<u64>,
    pub(super) facts: Cell<Facts>,
    watched: Link,
    first_watcher: Link,
    /// The others that watch the same node.
    previous: Link,
    next: Link,
    _linked: PhantomPinned,
}

fn next_id() -> u64 {
    thread_local!(static LAST: Cell<u64> = const { Cell::new(0) });
    LAST.set(LAST.get() + 1);
    LAST.get()
}

fn follow<'a>(link: &Link) -> Option<&'a Watch> {
    // SAFETY: a link is null or to a live node, and no node is dropped while this module runs.
    unsafe { link.get().as_ref() }
}

impl Watch {
    pub(super) fn new() -> Self {
        Self {
            id: Cell::new(next_id()),
            facts: Cell::new(Facts::empty()),
            watched: Link::default(),
            first_watcher: Link::default(),
            previous: Link::default(),
            next: Link::default(),
            _linked: PhantomPinned,
        }
    }

    #[inline(always)]
    pub(super) fn knows(&self, fact: Facts) -> bool {
        self.facts.get().contains(fact)
    }

    /// Starts watching `watched`, or only this shape itself if it has no prototype.
    ///
    /// # Safety
    ///
    /// This node is not yet watching, and neither node moves before it is dropped.
    pub(super) unsafe fn start(&self, watched: Option<&Self>) {
        self.facts.set(Facts::WATCHING);
        if let Some(watched) = watched {
            self.watched.set(watched);
            self.next.set(watched.first_watcher.replace(self));
            follow(&self.next).inspect(|next| next.previous.set(self));
        }
    }

    /// Gives new ids to this node and to all that watch it, however indirectly. They stop watching.
    pub(super) fn invalidate(&self) {
        let mut node = self;
        loop {
            while let Some(watcher) = follow(&node.first_watcher) {
                node = watcher;
            }
            let watched = node.stop();
            match watched {
                Some(watched) if !ptr::eq(node, self) => node = watched,
                _ => return,
            }
        }
    }

    /// Takes a node that has no watchers out of the tree, and returns the one that it watched.
    fn stop(&self) -> Option<&Self> {
        self.id.set(next_id());
        self.facts.set(Facts::empty());
        let watched = follow(&self.watched)?;
        follow(&self.previous).map_or(&watched.first_watcher, |previous| &previous.next).set(self.next.get());
        follow(&self.next).inspect(|next| next.previous.set(self.previous.get()));
        [&self.watched, &self.previous, &self.next].into_iter().for_each(|link| link.set(ptr::null()));
        Some(watched)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.invalidate();
    }
}
