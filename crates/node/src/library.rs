//! Lets builtin JavaScript load more of itself when it needs to.

use coil_core::library;
use coil_core::native::{Context, Exports, JsResult};

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("load", ["file"], |file: String, context: &mut Context| library::load(&file, context));
    exports.function("requireBuiltin", ["name"], |name: String, context: &mut Context| {
        library::require_internally(&name, context)
    });
    Ok(())
}
