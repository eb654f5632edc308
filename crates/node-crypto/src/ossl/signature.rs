//! Making and checking signatures.

use std::ptr;

use coil_core::native::{Buffer, Exports, OwnedBytes};
use coil_core::resource::Kind;
use foreign_types::ForeignType;
use openssl::bn::BigNum;
use openssl::ecdsa::EcdsaSig;
use openssl::md_ctx::MdCtx;
use openssl::pkey_ctx::PkeyCtx;

use super::error::{Outcome, c_name, check, is_yes};
use super::ffi;
use super::key::Key;
use super::params::Params;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.job(Kind::Sign, "crypto.sign", ["key", "algorithm", "data", "params", "width"], sign);
    exports.job(
        Kind::Sign,
        "crypto.verify",
        ["key", "algorithm", "data", "params", "width", "signature"],
        verify,
    );
    exports.function("signDigest", ["key", "digest", "params", "width"], sign_digest);
    exports.function("verifyDigest", ["key", "digest", "params", "width", "signature"], verify_digest);
}

/// The bytes in each of the two numbers of a DSA or ECDSA signature, if it is in the form of IEEE P1363.
type Width = Option<u16>;

fn in_form(der: Vec<u8>, width: Width) -> Outcome<Buffer> {
    let Some(width) = width else { return Ok(Buffer(der)) };
    let pair = EcdsaSig::from_der(&der)?;
    Ok(Buffer([pair.r().to_vec_padded(width.into())?, pair.s().to_vec_padded(width.into())?].concat()))
}

/// `None` if it has the wrong length.
fn from_form(signature: Vec<u8>, width: Width) -> Outcome<Option<Vec<u8>>> {
    let Some(width) = width.map(usize::from) else { return Ok(Some(signature)) };
    if signature.len() != 2 * width {
        return Ok(None);
    }
    let (r, s) = signature.split_at(width);
    Ok(Some(EcdsaSig::from_private_components(BigNum::from_slice(r)?, BigNum::from_slice(s)?)?.to_der()?))
}

fn begin(key: &Key, hash: Option<String>, params: &Params, signs: bool) -> Outcome<MdCtx> {
    let (state, hash) = (MdCtx::new()?, hash.as_deref().map(c_name));
    let hash = hash.as_ref().map_or(ptr::null(), |name| name.as_ptr());
    let init = if signs { ffi::EVP_DigestSignInit_ex } else { ffi::EVP_DigestVerifyInit_ex };
    let mut operation = ptr::null_mut();
    // SAFETY: everything outlives the calls, and `operation` belongs to `state`.
    unsafe {
        check(init(
            state.as_ptr(),
            &mut operation,
            hash,
            ptr::null_mut(),
            ptr::null(),
            key.as_ptr(),
            ptr::null(),
        ))?;
        params.apply(operation)?;
    }
    Ok(state)
}

fn sign(key: Key, hash: Option<String>, data: OwnedBytes, params: Params, width: Width) -> Outcome<Buffer> {
    let mut signature = Vec::new();
    begin(&key, hash, &params, true)?.digest_sign_to_vec(&data.0, &mut signature)?;
    in_form(signature, width)
}

fn verify(
    key: Key,
    hash: Option<String>,
    data: OwnedBytes,
    params: Params,
    width: Width,
    signature: OwnedBytes,
) -> Outcome<bool> {
    let state = begin(&key, hash, &params, false)?;
    let Some(signature) = from_form(signature.0, width)? else { return Ok(false) };
    // SAFETY: it reads the lengths given.
    Ok(is_yes(unsafe {
        ffi::EVP_DigestVerify(
            state.as_ptr(),
            signature.as_ptr(),
            signature.len(),
            data.0.as_ptr(),
            data.0.len(),
        )
    }))
}

/// For data that has been hashed already. `params` name the hash.
fn sign_digest(key: Key, digest: OwnedBytes, params: Params, width: Width) -> Outcome<Buffer> {
    let (mut operation, mut signature) = (PkeyCtx::new(&key.0)?, Vec::new());
    operation.sign_init()?;
    // SAFETY: the operation is valid.
    unsafe { params.apply(operation.as_ptr()) }?;
    operation.sign_to_vec(&digest.0, &mut signature)?;
    in_form(signature, width)
}

fn verify_digest(
    key: Key,
    digest: OwnedBytes,
    params: Params,
    width: Width,
    signature: OwnedBytes,
) -> Outcome<bool> {
    let mut operation = PkeyCtx::new(&key.0)?;
    operation.verify_init()?;
    // SAFETY: the operation is valid.
    unsafe { params.apply(operation.as_ptr()) }?;
    let Some(signature) = from_form(signature.0, width)? else { return Ok(false) };
    // SAFETY: it reads the lengths given.
    Ok(is_yes(unsafe {
        ffi::EVP_PKEY_verify(
            operation.as_ptr(),
            signature.as_ptr(),
            signature.len(),
            digest.0.as_ptr(),
            digest.0.len(),
        )
    }))
}
