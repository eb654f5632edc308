//! The callbacks that the `openssl` crate has no closure for. Each passes its call on to safe code.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr::{copy_nonoverlapping, null_mut};

use foreign_types::ForeignTypeRef;
use openssl::error::ErrorStack;
use openssl::ssl::{SslContextBuilder, SslRef};
use openssl::x509::X509Ref;

use super::{bytes_at, check, ffi};
use crate::{hooks, psk};

/// Calls [`hooks::on_handshake_start`] and [`hooks::on_handshake_done`].
pub(crate) fn watch_handshakes(builder: &mut SslContextBuilder) {
    unsafe extern "C" fn on_info(pointer: *const ffi::SSL, place: c_int, _: c_int) {
        // SAFETY: OpenSSL passes the connection that is running.
        let ssl = unsafe { SslRef::from_ptr(pointer.cast_mut()) };
        if place & ffi::SSL_CB_HANDSHAKE_START != 0 {
            hooks::on_handshake_start(ssl);
        }
        // A server's request for a new handshake counts as a handshake of its own.
        // SAFETY: as above.
        if place & ffi::SSL_CB_HANDSHAKE_DONE != 0 && unsafe { ffi::SSL_renegotiate_pending(pointer) } == 0 {
            hooks::on_handshake_done(ssl);
        }
    }
    // SAFETY: the callback has the declared type.
    unsafe { ffi::SSL_CTX_set_info_callback(builder.as_ptr(), on_info) }
}

/// A certificate with no DNS name goes by its common name, so the constraints of its issuers must cover that.
/// OpenSSL 3 sees to this by itself, and OpenSSL 4 has to be told.
pub(crate) fn constrain_common_names(builder: &mut SslContextBuilder) {
    unsafe extern "C" fn on_verify(search: *mut ffi::X509_STORE_CTX, _: *mut c_void) -> c_int {
        // SAFETY: OpenSSL passes a search that is ready to run, with the peer's certificate and parameters of its own.
        unsafe {
            let names = X509Ref::from_ptr(ffi::X509_STORE_CTX_get0_cert(search)).subject_alt_names();
            if !names.iter().flatten().any(|name| name.dnsname().is_some()) {
                let parameters = ffi::X509_STORE_CTX_get0_param(search);
                ffi::X509_VERIFY_PARAM_set_hostflags(parameters, ffi::X509_CHECK_FLAG_ALWAYS_CHECK_SUBJECT);
            }
            ffi::X509_verify_cert(search).max(0)
        }
    }
    // SAFETY: the callback has the declared type, and reads no data.
    unsafe { ffi::SSL_CTX_set_cert_verify_callback(builder.as_ptr(), on_verify, null_mut()) }
}

/// A client that resumes gets no new ticket, as in Node, so the old one's lifetime bounds the session.
pub(crate) fn keep_resumed_tickets(builder: &mut SslContextBuilder) -> Result<(), ErrorStack> {
    extern "C" fn on_ticket(
        _: *mut ffi::SSL,
        _: *mut ffi::SSL_SESSION,
        _: *const u8,
        _: usize,
        status: c_int,
        _: *mut c_void,
    ) -> c_int {
        match status {
            ffi::SSL_TICKET_SUCCESS | ffi::SSL_TICKET_SUCCESS_RENEW => ffi::SSL_TICKET_RETURN_USE,
            _ => ffi::SSL_TICKET_RETURN_IGNORE_RENEW,
        }
    }
    // SAFETY: the callback has the declared type, and reads no data.
    check(unsafe { ffi::SSL_CTX_set_session_ticket_cb(builder.as_ptr(), None, on_ticket, null_mut()) })
}

/// Calls [`hooks::stored_session`] for a session that a client names by its id.
pub(crate) fn find_stored_sessions(builder: &mut SslContextBuilder) {
    // SAFETY: sessions here are decoded from bytes, and no context has a cache that could hold one.
    unsafe { builder.set_get_session_callback(|ssl, _| hooks::stored_session(ssl)) }
}

/// Calls [`hooks::is_certificate_chosen`], and pauses the handshake until that is true.
pub(crate) fn await_certificate(ssl: &mut SslRef) {
    unsafe extern "C" fn on_certificate(ssl: *mut ffi::SSL, _: *mut c_void) -> c_int {
        // SAFETY: OpenSSL passes the connection that is running.
        if hooks::is_certificate_chosen(unsafe { SslRef::from_ptr(ssl) }) { 1 } else { -1 }
    }
    // SAFETY: the callback has the declared type, and reads no data.
    unsafe { ffi::SSL_set_cert_cb(ssl.as_ptr(), on_certificate, null_mut()) }
}

/// Calls [`hooks::on_trace`] with OpenSSL's description of each message.
pub(crate) fn trace(ssl: &mut SslRef) {
    unsafe extern "C" fn on_message(
        is_sent: c_int,
        version: c_int,
        kind: c_int,
        message: *const c_void,
        length: usize,
        ssl: *mut ffi::SSL,
        _: *mut c_void,
    ) {
        // SAFETY: the arguments go on as they came, and the BIO's text is copied before it is freed.
        unsafe {
            let bio = ffi::BIO_new(ffi::BIO_s_mem());
            if bio.is_null() {
                return;
            }
            ffi::SSL_trace(is_sent, version, kind, message, length, ssl, bio.cast());
            let mut text = null_mut();
            let size = ffi::BIO_get_mem_data(bio, &raw mut text).try_into().unwrap_or(0);
            hooks::on_trace(SslRef::from_ptr(ssl), bytes_at(text.cast(), size));
            ffi::BIO_free_all(bio);
        }
    }
    // SAFETY: the callback has the declared type.
    unsafe { ffi::SSL_set_msg_callback(ssl.as_ptr(), on_message) }
}

/// Calls [`psk::ask`] when the handshake needs a pre-shared key.
pub(crate) fn ask_for_keys(ssl: &mut SslRef) {
    unsafe extern "C" fn on_client(
        _: *mut ffi::SSL,
        name: *const c_char,
        identity: *mut c_char,
        max_identity: c_uint,
        key: *mut u8,
        max_key: c_uint,
    ) -> c_uint {
        // SAFETY: it is null or a C string.
        let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_bytes());
        let Some(answer) = psk::ask(name, max_key, max_identity) else { return 0 };
        if answer.key.len() > max_key as usize || answer.identity.len() > max_identity as usize {
            return 0;
        }
        // SAFETY: both fit. OpenSSL has zeroed the identity's buffer, which is one byte longer than its limit.
        unsafe {
            copy_nonoverlapping(answer.key.as_ptr(), key, answer.key.len());
            if !identity.is_null() {
                copy_nonoverlapping(answer.identity.as_ptr(), identity.cast(), answer.identity.len());
            }
        }
        answer.key.len() as c_uint
    }
    unsafe extern "C" fn on_server(
        ssl: *mut ffi::SSL,
        name: *const c_char,
        key: *mut u8,
        max: c_uint,
    ) -> c_uint {
        // SAFETY: the same contract, with no identity to write.
        unsafe { on_client(ssl, name, null_mut(), 0, key, max) }
    }
    // SAFETY: the callbacks have the declared types.
    unsafe {
        if ssl.is_server() {
            ffi::SSL_set_psk_server_callback(ssl.as_ptr(), on_server);
        } else {
            ffi::SSL_set_psk_client_callback(ssl.as_ptr(), on_client);
        }
    }
}
