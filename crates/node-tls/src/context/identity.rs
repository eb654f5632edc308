//! A context's own certificates and keys. It holds one of each for every type of key.

use coil_core::native::{
    Buffer, Class, CodedError, Context, IntoError, JsError, JsResult, Nullable, OwnedBytes,
};
use coil_node_crypto::OpensslError;
use openssl::error::ErrorStack;
use openssl::pkcs12::Pkcs12;
use openssl::x509::{X509, X509Ref, X509VerifyResult};

use super::{Outcome, SecureContext, This, operation_failed};
use crate::arguments::{CText, Secret};
use crate::raw::certificates::read_certificates;
use crate::raw::context::{chain, set_chain};

impl SecureContext {
    fn use_chain(&self, leaf: &X509Ref, issuers: &[X509]) -> Result<(), ErrorStack> {
        let mut builder = self.builder();
        builder.set_certificate(leaf)?;
        set_chain(&mut builder, issuers)
    }
}

fn set_certificate(this: This, pem: OwnedBytes) -> Outcome {
    let list = read_certificates(&pem.0);
    if list.items.is_empty() {
        return Err(list.stop.into());
    }
    let chain = list.whole()?;
    this.count(pem.0.len());
    Ok(this.use_chain(&chain[0], &chain[1..])?)
}

fn set_key(this: This, Secret(pem): Secret, passphrase: Option<Secret>) -> Outcome {
    let passphrase = passphrase.as_ref().map_or(&[][..], |Secret(bytes)| bytes);
    let key = coil_node_crypto::private_key_from_pem(&pem, Some(passphrase))?;
    this.count(pem.len());
    Ok(this.builder().set_private_key(&key)?)
}

/// Node gives only OpenSSL's reason, such as "mac verify failure".
fn archive_error(stack: &ErrorStack, context: &mut Context) -> JsError {
    match stack.errors().first().and_then(|error| error.reason()).unwrap_or("Unknown error") {
        "unsupported" => CodedError::new("ERR_CRYPTO_UNSUPPORTED_OPERATION", "Unsupported PKCS12 PFX data")
            .into_error(context),
        reason => boa_engine::JsNativeError::error().with_message(reason).into(),
    }
}

/// As in Node, the issuers in the archive are also trusted.
fn load_archive(
    this: This,
    Secret(der): Secret,
    passphrase: Option<CText>,
    context: &mut Context,
) -> JsResult<()> {
    let passphrase = zeroize::Zeroizing::new(passphrase.map(|text| text.0).unwrap_or_default());
    crate::raw::clear_errors();
    let archive = Pkcs12::from_der(&der).and_then(|archive| archive.parse2(&passphrase));
    let archive = archive.map_err(|stack| archive_error(&stack, context))?;
    let lacking = |part| operation_failed(&format!("Unable to load {part} from PFX data"));
    let key = archive.pkey.ok_or_else(|| lacking("private key").into_error(context))?;
    let leaf = archive.cert.ok_or_else(|| lacking("certificate").into_error(context))?;
    let issuers: Vec<_> = archive.ca.into_iter().flatten().collect();
    this.count(der.len());
    this.use_chain(&leaf, &issuers)
        .and_then(|()| this.builder().set_private_key(&key))
        .and_then(|()| this.trust(&issuers))
        .map_err(|stack| archive_error(&stack, context))
}

fn der_of(certificate: Option<&X509Ref>) -> Result<Nullable<Buffer>, OpensslError> {
    Ok(Nullable(certificate.map(X509Ref::to_der).transpose()?.map(Buffer)))
}

fn issuer(this: &SecureContext) -> Option<X509> {
    let leaf = this.ssl_context().certificate()?.to_owned();
    let sent = chain(&this.builder()).into_iter().find(|issuer| issuer.issued(&leaf) == X509VerifyResult::OK);
    sent.or_else(|| this.trusted_issuer_of(&leaf))
}

pub(super) fn define(class: Class<'_>) -> Class<'_> {
    class
        .method("setCert", ["cert"], set_certificate)
        .method("setKey", ["key", "passphrase"], set_key)
        .method("loadPKCS12", ["pfx", "passphrase"], load_archive)
        .method("getCertificate", [], |this: This| der_of(this.ssl_context().certificate()))
        .method("getIssuer", [], |this: This| der_of(issuer(&this).as_deref()))
}
