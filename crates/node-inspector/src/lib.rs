//! The server that carries the DevTools protocol between sockets and a runtime's inspector.

mod address;
mod http;
mod server;

pub use self::http::Target;
pub use self::server::{Incoming, Server};
