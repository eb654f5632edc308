//! `native:module`: the parts of the loader that `node:module` exposes.

use crate::binding::{Context, Exports, JsResult};
use crate::builtins::{PREFIX_ONLY_MODULES, PUBLIC_MODULES};
use crate::modules::typescript::{self, Mode};
use crate::modules::{self, source_maps, tools};

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("builtinModules", [], builtin_modules);
    exports.function("configureSourceMaps", ["enabled", "nodeModules"], source_maps::configure);
    exports.function("createRequire", ["filename"], tools::create_require);
    exports.function("findPackageManifest", ["specifier", "base"], tools::find_package_manifest);
    exports.function("importHooks", ["specifier", "parentURL"], tools::import_hooks);
    exports.function("importModule", ["specifier"], |specifier: String, context: &mut Context| {
        modules::import(&specifier, context)
    });
    exports.function("installHooks", ["dispatcher", "hasSync", "hasAsync"], tools::install_hooks);
    exports.function("isBuiltin", ["name"], |name: String| modules::builtin_name(&name).is_some());
    exports.function("moduleClass", [], modules::module_class);
    exports.function("sourceMapReference", ["path"], source_maps::reference_in);
    exports.function("stripTypes", ["code", "sourceUrl", "transform", "sourceMap"], strip_types);
    exports.function("syncBuiltinESMExports", [], modules::sync_builtin_exports);
    Ok(())
}

fn builtin_modules() -> Vec<String> {
    let prefixed = PREFIX_ONLY_MODULES.iter().map(|name| format!("node:{name}"));
    PUBLIC_MODULES.iter().map(|&name| name.to_owned()).chain(prefixed).collect()
}

fn strip_types(
    code: String,
    name: String,
    transforms: bool,
    source_map: bool,
    context: &mut Context,
) -> JsResult<(String, Option<String>)> {
    let mode = if transforms { Mode::Transform { source_map } } else { Mode::Strip };
    typescript::strip(&code, &name, mode, context).map(|output| (output.code, output.source_map))
}
