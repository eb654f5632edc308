//! `native:net`: streams and listeners on the loop. None of them uses the pool.
//!
//! Their methods return 0 or a negative errno, and JavaScript words the error. They report events
//! by calling the `on…` properties of their own object.

pub mod address;
mod device;
pub mod dgram;
mod link;
mod listener;
mod memory;
pub mod permitted;
mod stream;
pub mod tty;

use std::io;

use coil_core::native::{Context, ContextExt, Exports, JsResult, SysError};

pub use stream::{Cipher, CipherEvent, Notice};
pub use stream::{Consumer, Stream, Written};

/// The exports of `native:net`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("ipVersion", ["input"], address::ip_version);
    exports.function("canonicalAddress", ["address", "isV6"], address::canonical);
    exports.function("addressNumber", ["address", "isV6"], address::number);
    exports.function("descriptorKind", ["fd"], device::descriptor_kind);
    exports.function("noteListening", [], |context: &mut Context| {
        context.core().probe.get().inspect(|probe| probe.recorder.server_listens());
    });
    stream::define(exports);
    listener::define(exports);
    Ok(())
}

/// 0, or a negative errno.
pub fn status(result: io::Result<()>) -> i32 {
    number_or_errno(result.map(|()| 0))
}

pub(crate) fn number_or_errno(result: io::Result<i32>) -> i32 {
    result.unwrap_or_else(|error| SysError::errno_of(&error))
}
