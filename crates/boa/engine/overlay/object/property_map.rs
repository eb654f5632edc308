//! The header of every object, and the slots that it points at.
//!
//! Everything here changes through `&self`, and values are only ever copied in and out. So reading or
//! writing a property needs no borrow, and cannot conflict with one.

use std::{cell::Cell, fmt, marker::PhantomPinned, ptr::NonNull};

use boa_gc::{Finalize, Trace, block, custom_trace};

use super::{
    Elements,
    class::{Class, Flags, Methods},
    shape::{Shape, ShapeCell, slot::Slot},
};
use crate::{
    JsValue,
    host::heap::{Link, Listing},
    library::slots::bits,
};

/// A greater capacity is a power of two, and is stored as this plus its logarithm.
const LARGEST_EXACT_CAPACITY: usize = 1 << 15;

/// An object's properties.
#[repr(C)]
pub struct PropertyMap {
    pub(crate) shape: ShapeCell,
    /// In the object's own allocation, until they outgrow it. All are initialised, and those that the shape does
    /// not use are `undefined`.
    slots: Cell<NonNull<JsValue>>,
    pub(super) class: Class,
    pub(super) methods: Methods,
    flags: Cell<Flags>,
    capacity: Cell<u16>,
    /// Guards the object's data. See [`super::borrow`].
    pub(super) borrows: Cell<u16>,
    /// What follows the header is reached through it.
    _in_place: PhantomPinned,
}

const _: () = assert!(size_of::<PropertyMap>() == 24);

impl PropertyMap {
    /// # Safety
    ///
    /// `slots` has `capacity` values, followed by what `flags` say, and lives as long as the map. An array's map is
    /// placed right before its [`Elements`].
    #[inline(always)]
    pub(super) unsafe fn new(
        shape: Shape,
        (slots, capacity): (NonNull<JsValue>, u16),
        class: Class,
        (methods, flags): (Methods, Flags),
    ) -> Self {
        Self {
            shape: ShapeCell::new(shape),
            slots: Cell::new(slots),
            class,
            methods,
            flags: Cell::new(flags),
            capacity: Cell::new(capacity),
            borrows: Cell::new(0),
            _in_place: PhantomPinned,
        }
    }

    #[inline(always)]
    pub(super) fn has_any(&self, flags: Flags) -> bool {
        self.flags.get().intersects(flags)
    }

    #[inline(always)]
    pub(super) fn raise(&self, flags: Flags) {
        self.flags.set(self.flags.get() | flags);
    }

    #[inline(always)]
    fn capacity(&self) -> usize {
        match usize::from(self.capacity.get()) {
            exact @ ..=LARGEST_EXACT_CAPACITY => exact,
            coded => 1 << (coded - LARGEST_EXACT_CAPACITY),
        }
    }

    /// # Safety
    ///
    /// The object's shape has a slot `index`.
    #[inline(always)]
    pub(super) unsafe fn slot_unchecked(&self, index: u32) -> JsValue {
        // SAFETY: an object has every slot of its shape.
        unsafe { self.slots.get().add(index as usize).as_ref() }.clone()
    }

    /// # Safety
    ///
    /// The object's shape has a slot `index`.
    #[inline(always)]
    pub(super) unsafe fn set_slot_unchecked(&self, index: u32, value: JsValue) {
        // SAFETY: an object has every slot of its shape.
        drop(unsafe { self.slots.get().add(index as usize).replace(value) });
    }

    /// What the slot `index` holds, or `undefined` if there is none.
    #[inline]
    pub(crate) fn slot(&self, index: u32) -> JsValue {
        if (index as usize) < self.capacity() {
            // SAFETY: the index is within the capacity.
            unsafe { self.slot_unchecked(index) }
        } else {
            JsValue::undefined()
        }
    }

    /// Whether the slot `index` holds the very word of `value`.
    #[inline]
    pub(crate) fn slot_is(&self, index: u32, value: &JsValue) -> bool {
        // SAFETY: all the slots are initialised.
        unsafe { self.all_slots().as_ref() }.get(index as usize).is_some_and(|slot| bits(slot) == bits(value))
    }

    /// Stores `value` in the slot `index`, if the shape has it.
    #[inline]
    pub(crate) fn set_slot(&self, index: u32, value: JsValue) {
        if (index as usize) < self.shape.peek(Shape::slot_count) {
            // SAFETY: the shape has the slot.
            unsafe { self.set_slot_unchecked(index, value) };
        }
    }

    /// Fills the slots of a new object with copies of those of `model`, as far as both have room.
    #[inline]
    pub(super) fn copy_slots(&self, model: &Self) {
        let (from, to) = (model.slots.get(), self.slots.get());
        for index in 0..model.capacity().min(self.shape.peek(Shape::slot_count)) {
            // SAFETY: both have the slot, and the `undefined` that is overwritten needs no drop.
            unsafe { to.add(index).write(from.add(index).as_ref().clone()) };
        }
    }

    /// Moves to `shape`, which has one more slot than the present one, and fills that.
    ///
    /// # Safety
    ///
    /// `index` is the last slot of `shape`, which is shared and so has few.
    #[inline(always)]
    pub(super) unsafe fn push_slot(&self, shape: Shape, index: u32, value: JsValue) {
        if index >= self.capacity.get().into() {
            self.grow_slots(index as usize + 1);
        }
        // SAFETY: there is room, and the `undefined` that is overwritten needs no drop.
        unsafe { self.slots.get().add(index as usize).write(value) };
        self.shape.set(shape);
    }

    /// Moves to `shape`, and makes room for its slots.
    #[inline]
    pub(super) fn reshape(&self, shape: Shape) {
        self.reserve_slots(shape.slot_count());
        self.shape.set(shape);
    }

    #[inline]
    pub(super) fn reserve_slots(&self, count: usize) {
        if count > self.capacity() {
            self.grow_slots(count);
        }
    }

    #[inline(never)]
    fn grow_slots(&self, count: usize) {
        let old = self.capacity();
        self.move_slots(count.max(old + (old / 2).max(4)), None, Flags::empty());
    }

    /// Keeps only the slots `kept`, in that order. Each is one of the object's, and the others must be `undefined`.
    pub(super) fn pack_slots(&self, kept: Vec<u32>) {
        self.move_slots(kept.len() + 4, Some(&kept), Flags::empty());
    }

    /// Moves the slots `kept`, or else all of them, to the start of a new block that has room for them.
    #[inline]
    fn move_slots(&self, capacity: usize, kept: Option<&[u32]>, new_flags: Flags) {
        let (capacity, coded) = if capacity <= LARGEST_EXACT_CAPACITY {
            (capacity, capacity)
        } else {
            (
                capacity.next_power_of_two(),
                LARGEST_EXACT_CAPACITY + capacity.next_power_of_two().ilog2() as usize,
            )
        };
        let (old, old_capacity, link) = (self.slots.get(), self.capacity(), self.linked_elements());
        let has_link = (self.flags.get() | new_flags).contains(Flags::LINKS_ELEMENTS);
        let slots =
            block::allocate((capacity + usize::from(has_link)) * size_of::<JsValue>()).cast::<JsValue>();
        // SAFETY: the block has room for the slots and the link. Each value is moved once, and those that stay
        // behind need no drop.
        unsafe {
            match kept {
                Some(kept) => {
                    (0..).zip(kept).for_each(|(to, from)| slots.add(to).write(old.add(*from as usize).read()))
                }
                None => slots.copy_from_nonoverlapping(old, old_capacity),
            }
            (kept.map_or(old_capacity, <[u32]>::len)..capacity)
                .for_each(|index| slots.add(index).write(JsValue::undefined()));
            if has_link {
                slots.add(capacity).cast().write(link);
            }
            self.free_slots();
        }
        self.slots.set(slots);
        self.capacity.set(coded as u16);
        self.raise(Flags::OWNS_SLOTS | new_flags);
    }

    /// # Safety
    ///
    /// The slots are not used again.
    #[inline(always)]
    unsafe fn free_slots(&self) {
        if self.has_any(Flags::OWNS_SLOTS) {
            let words = self.capacity() + usize::from(self.has_any(Flags::LINKS_ELEMENTS));
            // SAFETY: `move_slots` allocated the block with this size.
            unsafe { block::free(self.slots.get().cast(), words * size_of::<JsValue>()) };
        }
    }

    #[inline(always)]
    fn link(&self) -> *mut Option<NonNull<Elements>> {
        self.slots.get().as_ptr().wrapping_add(self.capacity()).cast()
    }

    #[inline(always)]
    fn linked_elements(&self) -> Option<NonNull<Elements>> {
        // SAFETY: the flag says that the word is there.
        self.has_any(Flags::LINKS_ELEMENTS).then(|| unsafe { self.link().read() })?
    }

    /// The elements, if this is an array.
    #[inline(always)]
    pub(crate) fn array_elements(&self) -> Option<&Elements> {
        // SAFETY: an array's elements follow its header, in the same allocation.
        (self.class == Class::Array).then(|| unsafe { NonNull::from_ref(self).add(1).cast().as_ref() })
    }

    /// The elements, if the object is an array or has ever had one.
    #[inline(always)]
    pub(crate) fn elements(&self) -> Option<&Elements> {
        // SAFETY: linked elements stay where they are for as long as the object lives.
        self.array_elements().or_else(|| self.linked_elements().map(|elements| unsafe { elements.as_ref() }))
    }

    pub(super) fn elements_or_new(&self) -> &Elements {
        self.elements().unwrap_or_else(|| {
            self.move_slots(self.capacity(), None, Flags::LINKS_ELEMENTS | Flags::OWNS_ELEMENTS);
            let elements = block::allocate(size_of::<Elements>()).cast::<Elements>();
            // SAFETY: the block is new, and `move_slots` left room for the link.
            unsafe {
                elements.write(Elements::default());
                self.link().write(Some(elements));
                elements.as_ref()
            }
        })
    }

    /// Lists the shape, the prototype, the properties and the blocks that they are in.
    pub(crate) fn list(&self, listing: &mut Listing<'_>) {
        let shape = self.shape.get();
        shape.for_each_property(|key, Slot { index, attributes }| {
            if attributes.is_accessor_descriptor() {
                listing.value(Link::Getter(key.clone()), &self.slot(index));
                listing.value(Link::Setter(key.clone()), &self.slot(index + 1));
            } else if attributes.is_stored_data() {
                listing.value(Link::Property(key.clone()), &self.slot(index));
            }
        });
        if let Some(elements) = self.elements() {
            elements.list(listing);
            if self.has_any(Flags::OWNS_ELEMENTS) {
                listing.block(NonNull::from_ref(elements), size_of::<Elements>());
            }
        }
        if self.has_any(Flags::OWNS_SLOTS) {
            let words = self.capacity() + usize::from(self.has_any(Flags::LINKS_ELEMENTS));
            listing.block(self.slots.get(), words * size_of::<JsValue>());
        }
        if let Some(prototype) = shape.prototype() {
            listing.value(Link::Prototype, &prototype.into());
        }
        listing.fields("map", &shape);
    }

    #[inline(always)]
    fn all_slots(&self) -> NonNull<[JsValue]> {
        NonNull::slice_from_raw_parts(self.slots.get(), self.capacity())
    }
}

#[cfg(feature = "jit")]
impl PropertyMap {
    pub(crate) const SLOTS_OFFSET: usize = std::mem::offset_of!(Self, slots);
    pub(crate) const CLASS_OFFSET: usize = std::mem::offset_of!(Self, class);
    pub(crate) const FLAGS_OFFSET: usize = std::mem::offset_of!(Self, flags);
    pub(crate) const CAPACITY_OFFSET: usize = std::mem::offset_of!(Self, capacity);
    pub(crate) const CALLABLE: u16 = Flags::CALLABLE.bits();
}

impl Drop for PropertyMap {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the map owns its slots and elements, and nothing uses them after this.
        unsafe {
            self.all_slots().drop_in_place();
            if let Some(elements) = self.elements().map(NonNull::from_ref) {
                elements.drop_in_place();
                if self.has_any(Flags::OWNS_ELEMENTS) {
                    block::free(elements.cast(), size_of::<Elements>());
                }
            }
            self.free_slots();
        }
    }
}

impl Finalize for PropertyMap {}

// SAFETY: the shape, each slot and the elements are traced once, and nothing changes them meanwhile.
unsafe impl Trace for PropertyMap {
    custom_trace!(
        this,
        mark,
        {
            // SAFETY: nothing changes the shape during a collection.
            mark(unsafe { this.shape.as_ref() });
            // SAFETY: all the slots are initialised, and are this value's own.
            mark(&unsafe { boa_gc::Items::new(this.all_slots().as_ref()) });
            if let Some(elements) = this.elements() {
                mark(elements);
            }
        },
        // Tools get these from `list`, with their names. So an object's parts are those of its data.
        _ = this
    );
}

impl fmt::Debug for PropertyMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PropertyMap").field("keys", &self.shape.keys()).finish_non_exhaustive()
    }
}

/// Bytes of a Rust collection, which count as part of the heap until this is dropped.
#[derive(Debug, Default)]
pub(crate) struct Charge(usize);

impl Charge {
    pub(crate) fn new(bytes: usize) -> Self {
        boa_gc::note_allocated(bytes);
        Self(bytes)
    }

    pub(crate) fn get(&self) -> usize {
        self.0
    }

    #[inline]
    pub(crate) fn set(&mut self, bytes: usize) {
        if bytes != self.0 {
            *self = Self::new(bytes);
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        boa_gc::note_freed(self.0);
    }
}
