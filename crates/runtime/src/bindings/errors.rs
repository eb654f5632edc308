//! System error numbers.

use crate::binding::{Context, Exports, JsResult, JsValue};
use crate::sys::{errno, error::system_error};

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("errnoTable", [], || errno::ERRORS.to_vec());
    exports.function("systemError", ["errno", "syscall"], short_error);
    Ok(())
}

/// An error worded as sockets and signals word it: `write EPIPE`.
pub(crate) fn short_error(number: i32, syscall: String, context: &mut Context) -> JsResult<JsValue> {
    let message = format!("{syscall} {}", errno::describe(number).0);
    system_error(message, -number.saturating_abs(), &syscall, &[], context)
}
