//! Loads a module with everything that it imports, and runs it later, as `import()` does.

use std::rc::Rc;

use boa_engine::host::{ModuleStatus, ParseError};
use boa_engine::job::Progress;
use boa_engine::module::{ModuleRequest, Referrer};
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsError, JsNativeError, JsResult, JsValue, Module, NativeFunction};
use coil_core::door::settled;
use coil_core::native::{FromArg, IntoJs};
use rustc_hash::FxHashSet;
use url::Url;

use super::super::compile::Code;
use super::super::failure::Failure;
use super::super::values::text;
use super::super::{state, tracing};
use super::{Request, explain, facade, load, load_for, parse, url_of_name};

/// A promise of the namespace of the module that `request` names.
pub(crate) fn import(request: Request, context: &mut Context) -> JsPromise {
    let work = move |context: &mut Context| {
        load(&request, true, context)?.map(context, move |module, context| {
            facade::prepare(&module, None, &request, context)?;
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

pub(super) fn at_once(loading: Progress<Module>) -> JsResult<Module> {
    match loading {
        Progress::Ready(module) => Ok(module),
        Progress::Waiting(_) => {
            Err(JsNativeError::typ().with_message("A synchronous hook returned a promise").into())
        }
    }
}

/// Loads all that `root` imports, with no turn of the loop, and returns the modules that it has entered.
/// `enters` is given each importer, its request and the answer.
pub(super) fn load_graph_now(
    root: &Module,
    enters: impl Fn(&Module, &ModuleRequest, &Module, &mut Context) -> JsResult<bool>,
    context: &mut Context,
) -> JsResult<Vec<Module>> {
    let mut graph = vec![root.clone()];
    let mut seen = FxHashSet::from_iter([root.clone()]);
    let mut next = 0;
    while let Some(module) = graph.get(next).cloned() {
        next += 1;
        for request in module.requests() {
            let dependency =
                at_once(load_for(Referrer::Module(module.clone()), request.clone(), false, context)?)?;
            module.set_loaded(&request, &dependency);
            if enters(&module, &request, &dependency, context)? && seen.insert(dependency.clone()) {
                graph.push(dependency);
            }
        }
    }
    Ok(graph)
}

/// Arranges to run `module` just ahead of the engine's `import()`, so as to explain an error before that sees it.
pub(super) fn explain_later(module: Module, context: &mut Context) -> JsResult<Progress<Module>> {
    let is_new = |module: &Module| matches!(module.status(), ModuleStatus::Unlinked);
    if !is_new(&module) {
        return Ok(Progress::Ready(module));
    }
    let loading = if state(context).hooks.may_defer() {
        module.load(context)?.into()
    } else {
        load_graph_now(&module, |_, _, dependency, _| Ok(is_new(dependency)), context)?;
        JsValue::undefined()
    };
    settled(loading, context)?.map(context, move |_, context| {
        let run = NativeFunction::from_copy_closure_with_captures(
            |_, _, module, context| {
                // The engine links it again, and reports the error.
                if module.link(context).is_ok() {
                    let on_error = explainer(module, false).to_js_function(context.realm());
                    module.evaluate(context)?.then(None, Some(on_error), context)?;
                }
                Ok(JsValue::undefined())
            },
            module.clone(),
        );
        module.load(context)?.then(Some(run.to_js_function(context.realm())), None, context)?;
        Ok(module)
    })
}

fn explainer(module: &Module, rethrows: bool) -> NativeFunction {
    NativeFunction::from_copy_closure_with_captures(
        move |_, arguments, module, context| {
            let error = arguments.get_or_undefined(0);
            explain::missing_commonjs_global(error, module, context)?;
            if rethrows { Err(JsError::from_opaque(error.clone())) } else { Ok(JsValue::undefined()) }
        },
        module.clone(),
    )
}

fn evaluate(module: &Module, context: &mut Context) -> JsResult<JsPromise> {
    let namespace = NativeFunction::from_copy_closure_with_captures(
        |_, _, module, context| Ok(module.namespace(context).into()),
        module.clone(),
    );
    let [on_end, on_error] =
        [namespace, explainer(module, true)].map(|it| Some(it.to_js_function(context.realm())));
    module.load_link_evaluate(context)?.then(on_end, on_error, context)
}

/// The module registered under the name of `code`, which is parsed if there is none.
pub(super) fn registered(
    code: Code<'_>,
    rival: Option<ParseError>,
    context: &mut Context,
) -> JsResult<(Url, Module)> {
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
pub(crate) fn start(code: Code<'_>, rival: Option<ParseError>, context: &mut Context) -> JsResult<()> {
    let was_ambiguous = rival.is_some();
    let (url, module) = registered(code, rival, context)?;
    if was_ambiguous {
        explain::warn_of_typeless_package(&url, context)?;
    }
    state(context).esm.main.replace(Some(url));
    let finished = evaluate(&module, context)?;
    super::super::entry::await_entry(&finished, context)
}
