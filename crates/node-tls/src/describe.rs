//! The fields of a certificate, in the text forms that OpenSSL gives them.

use std::net::IpAddr;

use serde_json::{Value, json};
use sha2::Digest;
use x509_parser::certificate::X509Certificate;
use x509_parser::extensions::{GeneralName, ParsedExtension};
use x509_parser::objects::{oid_registry, oid2abbrev};
use x509_parser::public_key::PublicKey;
use x509_parser::time::ASN1Time;
use x509_parser::x509::{SubjectPublicKeyInfo, X509Name};

use super::signature::parse;

pub(super) fn hex(bytes: &[u8], separator: &str) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(separator)
}

fn without_leading_zeros(number: &[u8]) -> &[u8] {
    let zeros = number.iter().take_while(|&&byte| byte == 0).count();
    &number[zeros.min(number.len().saturating_sub(1))..]
}

fn name_parts(name: &X509Name<'_>) -> Vec<(String, String)> {
    let describe = |part: &x509_parser::x509::AttributeTypeAndValue<'_>| {
        let label = match oid2abbrev(part.attr_type(), oid_registry()) {
            Ok("Email") => "emailAddress".to_owned(),
            Ok(label) => label.to_owned(),
            Err(_) => part.attr_type().to_id_string(),
        };
        (label, String::from_utf8_lossy(part.as_slice()).into_owned())
    };
    name.iter_attributes().map(describe).collect()
}

/// A value that could pass for several entries of a list is written as a JSON string without commas.
fn quoted_if_unsafe(value: &str) -> String {
    if value.chars().all(|c| matches!(c, ' '..='~') && !matches!(c, '"' | '\'' | '\\' | ',')) {
        return value.to_owned();
    }
    Value::from(value).to_string().replace(',', "\\u002c")
}

fn address_text(bytes: &[u8]) -> String {
    match (<[u8; 4]>::try_from(bytes), <[u8; 16]>::try_from(bytes)) {
        (Ok(v4), _) => IpAddr::from(v4).to_string(),
        (_, Ok(v6)) => std::net::Ipv6Addr::from(v6).segments().map(|group| format!("{group:X}")).join(":"),
        _ => format!("<invalid length={}>", bytes.len()),
    }
}

fn kind_and_value(name: &GeneralName<'_>) -> (&'static str, String) {
    match name {
        GeneralName::DNSName(name) => ("DNS", (*name).to_owned()),
        GeneralName::URI(uri) => ("URI", (*uri).to_owned()),
        GeneralName::RFC822Name(address) => ("email", (*address).to_owned()),
        GeneralName::IPAddress(bytes) => ("IP Address", address_text(bytes)),
        GeneralName::DirectoryName(name) => ("DirName", name.to_string()),
        GeneralName::RegisteredID(id) => ("Registered ID", id.to_id_string()),
        _ => ("othername", "<unsupported>".to_owned()),
    }
}

fn alternative_names(certificate: &X509Certificate<'_>) -> Option<String> {
    let names = certificate.subject_alternative_name().ok()??.value.general_names.iter().map(kind_and_value);
    Some(
        names
            .map(|(kind, value)| format!("{kind}:{}", quoted_if_unsafe(&value)))
            .collect::<Vec<_>>()
            .join(", "),
    )
}

fn information_access(certificate: &X509Certificate<'_>) -> Option<Vec<(String, String)>> {
    let access = certificate.iter_extensions().find_map(|extension| match extension.parsed_extension() {
        ParsedExtension::AuthorityInfoAccess(access) => Some(access),
        _ => None,
    })?;
    let entries = access.accessdescs.iter().map(|entry| {
        let (id, (kind, value)) =
            (entry.access_method.to_id_string(), kind_and_value(&entry.access_location));
        let method = match id.as_str() {
            "1.3.6.1.5.5.7.48.1" => "OCSP",
            "1.3.6.1.5.5.7.48.2" => "CA Issuers",
            other => other,
        };
        (format!("{method} - {kind}"), value)
    });
    Some(entries.collect())
}

fn key_purposes(certificate: &X509Certificate<'_>) -> Option<Vec<String>> {
    let usage = certificate.extended_key_usage().ok()??.value;
    let standard = [
        (usage.server_auth, 1),
        (usage.client_auth, 2),
        (usage.code_signing, 3),
        (usage.email_protection, 4),
        (usage.time_stamping, 8),
        (usage.ocsp_signing, 9),
    ];
    let ids = standard.iter().filter(|(is_set, _)| *is_set).map(|(_, arc)| format!("1.3.6.1.5.5.7.3.{arc}"));
    Some(ids.chain(usage.other.iter().map(|id| id.to_id_string())).collect())
}

fn public_key(key: &SubjectPublicKeyInfo<'_>) -> Value {
    match key.parsed() {
        Ok(PublicKey::RSA(rsa)) => {
            let modulus = without_leading_zeros(rsa.modulus);
            let spare_bits = modulus.first().map_or(0, |byte| byte.leading_zeros() as usize);
            json!({
                "modulus": hex(modulus, ""),
                "exponent": format!("0x{}", hex(rsa.exponent, "").trim_start_matches('0')),
                "pubkey": hex(key.raw, ""),
                "bits": modulus.len() * 8 - spare_bits,
            })
        }
        Ok(PublicKey::EC(point)) => {
            let curve = key.algorithm.parameters().and_then(|parameters| parameters.as_oid().ok());
            let (asn1, nist, bits) = match curve.map(|id| id.to_id_string()).as_deref() {
                Some("1.2.840.10045.3.1.7") => ("prime256v1", "P-256", 256),
                Some("1.3.132.0.34") => ("secp384r1", "P-384", 384),
                Some("1.3.132.0.35") => ("secp521r1", "P-521", 521),
                _ => return json!({ "pubkey": hex(point.data(), "") }),
            };
            json!({ "pubkey": hex(point.data(), ""), "bits": bits, "asn1Curve": asn1, "nistCurve": nist })
        }
        _ => Value::Null,
    }
}

fn date(time: ASN1Time) -> String {
    time.to_string().replace("+00:00", "GMT")
}

/// `None` if `der` is no certificate.
pub(super) fn describe(der: &[u8]) -> Option<Value> {
    let certificate = parse(der)?;
    Some(json!({
        "subject": name_parts(certificate.subject()),
        "issuer": name_parts(certificate.issuer()),
        "subjectaltname": alternative_names(&certificate),
        "infoAccess": information_access(&certificate),
        "ca": certificate.is_ca(),
        "key": public_key(certificate.public_key()),
        "validFrom": date(certificate.validity().not_before),
        "validTo": date(certificate.validity().not_after),
        "sha1": hex(&sha1::Sha1::digest(der), ":"),
        "sha256": hex(&sha2::Sha256::digest(der), ":"),
        "sha512": hex(&sha2::Sha512::digest(der), ":"),
        "extendedKeyUsage": key_purposes(&certificate),
        "serialNumber": hex(without_leading_zeros(certificate.raw_serial()), ""),
    }))
}
