//! Operators on numbers. Each gives `None` for operands that need converting.

use crate::JsValue;

#[inline(always)]
fn integers(a: &JsValue, b: &JsValue) -> Option<(i32, i32)> {
    Some((a.small_integer()?, b.small_integer()?))
}

/// Integers stay integers where they can, since indexing and the bitwise operators are quicker on them.
#[inline(always)]
fn numeric(
    a: &JsValue,
    b: &JsValue,
    exact: impl FnOnce(i32, i32) -> Option<i32>,
    float: impl FnOnce(f64, f64) -> f64,
) -> Option<JsValue> {
    match integers(a, b).and_then(|(a, b)| exact(a, b)) {
        Some(result) => Some(result.into()),
        None => Some(float(a.number()?, b.number()?).into()),
    }
}

#[inline(always)]
pub(super) fn add(a: &JsValue, b: &JsValue) -> Option<JsValue> {
    numeric(a, b, i32::checked_add, |a, b| a + b)
}

#[inline(always)]
pub(super) fn subtract(a: &JsValue, b: &JsValue) -> Option<JsValue> {
    numeric(a, b, i32::checked_sub, |a, b| a - b)
}

// In the next three, a zero that comes from a negative operand is `-0`, which only a float can hold.

#[inline(always)]
pub(super) fn multiply(a: &JsValue, b: &JsValue) -> Option<JsValue> {
    numeric(a, b, |a, b| a.checked_mul(b).filter(|product| *product != 0 || (a | b) >= 0), |a, b| a * b)
}

#[inline(always)]
pub(super) fn divide(a: &JsValue, b: &JsValue) -> Option<JsValue> {
    numeric(a, b, |a, b| (b > 0 && a % b == 0).then(|| a / b), |a, b| a / b)
}

#[inline(always)]
pub(super) fn remainder(a: &JsValue, b: &JsValue) -> Option<JsValue> {
    numeric(a, b, |a, b| (a >= 0 && b > 0).then(|| a % b), |a, b| a % b)
}

#[inline(always)]
pub(super) fn offset(value: &JsValue, step: i32) -> Option<JsValue> {
    add(value, &step.into())
}

/// `ToInt32`.
#[inline(always)]
pub(super) fn bits(value: &JsValue) -> Option<i32> {
    // The cast saturates beyond 2^63.
    let wrapped = || value.number().filter(|number| number.abs() < 9e18).map(|number| number as i64 as i32);
    value.small_integer().or_else(wrapped)
}

#[inline(always)]
pub(super) fn less(a: &JsValue, b: &JsValue) -> Option<bool> {
    integers(a, b).map(|(a, b)| a < b).or_else(|| Some(a.number()? < b.number()?))
}

#[inline(always)]
pub(super) fn less_or_equal(a: &JsValue, b: &JsValue) -> Option<bool> {
    integers(a, b).map(|(a, b)| a <= b).or_else(|| Some(a.number()? <= b.number()?))
}

/// `==`, where it converts nothing.
#[inline]
pub(super) fn loosely_equal(a: &JsValue, b: &JsValue) -> Option<bool> {
    // The only falsy object is `document.all`, which equals `null`.
    let is_nullish =
        |value: &JsValue| value.is_null_or_undefined() || (value.is_object() && !value.is_truthy());
    if a.is_null_or_undefined() || b.is_null_or_undefined() {
        return Some(is_nullish(a) && is_nullish(b));
    }
    (a.get_type() == b.get_type()).then(|| a.is_identical(b))
}
