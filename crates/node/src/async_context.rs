//! The frame that `AsyncLocalStorage` and `AsyncResource` keep their state in.

use coil_core::door;
use coil_core::native::{Context, Exports, JsResult};

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("currentFrame", [], |context: &mut Context| door::current_frame(context));
    exports.function("setFrame", ["frame"], door::set_frame);
    Ok(())
}
