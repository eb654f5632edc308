//! Whom a context trusts.

use std::cell::RefMut;
use std::rc::Rc;

use coil_core::native::{Class, CodedError, OwnedBytes};
use openssl::error::ErrorStack;
use openssl::ssl::SslContextBuilder;
use openssl::x509::verify::X509VerifyFlags;
use openssl::x509::{X509, X509Ref};

use super::{Outcome, SecureContext, This, operation_failed};
use crate::authorities::Authorities;
use crate::raw::certificates::{add_revocation_list, find_issuer, read_certificates, read_revocation_lists};
use crate::raw::context::share_store;

impl SecureContext {
    /// Call this before a peer is verified. Until then the default authorities are not in the store.
    pub(crate) fn load_trust(&self) -> Result<(), ErrorStack> {
        if let Some(defaults) = &*self.defaults.borrow() {
            share_store(&mut self.builder(), defaults.shared_store()?);
        }
        Ok(())
    }

    /// For a change to the store, which must then not be the shared one.
    fn with_own_store(&self) -> Result<RefMut<'_, SslContextBuilder>, ErrorStack> {
        let store = self.defaults.borrow().as_deref().map(Authorities::new_store).transpose()?;
        if let Some(store) = store {
            self.builder().set_cert_store(store);
            self.defaults.take();
        }
        Ok(self.builder())
    }

    /// A server also names them to the clients that it asks for a certificate.
    pub(super) fn trust(&self, authorities: &[X509]) -> Result<(), ErrorStack> {
        authorities.iter().try_for_each(|authority| {
            let mut builder = self.with_own_store()?;
            builder.cert_store_mut().add_cert(authority.clone())?;
            builder.add_client_ca(authority)
        })
    }

    pub(crate) fn trusted_issuer_of(&self, certificate: &X509Ref) -> Option<X509> {
        self.load_trust().ok()?;
        find_issuer(self.ssl_context().cert_store(), certificate)
    }
}

/// As in Node, reading stops without an error at text that is no certificate.
fn add_authorities(this: This, pem: OwnedBytes) -> Outcome {
    this.count(pem.0.len());
    Ok(this.trust(&read_certificates(&pem.0).items)?)
}

fn add_revocation_lists(this: This, pem: OwnedBytes) -> Result<(), CodedError> {
    let lists = read_revocation_lists(&pem.0).whole().ok().filter(|lists| !lists.is_empty());
    let added = lists.and_then(|lists| {
        let mut builder = this.with_own_store().ok()?;
        let store = builder.cert_store_mut();
        store.set_flags(X509VerifyFlags::CRL_CHECK | X509VerifyFlags::CRL_CHECK_ALL).ok()?;
        lists.iter().try_for_each(|list| add_revocation_list(store, list)).ok()
    });
    this.count(pem.0.len());
    added.ok_or_else(|| operation_failed("Failed to parse CRL"))
}

pub(super) fn define(class: Class<'_>) -> Class<'_> {
    class
        .method("useAuthorities", ["authorities"], |this: This, defaults: Rc<Authorities>| {
            this.defaults.replace(Some(defaults));
        })
        .method("addCACert", ["ca"], add_authorities)
        .method("addCRL", ["crl"], add_revocation_lists)
        .method("setAllowPartialTrustChain", [], |this: This| -> Outcome {
            Ok(this.with_own_store()?.cert_store_mut().set_flags(X509VerifyFlags::PARTIAL_CHAIN)?)
        })
}
