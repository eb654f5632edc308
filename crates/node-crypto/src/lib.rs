//! `native:crypto`: hashes, key derivation and randomness.

mod algorithms;
mod digest;
mod kdf;
mod random;

use coil_core::native::{Exports, JsResult, OwnedBytes};
use coil_core::resource::Kind;
use subtle::ConstantTimeEq;

use algorithms::Algorithm;
use digest::Digest;

/// The exports of `native:crypto`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("hashNames", [], algorithms::names);
    exports.function("describeHash", ["name"], |name: String| {
        Algorithm::find(&name).map(|algorithm| (algorithm.size, algorithm.keyed.is_none()))
    });
    exports
        .class("Digest", ["algorithm", "key"], Digest::new)
        .method("update", ["data", "encoding"], Digest::update)
        .method("finish", ["outputLength", "encoding"], Digest::finish)
        .method("copy", [], Digest::copy);
    exports.job(Kind::Hash, "crypto.digest", ["algorithm", "key", "data"], digest::digest);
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
    exports.function("constantTimeEqual", ["buf1", "buf2"], |a: OwnedBytes, b: OwnedBytes| {
        bool::from(a.0.ct_eq(&b.0))
    });
    Ok(())
}
