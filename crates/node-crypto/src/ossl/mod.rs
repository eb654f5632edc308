//! `native:openssl`. Options are checked in JavaScript, and arrive here under OpenSSL's names.

mod asymmetric;
mod bio;
mod cipher;
mod cipher_kind;
mod curves;
mod dh;
mod error;
mod ffi;
pub(crate) mod hashes;
mod key;
mod key_codec;
mod keyed;
mod library;
mod params;
mod primes;
mod signature;
mod spkac;
mod x509;
mod x509_names;

use coil_core::native::{Exports, JsResult};
use coil_core::resource::Kind;

pub use error::OpensslError;
use key::{Key, KeyHandle};
pub use key_codec::private_key_from_pem;
pub(crate) use library::has_flags;
pub use library::prepare_openssl;

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    prepare_openssl(exports.context)?;
    exports.function("secureHeap", [], library::secure_heap);
    exports.function("cipherNames", [], cipher_kind::names);
    exports.function("cipherNameOf", ["nid"], cipher_kind::name_of_nid);
    exports.function("describeCipher", ["name"], cipher_kind::describe);
    exports.function("curveNames", [], curves::names);
    exports.function("describeCurve", ["curve"], curves::describe);
    exports.function("convertPoint", ["curve", "key", "format"], curves::convert_point);
    exports.function("publicPoint", ["curve", "key"], curves::public_point);
    exports.function("readSpkac", ["spkac"], spkac::read);
    define_keys(exports);
    asymmetric::define(exports);
    cipher::define(exports);
    dh::define(exports);
    keyed::define(exports);
    primes::define(exports);
    signature::define(exports);
    x509::define(exports);
    Ok(())
}

fn define_keys(exports: &mut Exports<'_>) {
    exports
        .class("Key", ["algorithm", "parts", "isPrivate"], KeyHandle::from_parts)
        .getter("algorithm", Key::algorithm)
        .getter("bits", Key::bits)
        .method("number", ["name", "width"], Key::number)
        .method("bytes", ["name"], Key::bytes)
        .method("text", ["name"], Key::text)
        .method("integer", ["name"], Key::integer)
        .method("equals", ["other"], Key::equals)
        .method("isValid", ["isPrivate"], Key::validate)
        .method("share", [], Key::share)
        .method("encodePublic", ["type", "isPem"], key_codec::encode_public)
        .method("encodePrivate", ["type", "isPem", "cipher", "passphrase"], key_codec::encode_private);
    exports.function("receiveKey", ["parcel"], Key::receive);
    exports.function("decodeKey", ["key", "type", "passphrase", "needsPrivate"], key_codec::decode);
    exports.job(Kind::KeyPair, "crypto.generateKeyPair", ["algorithm", "params", "domain"], key::generate);
}
