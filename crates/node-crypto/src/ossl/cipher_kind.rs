//! The ciphers that exist, by name.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{c_char, c_void};
use std::ptr;
use std::rc::Rc;

use coil_core::native::CodedError;
use foreign_types::ForeignType;
use openssl::cipher::{Cipher, CipherRef};
use openssl::nid::Nid;

use super::error::{Outcome, c_name, own};
use super::ffi;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Gcm,
    Ccm,
    Ocb,
    ChaChaPoly,
    Wrap,
    /// One that does not authenticate, under Node's name for it.
    Plain(&'static str),
}

impl Mode {
    pub(super) fn has_tag(self) -> bool {
        !matches!(self, Self::Wrap | Self::Plain(_))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Gcm => "gcm",
            Self::Ccm => "ccm",
            Self::Ocb => "ocb",
            Self::ChaChaPoly => "stream",
            Self::Wrap => "wrap",
            Self::Plain(name) => name,
        }
    }
}

pub(super) struct CipherKind {
    cipher: Cipher,
    pub(super) mode: Mode,
}

thread_local! {
    /// Finding a cipher in OpenSSL takes longer than encrypting a short message.
    static FOUND: RefCell<HashMap<String, Rc<CipherKind>>> = RefCell::default();
}

impl CipherKind {
    pub(super) fn find(name: &str) -> Outcome<Rc<Self>> {
        let name = name.to_ascii_lowercase();
        if let Some(kind) = FOUND.with_borrow(|found| found.get(&name).cloned()) {
            return Ok(kind);
        }
        let kind = Rc::new(Self::fetch(&name)?);
        FOUND.with_borrow_mut(|found| found.insert(name, kind.clone()));
        Ok(kind)
    }

    fn fetch(name: &str) -> Outcome<Self> {
        let unknown = || CodedError::new("ERR_CRYPTO_UNKNOWN_CIPHER", "Unknown cipher").into();
        let name = c_name(name);
        // SAFETY: the name outlives the calls, and the second gives a new reference or null.
        let cipher: Cipher = unsafe {
            if ffi::EVP_get_cipherbyname(name.as_ptr()).is_null() {
                super::OpensslError::take();
                return Err(unknown());
            }
            own(ffi::EVP_CIPHER_fetch(ptr::null_mut(), name.as_ptr(), ptr::null()))?
        };
        // SAFETY: the cipher is valid. The numbers are those of `evp.h`.
        let mode = match unsafe { ffi::EVP_CIPHER_get_mode(cipher.as_ptr()) } {
            0 if cipher.nid() == Nid::CHACHA20_POLY1305 => Mode::ChaChaPoly,
            0 => Mode::Plain("stream"),
            1 => Mode::Plain("ecb"),
            2 => Mode::Plain("cbc"),
            3 => Mode::Plain("cfb"),
            4 => Mode::Plain("ofb"),
            5 => Mode::Plain("ctr"),
            6 => Mode::Gcm,
            7 => Mode::Ccm,
            0x10001 => Mode::Plain("xts"),
            0x10002 => Mode::Wrap,
            0x10003 => Mode::Ocb,
            // It may have a tag that nothing here would check.
            _ => return Err(unknown()),
        };
        Ok(Self { cipher, mode })
    }

    pub(super) fn cipher(&self) -> &CipherRef {
        &self.cipher
    }
}

pub(super) fn names() -> Vec<String> {
    unsafe extern "C" fn add(
        _: *const ffi::EVP_CIPHER,
        name: *const c_char,
        _: *const c_char,
        names: *mut c_void,
    ) {
        // SAFETY: `names` is the vector below, and `name` is OpenSSL's string.
        unsafe { (*names.cast::<Vec<String>>()).extend(ffi::text_at(name)) }
    }
    let mut names = Vec::<String>::new();
    // SAFETY: the vector outlives the call.
    unsafe { ffi::EVP_CIPHER_do_all_sorted(add, (&raw mut names).cast()) };
    names.retain(|name| CipherKind::find(name).is_ok());
    names
}

pub(super) fn name_of_nid(nid: i32) -> Option<&'static str> {
    Nid::from_raw(nid).short_name().ok()
}

/// The mode, the name and the number, then the sizes of a block, an IV and a key.
type Description = (&'static str, Option<&'static str>, i32, (usize, usize, usize));

pub(super) fn describe(name: String) -> Option<Description> {
    let kind = CipherKind::find(&name).ok()?;
    let cipher = kind.cipher();
    let sizes = (cipher.block_size(), cipher.iv_length(), cipher.key_length());
    Some((kind.mode.name(), cipher.nid().short_name().ok(), cipher.nid().as_raw(), sizes))
}
