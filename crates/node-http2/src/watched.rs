//! What a server's streams tell the loop report.

use std::rc::Rc;

use coil_core::diagnostics::Connection;
use coil_core::native::Context;
use libnghttp2_sys::NGHTTP2_NO_ERROR;
use rustc_hash::FxHashMap;

use crate::fields::Fields;

/// Streams are answered in any order, so each counts as a connection with one request.
struct Watched {
    connection: Rc<Connection>,
    is_answered: bool,
}

/// The open requests of a session, by stream. It stays empty unless a report is being made.
#[derive(Default)]
pub(crate) struct Requests(FxHashMap<i32, Watched>);

impl Requests {
    /// The peer has opened a stream. If that is a request, the running code becomes part of it.
    pub(crate) fn began(&mut self, id: i32, fields: &Fields, context: &mut Context) {
        let Some(connection) = Connection::watch(context) else { return };
        let value = |name: &[u8]| fields.iter().find(|field| field.name == name).map(|field| field.value);
        let (Some(method), Some(path)) = (value(b":method"), value(b":path")) else { return };
        // A push has an even id, and a tunnel lasts as long as its ends like.
        if id % 2 == 0 || method == b"CONNECT" {
            return;
        }
        connection.request_began(&String::from_utf8_lossy(method), path);
        connection.enter(context);
        self.0.insert(id, Watched { connection, is_answered: false });
    }

    pub(crate) fn body_ended(&self, id: i32) {
        if let Some(watched) = self.0.get(&id) {
            watched.connection.body_ended();
        }
    }

    pub(crate) fn answer_began(&mut self, id: i32) {
        if let Some(watched) = self.0.get_mut(&id) {
            watched.is_answered = true;
            watched.connection.answer_began();
        }
    }

    pub(crate) fn closed(&mut self, id: i32, code: u32) {
        match self.0.remove(&id) {
            Some(Watched { connection, is_answered: true }) if code == NGHTTP2_NO_ERROR => {
                connection.answer_ended()
            }
            Some(watched) => watched.connection.close(),
            None => {}
        }
    }
}
