//! A value in one word, with its tag in the low 16 bits.
//!
//! | tag | the rest |
//! | --- | --- |
//! | 0 to 3 | the address of an object, a string, a symbol or a big integer, each of which starts with a 32-bit count |
//! | 5, 6 | the address of a string or a symbol that is never freed |
//! | 8 | a 32-bit integer, in the high half |
//! | 10 to 14 | nothing: `undefined`, `null`, `false`, `true` and the hole |
//! | 15 and up | a float, rotated so that its sign and exponent are the tag |
//!
//! There is only one NaN, so floats leave 15 tags free. With the tag low, every test and every constant is a small
//! immediate, and one test finds all the values that are counted.

mod raw;

use std::{
    fmt,
    marker::PhantomData,
    mem::ManuallyDrop,
    num::NonZeroU64,
    ptr::{self, NonNull},
};

use boa_gc::{
    Finalize, Trace, custom_trace,
    inspect::{Part, STRING_TAG, show},
};

use crate::{JsBigInt, JsObject, JsString, JsSymbol, JsVariant, value::Type};

const OBJECT: u16 = 0;
const STRING: u16 = STRING_TAG as u16;
const SYMBOL: u16 = 2;
const BIG_INT: u16 = 3;
/// Added to the tag of a string or a symbol.
const UNCOUNTED: u16 = 4;
const INTEGER: u16 = 8;
const UNDEFINED: u64 = 10;
const NULL: u64 = 11;
const FALSE: u64 = 12;
const TRUE: u64 = 13;
const HOLE: u64 = 14;
const FIRST_FLOAT: u16 = 15;
const TAG_BITS: u32 = 16;

#[derive(Finalize)]
#[repr(transparent)]
pub(crate) struct NanBoxedValue(NonZeroU64, PhantomData<*const ()>);

// SAFETY: an object is the one kind of value that the collector manages.
unsafe impl Trace for NanBoxedValue {
    custom_trace!(
        this,
        mark,
        {
            if let Some(object) = this.peek_object() {
                mark(&*object);
            }
        },
        match (this.peek_object(), this.tagged_address()) {
            (Some(object), _) => mark(&*object),
            (None, Some((tag, address))) => show(Part::Foreign(tag, address)),
            (None, None) => {}
        }
    );
}

impl NanBoxedValue {
    /// `word` is not zero, since no object is at address zero.
    #[inline(always)]
    const fn from_word(word: u64) -> Self {
        // SAFETY: as above.
        Self(unsafe { NonZeroU64::new_unchecked(word) }, PhantomData)
    }

    #[inline(always)]
    const fn word(&self) -> u64 {
        self.0.get()
    }

    #[inline(always)]
    const fn tag(&self) -> u16 {
        self.word() as u16
    }

    #[inline(always)]
    fn from_address<T>(address: NonNull<T>, tag: u16) -> Self {
        let address = address.as_ptr().expose_provenance() as u64;
        debug_assert!(address.leading_zeros() >= TAG_BITS, "an address has at most 48 bits");
        Self::from_word(address << TAG_BITS | u64::from(tag))
    }

    /// # Safety
    ///
    /// The value has an address.
    #[inline(always)]
    unsafe fn address<T>(&self) -> NonNull<T> {
        // SAFETY: it came from a `NonNull`.
        unsafe {
            NonNull::new_unchecked(ptr::with_exposed_provenance_mut((self.word() >> TAG_BITS) as usize))
        }
    }

    #[inline(always)]
    fn is_counted(&self) -> bool {
        self.tag() < UNCOUNTED
    }

    /// The tag and the address of an object, a string, a big integer, or a symbol that is not well known.
    fn tagged_address(&self) -> Option<(u8, NonNull<()>)> {
        // SAFETY: all of those have an address.
        (self.is_counted() || self.is_string())
            .then(|| ((self.tag() & !UNCOUNTED) as u8, unsafe { self.address() }))
    }

    #[inline(always)]
    pub(crate) const fn null() -> Self {
        Self::from_word(NULL)
    }

    #[inline(always)]
    pub(crate) const fn undefined() -> Self {
        Self::from_word(UNDEFINED)
    }

    #[inline(always)]
    pub(crate) const fn boolean(value: bool) -> Self {
        Self::from_word(FALSE | value as u64)
    }

    #[inline(always)]
    pub(crate) const fn integer32(value: i32) -> Self {
        Self::from_word((value as u32 as u64) << 32 | INTEGER as u64)
    }

    #[inline(always)]
    pub(crate) const fn float64(value: f64) -> Self {
        // This works on the bits, since the optimiser may take one NaN for another, and some would pass for tags.
        let mut bits = value.to_bits();
        if bits << 1 > f64::INFINITY.to_bits() << 1 {
            std::hint::cold_path();
            bits = f64::NAN.to_bits();
        }
        Self::from_word(bits.rotate_left(TAG_BITS) + FIRST_FLOAT as u64)
    }

    #[inline(always)]
    pub(crate) fn object(object: JsObject) -> Self {
        Self::from_address(object.into_raw(), OBJECT)
    }

    #[inline(always)]
    pub(crate) fn string(string: JsString) -> Self {
        let tag = if string.is_counted() { STRING } else { STRING | UNCOUNTED };
        Self::from_address(string.into_raw(), tag)
    }

    #[inline(always)]
    pub(crate) fn symbol(symbol: JsSymbol) -> Self {
        let tag = if symbol.is_counted() { SYMBOL } else { SYMBOL | UNCOUNTED };
        Self::from_address(symbol.into_raw(), tag)
    }

    #[inline(always)]
    pub(crate) fn bigint(integer: JsBigInt) -> Self {
        Self::from_address(integer.into_raw(), BIG_INT)
    }

    #[inline(always)]
    pub(crate) fn is_undefined(&self) -> bool {
        self.word() == UNDEFINED
    }

    #[inline(always)]
    pub(crate) fn is_null(&self) -> bool {
        self.word() == NULL
    }

    #[inline(always)]
    pub(crate) fn is_null_or_undefined(&self) -> bool {
        self.word() | 1 == NULL
    }

    #[inline(always)]
    pub(crate) fn is_bool(&self) -> bool {
        self.word() | 1 == TRUE
    }

    #[inline(always)]
    pub(crate) fn is_integer32(&self) -> bool {
        self.word() as u32 == u32::from(INTEGER)
    }

    #[inline(always)]
    pub(crate) fn is_float64(&self) -> bool {
        self.tag() >= FIRST_FLOAT
    }

    #[inline(always)]
    pub(crate) fn is_negative_zero(&self) -> bool {
        self.word() == Self::float64(-0.0).word()
    }

    #[inline(always)]
    pub(crate) fn is_object(&self) -> bool {
        self.tag() == OBJECT
    }

    #[inline(always)]
    pub(crate) fn is_string(&self) -> bool {
        self.tag() & !UNCOUNTED == STRING
    }

    #[inline(always)]
    pub(crate) fn is_symbol(&self) -> bool {
        self.tag() & !UNCOUNTED == SYMBOL
    }

    #[inline(always)]
    pub(crate) fn is_bigint(&self) -> bool {
        self.tag() == BIG_INT
    }

    #[inline(always)]
    pub(crate) fn as_bool(&self) -> Option<bool> {
        self.is_bool().then_some(self.word() == TRUE)
    }

    #[inline(always)]
    pub(crate) fn as_integer32(&self) -> Option<i32> {
        self.is_integer32().then_some((self.word() >> 32) as i32)
    }

    #[inline(always)]
    pub(crate) fn as_float64(&self) -> Option<f64> {
        self.is_float64()
            .then(|| f64::from_bits((self.word() - u64::from(FIRST_FLOAT)).rotate_right(TAG_BITS)))
    }

    /// The handle inside the value, which is not counted again. So are the next three.
    #[inline(always)]
    fn peek_object(&self) -> Option<ManuallyDrop<JsObject>> {
        // SAFETY: the tag says where the address came from.
        self.is_object().then(|| ManuallyDrop::new(unsafe { JsObject::from_raw(self.address()) }))
    }

    #[inline(always)]
    fn peek_string(&self) -> Option<ManuallyDrop<JsString>> {
        // SAFETY: as above.
        self.is_string().then(|| ManuallyDrop::new(unsafe { JsString::from_raw(self.address()) }))
    }

    #[inline(always)]
    fn peek_symbol(&self) -> Option<ManuallyDrop<JsSymbol>> {
        // SAFETY: as above.
        self.is_symbol().then(|| ManuallyDrop::new(unsafe { JsSymbol::from_raw(self.address()) }))
    }

    #[inline(always)]
    fn peek_bigint(&self) -> Option<ManuallyDrop<JsBigInt>> {
        // SAFETY: as above.
        self.is_bigint().then(|| ManuallyDrop::new(unsafe { JsBigInt::from_raw(self.address()) }))
    }

    #[inline(always)]
    pub(crate) fn as_object(&self) -> Option<JsObject> {
        self.peek_object().as_deref().cloned()
    }

    #[inline(always)]
    pub(crate) fn as_string(&self) -> Option<JsString> {
        self.peek_string().as_deref().cloned()
    }

    #[inline]
    pub(crate) fn as_symbol(&self) -> Option<JsSymbol> {
        self.peek_symbol().as_deref().cloned()
    }

    #[inline]
    pub(crate) fn as_bigint(&self) -> Option<JsBigInt> {
        self.peek_bigint().as_deref().cloned()
    }

    #[inline]
    pub(crate) fn get_type(&self) -> Type {
        match self.word() {
            _ if self.is_object() => Type::Object,
            _ if self.is_string() => Type::String,
            _ if self.is_integer32() || self.is_float64() => Type::Number,
            _ if self.is_symbol() => Type::Symbol,
            _ if self.is_bigint() => Type::BigInt,
            FALSE | TRUE => Type::Boolean,
            NULL => Type::Null,
            _ => Type::Undefined,
        }
    }

    #[inline(always)]
    pub(crate) fn as_variant(&self) -> JsVariant {
        (self.as_object().map(JsVariant::Object))
            .or_else(|| self.as_integer32().map(JsVariant::Integer32))
            .or_else(|| self.as_string().map(JsVariant::String))
            .or_else(|| self.as_float64().map(JsVariant::Float64))
            .or_else(|| self.as_bool().map(JsVariant::Boolean))
            .or_else(|| self.as_symbol().map(JsVariant::Symbol))
            .or_else(|| self.as_bigint().map(JsVariant::BigInt))
            .unwrap_or(if self.is_null() { JsVariant::Null } else { JsVariant::Undefined })
    }

    #[inline(always)]
    pub(crate) fn to_boolean(&self) -> bool {
        #[inline(never)]
        fn of_others(value: ManuallyDrop<NanBoxedValue>) -> bool {
            (value.peek_string().map(|string| !string.is_empty()))
                .or_else(|| value.as_float64().map(|float| float.abs() > 0.0))
                .unwrap_or_else(|| value.peek_bigint().is_none_or(|integer| !integer.is_zero()))
        }
        match self.word() {
            UNDEFINED..=TRUE => self.word() == TRUE,
            _ if self.is_object() => true,
            word => self
                .as_integer32()
                .map_or_else(|| of_others(ManuallyDrop::new(Self::from_word(word))), |integer| integer != 0),
        }
    }
}

impl Clone for NanBoxedValue {
    #[inline(always)]
    fn clone(&self) -> Self {
        let copy = Self::from_word(self.word());
        if copy.is_counted() {
            // SAFETY: what is counted starts with its count, and belongs to this thread.
            let count = unsafe { copy.address::<u32>().as_mut() };
            *count = count.wrapping_add(1);
            if *count == 0 {
                // As in `Rc`: that takes 32 GiB of handles, and going on would free the value early.
                std::process::abort();
            }
        }
        copy
    }
}

/// Takes the word and not a reference, so that a caller can keep the value in a machine register.
///
/// # Safety
///
/// The value is counted, and its count has just fallen to zero.
#[inline(never)]
unsafe fn drop_last(value: ManuallyDrop<NanBoxedValue>) {
    // SAFETY: the caller vouches for the count, and the value's own handle does what is due for the last one.
    unsafe { value.address::<u32>().write(1) };
    match value.tag() {
        OBJECT => drop(value.peek_object().map(ManuallyDrop::into_inner)),
        STRING => drop(value.peek_string().map(ManuallyDrop::into_inner)),
        SYMBOL => drop(value.peek_symbol().map(ManuallyDrop::into_inner)),
        _ => drop(value.peek_bigint().map(ManuallyDrop::into_inner)),
    }
}

impl Drop for NanBoxedValue {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_counted() {
            let value = ManuallyDrop::new(Self::from_word(self.word()));
            // SAFETY: what is counted starts with its count, and belongs to this thread.
            let count = unsafe { value.address::<u32>().as_mut() };
            *count = count.wrapping_sub(1);
            if *count == 0 {
                std::hint::cold_path();
                // SAFETY: that was the last count.
                unsafe { drop_last(value) };
            }
        }
    }
}

impl fmt::Debug for NanBoxedValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_variant().fmt(f)
    }
}
