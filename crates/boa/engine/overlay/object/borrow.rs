//! Borrowing the Rust value in an object. It works as a `RefCell` does, with the count in the header.

use std::{
    cell::{Cell, UnsafeCell},
    fmt,
    marker::{PhantomData, PhantomPinned},
    ops::{Deref, DerefMut},
    ptr::NonNull,
};

use super::{JsPrototype, PropertyMap, datatypes::ObjectData, shape::Shape};
use crate::property::{PropertyDescriptor, PropertyKey};

/// The count while the data is borrowed mutably. Any other is the number of readers.
pub(super) const WRITING: u16 = u16::MAX;

/// A borrowed object: its data, and a way to its properties. It exists only right after a header.
#[repr(C)]
pub struct Object<T: ?Sized> {
    pub(crate) properties: PrecedingHeader,
    pub(super) data: ObjectData<T>,
}

/// Takes no space, and leads to the header before it. Its fields tell the compiler that others reach that too.
pub(crate) struct PrecedingHeader(UnsafeCell<()>, PhantomPinned);

impl Deref for PrecedingHeader {
    type Target = PropertyMap;

    #[inline(always)]
    fn deref(&self) -> &PropertyMap {
        // SAFETY: this is the start of an `Object`, which follows its header in one allocation.
        unsafe { NonNull::from_ref(self).cast::<PropertyMap>().sub(1).as_ref() }
    }
}

impl<T> Object<T> {
    /// # Safety
    ///
    /// The result is not used until it lies right after a header.
    #[inline(always)]
    pub(super) unsafe fn new(data: T) -> Self {
        Self { properties: PrecedingHeader(UnsafeCell::new(()), PhantomPinned), data: ObjectData::new(data) }
    }
}

impl<T: ?Sized> Object<T> {
    /// The Rust value.
    #[inline]
    pub fn data(&self) -> &T {
        self.data.as_ref()
    }

    /// The Rust value.
    #[inline]
    pub fn data_mut(&mut self) -> &mut T {
        self.data.as_mut()
    }

    /// The own properties, as they are stored.
    #[inline]
    pub fn properties(&self) -> &PropertyMap {
        &self.properties
    }

    /// The present shape.
    pub fn shape(&self) -> Shape {
        self.properties.shape.get()
    }

    /// The prototype, as it is stored.
    pub fn prototype(&self) -> JsPrototype {
        self.properties.prototype()
    }

    /// Changes the stored prototype. Fails if the object is not extensible.
    pub fn set_prototype(&mut self, prototype: impl Into<JsPrototype>) -> bool {
        self.properties.set_prototype(prototype.into())
    }

    /// Adds or replaces a property, and tells whether it was there.
    pub(crate) fn insert(
        &mut self,
        key: impl Into<PropertyKey>,
        property: impl Into<PropertyDescriptor>,
    ) -> bool {
        self.properties.insert(&key.into(), property.into())
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for Object<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Object").field("properties", self.properties()).field("data", &self.data()).finish()
    }
}

struct Reading<'a>(&'a Cell<u16>);

impl Drop for Reading<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

struct Writing<'a>(&'a Cell<u16>);

impl Drop for Writing<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(0);
    }
}

/// A shared borrow of an object, or of a part of its data.
pub struct Ref<'a, T: ?Sized> {
    value: NonNull<T>,
    borrow: Reading<'a>,
}

/// An exclusive borrow of an object, or of a part of its data.
pub struct RefMut<'a, T: ?Sized> {
    value: NonNull<T>,
    borrow: Writing<'a>,
    _invariant: PhantomData<&'a mut T>,
}

impl<'a, T: ?Sized> Ref<'a, T> {
    /// # Safety
    ///
    /// `borrows` guards `value`, which lives for `'a`.
    #[inline(always)]
    pub(super) unsafe fn new(value: NonNull<T>, borrows: &'a Cell<u16>) -> Option<Self> {
        (borrows.get() < WRITING - 1).then(|| {
            borrows.set(borrows.get() + 1);
            Self { value, borrow: Reading(borrows) }
        })
    }

    /// Narrows the borrow to a part.
    #[inline]
    pub fn map<U: ?Sized>(this: Self, part: impl FnOnce(&T) -> &U) -> Ref<'a, U> {
        Ref { value: NonNull::from_ref(part(&this)), borrow: this.borrow }
    }

    /// Narrows the borrow to a part that may be absent.
    #[inline]
    pub fn try_map<U: ?Sized>(this: Self, part: impl FnOnce(&T) -> Option<&U>) -> Option<Ref<'a, U>> {
        Some(Ref { value: NonNull::from_ref(part(&this)?), borrow: this.borrow })
    }
}

impl<'a, T: ?Sized> RefMut<'a, T> {
    /// # Safety
    ///
    /// `borrows` guards `value`, which lives for `'a`.
    #[inline(always)]
    pub(super) unsafe fn new(value: NonNull<T>, borrows: &'a Cell<u16>) -> Option<Self> {
        (borrows.get() == 0).then(|| {
            borrows.set(WRITING);
            Self { value, borrow: Writing(borrows), _invariant: PhantomData }
        })
    }

    /// Narrows the borrow to a part.
    #[inline]
    pub fn map<U: ?Sized>(mut this: Self, part: impl FnOnce(&mut T) -> &mut U) -> RefMut<'a, U> {
        RefMut { value: NonNull::from_mut(part(&mut this)), borrow: this.borrow, _invariant: PhantomData }
    }

    /// Narrows the borrow to a part that may be absent.
    #[inline]
    pub fn try_map<U: ?Sized>(
        mut this: Self,
        part: impl FnOnce(&mut T) -> Option<&mut U>,
    ) -> Option<RefMut<'a, U>> {
        Some(RefMut {
            value: NonNull::from_mut(part(&mut this)?),
            borrow: this.borrow,
            _invariant: PhantomData,
        })
    }
}

impl<T: ?Sized> Deref for Ref<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the borrow keeps writers away.
        unsafe { self.value.as_ref() }
    }
}

impl<T: ?Sized> Deref for RefMut<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the borrow is exclusive.
        unsafe { self.value.as_ref() }
    }
}

impl<T: ?Sized> DerefMut for RefMut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the borrow is exclusive.
        unsafe { self.value.as_mut() }
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for Ref<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: ?Sized + fmt::Display> fmt::Display for Ref<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for RefMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

/// The object's data is borrowed mutably.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the object is borrowed mutably")]
pub struct BorrowError;

/// The object's data is borrowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the object is borrowed")]
pub struct BorrowMutError;
