//! `parseInt`, `parseFloat`, `isNaN` and `isFinite`.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::library::standard::global_function;
use crate::string::JsStrVariant;
use crate::{Context, JsArgs, JsResult, JsString, JsValue};

global_function!(IsFinite, "isFinite", 1, is_finite, |objects| objects.is_finite());
global_function!(IsNaN, "isNaN", 1, is_nan, |objects| objects.is_nan());
global_function!(ParseInt, "parseInt", 2, parse_int, |objects| objects.parse_int());
global_function!(ParseFloat, "parseFloat", 1, parse_float, |objects| objects.parse_float());

fn is_finite(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(args.get_or_undefined(0).to_number(context)?.is_finite().into())
}

fn is_nan(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(args.get_or_undefined(0).to_number(context)?.is_nan().into())
}

/// Gives `parse` the bytes after the leading space and the sign, up to the first that is not ASCII at least.
fn signed(text: &JsString, parse: impl FnOnce(&[u8]) -> Option<f64>) -> JsValue {
    let text = text.trim_start();
    let narrowed: Vec<u8>;
    let bytes = match text.variant() {
        JsStrVariant::Latin1(bytes) => bytes,
        JsStrVariant::Utf16(units) => {
            narrowed = units
                .iter()
                .map_while(|unit| u8::try_from(*unit).ok().filter(u8::is_ascii_graphic))
                .collect();
            &narrowed
        }
    };
    let number = match bytes {
        [b'-', rest @ ..] => parse(rest).map(|number| -number),
        [b'+', rest @ ..] | rest => parse(rest),
    };
    number.map_or(JsValue::nan(), |number| JsValue::from(number).narrowed())
}

fn parse_float(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(signed(&args.get_or_undefined(0).to_string(context)?, |bytes| match bytes.first()? {
        b'0'..=b'9' | b'.' => fast_float2::parse_partial(bytes).ok().map(|(number, _)| number),
        _ => bytes.starts_with(b"Infinity").then_some(f64::INFINITY),
    }))
}

fn parse_int(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = args.get_or_undefined(0).to_string(context)?;
    let radix = args.get(1).map_or(Ok(0), |radix| radix.to_u32(context))?;
    Ok(signed(&text, |bytes| match (radix, bytes) {
        (0 | 16, [b'0', b'x' | b'X', rest @ ..]) => leading_integer(rest, 16),
        (0, _) => leading_integer(bytes, 10),
        (2..=36, _) => leading_integer(bytes, radix),
        _ => None,
    }))
}

fn leading_integer(bytes: &[u8], radix: u32) -> Option<f64> {
    /// With more digits than this, a number is infinite in any radix.
    const MOST_DIGITS: usize = 1025;
    let mut digits = bytes.iter().map_while(|byte| char::from(*byte).to_digit(radix)).peekable();
    digits.peek()?;
    let short = digits
        .clone()
        .try_fold(0_u64, |total, digit| total.checked_mul(radix.into())?.checked_add(digit.into()));
    short.map(|short| short as f64).or_else(|| {
        let digits: Vec<u8> =
            digits.skip_while(|digit| *digit == 0).take(MOST_DIGITS).map(|digit| digit as u8).collect();
        BigUint::from_radix_be(&digits, radix)?.to_f64()
    })
}
