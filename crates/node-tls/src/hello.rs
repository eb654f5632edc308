//! What a client's hello asks for, read before OpenSSL acts on it. OpenSSL refuses a malformed one later.

use openssl::ssl::SslRef;

use crate::raw::connection::hello_extension;

const SERVER_NAME: u32 = 0;
const PROTOCOLS: u32 = 16;
const SESSION_TICKET: u32 = 35;

pub(crate) struct Hello {
    pub(crate) servername: Option<Vec<u8>>,
    pub(crate) protocols: Vec<Vec<u8>>,
    /// The session that it hopes the server has stored, unless it brings a ticket.
    pub(crate) session_id: Option<Vec<u8>>,
}

impl Hello {
    pub(crate) fn read(ssl: &SslRef) -> Self {
        let body =
            |kind, header: usize| hello_extension(ssl, kind)?.get(header..).filter(|it| !it.is_empty());
        let session_id = ssl.client_hello_session_id().filter(|id| !id.is_empty());
        Self {
            // The length of the list, the kind of its one name, and the length of that.
            servername: body(SERVER_NAME, 2 + 1 + 2).map(Vec::from),
            protocols: protocol_names(body(PROTOCOLS, 2).unwrap_or_default()).map(Vec::from).collect(),
            session_id: session_id.filter(|_| body(SESSION_TICKET, 0).is_none()).map(Vec::from),
        }
    }
}

/// The names in an ALPN list, where each follows its length.
pub(crate) fn protocol_names(mut list: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (&length, rest) = list.split_first()?;
        let name;
        (name, list) = rest.split_at_checked(length.into())?;
        Some(name)
    })
}
