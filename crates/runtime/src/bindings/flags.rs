//! The runtime's flags, by long name.

use crate::Flag;
use crate::binding::{Context, ContextExt, Exports, JsResult};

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

fn environment_flags() -> Vec<String> {
    let names = |flag: &Flag| [Some(flag.name().into()), flag.short().map(|letter| format!("-{letter}"))];
    Flag::all().iter().filter(|flag| flag.is_allowed_in_node_options()).flat_map(names).flatten().collect()
}
