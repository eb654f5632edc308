//! The place of TLS in a stream: between the transport and everybody who reads or writes.
//!
//! A gate holds back application data in both directions until JavaScript has verified the peer.

use std::any::Any;
use std::io;
use std::rc::Rc;

use coil_core::native::{Context, IntoJs, JsResult, JsValue, js_string};

use super::{State, Stream};

/// A TLS session, as a state machine over bytes.
pub trait Cipher: Any {
    /// Takes bytes from the peer, and appends the application data in them to `plain`.
    fn decrypt(&mut self, wire: &[u8], plain: &mut Vec<u8>);

    /// Takes application data to send.
    fn encrypt(&mut self, parts: &[&[u8]]);

    /// Tells the peer that no more data comes.
    fn finish(&mut self);

    /// The bytes that are ready for the peer.
    fn take_output(&mut self) -> Vec<u8>;

    /// The oldest event that has not been taken.
    fn next_event(&mut self) -> Option<CipherEvent>;

    /// Whether the handshake is waiting for the peer.
    fn is_handshaking(&self) -> bool;
}

/// What a [`Cipher`] has to tell.
pub enum CipherEvent {
    /// A client has said hello to a server.
    Hello {
        /// The name that it asks for (SNI).
        servername: Option<String>,
        /// The protocols that it offers (ALPN).
        protocols: Vec<Vec<u8>>,
    },
    /// The handshake is complete.
    Established,
    /// A line for the `keylog` event.
    KeyLog(String),
    /// The session cannot go on.
    Failed {
        /// OpenSSL's words for it.
        reason: &'static str,
        /// What the TLS library said.
        detail: String,
    },
    /// The peer will send no more.
    PeerClosed,
}

impl CipherEvent {
    /// The arguments of the handle's `ontls`.
    fn into_args(self, context: &mut Context) -> JsResult<Vec<JsValue>> {
        let (kind, first, second) = match self {
            Self::Hello { servername, protocols } => {
                let names = protocols
                    .iter()
                    .map(|name| name.iter().map(|&byte| char::from(byte)).collect::<String>());
                ("hello", servername, names.collect::<Vec<_>>().into_js(context)?)
            }
            Self::Established => ("established", None, JsValue::undefined()),
            Self::KeyLog(line) => ("keylog", Some(line), JsValue::undefined()),
            Self::Failed { reason, detail } => ("failed", Some(reason.into()), detail.into_js(context)?),
            Self::PeerClosed => ("closed", None, JsValue::undefined()),
        };
        Ok(vec![kind.into_js(context)?, first.into_js(context)?, second])
    }
}

pub(super) struct Secure {
    cipher: Box<dyn Cipher>,
    is_gate_open: bool,
    /// What was written while the gate was shut.
    pub(super) held: Vec<u8>,
    /// The cipher has run since its events were last taken.
    pub(super) has_events: bool,
    has_said_goodbye: bool,
}

impl State {
    pub(super) fn is_gated(&self) -> bool {
        self.secure.as_ref().is_some_and(|secure| !secure.is_gate_open)
    }

    pub(super) fn is_handshaking(&self) -> bool {
        self.secure.as_ref().is_some_and(|secure| secure.cipher.is_handshaking())
    }

    fn transmit_output(&mut self) -> io::Result<()> {
        let output = self.secure.as_mut().map(|secure| secure.cipher.take_output()).unwrap_or_default();
        if output.is_empty() { Ok(()) } else { self.transmit(&[&output]) }
    }

    /// For the protocol's own messages. If the peer has gone, the next read tells the script.
    fn transmit_quietly(&mut self) {
        _ = self.transmit_output();
    }

    pub(super) fn decrypt(&mut self, wire: &[u8]) {
        let Some(secure) = &mut self.secure else { return };
        let mut plain = Vec::from(std::mem::take(&mut self.input.inbox));
        secure.cipher.decrypt(wire, &mut plain);
        secure.has_events = true;
        self.input.inbox = plain.into();
        self.transmit_quietly();
    }

    pub(super) fn encrypt(&mut self, parts: &[&[u8]]) -> io::Result<()> {
        match &mut self.secure {
            Some(secure) if secure.is_gate_open => secure.cipher.encrypt(parts),
            Some(secure) => parts.iter().for_each(|part| secure.held.extend_from_slice(part)),
            None => {}
        }
        self.transmit_output()
    }

    pub(super) fn say_goodbye(&mut self) {
        if let Some(secure) = self.secure.as_mut().filter(|secure| !secure.has_said_goodbye) {
            secure.has_said_goodbye = true;
            secure.cipher.finish();
            self.transmit_quietly();
        }
    }

    fn next_cipher_event(&mut self) -> Option<CipherEvent> {
        let secure = self.secure.as_mut().filter(|secure| secure.has_events)?;
        let event = secure.cipher.next_event();
        secure.has_events = event.is_some();
        event
    }
}

impl Stream {
    /// From now on all bytes pass through `cipher`, starting with any that were put back.
    pub fn start_cipher(self: &Rc<Self>, cipher: Box<dyn Cipher>) {
        if self.is_closed() {
            return;
        }
        let consumer = {
            let mut state = self.state();
            let secure = Secure {
                cipher,
                is_gate_open: false,
                held: Vec::new(),
                has_events: true,
                has_said_goodbye: false,
            };
            state.secure = Some(Box::new(secure));
            (state.input.total, state.output.total) = (0, 0);
            let unread = Vec::from(std::mem::take(&mut state.input.inbox));
            state.decrypt(&unread);
            state.input.consumer.take()
        };
        drop(consumer);
        self.settle();
    }

    /// Lends `read` the stream's cipher, if that is a `C`.
    pub fn read_cipher<C: Cipher, T>(&self, read: impl FnOnce(&C) -> T) -> Option<T> {
        let state = self.state.borrow();
        let cipher: &dyn Any = &*state.secure.as_ref()?.cipher;
        cipher.downcast_ref().map(read)
    }

    /// As [`read_cipher`](Self::read_cipher), for a change that may give output and events.
    pub fn change_cipher<C: Cipher>(self: &Rc<Self>, change: impl FnOnce(&mut C)) {
        {
            let mut state = self.state();
            let Some(secure) = &mut state.secure else { return };
            let cipher: &mut dyn Any = &mut *secure.cipher;
            let Some(cipher) = cipher.downcast_mut() else { return };
            change(cipher);
            secure.has_events = true;
            state.transmit_quietly();
        }
        self.settle();
    }

    pub(super) fn open_gate(self: &Rc<Self>) {
        {
            let mut state = self.state();
            let Some(secure) = &mut state.secure else { return };
            secure.is_gate_open = true;
            let held = std::mem::take(&mut secure.held);
            if !held.is_empty() {
                secure.cipher.encrypt(&[&held]);
                // Through the queue, so that a failure reaches the callback of the write.
                let output = secure.cipher.take_output();
                state.output.outbox.push(&output, None);
            }
        }
        self.settle();
    }

    pub(super) fn report_cipher_events(&self, context: &mut Context) {
        let next = || self.state().next_cipher_event();
        while let Some(event) = next() {
            match event {
                CipherEvent::PeerClosed => self.state().input.reach_end(0),
                event => self.link.emit(js_string!("ontls"), context, |context| event.into_args(context)),
            }
        }
    }
}
