//! What a message says before its body.

/// Which way a message travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// From a client to a server.
    Request,
    /// From a server to a client.
    Response,
}

/// The methods that a request may have, in the order in which Node numbers them.
#[rustfmt::skip]
pub const METHODS: [&str; 35] = [
    "DELETE", "GET", "HEAD", "POST", "PUT", "CONNECT", "OPTIONS", "TRACE", "COPY", "LOCK", "MKCOL", "MOVE",
    "PROPFIND", "PROPPATCH", "SEARCH", "UNLOCK", "BIND", "REBIND", "UNBIND", "ACL", "REPORT", "MKACTIVITY",
    "CHECKOUT", "MERGE", "M-SEARCH", "NOTIFY", "SUBSCRIBE", "UNSUBSCRIBE", "PATCH", "PURGE", "MKCALENDAR",
    "LINK", "UNLINK", "SOURCE", "QUERY",
];

/// One of [`METHODS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Method(usize);

impl Method {
    pub(crate) const CONNECT: Self = Self(5);

    /// Its place in [`METHODS`].
    pub fn index(self) -> usize {
        self.0
    }

    /// Its name, in upper case.
    pub fn name(self) -> &'static str {
        METHODS[self.0]
    }

    /// The common method with which `line` starts, before a space.
    pub(crate) fn usual_at_start_of(line: &[u8]) -> Option<Self> {
        let is_first = |name: &&str| line.get(name.len()) == Some(&b' ') && line.starts_with(name.as_bytes());
        METHODS[..Self::CONNECT.0].iter().position(is_first).map(Self)
    }

    /// The first method whose name is `prefix`, then `next`, then anything.
    pub(crate) fn continuing(prefix: &[u8], next: u8) -> Option<Self> {
        let continues = |name: &[u8]| name.get(prefix.len()) == Some(&next) && name.starts_with(prefix);
        METHODS.iter().position(|name| continues(name.as_bytes())).map(Self)
    }
}

/// The version of the protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version {
    /// The digit before the dot.
    pub major: u8,
    /// The digit after the dot.
    pub minor: u8,
}

/// The start line of a message, and what its fields mean for the connection.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Head {
    /// The method of a request.
    pub method: Method,
    /// The target of a request.
    pub target: Vec<u8>,
    /// The status code of a response.
    pub status: u16,
    /// The reason phrase of a response.
    pub reason: Vec<u8>,
    /// The version of the protocol.
    pub version: Version,
    /// Whether another message may follow this one.
    pub keep_alive: bool,
    /// Whether the sender means to leave HTTP after this message.
    pub upgrade: bool,
    /// Whether there is a `Host` field.
    pub has_host: bool,
    /// Whether there is an `Expect` field.
    pub has_expectation: bool,
    /// Whether there is a `Content-Length` or a `Transfer-Encoding` field.
    pub declares_body: bool,
}
