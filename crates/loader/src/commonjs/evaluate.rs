//! `require.extensions` and `Module.prototype._compile`: from a file to its exports.

use boa_engine::host::ParseError;
use boa_engine::{Context, JsArgs, JsNativeError, JsResult, JsValue};
use coil_core::native::ContextExt;
use coil_core::{library, process};

use super::super::compile::{self, Code, WRAPPER};
use super::super::format::Format;
use super::super::values::{as_text, call_method, get, get_text, path_text, set, string_argument, text};
use super::super::{esm, hooks, source, source_maps, state, typescript};
use super::{Prepared, Resolution, class, directory_of, make_require};

/// The arguments of a handler in `require.extensions`.
fn module_and_filename<'a>(
    arguments: &'a [JsValue],
    context: &mut Context,
) -> JsResult<(&'a JsValue, String)> {
    Ok((
        arguments.get_or_undefined(0),
        string_argument(arguments, 1, "filename", context)?.to_std_string_lossy(),
    ))
}

/// `require.extensions['.js']`, which also serves every extension that has no handler.
pub(super) fn script_file(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (module, filename) = module_and_filename(arguments, context)?;
    let path = context.process().cwd().join(&filename);
    let format =
        match Format::of_file(&path, &state(context).resolver).map_err(|failure| failure.throw(context))? {
            None | Some(Format::Json | Format::Addon | Format::Wasm) => Format::JavaScript,
            // A package's `type` does not bind a required file that has no extension.
            Some(_) if path.extension().is_none() => Format::JavaScript,
            Some(format) => format,
        };
    run_file(module, &filename, format, context)
}

pub(super) fn json_file(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (module, filename) = module_and_filename(arguments, context)?;
    run_file(module, &filename, Format::Json, context)
}

/// Runs what the load hooks make of the file, or else what it holds.
fn run_file(module: &JsValue, filename: &str, format: Format, context: &mut Context) -> JsResult<JsValue> {
    let (modules, path) = (state(context), context.process().cwd().join(filename));
    let loaded = match modules.commonjs.with_running(module, |it| it.prepared.take()).flatten() {
        Some(Prepared::Loaded(loaded)) => loaded,
        Some(Prepared::Resolved(resolution)) => hooks::load_require(&resolution, Some(format), context)?,
        None if modules.hooks.apply_to_require() => {
            hooks::load_require(&Resolution::plain((&*path.to_string_lossy()).into()), Some(format), context)?
        }
        None => {
            return run_source(module, filename, format, &source::read_required(&path, context)?, context);
        }
    };
    let is_unnamed_json = loaded.format == Format::JavaScript && format == Format::Json;
    run_source(
        module,
        filename,
        if is_unnamed_json { format } else { loaded.format },
        &loaded.source,
        context,
    )
}

pub(super) fn addon_file(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (module, filename) = module_and_filename(arguments, context)?;
    call_method(&process::object(context).into(), "dlopen", &[module.clone(), text(&filename)], context)
}

pub(super) fn run_source(
    module: &JsValue,
    filename: &str,
    format: Format,
    source: &str,
    context: &mut Context,
) -> JsResult<JsValue> {
    if format == Format::Json {
        set(module, "exports", compile::json(Code { source, name: filename }, context)?, context)?;
        return Ok(JsValue::undefined());
    }
    let format = format.name().map_or(JsValue::undefined(), text);
    call_method(module, "_compile", &[text(source), text(filename), format], context)
}

/// `Module.prototype._compile(source, filename, format)`.
pub(super) fn compile(module: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let source = string_argument(arguments, 0, "content", context)?.to_std_string_lossy();
    let filename = as_text(arguments.get_or_undefined(1)).unwrap_or_default();
    let format = as_text(arguments.get_or_undefined(2)).and_then(|name| Format::from_name(&name));
    let format = format.unwrap_or(Format::JavaScript);
    // A module that is about to be refused needs no stripping, whose errors would hide the refusal.
    let is_refused = format == Format::ModuleTypeScript
        && context.options().modules.no_require_module
        && get_text(module, "id", context)?.as_deref() != Some(".");
    let format = if is_refused { Format::Module } else { format };
    let source = typescript::to_javascript(&source, &filename, format, context)?;
    let code = Code { source: &source, name: &filename };

    let as_commonjs = match format.without_types() {
        Format::Module => None,
        _ => Some(wrapped(code, context)?),
    };
    let function = match as_commonjs {
        Some(Ok(function)) => function,
        Some(Err(error)) if format.without_types() == Format::CommonJs => {
            let arguments = [text(&error.message), text(&filename)];
            library::call_export("module/warnings.js", "warnIfModuleSyntax", &arguments, context)?;
            return Err(code.throw(error, context));
        }
        other => {
            state(context).commonjs.with_running(module, |it| it.is_es_module = true);
            esm::run_for_commonjs(module, code, other.and_then(Result::err), context)?;
            return Ok(JsValue::undefined());
        }
    };
    source_maps::note(code, context);
    let function = function
        .as_callable()
        .ok_or_else(|| JsNativeError::typ().with_message("Module.wrap must give a function"))?;
    let exports = get(module, "exports", context)?;
    let require = make_require(module, context)?;
    let arguments =
        [exports.clone(), require, module.clone(), text(&filename), path_text(directory_of(&filename))];
    function.call(&exports, &arguments, context)
}

/// The module's function. It is made from `Module.wrap` only if a tool has changed what that gives.
fn wrapped(code: Code<'_>, context: &mut Context) -> JsResult<Result<JsValue, ParseError>> {
    let class = class(context)?;
    if get(&class, "wrap", context)? == *state(context).commonjs.own_wrap.borrow()
        && wrapper(context)? == WRAPPER
    {
        return Ok(code.commonjs(context));
    }
    let source = call_method(&class, "wrap", &[text(&source::without_hashbang(code.source))], context)?;
    match (Code { source: &source.to_string(context)?.to_std_string_lossy(), ..code }).script(context) {
        Ok(script) => script.evaluate(context).map(Ok),
        Err(error) => Ok(Err(error)),
    }
}

fn wrapper(context: &mut Context) -> JsResult<[String; 2]> {
    let halves = get(&class(context)?, "wrapper", context)?;
    Ok([
        get_text(&halves, "0", context)?.unwrap_or_default(),
        get_text(&halves, "1", context)?.unwrap_or_default(),
    ])
}

/// `Module.wrap(source)`.
pub(super) fn wrap(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let source = arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    Ok(text(&wrapper(context)?.join(&source)))
}
