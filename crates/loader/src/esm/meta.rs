//! `import.meta`.

use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsValue, Module, NativeFunction};
use coil_core::native::{ContextExt, invalid_arg_type};
use url::Url;

use super::super::values::{define, function, get_text, path_text, text};
use super::super::{hooks, state};
use super::{Request, resolve};

pub(super) fn fill(meta: &JsObject, module: &Module, context: &mut Context) {
    let Some(url) = module.path().and_then(|name| Url::parse(name.to_str()?).ok()) else { return };
    if let (Ok(path), "file") = (url.to_file_path(), url.scheme()) {
        define(meta, "dirname", path_text(path.parent().unwrap_or(&path)));
        define(meta, "filename", path_text(&path));
    }
    define(meta, "main", state(context).esm.main.borrow().as_ref() == Some(&url));
    // It would have to block the thread that serves it.
    if !state(context).hooks.is_hooks_thread.get() {
        let resolve = NativeFunction::from_copy_closure_with_captures(resolve_method, text(url.as_str()));
        define(meta, "resolve", function("resolve", 1, resolve, context));
    }
    define(meta, "url", text(url.as_str()));
}

/// `import.meta.resolve(specifier)`, which does not mind a file that is missing.
fn resolve_method(
    _: &JsValue,
    arguments: &[JsValue],
    own_url: &JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let specifier = arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    let takes_parent = context.options().modules.import_meta_resolve;
    let parent = arguments.get(1).filter(|parent| takes_parent && !parent.is_undefined()).unwrap_or(own_url);
    if !parent.is_string() && get_text(parent, "href", context)?.is_none() {
        return Err(invalid_arg_type("parentURL", &["string", "URL"], parent, context));
    }
    let request = Request::new(specifier, Url::parse(&parent.to_string(context)?.to_std_string_lossy()).ok());
    let modules = state(context);
    let url = if modules.hooks.apply_to_import() {
        match hooks::resolve_import(&request, false, context) {
            Ok(result) => hooks::resolved(&result, &request, context)?.url,
            Err(error) => return missing_url(&error, context)?.map(|url| text(&url)).ok_or(error),
        }
    } else {
        resolve(
            &request.specifier,
            request.parent.as_ref(),
            &modules.resolver.conditions("import"),
            false,
            context,
        )?
    };
    Ok(text(url.as_str()))
}

/// The URL at which nothing was found, if that is what `error` reports.
fn missing_url(error: &JsError, context: &mut Context) -> JsResult<Option<String>> {
    let Some(error) = error.as_opaque() else { return Ok(None) };
    match get_text(error, "code", context)?.as_deref() {
        Some("ERR_MODULE_NOT_FOUND" | "ERR_UNSUPPORTED_DIR_IMPORT") => get_text(error, "url", context),
        _ => Ok(None),
    }
}
