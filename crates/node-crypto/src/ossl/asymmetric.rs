//! Keeping secrets with public keys: RSA encryption, key agreement and key encapsulation.

use std::ffi::c_int;
use std::ptr;

use coil_core::native::{Buffer, Exports, OwnedBytes};
use coil_core::resource::Kind;
use foreign_types::ForeignType;
use openssl::pkey::{Id, Private};
use openssl::pkey_ctx::PkeyCtx;

use super::error::{OpensslError, Outcome, check, operation_failed};
use super::ffi;
use super::key::Key;
use super::params::Params;
use crate::secret::{SecretBuffer, SecretBytes};

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.job(
        Kind::Cipher,
        "crypto.rsaCipher",
        ["key", "encrypts", "isPrivate", "buffer", "params"],
        rsa_cipher,
    );
    exports.job(Kind::DeriveBits, "crypto.diffieHellman", ["privateKey", "publicKey"], agree);
    exports.job(Kind::DeriveBits, "crypto.encapsulate", ["key"], encapsulate);
    exports.job(Kind::DeriveBits, "crypto.decapsulate", ["key", "ciphertext"], decapsulate);
}

/// Calls `write` with no output to learn the size, and then with room for it.
fn sized(mut write: impl FnMut(*mut u8, &mut usize) -> c_int) -> Result<SecretBuffer, OpensslError> {
    let mut length = 0;
    check(write(ptr::null_mut(), &mut length))?;
    let mut output = SecretBuffer::from(vec![0; length]);
    check(write(output.0.as_mut_ptr(), &mut length))?;
    output.0.truncate(length);
    Ok(output)
}

fn rsa_cipher(
    key: Key,
    encrypts: bool,
    is_private: bool,
    data: SecretBytes,
    params: Params,
) -> Outcome<SecretBuffer> {
    type Init = unsafe extern "C" fn(*mut ffi::EVP_PKEY_CTX) -> c_int;
    type Apply = unsafe extern "C" fn(*mut ffi::EVP_PKEY_CTX, *mut u8, *mut usize, *const u8, usize) -> c_int;
    let (init, apply): (Init, Apply) = match (encrypts, is_private) {
        (true, false) => (ffi::EVP_PKEY_encrypt_init, ffi::EVP_PKEY_encrypt),
        (false, true) => (ffi::EVP_PKEY_decrypt_init, ffi::EVP_PKEY_decrypt),
        (true, true) => (ffi::EVP_PKEY_sign_init, ffi::EVP_PKEY_sign),
        (false, false) => (ffi::EVP_PKEY_verify_recover_init, ffi::EVP_PKEY_verify_recover),
    };
    let operation = PkeyCtx::new(&key.0)?;
    // SAFETY: the operation is valid, and `sized` gives the room that it asks for.
    unsafe {
        check(init(operation.as_ptr()))?;
        params.apply(operation.as_ptr())?;
        Ok(sized(|output, length| apply(operation.as_ptr(), output, length, data.as_ptr(), data.len()))?)
    }
}

fn agree(own: Key, peer: Key) -> Outcome<SecretBuffer> {
    let mut operation = PkeyCtx::new(&own.0)?;
    operation.derive_init()?;
    operation.derive_set_peer(&peer.0)?;
    // A DH secret keeps its leading zeros, as the others do.
    let params =
        if own.0.id() == Id::DH { Params::default().with_integer("pad", 1) } else { Params::default() };
    // SAFETY: the operation is valid, and `sized` gives the room that it asks for.
    unsafe {
        params.apply(operation.as_ptr())?;
        Ok(sized(|output, length| ffi::EVP_PKEY_derive(operation.as_ptr(), output, length))?)
    }
}

type KemInit = unsafe extern "C" fn(*mut ffi::EVP_PKEY_CTX, *const ffi::OSSL_PARAM) -> c_int;

fn begin_kem(key: &Key, init: KemInit) -> Result<PkeyCtx<Private>, OpensslError> {
    let operation = PkeyCtx::new(&key.0)?;
    let scheme = match key.0.id() {
        Id::RSA => Params::default().with_text("operation", "RSASVE"),
        Id::EC | Id::X25519 | Id::X448 => Params::default().with_text("operation", "DHKEM"),
        _ => Params::default(),
    };
    // SAFETY: both outlive the call.
    check(scheme.lend(|raw| unsafe { init(operation.as_ptr(), raw) }))?;
    Ok(operation)
}

/// A new secret, and the ciphertext that carries it.
fn encapsulate(key: Key) -> Outcome<(SecretBuffer, Buffer)> {
    let operation = begin_kem(&key, ffi::EVP_PKEY_encapsulate_init)
        .map_err(|_| operation_failed("Failed to initialize encapsulation"))?;
    let (mut sealed, mut sealed_length) = (Vec::new(), 0);
    let secret = sized(|secret, length| {
        sealed.resize(sealed_length, 0);
        let target = if secret.is_null() { ptr::null_mut() } else { sealed.as_mut_ptr() };
        // SAFETY: the first call gives both sizes, and the second has room for both.
        unsafe { ffi::EVP_PKEY_encapsulate(operation.as_ptr(), target, &mut sealed_length, secret, length) }
    });
    sealed.truncate(sealed_length);
    Ok((secret.map_err(|_| operation_failed("Failed to perform encapsulation"))?, Buffer(sealed)))
}

fn decapsulate(key: Key, OwnedBytes(sealed): OwnedBytes) -> Outcome<SecretBuffer> {
    let operation = begin_kem(&key, ffi::EVP_PKEY_decapsulate_init)
        .map_err(|_| operation_failed("Failed to initialize decapsulation"))?;
    // SAFETY: the operation is valid, and `sized` gives the room that it asks for.
    sized(|secret, length| unsafe {
        ffi::EVP_PKEY_decapsulate(operation.as_ptr(), secret, length, sealed.as_ptr(), sealed.len())
    })
    .map_err(|_| operation_failed("Failed to perform decapsulation"))
}
