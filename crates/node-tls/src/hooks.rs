//! OpenSSL's callbacks, and the record of each connection that they share with its session.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use openssl::error::ErrorStack;
use openssl::ex_data::Index;
use openssl::ssl::{
    AlpnError, ClientHelloResponse, Ssl, SslContextBuilder, SslRef, SslSession, SslSessionCacheMode,
};

use crate::events::Event;
use crate::hello::{Hello, protocol_names};
use crate::raw::{callbacks, connection};

/// A point of a server's handshake at which the script may have a say.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Question {
    #[default]
    Settled,
    ToAsk,
    Asked,
}

#[derive(Default)]
pub(crate) struct Record {
    pub(crate) events: VecDeque<Event>,
    pub(crate) is_established: bool,
    is_negotiating: bool,
    pub(crate) logs_keys: bool,
    pub(crate) reports_sessions: bool,
    /// A server's sessions that the script is still storing.
    pub(crate) unsaved_sessions: usize,
    pub(crate) hello: Question,
    pub(crate) certificate: Question,
    /// What a server speaks, as an ALPN list. With `None` it ignores the client's offer.
    pub(crate) protocols: Option<Vec<u8>>,
    pub(crate) stored_session: Option<SslSession>,
    pub(crate) ocsp_response: Option<Vec<u8>>,
}

/// The lock is never contended: the `openssl` crate asks for one. It is not held across a call that runs hooks.
#[derive(Clone)]
pub(crate) struct Shared(Arc<Mutex<Record>>);

static INDEX: OnceLock<Index<Ssl, Shared>> = OnceLock::new();

impl Shared {
    pub(crate) fn attach(record: Record, ssl: &mut SslRef) -> Result<Self, ErrorStack> {
        let index = match INDEX.get() {
            Some(index) => *index,
            None => Ssl::new_ex_index().map(|index| *INDEX.get_or_init(|| index))?,
        };
        let shared = Self(Arc::new(record.into()));
        ssl.set_ex_data(index, shared.clone());
        Ok(shared)
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn record(ssl: &SslRef) -> Option<MutexGuard<'_, Record>> {
    Some(ssl.ex_data(*INDEX.get()?)?.lock())
}

/// Gives a new context its callbacks.
pub(crate) fn install(builder: &mut SslContextBuilder) -> Result<(), ErrorStack> {
    // Sessions live in tickets or with the script.
    builder.set_session_cache_mode(
        SslSessionCacheMode::BOTH | SslSessionCacheMode::NO_INTERNAL | SslSessionCacheMode::NO_AUTO_CLEAR,
    );
    builder.set_new_session_callback(|ssl, session| on_new_session(ssl, &session));
    builder.set_client_hello_callback(|ssl, _| Ok(on_hello(ssl)));
    // A session remembers only a name that the server has acknowledged.
    builder.set_servername_callback(|_, _| Ok(()));
    builder.set_alpn_select_callback(choose_protocol);
    builder.set_keylog_callback(on_secret);
    builder.set_status_callback(on_status)?;
    callbacks::constrain_common_names(builder);
    callbacks::find_stored_sessions(builder);
    callbacks::watch_handshakes(builder);
    callbacks::keep_resumed_tickets(builder)
}

pub(crate) fn on_handshake_start(ssl: &SslRef) {
    if let Some(mut record) = record(ssl).filter(|record| !record.is_negotiating) {
        record.is_negotiating = true;
        record.events.push_back(Event::Started);
    }
}

pub(crate) fn on_handshake_done(ssl: &SslRef) {
    if let Some(mut record) = record(ssl).filter(|record| record.is_negotiating) {
        (record.is_established, record.is_negotiating) = (true, false);
        record.events.push_back(Event::Established);
    }
}

fn on_hello(ssl: &SslRef) -> ClientHelloResponse {
    let Some(mut record) = record(ssl).filter(|record| record.hello != Question::Settled) else {
        return ClientHelloResponse::SUCCESS;
    };
    if std::mem::replace(&mut record.hello, Question::Asked) == Question::ToAsk {
        record.events.push_back(Event::Hello(Hello::read(ssl)));
    }
    ClientHelloResponse::RETRY
}

pub(crate) fn is_certificate_chosen(ssl: &SslRef) -> bool {
    let Some(mut record) = record(ssl).filter(|record| record.certificate != Question::Settled) else {
        return true;
    };
    if std::mem::replace(&mut record.certificate, Question::Asked) == Question::ToAsk {
        record.events.push_back(Event::Certificate { wants_ocsp: connection::is_ocsp_requested(ssl) });
    }
    false
}

/// The server's order decides.
fn choose_protocol<'a>(ssl: &mut SslRef, offered: &'a [u8]) -> Result<&'a [u8], AlpnError> {
    let record = record(ssl).ok_or(AlpnError::NOACK)?;
    let mut spoken = protocol_names(record.protocols.as_ref().ok_or(AlpnError::NOACK)?);
    spoken.find_map(|name| protocol_names(offered).find(|offer| *offer == name)).ok_or(AlpnError::ALERT_FATAL)
}

pub(crate) fn stored_session(ssl: &SslRef) -> Option<SslSession> {
    record(ssl)?.stored_session.take()
}

fn on_new_session(ssl: &SslRef, session: &SslSession) {
    if let Some(mut record) = record(ssl).filter(|record| record.reports_sessions)
        && let Ok(state) = session.to_der()
    {
        record.unsaved_sessions += usize::from(ssl.is_server());
        record.events.push_back(Event::Session { id: session.id().into(), state: state.into() });
    }
}

/// A server staples its response, if it has one. A client reports what it got.
fn on_status(ssl: &mut SslRef) -> Result<bool, ErrorStack> {
    if ssl.is_server() {
        let response = record(ssl).and_then(|mut record| record.ocsp_response.take());
        return response.map_or(Ok(false), |response| ssl.set_ocsp_status(&response).map(|()| true));
    }
    if let Some(mut record) = record(ssl) {
        record.events.push_back(Event::OcspResponse(ssl.ocsp_status().map(Vec::from)));
    }
    Ok(true)
}

fn on_secret(ssl: &SslRef, line: &str) {
    if let Some(mut record) = record(ssl).filter(|record| record.logs_keys) {
        record.events.push_back(Event::KeyLog([line.as_bytes(), b"\n"].concat().into()));
    }
}

pub(crate) fn on_trace(ssl: &SslRef, text: &[u8]) {
    if let Some(mut record) = record(ssl) {
        record.events.push_back(Event::Trace(text.into()));
    }
}
