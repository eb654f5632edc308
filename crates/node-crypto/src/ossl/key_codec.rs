//! Keys to and from PEM and DER.

use std::ffi::{CStr, c_char, c_int, c_long, c_void};
use std::ptr;

use coil_core::native::{CodedError, Context, FromArg, JsResult, JsValue, invalid_arg_value};
use foreign_types::{ForeignType, ForeignTypeRef};
use openssl::pkey::{PKey, Private};
use openssl::x509::X509;

use super::bio::{Bio, written_by};
use super::cipher_kind::CipherKind;
use super::error::{OpensslError, Outcome, int_length, own};
use super::ffi;
use super::key::Key;
use crate::secret::{SecretBuffer, SecretBytes};

/// Node's `type`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Structure {
    Pkcs1,
    Pkcs8,
    Sec1,
    Spki,
}

impl FromArg for Structure {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        match String::from_arg(value, name, context)?.as_str() {
            "pkcs1" => Ok(Self::Pkcs1),
            "pkcs8" => Ok(Self::Pkcs8),
            "sec1" => Ok(Self::Sec1),
            "spki" => Ok(Self::Spki),
            _ => Err(invalid_arg_value(name, value, "is invalid", context)),
        }
    }
}

/// Answers with the `Option<&[u8]>` at `state`. With no callback, OpenSSL would ask at the terminal.
unsafe extern "C" fn give_passphrase(
    target: *mut c_char,
    room: c_int,
    _: c_int,
    state: *mut c_void,
) -> c_int {
    // SAFETY: every caller in this crate passes that type, or null.
    let passphrase = unsafe { state.cast::<Option<&[u8]>>().as_ref() }.copied().flatten();
    let Some(passphrase) = passphrase.filter(|bytes| bytes.len() <= room.max(0) as usize) else { return -1 };
    // SAFETY: it fits in the room that OpenSSL gave.
    unsafe { ptr::copy_nonoverlapping(passphrase.as_ptr(), target.cast(), passphrase.len()) };
    passphrase.len() as c_int
}

pub(super) const ASK_PASSPHRASE: ffi::pem_password_cb = Some(give_passphrase);

/// Reads the first private key in `pem`, of any kind, encrypted or not. It never prompts.
pub fn private_key_from_pem(
    pem: &[u8],
    mut passphrase: Option<&[u8]>,
) -> Result<PKey<Private>, OpensslError> {
    let source = Bio::reading(pem)?;
    let state = (&raw mut passphrase).cast();
    // SAFETY: the source and the passphrase outlive the call, and the key is new.
    unsafe { own(ffi::PEM_read_bio_PrivateKey(source.as_ptr(), ptr::null_mut(), ASK_PASSPHRASE, state)) }
}

fn public_from_der(der: &[u8], structure: Structure) -> Result<Key, OpensslError> {
    let (mut start, length) = (der.as_ptr(), der.len() as c_long);
    // SAFETY: each reads at most `length` bytes, and gives a new key.
    unsafe {
        Key::own(match structure {
            Structure::Pkcs1 => ffi::d2i_PublicKey(ffi::EVP_PKEY_RSA, ptr::null_mut(), &mut start, length),
            _ => ffi::d2i_PUBKEY(ptr::null_mut(), &mut start, length),
        })
    }
}

fn public_from_certificate(der: &[u8]) -> Result<Key, OpensslError> {
    // SAFETY: it reads at most the length given, and both results are new.
    unsafe {
        let certificate: X509 = own(ffi::d2i_X509(ptr::null_mut(), &mut der.as_ptr(), der.len() as c_long))?;
        Key::own(ffi::X509_get_pubkey(certificate.as_ptr()))
    }
}

/// The contents of the first block with this label.
fn pem_block(pem: &[u8], label: &CStr) -> Option<Vec<u8>> {
    let source = Bio::reading(pem).ok()?;
    let (mut der, mut length) = (ptr::null_mut(), 0);
    // SAFETY: on success `der` is `length` new bytes, which are copied and then freed.
    unsafe {
        let (label, none) = (label.as_ptr(), ptr::null_mut());
        if ffi::PEM_bytes_read_bio_secmem(
            &mut der,
            &mut length,
            ptr::null_mut(),
            label,
            source.as_ptr(),
            ASK_PASSPHRASE,
            none,
        ) != 1
        {
            OpensslError::take();
            return None;
        }
        let contents =
            if length > 0 { std::slice::from_raw_parts(der, length as usize).to_vec() } else { Vec::new() };
        ffi::CRYPTO_secure_clear_free(der.cast(), length as usize, c"".as_ptr(), 0);
        Some(contents)
    }
}

/// `None` if `pem` has neither a public key nor a certificate.
fn public_from_pem(pem: &[u8]) -> Option<Result<Key, OpensslError>> {
    (pem_block(pem, c"PUBLIC KEY").map(|der| public_from_der(&der, Structure::Spki)))
        .or_else(|| pem_block(pem, c"RSA PUBLIC KEY").map(|der| public_from_der(&der, Structure::Pkcs1)))
        .or_else(|| pem_block(pem, c"CERTIFICATE").map(|der| public_from_certificate(&der)))
}

fn is_encrypted_pkcs8(der: &[u8]) -> bool {
    // SAFETY: it reads at most the length given, and what it makes is freed at once.
    let envelope = unsafe {
        let envelope = ffi::d2i_X509_SIG(ptr::null_mut(), &mut der.as_ptr(), der.len() as c_long);
        ffi::X509_SIG_free(envelope);
        envelope
    };
    OpensslError::take();
    !envelope.is_null()
}

fn private_from_pkcs8(der: &[u8], mut passphrase: Option<&[u8]>) -> Outcome<Key> {
    if !is_encrypted_pkcs8(der) {
        // SAFETY: it reads at most the length given. The description is freed here, and the key is new.
        return unsafe {
            let description =
                ffi::d2i_PKCS8_PRIV_KEY_INFO(ptr::null_mut(), &mut der.as_ptr(), der.len() as c_long);
            let key = if description.is_null() { ptr::null_mut() } else { ffi::EVP_PKCS82PKEY(description) };
            ffi::PKCS8_PRIV_KEY_INFO_free(description);
            Ok(Key::own(key)?)
        };
    }
    if passphrase.is_none() {
        return Err(CodedError::type_error(
            "ERR_MISSING_PASSPHRASE",
            "Passphrase required for encrypted key",
        )
        .into());
    }
    let (source, state) = (Bio::reading(der)?, (&raw mut passphrase).cast());
    // SAFETY: the source and the passphrase outlive the call, and the key is new.
    Ok(unsafe {
        Key::own(ffi::d2i_PKCS8PrivateKey_bio(source.as_ptr(), ptr::null_mut(), ASK_PASSPHRASE, state))
    }?)
}

fn private_from_der(der: &[u8], structure: Structure, passphrase: Option<&[u8]>) -> Outcome<Key> {
    let kind = match structure {
        Structure::Pkcs1 => ffi::EVP_PKEY_RSA,
        Structure::Sec1 => ffi::EVP_PKEY_EC,
        Structure::Pkcs8 | Structure::Spki => return private_from_pkcs8(der, passphrase),
    };
    // SAFETY: it reads at most the length given, and the key is new.
    Ok(unsafe {
        Key::own(ffi::d2i_PrivateKey(kind, ptr::null_mut(), &mut der.as_ptr(), der.len() as c_long))
    }?)
}

/// The data is DER if it has a `structure`, and otherwise PEM. A private key serves where a public one is wanted.
pub(super) fn decode(
    data: SecretBytes,
    structure: Option<Structure>,
    passphrase: Option<SecretBytes>,
    needs_private: bool,
) -> Outcome<Key> {
    int_length(&data, "keyData")?;
    let public = match structure {
        _ if needs_private => None,
        None => public_from_pem(&data),
        Some(Structure::Spki) => Some(public_from_der(&data, Structure::Spki)),
        Some(Structure::Pkcs1) => public_from_der(&data, Structure::Pkcs1).ok().map(Ok),
        Some(Structure::Pkcs8 | Structure::Sec1) => None,
    };
    let key = match (public, structure) {
        (Some(key), _) => key?,
        (None, Some(structure)) => private_from_der(&data, structure, passphrase.as_deref())?,
        (None, None) => Key(private_key_from_pem(&data, passphrase.as_deref())?),
    };
    // Decoders that were tried in vain leave their complaints.
    OpensslError::take();
    Ok(key)
}

pub(super) fn encode_public(key: Key, structure: Structure, is_pem: bool) -> Outcome<SecretBuffer> {
    let encoded = match (structure, is_pem) {
        (Structure::Pkcs1, true) => key.0.rsa()?.public_key_to_pem_pkcs1()?,
        (Structure::Pkcs1, false) => key.0.rsa()?.public_key_to_der_pkcs1()?,
        (_, true) => key.0.public_key_to_pem()?,
        (_, false) => key.0.public_key_to_der()?,
    };
    Ok(encoded.into())
}

pub(super) fn encode_private(
    key: Key,
    structure: Structure,
    is_pem: bool,
    cipher: Option<String>,
    passphrase: Option<SecretBytes>,
) -> Outcome<SecretBuffer> {
    let cipher = cipher.map(|name| CipherKind::find(&name)).transpose()?;
    let cipher = cipher.as_ref().map_or(ptr::null(), |kind| kind.cipher().as_ptr().cast_const());
    let passphrase = passphrase.as_deref().unwrap_or_default();
    let length = int_length(passphrase, "passphrase")?;
    // OpenSSL would prompt for a null passphrase, but takes an empty one as it is.
    let start = if cipher.is_null() { ptr::null() } else { passphrase.as_ptr() };
    let (key, none) = (key.as_ptr(), ptr::null_mut());
    // SAFETY: the key, the cipher and the passphrase outlive the call, which changes none of them.
    let encoded = written_by(|sink| unsafe {
        match (structure == Structure::Pkcs8, is_pem) {
            (true, true) => {
                ffi::PEM_write_bio_PKCS8PrivateKey(sink, key, cipher, start.cast(), length, None, none)
            }
            (true, false) => {
                ffi::i2d_PKCS8PrivateKey_bio(sink, key, cipher, start.cast(), length, None, none)
            }
            (false, true) => {
                ffi::PEM_write_bio_PrivateKey_traditional(sink, key, cipher, start, length, None, none)
            }
            (false, false) => ffi::i2d_PrivateKey_bio(sink, key),
        }
    });
    Ok(encoded.map_err(|error| error.or_else_say("Failed to encode private key"))?.into())
}
