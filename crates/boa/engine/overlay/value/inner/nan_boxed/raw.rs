//! Looking into a value, and replacing it, with as little counting as possible.

use std::{
    marker::PhantomData,
    mem::{self, ManuallyDrop},
    ops::Deref,
    ptr::NonNull,
};

use super::{HOLE, NanBoxedValue, UNCOUNTED};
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

impl JsValue {
    /// The hole: a binding that has no value yet, or a gap in an array. No script ever sees it.
    pub(crate) const UNINITIALIZED: Self = Self(NanBoxedValue::from_word(HOLE));

    #[inline(always)]
    pub(crate) fn is_uninitialized(&self) -> bool {
        self.0.word() == HOLE
    }

    /// Where the value lies in memory, if it does, with a tag under 4 that is zero for an object.
    pub(crate) fn tagged_address(&self) -> Option<(u8, NonNull<()>)> {
        self.0.tagged_address()
    }

    /// # Safety
    ///
    /// The two come from [`tagged_address`](Self::tagged_address), and that value is alive.
    pub(crate) unsafe fn at_tagged_address(tag: u8, address: NonNull<()>) -> Self {
        let peeked = ManuallyDrop::new(NanBoxedValue::from_address(address, tag.into()));
        match peeked.peek_string() {
            // Whether a string is counted is part of its tag.
            Some(string) => JsString::clone(&string).into(),
            None => Self(NanBoxedValue::clone(&peeked)),
        }
    }

    /// `number`, stored as a float even if it is whole.
    #[inline(always)]
    pub(crate) const fn float(number: f64) -> Self {
        Self(NanBoxedValue::float64(number))
    }

    /// Whether `values` are many, and none is counted or a hole. They can then be copied or forgotten as bytes.
    #[inline(always)]
    pub(crate) fn are_many_and_plain(values: &[Self]) -> bool {
        // Without a branch, this vectorises.
        let is_plain = |value: &Self| {
            let tag = value.0.word() as u32 & 0xFFFF;
            (tag >= UNCOUNTED.into()) & (tag != HOLE as u32)
        };
        values.len() >= 16
            && is_plain(&values[0])
            && values.iter().fold(true, |all, value| all & is_plain(value))
    }

    /// Stores `value`, and only then lets go of the old one.
    #[inline(always)]
    pub(crate) fn assign(&mut self, value: Self) {
        drop(mem::replace(self, value));
    }

    /// Lets go of what the value holds, if it holds anything.
    #[inline(always)]
    pub(crate) fn release(&mut self) {
        if self.0.is_counted() {
            self.assign(Self::undefined());
        }
    }

    #[inline(always)]
    pub(crate) fn object_ref(&self) -> Option<Borrowed<'_, JsObject>> {
        Some(Borrowed(self.0.peek_object()?, PhantomData))
    }

    #[inline(always)]
    pub(crate) fn string_ref(&self) -> Option<Borrowed<'_, JsString>> {
        Some(Borrowed(self.0.peek_string()?, PhantomData))
    }

    /// The value, if it is stored as an integer. An integral float is not.
    #[inline(always)]
    pub(crate) fn small_integer(&self) -> Option<i32> {
        self.0.as_integer32()
    }

    /// The value, if it is a number.
    #[inline(always)]
    pub(crate) fn number(&self) -> Option<f64> {
        self.small_integer().map(f64::from).or_else(|| self.0.as_float64())
    }

    /// The same value, stored as an integer if it is a float that can be.
    #[inline(always)]
    pub(crate) fn narrowed(self) -> Self {
        match self.0.as_float64() {
            Some(float) if f64::from(float as i32).to_bits() == float.to_bits() => (float as i32).into(),
            _ => self,
        }
    }

    /// The value, if it is a number that is an array index.
    #[inline(always)]
    pub(crate) fn index(&self) -> Option<u32> {
        let whole = || {
            self.0.as_float64().filter(|float| f64::from(*float as i32) == *float).map(|float| float as i32)
        };
        u32::try_from(self.small_integer().or_else(whole)?).ok()
    }

    /// `ToBoolean`.
    #[inline(always)]
    pub(crate) fn is_truthy(&self) -> bool {
        self.0.to_boolean()
    }

    /// `===`.
    #[inline(always)]
    pub(crate) fn is_identical(&self, other: &Self) -> bool {
        #[inline(never)]
        fn by_content(left: ManuallyDrop<JsValue>, right: ManuallyDrop<JsValue>) -> bool {
            if let Some(left) = left.string_ref() {
                return right.string_ref().is_some_and(|right| *left == *right);
            }
            match left.number() {
                Some(left) => right.number() == Some(left),
                None => left.0.is_bigint() && left.0.peek_bigint() == right.0.peek_bigint(),
            }
        }
        let (left, right) = (&self.0, &other.0);
        if left.word() == right.word() {
            return left.word() != NanBoxedValue::float64(f64::NAN).word();
        }
        if left.is_object() || (left.is_integer32() && right.is_integer32()) {
            return false;
        }
        let copy = |value: &NanBoxedValue| ManuallyDrop::new(Self(NanBoxedValue::from_word(value.word())));
        by_content(copy(left), copy(right))
    }
}

#[cfg(feature = "jit")]
impl JsValue {
    pub(crate) const ZERO: Self = Self(NanBoxedValue::integer32(0));

    /// # Safety
    ///
    /// The value is counted, and its count has just fallen to zero.
    #[inline(always)]
    pub(crate) unsafe fn free(value: ManuallyDrop<Self>) {
        // SAFETY: the caller vouches for it.
        unsafe { super::drop_last(ManuallyDrop::new(NanBoxedValue::from_word(value.0.word()))) }
    }
}
