//! The names in a certificate, as text in which no name can pass for two.

use std::ffi::{c_int, c_ulong};
use std::fmt::Write;
use std::ptr;

use foreign_types::ForeignTypeRef;
use openssl::asn1::{Asn1ObjectRef, Asn1StringRef};
use openssl::nid::Nid;
use openssl::x509::{GeneralNameRef, X509NameRef};

use super::bio::written_by;
use super::error::OpensslError;
use super::ffi;

// Flags of `X509_NAME_print_ex`.
const ESCAPE_AS_RFC_2253: c_ulong = 1;
const ESCAPE_CONTROLS: c_ulong = 2;
const AS_UTF8: c_ulong = 0x10;
const UNKNOWN_TYPES_AS_DER: c_ulong = 0x300;
const COMMA_BETWEEN: c_ulong = 1 << 16;
const NEWLINE_BETWEEN: c_ulong = 4 << 16;
const REVERSED: c_ulong = 1 << 20;
const UNKNOWN_FIELDS_AS_DER: c_ulong = 1 << 24;

fn print(name: &X509NameRef, flags: c_ulong) -> Option<String> {
    // SAFETY: both are valid. It gives the length written, which is 0 for an empty name.
    let text = written_by(|sink| unsafe { ffi::X509_NAME_print_ex(sink, name.as_ptr(), 0, flags) });
    text.ok().map(|text| String::from_utf8_lossy(&text).into_owned())
}

/// One line for each field.
pub(super) fn lines(name: &X509NameRef) -> Option<String> {
    print(name, ESCAPE_AS_RFC_2253 | ESCAPE_CONTROLS | AS_UTF8 | NEWLINE_BETWEEN)
}

/// The name and the value of each field.
pub(super) fn fields(name: &X509NameRef) -> Option<Vec<(String, String)>> {
    let fields = name.entries().map(|entry| {
        let field = match entry.object().nid() {
            Nid::UNDEF => dotted(entry.object()),
            nid => nid.short_name().ok()?.to_owned(),
        };
        Some((field, in_utf8(entry.data())?))
    });
    fields.collect()
}

/// Keeps what follows a zero byte, which a check of the name must see.
fn in_utf8(string: &Asn1StringRef) -> Option<String> {
    let mut start = ptr::null_mut();
    // SAFETY: on success `start` is `length` new bytes, which are copied and then freed.
    unsafe {
        let Ok(length) = usize::try_from(ffi::ASN1_STRING_to_UTF8(&mut start, string.as_ptr())) else {
            OpensslError::take();
            return None;
        };
        let bytes = if length == 0 { &[] } else { std::slice::from_raw_parts(start, length) };
        let text = String::from_utf8_lossy(bytes).into_owned();
        ffi::CRYPTO_free(start.cast(), c"".as_ptr(), 0);
        Some(text)
    }
}

/// An identifier in numbers, such as `1.3.6.1`.
pub(super) fn dotted(identifier: &Asn1ObjectRef) -> String {
    let mut text = [0; 256];
    // SAFETY: it writes at most the length given, and ends with a zero byte.
    unsafe {
        ffi::OBJ_obj2txt(text.as_mut_ptr(), text.len() as c_int, identifier.as_ptr(), 1);
        ffi::text_at(text.as_ptr()).unwrap_or_default()
    }
}

/// A value that could be taken for the end of its entry is written as a JSON string.
fn quoted_if_needed(text: String, allows_unicode: bool) -> String {
    let is_printable = |letter: char| matches!(letter, ' '..='~') || (allows_unicode && !letter.is_ascii());
    if text.chars().all(|letter| is_printable(letter) && !matches!(letter, '"' | '\\' | ',' | '\'')) {
        return text;
    }
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            _ if letter != ',' && is_printable(letter) => quoted.push(letter),
            _ => _ = write!(quoted, "\\u{:04x}", u32::from(letter)),
        }
    }
    quoted + "\""
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn address(bytes: &[u8]) -> String {
    match bytes.len() {
        4 => bytes.iter().map(u8::to_string).collect::<Vec<_>>().join("."),
        16 => {
            let groups = bytes.chunks(2).map(|pair| format!("{:X}", u16::from_be_bytes([pair[0], pair[1]])));
            groups.collect::<Vec<_>>().join(":")
        }
        length => format!("<invalid length={length}>"),
    }
}

fn other_name(name: &GeneralNameRef) -> Option<String> {
    let (mut kind, mut value) = (ptr::null_mut(), ptr::null_mut());
    // SAFETY: on success both point into `name`, and the value is read as a string only if it is one.
    unsafe {
        if ffi::GENERAL_NAME_get0_otherName(name.as_ptr(), &mut kind, &mut value) != 1 {
            return None;
        }
        let (label, expected) = match dotted(Asn1ObjectRef::from_ptr(kind)).as_str() {
            "1.3.6.1.5.5.7.8.5" => ("XmppAddr", ffi::V_ASN1_UTF8STRING),
            "1.3.6.1.5.5.7.8.7" => ("SRVName", ffi::V_ASN1_IA5STRING),
            "1.3.6.1.5.5.7.8.8" => ("NAIRealm", ffi::V_ASN1_UTF8STRING),
            "1.3.6.1.5.5.7.8.9" => ("SmtpUTF8Mailbox", ffi::V_ASN1_UTF8STRING),
            "1.3.6.1.4.1.311.20.2.3" => ("UPN", ffi::V_ASN1_UTF8STRING),
            _ => return None,
        };
        if (*value).type_ != expected {
            return None;
        }
        let bytes = Asn1StringRef::from_ptr((*value).value.asn1_string).as_slice();
        let is_unicode = expected == ffi::V_ASN1_UTF8STRING;
        let text = if is_unicode { String::from_utf8_lossy(bytes).into_owned() } else { latin1(bytes) };
        Some(quoted_if_needed(format!("{label}:{text}"), is_unicode))
    }
}

/// Such as `DNS:example.com`.
pub(super) fn general(name: &GeneralNameRef) -> String {
    // SAFETY: the name is valid.
    let (kind, value) = unsafe { ((*name.as_ptr()).type_, (*name.as_ptr()).d) };
    // SAFETY: it is called only for the kinds whose value is a string.
    let bytes = || unsafe { Asn1StringRef::from_ptr(value.cast()) }.as_slice();
    match kind {
        ffi::GEN_DNS => format!("DNS:{}", quoted_if_needed(latin1(bytes()), false)),
        ffi::GEN_EMAIL => format!("email:{}", quoted_if_needed(latin1(bytes()), false)),
        ffi::GEN_URI => format!("URI:{}", quoted_if_needed(latin1(bytes()), false)),
        ffi::GEN_IPADD => format!("IP Address:{}", address(bytes())),
        // SAFETY: this kind's value is an identifier.
        ffi::GEN_RID => format!("Registered ID:{}", dotted(unsafe { Asn1ObjectRef::from_ptr(value.cast()) })),
        ffi::GEN_DIRNAME => {
            let flags = ESCAPE_AS_RFC_2253
                | AS_UTF8
                | UNKNOWN_TYPES_AS_DER
                | COMMA_BETWEEN
                | REVERSED
                | UNKNOWN_FIELDS_AS_DER;
            let text = name.directory_name().and_then(|name| print(name, flags));
            format!("DirName:{}", quoted_if_needed(text.unwrap_or_default(), true))
        }
        ffi::GEN_OTHERNAME => format!("othername:{}", other_name(name).as_deref().unwrap_or("<unsupported>")),
        ffi::GEN_X400 => "X400Name:<unsupported>".into(),
        _ => "EdiPartyName:<unsupported>".into(),
    }
}
