//! How an object moves from one shared shape to the next.

use std::{cell::RefCell, rc::Rc};

use boa_gc::{Finalize, Trace, WeakGc, empty_trace};
use rustc_hash::FxHashMap;

use super::{Layout, Links, Shape, slot::SlotAttributes};
use crate::{object::JsPrototype, property::PropertyKey};

/// An object that has gone through more changes than this is being used as a map.
const MAX_DEPTH: u16 = 160;

/// One large instance must not make all the others large.
const MAX_EXPECTED_LEN: u32 = 16;

#[derive(Clone, PartialEq, Eq, Hash, Finalize)]
pub(super) enum Change {
    /// Adds the property, or changes its attributes.
    Define(PropertyKey, SlotAttributes),
    /// Names the prototype by the id of its instances' first shape, so as not to keep it alive.
    Prototype(u64),
}

// SAFETY: a `Change` holds no collected pointers.
unsafe impl Trace for Change {
    empty_trace!();
}

/// The shapes that follow one. They are held weakly, so the keys of a dead map are forgotten.
#[derive(Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) enum Transitions {
    #[default]
    None,
    One(Change, WeakGc<Layout>),
    Many(Box<FxHashMap<Change, WeakGc<Layout>>>),
}

impl Transitions {
    fn get(&self, change: &Change) -> Option<Shape> {
        match self {
            Self::One(only, target) if only == change => target.upgrade().map(Shape),
            Self::Many(all) => all.get(change)?.upgrade().map(Shape),
            _ => None,
        }
    }

    fn insert(&mut self, change: Change, target: WeakGc<Layout>) {
        *self = match std::mem::take(self) {
            Self::One(first, shape) if shape.is_upgradable() => {
                Self::Many(Box::new([(first, shape), (change, target)].into_iter().collect()))
            }
            Self::Many(mut all) => {
                if all.len() == all.capacity() {
                    all.retain(|_, shape| shape.is_upgradable());
                    all.reserve(all.len());
                }
                all.insert(change, target);
                Self::Many(all)
            }
            _ => Self::One(change, target),
        };
    }
}

impl Shape {
    /// The shape of an object that has this one and gains the property `key`, at the end of its storage.
    pub(crate) fn with_property(&self, key: &PropertyKey, attributes: SlotAttributes) -> Self {
        if !self.has_transitions() {
            return self.to_dictionary().change(|table| table.insert(key.clone(), attributes));
        }
        self.follow(Change::Define(key.clone(), attributes), || {
            let is_last_user = self.0.table.borrow().len() == self.0.len as usize;
            let table = if is_last_user { self.0.table.clone() } else { self.copy_table() };
            table.borrow_mut().insert(key.clone(), attributes);
            self.expect_len(self.0.len + 1);
            self.successor(table, self.0.len + 1, self.prototype())
        })
    }

    /// The shape after the attributes of the property `key` change.
    ///
    /// A property that changes between data and accessor moves to the end of the storage.
    pub(crate) fn with_attributes(&self, key: &PropertyKey, attributes: SlotAttributes) -> Self {
        let Some((position, slot)) = self.0.table.borrow().find(key, self.0.len) else { return self.clone() };
        if !self.has_transitions() || !slot.attributes.width_match(attributes) {
            return self.to_dictionary().change(|table| _ = table.reconfigure(position, attributes));
        }
        self.follow(Change::Define(key.clone(), attributes), || {
            let table = self.copy_table();
            table.borrow_mut().reconfigure(position, attributes);
            self.successor(table, self.0.len, self.prototype())
        })
    }

    /// The shape after the property `key` is removed.
    ///
    /// If the result is shared, then the property was the last, and the storage must shrink.
    pub(crate) fn without_property(&self, key: &PropertyKey) -> Self {
        let Some((position, _)) = self.0.table.borrow().find(key, self.0.len) else { return self.clone() };
        let parent = self.0.links.borrow().parent.clone();
        parent
            .filter(|parent| parent.0.len as usize == position && position + 1 == self.0.len as usize)
            .unwrap_or_else(|| self.to_dictionary().change(|table| table.remove(position)))
    }

    /// The shape after the prototype changes.
    pub(crate) fn with_prototype(&self, prototype: JsPrototype) -> Self {
        match prototype.as_ref().filter(|_| self.has_transitions()).and_then(Self::of_instances) {
            Some(empty) if self.0.len == 0 => empty,
            Some(empty) => self.follow(Change::Prototype(empty.id()), || {
                self.successor(self.0.table.clone(), self.0.len, prototype)
            }),
            None => {
                let shape = self.to_dictionary().change(|_| {});
                shape.0.links.borrow_mut().prototype = prototype;
                shape
            }
        }
    }

    fn expect_len(&self, len: u32) {
        let path = std::iter::successors(Some(self.clone()), |shape| shape.0.links.borrow().parent.clone());
        if let Some(first) = (len <= MAX_EXPECTED_LEN).then(|| path.last()).flatten() {
            first.0.expected_len.set(first.0.expected_len.get().max(len as u8));
        }
    }

    fn has_transitions(&self) -> bool {
        !self.is_dictionary() && self.0.depth < MAX_DEPTH
    }

    fn follow(&self, change: Change, create: impl FnOnce() -> Self) -> Self {
        let known = self.0.links.borrow().transitions.get(&change);
        known.unwrap_or_else(|| {
            let shape = create();
            let weak = WeakGc::new(&shape.0);
            self.0.links.borrow_mut().transitions.insert(change, weak);
            shape
        })
    }

    fn successor(&self, table: Rc<RefCell<super::PropertyTable>>, len: u32, prototype: JsPrototype) -> Self {
        let links = Links { prototype, parent: Some(self.clone()), ..Links::default() };
        Self::shared(table, len, self.0.depth + 1, links)
    }

    fn copy_table(&self) -> Rc<RefCell<super::PropertyTable>> {
        Rc::new(RefCell::new(self.0.table.borrow().packed(self.0.len)))
    }
}
