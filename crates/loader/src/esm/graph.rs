//! Runs a module with everything that it imports: later, as `import()` does, or now, as `require` does.

use std::rc::Rc;

use boa_engine::host::{ModuleStatus, ParseError};
use boa_engine::job::Progress;
use boa_engine::module::Referrer;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsNativeError, JsResult, JsValue, Module, NativeFunction, js_string};
use coil_core::door::rejections::take_outcome;
use coil_core::native::{ContextExt, FromArg, IntoJs};
use rustc_hash::FxHashSet;
use url::Url;

use super::super::compile::Code;
use super::super::failure::Failure;
use super::super::values::{get_text, set, text};
use super::super::{state, tracing};
use super::{Request, facade, load, load_for, parse, url_of_name};

/// A promise of the namespace of the module that `request` names.
pub(crate) fn import(request: Request, context: &mut Context) -> JsPromise {
    let work = move |context: &mut Context| {
        load(&request, true, context)?.map(context, move |module, context| {
            facade::prepare(&module, None, &request.specifier, context)?;
            Ok(evaluate(&module, context)?.into())
        })
    };
    JsPromise::from_job(work, context)
}

/// As [`import`], and tells the `module.import` tracing channel.
pub(super) fn import_traced(request: &Request, context: &mut Context) -> JsResult<JsValue> {
    let run = NativeFunction::from_copy_closure_with_captures(
        |_, _, request, context| {
            Ok(import(Request::clone(&*Rc::<Request>::from_arg(request, "request", context)?), context)
                .into())
        },
        Rc::new(request.clone()).into_js(context)?,
    );
    let parent = request.parent.as_ref().map_or(JsValue::undefined(), |url| text(url.as_str()));
    tracing::trace("traceImport", run, parent, text(&request.specifier), context)
}

/// As [`import`], but passes by the hooks that would make it wait.
pub(crate) fn import_now(request: &Request, context: &mut Context) -> JsResult<JsPromise> {
    let module = at_once(load(request, false, context)?)?;
    load_graph_now(&module, context)?;
    evaluate(&module, context)
}

fn at_once(loading: Progress<Module>) -> JsResult<Module> {
    match loading {
        Progress::Ready(module) => Ok(module),
        Progress::Waiting(_) => {
            Err(JsNativeError::typ().with_message("A synchronous hook returned a promise").into())
        }
    }
}

/// Loads all that `root` imports. Returns the modules of its graph that have not run to their end.
fn load_graph_now(root: &Module, context: &mut Context) -> JsResult<Vec<Module>> {
    let mut graph = vec![root.clone()];
    let mut seen = FxHashSet::from_iter([root.clone()]);
    let mut next = 0;
    while let Some(module) = graph.get(next).cloned() {
        next += 1;
        for request in module.requests() {
            let dependency =
                at_once(load_for(Referrer::Module(module.clone()), request.clone(), false, context)?)?;
            module.set_loaded(&request, &dependency);
            if !matches!(dependency.status(), ModuleStatus::Evaluated) && seen.insert(dependency.clone()) {
                graph.push(dependency);
            }
        }
    }
    Ok(graph)
}

fn evaluate(module: &Module, context: &mut Context) -> JsResult<JsPromise> {
    let namespace = NativeFunction::from_copy_closure_with_captures(
        |_, _, module, context| Ok(module.namespace(context).into()),
        module.clone(),
    );
    module.load_link_evaluate(context)?.then(Some(namespace.to_js_function(context.realm())), None, context)
}

/// The module registered under the name of `code`, which is parsed if there is none.
fn registered(code: Code<'_>, rival: Option<ParseError>, context: &mut Context) -> JsResult<(Url, Module)> {
    let url = url_of_name(code.name, context)
        .ok_or_else(|| Failure::invalid_specifier(code.name, "is not a path").throw(context))?;
    let modules = state(context);
    let key = (url.clone(), Vec::new());
    let known = modules.esm.find(&key);
    let module = known.map_or_else(|| parse(code, &url, |_| rival, context), Ok)?;
    modules.esm.registry.borrow_mut().insert(key, module.clone());
    Ok((url, module))
}

/// Starts `code` as the program's entry point. `rival` is the error from reading it as CommonJS.
pub(crate) fn start(code: Code<'_>, rival: Option<ParseError>, context: &mut Context) -> JsResult<Url> {
    let (url, module) = registered(code, rival, context)?;
    let finished = evaluate(&module, context)?;
    super::super::entry::await_entry(&finished, context).map(|()| url)
}

/// Runs the ES module that the CommonJS loader has met in the file of `holder`, and sets `holder.exports`.
pub(crate) fn run_for_commonjs(
    holder: &JsValue,
    code: Code<'_>,
    rival: Option<ParseError>,
    context: &mut Context,
) -> JsResult<()> {
    if get_text(holder, "id", context)?.as_deref() == Some(".") {
        super::super::entry::forget_commonjs_main(context)?;
        let url = start(code, rival, context)?;
        state(context).esm.main.replace(Some(url));
        return Ok(());
    }
    if context.options().modules.no_require_module {
        return Err(match rival {
            Some(error) => code.throw(error, context),
            None => {
                let message = format!(
                    "require() of ES Module {0} not supported.\nInstead change the require of {0} to a dynamic import() \
                     which is available in all CommonJS modules.",
                    code.name
                );
                Failure::error("ERR_REQUIRE_ESM", message).throw(context)
            }
        });
    }
    let (url, module) = registered(code, rival, context)?;
    evaluate_now(&module, context)?;
    let namespace = module.namespace(context);
    let exports = if namespace.has_property(js_string!("module.exports"), context)? {
        namespace.get(js_string!("module.exports"), context)?
    } else if namespace.has_property(js_string!("default"), context)?
        && !namespace.has_property(js_string!("__esModule"), context)?
    {
        flagged_namespace(&url, context)?
    } else {
        namespace.into()
    };
    set(holder, "exports", exports, context)
}

/// The module's namespace with `__esModule` added, which tells compiled code that `default` is a real default export.
fn flagged_namespace(url: &Url, context: &mut Context) -> JsResult<JsValue> {
    let from = serde_json::Value::from(url.as_str());
    let source =
        format!("export * from {from}; export {{ default }} from {from}; export const __esModule = true;");
    let facade = parse(Code { source: &source, name: url.as_str() }, url, |_| None, context)?;
    evaluate_now(&facade, context)?;
    Ok(facade.namespace(context).into())
}

fn evaluate_now(module: &Module, context: &mut Context) -> JsResult<()> {
    let graph = load_graph_now(module, context)?;
    let name = |module: &Module| module.path().map(|url| url.display().to_string()).unwrap_or_default();
    if let Some(waiting) = graph.iter().find(|each| each.has_top_level_await()) {
        let message = format!(
            "require() cannot be used on an ESM graph with top-level await. Use import() instead.\n  Requiring {}\n  The \
             await is in {}",
            name(module),
            name(waiting)
        );
        return Err(Failure::error("ERR_REQUIRE_ASYNC_MODULE", message).throw(context));
    }
    if let Some(running) = graph.iter().find(|each| matches!(each.status(), ModuleStatus::Evaluating)) {
        let message = format!("Cannot require() ES Module {} in a cycle.", name(running));
        return Err(Failure::error("ERR_REQUIRE_CYCLE_MODULE", message).throw(context));
    }
    module.link(context)?;
    take_outcome(&module.evaluate(context)?, context).transpose().map(drop)
}
