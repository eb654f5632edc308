//! One side's certificates and protocols, and the rustls configurations that follow from them.

use std::cell::OnceCell;
use std::sync::Arc;

use rustls::client::{ResolvesClientCert, Resumption};
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use rustls::server::{ClientHello, NoServerSessionStorage, ProducesTickets, ResolvesServerCert};
use rustls::sign::{CertifiedKey, SigningKey};
use rustls::{
    ClientConfig, DistinguishedName, Error, ServerConfig, SignatureScheme, SupportedCipherSuite,
    SupportedProtocolVersion,
};

use super::signature::{KeyPossession, parse};
use super::trust::{Certificate, Trust};

use coil_core::plain_native_value;

/// OpenSSL's library and reason for an option that cannot be used.
pub(super) type Refusal = [&'static str; 2];

const NO_CERTIFICATE: Refusal = ["PEM routines", "no start line"];
const BAD_KEY: Refusal = ["DECODER routines", "unsupported"];
const WRONG_KEY: Refusal = ["x509 certificate routines", "key values mismatch"];

#[expect(deprecated, reason = "ring has no post-quantum key exchange, but it builds with only a C compiler")]
pub(super) fn provider() -> CryptoProvider {
    ring::default_provider()
}

/// The name that IANA gives a suite.
pub(super) fn standard_name(suite: SupportedCipherSuite) -> String {
    format!("{:?}", suite.suite()).replace("TLS13_", "TLS_")
}

fn with_issuers(chain: Vec<Certificate>, authorities: &str) -> Vec<Certificate> {
    if chain.len() > 1 || authorities.is_empty() {
        return chain;
    }
    let authorities = Certificate::pem_slice_iter(authorities.as_bytes()).flatten().collect();
    let found = Trust::new(authorities, &[], Vec::new(), false)
        .map(|trust| trust.chain_of(&chain).into_iter().cloned().collect());
    found.unwrap_or(chain)
}

/// The certificates that one side can present, each with its key.
#[derive(Debug)]
pub(super) struct Identities(Vec<Arc<CertifiedKey>>);

impl Identities {
    /// All three are PEM. A certificate that comes alone gets its issuers from `authorities`.
    pub(super) fn read(chains: &[String], keys: &[String], authorities: &str) -> Result<Self, Refusal> {
        let read_key = |pem: &String| {
            let der = PrivateKeyDer::from_pem_slice(pem.as_bytes()).or(Err(BAD_KEY))?;
            ring::sign::any_supported_type(&der).or(Err(BAD_KEY))
        };
        let keys: Vec<Arc<dyn SigningKey>> = keys.iter().map(read_key).collect::<Result<_, _>>()?;
        let mut identities = Vec::new();
        for pem in chains {
            let chain: Vec<_> = Certificate::pem_slice_iter(pem.as_bytes())
                .collect::<Result<_, _>>()
                .or(Err(NO_CERTIFICATE))?;
            let leaf = chain.first().and_then(|der| parse(der)).ok_or(NO_CERTIFICATE)?;
            let fits = |key: &&Arc<dyn SigningKey>| {
                key.public_key().is_some_and(|public| *public == *leaf.public_key().raw)
            };
            if let Some(key) = keys.iter().find(fits).cloned() {
                identities.push(Arc::new(CertifiedKey::new(with_issuers(chain, authorities), key)));
            }
        }
        if identities.is_empty() && !chains.is_empty() && !keys.is_empty() {
            return Err(WRONG_KEY);
        }
        Ok(Self(identities))
    }

    fn signing_with(&self, schemes: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        self.0.iter().find(|identity| identity.key.choose_scheme(schemes).is_some()).cloned()
    }
}

impl ResolvesServerCert for Identities {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.signing_with(hello.signature_schemes())
    }
}

impl ResolvesClientCert for Identities {
    fn resolve(&self, _: &[&[u8]], schemes: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        self.signing_with(schemes)
    }

    fn has_certs(&self) -> bool {
        !self.0.is_empty()
    }
}

/// How a server asks for a client's certificate.
pub(super) struct CertificateRequest {
    pub(super) hints: Vec<DistinguishedName>,
    pub(super) is_mandatory: bool,
}

/// The native half of a `SecureContext`.
pub(super) struct Config {
    identities: Arc<Identities>,
    provider: Arc<CryptoProvider>,
    versions: Vec<&'static SupportedProtocolVersion>,
    prefers_own_order: bool,
    ticketer: OnceCell<Arc<dyn ProducesTickets>>,
}

plain_native_value!(Config);

impl Config {
    /// `suites` are standard names, best first. No `curves` means all of them.
    pub(super) fn new(
        identities: Identities,
        versions: &[String],
        suites: &[String],
        curves: &[String],
        prefers_own_order: bool,
    ) -> Self {
        let mut provider = provider();
        let suite_named = |name: &String| {
            provider.cipher_suites.iter().copied().find(|&suite| standard_name(suite) == *name)
        };
        provider.cipher_suites = suites.iter().filter_map(suite_named).collect();
        provider
            .kx_groups
            .retain(|group| curves.is_empty() || curves.contains(&format!("{:?}", group.name())));
        let versions = [("TLSv1.3", &rustls::version::TLS13), ("TLSv1.2", &rustls::version::TLS12)]
            .into_iter()
            .filter(|(name, _)| versions.iter().any(|allowed| allowed == name))
            .map(|(_, version)| version)
            .filter(|&version| provider.cipher_suites.iter().any(|suite| suite.version() == version))
            .collect();
        Self {
            identities: Arc::new(identities),
            provider: Arc::new(provider),
            versions,
            prefers_own_order,
            ticketer: OnceCell::new(),
        }
    }

    pub(super) fn own_certificate(&self) -> Option<&Certificate> {
        self.identities.0.first()?.cert.first()
    }

    fn possession_check(
        &self,
        CertificateRequest { hints, is_mandatory }: CertificateRequest,
    ) -> Arc<KeyPossession> {
        Arc::new(KeyPossession {
            algorithms: self.provider.signature_verification_algorithms,
            hints,
            is_mandatory,
        })
    }

    pub(super) fn for_client(&self) -> Result<ClientConfig, Error> {
        let verifier = self.possession_check(CertificateRequest { hints: Vec::new(), is_mandatory: true });
        let mut config = ClientConfig::builder_with_provider(self.provider.clone())
            .with_protocol_versions(&self.versions)?
            .dangerous()
            .with_custom_certificate_verifier(verifier)
            .with_client_cert_resolver(self.identities.clone());
        config.resumption = Resumption::disabled();
        Ok(config)
    }

    pub(super) fn for_server(&self, request: Option<CertificateRequest>) -> Result<ServerConfig, Error> {
        let builder = ServerConfig::builder_with_provider(self.provider.clone())
            .with_protocol_versions(&self.versions)?;
        let builder = match request {
            Some(request) => builder.with_client_cert_verifier(self.possession_check(request)),
            None => builder.with_no_client_auth(),
        };
        let mut config = builder.with_cert_resolver(self.identities.clone());
        config.ignore_client_order = self.prefers_own_order;
        // Tickets leave the state of a session with the client, so the server's memory stays flat.
        config.session_storage = Arc::new(NoServerSessionStorage {});
        config.ticketer = match self.ticketer.get() {
            Some(ticketer) => ticketer.clone(),
            None => ring::Ticketer::new().map(|made| self.ticketer.get_or_init(|| made).clone())?,
        };
        Ok(config)
    }
}
