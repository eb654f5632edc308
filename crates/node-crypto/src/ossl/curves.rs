//! Elliptic curves, by name, and points on them.

use std::ptr;

use coil_core::native::{Buffer, CodedError, OwnedBytes};
use openssl::bn::{BigNum, BigNumContext};
use openssl::ec::{EcGroup, EcGroupRef, EcPoint, EcPointRef, PointConversionForm};
use openssl::nid::Nid;

use super::error::{Outcome, c_name, operation_failed};
use super::ffi;
use super::primes::secret_number;
use crate::secret::SecretBytes;

pub(super) fn names() -> Vec<&'static str> {
    // SAFETY: it fills at most the room given, and says how many there are.
    let curves = unsafe {
        let count = ffi::EC_get_builtin_curves(ptr::null_mut(), 0);
        let mut curves = vec![ffi::BuiltinCurve { nid: 0, comment: ptr::null() }; count];
        ffi::EC_get_builtin_curves(curves.as_mut_ptr(), count);
        curves
    };
    curves.iter().filter_map(|curve| Nid::from_raw(curve.nid).short_name().ok()).collect()
}

fn nid_of(name: &str) -> Nid {
    let name = c_name(name);
    // SAFETY: the name outlives the calls.
    Nid::from_raw(match unsafe { ffi::EC_curve_nist2nid(name.as_ptr()) } {
        // SAFETY: as above.
        0 => unsafe { ffi::OBJ_sn2nid(name.as_ptr()) },
        nid => nid,
    })
}

/// For OpenSSL's name or NIST's.
pub(super) fn group(name: &str) -> Result<EcGroup, CodedError> {
    EcGroup::from_curve_name(nid_of(name))
        .map_err(|_| CodedError::type_error("ERR_CRYPTO_INVALID_CURVE", "Invalid EC curve name"))
}

/// OpenSSL's name, NIST's if there is one, and the bytes in a coordinate and in a private key.
pub(super) fn describe(name: String) -> Outcome<(&'static str, Option<String>, u32, u32)> {
    let (group, nid) = (group(&name)?, nid_of(&name));
    // SAFETY: the result is null or a static string.
    let nist = unsafe { ffi::text_at(ffi::EC_curve_nid2nist(nid.as_raw())) };
    Ok((nid.short_name()?, nist, group.degree().div_ceil(8), group.order_bits().div_ceil(8)))
}

/// `form` is the first byte of an even point: 2, 4 or 6.
pub(super) fn encode_point(group: &EcGroupRef, point: &EcPointRef, form: u8) -> Outcome<Buffer> {
    let form = match form {
        2 => PointConversionForm::COMPRESSED,
        6 => PointConversionForm::HYBRID,
        _ => PointConversionForm::UNCOMPRESSED,
    };
    Ok(Buffer(point.to_bytes(group, form, &mut *BigNumContext::new()?)?))
}

pub(super) fn decode_point(group: &EcGroupRef, bytes: &[u8]) -> Outcome<EcPoint> {
    EcPoint::from_bytes(group, bytes, &mut *BigNumContext::new()?)
        .map_err(|_| operation_failed("Failed to convert Buffer to EC_POINT"))
}

pub(super) fn convert_point(curve: String, point: OwnedBytes, form: u8) -> Outcome<Buffer> {
    let group = group(&curve)?;
    encode_point(&group, &*decode_point(&group, &point.0)?, form)
}

/// A private key, and the point that belongs to it.
pub(super) fn pair_of(group: &EcGroupRef, private: &[u8]) -> Outcome<(BigNum, EcPoint)> {
    let (private, mut order, mut scratch) =
        (secret_number(private)?, BigNum::new()?, BigNumContext::new_secure()?);
    group.order(&mut order, &mut scratch)?;
    if private.num_bits() == 0 || private >= order {
        let message = "Private key is not valid for specified curve.";
        return Err(CodedError::range_error("ERR_CRYPTO_INVALID_KEYTYPE", message).into());
    }
    let mut point = EcPoint::new(group)?;
    point.mul_generator2(group, &private, &mut scratch)?;
    Ok((private, point))
}

pub(super) fn public_point(curve: String, private: SecretBytes) -> Outcome<Buffer> {
    let group = group(&curve)?;
    encode_point(&group, &pair_of(&group, &private)?.1, 4)
}
