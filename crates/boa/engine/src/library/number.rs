//! `toPrecision` and `toExponential`, which round exact ties away from zero.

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
