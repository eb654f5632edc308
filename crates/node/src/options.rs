//! The runtime's options, for the builtin files.

use coil_core::native::{ContextExt, Exports, JsResult};
use coil_core::options::environment_flags;

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    let core = exports.context.core().clone();
    let options = core.settings.options.to_js(exports.context)?;
    exports.value("runtimeOptions", options);
    exports.function("environmentFlags", [], environment_flags);
    Ok(())
}
