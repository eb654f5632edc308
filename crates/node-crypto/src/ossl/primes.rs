//! Large numbers, and primes.

use std::ptr;

use coil_core::native::{CodedError, Exports, OwnedBytes};
use coil_core::resource::Kind;
use foreign_types::ForeignType;
use openssl::bn::{BigNum, BigNumContext};

use super::error::{OpensslError, Outcome, int_length};
use super::ffi;
use crate::secret::{SecretBuffer, SecretBytes};

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("checkPrimeOptions", ["size", "options.add", "options.rem"], check_options);
    exports.job(
        Kind::RandomPrime,
        "crypto.generatePrime",
        ["size", "options.safe", "options.add", "options.rem"],
        generate,
    );
    exports.job(Kind::CheckPrime, "crypto.checkPrime", ["candidate"], is_prime);
}

pub(super) fn number(big_endian: &[u8]) -> Outcome<BigNum> {
    int_length(big_endian, "number")?;
    Ok(BigNum::from_slice(big_endian)?)
}

/// A number that is wiped when it is dropped.
pub(super) fn secret_number(big_endian: &[u8]) -> Outcome<BigNum> {
    int_length(big_endian, "key")?;
    let mut number = BigNum::new_secure()?;
    number.copy_from_slice(big_endian)?;
    number.set_const_time();
    Ok(number)
}

fn optional(bytes: Option<OwnedBytes>) -> Outcome<Option<BigNum>> {
    bytes.map(|bytes| number(&bytes.0)).transpose()
}

fn have_common_factor(first: &BigNum, second: &BigNum) -> Outcome<bool> {
    let mut factor = BigNum::new()?;
    factor.gcd(first, second, &mut *BigNumContext::new()?)?;
    Ok(factor.num_bits() > 1)
}

/// Refuses a step and a remainder with which the search would not be random, or would not end.
fn check_options(bits: i32, step: Option<OwnedBytes>, remainder: Option<OwnedBytes>) -> Outcome<()> {
    let Some(step) = optional(step)? else { return Ok(()) };
    let problem = match optional(remainder)? {
        _ if step.num_bits() == 0 || step.num_bits() > bits => "invalid options.add",
        Some(remainder) if step <= remainder || have_common_factor(&step, &remainder)? => {
            "invalid options.rem"
        }
        _ => return Ok(()),
    };
    Err(CodedError::range_error("ERR_OUT_OF_RANGE", problem).into())
}

fn generate(
    bits: i32,
    is_safe: bool,
    step: Option<OwnedBytes>,
    remainder: Option<OwnedBytes>,
) -> Outcome<SecretBuffer> {
    let mut prime = BigNum::new_secure()?;
    prime.generate_prime(bits, is_safe, optional(step)?.as_deref(), optional(remainder)?.as_deref())?;
    Ok(prime.to_vec().into())
}

fn is_prime(candidate: SecretBytes) -> Outcome<bool> {
    let (candidate, scratch) = (number(&candidate)?, BigNumContext::new()?);
    // SAFETY: both are valid, and null asks for no progress reports.
    match unsafe { ffi::BN_check_prime(candidate.as_ptr(), scratch.as_ptr(), ptr::null_mut()) } {
        ..0 => Err(OpensslError::take().into()),
        answer => Ok(answer == 1),
    }
}
