//! The Rust half of `node:crypto` and Web Crypto.
//!
//! `native:crypto` has hashes, key derivation, randomness and secret keys, and is always there.
//! `native:openssl` has the rest, and is empty without the `openssl` feature.

mod algorithms;
mod digest;
mod kdf;
#[cfg(feature = "openssl")]
mod ossl;
mod random;
mod secret;

use coil_core::native::{Exports, JsResult};
use coil_core::resource::Kind;
use subtle::ConstantTimeEq;

use algorithms::Algorithm;
use digest::Digest;
#[cfg(feature = "openssl")]
pub use ossl::{OpensslError, prepare_openssl, private_key_from_pem};
use secret::{Secret, SecretBytes};

/// The version of the OpenSSL that is linked, such as `3.5.0`, if one is. It initialises nothing.
pub fn openssl_version() -> Option<&'static str> {
    #[cfg(feature = "openssl")]
    return ::openssl::version::version().split(' ').nth(1);
    #[cfg(not(feature = "openssl"))]
    None
}

/// The exports of `native:openssl`.
#[cfg_attr(not(feature = "openssl"), allow(unused_variables))]
pub fn define_openssl(exports: &mut Exports<'_>) -> JsResult<()> {
    #[cfg(feature = "openssl")]
    ossl::define(exports)?;
    Ok(())
}

/// The exports of `native:crypto`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    // Otherwise OpenSSL starts only when something needs it.
    #[cfg(feature = "openssl")]
    if ossl::has_flags(exports.context) {
        prepare_openssl(exports.context)?;
    }
    exports.function("hashNames", [], algorithms::names);
    exports.function("describeHash", ["name"], |name: String| {
        Algorithm::find(&name).map(|algorithm| (algorithm.size, algorithm.keyed.is_none(), algorithm.name()))
    });
    exports
        .class("Digest", ["algorithm", "key"], Digest::new)
        .method("update", ["data", "encoding"], Digest::update)
        .method("finish", ["outputLength", "encoding"], Digest::finish)
        .method("copy", [], Digest::copy);
    exports.job(Kind::Hash, "crypto.digest", ["algorithm", "key", "data", "outputLength"], digest::digest);
    exports.job(
        Kind::Pbkdf2,
        "crypto.pbkdf2",
        ["password", "salt", "iterations", "keylen", "digest"],
        kdf::pbkdf2,
    );
    exports.job(Kind::Hkdf, "crypto.hkdf", ["digest", "ikm", "salt", "info", "length"], kdf::hkdf);
    exports.job(Kind::Scrypt, "crypto.scrypt", ["password", "salt", "keylen", "logN", "r", "p"], kdf::scrypt);
    exports.job(Kind::RandomBytes, "crypto.randomBytes", ["size"], random::bytes);
    exports.function("fillRandom", ["buffer"], random::fill_view);
    exports.function("randomBelow", ["range"], random::below);
    exports.function("uuid", ["milliseconds"], random::uuid);
    exports.function("constantTimeEqual", ["buf1", "buf2"], |a: SecretBytes, b: SecretBytes| {
        bool::from(a.ct_eq(&b))
    });
    exports
        .class("Secret", ["key"], Secret::new)
        .getter("byteLength", Secret::byte_length)
        .method("reveal", [], Secret::reveal)
        .method("share", [], Secret::share);
    exports.function("receiveSecret", ["parcel"], Secret::receive);
    exports.job(Kind::RandomBytes, "crypto.generateSecret", ["size"], secret::generate);
    Ok(())
}
