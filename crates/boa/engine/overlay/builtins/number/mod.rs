//! `Number`.

mod globals;

use std::ops::RangeInclusive;

pub(crate) use globals::{IsFinite, IsNaN, ParseFloat, ParseInt};

use crate::context::intrinsics::StandardConstructors;
use crate::library::define;
use crate::library::number::{exponential, in_radix, shortest_exponential, with_precision};
use crate::library::standard::{
    Intrinsic, Method, Standard, constant, instance, integer, methods, prototype_for,
};
use crate::realm::Realm;
use crate::value::Numeric;
use crate::{Context, JsArgs, JsObject, JsResult, JsStr, JsString, JsValue, js_error, js_string};

pub(crate) struct Number;

impl Standard for Number {
    const CLASS: JsString = js_string!("Number");
    const INTRINSIC: Intrinsic = StandardConstructors::number;
    const LENGTH: usize = 1;
    const STATICS: &[Method] = methods![
        "isFinite" 1 |_, args, _| Ok(args.get_or_undefined(0).number().is_some_and(f64::is_finite).into()),
        "isInteger" 1 |_, args, _| Ok(Self::is_integer(args.get_or_undefined(0)).into()),
        "isNaN" 1 |_, args, _| Ok(args.get_or_undefined(0).number().is_some_and(f64::is_nan).into()),
        "isSafeInteger" 1 |_, args, _| {
            let value = args.get_or_undefined(0);
            let is_small = value.number().is_some_and(|number| number.abs() <= Self::MAX_SAFE_INTEGER);
            Ok((is_small && Self::is_integer(value)).into())
        },
    ];
    const METHODS: &[Method] = methods![
        "toExponential" 1 to_exponential,
        "toFixed" 1 to_fixed,
        "toPrecision" 1 to_precision,
        "toString" 1 to_string,
        "valueOf" 0 |this, _, _| Ok(JsValue::from(number_of(this, "valueOf")?).narrowed()),
        "toLocaleString" 0 |this, _, context| decimal(number_of(this, "toLocaleString")?, context),
    ];

    fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let number = match args.first().map(|value| value.to_numeric(context)).transpose()? {
            None => 0.0,
            Some(Numeric::Number(number)) => number,
            Some(Numeric::BigInt(integer)) => integer.to_f64(),
        };
        if new_target.is_undefined() {
            return Ok(JsValue::from(number).narrowed());
        }
        Ok(instance(prototype_for(new_target, Self::INTRINSIC, context)?, number, context).into())
    }

    fn complete(realm: &Realm, constructor: &JsObject, _: &JsObject) {
        define::hidden(constructor, js_string!("parseFloat"), realm.intrinsics().objects().parse_float());
        define::hidden(constructor, js_string!("parseInt"), realm.intrinsics().objects().parse_int());
        for (name, value) in [
            (js_string!("MAX_VALUE"), f64::MAX),
            (js_string!("MIN_VALUE"), f64::from_bits(1)),
            (js_string!("NaN"), f64::NAN),
            (js_string!("NEGATIVE_INFINITY"), f64::NEG_INFINITY),
            (js_string!("POSITIVE_INFINITY"), f64::INFINITY),
            (js_string!("MAX_SAFE_INTEGER"), Self::MAX_SAFE_INTEGER),
            (js_string!("MIN_SAFE_INTEGER"), -Self::MAX_SAFE_INTEGER),
            (js_string!("EPSILON"), f64::EPSILON),
        ] {
            constant(constructor, name, value);
        }
    }
}

impl Number {
    pub(crate) const MAX_SAFE_INTEGER: f64 = ((1_u64 << 53) - 1) as f64;

    pub(crate) fn is_integer(value: &JsValue) -> bool {
        value.small_integer().is_some() || value.number().is_some_and(|number| number.fract() == 0.0)
    }

    #[inline]
    pub(crate) fn equal(left: f64, right: f64) -> bool {
        left == right
    }

    #[inline]
    pub(crate) fn same_value(left: f64, right: f64) -> bool {
        left.to_bits() == right.to_bits() || left.is_nan() && right.is_nan()
    }
}

/// The integer part of `number`, modulo 2^32.
#[inline]
pub(crate) fn f64_to_int32(number: f64) -> i32 {
    #[cold]
    fn of_huge(number: f64) -> i32 {
        (number % (1_u64 << 32) as f64) as i64 as i32
    }
    if number.abs() < i64::MAX as f64 { number as i64 as i32 } else { of_huge(number) }
}

#[inline]
pub(crate) fn f64_to_uint32(number: f64) -> u32 {
    f64_to_int32(number) as u32
}

fn number_of(this: &JsValue, method: &str) -> JsResult<f64> {
    let number = this.number().or_else(|| this.as_object()?.downcast_ref::<f64>().map(|number| *number));
    number.ok_or_else(|| js_error!(TypeError: "Number.prototype.{} requires that 'this' be a Number", method))
}

fn decimal(number: f64, context: &mut Context) -> JsResult<JsValue> {
    JsValue::from(number).to_string(context).map(JsValue::from)
}

fn within(argument: i64, range: RangeInclusive<i64>, name: &str) -> JsResult<usize> {
    if range.contains(&argument) {
        return Ok(argument as usize);
    }
    Err(js_error!(RangeError: "{} argument must be between {} and {}", name, range.start(), range.end()))
}

fn to_string(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (number, radix) = (number_of(this, "toString")?, args.get_or_undefined(0));
    let radix =
        if radix.is_undefined() { 10 } else { within(integer(radix, context)?, 2..=36, "toString() radix")? };
    if radix == 10 || !number.is_finite() {
        decimal(number, context)
    } else {
        Ok(in_radix(number, radix as u32).into())
    }
}

fn to_fixed(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let number = number_of(this, "toFixed")?;
    let places = within(integer(args.get_or_undefined(0), context)?, 0..=100, "toFixed() digits")?;
    Ok(JsString::from(JsStr::latin1(ryu_js::Buffer::new().format_to_fixed(number, places as u8).as_bytes()))
        .into())
}

fn to_exponential(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (number, places) = (number_of(this, "toExponential")?, integer(args.get_or_undefined(0), context)?);
    if !number.is_finite() {
        return decimal(number, context);
    }
    let text = if args.get_or_undefined(0).is_undefined() {
        shortest_exponential(number)
    } else {
        exponential(number, within(places, 0..=100, "toExponential()")?)
    };
    Ok(JsString::from(text).into())
}

fn to_precision(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (number, count) = (number_of(this, "toPrecision")?, integer(args.get_or_undefined(0), context)?);
    if args.get_or_undefined(0).is_undefined() || !number.is_finite() {
        return decimal(number, context);
    }
    Ok(JsString::from(with_precision(number, within(count, 1..=100, "toPrecision()")?)).into())
}
