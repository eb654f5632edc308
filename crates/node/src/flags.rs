//! The runtime's flags, by long name.

use coil_core::flags::environment_flags;
use coil_core::native::{Context, ContextExt, Exports, JsResult};

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("flag", ["name"], |name: String, context: &mut Context| context.flags().has(&name));
    exports.function("flagValue", ["name"], |name: String, context: &mut Context| {
        context.flags().value(&name).map(String::from)
    });
    exports.function("flagValues", ["name"], |name: String, context: &mut Context| {
        context.flags().values(&name).map(String::from).collect::<Vec<_>>()
    });
    exports.function("flagValuesInOrder", ["names"], |names: Vec<String>, context: &mut Context| {
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        context.flags().in_order(&names).map(|(_, value)| value.to_owned()).collect::<Vec<_>>()
    });
    exports.function("environmentFlags", [], environment_flags);
    Ok(())
}
