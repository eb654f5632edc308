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
    exports.function("importFrom", ["specifier", "parentURL"], tools::import_from);
    exports.function("importModule", ["specifier"], |specifier: String, context: &mut Context| {
        coil_loader::import(&specifier, context)
    });
    exports.function("installHooks", ["dispatcher", "hasSync", "hasAsync"], tools::install_hooks);
    exports.function("isBuiltin", ["name"], |name: String| coil_loader::builtin_name(&name).is_some());
    exports.function("isHooksThread", [], tools::is_hooks_thread);
    exports.function("isHostModule", ["name"], tools::is_host_module);
    exports.function("loadByDefault", ["url", "context"], tools::load_by_default);
    exports.function("resolveByDefault", ["specifier", "context"], tools::resolve_by_default);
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

/// `process.moduleLoadList`.
pub(crate) fn load_list(context: &mut Context) -> Vec<String> {
    let names = PUBLIC_MODULES.iter().chain(PREFIX_ONLY_MODULES);
    let loaded = names.filter(|name| coil_core::library::is_loaded(&format!("{name}/index.js"), context));
    loaded.map(|name| format!("NativeModule {name}")).collect()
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
