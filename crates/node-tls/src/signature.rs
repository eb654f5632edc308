//! Checking signatures against the key in a certificate.
//!
//! rustls has these checks too, but only for certificates of X.509 version 3, and `openssl x509 -req`
//! long made version 1.

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls13_signature_with_raw_key};
use rustls::pki_types::{CertificateDer, ServerName, SignatureVerificationAlgorithm, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::{CertificateError, DigitallySignedStruct, DistinguishedName, Error, SignatureScheme};
use x509_parser::asn1_rs::{Any, FromDer};
use x509_parser::certificate::X509Certificate;

pub(super) fn parse(der: &[u8]) -> Option<X509Certificate<'_>> {
    X509Certificate::from_der(der).ok().map(|(_, certificate)| certificate)
}

/// The contents of the element at `index` in a DER sequence.
fn element(sequence: &[u8], index: usize) -> Option<&[u8]> {
    let mut rest = Any::from_der(sequence).ok()?.1.data;
    for _ in 0..index {
        rest = Any::from_der(rest).ok()?.0;
    }
    Some(Any::from_der(rest).ok()?.1.data)
}

fn verifies(
    algorithm: &dyn SignatureVerificationAlgorithm,
    signer: &X509Certificate<'_>,
    message: &[u8],
    signature: &[u8],
) -> bool {
    let key = signer.public_key();
    element(key.raw, 0) == Some(algorithm.public_key_alg_id().as_ref())
        && algorithm.verify_signature(&key.subject_public_key.data, message, signature).is_ok()
}

pub(super) fn is_signed_by(
    certificate: &X509Certificate<'_>,
    issuer: &X509Certificate<'_>,
    algorithms: &WebPkiSupportedAlgorithms,
) -> bool {
    let named = element(certificate.as_raw(), 1);
    let (message, signature) = (certificate.tbs_certificate.as_ref(), &certificate.signature_value.data);
    algorithms.all.iter().any(|algorithm| {
        named == Some(algorithm.signature_alg_id().as_ref())
            && verifies(*algorithm, issuer, message, signature)
    })
}

/// Checks only that the peer holds the key of its certificate.
///
/// Whether to trust that certificate is decided after the handshake, by [`Trust`](super::trust::Trust),
/// because a program may go on with an untrusted peer and ask what was wrong. The stream passes no
/// application data until then.
#[derive(Debug)]
pub(super) struct KeyPossession {
    pub(super) algorithms: WebPkiSupportedAlgorithms,
    /// The authorities that a server names when it asks for a certificate.
    pub(super) hints: Vec<DistinguishedName>,
    /// Whether a server refuses a client that has no certificate.
    pub(super) is_mandatory: bool,
}

type Verdict = Result<HandshakeSignatureValid, Error>;

impl KeyPossession {
    fn check_tls12(&self, message: &[u8], der: &[u8], signed: &DigitallySignedStruct) -> Verdict {
        let signer = parse(der).ok_or(CertificateError::BadEncoding)?;
        let for_scheme = self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme);
        for_scheme
            .flat_map(|(_, algorithms)| algorithms.iter())
            .any(|algorithm| verifies(*algorithm, &signer, message, signed.signature()))
            .then(HandshakeSignatureValid::assertion)
            .ok_or(CertificateError::BadSignature.into())
    }

    fn check_tls13(&self, message: &[u8], der: &[u8], signed: &DigitallySignedStruct) -> Verdict {
        let signer = parse(der).ok_or(CertificateError::BadEncoding)?;
        verify_tls13_signature_with_raw_key(
            message,
            &signer.public_key().raw.into(),
            signed,
            &self.algorithms,
        )
    }
}

impl ServerCertVerifier for KeyPossession {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        der: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Verdict {
        self.check_tls12(message, der, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        der: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Verdict {
        self.check_tls13(message, der, signed)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

impl ClientCertVerifier for KeyPossession {
    fn client_auth_mandatory(&self) -> bool {
        self.is_mandatory
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &self.hints
    }

    fn verify_client_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        Ok(ClientCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        der: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Verdict {
        self.check_tls12(message, der, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        der: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Verdict {
        self.check_tls13(message, der, signed)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
