//! What a connection tells about itself. Each function takes the stream's handle.

use std::rc::Rc;

use coil_core::native::{Buffer, CodedError, Exports, OwnedBytes};
use coil_node_net::Stream;
use openssl::nid::Nid;
use openssl::pkey::Id;
use openssl::ssl::{NameType, SslRef, SslVersion};
use openssl::x509::{X509, X509Ref, X509VerifyResult};
use openssl_sys::{X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT, X509_V_OK};

use crate::events::latin1;
use crate::raw::connection;
use crate::session::Session;

/// `NID_auth_psk`.
const PROVEN_BY_SHARED_KEY: Nid = Nid::from_raw(1048);

/// Past this a chain is cut short. OpenSSL verifies none that is longer.
const MAX_CHAIN_LENGTH: usize = 102;

/// The longest output of a hash, and so of a Finished message.
const MAX_FINISHED_SIZE: usize = 64;

type Handle = Rc<Stream>;

fn read<T>(stream: &Stream, fact: impl FnOnce(&SslRef) -> Option<T>) -> Option<T> {
    stream.with_cipher(|session: &mut Session| fact(session.ssl()))?
}

/// Whether a peer with no certificate has shown that it holds a pre-shared key.
fn is_proven_by_key(session: &Session) -> bool {
    let ssl = session.ssl();
    if ssl.version2() != Some(SslVersion::TLS1_3) {
        return ssl
            .current_cipher()
            .is_some_and(|suite| connection::authentication(suite) == PROVEN_BY_SHARED_KEY);
    }
    // Such a key looks like a resumed session. But so does the ticket of a client that never had a certificate.
    let has_key = session.stepping.as_ref().is_some_and(|stepping| stepping.has_key);
    ssl.session_reused() && (has_key || !ssl.is_server())
}

/// OpenSSL's number and words for why the peer is not trusted.
fn verify_peer(stream: Handle) -> Option<(i32, &'static str)> {
    let verdict = stream.with_cipher(|session: &mut Session| match session.ssl().peer_certificate() {
        Some(_) => Some(session.ssl().verify_result()),
        None => is_proven_by_key(session).then_some(X509VerifyResult::OK),
    });
    match verdict.flatten() {
        Some(verdict) if verdict.as_raw() == X509_V_OK => None,
        Some(verdict) => Some((verdict.as_raw(), verdict.error_string())),
        None => Some((X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT, "unable to get issuer certificate")),
    }
}

fn has_issued(issuer: &X509Ref, subject: &X509Ref) -> bool {
    issuer.issued(subject) == X509VerifyResult::OK
}

/// The peer's certificate and its issuers, from what it sent and then from the store. This verifies nothing.
fn peer_chain(session: &Session, with_store: bool) -> Option<Vec<X509>> {
    let mut chain = vec![session.ssl().peer_certificate()?];
    let mut sent: Vec<_> = session.ssl().peer_cert_chain().into_iter().flatten().collect();
    while let Some(last) =
        chain.last().filter(|last| chain.len() < MAX_CHAIN_LENGTH && !has_issued(last, last))
    {
        let issuer = match sent.iter().position(|candidate| has_issued(candidate, last)) {
            Some(index) => Some(sent.remove(index).to_owned()),
            None => with_store.then(|| session.context.trusted_issuer_of(last)).flatten(),
        };
        let Some(issuer) = issuer.filter(|issuer| !chain.contains(issuer)) else { break };
        chain.push(issuer);
    }
    Some(chain)
}

/// The chain in DER, and whether its last certificate issued itself.
fn describe_peer_chain(stream: Handle, with_store: bool) -> Option<(Vec<Buffer>, bool)> {
    let chain = stream.with_cipher(|session: &mut Session| peer_chain(session, with_store))??;
    let is_rooted = chain.last().is_some_and(|last| has_issued(last, last));
    Some((chain.iter().map(|certificate| der_of(certificate)).collect::<Option<_>>()?, is_rooted))
}

fn der_of(certificate: &X509Ref) -> Option<Buffer> {
    certificate.to_der().ok().map(Buffer)
}

/// The type, name and size of the server's key for the exchange.
fn ephemeral_key(ssl: &SslRef) -> Option<(&'static str, Option<&'static str>, u32)> {
    let key = ssl.peer_tmp_key().ok()?;
    let curve = match key.id() {
        Id::DH => return Some(("DH", None, key.bits())),
        Id::EC => key.ec_key().ok()?.group().curve_name()?,
        Id::X25519 | Id::X448 => Nid::from_raw(key.id().as_raw()),
        _ => return None,
    };
    Some(("ECDH", curve.short_name().ok(), key.bits()))
}

fn signature_algorithms(ssl: &SslRef) -> Vec<String> {
    let name = |(signer, hash): (Nid, Nid)| {
        let signer = match Id::from_raw(signer.as_raw()) {
            Id::RSA => "RSA",
            Id::RSA_PSS => "RSA-PSS",
            Id::DSA => "DSA",
            Id::EC => "ECDSA",
            Id::ED25519 => "Ed25519",
            Id::ED448 => "Ed448",
            _ => signer.short_name().unwrap_or("UNDEF"),
        };
        format!("{signer}+{}", hash.short_name().unwrap_or("UNDEF"))
    };
    connection::shared_signature_algorithms(ssl).into_iter().map(name).collect()
}

fn finished(stream: Handle, is_peers: bool) -> Option<Buffer> {
    let mut message = [0; MAX_FINISHED_SIZE];
    let size = read(&stream, |ssl| {
        Some(if is_peers { ssl.peer_finished(&mut message) } else { ssl.finished(&mut message) })
    })?;
    message.get(..size).filter(|message| !message.is_empty()).map(|message| Buffer(message.into()))
}

fn export_keying_material(
    stream: Handle,
    length: u32,
    label: String,
    salt: Option<OwnedBytes>,
) -> Result<Buffer, CodedError> {
    let mut material = coil_core::memory::zeroed(length)?;
    let salt = salt.as_ref().map(|salt| salt.0.as_slice());
    read(&stream, |ssl| ssl.export_keying_material(&mut material, &label, salt).ok())
        .map(|()| Buffer(material))
        .ok_or_else(|| CodedError::new("ERR_CRYPTO_OPERATION_FAILED", "Failed to export keying material"))
}

pub(crate) fn define(exports: &mut Exports<'_>) {
    macro_rules! facts {
        ($($name:literal => $fact:expr,)+) => {
            $(exports.function($name, ["handle"], |stream: Handle| read(&stream, $fact));)+
        };
    }
    facts! {
        "version" => |ssl| Some(ssl.version_str()),
        "servername" => |ssl| ssl.servername_raw(NameType::HOST_NAME).map(latin1),
        "protocol" => |ssl| ssl.selected_alpn_protocol().map(latin1),
        "cipher" => |ssl| ssl.current_cipher().map(|suite| (suite.name(), suite.standard_name(), suite.version())),
        "isResumed" => |ssl| Some(ssl.session_reused()),
        "session" => |ssl| ssl.session()?.to_der().ok().map(Buffer),
        "ticket" => |ssl| Some(Buffer(connection::ticket(ssl.session()?).into())).filter(|it| !it.0.is_empty()),
        "ownCertificate" => |ssl| der_of(ssl.certificate()?),
        "peerCertificate" => |ssl| der_of(&*ssl.peer_certificate()?),
        "ephemeralKey" => ephemeral_key,
        "signatureAlgorithms" => |ssl| Some(signature_algorithms(ssl)),
    }
    exports.function("verifyPeer", ["handle"], verify_peer);
    exports.function("peerChain", ["handle", "withStore"], describe_peer_chain);
    exports.function("finished", ["handle", "isPeers"], finished);
    exports.function(
        "exportKeyingMaterial",
        ["handle", "length", "label", "context"],
        export_keying_material,
    );
}
