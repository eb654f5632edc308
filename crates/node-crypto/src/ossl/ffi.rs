//! `openssl-sys`, and the functions that it leaves out. All are in OpenSSL 3.0, which a host may link.

use std::ffi::{c_char, c_int, c_long, c_uchar, c_uint, c_ulong, c_void};

pub(super) use openssl_sys::*;

/// Opaque.
pub(super) enum Spkac {}

/// The one field of `NETSCAPE_SPKI` that has no accessor.
#[repr(C)]
pub(super) struct SpkacBody {
    pub(super) public_key: *mut c_void,
    pub(super) challenge: *mut ASN1_STRING,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct BuiltinCurve {
    pub(super) nid: c_int,
    pub(super) comment: *const c_char,
}

type NameVisitor = unsafe extern "C" fn(*const EVP_CIPHER, *const c_char, *const c_char, *mut c_void);

unsafe extern "C" {
    pub(super) fn BN_check_prime(number: *const BIGNUM, scratch: *mut BN_CTX, progress: *mut c_void)
    -> c_int;
    pub(super) fn CRYPTO_secure_malloc_init(size: usize, smallest: usize) -> c_int;
    pub(super) fn CRYPTO_secure_malloc_initialized() -> c_int;
    pub(super) fn CRYPTO_secure_used() -> usize;
    pub(super) fn CRYPTO_secure_clear_free(
        memory: *mut c_void,
        size: usize,
        file: *const c_char,
        line: c_int,
    );
    pub(super) fn BIO_s_secmem() -> *const BIO_METHOD;
    pub(super) fn DH_check_pub_key(group: *const DH, key: *const BIGNUM, problems: *mut c_int) -> c_int;
    pub(super) fn DH_compute_key_padded(secret: *mut c_uchar, peer: *const BIGNUM, own: *mut DH) -> c_int;
    pub(super) fn ECDH_compute_key(
        secret: *mut c_void,
        room: usize,
        peer: *const EC_POINT,
        own: *const EC_KEY,
        derive: *const c_void,
    ) -> c_int;
    pub(super) fn EC_curve_nid2nist(nid: c_int) -> *const c_char;
    pub(super) fn EC_curve_nist2nid(name: *const c_char) -> c_int;
    pub(super) fn EC_get_builtin_curves(curves: *mut BuiltinCurve, room: usize) -> usize;
    pub(super) fn ERR_error_string_n(code: c_ulong, text: *mut c_char, room: usize);
    pub(super) fn EVP_CIPHER_do_all_sorted(visit: NameVisitor, state: *mut c_void);
    pub(super) fn EVP_CIPHER_get_mode(cipher: *const EVP_CIPHER) -> c_int;
    pub(super) fn EVP_CipherFinal_ex(
        state: *mut EVP_CIPHER_CTX,
        output: *mut c_uchar,
        written: *mut c_int,
    ) -> c_int;
    pub(super) fn EVP_DigestSignInit_ex(
        state: *mut EVP_MD_CTX,
        operation: *mut *mut EVP_PKEY_CTX,
        digest: *const c_char,
        library: *mut OSSL_LIB_CTX,
        properties: *const c_char,
        key: *mut EVP_PKEY,
        params: *const OSSL_PARAM,
    ) -> c_int;
    pub(super) fn EVP_DigestVerifyInit_ex(
        state: *mut EVP_MD_CTX,
        operation: *mut *mut EVP_PKEY_CTX,
        digest: *const c_char,
        library: *mut OSSL_LIB_CTX,
        properties: *const c_char,
        key: *mut EVP_PKEY,
        params: *const OSSL_PARAM,
    ) -> c_int;
    pub(super) fn EVP_PKEY_CTX_settable_params(operation: *const EVP_PKEY_CTX) -> *const OSSL_PARAM;
    pub(super) fn EVP_PKEY_get0_type_name(key: *const EVP_PKEY) -> *const c_char;
    pub(super) fn GENERAL_NAME_get0_otherName(
        name: *const GENERAL_NAME,
        kind: *mut *mut ASN1_OBJECT,
        value: *mut *mut ASN1_TYPE,
    ) -> c_int;
    pub(super) fn NETSCAPE_SPKI_b64_decode(text: *const c_char, length: c_int) -> *mut Spkac;
    pub(super) fn NETSCAPE_SPKI_free(request: *mut Spkac);
    pub(super) fn NETSCAPE_SPKI_get_pubkey(request: *mut Spkac) -> *mut EVP_PKEY;
    pub(super) fn NETSCAPE_SPKI_verify(request: *mut Spkac, key: *mut EVP_PKEY) -> c_int;
    pub(super) fn PEM_bytes_read_bio_secmem(
        der: *mut *mut c_uchar,
        length: *mut c_long,
        found_label: *mut *mut c_char,
        label: *const c_char,
        source: *mut BIO,
        ask: pem_password_cb,
        state: *mut c_void,
    ) -> c_int;
    pub(super) fn PEM_read_bio_X509_AUX(
        source: *mut BIO,
        reuse: *mut *mut X509,
        ask: pem_password_cb,
        state: *mut c_void,
    ) -> *mut X509;
    pub(super) fn PEM_write_bio_PrivateKey_traditional(
        sink: *mut BIO,
        key: *const EVP_PKEY,
        cipher: *const EVP_CIPHER,
        passphrase: *const c_uchar,
        length: c_int,
        ask: pem_password_cb,
        state: *mut c_void,
    ) -> c_int;
    pub(super) fn X509_NAME_print_ex(
        sink: *mut BIO,
        name: *const X509_NAME,
        indent: c_int,
        flags: c_ulong,
    ) -> c_int;
    pub(super) fn X509_check_ca(certificate: *mut X509) -> c_int;
    pub(super) fn X509_check_private_key(certificate: *const X509, key: *const EVP_PKEY) -> c_int;
    pub(super) fn d2i_PrivateKey(
        kind: c_int,
        reuse: *mut *mut EVP_PKEY,
        der: *mut *const c_uchar,
        length: c_long,
    ) -> *mut EVP_PKEY;
    pub(super) fn d2i_PublicKey(
        kind: c_int,
        reuse: *mut *mut EVP_PKEY,
        der: *mut *const c_uchar,
        length: c_long,
    ) -> *mut EVP_PKEY;
    pub(super) fn d2i_X509_SIG(
        reuse: *mut *mut c_void,
        der: *mut *const c_uchar,
        length: c_long,
    ) -> *mut c_void;
    pub(super) fn X509_SIG_free(envelope: *mut c_void);
}

/// The layout of `OSSL_PARAM`, whose fields `openssl-sys` keeps private.
#[repr(C)]
pub(super) struct Param {
    pub(super) name: *const c_char,
    pub(super) kind: c_uint,
    pub(super) data: *const u8,
    pub(super) size: usize,
    pub(super) returned_size: usize,
}

/// The text of a string that OpenSSL owns.
///
/// # Safety
/// `text` is null, or ends with a zero byte.
pub(super) unsafe fn text_at(text: *const c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { std::ffi::CStr::from_ptr(text) }.to_string_lossy().into_owned())
}
