//! How an object moves from one shared shape to the next.

use std::{cell::RefCell, rc::Rc};

use boa_gc::{Finalize, Gc, Trace, WeakGc, custom_trace};
use rustc_hash::FxHashMap;

use super::{
    Layout, PropertyTable, Shape,
    slot::{Slot, SlotAttributes},
};
use crate::{
    Context,
    object::{JsPrototype, Name},
    property::PropertyKey,
};

/// An object that has gone through more changes than this is being used as a map.
const MAX_DEPTH: u8 = 160;

/// Computed keys give that away sooner: strings by their number, and any by how many others have followed the shape.
const MAX_DEPTH_BY_COMPUTED_KEYS: u8 = 24;
const MAX_BRANCHES_BY_COMPUTED_KEYS: usize = 512;

/// Only the first instances of a prototype decide the room of the others, and only up to a point.
const OBSERVED_INSTANCES: u8 = 8;
const MAX_INSTANCE_ROOM: u32 = 32;

/// Where the name of a new property comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Naming {
    /// It is written in the code, or copied from another shape.
    Fixed,
    Computed,
}

/// Names and prototypes are given by address. The shape that a change leads to keeps them alive.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Change {
    Add(u64, u8),
    Reconfigure(u64, u8),
    Prototype(usize),
    /// Stops extensions, and takes these attributes from every property.
    Restrict(u8),
}

/// The shapes that follow one. They are held weakly, so the keys of a dead map are forgotten.
#[derive(Default, Finalize)]
pub(super) struct Transitions {
    first: Option<(Change, WeakGc<Layout>)>,
    others: Option<Box<FxHashMap<Change, WeakGc<Layout>>>>,
}

// SAFETY: each handle is traced once.
unsafe impl Trace for Transitions {
    custom_trace!(this, mark, {
        if let Some((_, target)) = &this.first {
            mark(target);
        }
        for target in this.others.iter().flat_map(|others| others.values()) {
            mark(target);
        }
    });
}

impl Transitions {
    #[inline]
    fn get(&self, change: Change) -> Option<Shape> {
        match &self.first {
            Some((first, target)) if *first == change => target.upgrade().map(Shape),
            _ => self.others.as_ref()?.get(&change)?.upgrade().map(Shape),
        }
    }

    fn insert(&mut self, change: Change, target: WeakGc<Layout>) {
        if self.first.as_ref().is_none_or(|(_, first)| !first.is_upgradable()) {
            self.first = Some((change, target));
            return;
        }
        let others = self.others.get_or_insert_default();
        if others.len() == others.capacity() {
            others.retain(|_, shape| shape.is_upgradable());
            others.reserve(others.len());
        }
        others.insert(change, target);
    }

    fn are_many(&self) -> bool {
        self.others.as_ref().is_some_and(|others| others.len() > MAX_BRANCHES_BY_COMPUTED_KEYS)
    }
}

impl Shape {
    /// The shape of an object literal whose slots hold the values of `keys`, in their order. There is none if a key
    /// is repeated or is an array index, or if they are very many.
    pub(crate) fn of_literal(keys: &[PropertyKey], context: &Context) -> Option<Self> {
        let empty = context.intrinsics().templates().ordinary_object().shape().clone();
        (keys.len() <= MAX_DEPTH.into()).then_some(())?;
        keys.iter().try_fold(empty, |shape, key| {
            let name = Name::of_key(key)?;
            shape.known_with(name, SlotAttributes::PLAIN).or_else(|| {
                shape.find(name).is_none().then(|| shape.with(name, SlotAttributes::PLAIN, Naming::Fixed).0)
            })
        })
    }

    /// The shared shape that adding `name` has led to before. If there is one, this shape lacks `name`.
    #[inline]
    pub(crate) fn known_with(&self, name: Name<'_>, attributes: SlotAttributes) -> Option<Self> {
        self.0.transitions.borrow().get(Change::Add(name.bits(), attributes.bits()))
    }

    /// The shape of an object that has this one and gains the property `name`, and the property's first slot.
    #[inline]
    pub(in crate::object) fn with(
        &self,
        name: Name<'_>,
        attributes: SlotAttributes,
        naming: Naming,
    ) -> (Self, u32) {
        let index = self.0.slot_count.get();
        (
            self.known_with(name, attributes).unwrap_or_else(|| self.newly_with(name, attributes, naming)),
            index,
        )
    }

    fn newly_with(&self, name: Name<'_>, attributes: SlotAttributes, naming: Naming) -> Self {
        let is_deep = self.0.depth >= MAX_DEPTH_BY_COMPUTED_KEYS && !name.is_symbol();
        let is_map = || is_deep || self.0.transitions.borrow().are_many();
        if !self.has_transitions() || (naming == Naming::Computed && is_map()) {
            let dictionary = self.to_dictionary();
            dictionary.add_in_place(name, attributes);
            return dictionary;
        }
        let is_last_user = self.0.table.borrow().len() == self.0.len as usize;
        let table =
            if is_last_user { self.0.table.clone() } else { Rc::new(RefCell::new(self.copy_table())) };
        table.borrow_mut().add(name, attributes);
        let slot_count = self.0.slot_count.get() + attributes.width();
        self.observe_room(slot_count);
        let layout = Layout::new(self.prototype(), table, self.0.len + 1, slot_count);
        self.lead_to(Change::Add(name.bits(), attributes.bits()), layout)
    }

    /// The shape after the attributes of the property `name` change, and where the property then is.
    pub(in crate::object) fn reconfigured(
        &self,
        name: Name<'_>,
        attributes: SlotAttributes,
    ) -> Option<(Self, Slot)> {
        let (position, _) = self.position(name)?;
        let change = Change::Reconfigure(name.bits(), attributes.bits());
        let shape = self.edited(change, |table| table.reconfigure(position, attributes));
        shape.find(name).map(|slot| (shape, slot))
    }

    /// The shape of an object that can gain no more properties, and whose properties lose `attributes`.
    pub(in crate::object) fn restricted(&self, attributes: SlotAttributes) -> Self {
        self.edited(Change::Restrict(attributes.bits()), |table| table.restrict(attributes))
    }

    fn edited(&self, change: Change, edit: impl FnOnce(&mut PropertyTable)) -> Self {
        if !self.has_transitions() {
            return self.to_dictionary().change(edit);
        }
        let known = self.0.transitions.borrow().get(change);
        known.unwrap_or_else(|| {
            let mut table = self.copy_table();
            edit(&mut table);
            let slot_count = table.slot_count;
            self.lead_to(
                change,
                Layout::new(self.prototype(), Rc::new(RefCell::new(table)), self.0.len, slot_count),
            )
        })
    }

    /// The shape after the property `name` is removed.
    pub(in crate::object) fn without(&self, name: Name<'_>) -> Self {
        let Some((position, _)) = self.position(name) else { return self.clone() };
        let before_it = self.0.parent.clone().filter(|parent| parent.0.len as usize == position);
        before_it.unwrap_or_else(|| self.to_dictionary().change(|table| table.remove(position)))
    }

    /// The shape after the prototype changes.
    pub(in crate::object) fn with_prototype(&self, prototype: JsPrototype) -> Self {
        match prototype.as_ref().filter(|_| self.has_transitions()) {
            Some(prototype) if self.0.len == 0 => Self::of_instances(prototype),
            Some(prototype) => {
                let change = Change::Prototype(prototype.address());
                let known = self.0.transitions.borrow().get(change);
                known.unwrap_or_else(|| {
                    let (table, slot_count) = (self.0.table.clone(), self.0.slot_count.get());
                    self.lead_to(change, Layout::new(Some(prototype.clone()), table, self.0.len, slot_count))
                })
            }
            None => self.to_dictionary().moved_to(prototype),
        }
    }

    /// How many inline slots to give a new object that starts with this shape. The first gets `guess`.
    #[inline]
    pub(in crate::object) fn room_for_instance(&self, guess: usize) -> usize {
        let (made, room) = (self.0.instances_made.get(), self.0.instance_room.get());
        // A constructor that builds a tree makes many instances before the first gains a property.
        let is_waiting = made == 1 && room == 0 && guess > 0;
        self.0.instances_made.set(made.saturating_add(u8::from(!is_waiting)));
        if made == 0 { guess } else { room.into() }
    }

    /// Settles the room of the objects that start with this shape, since they have nothing in common.
    pub(in crate::object) fn fix_room(&self, room: usize) {
        self.0.instances_made.set(u8::MAX);
        self.0.instance_room.set(room as u8);
    }

    fn observe_room(&self, slot_count: u32) {
        let path = std::iter::successors(Some(self), |shape| shape.0.parent.as_ref());
        if let Some(Self(first)) = (slot_count <= MAX_INSTANCE_ROOM).then(|| path.last()).flatten()
            && (1..=OBSERVED_INSTANCES).contains(&first.instances_made.get())
        {
            first.instance_room.set(first.instance_room.get().max(slot_count as u8));
        }
    }

    fn has_transitions(&self) -> bool {
        !self.is_dictionary() && self.0.depth < MAX_DEPTH
    }

    fn lead_to(&self, change: Change, mut layout: Layout) -> Self {
        (layout.parent, layout.depth) = (Some(self.clone()), self.0.depth + 1);
        let shape = Self(Gc::new(layout));
        let weak = WeakGc::new(&shape.0);
        self.0.transitions.borrow_mut().insert(change, weak);
        shape
    }
}
