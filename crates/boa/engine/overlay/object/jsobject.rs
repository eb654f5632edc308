//! The handle to an object.

use std::{cell::UnsafeCell, fmt, hash, mem::ManuallyDrop, ptr::NonNull};

use boa_gc::{Finalize, Gc, GcBox, Trace, custom_trace};

pub use super::borrow::{BorrowError, BorrowMutError, Object, Ref, RefMut};
use super::{
    JsPrototype, NativeObject, PropertyMap,
    borrow::WRITING,
    class::{Class, Flags, ImmutableData},
    internal_methods::InternalObjectMethods,
};
use crate::{
    JsData, js_string,
    property::{PropertyDescriptor, PropertyKey},
};

/// Stands for the data of an object whose type is not known.
#[derive(Debug, Trace, Finalize, JsData)]
pub struct ErasedObjectData {}

/// A borrowed object whose type is not known.
pub type ErasedObject = Object<ErasedObjectData>;

pub(crate) type ErasedVTableObject = VTableObject<ErasedObjectData>;

/// What the heap holds. Inline elements and slots follow it.
#[repr(C)]
pub(crate) struct VTableObject<T: NativeObject> {
    pub(super) header: PropertyMap,
    pub(super) object: UnsafeCell<Object<T>>,
}

impl<T: NativeObject> Finalize for VTableObject<T> {}

// SAFETY: data that is being written is skipped by every pass, so the handles in it count as roots.
unsafe impl<T: NativeObject> Trace for VTableObject<T> {
    custom_trace!(this, mark, {
        mark(&this.header);
        if this.header.borrows.get() != WRITING {
            // SAFETY: nothing borrows the data mutably.
            mark(unsafe { &*this.object.get() }.data());
        }
    });
}

/// A counted handle to an object, whose Rust value is a `T`.
#[derive(Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
#[repr(transparent)]
pub struct JsObject<T: NativeObject = ErasedObjectData> {
    inner: Gc<VTableObject<T>>,
}

impl JsObject {
    #[inline(always)]
    pub(crate) fn into_raw(self) -> NonNull<GcBox<ErasedVTableObject>> {
        Gc::into_raw(self.inner)
    }

    /// # Safety
    ///
    /// `raw` comes from [`into_raw`](Self::into_raw), and the result takes over its count.
    #[inline(always)]
    pub(crate) unsafe fn from_raw(raw: NonNull<GcBox<ErasedVTableObject>>) -> Self {
        // SAFETY: the caller vouches for the pointer.
        Self { inner: unsafe { Gc::from_raw(raw) } }
    }

    /// Whether the object's data is a `T`.
    #[inline(always)]
    #[must_use]
    pub fn is<T: NativeObject>(&self) -> bool {
        match Class::of::<T>() {
            Class::Other => Gc::is::<VTableObject<T>>(&self.inner),
            class => self.class() == class,
        }
    }

    /// Whether the object has no data and no special behaviour.
    #[inline(always)]
    #[must_use]
    pub fn is_ordinary(&self) -> bool {
        self.class() == Class::Ordinary
    }

    /// Whether this is an array. A proxy of one is not.
    #[inline(always)]
    #[must_use]
    pub fn is_array(&self) -> bool {
        self.class() == Class::Array
    }

    /// A typed handle, or this one back if the data is not a `T`.
    #[inline]
    pub fn downcast<T: NativeObject>(self) -> Result<JsObject<T>, Self> {
        // SAFETY: the type was checked.
        if self.is::<T>() { Ok(unsafe { self.downcast_unchecked() }) } else { Err(self) }
    }

    /// A typed handle.
    ///
    /// # Safety
    ///
    /// The data is a `T`.
    #[inline]
    #[must_use]
    pub unsafe fn downcast_unchecked<T: NativeObject>(self) -> JsObject<T> {
        // SAFETY: the caller vouches for the type.
        JsObject { inner: unsafe { Gc::cast_unchecked(self.inner) } }
    }

    /// This handle with its type, if the data is a `T`.
    #[inline(always)]
    pub(crate) fn typed<T: NativeObject>(&self) -> Option<&JsObject<T>> {
        // SAFETY: the type was checked, and every handle is one pointer.
        self.is::<T>().then(|| unsafe { NonNull::from_ref(self).cast().as_ref() })
    }

    /// Borrows the data, if it is a `T`.
    ///
    /// # Panics
    ///
    /// If it is borrowed mutably.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn downcast_ref<T: NativeObject>(&self) -> Option<Ref<'_, T>> {
        Some(Ref::map(self.typed::<T>()?.borrow(), Object::data))
    }

    /// Borrows the data mutably, if it is a `T`.
    ///
    /// # Panics
    ///
    /// If it is borrowed.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn downcast_mut<T: NativeObject>(&self) -> Option<RefMut<'_, T>> {
        Some(RefMut::map(self.typed::<T>()?.borrow_mut(), Object::data_mut))
    }

    /// The data, if it is a `T`, without a borrow.
    #[inline(always)]
    pub(crate) fn immutable_data<T: ImmutableData>(&self) -> Option<&T> {
        // SAFETY: the trait promises that nothing writes the data meanwhile.
        self.typed::<T>().map(|object| unsafe { object.object().as_ref() }.data())
    }

    /// The stored property `key` of this object or of the nearest prototype that has one. No script runs.
    pub(crate) fn get_property(&self, key: &PropertyKey) -> Option<PropertyDescriptor> {
        std::iter::successors(Some(self.clone()), Self::prototype)
            .find_map(|object| object.properties().get(key))
    }
}

impl<T: NativeObject> JsObject<T> {
    /// The own properties, as they are stored. They need no borrow.
    #[inline(always)]
    #[must_use]
    pub fn properties(&self) -> &PropertyMap {
        &self.inner.header
    }

    #[inline(always)]
    fn object(&self) -> NonNull<Object<T>> {
        NonNull::from_ref(&self.inner.object).cast()
    }

    #[inline(always)]
    pub(crate) fn class(&self) -> Class {
        self.properties().class
    }

    /// Borrows the object's data.
    ///
    /// # Panics
    ///
    /// If it is borrowed mutably.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn borrow(&self) -> Ref<'_, Object<T>> {
        self.try_borrow().expect("the object is borrowed mutably")
    }

    /// Borrows the object's data mutably.
    ///
    /// # Panics
    ///
    /// If it is borrowed.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn borrow_mut(&self) -> RefMut<'_, Object<T>> {
        self.try_borrow_mut().expect("the object is borrowed")
    }

    /// Borrows the object's data, unless it is borrowed mutably.
    #[inline(always)]
    pub fn try_borrow(&self) -> Result<Ref<'_, Object<T>>, BorrowError> {
        // SAFETY: the count guards the data, which this handle keeps alive.
        unsafe { Ref::new(self.object(), &self.properties().borrows) }.ok_or(BorrowError)
    }

    /// Borrows the object's data mutably, unless it is borrowed.
    #[inline(always)]
    pub fn try_borrow_mut(&self) -> Result<RefMut<'_, Object<T>>, BorrowMutError> {
        // SAFETY: the count guards the data, which this handle keeps alive.
        unsafe { RefMut::new(self.object(), &self.properties().borrows) }.ok_or(BorrowMutError)
    }

    /// Whether both are the same object.
    #[inline(always)]
    #[must_use]
    pub fn equals(left: &Self, right: &Self) -> bool {
        Gc::ptr_eq(&left.inner, &right.inner)
    }

    /// A number that no other live object has.
    #[inline(always)]
    #[must_use]
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self.properties()).addr()
    }

    /// The prototype, as it is stored. No trap of a proxy runs.
    #[inline]
    #[must_use]
    pub fn prototype(&self) -> JsPrototype {
        self.properties().prototype()
    }

    /// Changes the stored prototype. Fails if the object is not extensible.
    #[allow(clippy::must_use_candidate, reason = "a new object cannot fail")]
    pub fn set_prototype(&self, prototype: JsPrototype) -> bool {
        self.properties().set_prototype(prototype)
    }

    #[inline]
    pub(crate) fn extensible(&self) -> bool {
        !self.properties().has_any(Flags::NOT_EXTENSIBLE)
    }

    pub(crate) fn insert(
        &self,
        key: impl Into<PropertyKey>,
        property: impl Into<PropertyDescriptor>,
    ) -> bool {
        self.properties().insert(&key.into(), property.into())
    }

    /// Adds or replaces a property with no checks, and tells whether it was there.
    pub fn insert_property(
        &self,
        key: impl Into<PropertyKey>,
        property: impl Into<PropertyDescriptor>,
    ) -> bool {
        self.insert(key, property)
    }

    /// Whether the object can be called.
    #[inline(always)]
    #[must_use]
    pub fn is_callable(&self) -> bool {
        self.properties().has_any(Flags::CALLABLE)
    }

    /// Whether the object can be called with `new`.
    #[inline(always)]
    #[must_use]
    pub fn is_constructor(&self) -> bool {
        self.properties().has_any(Flags::CONSTRUCTOR)
    }

    /// Whether the internal methods, and not the shape, answer for every key, as in a proxy.
    #[inline(always)]
    pub(crate) fn intercepts_names(&self) -> bool {
        self.properties().has_any(Flags::INTERCEPTS_NAMES)
    }

    #[inline]
    pub(crate) fn vtable(&self) -> &'static InternalObjectMethods {
        self.properties().methods.table()
    }

    #[inline(always)]
    pub(crate) fn inner(&self) -> &Gc<VTableObject<T>> {
        &self.inner
    }

    #[inline(always)]
    pub(crate) fn from_inner(inner: Gc<VTableObject<T>>) -> Self {
        Self { inner }
    }

    /// The same handle, without its type.
    #[inline(always)]
    #[must_use]
    pub fn upcast(self) -> JsObject {
        // SAFETY: every object starts with the same header, and the erased data takes no space.
        JsObject { inner: unsafe { Gc::cast_unchecked(self.inner) } }
    }
}

impl PropertyMap {
    /// The object that this is the header of.
    pub(crate) fn owner(&self) -> JsObject {
        let offset = size_of::<GcBox<ErasedVTableObject>>() - size_of::<ErasedVTableObject>();
        // SAFETY: a header exists only at the start of a live object, which is the last thing in its box.
        let owner = unsafe { JsObject::from_raw(NonNull::from_ref(self).byte_sub(offset).cast()) };
        JsObject::clone(&ManuallyDrop::new(owner))
    }
}

impl<T: NativeObject> Clone for JsObject<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { inner: self.inner.clone() }
    }
}

impl<T: NativeObject> From<Gc<VTableObject<T>>> for JsObject<T> {
    fn from(inner: Gc<VTableObject<T>>) -> Self {
        Self { inner }
    }
}

impl<T: NativeObject> PartialEq for JsObject<T> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        Self::equals(self, other)
    }
}

impl<T: NativeObject> Eq for JsObject<T> {}

impl<T: NativeObject> hash::Hash for JsObject<T> {
    #[inline]
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        state.write_usize(self.address());
    }
}

impl<T: NativeObject> fmt::Debug for JsObject<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let object = self.clone().upcast();
        let name = object.data_property(&js_string!("name").into()).and_then(|name| name.as_string());
        match name.filter(|_| self.is_callable()) {
            Some(name) => write!(f, "{:?} {} at {:#x}", self.class(), name.display_escaped(), self.address()),
            None => write!(f, "{:?} at {:#x}", self.class(), self.address()),
        }
    }
}

impl<T: NativeObject> AsRef<PropertyMap> for JsObject<T> {
    fn as_ref(&self) -> &PropertyMap {
        self.properties()
    }
}
