//! Settings of an `SSL_CTX`.

use std::ffi::c_long;
use std::ptr::null_mut;

use foreign_types::{ForeignType, ForeignTypeRef};
use openssl::error::ErrorStack;
use openssl::ssl::{SslCipher, SslContextBuilder, SslContextRef};
use openssl::stack::{Stack, StackRef};
use openssl::x509::X509;
use openssl::x509::store::X509StoreRef;

use super::{check, ffi};

/// The length of a ticket key's name, and of its two secrets.
pub(crate) const TICKET_KEYS_SIZE: usize = 16 + 32 + 32;

/// Node's contexts can be changed while they are in use, so ours stay builders.
pub(crate) fn built(builder: &SslContextBuilder) -> &SslContextRef {
    // SAFETY: a builder is a live context.
    unsafe { SslContextRef::from_ptr(builder.as_ptr()) }
}

/// A read then returns after each message that is not data, so the script hears of each in turn.
pub(crate) fn stop_at_each_message(builder: &mut SslContextBuilder) {
    // SAFETY: it clears a flag of a live context.
    unsafe {
        ffi::SSL_CTX_ctrl(builder.as_ptr(), ffi::SSL_CTRL_CLEAR_MODE, ffi::SSL_MODE_AUTO_RETRY, null_mut())
    };
}

pub(crate) fn share_store(builder: &mut SslContextBuilder, store: &X509StoreRef) {
    // SAFETY: the context takes a reference of its own.
    unsafe { ffi::SSL_CTX_set1_cert_store(builder.as_ptr(), store.as_ptr()) }
}

/// Sets what is sent along with the certificate that was set last.
pub(crate) fn set_chain(builder: &mut SslContextBuilder, issuers: &[X509]) -> Result<(), ErrorStack> {
    let mut chain = Stack::<X509>::new()?;
    issuers.iter().try_for_each(|issuer| chain.push(issuer.clone()))?;
    // With no chain at all, OpenSSL builds one from the store.
    let pointer = if issuers.is_empty() { null_mut() } else { chain.as_ptr() };
    // SAFETY: with 1, the context copies the stack.
    check(unsafe { ffi::SSL_CTX_ctrl(builder.as_ptr(), ffi::SSL_CTRL_CHAIN, 1, pointer.cast()) })
}

pub(crate) fn choose_dh_automatically(builder: &mut SslContextBuilder) -> Result<(), ErrorStack> {
    // SAFETY: it sets a flag of a live context.
    check(unsafe { ffi::SSL_CTX_set_dh_auto(builder.as_ptr(), 1) })
}

pub(crate) fn set_session_timeout(builder: &mut SslContextBuilder, seconds: i32) {
    // SAFETY: it sets a number of a live context.
    unsafe { ffi::SSL_CTX_set_timeout(builder.as_ptr(), seconds.into()) };
}

pub(crate) fn set_ticket_keys(
    builder: &mut SslContextBuilder,
    keys: &[u8; TICKET_KEYS_SIZE],
) -> Result<(), ErrorStack> {
    let (command, size) = (ffi::SSL_CTRL_SET_TLSEXT_TICKET_KEYS, TICKET_KEYS_SIZE as c_long);
    // SAFETY: the context only copies that many bytes.
    check(unsafe { ffi::SSL_CTX_ctrl(builder.as_ptr(), command, size, keys.as_ptr().cast_mut().cast()) })
}

pub(crate) fn cipher_names(builder: &SslContextBuilder) -> Vec<&'static str> {
    // SAFETY: a context always has this stack, and keeps it while it is borrowed.
    let ciphers = unsafe { StackRef::<SslCipher>::from_ptr(ffi::SSL_CTX_get_ciphers(builder.as_ptr())) };
    ciphers.iter().map(|cipher| cipher.name()).collect()
}

/// What is sent along with the current certificate.
pub(crate) fn chain(builder: &SslContextBuilder) -> Vec<X509> {
    let mut chain: *mut ffi::stack_st_X509 = null_mut();
    // SAFETY: it writes null, or a stack that the context keeps while it is borrowed.
    unsafe {
        ffi::SSL_CTX_ctrl(builder.as_ptr(), ffi::SSL_CTRL_GET_CHAIN_CERTS, 0, (&raw mut chain).cast());
        let issuers = (!chain.is_null()).then(|| StackRef::<X509>::from_ptr(chain));
        issuers.into_iter().flatten().map(ToOwned::to_owned).collect()
    }
}
