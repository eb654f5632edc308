//! The place of TLS in a stream: between the transport and everybody who reads or writes.
//!
//! A gate holds back application data in both directions until JavaScript has verified the peer.

use std::any::Any;
use std::io;
use std::mem::take;
use std::rc::Rc;

use coil_core::native::{Context, JsResult, JsValue, js_string};

use super::{State, Stream};

/// A TLS session, as a state machine over bytes.
pub trait Cipher: Any {
    /// Takes bytes from the peer, which may be none, and appends the data of one record to `plain`.
    /// Returns whether another call could do more with the bytes that it already has.
    fn decrypt(&mut self, wire: &[u8], plain: &mut Vec<u8>) -> bool;

    /// The script has accepted the peer, so the end of the handshake may go out.
    fn accept_peer(&mut self);

    /// Takes application data to send.
    fn encrypt(&mut self, parts: &[&[u8]]);

    /// Tells the peer that no more data comes.
    fn finish(&mut self);

    /// The bytes that are ready for the peer.
    fn take_output(&mut self) -> Vec<u8>;

    /// How many bytes it has for the peer that are not ready yet.
    fn unsent(&self) -> usize;

    /// The oldest event that has not been taken.
    fn next_event(&mut self) -> Option<CipherEvent>;

    /// Whether the first handshake has use for more bytes from the peer.
    fn is_handshaking(&self) -> bool;
}

/// Makes the arguments of a call of the handle's `ontls`.
pub type Notice = Box<dyn FnOnce(&mut Context) -> JsResult<Vec<JsValue>>>;

/// What a [`Cipher`] has to tell.
pub enum CipherEvent {
    /// For JavaScript.
    Progress(Notice),
    /// For JavaScript too. The session cannot go on.
    Failed(Notice),
    /// The peer will send no more.
    PeerClosed,
}

#[derive(Default)]
pub(super) struct Secure {
    /// Absent while [`Stream::change_cipher`] has lent it.
    cipher: Option<Box<dyn Cipher>>,
    is_gate_open: bool,
    /// What was written while the gate was shut.
    held: Vec<u8>,
    /// The cipher runs on these bytes in the next turn. Until then the script can still set it up.
    prompt: Option<Vec<u8>>,
    /// The cipher has been prompted, or has run, since its events were last taken.
    pub(super) has_events: bool,
    /// The cipher holds records that it has not opened.
    has_backlog: bool,
    has_said_goodbye: bool,
}

impl Secure {
    pub(super) fn unsent(&self) -> usize {
        self.held.len() + self.cipher.as_ref().map_or(0, |cipher| cipher.unsent())
    }
}

impl State {
    fn cipher(&mut self) -> Option<&mut dyn Cipher> {
        self.secure.as_mut()?.cipher.as_deref_mut()
    }

    pub(super) fn is_gated(&self) -> bool {
        self.secure.as_ref().is_some_and(|secure| !secure.is_gate_open)
    }

    pub(super) fn is_handshaking(&self) -> bool {
        self.secure.as_ref().and_then(|secure| secure.cipher.as_ref()).is_some_and(|it| it.is_handshaking())
    }

    pub(super) fn has_backlog(&self) -> bool {
        self.secure.as_ref().is_some_and(|secure| secure.has_backlog)
    }

    /// Has a client say hello in the next turn, if it has not yet.
    pub(super) fn prompt_handshake(&mut self) {
        if let Some(secure) = self.secure.as_mut().filter(|secure| !secure.is_gate_open) {
            secure.prompt.get_or_insert_default();
            secure.has_events = true;
        }
    }

    fn transmit_output(&mut self) -> io::Result<()> {
        let output = self.cipher().map(Cipher::take_output).unwrap_or_default();
        if output.is_empty() { Ok(()) } else { self.transmit(&[&output]) }
    }

    /// For the protocol's own messages. If the peer has gone, the next read tells the script.
    fn transmit_quietly(&mut self) {
        _ = self.transmit_output();
    }

    pub(super) fn decrypt(&mut self, wire: &[u8]) {
        let Some(Secure { cipher: Some(cipher), has_events, has_backlog, .. }) = self.secure.as_deref_mut()
        else {
            return;
        };
        let mut plain = Vec::from(take(&mut self.input.inbox));
        *has_backlog = cipher.decrypt(wire, &mut plain);
        *has_events = true;
        if !plain.is_empty() {
            self.input.inbox = plain.into();
        }
        self.transmit_quietly();
    }

    pub(super) fn encrypt(&mut self, parts: &[&[u8]]) -> io::Result<()> {
        match self.secure.as_deref_mut() {
            Some(Secure { cipher: Some(cipher), is_gate_open: true, .. }) => cipher.encrypt(parts),
            Some(secure) => parts.iter().for_each(|part| secure.held.extend_from_slice(part)),
            None => {}
        }
        self.prompt_handshake();
        self.transmit_output()?;
        if let Some(secure) = &mut self.secure {
            // What the cipher could not send may be a failure to report.
            secure.has_events |= secure.unsent() > 0;
        }
        Ok(())
    }

    pub(super) fn say_goodbye(&mut self) {
        if let Some(secure) = self.secure.as_mut().filter(|secure| !secure.has_said_goodbye) {
            secure.has_said_goodbye = true;
            self.cipher().map(Cipher::finish);
            self.transmit_quietly();
        }
    }

    fn next_cipher_event(&mut self) -> Option<CipherEvent> {
        if let Some(unread) = self.secure.as_mut().filter(|secure| secure.has_events)?.prompt.take() {
            self.decrypt(&unread);
        }
        let secure = self.secure.as_mut()?;
        let event = secure.cipher.as_mut()?.next_event();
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
            let prompt = Some(Vec::from(take(&mut state.input.inbox))).filter(|unread| !unread.is_empty());
            let has_events = prompt.is_some();
            state.secure =
                Some(Box::new(Secure { cipher: Some(cipher), prompt, has_events, ..Secure::default() }));
            (state.input.total, state.output.total) = (0, 0);
            state.input.consumer.take()
        };
        drop(consumer);
        self.settle();
    }

    /// Lends `use_it` the stream's cipher, if that is a `C`. It must not call JavaScript.
    pub fn with_cipher<C: Cipher, T>(&self, use_it: impl FnOnce(&mut C) -> T) -> Option<T> {
        let mut state = self.state();
        let cipher: &mut dyn Any = state.cipher()?;
        cipher.downcast_mut().map(use_it)
    }

    /// As [`with_cipher`](Self::with_cipher), for a change after which the cipher runs again.
    /// `change` may call JavaScript, which meanwhile finds a stream with no cipher to lend.
    pub fn change_cipher<C: Cipher, T>(self: &Rc<Self>, change: impl FnOnce(&mut C) -> T) -> Option<T> {
        let mut cipher = self.state().secure.as_mut()?.cipher.take()?;
        let result = (&mut *cipher as &mut dyn Any).downcast_mut().map(change);
        {
            let mut state = self.state();
            if let Some(secure) = &mut state.secure {
                secure.cipher = Some(cipher);
                let unread = secure.prompt.take().unwrap_or_default();
                state.decrypt(&unread);
            }
        }
        self.settle();
        result
    }

    pub(super) fn open_gate(self: &Rc<Self>) {
        {
            let mut state = self.state();
            let Some(Secure { cipher: Some(cipher), is_gate_open, held, .. }) = state.secure.as_deref_mut()
            else {
                return;
            };
            *is_gate_open = true;
            cipher.accept_peer();
            if !held.is_empty() {
                cipher.encrypt(&[&take(held)]);
            }
            // Through the queue, so that a failure reaches the callback of the write.
            let output = cipher.take_output();
            state.output.outbox.push(&output, None);
        }
        self.settle();
    }

    pub(super) fn report_cipher_events(&self, context: &mut Context) {
        let next = || self.state().next_cipher_event();
        while let Some(event) = next() {
            match event {
                CipherEvent::PeerClosed => self.state().input.reach_end(0),
                CipherEvent::Progress(notice) => self.link.emit(js_string!("ontls"), context, notice),
                CipherEvent::Failed(notice) => {
                    // The script will close the stream, and the peer is owed the alert first.
                    self.flush_to_bridge(context);
                    self.link.emit(js_string!("ontls"), context, notice);
                }
            }
        }
    }
}
