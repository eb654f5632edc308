//! What a session tells the script, as arguments of the handle's `ontls`.

use std::fmt::Write;

use coil_core::native::{Buffer, Context, IntoJs, JsResult, JsValue, Nullable, new_buffer};
use coil_node_net::CipherEvent;
use openssl::error::{Error, ErrorStack};
use zeroize::Zeroizing;

use crate::hello::Hello;

pub(crate) enum Event {
    /// The handshake waits for `answerHello`.
    Hello(Hello),
    /// The handshake waits for `answerCertificate`.
    Certificate {
        wants_ocsp: bool,
    },
    /// The handshake waits for `advance`.
    Ready,
    /// The first handshake or a later one has begun.
    Started,
    /// It is complete.
    Established,
    /// On a server, output waits for `sessionSaved`.
    Session {
        id: Vec<u8>,
        state: Zeroizing<Vec<u8>>,
    },
    OcspResponse(Option<Vec<u8>>),
    KeyLog(Zeroizing<Vec<u8>>),
    Trace(Vec<u8>),
    Failed(ErrorStack),
    PeerClosed,
}

/// A name from the wire, with one character for each byte.
pub(crate) fn latin1(bytes: impl AsRef<[u8]>) -> String {
    bytes.as_ref().iter().copied().map(char::from).collect()
}

/// OpenSSL 4 renamed the alerts that it shares with SSL 3, and Node's codes are made from the older names.
fn reason_of(error: &Error) -> String {
    let reason = error.reason().unwrap_or("unknown error");
    if reason.starts_with("tls alert ") { format!("ssl/{reason}") } else { reason.into() }
}

/// One line for each error, as OpenSSL prints them.
fn describe(stack: &ErrorStack) -> String {
    stack.errors().iter().fold(String::new(), |mut text, error| {
        let (code, library, reason) = (error.code(), error.library().unwrap_or_default(), reason_of(error));
        let (function, file, line) = (error.function(), error.file(), error.line());
        let (function, data) = (function.unwrap_or_default(), error.data().unwrap_or_default());
        _ = writeln!(text, "error:{code:08X}:{library}:{function}:{reason}:{file}:{line}:{data}");
        text
    })
}

impl Event {
    fn into_args(self, context: &mut Context) -> JsResult<Vec<JsValue>> {
        macro_rules! args {
            ($($value:expr),+) => { vec![$($value.into_js(context)?),+] };
        }
        Ok(match self {
            Self::Hello(Hello { servername, protocols, session_id }) => {
                let protocols: Vec<_> = protocols.iter().map(latin1).collect();
                args!["hello", servername.map(latin1), protocols, session_id.map(Buffer)]
            }
            Self::Certificate { wants_ocsp } => args!["certificate", wants_ocsp],
            Self::Ready => args!["ready"],
            Self::Established => args!["established"],
            Self::Started => args!["started"],
            Self::Session { id, state } => args!["session", Buffer(id), new_buffer(&state, context)?],
            Self::OcspResponse(response) => args!["ocsp", Nullable(response.map(Buffer))],
            Self::KeyLog(line) => args!["keylog", new_buffer(&line, context)?],
            Self::Trace(text) => args!["trace", Buffer(text)],
            Self::Failed(stack) => {
                let first = stack.errors().first();
                args!["failed", describe(&stack), first.and_then(Error::library), first.map(reason_of)]
            }
            Self::PeerClosed => args!["closed"],
        })
    }
}

impl From<Event> for CipherEvent {
    fn from(event: Event) -> Self {
        match event {
            Event::PeerClosed => Self::PeerClosed,
            Event::Failed(_) => Self::Failed(Box::new(|context| event.into_args(context))),
            _ => Self::Progress(Box::new(|context| event.into_args(context))),
        }
    }
}
