//! The language's four kinds of equality. None takes a handle to either side.

use super::{JsBigInt, JsResult, JsValue, PreferredType};
use crate::Context;

impl JsValue {
    /// `===`.
    #[inline]
    #[must_use]
    pub fn strict_equals(&self, other: &Self) -> bool {
        self.is_identical(other)
    }

    /// `==`.
    pub fn equals(&self, other: &Self, context: &mut Context) -> JsResult<bool> {
        if self.is_identical(other) {
            Ok(true)
        } else if self.is_null_or_undefined() || other.is_null_or_undefined() {
            Ok(self.is_null_or_undefined() && other.is_null_or_undefined())
        } else if self.get_type() == other.get_type() {
            Ok(false)
        } else {
            self.equals_when_converted(other, context)
        }
    }

    /// `==` for values of two types, neither of which is `null` or `undefined`.
    #[inline(never)]
    fn equals_when_converted(&self, other: &Self, context: &mut Context) -> JsResult<bool> {
        for (this, that) in [(self, other), (other, self)] {
            if this.is_object() {
                return this.to_primitive(context, PreferredType::Default)?.equals(that, context);
            }
        }
        if self.is_symbol() || other.is_symbol() {
            return Ok(false);
        }
        for (this, that) in [(self, other), (other, self)] {
            if let Some(integer) = this.as_bigint() {
                return Ok(match that.string_ref() {
                    Some(text) => JsBigInt::from_js_string(&text) == Some(integer),
                    None => integer == that.to_number(context)?,
                });
            }
        }
        Ok(self.to_number(context)? == other.to_number(context)?)
    }

    /// `Object.is`: `NaN` equals itself, and the two zeros differ.
    #[must_use]
    pub fn same_value(left: &Self, right: &Self) -> bool {
        match left.number().zip(right.number()) {
            Some((left, right)) => left.to_bits() == right.to_bits(),
            None => left.is_identical(right),
        }
    }

    /// The equality of a `Map`'s keys: `===`, but `NaN` equals itself.
    #[must_use]
    pub fn same_value_zero(left: &Self, right: &Self) -> bool {
        left.is_identical(right) || [left, right].iter().all(|value| value.number().is_some_and(f64::is_nan))
    }
}
