//! `native:http2`: what HTTP/2 does for each frame, header and byte.
//!
//! `nghttp2` is the library behind safe calls. `protocol` is one connection as a state machine over bytes,
//! which turns them into events and runs no JavaScript. `session` puts that on a socket, and tells the events
//! to `http2/connection.js`.
//!
//! This crate is a part of `coiljs`, and has no stable API of its own.

mod fields;
mod incoming;
mod methods;
mod nghttp2;
mod outgoing;
mod protocol;
mod session;
mod watched;

use coil_core::native::{Exports, JsResult};

/// Defines `native:http2`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("describeError", ["errno"], nghttp2::describe_error);
    exports.function("httpDate", [], outgoing::http_date);
    exports.function("fieldName", ["name"], outgoing::field_name);
    methods::define(exports);
    Ok(())
}
