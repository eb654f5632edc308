//! One TLS connection, as a state machine over bytes.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, PoisonError};

use coil_node_net::{Cipher, CipherEvent};
use rustls::pki_types::ServerName;
use rustls::server::{Accepted, AcceptedAlert, Acceptor};
use rustls::{ClientConfig, ClientConnection, Connection, Error, InvalidMessage, KeyLog, ServerConfig};

use super::describe::hex;
use super::reason::reason_for;

/// Lines in the format of `SSLKEYLOGFILE`, for the 'keylog' event.
#[derive(Debug, Default)]
struct KeyLines(Mutex<VecDeque<String>>);

impl KeyLog for KeyLines {
    fn log(&self, label: &str, client_random: &[u8], secret: &[u8]) {
        let values = format!("{} {}", hex(client_random, ""), hex(secret, "")).to_lowercase();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push_back(format!("{label} {values}\n"));
    }
}

enum Stage {
    AwaitingHello(Box<Acceptor>),
    /// The program is choosing a certificate. The bytes are what came after the hello.
    AwaitingConfig(Box<Accepted>, Vec<u8>),
    Running(Box<Connection>),
    Failed,
}

pub(super) struct Session {
    stage: Stage,
    is_established: bool,
    events: VecDeque<CipherEvent>,
    key_lines: Arc<KeyLines>,
    /// What is left to send of a session that failed.
    last_words: Vec<u8>,
}

impl Session {
    fn new(stage: Stage) -> Self {
        Self {
            stage,
            is_established: false,
            events: VecDeque::new(),
            key_lines: Arc::default(),
            last_words: Vec::new(),
        }
    }

    pub(super) fn server() -> Self {
        Self::new(Stage::AwaitingHello(Box::default()))
    }

    pub(super) fn client(config: Result<ClientConfig, Error>, servername: Option<String>) -> Self {
        let mut session = Self::new(Stage::Failed);
        // rustls sends no name for an address.
        let name = servername
            .and_then(|name| ServerName::try_from(name).ok())
            .unwrap_or(Ipv4Addr::UNSPECIFIED.into());
        let connection = config.and_then(|mut config| {
            config.key_log = session.key_lines.clone();
            ClientConnection::new(Arc::new(config), name)
        });
        match connection {
            Ok(connection) => session.run(connection.into()),
            Err(error) => session.fail("no protocols available", &error),
        }
        session
    }

    /// Answers the client's hello.
    pub(super) fn accept(&mut self, config: Result<ServerConfig, Error>, logs_keys: bool) {
        if !matches!(self.stage, Stage::AwaitingConfig(..)) {
            return;
        }
        let Stage::AwaitingConfig(accepted, unread) = std::mem::replace(&mut self.stage, Stage::Failed)
        else {
            return;
        };
        let mut config = match config {
            Ok(config) => config,
            Err(error) => return self.fail("no protocols available", &error),
        };
        if logs_keys {
            config.key_log = self.key_lines.clone();
        }
        match accepted.into_connection(Arc::new(config)) {
            Ok(connection) => {
                self.run(connection.into());
                // A client has no keys before our answer, so this holds no application data.
                self.decrypt(&unread, &mut Vec::new());
            }
            Err((error, alert)) => self.refuse(&error, alert, &[]),
        }
    }

    pub(super) fn connection(&self) -> Option<&Connection> {
        match &self.stage {
            Stage::Running(connection) => Some(connection),
            _ => None,
        }
    }

    fn run(&mut self, mut connection: Connection) {
        // The stream does the queueing, and the program's backpressure bounds it.
        connection.set_buffer_limit(None);
        self.stage = Stage::Running(Box::new(connection));
    }

    fn fail(&mut self, reason: &'static str, detail: &dyn ToString) {
        self.last_words = self.take_output();
        self.stage = Stage::Failed;
        self.events.push_back(CipherEvent::Failed { reason, detail: detail.to_string() });
    }

    fn refuse(&mut self, error: &Error, mut alert: AcceptedAlert, input: &[u8]) {
        self.fail(reason_for(error, input), error);
        // An alert would be noise to a peer that speaks another protocol.
        if !matches!(error, Error::InvalidMessage(InvalidMessage::InvalidContentType)) {
            let _ = alert.write_all(&mut self.last_words);
        }
    }

    fn read_hello(&mut self, wire: &mut &[u8]) {
        let Stage::AwaitingHello(acceptor) = &mut self.stage else { return };
        let input = *wire;
        if let Err(error) = acceptor.read_tls(wire) {
            return self.fail("excessive message size", &error);
        }
        match acceptor.accept() {
            Ok(None) => {}
            Ok(Some(accepted)) => {
                let hello = accepted.client_hello();
                let servername = hello.server_name().map(String::from);
                let protocols = hello.alpn().into_iter().flatten().map(Vec::from).collect();
                self.events.push_back(CipherEvent::Hello { servername, protocols });
                self.stage = Stage::AwaitingConfig(Box::new(accepted), Vec::new());
            }
            Err((error, alert)) => self.refuse(&error, alert, input),
        }
    }

    fn read_records(&mut self, wire: &mut &[u8], plain: &mut Vec<u8>) {
        let Stage::Running(connection) = &mut self.stage else { return };
        match connection.read_tls(wire) {
            // Nothing counts after the peer's notice that it has closed.
            Ok(0) => *wire = &[],
            Ok(_) => {}
            Err(error) => return self.fail("excessive message size", &error),
        }
        let outcome = connection.process_new_packets();
        // This ends with `WouldBlock` once it has taken all that there is.
        let _ = connection.reader().read_to_end(plain);
        match outcome {
            Err(error) => self.fail(reason_for(&error, &[]), &error),
            Ok(state) => {
                if !self.is_established && !connection.is_handshaking() {
                    self.is_established = true;
                    self.events.push_back(CipherEvent::Established);
                }
                if state.peer_has_closed() {
                    self.events.push_back(CipherEvent::PeerClosed);
                }
            }
        }
    }
}

impl Cipher for Session {
    fn decrypt(&mut self, mut wire: &[u8], plain: &mut Vec<u8>) {
        while !wire.is_empty() {
            match &mut self.stage {
                Stage::AwaitingHello(_) => self.read_hello(&mut wire),
                Stage::AwaitingConfig(_, unread) => return unread.extend_from_slice(wire),
                Stage::Running(_) => self.read_records(&mut wire, plain),
                Stage::Failed => return,
            }
        }
    }

    fn encrypt(&mut self, parts: &[&[u8]]) {
        let Stage::Running(connection) = &mut self.stage else { return };
        // Small parts share a record. With no limit on the buffer, the writer takes everything.
        let _ = match parts {
            [only] => connection.writer().write_all(only),
            _ => connection.writer().write_all(&parts.concat()),
        };
    }

    fn finish(&mut self) {
        if let Stage::Running(connection) = &mut self.stage {
            connection.send_close_notify();
        }
    }

    fn take_output(&mut self) -> Vec<u8> {
        let mut output = std::mem::take(&mut self.last_words);
        if let Stage::Running(connection) = &mut self.stage {
            while connection.wants_write() && connection.write_tls(&mut output).is_ok() {}
        }
        output
    }

    fn next_event(&mut self) -> Option<CipherEvent> {
        let line = self.key_lines.0.lock().unwrap_or_else(PoisonError::into_inner).pop_front();
        line.map(CipherEvent::KeyLog).or_else(|| self.events.pop_front())
    }

    fn is_handshaking(&self) -> bool {
        !self.is_established && matches!(self.stage, Stage::AwaitingHello(_) | Stage::Running(_))
    }
}
