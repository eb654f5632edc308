//! Key derivation.

use boa_engine::host::may_allocate;
use coil_core::native::{CodedError, OwnedBytes};

use super::algorithms::Algorithm;
use super::secret::{SecretBuffer, SecretBytes};

fn derive(length: u32, fill: impl FnOnce(&mut [u8]) -> Option<()>) -> Result<SecretBuffer, CodedError> {
    let mut key = SecretBuffer::zeroed(length as usize)?;
    if length > 0 && fill(&mut key.0).is_none() {
        return Err(CodedError::new("ERR_CRYPTO_OPERATION_FAILED", "Deriving bits failed"));
    }
    Ok(key)
}

pub(super) fn pbkdf2(
    password: SecretBytes,
    salt: OwnedBytes,
    rounds: u32,
    length: u32,
    hash: &'static Algorithm,
) -> Result<SecretBuffer, CodedError> {
    derive(length, |key| (hash.keyed.as_ref()?.pbkdf2)(&password, &salt.0, rounds, key))
}

pub(super) fn hkdf(
    hash: &'static Algorithm,
    material: SecretBytes,
    salt: OwnedBytes,
    info: OwnedBytes,
    length: u32,
) -> Result<SecretBuffer, CodedError> {
    derive(length, |key| (hash.keyed.as_ref()?.hkdf)(&material, &salt.0, &info.0, key))
}

pub(super) fn scrypt(
    password: SecretBytes,
    salt: OwnedBytes,
    length: u32,
    log_n: u8,
    r: u32,
    p: u32,
) -> Result<SecretBuffer, CodedError> {
    derive(length, |key| {
        r.checked_mul(p)?;
        let params = scrypt::Params::new(log_n, r, p).ok()?;
        // The crate aborts if its tables cannot be allocated, and `maxmem` may allow any size.
        let tables = (params.n() + u64::from(p)).checked_mul(128 * u64::from(r))?;
        let tables = usize::try_from(tables).ok().filter(|bytes| may_allocate(*bytes))?;
        let mut probe = Vec::<u8>::new();
        std::hint::black_box(&mut probe).try_reserve_exact(tables).ok()?;
        drop(std::hint::black_box(probe));
        scrypt::scrypt(&password, &salt.0, &params, key).ok()
    })
}
