//! `native:tls`: TLS on rustls, as a layer inside a stream handle. It is empty without the `tls` feature.

#[cfg(feature = "tls")]
mod config;
#[cfg(feature = "tls")]
mod describe;
#[cfg(feature = "tls")]
mod functions;
#[cfg(feature = "tls")]
mod reason;
#[cfg(feature = "tls")]
mod session;
#[cfg(feature = "tls")]
mod signature;
#[cfg(feature = "tls")]
mod trust;

use crate::binding::{Exports, JsResult};

#[cfg_attr(not(feature = "tls"), expect(unused_variables))]
pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    #[cfg(feature = "tls")]
    functions::define(exports);
    Ok(())
}
