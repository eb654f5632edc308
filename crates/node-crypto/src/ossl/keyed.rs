//! OpenSSL's MACs and key derivations, for those that the other crates lack: KMAC, Argon2, and what
//! is built on a rare hash.

use std::ptr::{self, NonNull};

use boa_engine::host::may_allocate;
use coil_core::native::{Exports, OwnedBytes};
use coil_core::resource::Kind;

use super::error::{OpensslError, Outcome, c_name, check};
use super::ffi;
use super::params::Params;
use crate::secret::{SecretBuffer, SecretBytes, out_of_memory};

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.job(Kind::Sign, "crypto.kmac", ["algorithm", "key", "data", "customization", "length"], kmac);
    exports.job(
        Kind::Argon2,
        "crypto.argon2",
        ["algorithm", "message", "nonce", "memory", "tagLength", "params"],
        argon2,
    );
}

/// A MAC that is under way.
pub(super) struct Mac(NonNull<ffi::EVP_MAC_CTX>);

impl Mac {
    fn owning(state: *mut ffi::EVP_MAC_CTX) -> Result<Self, OpensslError> {
        NonNull::new(state).map(Self).ok_or_else(OpensslError::take)
    }

    pub(super) fn start(algorithm: &str, key: &[u8], params: &Params) -> Result<Self, OpensslError> {
        // SAFETY: the state keeps its own reference to the algorithm, and copies the key and the parameters.
        unsafe {
            let algorithm = ffi::EVP_MAC_fetch(ptr::null_mut(), c_name(algorithm).as_ptr(), ptr::null());
            let state = if algorithm.is_null() { ptr::null_mut() } else { ffi::EVP_MAC_CTX_new(algorithm) };
            ffi::EVP_MAC_free(algorithm);
            let mac = Self::owning(state)?;
            check(params.lend(|raw| ffi::EVP_MAC_init(state, key.as_ptr(), key.len(), raw)))?;
            Ok(mac)
        }
    }

    pub(super) fn update(&mut self, data: &[u8]) -> Result<(), OpensslError> {
        // SAFETY: it reads the length given.
        check(unsafe { ffi::EVP_MAC_update(self.0.as_ptr(), data.as_ptr(), data.len()) })
    }

    pub(super) fn finish(self, output: &mut [u8]) -> Result<(), OpensslError> {
        // SAFETY: it writes at most the length given.
        check(unsafe { ffi::EVP_MAC_final(self.0.as_ptr(), output.as_mut_ptr(), &mut 0, output.len()) })
    }

    pub(super) fn duplicate(&self) -> Result<Self, OpensslError> {
        // SAFETY: the state is valid.
        Self::owning(unsafe { ffi::EVP_MAC_CTX_dup(self.0.as_ptr()) })
    }
}

impl Drop for Mac {
    fn drop(&mut self) {
        // SAFETY: this is its one owner.
        unsafe { ffi::EVP_MAC_CTX_free(self.0.as_ptr()) }
    }
}

pub(super) fn derive(algorithm: &str, params: &Params, output: &mut [u8]) -> Result<(), OpensslError> {
    // SAFETY: each object is used only if it is not null, and is freed here. It writes the length given.
    check(unsafe {
        let algorithm = ffi::EVP_KDF_fetch(ptr::null_mut(), c_name(algorithm).as_ptr(), ptr::null());
        let state = if algorithm.is_null() { ptr::null_mut() } else { ffi::EVP_KDF_CTX_new(algorithm) };
        let status = if state.is_null() {
            0
        } else {
            params.lend(|raw| ffi::EVP_KDF_derive(state, output.as_mut_ptr(), output.len(), raw))
        };
        ffi::EVP_KDF_CTX_free(state);
        ffi::EVP_KDF_free(algorithm);
        status
    })
}

fn kmac(
    algorithm: String,
    key: SecretBytes,
    data: OwnedBytes,
    customization: Option<OwnedBytes>,
    length: u32,
) -> Outcome<SecretBuffer> {
    let params = Params::default()
        .with_integer("size", length.into())
        .with_bytes("custom", customization.unwrap_or_default().0);
    let mut mac = Mac::start(&algorithm, &key, &params)?;
    let mut output = SecretBuffer::zeroed(length as usize)?;
    mac.update(&data.0)?;
    mac.finish(&mut output.0)?;
    Ok(output)
}

/// The lanes are filled in turn, on this one thread.
fn argon2(
    algorithm: String,
    password: SecretBytes,
    salt: OwnedBytes,
    kibibytes: u32,
    length: u32,
    params: Params,
) -> Outcome<SecretBuffer> {
    if !may_allocate((kibibytes as usize).saturating_mul(1024)) {
        return Err(out_of_memory().into());
    }
    let params = params
        .with_bytes("pass", password)
        .with_bytes("salt", salt.0)
        .with_integer("memcost", kibibytes.into());
    let mut output = SecretBuffer::zeroed(length as usize)?;
    derive(&algorithm, &params, &mut output.0)?;
    Ok(output)
}
