//! The functions of `Math` whose results in V8 are not those of a C library.

/// `**` and `Math.pow`. Unlike C's `pow`, a base of 1 or -1 does not absorb NaN or an infinity.
pub(crate) fn power(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { base.powf(exponent) }
}

/// `libm` is one unit off at 1, where programs expect `Math.E`.
pub(crate) fn exp(exponent: f64) -> f64 {
    if exponent == 1.0 { std::f64::consts::E } else { libm::exp(exponent) }
}

/// Scales by the largest side so that no square overflows, and adds with Kahan's compensation.
pub(crate) fn hypot(sides: &[f64]) -> f64 {
    let largest = sides.iter().fold(0.0, |largest, side| side.abs().max(largest));
    if largest.is_infinite() {
        return largest;
    }
    let scale = if largest == 0.0 { 1.0 } else { largest };
    let (mut sum, mut lost) = (0.0_f64, 0.0);
    for side in sides {
        let square = (side / scale) * (side / scale) - lost;
        let next = sum + square;
        (sum, lost) = (next, (next - sum) - square);
    }
    sum.sqrt() * scale
}
