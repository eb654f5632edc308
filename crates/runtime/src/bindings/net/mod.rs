//! `native:net`: streams and listeners on the loop. None of them uses the pool.
//!
//! Their methods return 0 or a negative errno, and JavaScript words the error. They report events
//! by calling the `on…` properties of their own object.

pub(crate) mod address;
pub(crate) mod device;
pub(crate) mod link;
mod listener;
mod stream;

use std::io;

use crate::binding::{Exports, JsResult, SysError};
#[cfg(feature = "tls")]
pub(crate) use stream::{Cipher, CipherEvent};
pub(crate) use stream::{Consumer, Stream, Written};

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("ipVersion", ["input"], address::ip_version);
    exports.function("canonicalAddress", ["address", "isV6"], address::canonical);
    exports.function("addressNumber", ["address", "isV6"], address::number);
    exports.function("descriptorKind", ["fd"], device::descriptor_kind);
    stream::define(exports);
    listener::define(exports);
    Ok(())
}

/// 0, or a negative errno.
pub(crate) fn status(result: io::Result<()>) -> i32 {
    number_or_errno(result.map(|()| 0))
}

pub(crate) fn number_or_errno(result: io::Result<i32>) -> i32 {
    result.unwrap_or_else(|error| SysError::errno_of(&error))
}
