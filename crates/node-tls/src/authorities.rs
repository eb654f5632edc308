//! The certificate authorities that are trusted when a context names none.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::Rc;

use coil_core::native::{Context, ContextExt, Exports, IntoError, JsResult, OwnedBytes};
use coil_node_crypto::OpensslError;
use openssl::error::ErrorStack;
use openssl::x509::X509;
use openssl::x509::store::{X509Store, X509StoreBuilder, X509StoreRef};

use crate::raw::certificates::read_certificates;

/// The system's store in DER, which is read at first use.
#[derive(Default)]
struct SystemStore(OnceCell<Vec<Vec<u8>>>);

impl SystemStore {
    fn certificates(&self) -> impl Iterator<Item = &[u8]> {
        let read = || rustls_native_certs::load_native_certs().certs.iter().map(|der| der.to_vec()).collect();
        self.0.get_or_init(read).iter().map(Vec::as_slice)
    }
}

/// Mozilla's roots in DER.
fn bundled<'a>() -> impl Iterator<Item = &'a [u8]> {
    webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter().map(|der| der.as_ref())
}

/// A set of authorities. Nothing is read or parsed before a peer needs verifying, which most servers never do.
pub(crate) struct Authorities {
    has_bundled: bool,
    system: Option<Rc<SystemStore>>,
    named: Vec<X509>,
    parsed: OnceCell<Vec<X509>>,
    store: OnceCell<X509Store>,
}

coil_core::plain_native_value!(Authorities);

impl Authorities {
    fn new(
        has_bundled: bool,
        has_system: bool,
        named: OwnedBytes,
        context: &mut Context,
    ) -> JsResult<Rc<Self>> {
        let named = read_certificates(&named.0).whole();
        Ok(Rc::new(Self {
            has_bundled,
            system: has_system.then(|| context.state()),
            named: named.map_err(|stack| OpensslError::from(stack).into_error(context))?,
            parsed: OnceCell::new(),
            store: OnceCell::new(),
        }))
    }

    fn certificates(&self) -> impl Iterator<Item = &X509> {
        let parse = || {
            let system = self.system.iter().flat_map(|system| system.certificates());
            // Most of the system's are also bundled.
            let mut seen = HashSet::new();
            let distinct =
                bundled().filter(|_| self.has_bundled).chain(system).filter(|der| seen.insert(*der));
            distinct.filter_map(|der| X509::from_der(der).ok()).collect()
        };
        self.parsed.get_or_init(parse).iter().chain(&self.named)
    }

    /// A store of them that may be changed.
    pub(crate) fn new_store(&self) -> Result<X509Store, ErrorStack> {
        let mut store = X509StoreBuilder::new()?;
        self.certificates().try_for_each(|certificate| store.add_cert(certificate.clone()))?;
        Ok(store.build())
    }

    /// The store that every context with these authorities and no others shares.
    pub(crate) fn shared_store(&self) -> Result<&X509StoreRef, ErrorStack> {
        match self.store.get() {
            Some(store) => Ok(store),
            None => self.new_store().map(|store| &**self.store.get_or_init(|| store)),
        }
    }
}

fn to_pem(der: &[u8]) -> String {
    // 48 bytes make one line of 64 characters.
    let lines: Vec<_> = der.chunks(48).map(|line| base64_simd::STANDARD.encode_to_string(line)).collect();
    format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----", lines.join("\n"))
}

/// Each certificate in `text`, as PEM of its own.
fn split_certificates(text: OwnedBytes) -> Result<Vec<String>, OpensslError> {
    let certificates = read_certificates(&text.0).whole().map_err(|stack| {
        // Here Node reports the last error, which names PEM, and not the first.
        stack.errors().last().inspect(|error| error.put());
        OpensslError::take()
    })?;
    certificates.iter().map(|certificate| Ok(to_pem(&certificate.to_der()?) + "\n")).collect()
}

pub(crate) fn define(exports: &mut Exports<'_>) {
    exports.class("Authorities", ["hasBundled", "hasSystem", "named"], Authorities::new);
    exports.function("bundledCertificates", [], || bundled().map(to_pem).collect::<Vec<_>>());
    exports.function("systemCertificates", [], |context: &mut Context| {
        context.state::<SystemStore>().certificates().map(to_pem).collect::<Vec<_>>()
    });
    exports.function("splitCertificates", ["text"], split_certificates);
}
