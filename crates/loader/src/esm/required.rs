//! `require` of an ES module, which runs its graph at once.

use boa_engine::host::{ModuleStatus, ParseError};
use boa_engine::module::ModuleRequest;
use boa_engine::{Context, JsError, JsResult, JsValue, Module, js_string};
use coil_core::door::rejections::take_outcome;
use coil_core::library::call_export;
use coil_core::native::ContextExt;

use super::super::compile::Code;
use super::super::failure::Failure;
use super::super::format::Format;
use super::super::hooks::filename_of_url;
use super::super::values::{get_text, set, text};
use super::super::{commonjs, entry, state};
use super::graph::{at_once, load_graph_now, registered, start};
use super::{Request, describe_stalled, explain, facade, load, parse, url_of_name};

/// Runs the ES module that the CommonJS loader has met in the file of `holder`, and sets `holder.exports`.
pub(crate) fn run_for_commonjs(
    holder: &JsValue,
    code: Code<'_>,
    rival: Option<ParseError>,
    context: &mut Context,
) -> JsResult<()> {
    if get_text(holder, "id", context)?.as_deref() == Some(".") {
        entry::forget_commonjs_main(context)?;
        commonjs::forget(code.name, context)?;
        return start(code, rival, context);
    }
    let requirer = commonjs::requirer_of(holder, context)?;
    if context.options().modules.no_require_module {
        return Err(match rival {
            Some(error) => code.throw(error, context),
            None => refusal(code.name, Some(code.source), requirer.as_deref(), context),
        });
    }
    let (_, module) = registered(code, rival, context)?;
    if context.options().modules.trace_require_module.is_some() {
        let arguments = [text(code.name), requirer.as_deref().map(text).unwrap_or_default()];
        call_export("module/warnings.js", "traceRequiredModule", &arguments, context)?;
    }
    evaluate_now(&module, requirer.as_deref(), context)?;
    set(holder, "exports", exports_of(&module, context)?, context)
}

/// `require` in a CommonJS module whose source an asynchronous hook gave. It takes the way of an `import`.
pub(crate) fn require(request: &Request, context: &mut Context) -> JsResult<JsValue> {
    let module = at_once(load(request, false, context)?)?;
    let file = state(context).esm.facades.commonjs_file(&module);
    let cached = |context: &mut Context| match &file {
        Some(file) => commonjs::cached_exports(&file.as_str().into(), &JsValue::undefined(), context),
        None => Ok(None),
    };
    if let Some(exports) = cached(context)? {
        return Ok(exports);
    }
    let requirer = request.parent.as_ref().map(|url| filename_of_url(url.as_str()));
    let is_facade =
        file.is_some() || state(context).esm.facades.is_of_value(&module) || module.path().is_none();
    if !is_facade && context.options().modules.no_require_module {
        return Err(refusal(&name_of(&module), None, requirer.as_deref(), context));
    }
    facade::prepare(&module, Some(Vec::new()), request, context)?;
    evaluate_now(&module, requirer.as_deref(), context)?;
    if is_facade {
        module.namespace(context).get(js_string!("default"), context)
    } else {
        exports_of(&module, context)
    }
}

fn name_of(module: &Module) -> String {
    module.path().map(|url| filename_of_url(&url.to_string_lossy())).unwrap_or_default()
}

fn exports_of(module: &Module, context: &mut Context) -> JsResult<JsValue> {
    let namespace = module.namespace(context);
    if namespace.has_property(js_string!("module.exports"), context)? {
        namespace.get(js_string!("module.exports"), context)
    } else if namespace.has_property(js_string!("default"), context)?
        && !namespace.has_property(js_string!("__esModule"), context)?
    {
        flagged_namespace(module, context)
    } else {
        Ok(namespace.into())
    }
}

/// The module's namespace with `__esModule` added, which tells compiled code that `default` is a real default export.
fn flagged_namespace(module: &Module, context: &mut Context) -> JsResult<JsValue> {
    let name = module.path().map(|url| url.to_string_lossy()).unwrap_or_default();
    let url = url_of_name(&name, context).ok_or_else(|| Failure::invalid_url(&name).throw(context))?;
    let source = "export * from 'it'; export { default } from 'it'; export const __esModule = true;";
    let facade = parse(Code { source, name: &name }, &url, |_| None, context)?;
    facade.requests().iter().for_each(|request| facade.set_loaded(request, module));
    facade.link(context)?;
    take_outcome(&facade.evaluate(context)?, context).transpose()?;
    Ok(facade.namespace(context).into())
}

fn evaluate_now(module: &Module, requirer: Option<&str>, context: &mut Context) -> JsResult<()> {
    if matches!(module.status(), ModuleStatus::Evaluating) {
        return Err(required_in_cycle(&name_of(module), requirer).throw(context));
    }
    let graph = load_graph_now(module, enters_unless_cycle, context)?;
    if graph.iter().any(Module::has_top_level_await) {
        return Err(refuse_await(module, requirer, context)?);
    }
    module.link(context)?;
    let Some(Err(error)) = take_outcome(&module.evaluate(context)?, context) else { return Ok(()) };
    if let Some(thrown) = error.as_opaque() {
        explain::missing_commonjs_global(thrown, module, context)?;
    }
    Err(error)
}

fn enters_unless_cycle(
    importer: &Module,
    request: &ModuleRequest,
    dependency: &Module,
    context: &mut Context,
) -> JsResult<bool> {
    let modules = state(context);
    let kind = match (dependency.status(), modules.esm.facades.commonjs_file(dependency)) {
        (ModuleStatus::Evaluated, _) => return Ok(false),
        (_, Some(file)) if modules.commonjs.is_running(&file) => "CommonJS Module",
        (ModuleStatus::Evaluating, None) => "Module",
        _ => return Ok(true),
    };
    let what = format!("import {kind} {}", request.specifier().display_lossy());
    Err(cycle(&what, Some(&name_of(importer))).throw(context))
}

fn cycle(what: &str, from: Option<&str>) -> Failure {
    let from = from.map(|file| format!(" (from {file})")).unwrap_or_default();
    Failure::error("ERR_REQUIRE_CYCLE_MODULE", format!("Cannot {what} in a cycle.{from}"))
}

pub(crate) fn required_in_cycle(filename: &str, from: Option<&str>) -> Failure {
    cycle(&format!("require() ES Module {filename}"), from)
}

fn refuse_await(module: &Module, requirer: Option<&str>, context: &mut Context) -> JsResult<JsError> {
    let mut message =
        "require() cannot be used on an ESM graph with top-level await. Use import() instead.".to_owned();
    if context.options().modules.prints_required_await {
        module.link(context)?;
        take_outcome(&module.evaluate(context)?, context).transpose()?;
        for place in describe_stalled(context) {
            context.settings().stdio.report(&format!("Error: unexpected top-level await at {place}\n\n"));
        }
    } else {
        message += " To see where the top-level await comes from, use --experimental-print-required-tla.";
    }
    let from = requirer.map(|file| format!("\n  From {file} ")).unwrap_or_default();
    let message = format!("{message}{from}\n  Requiring {} ", name_of(module));
    Ok(Failure::error("ERR_REQUIRE_ASYNC_MODULE", message).throw(context))
}

/// The error under `--no-experimental-require-module`.
fn refusal(filename: &str, source: Option<&str>, requirer: Option<&str>, context: &mut Context) -> JsError {
    let path = std::path::Path::new(filename);
    let base = path.file_name().unwrap_or_default().display();
    // Only its package makes such a file an ES module.
    let is_commonjs = filename.ends_with(".js") && source.and_then(super::export_names::check).is_some();
    let manifest = state(context).resolver.manifests.governing(path).ok().flatten();
    let advice = match manifest.filter(|it| is_commonjs && it.format == Some(Format::Module)) {
        Some(manifest) => format!(
            "{base} is treated as an ES module file as it is a .js file whose nearest parent package.json contains \
             \"type\": \"module\" which declares all .js files in that package scope as ES modules.\nInstead either \
             rename {base} to end in .cjs, change the requiring code to use dynamic import() which is available in \
             all CommonJS modules, or change \"type\": \"module\" to \"type\": \"commonjs\" in {} to treat all .js \
             files as CommonJS (using .mjs for all ES modules instead).\n",
            manifest.path.display()
        ),
        None => {
            let place = requirer.filter(|_| !filename.ends_with(".mjs"));
            let what = place.map_or_else(|| filename.to_owned(), |file| format!("{base} in {file}"));
            format!(
                "Instead change the require of {what} to a dynamic import() which is available in all CommonJS modules."
            )
        }
    };
    let from = requirer.map(|file| format!(" from {file}")).unwrap_or_default();
    let message = format!("require() of ES Module {filename}{from} not supported.\n{advice}");
    Failure::error("ERR_REQUIRE_ESM", message).throw(context)
}
