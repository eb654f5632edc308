//! The operators, on any values.

mod coercions;

use std::cmp::Ordering;

use super::{Numeric, PreferredType};
use crate::builtins::number::{f64_to_int32, f64_to_uint32};
use crate::library::math::power;
use crate::library::string::append;
use crate::{Context, JsBigInt, JsResult, JsSymbol, JsValue, js_error};

type BigIntOperator = fn(&JsBigInt, &JsBigInt) -> JsResult<JsBigInt>;

fn divisor(value: &JsBigInt) -> JsResult<&JsBigInt> {
    if value.is_zero() { Err(js_error!(RangeError: "Division by zero")) } else { Ok(value) }
}

fn product(left: &JsBigInt, right: &JsBigInt) -> JsResult<JsBigInt> {
    crate::library::bigint::check_bits(left.as_inner().bits() + right.as_inner().bits())?;
    Ok(JsBigInt::mul(left, right))
}

/// `%`. Dividing integers is many times quicker than `fmod`.
fn remainder(left: f64, right: f64) -> f64 {
    let (whole_left, whole_right) = (left as i64, right as i64);
    let is_whole = |whole: i64, number: f64| whole as f64 == number && whole != i64::MAX;
    match whole_left.checked_rem(whole_right) {
        Some(rest) if is_whole(whole_left, left) && is_whole(whole_right, right) => {
            (rest as f64).copysign(left)
        }
        _ => left % right,
    }
}

macro_rules! operators {
    ($($name:ident $symbol:literal $on_numbers:expr, $on_bigints:expr;)*) => {
        $(#[doc = concat!("`self ", $symbol, " other`.")]
        pub fn $name(&self, other: &Self, context: &mut Context) -> JsResult<Self> {
            self.arithmetic(other, context, $on_numbers, $on_bigints)
        })*
    };
}

#[allow(clippy::should_implement_trait, reason = "an operator may run a script, so it needs the context")]
impl JsValue {
    #[inline]
    fn arithmetic(
        &self,
        other: &Self,
        context: &mut Context,
        on_numbers: fn(f64, f64) -> f64,
        on_bigints: BigIntOperator,
    ) -> JsResult<Self> {
        match (self.number(), other.number()) {
            (Some(left), Some(right)) => Ok(Self::from(on_numbers(left, right)).narrowed()),
            _ => self.converted_arithmetic(other, context, on_numbers, on_bigints),
        }
    }

    #[inline(never)]
    fn converted_arithmetic(
        &self,
        other: &Self,
        context: &mut Context,
        on_numbers: fn(f64, f64) -> f64,
        on_bigints: BigIntOperator,
    ) -> JsResult<Self> {
        match (self.to_numeric(context)?, other.to_numeric(context)?) {
            (Numeric::Number(left), Numeric::Number(right)) => {
                Ok(Self::from(on_numbers(left, right)).narrowed())
            }
            (Numeric::BigInt(left), Numeric::BigInt(right)) => on_bigints(&left, &right).map(Self::from),
            _ => Err(js_error!(TypeError: "Cannot mix BigInt and other types, use explicit conversions")),
        }
    }

    /// `self + other`.
    pub fn add(&self, other: &Self, context: &mut Context) -> JsResult<Self> {
        if self.is_object() || other.is_object() {
            let left = self.to_primitive(context, PreferredType::Default)?;
            return left.add(&other.to_primitive(context, PreferredType::Default)?, context);
        }
        if self.is_string() || other.is_string() {
            return append(&self.to_string(context)?, &other.to_string(context)?).map(Self::from);
        }
        self.arithmetic(
            other,
            context,
            |left, right| left + right,
            |left, right| Ok(JsBigInt::add(left, right)),
        )
    }

    operators! {
        sub "-" |left, right| left - right, |left, right| Ok(JsBigInt::sub(left, right));
        mul "*" |left, right| left * right, product;
        div "/" |left, right| left / right, |left, right| Ok(JsBigInt::div(left, divisor(right)?));
        rem "%" remainder, |left, right| Ok(JsBigInt::rem(left, divisor(right)?));
        pow "**" power, JsBigInt::pow;
        bitand "&" |left, right| (f64_to_int32(left) & f64_to_int32(right)).into(),
            |left, right| Ok(JsBigInt::bitand(left, right));
        bitor "|" |left, right| (f64_to_int32(left) | f64_to_int32(right)).into(),
            |left, right| Ok(JsBigInt::bitor(left, right));
        bitxor "^" |left, right| (f64_to_int32(left) ^ f64_to_int32(right)).into(),
            |left, right| Ok(JsBigInt::bitxor(left, right));
        shl "<<" |left, right| f64_to_int32(left).wrapping_shl(f64_to_uint32(right)).into(), JsBigInt::shift_left;
        shr ">>" |left, right| f64_to_int32(left).wrapping_shr(f64_to_uint32(right)).into(), JsBigInt::shift_right;
        ushr ">>>" |left, right| f64_to_uint32(left).wrapping_shr(f64_to_uint32(right)).into(),
            |_, _| Err(js_error!(TypeError: "BigInts have no unsigned right shift, use >> instead"));
    }

    /// `-self`.
    pub fn neg(&self, context: &mut Context) -> JsResult<Self> {
        Ok(match self.to_numeric(context)? {
            Numeric::Number(number) => Self::from(-number).narrowed(),
            Numeric::BigInt(integer) => JsBigInt::neg(&integer).into(),
        })
    }

    /// `!self`.
    pub fn not(&self) -> JsResult<bool> {
        Ok(!self.to_boolean())
    }

    /// `self instanceof target`.
    pub fn instance_of(&self, target: &Self, context: &mut Context) -> JsResult<bool> {
        let object = target
            .object_ref()
            .ok_or_else(|| js_error!(TypeError: "Right-hand side of 'instanceof' is not an object"))?;
        match object.get_method(JsSymbol::has_instance(), context)? {
            Some(test) => Ok(test.call(target, std::slice::from_ref(self), context)?.to_boolean()),
            None if object.is_callable() => Self::ordinary_has_instance(target, self, context),
            None => Err(js_error!(TypeError: "Right-hand side of 'instanceof' is not callable")),
        }
    }

    /// The order that `<` and its like go by. There is none with NaN.
    fn compare(&self, other: &Self, context: &mut Context) -> JsResult<Option<Ordering>> {
        if self.is_object() || other.is_object() {
            let left = self.to_primitive(context, PreferredType::Number)?;
            return left.compare(&other.to_primitive(context, PreferredType::Number)?, context);
        }
        Ok(match (self.string_ref(), other.string_ref()) {
            (Some(left), Some(right)) => Some(left.cmp(&right)),
            (Some(left), None) if other.is_bigint() => {
                JsBigInt::from_js_string(&left).zip(other.as_bigint()).map(|(left, right)| left.cmp(&right))
            }
            (None, Some(_)) if self.is_bigint() => other.compare(self, context)?.map(Ordering::reverse),
            _ => match (self.to_numeric(context)?, other.to_numeric(context)?) {
                (Numeric::Number(left), Numeric::Number(right)) => left.partial_cmp(&right),
                (Numeric::BigInt(left), Numeric::BigInt(right)) => Some(left.cmp(&right)),
                (Numeric::BigInt(left), Numeric::Number(right)) => compare_mixed(&left, right),
                (Numeric::Number(left), Numeric::BigInt(right)) => {
                    compare_mixed(&right, left).map(Ordering::reverse)
                }
            },
        })
    }

    /// `self < other`.
    pub fn lt(&self, other: &Self, context: &mut Context) -> JsResult<bool> {
        Ok(self.compare(other, context)?.is_some_and(Ordering::is_lt))
    }

    /// `self <= other`.
    pub fn le(&self, other: &Self, context: &mut Context) -> JsResult<bool> {
        Ok(self.compare(other, context)?.is_some_and(Ordering::is_le))
    }

    /// `self > other`.
    pub fn gt(&self, other: &Self, context: &mut Context) -> JsResult<bool> {
        Ok(self.compare(other, context)?.is_some_and(Ordering::is_gt))
    }

    /// `self >= other`.
    pub fn ge(&self, other: &Self, context: &mut Context) -> JsResult<bool> {
        Ok(self.compare(other, context)?.is_some_and(Ordering::is_ge))
    }
}

fn compare_mixed(integer: &JsBigInt, number: f64) -> Option<Ordering> {
    let whole = Some(number.floor())
        .filter(|whole| whole.is_finite())
        .and_then(|whole| JsBigInt::try_from(whole).ok());
    match whole {
        Some(whole) => Some(integer.cmp(&whole).then(number.floor().partial_cmp(&number)?)),
        None => 0.0.partial_cmp(&number),
    }
}
