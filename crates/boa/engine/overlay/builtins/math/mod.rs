//! `Math`. The functions come from `libm`, which gives the results that V8 does on every machine.

use std::f64::consts;

use xsum::{Xsum, XsumSmall};

use super::{BuiltInObject, IntrinsicObject};
use crate::context::intrinsics::Intrinsics;
use crate::library::math::{exp, hypot, power};
use crate::library::originals::{each, iterator_method};
use crate::library::standard::{Method, constant, methods, namespace};
use crate::realm::Realm;
use crate::vm::messages::describe;
use crate::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_error, js_string};

pub(crate) struct Math;

const FUNCTIONS: &[Method] = methods![
    "abs" 1 abs,
    "acos" 1 |_, args, context| unary(args, context, libm::acos),
    "acosh" 1 |_, args, context| unary(args, context, libm::acosh),
    "asin" 1 |_, args, context| unary(args, context, libm::asin),
    "asinh" 1 |_, args, context| unary(args, context, libm::asinh),
    "atan" 1 |_, args, context| unary(args, context, libm::atan),
    "atanh" 1 |_, args, context| unary(args, context, libm::atanh),
    "atan2" 2 |_, args, context| binary(args, context, libm::atan2),
    "ceil" 1 |_, args, context| whole(args, context, |number| -floor(-number)),
    "cbrt" 1 |_, args, context| unary(args, context, libm::cbrt),
    "expm1" 1 |_, args, context| unary(args, context, libm::expm1),
    "clz32" 1 |_, args, context| Ok(args.get_or_undefined(0).to_i32(context)?.leading_zeros().into()),
    "cos" 1 |_, args, context| unary(args, context, libm::cos),
    "cosh" 1 |_, args, context| unary(args, context, libm::cosh),
    "exp" 1 |_, args, context| unary(args, context, exp),
    "floor" 1 |_, args, context| whole(args, context, floor),
    "fround" 1 |_, args, context| unary(args, context, |number| (number as f32).into()),
    "hypot" 2 hypotenuse,
    "imul" 2 imul,
    "log" 1 |_, args, context| unary(args, context, libm::log),
    "log1p" 1 |_, args, context| unary(args, context, libm::log1p),
    "log2" 1 |_, args, context| unary(args, context, libm::log2),
    "log10" 1 |_, args, context| unary(args, context, libm::log10),
    "max" 2 extreme::<true>,
    "min" 2 extreme::<false>,
    "pow" 2 |_, args, context| binary(args, context, power),
    "random" 0 |_, _, context| Ok(context.vm.random.next().into()),
    "round" 1 |_, args, context| whole(args, context, round),
    "sign" 1 |_, args, context| unary(args, context, |number| if number == 0.0 { number } else { number.signum() }),
    "sin" 1 |_, args, context| unary(args, context, libm::sin),
    "sinh" 1 |_, args, context| unary(args, context, libm::sinh),
    "sqrt" 1 |_, args, context| unary(args, context, f64::sqrt),
    "tan" 1 |_, args, context| unary(args, context, libm::tan),
    "tanh" 1 |_, args, context| unary(args, context, libm::tanh),
    "trunc" 1 |_, args, context| whole(args, context, |number| floor(number.abs()).copysign(number)),
    "f16round" 1 |_, args, context| unary(args, context, |number| float16::f16::from_f64(number).to_f64()),
    "sumPrecise" 1 sum_precise,
];

impl IntrinsicObject for Math {
    fn init(realm: &Realm) {
        let math = namespace::<Self>(realm, FUNCTIONS);
        for (name, value) in [
            (js_string!("E"), consts::E),
            (js_string!("LN10"), consts::LN_10),
            (js_string!("LN2"), consts::LN_2),
            (js_string!("LOG10E"), consts::LOG10_E),
            (js_string!("LOG2E"), consts::LOG2_E),
            (js_string!("PI"), consts::PI),
            (js_string!("SQRT1_2"), consts::FRAC_1_SQRT_2),
            (js_string!("SQRT2"), consts::SQRT_2),
        ] {
            constant(&math, name, value);
        }
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.objects().math()
    }
}

impl BuiltInObject for Math {
    const NAME: JsString = js_string!("Math");
}

#[inline]
fn unary(args: &[JsValue], context: &mut Context, function: impl Fn(f64) -> f64) -> JsResult<JsValue> {
    Ok(JsValue::from(function(args.get_or_undefined(0).to_number(context)?)).narrowed())
}

#[inline]
fn binary(args: &[JsValue], context: &mut Context, function: fn(f64, f64) -> f64) -> JsResult<JsValue> {
    let first = args.get_or_undefined(0).to_number(context)?;
    Ok(JsValue::from(function(first, args.get_or_undefined(1).to_number(context)?)).narrowed())
}

/// A function that leaves an integer as it is.
#[inline]
fn whole(args: &[JsValue], context: &mut Context, function: impl Fn(f64) -> f64) -> JsResult<JsValue> {
    args.first()
        .and_then(JsValue::small_integer)
        .map_or_else(|| unary(args, context, function), |integer| Ok(integer.into()))
}

/// `f64::floor` is a call into the C library on the baseline x86-64.
#[inline]
fn floor(number: f64) -> f64 {
    const FIRST_WITHOUT_FRACTION: f64 = (1_u64 << 52) as f64;
    if number.abs() < FIRST_WITHOUT_FRACTION {
        let truncated = (number as i64 as f64).copysign(number);
        if truncated > number { truncated - 1.0 } else { truncated }
    } else {
        number
    }
}

/// A tie goes up. Adding a half first would round some numbers twice.
#[inline]
fn round(number: f64) -> f64 {
    let below = floor(number);
    if number - below >= 0.5 { (below + 1.0).copysign(number) } else { below }
}

fn abs(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let integer = args.first().and_then(JsValue::small_integer).and_then(i32::checked_abs);
    integer.map_or_else(|| unary(args, context, f64::abs), |integer| Ok(integer.into()))
}

fn imul(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(args
        .get_or_undefined(0)
        .to_i32(context)?
        .wrapping_mul(args.get_or_undefined(1).to_i32(context)?)
        .into())
}

fn extreme<const MAX: bool>(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let [left, right] = args
        && let (Some(left), Some(right)) = (left.small_integer(), right.small_integer())
    {
        return Ok(if MAX { left.max(right) } else { left.min(right) }.into());
    }
    let mut best = if MAX { f64::NEG_INFINITY } else { f64::INFINITY };
    for value in args {
        let number = value.to_number(context)?;
        // The total order tells the two zeros apart.
        if number.is_nan() || !best.is_nan() && number.total_cmp(&best).is_gt() == MAX {
            best = number;
        }
    }
    Ok(JsValue::from(best).narrowed())
}

fn hypotenuse(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let sides = args.iter().map(|side| side.to_number(context)).collect::<JsResult<Vec<_>>>()?;
    Ok(JsValue::from(hypot(&sides)).narrowed())
}

fn sum_precise(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (source, mut sum, mut opposite) = (args.get_or_undefined(0), XsumSmall::new(), XsumSmall::new());
    each(source, &iterator_method(source, context)?, context, |value, _| {
        let number =
            value.number().ok_or_else(|| js_error!(TypeError: "{} is not a number", describe(&value)))?;
        sum.add(number);
        opposite.add(-number);
        Ok(())
    })?;
    // The crate rounds a negative sum wrongly.
    let total = sum.sum();
    Ok(if total < 0.0 { -opposite.sum() } else { total }.into())
}
