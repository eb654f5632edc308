//! Shapes describe an object's prototype, and where it stores each of its named properties.
//!
//! Objects that were built in the same way share a shape, which never changes: the object moves to
//! another one. Prototypes, proxies, and objects that are used as maps have a *dictionary* of their
//! own, which changes in place. See `docs/engine/objects.md`.

mod dictionary;
mod keys;
mod listing;
pub(crate) mod property_table;
pub(crate) mod slot;
pub(crate) mod template;
mod transitions;
mod watch;

use std::{
    cell::{Cell, RefCell, UnsafeCell},
    fmt, mem,
    rc::Rc,
};

use boa_gc::{Finalize, Gc, GcRefCell, Trace, custom_trace};

pub(crate) use self::{keys::Keys, transitions::Naming};
use self::{
    property_table::PropertyTable,
    slot::Slot,
    transitions::Transitions,
    watch::{Facts, Watch},
};
use super::{JsPrototype, Name, PropertyMap};
use crate::{JsObject, property::PropertyKey};

/// The layout of an object.
#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub struct Shape(Gc<Layout>);

#[derive(Finalize)]
#[repr(C)]
struct Layout {
    watch: Watch,
    /// It always has a dictionary.
    prototype: JsPrototype,
    /// A shared shape sees only the first `len` entries, because its successors append to the table.
    table: Rc<RefCell<PropertyTable>>,
    len: u32,
    slot_count: Cell<u32>,
    /// The number of transitions that lead here.
    depth: u8,
    is_dictionary: bool,
    /// In the first shape of a prototype's instances: how many there have been, and the slots they came to need.
    instances_made: Cell<u8>,
    instance_room: Cell<u8>,
    /// Keeps the path to this shape alive, since transitions are weak.
    parent: Option<Shape>,
    transitions: GcRefCell<Transitions>,
    /// In a prototype's dictionary, the first shape of its instances.
    instances: GcRefCell<Option<Shape>>,
    keys: RefCell<Option<Rc<Keys>>>,
}

// SAFETY: each handle is traced once. Tables and lists of keys hold only strings and symbols.
unsafe impl Trace for Layout {
    custom_trace!(this, mark, {
        mark(&this.prototype);
        mark(&this.parent);
        mark(&this.transitions);
        mark(&this.instances);
    });
}

impl Layout {
    fn new(prototype: JsPrototype, table: Rc<RefCell<PropertyTable>>, len: u32, slot_count: u32) -> Self {
        prototype.iter().for_each(|prototype| prototype.properties().become_prototype());
        Self {
            watch: Watch::new(),
            prototype,
            table,
            len,
            slot_count: Cell::new(slot_count),
            depth: 0,
            is_dictionary: len == u32::MAX,
            instances_made: Cell::new(0),
            instance_room: Cell::new(0),
            parent: None,
            transitions: GcRefCell::default(),
            instances: GcRefCell::default(),
            keys: RefCell::default(),
        }
    }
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

impl Shape {
    fn empty(prototype: JsPrototype) -> Self {
        Self(Gc::new(Layout::new(prototype, Rc::default(), 0, 0)))
    }

    /// The shape of an empty object whose prototype is `prototype`.
    #[inline]
    pub(crate) fn of_instances(prototype: &JsObject) -> Self {
        let known = prototype.properties().shape.peek(|shape| shape.0.instances.borrow().clone());
        known.unwrap_or_else(|| Self::first_of_instances(prototype))
    }

    #[cold]
    fn first_of_instances(prototype: &JsObject) -> Self {
        let shape = Self::empty(Some(prototype.clone()));
        *prototype.properties().shape.get().0.instances.borrow_mut() = Some(shape.clone());
        shape
    }

    /// A number that stands for this layout, with all that it inherits. It is never zero, and never used again.
    #[inline(always)]
    pub(crate) fn id(&self) -> u64 {
        self.0.watch.id.get()
    }

    /// Whether one object has this shape to itself.
    #[inline(always)]
    #[must_use]
    pub fn is_dictionary(&self) -> bool {
        self.0.is_dictionary
    }

    /// The number of slots that an object of this shape must have.
    #[inline(always)]
    pub(crate) fn slot_count(&self) -> usize {
        self.0.slot_count.get() as usize
    }

    /// The prototype of the objects that have this shape.
    #[inline]
    #[must_use]
    pub fn prototype(&self) -> JsPrototype {
        self.0.prototype.clone()
    }

    #[inline(always)]
    pub(crate) fn prototype_ref(&self) -> Option<&JsObject> {
        self.0.prototype.as_ref()
    }

    /// Where the property `name` is stored.
    #[inline]
    pub(crate) fn find(&self, name: Name<'_>) -> Option<Slot> {
        self.position(name).map(|(_, slot)| slot)
    }

    #[inline]
    fn position(&self, name: Name<'_>) -> Option<(usize, Slot)> {
        self.0.table.borrow().find(name, self.0.len)
    }

    /// As [`find`](Self::find). An array index is never found.
    pub(crate) fn lookup(&self, key: &PropertyKey) -> Option<Slot> {
        self.find(Name::of_key(key)?)
    }

    /// Makes the id change when this shape gains a name, or when anything changes in a prototype.
    #[inline]
    pub(super) fn watch(&self) {
        if !self.0.watch.knows(Facts::WATCHING) {
            self.start_watching();
        }
    }

    fn start_watching(&self) {
        let mut next = Some(self.clone());
        while let Some(shape) = next.filter(|shape| !shape.0.watch.knows(Facts::WATCHING)) {
            next = shape.prototype_ref().map(|prototype| prototype.properties().shape.get());
            // SAFETY: the shape is not watching, and layouts stay where they were allocated.
            unsafe { shape.0.watch.start(next.as_ref().map(|next| &next.0.watch)) };
        }
    }

    /// Whether no prototype has an element, which a hole would show or a store would meet.
    #[inline(always)]
    pub(crate) fn inherits_no_elements(&self) -> bool {
        self.0.watch.knows(Facts::INHERITS_NO_ELEMENTS)
            || self.establish(Facts::INHERITS_NO_ELEMENTS, PropertyMap::has_no_elements)
    }

    /// Whether no prototype has a key that `for`-`in` would list.
    #[inline]
    pub(crate) fn inherits_no_enumerable(&self) -> bool {
        self.0.watch.knows(Facts::INHERITS_NO_ENUMERABLE)
            || self.establish(Facts::INHERITS_NO_ENUMERABLE, |prototype| {
                prototype.has_no_elements() && prototype.shape.enumerable().strings().is_empty()
            })
    }

    #[cold]
    fn establish(&self, fact: Facts, holds_for: fn(&PropertyMap) -> bool) -> bool {
        let mut prototypes = std::iter::successors(self.prototype(), JsObject::prototype);
        let holds = prototypes.all(|prototype| holds_for(prototype.properties()));
        if holds {
            self.watch();
            self.0.watch.facts.set(self.0.watch.facts.get() | fact);
        }
        holds
    }
}

#[cfg(feature = "jit")]
impl Shape {
    pub(crate) const ID_OFFSET: usize = std::mem::offset_of!(Layout, watch.id);
}

impl PartialEq for Shape {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        Gc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shape").field(&self.id()).finish()
    }
}

/// The shape in an object's header, which is read without being counted.
#[repr(transparent)]
pub(crate) struct ShapeCell(UnsafeCell<Shape>);

impl ShapeCell {
    #[inline(always)]
    pub(super) fn new(shape: Shape) -> Self {
        Self(UnsafeCell::new(shape))
    }

    /// `read` must not give the object another shape.
    #[inline(always)]
    pub(super) fn peek<T>(&self, read: impl FnOnce(&Shape) -> T) -> T {
        // SAFETY: only `set` writes the cell, and no caller in this module's parent does that from `read`.
        read(unsafe { self.as_ref() })
    }

    /// # Safety
    ///
    /// The object gets no other shape while the reference is in use.
    #[inline(always)]
    pub(super) unsafe fn as_ref(&self) -> &Shape {
        // SAFETY: the caller vouches that nothing writes the cell.
        unsafe { &*self.0.get() }
    }

    /// The object must have the slots that `shape` describes before any of them is used.
    #[inline(always)]
    pub(super) fn set(&self, shape: Shape) {
        // SAFETY: no reference from `peek` is in use, and the old shape is dropped after the write.
        drop(unsafe { mem::replace(&mut *self.0.get(), shape) });
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> Shape {
        self.peek(Shape::clone)
    }

    #[inline(always)]
    pub(crate) fn id(&self) -> u64 {
        self.peek(Shape::id)
    }

    #[inline(always)]
    pub(crate) fn is(&self, other: &Shape) -> bool {
        self.peek(|shape| shape == other)
    }

    #[inline(always)]
    pub(crate) fn is_dictionary(&self) -> bool {
        self.peek(Shape::is_dictionary)
    }

    #[inline(always)]
    pub(crate) fn inherits_no_elements(&self) -> bool {
        self.peek(Shape::inherits_no_elements)
    }

    #[inline]
    pub(crate) fn find(&self, name: Name<'_>) -> Option<Slot> {
        self.peek(|shape| shape.find(name))
    }

    pub(crate) fn lookup(&self, key: &PropertyKey) -> Option<Slot> {
        self.peek(|shape| shape.lookup(key))
    }

    pub(crate) fn keys(&self) -> Vec<PropertyKey> {
        self.peek(Shape::keys)
    }

    #[inline]
    pub(crate) fn enumerable(&self) -> Rc<Keys> {
        self.peek(Shape::enumerable)
    }
}
