//! The runtime's options, for the builtin files.

use coil_core::native::{Exports, JsResult};
use coil_core::options::{environment_flags, options_object};

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.value("runtimeOptions", options_object(exports.context));
    exports.function("environmentFlags", [], environment_flags);
    Ok(())
}
