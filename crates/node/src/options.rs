//! The runtime's options, for the builtin files.

use coil_core::native::{Context, ContextExt, Exports, JsResult};
use coil_core::options::{environment_flags, options_object};

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.value("runtimeOptions", options_object(exports.context));
    exports.function("environmentFlags", [], environment_flags);
    exports.function("flagsWithout", ["prefixes"], |prefixes: Vec<String>, context: &mut Context| {
        context.options().words_without(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)))
    });
    Ok(())
}
