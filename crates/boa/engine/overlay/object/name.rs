//! Property names that compare as one word.

use std::{marker::PhantomData, mem::ManuallyDrop, ptr};

use crate::{JsString, JsSymbol, JsValue, library::slots::bits, property::PropertyKey};

/// The word of a value that is a symbol or an interned string. What it was made from keeps that alive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Name<'a>(u64, PhantomData<&'a JsValue>);

impl<'a> Name<'a> {
    /// `None` for an array index.
    #[inline(always)]
    pub(crate) fn of_key(key: &'a PropertyKey) -> Option<Self> {
        match key {
            PropertyKey::String(string) => Some(Self::of_string(string)),
            PropertyKey::Symbol(symbol) => Some(Self::of_symbol(symbol)),
            PropertyKey::Index(_) => None,
        }
    }

    /// `string` must not spell an array index.
    #[inline(always)]
    pub(crate) fn of_string(string: &'a JsString) -> Self {
        // SAFETY: the interned string lives as long as `string`, and this handle is never dropped.
        let interned = unsafe { JsString::from_raw(string.interned_address()) };
        Self(bits(&ManuallyDrop::new(interned.into())), PhantomData)
    }

    #[inline(always)]
    pub(crate) fn of_symbol(symbol: &'a JsSymbol) -> Self {
        // SAFETY: the copy is never dropped.
        Self(bits(&ManuallyDrop::new(unsafe { ptr::read(symbol) }.into())), PhantomData)
    }

    /// `value` must be a symbol, or a key that a shape has listed.
    #[inline(always)]
    pub(crate) fn of_unique(value: &'a JsValue) -> Self {
        Self(bits(value), PhantomData)
    }

    #[inline(always)]
    pub(super) fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    fn uncounted(self) -> ManuallyDrop<JsValue> {
        // SAFETY: the word is that of a live value, and the copy is never dropped.
        unsafe { std::mem::transmute::<u64, ManuallyDrop<JsValue>>(self.0) }
    }

    #[inline]
    pub(crate) fn to_value(self) -> JsValue {
        JsValue::clone(&self.uncounted())
    }

    pub(crate) fn to_key(self) -> PropertyKey {
        let value = self.uncounted();
        match value.as_symbol() {
            Some(symbol) => PropertyKey::Symbol(symbol),
            None => PropertyKey::String(value.as_string().unwrap_or_default()),
        }
    }

    /// Whether this is a symbol. Programs use one as they use a field's name, though it is always computed.
    #[inline(always)]
    pub(super) fn is_symbol(self) -> bool {
        self.uncounted().is_symbol()
    }

    /// Whether this may spell a number. Typed arrays keep all such names for themselves.
    #[inline]
    pub(super) fn may_be_number(self) -> bool {
        self.uncounted().string_ref().is_some_and(|name| {
            match name.code_unit_at(0).and_then(|unit| u8::try_from(unit).ok()) {
                Some(b'0'..=b'9' | b'-') => true,
                Some(b'I' | b'N') => *name == "Infinity" || *name == "NaN",
                _ => false,
            }
        })
    }
}
