//! The size of a `BigInt`.

use crate::JsResult;

/// Refuses a `BigInt` that is larger than V8's largest, or than the memory limit.
pub(crate) fn check_bits(bits: u64) -> JsResult<()> {
    let fits = bits <= 1 << 30 && crate::host::may_allocate(bits as usize / 8);
    if fits { Ok(()) } else { Err(crate::js_error!(RangeError: "Maximum BigInt size exceeded")) }
}

/// As [`check_bits`], for a `BigInt` of `bits` that grows by the size of `shift`.
pub(crate) fn check_shift(bits: u64, shift: i32) -> JsResult<()> {
    if bits == 0 { Ok(()) } else { check_bits(bits + u64::from(shift.unsigned_abs())) }
}
