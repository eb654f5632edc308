//! Lets builtin JavaScript load more of itself when it needs to.

use crate::binding::{Context, Exports, JsResult};
use crate::builtins;

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("load", ["file"], |file: String, context: &mut Context| builtins::load(&file, context));
    exports.function("requireBuiltin", ["name"], |name: String, context: &mut Context| {
        builtins::require_internally(&name, context)
    });
    Ok(())
}
