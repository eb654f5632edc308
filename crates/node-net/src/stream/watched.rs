//! What a stream tells diagnostics.

use std::fmt::Display;
use std::rc::Rc;

use coil_core::diagnostics::{Connection, Peer, Probe};
use coil_core::native::{Context, ContextExt};

use super::Stream;

/// Which end of a conversation a stream is.
pub(super) enum Watched {
    Client(Rc<Peer>),
    Server(Rc<Connection>),
}

impl Stream {
    pub(super) fn note_connecting(&self, address: &dyn Display, context: &Context) {
        if context.core().probe.get().is_some_and(Probe::lists_resources) {
            self.link.open.set_detail(context, || format!("to {address}"));
            if let Some(peer) = Peer::watch(&address.to_string(), context) {
                self.watched.get_or_init(|| Watched::Client(peer));
            }
        }
    }

    /// From now on, what it writes answers the requests of `connection`.
    pub fn note_serving(&self, connection: Rc<Connection>) {
        self.watched.get_or_init(|| Watched::Server(connection));
    }

    /// The running code has written to it.
    pub fn note_write(&self, context: &Context) {
        match self.watched.get() {
            Some(Watched::Client(peer)) => peer.ask(context),
            Some(Watched::Server(connection)) => connection.answer_began(),
            None => {}
        }
    }

    /// Runs `deliver`, which hands bytes that were read to the program.
    pub(super) fn noting_read(&self, deliver: impl FnOnce()) {
        match self.watched.get() {
            Some(Watched::Client(peer)) => peer.answer(deliver),
            _ => deliver(),
        }
    }
}
