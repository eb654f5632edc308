//! `native:module`: the parts of the loader that `node:module` exposes.

use coil_core::library::{PREFIX_ONLY_MODULES, PUBLIC_MODULES};
use coil_core::native::{Context, Exports, JsResult};
use coil_loader::typescript::{self, Mode};
use coil_loader::{source_maps, tools};

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("builtinModules", [], builtin_modules);
    exports.function("configureSourceMaps", ["enabled", "nodeModules"], source_maps::configure);
    exports.function("createRequire", ["filename"], tools::create_require);
    exports.function("findPackageManifest", ["specifier", "base"], tools::find_package_manifest);
    exports.function("importHooks", ["specifier", "parentURL"], tools::import_hooks);
    exports.function("importModule", ["specifier"], |specifier: String, context: &mut Context| {
        coil_loader::import(&specifier, context)
    });
    exports.function("installHooks", ["dispatcher", "hasSync", "hasAsync"], tools::install_hooks);
    exports.function("isBuiltin", ["name"], |name: String| coil_loader::builtin_name(&name).is_some());
    exports.function("moduleClass", [], coil_loader::module_class);
    exports.function("sourceMapReference", ["path"], source_maps::reference_in);
    exports.function("stripTypes", ["code", "sourceUrl", "transform", "sourceMap"], strip_types);
    exports.function("syncBuiltinESMExports", [], coil_loader::sync_builtin_exports);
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
