//! Reading certificates and revocation lists, and finding issuers.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;

use foreign_types::{ForeignType, ForeignTypeRef};
use openssl::error::ErrorStack;
use openssl::stack::Stack;
use openssl::x509::store::{X509StoreBuilderRef, X509StoreRef};
use openssl::x509::{X509, X509Crl, X509CrlRef, X509Ref, X509StoreContext};

use super::{check, clear_errors, ffi};

/// What was read, and the error that stopped it. At the end of the text that is "no start line".
pub(crate) struct PemList<T> {
    pub(crate) items: Vec<T>,
    pub(crate) stop: ErrorStack,
}

impl<T> PemList<T> {
    /// Fails if a block could not be read.
    pub(crate) fn whole(self) -> Result<Vec<T>, ErrorStack> {
        let is_end = |error: &openssl::error::Error| {
            (error.library_code(), error.reason_code()) == (ffi::ERR_LIB_PEM, ffi::PEM_R_NO_START_LINE)
        };
        if self.stop.errors().last().is_some_and(is_end) { Ok(self.items) } else { Err(self.stop) }
    }
}

type PemReader<T> =
    unsafe extern "C" fn(*mut ffi::BIO, *mut *mut T, ffi::pem_password_cb, *mut c_void) -> *mut T;

/// Without this, OpenSSL would ask at the terminal for a block that claims to be encrypted.
extern "C" fn no_password(_: *mut c_char, _: c_int, _: c_int, _: *mut c_void) -> c_int {
    -1
}

fn read_all<T: ForeignType>(text: &[u8], read: PemReader<T::CType>) -> PemList<T> {
    openssl::init();
    clear_errors();
    let mut items = Vec::new();
    // SAFETY: the BIO reads no more than `text`, and is freed here. Each item that is read is ours.
    unsafe {
        let bio = ffi::BIO_new_mem_buf(text.as_ptr().cast(), text.len().try_into().unwrap_or(c_int::MAX));
        while !bio.is_null() {
            let item = read(bio, null_mut(), Some(no_password), null_mut());
            if item.is_null() {
                break;
            }
            items.push(T::from_ptr(item));
        }
        ffi::BIO_free_all(bio);
    }
    PemList { items, stop: ErrorStack::get() }
}

/// Takes `TRUSTED CERTIFICATE` blocks too.
pub(crate) fn read_certificates(text: &[u8]) -> PemList<X509> {
    read_all(text, ffi::PEM_read_bio_X509_AUX)
}

pub(crate) fn read_revocation_lists(text: &[u8]) -> PemList<X509Crl> {
    read_all(text, ffi::PEM_read_bio_X509_CRL)
}

pub(crate) fn add_revocation_list(
    store: &mut X509StoreBuilderRef,
    list: &X509CrlRef,
) -> Result<(), ErrorStack> {
    // SAFETY: both are live, and the store takes a reference of its own.
    check(unsafe { ffi::X509_STORE_add_crl(store.as_ptr(), list.as_ptr()) })
}

pub(crate) fn find_issuer(store: &X509StoreRef, certificate: &X509Ref) -> Option<X509> {
    let untrusted = Stack::new().ok()?;
    let found = X509StoreContext::new().ok()?.init(store, certificate, &untrusted, |search| {
        let mut issuer = null_mut();
        // SAFETY: the search is initialised, and an issuer comes with a reference that is ours.
        Ok(unsafe {
            let status =
                ffi::X509_STORE_CTX_get1_issuer(&raw mut issuer, search.as_ptr(), certificate.as_ptr());
            (status == 1).then(|| X509::from_ptr(issuer))
        })
    });
    found.ok()?
}
