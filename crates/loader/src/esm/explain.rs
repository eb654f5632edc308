//! Says what went wrong where CommonJS and ES modules were confused.

use boa_engine::{Context, JsError, JsNativeError, JsResult, JsValue, Module};
use coil_core::library::call_export;
use url::Url;

use super::super::compile::COMMONJS_PARAMETERS;
use super::super::format::Format;
use super::super::values::{get_text, path_text, text};
use super::super::{source, state};
use super::Request;

fn path_of(url: &Url) -> Option<std::path::PathBuf> {
    url.to_file_path().ok().filter(|_| url.scheme() == "file")
}

/// Adds advice to `error`, which running `module` threw, if it is for a name that only CommonJS has.
pub(super) fn missing_commonjs_global(
    error: &JsValue,
    module: &Module,
    context: &mut Context,
) -> JsResult<()> {
    if !error.as_object().is_some_and(|it| boa_engine::host::kind(&it) == boa_engine::host::Kind::Error) {
        return Ok(());
    }
    let message = get_text(error, "message", context)?.unwrap_or_default();
    let Some(name) = message.strip_suffix(" is not defined").filter(|it| COMMONJS_PARAMETERS.contains(it))
    else {
        return Ok(());
    };
    let script = module.path().and_then(|url| path_of(&Url::parse(url.to_str()?).ok()?));
    let manifest = script
        .filter(|path| path.extension().is_some_and(|it| it == "js"))
        .and_then(|path| state(context).resolver.manifests.governing(&path).ok()?)
        .filter(|manifest| manifest.format == Some(Format::Module));
    let manifest = manifest.map_or(JsValue::undefined(), |it| path_text(&it.path));
    let arguments = [error.clone(), text(name), module.has_top_level_await().into(), manifest];
    call_export("module/warnings.js", "explainMissingGlobal", &arguments, context).map(drop)
}

/// The file at `url` proved to be an ES module only by its syntax.
pub(super) fn warn_of_typeless_package(url: &Url, context: &mut Context) -> JsResult<()> {
    let own_file = path_of(url).filter(|_| !url.path().contains("/node_modules/"));
    let manifest = own_file.and_then(|path| state(context).resolver.manifests.governing(&path).ok()?);
    let Some(manifest) = manifest.filter(|it| it.format.is_none()) else { return Ok(()) };
    let arguments = [text(url.as_str()), path_text(&manifest.path)];
    call_export("module/warnings.js", "warnOfTypelessPackage", &arguments, context).map(drop)
}

pub(super) fn missing_commonjs_export(name: &str, request: &Request, context: &mut Context) -> JsError {
    let specifier = &request.specifier;
    let importer =
        request.parent.as_ref().and_then(path_of).and_then(|path| source::read(&path, context).ok());
    let pattern =
        importer.map_or_else(|| Some(format!("{{ {name} }}")), |source| braces_around(name, &source));
    let example = pattern.map(|pattern| format!("const {pattern} = pkg;\n")).unwrap_or_default();
    let message = format!(
        "Named export '{name}' not found. The requested module '{specifier}' is a CommonJS module, which may not \
         support all module.exports as named exports.\nCommonJS modules can always be imported via the default \
         export, for example using:\n\nimport pkg from '{specifier}';\n{example}"
    );
    JsNativeError::syntax().with_message(message).into()
}

/// The list of imports that has `name`, as a destructuring pattern, if it is on one line.
fn braces_around(name: &str, source: &str) -> Option<String> {
    source.lines().filter(|line| line.contains("import") || line.contains("export")).find_map(|line| {
        let list = line.split_once('{')?.1.split_once('}')?.0;
        let has_name = list.split(',').any(|item| item.split_whitespace().next() == Some(name));
        has_name.then(|| format!("{{{}}}", list.replace(" as ", ": ")))
    })
}
