//! `native:tls`: TLS on OpenSSL, as a layer inside a stream handle.
//!
//! OpenSSL's callbacks run while the stream is borrowed, so they only queue events. Where the script
//! has a say, the handshake pauses until it answers. Pre-shared keys are the one exception (`psk`).

mod arguments;
mod authorities;
mod context;
mod control;
mod events;
mod facts;
mod hello;
mod hooks;
mod psk;
mod raw;
mod session;

use coil_core::native::{Exports, JsResult};

/// The exports of `native:tls`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    authorities::define(exports);
    context::define(exports);
    control::define(exports);
    facts::define(exports);
    Ok(())
}
