//! `openssl-sys`, and the declarations that it lacks.

use std::ffi::{c_char, c_int, c_long, c_uint, c_void};

pub(super) use openssl_sys::*;

pub(super) const SSL_CTRL_SET_MAX_SEND_FRAGMENT: c_int = 52;
pub(super) const SSL_CTRL_SET_TLSEXT_TICKET_KEYS: c_int = 59;
pub(super) const SSL_CTRL_CLEAR_MODE: c_int = 78;
pub(super) const SSL_CTRL_CHAIN: c_int = 88;
pub(super) const SSL_CTRL_SET_CHAIN_CERT_STORE: c_int = 107;
pub(super) const SSL_CTRL_GET_CHAIN_CERTS: c_int = 115;
pub(super) const SSL_CTRL_SET_CURRENT_CERT: c_int = 117;
pub(super) const SSL_CTRL_GET_TLSEXT_STATUS_REQ_TYPE: c_int = 127;
pub(super) const SSL_CERT_SET_FIRST: c_long = 1;
pub(super) const SSL_CERT_SET_NEXT: c_long = 2;
pub(super) const SSL_CB_HANDSHAKE_START: c_int = 0x10;
pub(super) const SSL_CB_HANDSHAKE_DONE: c_int = 0x20;
pub(super) const SSL_TICKET_SUCCESS: c_int = 5;
pub(super) const SSL_TICKET_SUCCESS_RENEW: c_int = 6;
pub(super) const SSL_TICKET_RETURN_IGNORE_RENEW: c_int = 2;
pub(super) const SSL_TICKET_RETURN_USE: c_int = 3;

type OnInfo = unsafe extern "C" fn(*const SSL, c_int, c_int);
type OnCertificate = unsafe extern "C" fn(*mut SSL, *mut c_void) -> c_int;
type OnMessage = unsafe extern "C" fn(c_int, c_int, c_int, *const c_void, usize, *mut SSL, *mut c_void);
type OnVerify = unsafe extern "C" fn(*mut X509_STORE_CTX, *mut c_void) -> c_int;
type OnNewTicket = unsafe extern "C" fn(*mut SSL, *mut c_void) -> c_int;
type OnTicket =
    unsafe extern "C" fn(*mut SSL, *mut SSL_SESSION, *const u8, usize, c_int, *mut c_void) -> c_int;
type OnClientPsk =
    unsafe extern "C" fn(*mut SSL, *const c_char, *mut c_char, c_uint, *mut u8, c_uint) -> c_uint;
type OnServerPsk = unsafe extern "C" fn(*mut SSL, *const c_char, *mut u8, c_uint) -> c_uint;

unsafe extern "C" {
    pub(super) fn PEM_read_bio_X509_AUX(
        bio: *mut BIO,
        out: *mut *mut X509,
        password: pem_password_cb,
        data: *mut c_void,
    ) -> *mut X509;
    pub(super) fn X509_STORE_add_crl(store: *mut X509_STORE, list: *mut X509_CRL) -> c_int;
    pub(super) fn X509_STORE_CTX_get0_cert(search: *const X509_STORE_CTX) -> *mut X509;
    pub(super) fn X509_STORE_CTX_get0_param(search: *const X509_STORE_CTX) -> *mut X509_VERIFY_PARAM;
    pub(super) fn X509_STORE_CTX_get1_issuer(
        issuer: *mut *mut X509,
        search: *mut X509_STORE_CTX,
        certificate: *const X509,
    ) -> c_int;

    pub(super) fn SSL_CIPHER_get_auth_nid(cipher: *const SSL_CIPHER) -> c_int;
    pub(super) fn SSL_SESSION_get0_ticket(
        session: *const SSL_SESSION,
        out: *mut *const u8,
        length: *mut usize,
    );

    pub(super) fn SSL_CTX_get_ciphers(context: *const SSL_CTX) -> *mut stack_st_SSL_CIPHER;
    pub(super) fn SSL_CTX_get_client_CA_list(context: *const SSL_CTX) -> *mut stack_st_X509_NAME;
    pub(super) fn SSL_CTX_set1_cert_store(context: *mut SSL_CTX, store: *mut X509_STORE);
    pub(super) fn SSL_CTX_set_timeout(context: *mut SSL_CTX, seconds: c_long) -> c_long;
    pub(super) fn SSL_CTX_set_cert_verify_callback(
        context: *mut SSL_CTX,
        callback: OnVerify,
        data: *mut c_void,
    );
    pub(super) fn SSL_CTX_set_info_callback(context: *mut SSL_CTX, callback: OnInfo);
    pub(super) fn SSL_CTX_set_session_ticket_cb(
        context: *mut SSL_CTX,
        on_new: Option<OnNewTicket>,
        on_decrypted: OnTicket,
        data: *mut c_void,
    ) -> c_int;

    pub(super) fn SSL_certs_clear(ssl: *mut SSL);
    pub(super) fn SSL_dup_CA_list(names: *const stack_st_X509_NAME) -> *mut stack_st_X509_NAME;
    pub(super) fn SSL_get_shared_sigalgs(
        ssl: *mut SSL,
        index: c_int,
        signer: *mut c_int,
        hash: *mut c_int,
        both: *mut c_int,
        raw_signer: *mut u8,
        raw_hash: *mut u8,
    ) -> c_int;
    pub(super) fn SSL_in_before(ssl: *const SSL) -> c_int;
    pub(super) fn SSL_renegotiate(ssl: *mut SSL) -> c_int;
    pub(super) fn SSL_renegotiate_pending(ssl: *const SSL) -> c_int;
    pub(super) fn SSL_set_cert_cb(ssl: *mut SSL, callback: OnCertificate, data: *mut c_void);
    pub(super) fn SSL_set_msg_callback(ssl: *mut SSL, callback: OnMessage);
    pub(super) fn SSL_set_psk_client_callback(ssl: *mut SSL, callback: OnClientPsk);
    pub(super) fn SSL_set_psk_server_callback(ssl: *mut SSL, callback: OnServerPsk);
    pub(super) fn SSL_use_psk_identity_hint(ssl: *mut SSL, hint: *const c_char) -> c_int;
    pub(super) fn SSL_trace(
        is_sent: c_int,
        version: c_int,
        kind: c_int,
        message: *const c_void,
        length: usize,
        ssl: *mut SSL,
        bio: *mut c_void,
    );
}
