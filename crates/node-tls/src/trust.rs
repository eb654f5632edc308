//! Deciding whether to trust a peer's certificate, and saying why not in OpenSSL's words.

use std::net::Ipv4Addr;
use std::sync::Arc;

use rustls::client::danger::ServerCertVerifier;
use rustls::client::{WebPkiServerVerifier, verify_server_cert_signed_by_trust_anchor};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, CertificateRevocationListDer, UnixTime};
use rustls::server::danger::ClientCertVerifier;
use rustls::server::{ParsedCertificate, WebPkiClientVerifier};
use rustls::{CertificateError, DistinguishedName, Error, RootCertStore, Side};
use x509_parser::certificate::X509Certificate;
use x509_parser::x509::X509Version;

use super::config::provider;
use super::signature::{is_signed_by, parse};

use coil_core::plain_native_value;

/// No real chain comes near this, and a peer must not make us search a longer one.
const MAX_CHAIN_LENGTH: usize = 10;

pub(super) type Certificate = CertificateDer<'static>;

/// The code of a verification error, such as `CERT_HAS_EXPIRED`.
pub(super) type Fault = &'static str;

struct Known {
    der: Certificate,
    subject: Vec<u8>,
    is_anchor: bool,
}

/// The authorities and revocation lists of one side.
pub(super) struct Trust {
    known: Vec<Known>,
    anchors: Arc<RootCertStore>,
    provider: Arc<CryptoProvider>,
    /// Absent when there are no anchors.
    client_verifier: Option<Arc<dyn ClientCertVerifier>>,
    /// Present when there are revocation lists.
    revocation_checker: Option<Arc<WebPkiServerVerifier>>,
    /// The anchors to name to a client. The system's are too many to send.
    pub(super) hints: Vec<DistinguishedName>,
}

plain_native_value!(Trust);

fn is_self_issued(certificate: &X509Certificate<'_>) -> bool {
    certificate.subject().as_raw() == certificate.issuer().as_raw()
}

fn date_fault(certificate: &X509Certificate<'_>, now: UnixTime) -> Option<Fault> {
    let (validity, now) = (certificate.validity(), now.as_secs().cast_signed());
    if now < validity.not_before.timestamp() {
        return Some("CERT_NOT_YET_VALID");
    }
    (now > validity.not_after.timestamp()).then_some("CERT_HAS_EXPIRED")
}

fn suits(certificate: &X509Certificate<'_>, peer: Side) -> bool {
    certificate.extended_key_usage().is_ok_and(|usage| {
        usage.is_none_or(
            |usage| if peer == Side::Server { usage.value.server_auth } else { usage.value.client_auth },
        )
    })
}

impl Trust {
    /// `None` if a revocation list cannot be read. As in OpenSSL, a chain must end at a self-signed
    /// authority unless `allows_partial_chain`; the others only fill gaps in what the peer sends.
    pub(super) fn new(
        named: Vec<Certificate>,
        system: &[Certificate],
        revocations: Vec<CertificateRevocationListDer<'static>>,
        allows_partial_chain: bool,
    ) -> Option<Self> {
        let (mut known, mut anchors, now) = (Vec::new(), RootCertStore::empty(), UnixTime::now());
        for der in named.into_iter().chain(system.iter().cloned()) {
            let Some(certificate) = parse(&der) else { continue };
            let is_anchor = (certificate.is_ca()
                || certificate.version() == X509Version::V1 && is_self_issued(&certificate))
                && (allows_partial_chain || is_self_issued(&certificate))
                && date_fault(&certificate, now).is_none()
                && anchors.add(der.clone()).is_ok();
            let subject = certificate.subject().as_raw().to_vec();
            known.push(Known { der, subject, is_anchor });
        }
        let hints = if system.is_empty() { anchors.subjects() } else { Vec::new() };
        let (anchors, provider) = (Arc::new(anchors), Arc::new(provider()));
        let mut trust =
            Self { known, anchors, provider, client_verifier: None, revocation_checker: None, hints };
        if trust.anchors.is_empty() {
            return Some(trust);
        }
        if !revocations.is_empty() {
            let builder =
                WebPkiServerVerifier::builder_with_provider(trust.anchors.clone(), trust.provider.clone());
            trust.revocation_checker = Some(builder.with_crls(revocations.clone()).build().ok()?);
        }
        let builder =
            WebPkiClientVerifier::builder_with_provider(trust.anchors.clone(), trust.provider.clone());
        trust.client_verifier = Some(builder.with_crls(revocations).build().ok()?);
        Some(trust)
    }

    /// Checks the chain that `peer` presented, apart from the name in it.
    pub(super) fn verify(&self, presented: &[Certificate], peer: Side, now: UnixTime) -> Result<(), Fault> {
        let (leaf, sent) = presented.split_first().ok_or("UNABLE_TO_GET_ISSUER_CERT")?;
        let fillers = self.known.iter().filter(|known| !known.is_anchor).map(|known| &known.der);
        let intermediates: Vec<_> = sent.iter().chain(fillers).cloned().collect();
        match self.verify_path(leaf, &intermediates, peer, now) {
            Ok(()) => Ok(()),
            Err(_) if self.trusts_directly(leaf, peer, now) => Ok(()),
            Err(error) => Err(self.explain(&error, presented, now)),
        }
    }

    fn verify_path(
        &self,
        leaf: &Certificate,
        intermediates: &[Certificate],
        peer: Side,
        now: UnixTime,
    ) -> Result<(), Error> {
        if peer == Side::Client {
            let verifier = self.client_verifier.as_ref().ok_or(CertificateError::UnknownIssuer)?;
            return verifier.verify_client_cert(leaf, intermediates, now).map(drop);
        }
        let algorithms = self.provider.signature_verification_algorithms.all;
        let parsed = ParsedCertificate::try_from(leaf)?;
        verify_server_cert_signed_by_trust_anchor(&parsed, &self.anchors, intermediates, now, algorithms)?;
        let Some(checker) = &self.revocation_checker else { return Ok(()) };
        // The checker insists on a name too, which it looks at last. Names are for `checkServerIdentity`.
        match checker.verify_server_cert(leaf, intermediates, &Ipv4Addr::UNSPECIFIED.into(), &[], now) {
            Err(Error::InvalidCertificate(CertificateError::NotValidForNameContext { .. })) => Ok(()),
            result => result.map(drop),
        }
    }

    /// Accepts the two kinds of certificate that OpenSSL's tools make by default and the web's rules
    /// forbid: a self-signed one that is itself among the authorities, and one of version 1 that an
    /// unconstrained anchor signed.
    fn trusts_directly(&self, der: &Certificate, peer: Side, now: UnixTime) -> bool {
        let Some(leaf) = parse(der) else { return false };
        if self.revocation_checker.is_some() || date_fault(&leaf, now).is_some() || !suits(&leaf, peer) {
            return false;
        }
        if is_self_issued(&leaf) && self.known.iter().any(|known| known.der == *der) {
            return true;
        }
        let anchors =
            self.known.iter().filter(|known| known.is_anchor && known.subject == leaf.issuer().as_raw());
        leaf.version() == X509Version::V1
            && anchors.filter_map(|anchor| parse(&anchor.der)).any(|issuer| {
                matches!(issuer.name_constraints(), Ok(None))
                    && is_signed_by(&leaf, &issuer, &self.provider.signature_verification_algorithms)
            })
    }

    /// The peer's certificate and its issuers, found by name alone. It is for showing, and proves nothing.
    pub(super) fn chain_of<'a>(&'a self, presented: &'a [Certificate]) -> Vec<&'a Certificate> {
        let mut chain: Vec<_> = presented.first().into_iter().collect();
        while chain.len() < MAX_CHAIN_LENGTH
            && let Some(top) = chain.last().and_then(|&der| parse(der)).filter(|top| !is_self_issued(top))
        {
            let name = top.issuer().as_raw();
            let is_issuer =
                |der: &&Certificate| parse(der).is_some_and(|issuer| issuer.subject().as_raw() == name);
            let known = self.known.iter().find(|known| known.subject == name).map(|known| &known.der);
            match presented.iter().take(MAX_CHAIN_LENGTH).find(is_issuer).or(known) {
                Some(issuer) if !chain.contains(&issuer) => chain.push(issuer),
                _ => break,
            }
        }
        chain
    }

    fn explain(&self, error: &Error, presented: &[Certificate], now: UnixTime) -> Fault {
        let chain = self.chain_of(presented);
        let parsed: Vec<_> = chain.iter().filter_map(|der| parse(der)).collect();
        if let Some(fault) = parsed.iter().find_map(|certificate| date_fault(certificate, now)) {
            return fault;
        }
        let top = self.known.iter().find(|known| chain.last() == Some(&&known.der));
        let ends_at_root = parsed.last().is_some_and(is_self_issued);
        match (top, ends_at_root, chain.len()) {
            (None, true, 1) => "DEPTH_ZERO_SELF_SIGNED_CERT",
            (None, true, _) => "SELF_SIGNED_CERT_IN_CHAIN",
            (None | Some(Known { is_anchor: false, .. }), false, 1) => "UNABLE_TO_VERIFY_LEAF_SIGNATURE",
            (None, false, _) => "UNABLE_TO_GET_ISSUER_CERT_LOCALLY",
            (Some(Known { is_anchor: false, .. }), false, _) => "UNABLE_TO_GET_ISSUER_CERT",
            _ => fault_of(error),
        }
    }
}

fn fault_of(error: &Error) -> Fault {
    use CertificateError::*;
    match error {
        Error::InvalidCertificate(BadSignature) => "CERT_SIGNATURE_FAILURE",
        Error::InvalidCertificate(Revoked) => "CERT_REVOKED",
        Error::InvalidCertificate(UnknownRevocationStatus) => "UNABLE_TO_GET_CRL",
        Error::InvalidCertificate(ExpiredRevocationList | ExpiredRevocationListContext { .. }) => {
            "CRL_HAS_EXPIRED"
        }
        Error::InvalidCertificate(InvalidPurpose | InvalidPurposeContext { .. }) => "INVALID_PURPOSE",
        Error::InvalidCertRevocationList(_) => "CRL_SIGNATURE_FAILURE",
        _ => "CERT_REJECTED",
    }
}
