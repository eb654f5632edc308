//! Spelling numbers. `toPrecision` and `toExponential` round exact ties away from zero.

use std::cell::RefCell;

use boa_gc::{Finalize, Trace};

use crate::{Context, JsStr, JsString};

/// The numerals below this are kept once they are made.
const KEPT_NUMERALS: usize = 1024;

/// The strings for small integers.
#[derive(Default, Trace, Finalize)]
pub(super) struct Numerals(#[unsafe_ignore_trace] RefCell<Vec<Option<JsString>>>);

/// An integer in decimal.
pub(crate) fn numeral(integer: i32, context: &Context) -> JsString {
    let Ok(index @ 10..KEPT_NUMERALS) = usize::try_from(integer) else { return integer.into() };
    let mut kept = super::library(context).numerals.0.borrow_mut();
    if kept.len() <= index {
        kept.resize(index + 1, None);
    }
    kept[index].get_or_insert_with(|| integer.into()).clone()
}

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// A finite number in `radix`, with as many places as tell it from its neighbours.
pub(crate) fn in_radix(number: f64, radix: u32) -> JsString {
    const FIRST_INEXACT: f64 = (1_u64 << 53) as f64;
    let base = f64::from(radix);
    let (places, carry) = fraction_digits(number.abs(), radix);
    let (mut whole, mut zeros) = (number.abs().trunc() + f64::from(carry), 0);
    // Digits that the number is too coarse to have are zeros, as in V8.
    while whole / base >= FIRST_INEXACT {
        (whole, zeros) = (whole / base, zeros + 1);
    }
    let (mut head, mut start) = ([b'-'; 66], 66);
    if whole >= FIRST_INEXACT {
        // V8 takes this digit off in floating point, which may round those above it.
        start -= 1;
        (head[start], whole) = (DIGITS[(whole % base) as usize], (whole - whole % base) / base);
    }
    let mut whole = whole as u64;
    while whole > 0 || start == head.len() {
        start -= 1;
        (head[start], whole) = (DIGITS[(whole % u64::from(radix)) as usize], whole / u64::from(radix));
    }
    let head = &head[start - usize::from(number < 0.0)..];
    if places.is_empty() && zeros == 0 {
        return JsStr::latin1(head).into();
    }
    let mut text = head.to_vec();
    text.resize(head.len() + zeros, b'0');
    text.extend((!places.is_empty()).then_some(b'.'));
    text.extend(places.iter().map(|digit| DIGITS[*digit as usize]));
    JsStr::latin1(&text).into()
}

/// The digits after the point, and whether rounding them carried past it.
fn fraction_digits(magnitude: f64, radix: u32) -> (Vec<u32>, bool) {
    let (mut rest, mut digits) = (magnitude.fract(), Vec::new());
    let mut tolerance = ((magnitude.next_up() - magnitude) / 2.0).max(0.0_f64.next_up());
    while rest >= tolerance {
        let scaled = rest * f64::from(radix);
        (rest, tolerance) = (scaled.fract(), tolerance * f64::from(radix));
        digits.push(scaled as u32);
        let is_nearer_above = rest > 0.5 || rest == 0.5 && scaled as u32 % 2 == 1;
        if is_nearer_above && rest + tolerance > 1.0 {
            digits.truncate(digits.iter().rposition(|digit| digit + 1 < radix).map_or(0, |last| last + 1));
            let has_room = digits.last_mut().map(|last| *last += 1).is_some();
            return (digits, !has_room);
        }
    }
    (digits, false)
}

/// No `f64` has more significant decimal digits.
const MOST_DIGITS: usize = 767;

/// The first `count` significant digits of a finite `magnitude`, rounded, and the power of ten of the first.
fn significant_digits(magnitude: f64, count: usize) -> (String, i32) {
    let split = |places: usize| {
        let text = format!("{magnitude:.places$e}");
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        (digits.replace('.', ""), exponent.parse().unwrap_or(0))
    };
    // Rust rounds a tie to the even digit. Rounding a tie down never carries, so only the last digit differs.
    let (mut digits, exponent) = split(count - 1);
    let (longer, _) = split(count);
    let is_tie = longer.ends_with('5') && split(MOST_DIGITS).0.trim_end_matches('0') == longer;
    if is_tie && longer.starts_with(&digits) {
        let last = digits.pop().map(|digit| char::from(digit as u8 + 1));
        digits.extend(last);
    }
    (digits, exponent)
}

fn sign(number: f64) -> &'static str {
    if number < 0.0 { "-" } else { "" }
}

/// A finite number with `places` digits after the point, and an exponent.
pub(crate) fn exponential(number: f64, places: usize) -> String {
    let (digits, exponent) = significant_digits(number.abs(), places + 1);
    let (first, rest) = digits.split_at(1);
    format!("{}{first}{}{rest}e{exponent:+}", sign(number), if places > 0 { "." } else { "" })
}

/// A finite number with `count` significant digits, of which there is at least one.
pub(crate) fn with_precision(number: f64, count: usize) -> String {
    let (digits, exponent) = significant_digits(number.abs(), count);
    match usize::try_from(exponent + 1) {
        _ if exponent < -6 || exponent >= count as i32 => exponential(number, count - 1),
        Ok(whole) if whole == count => format!("{}{digits}", sign(number)),
        Ok(whole @ 1..) => format!("{}{}.{}", sign(number), &digits[..whole], &digits[whole..]),
        _ => format!("{}0.{}{digits}", sign(number), "0".repeat(exponent.unsigned_abs() as usize - 1)),
    }
}

/// A finite number with an exponent, and with the digits that `toString` gives.
pub(crate) fn shortest_exponential(number: f64) -> String {
    let plain = ryu_js::Buffer::new().format(number.abs()).to_owned();
    let (mantissa, exponent) = plain.split_once('e').unwrap_or((&plain, "0"));
    let (digits, point) = (mantissa.replace('.', ""), mantissa.find('.').unwrap_or(mantissa.len()));
    let Some(zeros) = digits.find(|digit| digit != '0') else { return "0e+0".to_owned() };
    let exponent = exponent.parse().unwrap_or(0) + point as i32 - zeros as i32 - 1;
    let (first, rest) = digits.trim_matches('0').split_at(1);
    format!("{}{first}{}{rest}e{exponent:+}", sign(number), if rest.is_empty() { "" } else { "." })
}
