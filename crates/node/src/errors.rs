//! System error numbers.

use coil_core::native::system_error::short_error;
use coil_core::native::{Exports, JsResult};
use coil_sys::errno;

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("errnoTable", [], || errno::ERRORS.to_vec());
    exports.function("systemError", ["errno", "syscall"], short_error);
    Ok(())
}
