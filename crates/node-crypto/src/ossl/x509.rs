//! What an `X509Certificate` holds.

use std::ffi::{CString, c_long};
use std::ptr;
use std::rc::Rc;

use boa_gc::ExternalBytes;
use coil_core::native::{Buffer, CodedError, Context, Exports, IntoError, JsResult, OwnedBytes};
use coil_core::plain_native_value;
use foreign_types::{ForeignType, ForeignTypeRef};
use openssl::asn1::{Asn1Object, Asn1Time, Asn1TimeRef};
use openssl::nid::Nid;
use openssl::stack::Stack;
use openssl::x509::{X509, X509NameRef};

use super::bio::{Bio, written_by};
use super::error::{OpensslError, Outcome, is_yes, own};
use super::key::Key;
use super::key_codec::ASK_PASSPHRASE;
use super::{ffi, x509_names};

/// About how much larger a parsed certificate is than its encoding.
const GROWTH_WHEN_PARSED: usize = 4;

struct Certificate {
    x509: X509,
    _size: ExternalBytes,
}

plain_native_value!(Certificate);

pub(super) fn define(exports: &mut Exports<'_>) {
    type This = Rc<Certificate>;
    exports
        .class("Certificate", ["buffer"], Certificate::new)
        .method("name", ["isIssuer"], |this: This, is_issuer| x509_names::lines(this.name(is_issuer)))
        .method("nameFields", ["isIssuer"], |this: This, is_issuer| x509_names::fields(this.name(is_issuer)))
        .method("alternativeNames", [], Certificate::alternative_names)
        .method("informationAccess", [], Certificate::information_access)
        .method("validityText", ["isEnd"], Certificate::validity_text)
        .method("validityTime", ["isEnd"], Certificate::validity_time)
        .method("extendedKeyUsage", [], Certificate::extended_key_usage)
        .method("serialNumber", [], Certificate::serial_number)
        .method("signatureAlgorithm", [], Certificate::signature_algorithm)
        .method("toDer", [], |this: This| -> Outcome<_> { Ok(Buffer(this.x509.to_der()?)) })
        .method("toPem", [], |this: This| -> Outcome<_> { Ok(Buffer(this.x509.to_pem()?)) })
        .method("publicKey", [], Certificate::public_key)
        .method("isAuthority", [], Certificate::is_authority)
        .method("checkHost", ["name", "flags"], Certificate::check_host)
        .method("checkEmail", ["email", "flags"], Certificate::check_email)
        .method("checkIP", ["ip", "flags"], Certificate::check_ip)
        .method("isIssuedBy", ["otherCert"], Certificate::is_issued_by)
        .method("matchesPrivateKey", ["privateKey"], Certificate::matches_private_key)
        .method("isSignedBy", ["publicKey"], Certificate::is_signed_by);
}

/// PEM or DER. What is neither gets PEM's error.
fn parse(bytes: &[u8]) -> Result<X509, OpensslError> {
    let source = Bio::reading(bytes)?;
    // SAFETY: the bytes outlive both calls, and each gives a new certificate or null.
    unsafe {
        let from_pem =
            ffi::PEM_read_bio_X509_AUX(source.as_ptr(), ptr::null_mut(), ASK_PASSPHRASE, ptr::null_mut());
        own(from_pem).or_else(|error| {
            own(ffi::d2i_X509(ptr::null_mut(), &mut bytes.as_ptr(), bytes.len() as c_long)).map_err(|_| error)
        })
    }
}

/// For the functions that give 1 for a match, 0 for none, and -2 for a malformed name.
fn is_match(status: i32, complaint: &'static str) -> Outcome<bool> {
    match status {
        0.. => Ok(is_yes(status)),
        -2 => Err(CodedError::type_error("ERR_INVALID_ARG_VALUE", complaint).into()),
        _ => Err(OpensslError::take().into()),
    }
}

fn without_zero_bytes(name: String, complaint: &'static str) -> Result<CString, CodedError> {
    CString::new(name).map_err(|_| CodedError::type_error("ERR_INVALID_ARG_VALUE", complaint))
}

impl Certificate {
    fn new(bytes: OwnedBytes, context: &mut Context) -> JsResult<Rc<Self>> {
        let x509 = parse(&bytes.0).map_err(|error| error.into_error(context))?;
        // A public key of an unknown kind leaves complaints, and is reported when it is asked for.
        OpensslError::take();
        Ok(Rc::new(Self { x509, _size: ExternalBytes::new(bytes.0.len() * GROWTH_WHEN_PARSED) }))
    }

    fn name(&self, is_issuer: bool) -> &X509NameRef {
        if is_issuer { self.x509.issuer_name() } else { self.x509.subject_name() }
    }

    fn alternative_names(self: Rc<Self>) -> Option<Vec<String>> {
        let names = self.x509.subject_alt_names();
        OpensslError::take();
        Some(names?.iter().map(x509_names::general).collect())
    }

    fn information_access(self: Rc<Self>) -> Option<Vec<String>> {
        let entries = self.x509.authority_info();
        OpensslError::take();
        let entries = entries?;
        let lines = entries.iter().map(|entry| {
            let known = Some(entry.method().nid())
                .filter(|nid| *nid != Nid::UNDEF)
                .and_then(|nid| nid.long_name().ok());
            let method = known.map_or_else(|| x509_names::dotted(entry.method()), str::to_owned);
            format!("{method} - {}", x509_names::general(entry.location()))
        });
        Some(lines.collect())
    }

    fn validity(&self, is_end: bool) -> &Asn1TimeRef {
        if is_end { self.x509.not_after() } else { self.x509.not_before() }
    }

    fn validity_text(self: Rc<Self>, is_end: bool) -> String {
        // SAFETY: both are valid.
        let text = written_by(|sink| unsafe { ffi::ASN1_TIME_print(sink, self.validity(is_end).as_ptr()) });
        text.map_or_else(|_| "Bad time value".into(), |text| String::from_utf8_lossy(&text).into_owned())
    }

    /// In milliseconds since 1970.
    fn validity_time(self: Rc<Self>, is_end: bool) -> f64 {
        let since = Asn1Time::from_unix(0).and_then(|epoch| epoch.diff(self.validity(is_end)));
        since.map_or(f64::NAN, |since| (f64::from(since.days) * 86_400.0 + f64::from(since.secs)) * 1000.0)
    }

    fn extended_key_usage(self: Rc<Self>) -> Option<Vec<String>> {
        // SAFETY: this extension decodes to a new stack of identifiers, or to null.
        let usages: Stack<Asn1Object> = unsafe {
            let none = ptr::null_mut();
            own(ffi::X509_get_ext_d2i(self.x509.as_ptr(), ffi::NID_ext_key_usage, none, none).cast()).ok()?
        };
        Some(usages.iter().map(x509_names::dotted).collect())
    }

    fn serial_number(self: Rc<Self>) -> Outcome<String> {
        Ok(self.x509.serial_number().to_bn()?.to_hex_str()?.to_string())
    }

    /// Its name, if it has one, and its identifier.
    fn signature_algorithm(self: Rc<Self>) -> (Option<&'static str>, String) {
        let identifier = self.x509.signature_algorithm().object();
        let nid = Some(identifier.nid()).filter(|nid| *nid != Nid::UNDEF);
        (nid.and_then(|nid| nid.long_name().ok()), x509_names::dotted(identifier))
    }

    fn public_key(self: Rc<Self>) -> Result<Key, OpensslError> {
        // SAFETY: it gives a new reference, or null.
        unsafe { Key::own(ffi::X509_get_pubkey(self.x509.as_ptr())) }
    }

    fn is_authority(self: Rc<Self>) -> bool {
        // SAFETY: the certificate is valid.
        is_yes(unsafe { ffi::X509_check_ca(self.x509.as_ptr()) })
    }

    /// The name in the certificate that matches.
    fn check_host(self: Rc<Self>, name: String, flags: u32) -> Outcome<Option<String>> {
        let name = without_zero_bytes(name, "Invalid name")?;
        let mut matched = ptr::null_mut();
        // SAFETY: the name outlives the call. `matched` stays null, or is a new string that is freed here.
        unsafe {
            let status = ffi::X509_check_host(self.x509.as_ptr(), name.as_ptr(), 0, flags, &mut matched);
            let text = ffi::text_at(matched);
            ffi::CRYPTO_free(matched.cast(), c"".as_ptr(), 0);
            Ok(is_match(status, "Invalid name")?.then_some(text).flatten())
        }
    }

    fn check_email(self: Rc<Self>, email: String, flags: u32) -> Outcome<bool> {
        let email = without_zero_bytes(email, "Invalid name")?;
        // SAFETY: the address outlives the call.
        is_match(
            unsafe { ffi::X509_check_email(self.x509.as_ptr(), email.as_ptr(), 0, flags) },
            "Invalid name",
        )
    }

    fn check_ip(self: Rc<Self>, ip: String, flags: u32) -> Outcome<bool> {
        let ip = without_zero_bytes(ip, "Invalid IP")?;
        // SAFETY: the address outlives the call.
        is_match(unsafe { ffi::X509_check_ip_asc(self.x509.as_ptr(), ip.as_ptr(), flags) }, "Invalid IP")
    }

    fn is_issued_by(self: Rc<Self>, issuer: Rc<Self>) -> bool {
        // SAFETY: both are valid.
        is_yes(
            (unsafe { ffi::X509_check_issued(issuer.x509.as_ptr(), self.x509.as_ptr()) } == ffi::X509_V_OK)
                .into(),
        )
    }

    fn matches_private_key(self: Rc<Self>, key: Key) -> bool {
        // SAFETY: both are valid.
        is_yes(unsafe { ffi::X509_check_private_key(self.x509.as_ptr(), key.as_ptr()) })
    }

    fn is_signed_by(self: Rc<Self>, key: Key) -> bool {
        // SAFETY: both are valid.
        is_yes(unsafe { ffi::X509_verify(self.x509.as_ptr(), key.as_ptr()) })
    }
}
