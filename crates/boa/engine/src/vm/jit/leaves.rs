//! Functions that machine code calls for cases that are too long for a template. None runs a script or throws.
//!
//! Their arguments are borrowed. One that gives [`Word::NONE`] has changed nothing, and the interpreter takes over.

use std::{
    mem::{self, ManuallyDrop},
    ptr::NonNull,
};

use crate::{
    JsObject, JsValue,
    object::{Name, PropertyCache, Read, Write},
    vm::{
        Scope,
        interpreter::shared::{integer_product, plain_element, remainder, truncated, typed_array_length},
    },
};

/// A value in a machine register.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Word(pub(super) u64);

impl Word {
    const NONE: Self = Self(0);

    /// Takes over the value's count.
    #[inline(always)]
    pub(super) const fn of(value: JsValue) -> Self {
        // SAFETY: a value is one word.
        Self(unsafe { mem::transmute::<JsValue, u64>(value) })
    }

    /// # Safety
    ///
    /// It is `NONE`, or a value whose count the caller owns.
    #[inline(always)]
    pub(super) unsafe fn into_value(self) -> Option<JsValue> {
        // SAFETY: no value's word is zero.
        unsafe { mem::transmute::<u64, Option<JsValue>>(self.0) }
    }
}

impl From<Option<JsValue>> for Word {
    #[inline(always)]
    fn from(value: Option<JsValue>) -> Self {
        value.map_or(Self::NONE, Self::of)
    }
}

/// A value that a register of the frame, or a constant, keeps alive. Only machine code makes one.
#[repr(transparent)]
pub(super) struct Lent(u64);

impl Lent {
    #[inline(always)]
    fn peek(&self) -> ManuallyDrop<JsValue> {
        // SAFETY: it is the word of a live value, and the copy is never dropped.
        unsafe { mem::transmute::<u64, ManuallyDrop<JsValue>>(self.0) }
    }
}

pub(super) type Operator = extern "sysv64-unwind" fn(Lent, Lent) -> Word;
pub(super) type Comparison = extern "sysv64-unwind" fn(Lent, Lent) -> Verdict;

#[repr(u32)]
pub(super) enum Verdict {
    Fails,
    Holds,
    Unknown,
}

impl From<Option<bool>> for Verdict {
    #[inline(always)]
    fn from(holds: Option<bool>) -> Self {
        holds.map_or(Self::Unknown, |holds| if holds { Self::Holds } else { Self::Fails })
    }
}

/// Defines functions of two values. Their bodies give an `Option`.
macro_rules! binary {
    ($result:ty: $($name:ident($left:ident, $right:ident) $body:block)*) => {$(
        pub(super) extern "sysv64-unwind" fn $name($left: Lent, $right: Lent) -> $result {
            let body = |$left: &JsValue, $right: &JsValue| $body;
            body(&$left.peek(), &$right.peek()).into()
        }
    )*};
}

#[inline(always)]
fn integer(value: &JsValue) -> Option<i32> {
    value.small_integer().or_else(|| truncated(value.number()?))
}

#[inline(never)]
fn joined(left: &JsValue, right: &JsValue) -> Option<JsValue> {
    Some(left.string_ref()?.append(&*right.string_ref()?)?.into())
}

#[inline(never)]
fn by_key(base: &JsValue, key: &JsValue) -> Option<JsValue> {
    match base.object_ref()?.read_key(key) {
        Read::Value(value) => Some(value),
        Read::Missing => Some(JsValue::undefined()),
        Read::Getter(_) | Read::Unknown => None,
    }
}

#[inline(always)]
fn index(key: &JsValue) -> Option<u32> {
    key.small_integer()?.try_into().ok()
}

binary! { Word:
    add(a, b) { a.number().zip(b.number()).map(|(a, b)| JsValue::float(a + b)).or_else(|| joined(a, b)) }
    sub(a, b) { Some(JsValue::float(a.number()? - b.number()?)) }
    stepped(a, b) { Some(JsValue::float(a.number()? - b.number()?).narrowed()) }
    mul(a, b) {
        let whole = a.small_integer().zip(b.small_integer()).and_then(|(a, b)| integer_product(a, b));
        whole.map(JsValue::from).or_else(|| Some(JsValue::float(a.number()? * b.number()?)))
    }
    div(a, b) { Some(JsValue::float(a.number()? / b.number()?).narrowed()) }
    rem(a, b) { Some(remainder(a.number()?, b.number()?)) }
    bit_and(a, b) { Some(JsValue::from(integer(a)? & integer(b)?)) }
    bit_or(a, b) { Some(JsValue::from(integer(a)? | integer(b)?)) }
    bit_xor(a, b) { Some(JsValue::from(integer(a)? ^ integer(b)?)) }
    shl(a, b) { Some(JsValue::from(integer(a)?.wrapping_shl(integer(b)? as u32))) }
    shr(a, b) { Some(JsValue::from(integer(a)?.wrapping_shr(integer(b)? as u32))) }
    ushr(a, b) { Some(JsValue::from((integer(a)? as u32).wrapping_shr(integer(b)? as u32))) }
    element(base, key) { index(key).and_then(|index| plain_element(base, index)).or_else(|| by_key(base, key)) }
}

binary! { Verdict:
    less(a, b) { Some(a.number()? < b.number()?) }
    less_equal(a, b) { Some(a.number()? <= b.number()?) }
    greater(a, b) { Some(a.number()? > b.number()?) }
    greater_equal(a, b) { Some(a.number()? >= b.number()?) }
    identical(a, b) { Some(a.is_identical(b)) }
    equal(a, b) {
        if a.is_null_or_undefined() || b.is_null_or_undefined() {
            return Some(a.is_null_or_undefined() == b.is_null_or_undefined());
        }
        (a.get_type() == b.get_type()).then(|| a.is_identical(b))
    }
}

pub(super) extern "sysv64-unwind" fn is_truthy(value: Lent) -> bool {
    value.peek().is_truthy()
}

pub(super) extern "sysv64-unwind" fn field(base: Lent, cache: &PropertyCache, name: Lent) -> Word {
    if cache.is_restless() {
        return field_of_many_shapes(base, cache, name);
    }
    let found = base.peek().object_ref().and_then(|object| cache.try_get(&object));
    found.map_or_else(|| search(base, cache, name), Word::of)
}

pub(super) extern "sysv64-unwind" fn field_of_many_shapes(
    base: Lent,
    cache: &PropertyCache,
    name: Lent,
) -> Word {
    let recall = |object: &JsObject| object.properties().recall_data(Name::of_unique(&name.peek()));
    let found = base.peek().object_ref().and_then(|object| recall(&object));
    found.map_or_else(|| search(base, cache, name), Word::of)
}

/// It has the signature of its callers, so that they end with a jump here, and save no registers.
#[inline(never)]
extern "sysv64-unwind" fn search(base: Lent, cache: &PropertyCache, name: Lent) -> Word {
    base.peek().object_ref().and_then(|object| cache.get_data(&object, Name::of_unique(&name.peek()))).into()
}

pub(super) extern "sysv64-unwind" fn prototype(value: Lent) -> Word {
    value.peek().object_ref().and_then(|object| object.prototype()).map(JsValue::from).into()
}

pub(super) extern "sysv64-unwind" fn length(base: Lent, cache: &PropertyCache) -> Word {
    base.peek()
        .object_ref()
        .and_then(|object| cache.try_get(&object).or_else(|| typed_array_length(&object)))
        .into()
}

pub(super) extern "sysv64-unwind" fn set_element(base: Lent, key: Lent, value: Lent) -> bool {
    let (base, key, value) = (base.peek(), key.peek(), value.peek());
    base.object_ref().is_some_and(|object| {
        index(&key).is_some_and(|index| object.try_set_element(index, JsValue::clone(&value)).is_ok())
            || matches!(object.write_key(&key, JsValue::clone(&value)), Write::Done)
    })
}

/// # Safety
///
/// The value's count has just fallen to zero.
pub(super) unsafe extern "sysv64-unwind" fn free(value: Lent) {
    // SAFETY: the caller vouches for it.
    unsafe { JsValue::free(value.peek()) }
}

/// # Safety
///
/// As for [`free`].
pub(super) unsafe extern "sysv64-unwind" fn free_scope(count: NonNull<u32>) {
    // SAFETY: a handle to a scope is the address of its count, and this one is given the count back.
    unsafe {
        count.write(1);
        drop(mem::transmute::<NonNull<u32>, Scope>(count));
    }
}
