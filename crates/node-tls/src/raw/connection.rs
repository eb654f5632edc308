//! Settings and facts of an `SSL`.

use std::ffi::{CStr, c_int, c_long};
use std::ptr::{null, null_mut};

use foreign_types::ForeignTypeRef;
use openssl::error::ErrorStack;
use openssl::nid::Nid;
use openssl::ssl::{SslCipherRef, SslContextRef, SslRef, SslSessionRef, SslStream, StatusType};

use super::{bytes_at, check, ffi};

pub(crate) fn ssl_mut<S>(stream: &mut SslStream<S>) -> &mut SslRef {
    // SAFETY: the stream owns it, and is borrowed exclusively for as long.
    unsafe { SslRef::from_ptr_mut(stream.ssl().as_ptr()) }
}

/// Appends a record's data to `plain`.
pub(crate) fn read_record<S: std::io::Read + std::io::Write>(
    stream: &mut SslStream<S>,
    plain: &mut Vec<u8>,
) -> Result<(), openssl::ssl::Error> {
    let count = stream.ssl_read_uninit(plain.spare_capacity_mut())?;
    // SAFETY: OpenSSL has written that many bytes of the spare capacity.
    unsafe { plain.set_len(plain.len() + count) };
    Ok(())
}

/// Takes the certificates, keys and trust of `source`. Versions, ciphers and the like stay, which
/// `SSL_set_SSL_CTX` does not promise.
pub(crate) fn adopt_identity(ssl: &mut SslRef, source: &SslContextRef) -> Result<(), ErrorStack> {
    let (ssl, source) = (ssl.as_ptr(), source.as_ptr());
    // SAFETY: both are live and on this thread. The connection takes its own reference to everything but
    // the list of names, which is a copy for it.
    unsafe {
        let select =
            |which| ffi::SSL_CTX_ctrl(source, ffi::SSL_CTRL_SET_CURRENT_CERT, which, null_mut()) == 1;
        let mut has_more = select(ffi::SSL_CERT_SET_FIRST);
        if has_more {
            ffi::SSL_certs_clear(ssl);
        }
        while has_more {
            let mut chain: *mut ffi::stack_st_X509 = null_mut();
            check(ffi::SSL_CTX_ctrl(source, ffi::SSL_CTRL_GET_CHAIN_CERTS, 0, (&raw mut chain).cast()))?;
            check(ffi::SSL_use_certificate(ssl, ffi::SSL_CTX_get0_certificate(source)))?;
            check(ffi::SSL_use_PrivateKey(ssl, ffi::SSL_CTX_get0_privatekey(source)))?;
            check(ffi::SSL_ctrl(ssl, ffi::SSL_CTRL_CHAIN, 1, chain.cast()))?;
            has_more = select(ffi::SSL_CERT_SET_NEXT);
        }
        for command in [ffi::SSL_CTRL_SET_VERIFY_CERT_STORE, ffi::SSL_CTRL_SET_CHAIN_CERT_STORE] {
            check(ffi::SSL_ctrl(ssl, command, 1, ffi::SSL_CTX_get_cert_store(source).cast()))?;
        }
        ffi::SSL_set_client_CA_list(ssl, ffi::SSL_dup_CA_list(ffi::SSL_CTX_get_client_CA_list(source)));
    }
    Ok(())
}

/// Has a client offer `session`.
pub(crate) fn offer_session(ssl: &mut SslRef, session: &SslSessionRef) -> Result<(), ErrorStack> {
    // SAFETY: sessions here are decoded from bytes, and no context has a cache that could hold one.
    unsafe { ssl.set_session(session) }
}

pub(crate) fn renegotiate(ssl: &mut SslRef) -> Result<(), ErrorStack> {
    // SAFETY: it sets flags of a live connection.
    check(unsafe { ffi::SSL_renegotiate(ssl.as_ptr()) })
}

pub(crate) fn set_max_send_fragment(ssl: &mut SslRef, size: i32) -> bool {
    // SAFETY: it checks and sets a number of a live connection.
    unsafe { ffi::SSL_ctrl(ssl.as_ptr(), ffi::SSL_CTRL_SET_MAX_SEND_FRAGMENT, size.into(), null_mut()) == 1 }
}

pub(crate) fn set_psk_identity_hint(ssl: &mut SslRef, hint: &CStr) -> Result<(), ErrorStack> {
    // SAFETY: the connection copies the string.
    check(unsafe { ffi::SSL_use_psk_identity_hint(ssl.as_ptr(), hint.as_ptr()) })
}

pub(crate) fn is_before_handshake(ssl: &SslRef) -> bool {
    // SAFETY: it reads the state of a live connection.
    unsafe { ffi::SSL_in_before(ssl.as_ptr()) == 1 }
}

pub(crate) fn is_ocsp_requested(ssl: &SslRef) -> bool {
    // SAFETY: it reads a number of a live connection.
    let kind =
        unsafe { ffi::SSL_ctrl(ssl.as_ptr(), ffi::SSL_CTRL_GET_TLSEXT_STATUS_REQ_TYPE, 0, null_mut()) };
    kind == c_long::from(StatusType::OCSP.as_raw())
}

/// The body of an extension of the client's hello. Outside the hello callback there are none.
pub(crate) fn hello_extension(ssl: &SslRef, kind: u32) -> Option<&[u8]> {
    let (mut start, mut length) = (null(), 0);
    // SAFETY: the bytes belong to the connection, which cannot run while it is borrowed.
    unsafe {
        let is_found =
            ffi::SSL_client_hello_get0_ext(ssl.as_ptr(), kind, &raw mut start, &raw mut length) == 1;
        is_found.then(|| bytes_at(start, length))
    }
}

pub(crate) fn ticket(session: &SslSessionRef) -> &[u8] {
    let (mut start, mut length) = (null(), 0);
    // SAFETY: the bytes belong to the session.
    unsafe {
        ffi::SSL_SESSION_get0_ticket(session.as_ptr(), &raw mut start, &raw mut length);
        bytes_at(start, length)
    }
}

/// How a suite proves who the server is.
pub(crate) fn authentication(cipher: &SslCipherRef) -> Nid {
    // SAFETY: it reads a live suite.
    Nid::from_raw(unsafe { ffi::SSL_CIPHER_get_auth_nid(cipher.as_ptr()) })
}

/// The signer and the hash of each signature algorithm that both sides have.
pub(crate) fn shared_signature_algorithms(ssl: &SslRef) -> Vec<(Nid, Nid)> {
    let algorithm = |index: c_int| {
        let (mut signer, mut hash) = (0, 0);
        // SAFETY: it writes only through the pointers that are not null, and gives 0 past the end.
        let count = unsafe {
            let (signer, hash) = (&raw mut signer, &raw mut hash);
            ffi::SSL_get_shared_sigalgs(ssl.as_ptr(), index, signer, hash, null_mut(), null_mut(), null_mut())
        };
        (count > 0).then(|| (Nid::from_raw(signer), Nid::from_raw(hash)))
    };
    (0..).map_while(algorithm).collect()
}
