//! Runs a module with everything that it imports: later, as `import()` does, or now, as `require` does.

use std::cell::RefCell;
use std::pin::pin;
use std::task::{Poll, Waker};

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsNativeError, JsResult, JsValue, Module, NativeFunction, js_string};
use url::Url;

use super::super::compile::{Code, SyntaxError};
use super::super::failure::Failure;
use super::super::state;
use super::super::values::{get_text, set};
use super::{Request, load, parse, url_of_name};
use crate::binding::ContextExt;
use crate::door::load_module_graph;
use crate::door::rejections::take_outcome;

/// A promise of the namespace of the module that `request` names.
pub(in crate::modules) fn import(request: Request, context: &mut Context) -> JsPromise {
    JsPromise::from_async_fn(
        async move |shared| {
            let module = load(&request, true, shared).await?;
            Ok(evaluate(&module, &mut shared.borrow_mut())?.into())
        },
        context,
    )
}

/// As [`import`], but passes by the hooks that would make it wait.
pub(in crate::modules) fn import_now(request: &Request, context: &mut Context) -> JsResult<JsPromise> {
    let module = load_now(request, context)?;
    load_graph_now(&module, context)?;
    evaluate(&module, context)
}

fn load_now(request: &Request, context: &mut Context) -> JsResult<Module> {
    let shared = RefCell::new(context);
    match pin!(load(request, false, &shared)).poll(&mut std::task::Context::from_waker(Waker::noop())) {
        Poll::Ready(module) => module,
        Poll::Pending => {
            Err(JsNativeError::typ().with_message("A synchronous hook returned a promise").into())
        }
    }
}

fn evaluate(module: &Module, context: &mut Context) -> JsResult<JsPromise> {
    let namespace = NativeFunction::from_copy_closure_with_captures(
        |_, _, module, context| Ok(module.namespace(context).into()),
        module.clone(),
    );
    module.load_link_evaluate(context).then(Some(namespace.to_js_function(context.realm())), None, context)
}

/// The module registered under the name of `code`, which is parsed if there is none.
fn registered(code: Code<'_>, rival: Option<SyntaxError>, context: &mut Context) -> JsResult<(Url, Module)> {
    let url = url_of_name(code.name, context)
        .ok_or_else(|| Failure::invalid_specifier(code.name, "is not a path").throw(context))?;
    let modules = state(context);
    let key = (url.clone(), false);
    let known = modules.esm.registry.borrow().get(&key).cloned();
    let module = known.map_or_else(|| parse(Code { name: url.as_str(), ..code }, |_| rival, context), Ok)?;
    modules.esm.registry.borrow_mut().insert(key, module.clone());
    Ok((url, module))
}

/// Starts `code` as the program's entry point. `rival` is the error from reading it as CommonJS.
pub(in crate::modules) fn start(
    code: Code<'_>,
    rival: Option<SyntaxError>,
    context: &mut Context,
) -> JsResult<()> {
    let (url, module) = registered(code, rival, context)?;
    state(context).esm.main.replace(Some(url));
    let finished = evaluate(&module, context)?;
    super::super::entry::await_entry(&finished, context)
}

/// Runs the ES module that the CommonJS loader has met in the file of `holder`, and sets `holder.exports`.
pub(in crate::modules) fn run_for_commonjs(
    holder: &JsValue,
    code: Code<'_>,
    rival: Option<SyntaxError>,
    context: &mut Context,
) -> JsResult<()> {
    if get_text(holder, "id", context)?.as_deref() == Some(".") {
        super::super::entry::forget_commonjs_main(context)?;
        return start(code, rival, context);
    }
    if !super::can_be_required(context.flags()) {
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
    let facade = parse(Code { source: &source, name: url.as_str() }, |_| None, context)?;
    evaluate_now(&facade, context)?;
    Ok(facade.namespace(context).into())
}

fn evaluate_now(module: &Module, context: &mut Context) -> JsResult<()> {
    load_graph_now(module, context)?;
    module.link(context)?;
    take_outcome(&module.evaluate(context)?, context).unwrap_or_else(|| {
        let message = "require() cannot be used on an ESM graph with top-level await. Use import() instead.";
        Err(Failure::error("ERR_REQUIRE_ASYNC_MODULE", message).throw(context))
    })?;
    Ok(())
}

fn load_graph_now(module: &Module, context: &mut Context) -> JsResult<()> {
    let modules = state(context);
    let was_loading = modules.esm.is_loading_now.replace(true);
    let loaded = load_module_graph(module, context);
    modules.esm.is_loading_now.set(was_loading);
    take_outcome(&loaded?, context).transpose().map(drop)
}
