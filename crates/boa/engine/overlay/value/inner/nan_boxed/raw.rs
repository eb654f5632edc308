//! Looking into a value, copying it and dropping it with as little reference counting as possible.

use std::{marker::PhantomData, mem::ManuallyDrop, ops::Deref};

use super::{NanBoxedValue, bits};
use crate::{JsObject, JsString, JsValue};

/// The object or string inside a value. The value keeps it alive, so it is not counted.
pub(crate) struct Borrowed<'a, T>(ManuallyDrop<T>, PhantomData<&'a JsValue>);

impl<T> Deref for Borrowed<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// The bits of a binding that has no value yet. No script ever sees it.
const UNINITIALIZED: u64 = bits::MASK_OTHER | 2;

impl NanBoxedValue {
    /// The four kinds of pointer have the four highest tags.
    #[inline(always)]
    fn is_counted(&self) -> bool {
        self.value() >> 50 == bits::MASK_OBJECT >> 50
    }

    #[inline(always)]
    fn has_tag(&self, tag: u64) -> bool {
        self.value() >> 48 == tag >> 48
    }

    #[inline(always)]
    pub(super) fn retain(&self) {
        if self.is_counted() {
            if self.has_tag(bits::MASK_OBJECT) {
                // SAFETY: the tag was checked.
                std::mem::forget(JsObject::clone(&*unsafe { self.as_object_unchecked() }));
            } else if self.has_tag(bits::MASK_STRING) {
                // SAFETY: the tag was checked.
                std::mem::forget(JsString::clone(&*unsafe { self.as_string_unchecked() }));
            } else {
                Self::retain_rare(self.ptr);
            }
        }
    }

    /// The object for the collector to follow.
    #[inline(always)]
    pub(super) fn traced_object(&self) -> Option<ManuallyDrop<JsObject>> {
        // SAFETY: the closure runs only if the tag is right.
        self.has_tag(bits::MASK_OBJECT).then(|| unsafe { self.as_object_unchecked() })
    }

    #[cold]
    fn retain_rare(ptr: *mut ()) {
        std::mem::forget(ManuallyDrop::new(Self { ptr }).as_variant());
    }

    /// # Safety
    ///
    /// The value must not be used afterwards.
    #[inline(always)]
    pub(super) unsafe fn release(&mut self) {
        if self.is_counted() {
            if self.has_tag(bits::MASK_OBJECT) {
                // SAFETY: the tag was checked, and the caller gives up its reference.
                ManuallyDrop::into_inner(unsafe { self.as_object_unchecked() });
            } else {
                // SAFETY: the caller gives up its reference.
                unsafe { Self::release_primitive(self.ptr) };
            }
        }
    }

    /// Takes the bits and not a reference, so that a caller can keep the value in a machine register.
    #[inline(never)]
    unsafe fn release_primitive(ptr: *mut ()) {
        let value = ManuallyDrop::new(Self { ptr });
        // SAFETY: each arm has checked the tag, and the caller gives up its reference.
        unsafe {
            match value.value() & bits::MASK_KIND {
                bits::MASK_STRING => drop(ManuallyDrop::into_inner(value.as_string_unchecked())),
                bits::MASK_SYMBOL => drop(ManuallyDrop::into_inner(value.as_symbol_unchecked())),
                _ => drop(ManuallyDrop::into_inner(value.as_bigint_unchecked())),
            }
        }
    }
}

impl JsValue {
    /// Marks a binding that has no value yet.
    pub(crate) const UNINITIALIZED: Self = Self(NanBoxedValue::from_inner_unchecked(UNINITIALIZED));

    #[inline(always)]
    pub(crate) fn is_uninitialized(&self) -> bool {
        self.0.value() == UNINITIALIZED
    }

    #[inline(always)]
    pub(crate) fn object_ref(&self) -> Option<Borrowed<'_, JsObject>> {
        // SAFETY: the closure runs only if the tag is right.
        self.0
            .has_tag(bits::MASK_OBJECT)
            .then(|| Borrowed(unsafe { self.0.as_object_unchecked() }, PhantomData))
    }

    #[inline(always)]
    pub(crate) fn string_ref(&self) -> Option<Borrowed<'_, JsString>> {
        // SAFETY: the closure runs only if the tag is right.
        self.0
            .has_tag(bits::MASK_STRING)
            .then(|| Borrowed(unsafe { self.0.as_string_unchecked() }, PhantomData))
    }

    /// The value, if it is stored as an integer. An integral float is not.
    #[inline(always)]
    pub(crate) fn small_integer(&self) -> Option<i32> {
        self.0.has_tag(bits::MASK_INT32).then(|| bits::untag_i32(self.0.value()))
    }

    /// The value, if it is a number.
    #[inline(always)]
    pub(crate) fn number(&self) -> Option<f64> {
        match self.small_integer() {
            Some(integer) => Some(integer.into()),
            None => (!self.is_tagged()).then(|| f64::from_bits(self.0.value())),
        }
    }

    /// The same value, stored as an integer if it is a float that can be.
    #[inline]
    pub(crate) fn narrowed(self) -> Self {
        let integer = f64::from_bits(self.0.value()) as i32;
        if f64::from(integer).to_bits() == self.0.value() { integer.into() } else { self }
    }

    /// The value, if it is a number that is an array index.
    #[inline(always)]
    pub(crate) fn index(&self) -> Option<u32> {
        let whole = || {
            self.number().filter(|number| f64::from(*number as i32) == *number).map(|number| number as i32)
        };
        u32::try_from(self.small_integer().or_else(whole)?).ok()
    }

    /// Whether this is anything but a float.
    #[inline(always)]
    fn is_tagged(&self) -> bool {
        self.0.value() as i64 >= bits::MASK_INT32 as i64
    }

    /// `ToBoolean`.
    #[inline(always)]
    pub(crate) fn is_truthy(&self) -> bool {
        match self.0.value() {
            bits::VALUE_TRUE => true,
            bits::VALUE_FALSE | bits::VALUE_UNDEFINED => false,
            _ => self.to_boolean(),
        }
    }

    /// `===`.
    #[inline(always)]
    pub(crate) fn is_identical(&self, other: &Self) -> bool {
        if self.is_tagged() && other.is_tagged() {
            if self.0.value() == other.0.value() {
                return true;
            }
            if let (Some(left), Some(right)) = (self.string_ref(), other.string_ref()) {
                return *left == *right;
            }
            if !self.0.has_tag(bits::MASK_BIGINT) {
                return false;
            }
        }
        self.strict_equals(other)
    }
}
