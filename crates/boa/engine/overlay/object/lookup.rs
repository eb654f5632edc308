//! Searching an object and its prototypes for a name, through one table that the whole thread shares.
//!
//! An entry holds nothing alive, and needs no clearing. Its shape's id changes before what it says can become false.
//! If its name is freed and another takes the address, then the entry says "missing", and that is true of the new one.

use std::{alloc, cell::Cell, ptr};

use super::{
    Name, PropertyMap,
    class::{Class, Flags},
    shape::{
        Shape,
        slot::{Slot, SlotAttributes},
    },
};

const ENTRY_BITS: u32 = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Outcome {
    /// A data property whose slot holds its value.
    Stored,
    Accessor,
    Computed,
    Missing,
    /// The shapes do not tell, so the internal methods must be asked.
    Unknown,
}

/// Where a search ended. It is good until the object or one of its prototypes changes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Found {
    /// The prototype that has the property, or null.
    pub(super) holder: *const PropertyMap,
    pub(super) index: u32,
    pub(super) attributes: SlotAttributes,
    pub(super) outcome: Outcome,
    /// Whether it holds for every object whose shape has the same id, and for as long as it has.
    pub(super) is_lasting: bool,
}

impl Found {
    const fn nothing(outcome: Outcome) -> Self {
        Self {
            holder: ptr::null(),
            index: 0,
            attributes: SlotAttributes::empty(),
            outcome,
            is_lasting: false,
        }
    }

    #[inline]
    fn at(holder: *const PropertyMap, Slot { index, attributes }: Slot) -> Self {
        let outcome = match attributes {
            _ if attributes.is_stored_data() => Outcome::Stored,
            _ if attributes.is_accessor_descriptor() => Outcome::Accessor,
            _ => Outcome::Computed,
        };
        Self { holder, index, attributes, outcome, is_lasting: false }
    }

    #[inline(always)]
    pub(super) fn slot(self) -> Slot {
        Slot { index: self.index, attributes: self.attributes }
    }

    /// Whether the object itself has the property.
    #[inline(always)]
    pub(super) fn is_own(self) -> bool {
        self.holder.is_null() && !matches!(self.outcome, Outcome::Missing | Outcome::Unknown)
    }

    /// The object that has the property.
    ///
    /// # Safety
    ///
    /// The search started from `start`, whose shape's id has not changed since.
    #[inline(always)]
    pub(super) unsafe fn holder(self, start: &PropertyMap) -> &PropertyMap {
        // SAFETY: the holder is still a prototype of `start`, which keeps it alive.
        unsafe { self.holder.as_ref() }.unwrap_or(start)
    }
}

#[derive(Clone, Copy)]
struct Entry {
    shape: u64,
    name: u64,
    found: Found,
}

type Table = [Cell<Entry>; 1 << ENTRY_BITS];

thread_local! {
    /// It has no destructor, so reading it takes no test of the thread's state.
    static TABLE: Cell<Option<ptr::NonNull<Table>>> = const { Cell::new(None) };
    static OWNER: Owner = Owner::new();
}

struct Owner(ptr::NonNull<Table>);

impl Owner {
    fn new() -> Self {
        let layout = alloc::Layout::new::<Table>();
        // SAFETY: the layout has a size. An entry of zeros is valid, and no shape has the id zero.
        let table = ptr::NonNull::new(unsafe { alloc::alloc_zeroed(layout) });
        let table = table.unwrap_or_else(|| alloc::handle_alloc_error(layout)).cast();
        TABLE.set(Some(table));
        Self(table)
    }

    fn table(&self) -> &Table {
        // SAFETY: it is this one's own.
        unsafe { self.0.as_ref() }
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        TABLE.set(None);
        // SAFETY: `new` allocated it with this layout.
        unsafe { alloc::dealloc(self.0.as_ptr().cast(), alloc::Layout::new::<Table>()) };
    }
}

#[inline(always)]
fn place(shape: u64, name: Name<'_>) -> usize {
    let hash =
        (name.bits().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - ENTRY_BITS)).wrapping_add(shape);
    hash as usize % (1 << ENTRY_BITS)
}

impl PropertyMap {
    /// Searches this object and its prototypes for `name`.
    #[inline(always)]
    pub(super) fn find(&self, name: Name<'_>) -> Found {
        self.recall(name).unwrap_or_else(|| self.find_and_remember(name))
    }

    /// What the table has for `name`.
    #[inline(always)]
    pub(super) fn recall(&self, name: Name<'_>) -> Option<Found> {
        let shape = self.shape.id();
        // SAFETY: the pointer is cleared before the table is freed.
        let entry = unsafe { TABLE.get()?.as_ref() }[place(shape, name)].get();
        (entry.shape == shape && entry.name == name.bits()).then_some(entry.found)
    }

    /// As [`find`](Self::find), for a computed key. The keys of an object that is used as a map would flood the table.
    #[inline(always)]
    pub(super) fn find_computed(&self, name: Name<'_>) -> Found {
        if self.shape.is_dictionary() && !name.is_symbol() { self.search(name) } else { self.find(name) }
    }

    #[inline(never)]
    fn find_and_remember(&self, name: Name<'_>) -> Found {
        let mut found = self.search(name);
        if !found.is_own() {
            // A typed array may share its shape with an ordinary object, which treats such a name otherwise.
            if name.may_be_number() {
                return found;
            }
            self.shape.peek(Shape::watch);
        }
        found.is_lasting = true;
        let shape = self.shape.id();
        let _ = OWNER.try_with(|owner| {
            owner.table()[place(shape, name)].set(Entry { shape, name: name.bits(), found })
        });
        found
    }

    #[inline(never)]
    pub(super) fn search(&self, name: Name<'_>) -> Found {
        for object in self.chain() {
            if object.has_any(Flags::INTERCEPTS_NAMES)
                || (object.class == Class::TypedArray && name.may_be_number())
            {
                return Found::nothing(Outcome::Unknown);
            }
            if let Some(slot) = object.shape.find(name) {
                return Found::at(if ptr::eq(object, self) { ptr::null() } else { object }, slot);
            }
        }
        Found::nothing(Outcome::Missing)
    }

    /// This object and its prototypes, which are not counted. No prototype may be changed while they are in use.
    #[inline(always)]
    pub(super) fn chain(&self) -> impl Iterator<Item = &Self> {
        let mut last: Option<&Self> = None;
        std::iter::from_fn(move || {
            let next = last.map_or(Some(ptr::from_ref(self)), |last| {
                last.shape.peek(|shape| shape.prototype_ref().map(|next| ptr::from_ref(next.properties())))
            });
            // SAFETY: `self` keeps its prototypes alive, and the callers change none of them.
            last = Some(unsafe { &*next? });
            last
        })
    }
}
