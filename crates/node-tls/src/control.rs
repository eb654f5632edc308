//! How the script starts a handshake and steers it. Each function takes the stream's handle.

use std::ffi::CString;
use std::rc::Rc;

use coil_core::memory::Charge;
use coil_core::native::{Context, Exports, Function, JsResult, OwnedBytes};
use coil_node_crypto::OpensslError;
use coil_node_net::Stream;
use openssl::error::ErrorStack;
use openssl::ssl::{Ssl, SslRef, SslSession, SslVerifyMode, StatusType};

use crate::arguments::{CText, Secret};
use crate::context::SecureContext;
use crate::hooks::{Question, Record};
use crate::psk;
use crate::raw::{callbacks, clear_errors, connection};
use crate::session::{Session, Stepping};

type Handle = Rc<Stream>;
type Outcome = Result<(), OpensslError>;

/// Does nothing once the stream has closed.
fn configure(stream: &Stream, change: impl FnOnce(&mut Session) -> Result<(), ErrorStack>) -> Outcome {
    clear_errors();
    Ok(stream.with_cipher(change).unwrap_or(Ok(()))?)
}

/// The handshake goes on whatever OpenSSL finds. The script asks for the verdict before it opens the gate.
fn record_verdict(ssl: &mut SslRef, mode: SslVerifyMode) {
    ssl.set_verify_callback(mode, |_, _| true);
}

fn start(stream: &Handle, ssl: Ssl, record: Record, secure: Rc<SecureContext>, context: &Context) -> Outcome {
    stream.start_cipher(Box::new(Session::new(ssl, record, secure, Charge::empty(context))?));
    Ok(())
}

fn start_client(
    stream: Handle,
    secure: Rc<SecureContext>,
    protocols: Option<OwnedBytes>,
    wants_ocsp: bool,
    context: &mut Context,
) -> Outcome {
    let mut ssl = Ssl::new(&secure.ssl_context())?;
    ssl.set_connect_state();
    record_verdict(&mut ssl, SslVerifyMode::NONE);
    if let Some(protocols) = protocols {
        ssl.set_alpn_protos(&protocols.0)?;
    }
    if wants_ocsp {
        ssl.set_status_type(StatusType::OCSP)?;
    }
    start(&stream, ssl, Record::default(), secure, context)
}

fn start_server(
    stream: Handle,
    secure: Rc<SecureContext>,
    protocols: Option<OwnedBytes>,
    asks_at_hello: bool,
    asks_for_certificate: bool,
    reports_sessions: bool,
    context: &mut Context,
) -> Outcome {
    let mut ssl = Ssl::new(&secure.ssl_context())?;
    ssl.set_accept_state();
    let mut record = Record::default();
    record.protocols = protocols.map(|list| list.0);
    record.reports_sessions = reports_sessions;
    if asks_at_hello {
        record.hello = Question::ToAsk;
    }
    if asks_for_certificate {
        record.certificate = Question::ToAsk;
        callbacks::await_certificate(&mut ssl);
    }
    start(&stream, ssl, record, secure, context)
}

fn request_certificate(stream: Handle, is_requested: bool, is_required: bool) -> Outcome {
    let mut mode = SslVerifyMode::NONE;
    mode.set(SslVerifyMode::PEER, is_requested);
    mode.set(SslVerifyMode::FAIL_IF_NO_PEER_CERT, is_requested && is_required);
    configure(&stream, |session| {
        record_verdict(session.ssl_mut(), mode);
        if is_requested { session.context.load_trust() } else { Ok(()) }
    })
}

/// False if the hint is too long.
fn use_shared_keys(stream: Handle, hint: Option<String>) -> bool {
    let outcome = stream.with_cipher(|session: &mut Session| {
        session.stepping = Some(Stepping::default());
        callbacks::ask_for_keys(session.ssl_mut());
        hint.is_none_or(|hint| {
            CString::new(hint)
                .is_ok_and(|hint| connection::set_psk_identity_hint(session.ssl_mut(), &hint).is_ok())
        })
    });
    outcome.unwrap_or(true)
}

/// Runs a handshake that may need a pre-shared key.
fn advance(stream: Handle, give_key: Function, context: &mut Context) -> JsResult<()> {
    let outcome = stream.change_cipher(|session: &mut Session| {
        let has_key = psk::answering(&give_key, context, || session.step())?;
        session.stepping.get_or_insert_default().has_key |= has_key;
        Ok(())
    });
    outcome.unwrap_or(Ok(()))
}

/// What is no session is ignored, and a full handshake follows.
fn decode_session(state: Option<Secret>) -> Option<SslSession> {
    SslSession::from_der(&state?.0).ok()
}

/// Too late once the hello has gone out.
fn set_session(stream: Handle, state: Secret) -> Outcome {
    configure(&stream, |session| match decode_session(Some(state)).filter(|_| !session.has_begun()) {
        Some(earlier) => connection::offer_session(session.ssl_mut(), &earlier),
        None => Ok(()),
    })
}

fn answer(stream: &Handle, change: impl FnOnce(&mut Record)) {
    stream.change_cipher(|session: &mut Session| session.answer(change));
}

/// With `protocols`, they replace those that the server started with. An empty list refuses the client's.
fn answer_hello(stream: Handle, state: Option<Secret>, protocols: Option<OwnedBytes>) {
    answer(&stream, |record| {
        record.hello = Question::Settled;
        record.stored_session = decode_session(state);
        if let Some(protocols) = protocols {
            record.protocols = Some(protocols.0);
        }
    });
}

fn answer_certificate(stream: Handle, ocsp_response: Option<OwnedBytes>) {
    answer(&stream, |record| {
        record.certificate = Question::Settled;
        record.ocsp_response = ocsp_response.map(|response| response.0);
    });
}

fn adopt_identity(stream: Handle, source: Rc<SecureContext>) -> Outcome {
    configure(&stream, |session| session.adopt_identity(source))
}

fn renegotiate(stream: Handle) -> Outcome {
    clear_errors();
    let outcome = stream.change_cipher(|session: &mut Session| connection::renegotiate(session.ssl_mut()));
    Ok(outcome.unwrap_or(Ok(()))?)
}

pub(crate) fn define(exports: &mut Exports<'_>) {
    exports.function("startClient", ["handle", "context", "ALPNProtocols", "requestOCSP"], start_client);
    exports.function(
        "startServer",
        ["handle", "context", "ALPNProtocols", "asksAtHello", "asksForCertificate", "reportsSessions"],
        start_server,
    );
    exports.function(
        "requestCertificate",
        ["handle", "requestCert", "rejectUnauthorized"],
        request_certificate,
    );
    exports.function("setServername", ["handle", "name"], |stream: Handle, CText(name): CText| {
        configure(&stream, |session| session.ssl_mut().set_hostname(&name))
    });
    exports.function("setSession", ["handle", "session"], set_session);
    exports.function("useSharedKeys", ["handle", "hint"], use_shared_keys);
    exports.function("advance", ["handle", "giveKey"], advance);
    exports.function("answerHello", ["handle", "session", "protocols"], answer_hello);
    exports.function("answerCertificate", ["handle", "response"], answer_certificate);
    exports.function("sessionSaved", ["handle"], |stream: Handle| {
        answer(&stream, |record| record.unsaved_sessions = record.unsaved_sessions.saturating_sub(1));
    });
    exports.function("adoptIdentity", ["handle", "context"], adopt_identity);
    exports.function("renegotiate", ["handle"], renegotiate);
    exports.function("setMaxSendFragment", ["handle", "size"], |stream: Handle, size: i32| {
        stream.with_cipher(|session: &mut Session| connection::set_max_send_fragment(session.ssl_mut(), size))
    });
    exports.function("logKeys", ["handle"], |stream: Handle| {
        stream.with_cipher(|session: &mut Session| session.shared.lock().logs_keys = true)
    });
    exports.function("reportSessions", ["handle"], |stream: Handle| {
        stream.with_cipher(|session: &mut Session| session.shared.lock().reports_sessions = true)
    });
    exports.function("trace", ["handle"], |stream: Handle| {
        stream.with_cipher(|session: &mut Session| callbacks::trace(session.ssl_mut()))
    });
}
