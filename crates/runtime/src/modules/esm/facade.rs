//! ES modules that stand in front of something else: CommonJS, JSON, a builtin or the host's value.

use std::path::{Path, PathBuf};

use boa_engine::module::{SyntheticModule, SyntheticModuleInitializer};
use boa_engine::{Context, JsResult, JsString, JsValue, Module, js_string};
use rustc_hash::FxHashSet;
use url::Url;

use super::super::compile::{self, Code};
use super::super::failure::Failure;
use super::super::format::Format;
use super::super::hooks::Loaded;
use super::super::host::{self, HostModule};
use super::super::values::{as_text, call_method, keys, text};
use super::super::{builtin_name, commonjs, source, state};
use super::export_names::{self, ExportNames};
use crate::builtins;

fn synthetic(
    url: &str,
    names: &[JsString],
    steps: SyntheticModuleInitializer,
    context: &mut Context,
) -> Module {
    Module::synthetic(names, steps, Some(PathBuf::from(url)), None, context)
}

/// Exports `exports` as the default, and each of its own properties that is in `names`.
fn copy_exports(
    module: &SyntheticModule,
    exports: &JsValue,
    names: &[JsString],
    context: &mut Context,
) -> JsResult<()> {
    let object = exports.as_object();
    for name in names {
        let value = match &object {
            _ if name == "default" || name == "module.exports" => exports.clone(),
            Some(object) if object.has_own_property(name.clone(), context)? => {
                match object.get(name.clone(), context) {
                    // A getter that throws must not keep the other names from being imported.
                    Err(error) if error.as_engine().is_none() => JsValue::undefined(),
                    outcome => outcome?,
                }
            }
            _ => JsValue::undefined(),
        };
        module.set_export(name, value)?;
    }
    Ok(())
}

/// A builtin, or a value from the host.
pub(super) fn of_ready_exports(url: &Url, context: &mut Context) -> JsResult<Module> {
    let exports = match (
        host::name_of(url).and_then(|name| state(context).host.get(&name)),
        builtin_name(url.as_str()),
    ) {
        (Some(HostModule::Exports(exports)), _) => exports,
        (Some(HostModule::Builtin(file)), _) => crate::builtins::export(file, "default", context)?,
        (_, Some(name)) => builtins::require(name, context)?,
        _ => return Err(Failure::unknown_builtin(url.as_str()).throw(context)),
    };
    let mut names = keys(&exports, context)?;
    names.push(js_string!("default"));
    let steps = SyntheticModuleInitializer::from_copy_closure_with_captures(
        |module, (exports, names), context| copy_exports(module, exports, names, context),
        (exports, names.clone()),
    );
    Ok(synthetic(url.as_str(), &names, steps, context))
}

/// `module.syncBuiltinESMExports()`.
pub(crate) fn sync_builtin_exports(_: &mut Context) -> JsResult<()> {
    Ok(())
}

/// With `is_shared`, `import` and `require` give the same value for the file.
pub(super) fn of_json(
    filename: &str,
    source: &str,
    is_shared: bool,
    context: &mut Context,
) -> JsResult<Module> {
    let value = if is_shared && Path::new(filename).is_absolute() {
        commonjs::load_for_import(
            filename,
            false,
            Some(Loaded { format: Format::Json, source: source.to_owned() }),
            context,
        )?
    } else {
        compile::json(Code { source, name: filename }, context)?
    };
    Ok(Module::from_value_as_default(value, context))
}

/// `supplied` is the module's source, if that is not what the file holds.
pub(super) fn of_commonjs(
    url: &Url,
    filename: String,
    own: ExportNames,
    supplied: Option<String>,
    context: &mut Context,
) -> Module {
    let filename = host::name_of(url).unwrap_or(filename);
    let mut names = vec![js_string!("default"), js_string!("module.exports")];
    names.extend(with_reexports(&filename, own, context).into_iter().map(JsString::from));
    let is_main = state(context).esm.main.borrow().as_ref() == Some(url);
    let steps = SyntheticModuleInitializer::from_copy_closure_with_captures(
        move |module, (filename, supplied, names), context| {
            let supplied = supplied.clone().map(|source| Loaded { format: Format::CommonJs, source });
            let exports = commonjs::load_for_import(filename, is_main, supplied, context)?;
            copy_exports(module, &exports, names, context)
        },
        (filename, supplied, names.clone()),
    );
    synthetic(url.as_str(), &names, steps, context)
}

/// A module's own export names, and those of every module that it passes on.
fn with_reexports(filename: &str, own: ExportNames, context: &mut Context) -> Vec<String> {
    let mut names = Vec::new();
    let mut seen = FxHashSet::from_iter([filename.to_owned()]);
    let mut pending = vec![(filename.to_owned(), own)];
    while let Some((filename, found)) = pending.pop() {
        names.extend(found.names);
        for request in found.reexports {
            // What cannot be found or read adds no names. Running the module reports it.
            let Ok(Some(target)) = resolve_reexport(&request, &filename, context) else { continue };
            if Path::new(&target).is_absolute()
                && seen.insert(target.clone())
                && let Ok(source) = source::read(Path::new(&target), context)
            {
                pending.extend(
                    export_names::scan(&source::without_hashbang(&source)).map(|found| (target, found)),
                );
            }
        }
    }
    names
}

fn resolve_reexport(request: &str, filename: &str, context: &mut Context) -> JsResult<Option<String>> {
    let parent = commonjs::module_at(filename, Path::new(filename), context)?;
    Ok(as_text(&call_method(
        &commonjs::class(context)?,
        "_resolveFilename",
        &[text(request), parent],
        context,
    )?))
}
