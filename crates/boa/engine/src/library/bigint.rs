//! The size of a `BigInt`.

use crate::{JsResult, bigint::RawBigInt, counted::Weighed};

impl Weighed for RawBigInt {
    fn owned_bytes(&self) -> usize {
        self.iter_u64_digits().len() * size_of::<u64>()
    }
}

/// Refuses a `BigInt` that is larger than V8's largest, or than the memory limit.
pub(crate) fn check_bits(bits: u64) -> JsResult<()> {
    let fits = bits <= 1 << 30 && crate::host::may_allocate(bits as usize / 8);
    if fits { Ok(()) } else { Err(crate::js_error!(RangeError: "Maximum BigInt size exceeded")) }
}

/// As [`check_bits`], for a `BigInt` of `bits` that grows by the size of `shift`.
pub(crate) fn check_shift(bits: u64, shift: i32) -> JsResult<()> {
    if bits == 0 { Ok(()) } else { check_bits(bits + u64::from(shift.unsigned_abs())) }
}

/// Refuses to write a `BigInt` of `bits` if its digits would be too many for a string.
pub(crate) fn check_digits(bits: u64, radix: u32) -> JsResult<()> {
    let fits = crate::JsString::may_have_length((bits / u64::from(radix.ilog2() + 1)) as usize);
    if fits { Ok(()) } else { Err(crate::library::string::too_long()) }
}
