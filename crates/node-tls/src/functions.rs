//! What `runtime-js/lib/tls` calls.

use std::cell::OnceCell;
use std::rc::Rc;

use coil_core::native::{
    Buffer, CodedError, Context, ContextExt, Exports, IntoJs, JsResult, JsValue, OwnedBytes,
};
use coil_node_net::Stream;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateRevocationListDer, UnixTime};
use rustls::{Connection, HandshakeKind, ProtocolVersion, Side};
use serde_json::json;

use super::config::{CertificateRequest, Config, Identities, standard_name};
use super::describe::describe;
use super::session::Session;
use super::trust::{Certificate, Fault, Trust};

/// The most that TLS 1.3 derives with its shortest hash.
const MAX_KEYING_MATERIAL: usize = 255 * 32;

/// Read from the system at first use.
#[derive(Default)]
struct SystemAuthorities(OnceCell<Vec<Certificate>>);

impl SystemAuthorities {
    fn get(&self) -> &[Certificate] {
        self.0.get_or_init(|| rustls_native_certs::load_native_certs().certs)
    }
}

fn to_pem(der: &Certificate) -> String {
    // 48 bytes make one line of 64 characters.
    let lines: Vec<_> = der.chunks(48).map(|line| base64_simd::STANDARD.encode_to_string(line)).collect();
    format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----", lines.join("\n"))
}

fn system_authorities(context: &mut Context) -> Vec<String> {
    context.state::<SystemAuthorities>().get().iter().map(to_pem).collect()
}

/// `None` if `revocations` has text that is no revocation list.
fn create_trust(
    authorities: String,
    revocations: String,
    with_system: bool,
    allows_partial_chain: bool,
    context: &mut Context,
) -> Option<Rc<Trust>> {
    let named = Certificate::pem_slice_iter(authorities.as_bytes()).flatten().collect();
    let lists: Vec<_> = CertificateRevocationListDer::pem_slice_iter(revocations.as_bytes())
        .collect::<Result<_, _>>()
        .ok()?;
    if lists.is_empty() && !revocations.is_empty() {
        return None;
    }
    let system = context.state::<SystemAuthorities>();
    Trust::new(named, if with_system { system.get() } else { &[] }, lists, allows_partial_chain).map(Rc::new)
}

/// The context, or the `[library, reason]` of a refusal.
#[expect(clippy::too_many_arguments, reason = "each is one option of `tls.createSecureContext`")]
fn create_context(
    chains: Vec<String>,
    keys: Vec<String>,
    authorities: String,
    versions: Vec<String>,
    suites: Vec<String>,
    curves: Vec<String>,
    prefers_own_order: bool,
    context: &mut Context,
) -> JsResult<JsValue> {
    match Identities::read(&chains, &keys, &authorities) {
        Ok(identities) => {
            Rc::new(Config::new(identities, &versions, &suites, &curves, prefers_own_order)).into_js(context)
        }
        Err(refusal) => refusal.to_vec().into_js(context),
    }
}

/// In JavaScript a protocol's name has one character for each byte.
fn protocol_bytes(names: Vec<String>) -> Vec<Vec<u8>> {
    names.iter().map(|name| name.chars().map(|character| character as u8).collect()).collect()
}

fn start_client(stream: Rc<Stream>, config: Rc<Config>, servername: Option<String>, protocols: Vec<String>) {
    let config = config.for_client().map(|mut config| {
        config.alpn_protocols = protocol_bytes(protocols);
        config
    });
    stream.start_cipher(Box::new(Session::client(config, servername)));
}

/// With `trust`, the client is asked for a certificate.
fn accept_client(
    stream: Rc<Stream>,
    config: Rc<Config>,
    protocols: Vec<String>,
    trust: Option<Rc<Trust>>,
    is_mandatory: bool,
    logs_keys: bool,
) {
    let request = trust.map(|trust| CertificateRequest { hints: trust.hints.clone(), is_mandatory });
    let config = config.for_server(request).map(|mut config| {
        config.alpn_protocols = protocol_bytes(protocols);
        config
    });
    stream.change_cipher(|session: &mut Session| session.accept(config, logs_keys));
}

fn with_connection<T>(stream: &Stream, read: impl FnOnce(&Connection) -> Option<T>) -> Option<T> {
    stream.read_cipher(|session: &Session| read(session.connection()?))?
}

fn verify_peer(stream: Rc<Stream>, trust: Rc<Trust>) -> Option<Fault> {
    let verdict = with_connection(&stream, |connection| {
        let peer = if matches!(connection, Connection::Client(_)) { Side::Server } else { Side::Client };
        Some(trust.verify(connection.peer_certificates()?, peer, UnixTime::now()))
    });
    verdict.unwrap_or(Err("UNABLE_TO_GET_ISSUER_CERT")).err()
}

/// The peer's certificate, and with `trust` its issuers after it.
fn peer_chain(stream: Rc<Stream>, trust: Option<Rc<Trust>>) -> Vec<Buffer> {
    let chain = with_connection(&stream, |connection| {
        let presented = connection.peer_certificates()?;
        let chain = trust
            .as_ref()
            .map_or_else(|| presented.iter().take(1).collect(), |trust| trust.chain_of(presented));
        Some(chain.into_iter().map(|der| Buffer(der.to_vec())).collect())
    });
    chain.unwrap_or_default()
}

fn describe_session(stream: Rc<Stream>, context: &mut Context) -> JsResult<JsValue> {
    let fields = with_connection(&stream, |connection| {
        let is_old = |version| version == ProtocolVersion::TLSv1_2;
        Some(json!({
            "version": connection.protocol_version().map(|version| if is_old(version) { "TLSv1.2" } else { "TLSv1.3" }),
            "cipher": connection.negotiated_cipher_suite().map(standard_name),
            "curve": connection.negotiated_key_exchange_group().map(|group| format!("{:?}", group.name())),
            "protocol": connection.alpn_protocol().map(|name| name.iter().map(|&byte| char::from(byte)).collect::<String>()),
            "isResumed": connection.handshake_kind() == Some(HandshakeKind::Resumed),
        }))
    });
    JsValue::from_json(&fields.unwrap_or_else(|| json!({})), context)
}

fn export_keying_material(
    stream: Rc<Stream>,
    length: usize,
    label: String,
    salt: Option<OwnedBytes>,
) -> Result<Buffer, CodedError> {
    let salt = salt.as_ref().map(|salt| salt.0.as_slice());
    let is_possible =
        length <= MAX_KEYING_MATERIAL && label.len() < 250 && salt.is_none_or(|salt| salt.len() <= 0xffff);
    let export = |connection: &Connection| {
        connection.export_keying_material(vec![0; length], label.as_bytes(), salt).ok()
    };
    let material = is_possible.then(|| with_connection(&stream, export)).flatten();
    material
        .map(Buffer)
        .ok_or_else(|| CodedError::new("ERR_CRYPTO_OPERATION_FAILED", "Failed to export keying material"))
}

fn describe_certificate(der: OwnedBytes, context: &mut Context) -> JsResult<JsValue> {
    JsValue::from_json(&describe(&der.0).unwrap_or_default(), context)
}

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("systemAuthorities", [], system_authorities);
    exports.function("createTrust", ["ca", "crl", "withSystem", "allowPartialTrustChain"], create_trust);
    exports.function(
        "createContext",
        ["cert", "key", "ca", "versions", "ciphers", "curves", "honorCipherOrder"],
        create_context,
    );
    exports.function("ownCertificate", ["context"], |config: Rc<Config>| {
        config.own_certificate().map(|der| Buffer(der.to_vec()))
    });
    exports.function("startClient", ["handle", "context", "servername", "protocols"], start_client);
    exports.function("startServer", ["handle"], |stream: Rc<Stream>| {
        stream.start_cipher(Box::new(Session::server()))
    });
    exports.function(
        "acceptClient",
        ["handle", "context", "protocols", "trust", "rejectUnauthorized", "logsKeys"],
        accept_client,
    );
    exports.function("verifyPeer", ["handle", "trust"], verify_peer);
    exports.function("peerChain", ["handle", "trust"], peer_chain);
    exports.function("describeSession", ["handle"], describe_session);
    exports.function(
        "exportKeyingMaterial",
        ["handle", "length", "label", "context"],
        export_keying_material,
    );
    exports.function("describeCertificate", ["certificate"], describe_certificate);
}
