//! The rare hashes that only OpenSSL has. The legacy ones exist once its legacy provider is loaded.

use foreign_types::ForeignType;
use openssl::md::Md;
use openssl::md_ctx::MdCtx;

use super::error::is_yes;
use super::ffi;
use super::keyed::{Mac, derive};
use super::params::Params;
use crate::algorithms::{Algorithm, Hasher, Keyed};

/// The state is lost if a step fails, so that no wrong digest comes of it.
struct Hash(Option<MdCtx>, usize);

impl Hasher for Hash {
    fn absorb(&mut self, data: &[u8]) {
        self.0.take_if(|state| state.digest_update(data).is_err());
    }

    fn finish(self: Box<Self>, _: usize) -> Option<Vec<u8>> {
        let mut digest = vec![0; self.1];
        self.0?.digest_final(&mut digest).ok().map(|_| digest)
    }

    fn duplicate(&self) -> Box<dyn Hasher> {
        let copy = self.0.as_ref().zip(MdCtx::new().ok()).filter(|(state, copy)| {
            // SAFETY: both are valid.
            is_yes(unsafe { ffi::EVP_MD_CTX_copy_ex(copy.as_ptr(), state.as_ptr()) })
        });
        Box::new(Self(copy.map(|(_, copy)| copy), self.1))
    }
}

/// As [`Hash`].
struct Hmac(Option<Mac>, usize);

impl Hasher for Hmac {
    fn absorb(&mut self, data: &[u8]) {
        self.0.take_if(|state| state.update(data).is_err());
    }

    fn finish(self: Box<Self>, _: usize) -> Option<Vec<u8>> {
        let mut digest = vec![0; self.1];
        self.0?.finish(&mut digest).ok().map(|()| digest)
    }

    fn duplicate(&self) -> Box<dyn Hasher> {
        Box::new(Self(self.0.as_ref().and_then(|state| state.duplicate().ok()), self.1))
    }
}

fn start(name: &str) -> Option<MdCtx> {
    let (hash, mut state) = (Md::fetch(None, name, None).ok()?, MdCtx::new().ok()?);
    state.digest_init(&hash).ok().map(|()| state)
}

fn naming(hash: &str) -> Params {
    Params::default().with_text("digest", hash)
}

macro_rules! rare {
    ($size:literal, $name:literal $(, $other:literal)*) => {
        Algorithm {
            names: &[$name $(, $other)*],
            aliases: &[],
            size: $size,
            start: || Box::new(Hash(start($name), $size)),
            keyed: Some(Keyed {
                hmac: |key| Some(Box::new(Hmac(Some(Mac::start("HMAC", key, &naming($name)).ok()?), $size))),
                pbkdf2: |password, salt, rounds, key| {
                    let params = naming($name).with_bytes("pass", password.to_vec()).with_bytes("salt", salt.to_vec());
                    derive("PBKDF2", &params.with_integer("iter", rounds.into()).with_integer("pkcs5", 1), key).ok()
                },
                hkdf: |material, salt, info, key| {
                    let params = naming($name).with_bytes("key", material.to_vec()).with_bytes("salt", salt.to_vec());
                    derive("HKDF", &params.with_bytes("info", info.to_vec()), key).ok()
                },
            }),
        }
    };
}

static RARE: [Algorithm; 5] = [
    rare!(32, "sm3", "RSA-SM3", "sm3WithRSAEncryption"),
    rare!(36, "md5-sha1"),
    rare!(16, "md4", "RSA-MD4", "md4WithRSAEncryption"),
    rare!(16, "mdc2", "RSA-MDC2", "mdc2WithRSA"),
    rare!(64, "whirlpool"),
];

/// Those that `wanted` picks and that OpenSSL can run now. It is started only if one is picked.
pub(crate) fn available(wanted: impl Fn(&Algorithm) -> bool) -> impl Iterator<Item = &'static Algorithm> {
    RARE.iter().filter(move |algorithm| wanted(algorithm) && Md::fetch(None, algorithm.name(), None).is_ok())
}
