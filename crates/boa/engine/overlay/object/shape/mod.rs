//! Shapes describe an object's prototype, and where it stores each of its named properties.
//!
//! Objects that were built in the same way share a shape, which never changes: the object moves to
//! another one. Prototypes, exotic objects, and objects that are used as maps have a *dictionary* of
//! their own, which changes in place. Either way, one [`Shape::id`] always stands for one layout, and
//! that is what inline caches compare.

mod dictionary;
pub(crate) mod property_table;
mod prototype;
pub(crate) mod slot;
pub(crate) mod template;
mod transitions;

use std::{
    cell::{Cell, RefCell},
    fmt,
    rc::Rc,
};

use boa_gc::{Finalize, Gc, GcRefCell, Trace};

pub(crate) use self::prototype::ChainGuard;
use self::{property_table::PropertyTable, prototype::PrototypeRole, slot::Slot, transitions::Transitions};
use super::JsPrototype;
use crate::property::PropertyKey;

/// The layout of an object.
#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub struct Shape(Gc<Layout>);

#[derive(Trace, Finalize)]
struct Layout {
    #[unsafe_ignore_trace]
    id: Cell<u64>,
    /// A shared shape sees only the first `len` entries, because its successors append to the table.
    #[unsafe_ignore_trace]
    table: Rc<RefCell<PropertyTable>>,
    len: u32,
    /// The number of transitions that lead here.
    depth: u16,
    /// In a first shape, how many properties the objects that start with it have come to have.
    #[unsafe_ignore_trace]
    expected_len: Cell<u8>,
    is_dictionary: bool,
    links: GcRefCell<Links>,
}

#[derive(Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
struct Links {
    prototype: JsPrototype,
    /// Keeps the path to this shape alive, since transitions are weak.
    parent: Option<Shape>,
    transitions: Transitions,
    role: Option<Box<PrototypeRole>>,
}

/// The shape of an empty object with no prototype.
#[derive(Debug, Clone, Trace, Finalize)]
pub struct RootShape(Shape);

impl Default for RootShape {
    fn default() -> Self {
        Self(Shape::empty(None))
    }
}

impl RootShape {
    /// The shape itself.
    #[must_use]
    pub const fn shape(&self) -> &Shape {
        &self.0
    }
}

fn next_id() -> u64 {
    thread_local!(static LAST: Cell<u64> = const { Cell::new(0) });
    LAST.set(LAST.get() + 1);
    LAST.get()
}

impl Shape {
    fn shared(table: Rc<RefCell<PropertyTable>>, len: u32, depth: u16, links: Links) -> Self {
        let (id, links) = (Cell::new(next_id()), GcRefCell::new(links));
        Self(Gc::new(Layout {
            id,
            table,
            len,
            depth,
            expected_len: Cell::new(0),
            is_dictionary: false,
            links,
        }))
    }

    fn empty(prototype: JsPrototype) -> Self {
        Self::shared(Rc::default(), 0, 0, Links { prototype, ..Links::default() })
    }

    /// A number that no other layout on this thread ever has. It is never zero.
    #[inline]
    pub(crate) fn id(&self) -> u64 {
        self.0.id.get()
    }

    /// The same as the shape's id.
    #[inline]
    #[must_use]
    pub fn to_addr_usize(&self) -> usize {
        self.id() as usize
    }

    /// Whether one object has this shape to itself.
    #[inline]
    #[must_use]
    pub fn is_dictionary(&self) -> bool {
        self.0.is_dictionary
    }

    /// How much storage to give a new instance of a class.
    pub(crate) fn expected_len(&self) -> usize {
        self.0.expected_len.get().into()
    }

    /// The prototype of the objects that have this shape.
    #[inline]
    #[must_use]
    pub fn prototype(&self) -> JsPrototype {
        self.0.links.borrow().prototype.clone()
    }

    /// Where the property `key` is stored.
    #[inline]
    pub(crate) fn lookup(&self, key: &PropertyKey) -> Option<Slot> {
        self.0.table.borrow().find(key, self.0.len).map(|(_, slot)| slot)
    }

    /// The keys in the order of the language: strings and then symbols, each as they were added.
    #[must_use]
    pub fn keys(&self) -> Vec<PropertyKey> {
        let table = self.0.table.borrow();
        let keys = |symbols| {
            let all = table.entries(self.0.len).map(|(key, _)| key);
            all.filter(move |key| matches!(key, PropertyKey::Symbol(_)) == symbols)
        };
        let mut result = Vec::with_capacity(table.len().min(self.0.len as usize));
        result.extend(keys(false).chain(keys(true)).cloned());
        result
    }

    /// Every property, in the order in which they were added.
    pub(crate) fn properties(&self) -> Vec<(PropertyKey, Slot)> {
        self.0.table.borrow().entries(self.0.len).map(|(key, slot)| (key.clone(), slot)).collect()
    }

    /// Visits the properties in the order of their definition. `visit` must not change any shape.
    #[inline]
    pub(crate) fn each_property(&self, mut visit: impl FnMut(&PropertyKey, Slot)) {
        self.0.table.borrow().entries(self.0.len).for_each(|(key, slot)| visit(key, slot));
    }
}

impl Default for Shape {
    fn default() -> Self {
        Self::dictionary(None, PropertyTable::default())
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shape").field(&self.id()).finish()
    }
}
