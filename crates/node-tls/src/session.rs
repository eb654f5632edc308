//! One TLS connection, as a state machine over bytes.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::mem::take;
use std::rc::Rc;

use coil_core::memory::Charge;
use coil_node_net::{Cipher, CipherEvent};
use openssl::error::ErrorStack;
use openssl::ssl::{Error, ErrorCode, Ssl, SslRef, SslStream, SslVerifyMode};

use crate::context::SecureContext;
use crate::events::Event;
use crate::hooks::{Question, Record, Shared};
use crate::raw::{clear_errors, connection};

/// The most application data in one record.
const RECORD_SIZE: usize = 16 * 1024;

/// A handshake that waits for the script goes on reading, to notice a peer that leaves, until it holds this much.
const MAX_UNREAD: usize = 64 * 1024;

/// About what OpenSSL keeps for an idle connection.
const IDLE_SIZE: usize = 20 * 1024;

/// OpenSSL's end of the transport.
#[derive(Default)]
struct Wire {
    incoming: VecDeque<u8>,
    outgoing: Vec<u8>,
    /// A write that runs a renegotiation would fail at application data, so only reads see what came in.
    is_writing: bool,
}

impl Read for Wire {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.incoming.is_empty() || self.is_writing {
            Err(io::ErrorKind::WouldBlock.into())
        } else {
            self.incoming.read(buffer)
        }
    }
}

impl Write for Wire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.outgoing.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Present if the script runs the handshake, to give it [pre-shared keys](crate::psk).
#[derive(Default)]
pub(crate) struct Stepping {
    /// It has run, or been told to, since anything last changed.
    is_current: bool,
    pub(crate) has_key: bool,
}

pub(crate) struct Session {
    stream: SslStream<Wire>,
    pub(crate) shared: Shared,
    /// Whose certificate and trust are in use.
    pub(crate) context: Rc<SecureContext>,
    pub(crate) stepping: Option<Stepping>,
    /// Application data that waits for a renegotiation to end, or for a failure to be reported.
    unwritten: Vec<u8>,
    is_peer_accepted: bool,
    has_failed: bool,
    has_peer_closed: bool,
    charge: Charge,
}

impl Session {
    pub(crate) fn new(
        mut ssl: Ssl,
        record: Record,
        context: Rc<SecureContext>,
        mut charge: Charge,
    ) -> Result<Self, ErrorStack> {
        let shared = Shared::attach(record, &mut ssl)?;
        charge.set(IDLE_SIZE);
        Ok(Self {
            stream: SslStream::new(ssl, Wire::default())?,
            shared,
            context,
            stepping: None,
            unwritten: Vec::new(),
            is_peer_accepted: false,
            has_failed: false,
            has_peer_closed: false,
            charge,
        })
    }

    pub(crate) fn ssl(&self) -> &SslRef {
        self.stream.ssl()
    }

    pub(crate) fn ssl_mut(&mut self) -> &mut SslRef {
        connection::ssl_mut(&mut self.stream)
    }

    /// Whether OpenSSL has begun its first handshake.
    pub(crate) fn has_begun(&self) -> bool {
        !connection::is_before_handshake(self.ssl())
    }

    /// Takes the certificates and the trust of `source`, for a name or a protocol that the client asked for.
    pub(crate) fn adopt_identity(&mut self, source: Rc<SecureContext>) -> Result<(), ErrorStack> {
        if self.verifies_peer() {
            source.load_trust()?;
        }
        connection::adopt_identity(self.ssl_mut(), &source.ssl_context())?;
        self.context = source;
        Ok(())
    }

    fn verifies_peer(&self) -> bool {
        !self.ssl().is_server() || self.ssl().verify_mode().contains(SslVerifyMode::PEER)
    }

    /// Lets the handshake go on, now that the script has answered.
    pub(crate) fn answer(&mut self, change: impl FnOnce(&mut Record)) {
        change(&mut self.shared.lock());
        if let Some(stepping) = &mut self.stepping {
            stepping.is_current = false;
        }
    }

    /// Takes the handshake as far as it can go, and reads no application data.
    pub(crate) fn step(&mut self) {
        if !self.is_over() {
            clear_errors();
            if let Err(error) = self.stream.do_handshake() {
                self.stop(&error);
            }
        }
    }

    fn is_over(&self) -> bool {
        self.has_failed || self.has_peer_closed
    }

    /// Notes why OpenSSL has stopped, unless it only waits.
    fn stop(&mut self, error: &Error) {
        let event = match error.code() {
            ErrorCode::SSL | ErrorCode::SYSCALL => {
                self.has_failed = true;
                Event::Failed(error.ssl_error().cloned().unwrap_or_else(ErrorStack::get))
            }
            ErrorCode::ZERO_RETURN => {
                self.has_peer_closed = true;
                Event::PeerClosed
            }
            _ => return,
        };
        self.shared.lock().events.push_back(event);
    }

    /// Whether OpenSSL must not run before the script has acted.
    fn awaits_script(&mut self, has_new_bytes: bool) -> bool {
        let mut record = self.shared.lock();
        if record.is_established {
            return false;
        }
        if record.hello == Question::Asked || record.certificate == Question::Asked {
            return true;
        }
        let Some(stepping) = &mut self.stepping else { return false };
        if has_new_bytes || !stepping.is_current {
            stepping.is_current = true;
            record.events.push_back(Event::Ready);
        }
        true
    }

    /// One record at a time, since programs see each as a chunk on Node.
    fn read_record(&mut self, plain: &mut Vec<u8>) {
        clear_errors();
        plain.reserve(RECORD_SIZE);
        if let Err(error) = connection::read_record(&mut self.stream, plain) {
            self.stop(&error);
        }
    }

    fn write(&mut self, data: &[u8]) {
        if self.has_failed || !self.unwritten.is_empty() {
            return self.unwritten.extend_from_slice(data);
        }
        clear_errors();
        self.stream.get_mut().outgoing.reserve(data.len() + (data.len() / RECORD_SIZE + 1) * 64);
        // The wire takes everything, so a write is whole unless a handshake is in its way.
        self.stream.get_mut().is_writing = true;
        let written = self.stream.ssl_write(data);
        self.stream.get_mut().is_writing = false;
        if let Err(error) = written {
            self.stop(&error);
            self.unwritten = data.into();
        }
    }
}

impl Cipher for Session {
    fn decrypt(&mut self, wire: &[u8], plain: &mut Vec<u8>) -> bool {
        if self.is_over() {
            return false;
        }
        if !self.has_begun() && self.verifies_peer() {
            // If this fails the store stays empty, and nobody is trusted.
            _ = self.context.load_trust();
        }
        self.stream.get_mut().incoming.extend(wire);
        let may_run = !self.awaits_script(!wire.is_empty());
        if may_run {
            self.read_record(plain);
            let unwritten = take(&mut self.unwritten);
            if !unwritten.is_empty() {
                self.write(&unwritten);
            }
        }
        if self.stream.get_ref().incoming.is_empty() {
            self.stream.get_mut().incoming = VecDeque::new();
        }
        let unread = &self.stream.get_ref().incoming;
        self.charge.set(IDLE_SIZE + unread.capacity());
        may_run && !self.is_over() && !unread.is_empty()
    }

    fn accept_peer(&mut self) {
        self.is_peer_accepted = true;
    }

    fn encrypt(&mut self, parts: &[&[u8]]) {
        match parts {
            [only] => self.write(only),
            // Small parts share a record.
            _ => self.write(&parts.concat()),
        }
    }

    fn finish(&mut self) {
        if !self.has_failed {
            // It fails only in a handshake, and then the end of the transport has to do.
            _ = self.stream.shutdown();
        }
    }

    fn take_output(&mut self) -> Vec<u8> {
        let record = self.shared.lock();
        // A client's last message may hold its certificate. And one that learnt of a session
        // could try to resume it before the server has stored it.
        let awaits_verdict = record.is_established && !self.is_peer_accepted && !self.ssl().is_server();
        let is_held = awaits_verdict || record.unsaved_sessions > 0;
        if is_held { Vec::new() } else { take(&mut self.stream.get_mut().outgoing) }
    }

    fn unsent(&self) -> usize {
        self.unwritten.len() + self.stream.get_ref().outgoing.len()
    }

    fn next_event(&mut self) -> Option<CipherEvent> {
        self.shared.lock().events.pop_front().map(Into::into)
    }

    fn is_handshaking(&self) -> bool {
        !self.has_failed
            && self.stream.get_ref().incoming.len() < MAX_UNREAD
            && !self.shared.lock().is_established
    }
}
