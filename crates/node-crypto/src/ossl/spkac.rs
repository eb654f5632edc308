//! Signed public keys and challenges, as the `keygen` element of HTML made them.

use coil_core::native::{Buffer, View};
use foreign_types::ForeignTypeRef;
use openssl::asn1::Asn1StringRef;

use super::error::{OpensslError, Outcome, int_length, is_yes};
use super::ffi;
use super::key::Key;

/// The public key, the challenge, and whether the signature is right.
type Contents = (Option<Key>, Buffer, bool);

/// `None` if it is malformed.
pub(super) fn read(text: View) -> Outcome<Option<Contents>> {
    text.read(|text| {
        int_length(text, "spkac")?;
        // With a length of 0, OpenSSL would look for a zero byte.
        if text.is_empty() {
            return Ok(None);
        }
        // SAFETY: it reads the length given. A request starts with a pointer to its body, which has a
        // challenge. What is borrowed from it is copied before it is freed.
        unsafe {
            let request = ffi::NETSCAPE_SPKI_b64_decode(text.as_ptr().cast(), text.len() as i32);
            if request.is_null() {
                OpensslError::take();
                return Ok(None);
            }
            let body = *request.cast::<*const ffi::SpkacBody>();
            let challenge = Asn1StringRef::from_ptr((*body).challenge).as_slice().to_vec();
            let key = Key::own(ffi::NETSCAPE_SPKI_get_pubkey(request)).ok();
            let is_signed =
                key.as_ref().is_some_and(|key| is_yes(ffi::NETSCAPE_SPKI_verify(request, key.as_ptr())));
            ffi::NETSCAPE_SPKI_free(request);
            Ok(Some((key, Buffer(challenge), is_signed)))
        }
    })
}
