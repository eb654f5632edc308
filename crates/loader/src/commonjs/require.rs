//! The `require` function that each module is given.

use boa_engine::{Context, JsArgs, JsResult, JsValue, NativeFunction};

use super::super::failure::Failure;
use super::super::values::{call_method, define, function, get, string_argument, text};
use super::super::{esm, hooks, state, tracing};
use super::{class, load};

type Body = fn(&JsValue, &[JsValue], &JsValue, &mut Context) -> JsResult<JsValue>;

pub(crate) fn make_require(module: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let mut bound = |name, length, body: Body| {
        function(name, length, NativeFunction::from_copy_closure_with_captures(body, module.clone()), context)
    };
    let require = bound("require", 1, |_, arguments, module, context| {
        call_method(module, "require", std::slice::from_ref(arguments.get_or_undefined(0)), context)
    });
    let resolve = bound("resolve", 2, |_, arguments, module, context| {
        let request = string_argument(arguments, 0, "request", context)?;
        let options = arguments.get_or_undefined(1);
        let Some(import) = load::as_import(&request, module, options, context)? else {
            return Ok(load::resolve(&request, module, false, options, context)?.filename.into());
        };
        let resolved = hooks::resolved(&hooks::resolve_import(&import, false, context)?, &import, context)?;
        Ok(text(&hooks::filename_of_url(resolved.url.as_str())))
    });
    let paths = bound("paths", 1, |_, arguments, module, context| {
        let request = string_argument(arguments, 0, "request", context)?;
        call_method(&class(context)?, "_resolveLookupPaths", &[request.into(), module.clone()], context)
    });
    define(&resolve, "paths", paths);
    define(&require, "resolve", resolve);
    define(&require, "main", state(context).commonjs.main.borrow().clone());
    let class = class(context)?;
    define(&require, "extensions", get(&class, "_extensions", context)?);
    define(&require, "cache", get(&class, "_cache", context)?);
    Ok(require.into())
}

/// `Module.prototype.require(id)`.
pub(super) fn require_method(
    module: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let id = string_argument(arguments, 0, "id", context)?;
    if id.is_empty() {
        let message = "The argument 'id' must be a non-empty string. Received ''";
        return Err(Failure::type_error("ERR_INVALID_ARG_VALUE", message).throw(context));
    }
    if let Some(import) = load::as_import(&id, module, &JsValue::undefined(), context)? {
        return esm::require(&import, context);
    }
    let arguments = [id.clone().into(), module.clone(), false.into()];
    let load = |arguments: &[JsValue; 3], context: &mut Context| {
        call_method(&class(context)?, "_load", arguments, context)
    };
    if !tracing::is_heard("module.require", context)? {
        return load(&arguments, context);
    }
    let run = NativeFunction::from_copy_closure_with_captures(
        move |_, _, arguments, context| load(arguments, context),
        arguments,
    );
    tracing::trace("traceRequire", run, get(module, "filename", context)?, id.into(), context)
}
