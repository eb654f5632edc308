//! What `DiffieHellman` and `ECDH` hold. Their two keys can be set apart, which a key object does not allow.

use std::cell::RefCell;
use std::ffi::c_int;
use std::ptr;
use std::rc::Rc;

use boa_gc::ExternalBytes;
use coil_core::native::{Buffer, CodedError, Context, Exports, IntoError, JsResult, OwnedBytes};
use coil_core::plain_native_value;
use foreign_types::{ForeignType, ForeignTypeRef};
use openssl::bn::{BigNum, BigNumRef};
use openssl::dh::Dh;
use openssl::ec::{EcGroup, EcKey, EcPoint};
use openssl::pkey::Params;

use super::curves::{self, decode_point, encode_point, pair_of};
use super::error::{Failure, OpensslError, Outcome, check, is_yes, operation_failed, own};
use super::ffi;
use super::primes::{number, secret_number};
use crate::secret::{SecretBuffer, SecretBytes};

/// About what OpenSSL holds for a curve and a pair of keys on it.
const BYTES_PER_CURVE: usize = 2048;

/// A group holds about this many numbers of its prime's size.
const NUMBERS_PER_GROUP: usize = 8;

// From `err.h` and `dherr.h`.
const DH_LIBRARY: c_int = 5;
const BAD_GENERATOR: c_int = 101;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("groupPrime", ["name"], group_prime);
    exports.function("generateGroupPrime", ["sizeOrKey", "generator"], generate_group_prime);
    exports
        .class("FieldExchange", ["prime", "generator"], FieldExchange::new)
        .method("problems", [], FieldExchange::problems)
        .method("prime", [], |this: Rc<FieldExchange>| Buffer(this.group.prime_p().to_vec()))
        .method("generator", [], |this: Rc<FieldExchange>| Buffer(this.group.generator().to_vec()))
        .method("generateKeys", [], FieldExchange::generate_keys)
        .method("key", ["isPrivate"], FieldExchange::key)
        .method("setKey", ["isPrivate", "key"], FieldExchange::set_key)
        .method("computeSecret", ["key"], FieldExchange::compute_secret);
    exports
        .class("CurveExchange", ["curve"], CurveExchange::new)
        .method("generateKeys", [], CurveExchange::generate_keys)
        .method("publicKey", ["format"], CurveExchange::public_key)
        .method("privateKey", [], CurveExchange::private_key)
        .method("setPublicKey", ["key"], CurveExchange::set_public_key)
        .method("setPrivateKey", ["key"], CurveExchange::set_private_key)
        .method("computeSecret", ["key"], CurveExchange::compute_secret);
}

/// The groups of RFC 2409 and RFC 3526, whose generator is 2.
fn group_prime(name: String) -> Outcome<Buffer> {
    let prime = match name.to_ascii_lowercase().as_str() {
        "modp1" => BigNum::get_rfc2409_prime_768(),
        "modp2" => BigNum::get_rfc2409_prime_1024(),
        "modp5" => BigNum::get_rfc3526_prime_1536(),
        "modp14" => BigNum::get_rfc3526_prime_2048(),
        "modp15" => BigNum::get_rfc3526_prime_3072(),
        "modp16" => BigNum::get_rfc3526_prime_4096(),
        "modp17" => BigNum::get_rfc3526_prime_6144(),
        "modp18" => BigNum::get_rfc3526_prime_8192(),
        _ => return Err(CodedError::new("ERR_CRYPTO_UNKNOWN_DH_GROUP", "Unknown DH group").into()),
    };
    Ok(Buffer(prime?.to_vec()))
}

fn generate_group_prime(bits: i32, generator: i32) -> Outcome<Buffer> {
    // SAFETY: the group is new, and null asks for no progress reports.
    let group = unsafe {
        let group: Dh<Params> = own(ffi::DH_new())?;
        check(ffi::DH_generate_parameters_ex(group.as_ptr(), bits, generator, ptr::null_mut()))?;
        group
    };
    Ok(Buffer(group.prime_p().to_vec()))
}

struct FieldExchange {
    /// It also holds the keys, once there are any.
    group: Dh<Params>,
    _size: ExternalBytes,
}

plain_native_value!(FieldExchange);

impl FieldExchange {
    fn new(prime: OwnedBytes, generator: OwnedBytes, context: &mut Context) -> JsResult<Rc<Self>> {
        let make = || -> Outcome<_> {
            let generator = number(&generator.0)?;
            if generator.num_bits() < 2 {
                return Err(OpensslError::raised(DH_LIBRARY, BAD_GENERATOR).into());
            }
            Ok(Dh::from_pqg(number(&prime.0)?, None, generator)?)
        };
        let group = make().map_err(|error| error.into_error(context))?;
        Ok(Rc::new(Self { group, _size: ExternalBytes::new(NUMBERS_PER_GROUP * prime.0.len()) }))
    }

    /// The `DH_CHECK_` flags.
    fn problems(self: Rc<Self>) -> i32 {
        let mut problems = 0;
        // SAFETY: the group is valid.
        let has_checked = is_yes(unsafe { ffi::DH_check(self.group.as_ptr(), &mut problems) });
        OpensslError::take();
        // A check that could not run does not vouch for the prime.
        problems | i32::from(!has_checked)
    }

    fn generate_keys(self: Rc<Self>) -> Outcome<()> {
        // SAFETY: the group is valid, and nothing borrows its keys.
        check(unsafe { ffi::DH_generate_key(self.group.as_ptr()) })
            .map_err(|_| operation_failed("Key generation failed"))
    }

    fn key(self: Rc<Self>, is_private: bool) -> Option<SecretBuffer> {
        let (mut public, mut private) = (ptr::null(), ptr::null());
        // SAFETY: each is null, or lives in the group, which does not change meanwhile.
        unsafe {
            ffi::DH_get0_key(self.group.as_ptr(), &mut public, &mut private);
            let key = if is_private { private } else { public };
            (!key.is_null()).then(|| BigNumRef::from_ptr(key.cast_mut()).to_vec().into())
        }
    }

    fn set_key(self: Rc<Self>, is_private: bool, key: SecretBytes) -> Outcome<()> {
        let key = std::mem::ManuallyDrop::new(secret_number(&key)?).as_ptr();
        let (public, private) = if is_private { (ptr::null_mut(), key) } else { (key, ptr::null_mut()) };
        // SAFETY: the group takes the number over, and null keeps the other key.
        Ok(check(unsafe { ffi::DH_set0_key(self.group.as_ptr(), public, private) })?)
    }

    fn check_peer(&self, peer: &BigNumRef) -> Outcome<()> {
        let mut problems = 0;
        // SAFETY: both are valid.
        let has_checked =
            is_yes(unsafe { ffi::DH_check_pub_key(self.group.as_ptr(), peer.as_ptr(), &mut problems) });
        OpensslError::take();
        let (code, message) = match problems {
            0 if has_checked => return Ok(()),
            _ if problems & 1 != 0 => ("ERR_CRYPTO_INVALID_KEYLEN", "Supplied key is too small"),
            _ if problems & 2 != 0 => ("ERR_CRYPTO_INVALID_KEYLEN", "Supplied key is too large"),
            _ => ("ERR_CRYPTO_INVALID_KEYTYPE", "Invalid key type"),
        };
        Err(CodedError::range_error(code, message).into())
    }

    fn compute_secret(self: Rc<Self>, peer: OwnedBytes) -> Outcome<SecretBuffer> {
        let peer = number(&peer.0)?;
        self.check_peer(&peer)?;
        if self.clone().key(true).is_none() {
            let message = "Cannot compute shared secret without a private key";
            return Err(CodedError::new("ERR_CRYPTO_INVALID_STATE", message).into());
        }
        let mut secret = SecretBuffer::from(vec![0; self.group.prime_p().num_bytes() as usize]);
        // SAFETY: it writes as many bytes as the prime has.
        check(unsafe {
            ffi::DH_compute_key_padded(secret.0.as_mut_ptr(), peer.as_ptr(), self.group.as_ptr())
        })?;
        Ok(secret)
    }
}

struct CurveExchange {
    curve: EcGroup,
    private: RefCell<Option<BigNum>>,
    public: RefCell<Option<EcPoint>>,
    _size: ExternalBytes,
}

plain_native_value!(CurveExchange);

impl CurveExchange {
    fn new(curve: String, context: &mut Context) -> JsResult<Rc<Self>> {
        Ok(Rc::new(Self {
            curve: curves::group(&curve).map_err(|error| error.into_error(context))?,
            private: RefCell::default(),
            public: RefCell::default(),
            _size: ExternalBytes::new(BYTES_PER_CURVE),
        }))
    }

    fn generate_keys(self: Rc<Self>) -> Outcome<()> {
        let pair = EcKey::generate(&self.curve)?;
        // A copy of a secure number is secure too.
        self.private.replace(Some(pair.private_key().to_owned()?));
        self.public.replace(Some(pair.public_key().to_owned(&self.curve)?));
        Ok(())
    }

    fn public_key(self: Rc<Self>, form: u8) -> Outcome<Buffer> {
        let point = self.public.borrow();
        encode_point(
            &self.curve,
            point.as_ref().ok_or_else(|| operation_failed("Failed to get ECDH public key"))?,
            form,
        )
    }

    fn private_key(self: Rc<Self>) -> Outcome<SecretBuffer> {
        let bytes = self.private.borrow().as_ref().map(|key| key.to_vec().into());
        bytes.ok_or_else(|| operation_failed("Failed to get ECDH private key"))
    }

    fn set_public_key(self: Rc<Self>, key: OwnedBytes) -> Outcome<()> {
        self.public.replace(Some(decode_point(&self.curve, &key.0)?));
        Ok(())
    }

    fn set_private_key(self: Rc<Self>, key: SecretBytes) -> Outcome<()> {
        let (private, public) = pair_of(&self.curve, &key)?;
        self.private.replace(Some(private));
        self.public.replace(Some(public));
        Ok(())
    }

    fn compute_secret(self: Rc<Self>, peer: OwnedBytes) -> Outcome<SecretBuffer> {
        let (private, public) = (self.private.borrow(), self.public.borrow());
        let pair = private.as_ref().zip(public.as_ref());
        let pair = pair
            .and_then(|(private, public)| EcKey::from_private_components(&self.curve, private, public).ok());
        let pair = pair.filter(|pair| pair.check_key().is_ok());
        let pair =
            pair.ok_or_else(|| CodedError::range_error("ERR_CRYPTO_INVALID_KEYPAIR", "Invalid key pair"))?;
        let peer = decode_point(&self.curve, &peer.0).map_err(|_| {
            Failure::from(CodedError::new(
                "ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY",
                "Public key is not valid for specified curve",
            ))
        })?;
        let mut secret = SecretBuffer::from(vec![0; self.curve.degree().div_ceil(8) as usize]);
        // SAFETY: it writes at most the length given, and the keys are valid.
        let status = unsafe {
            ffi::ECDH_compute_key(
                secret.0.as_mut_ptr().cast(),
                secret.0.len(),
                peer.as_ptr(),
                pair.as_ptr(),
                ptr::null(),
            )
        };
        check(status).map_err(|_| operation_failed("Failed to compute ECDH key"))?;
        Ok(secret)
    }
}
