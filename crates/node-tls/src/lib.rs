//! `native:tls`: TLS on rustls, as a layer inside a stream handle.

mod config;
mod describe;
mod functions;
mod reason;
mod session;
mod signature;
mod trust;

use coil_core::native::{Exports, JsResult};

/// The exports of `native:tls`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    functions::define(exports);
    Ok(())
}
