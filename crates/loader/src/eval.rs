//! Programs that come as text: `--eval`, `--print` and standard input.

use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsResult, JsString, JsValue, NativeFunction};
use coil_core::native::ContextExt;
use coil_core::{library, process};

use super::compile::{Code, gets_further};
use super::failure::Failure;
use super::format::Format;
use super::resolve::file_url;
use super::values::{call_method, define, define_hidden, function, get, text};
use super::{commonjs, esm, typescript};

/// The format that `--input-type` gives.
pub(super) fn input_format(context: &Context) -> Format {
    context
        .options()
        .modules
        .input_type
        .and_then(|it| Format::from_name(it.name()))
        .unwrap_or(Format::JavaScript)
}

/// Runs `code`. With no `--input-type` it is the first of these that parses: a script, a module, TypeScript.
pub(super) fn run(code: Code<'_>, prints: bool, context: &mut Context) -> JsResult<()> {
    run_as(code, input_format(context), prints, context)
}

fn run_as(code: Code<'_>, format: Format, prints: bool, context: &mut Context) -> JsResult<()> {
    let source = typescript::to_javascript(code.source, code.name, format, context)?;
    let code = Code { source: &source, ..code };
    let script_error = match (format.without_types() != Format::Module).then(|| code.script(context)) {
        Some(Ok(script)) => {
            define_globals(code.name, context)?;
            let result = script.evaluate(context)?;
            return if prints { print_on_exit(result, context) } else { Ok(()) };
        }
        Some(Err(error)) if format.without_types() == Format::CommonJs => {
            return Err(code.throw(error, context));
        }
        other => other.and_then(Result::err),
    };
    if let Some(script_error) = script_error
        && let Err(module_error) = code.module(context)
    {
        let has_types = format == Format::JavaScript
            && typescript::to_javascript(code.source, code.name, Format::TypeScript, context)
                .is_ok_and(|stripped| stripped != code.source);
        if has_types {
            return run_as(code, Format::TypeScript, prints, context);
        }
        return Err(code.throw(
            if gets_further(&module_error, &script_error) { module_error } else { script_error },
            context,
        ));
    }
    if prints {
        return Err(Failure::error("ERR_EVAL_ESM_CANNOT_PRINT", "--print cannot be used with ESM input")
            .throw(context));
    }
    define_builtin_globals(context);
    // Its URL keeps the brackets, which that of a file would escape.
    let folder = file_url(&context.process().cwd().join("")).map_err(|failure| failure.throw(context))?;
    esm::start(Code { name: &format!("{folder}[eval1]"), ..code }, None, context)
}

/// Printing waits for the exit, so that a promise shows what it came to.
fn print_on_exit(result: JsValue, context: &mut Context) -> JsResult<()> {
    let print = NativeFunction::from_copy_closure_with_captures(
        |_, _, result, context| {
            let console = get(&context.global_object().into(), "console", context)?;
            call_method(&console, "log", std::slice::from_ref(result), context)
        },
        result,
    );
    let listener = function("print", 0, print, context);
    call_method(&process::object(context).into(), "once", &[text("exit"), listener.into()], context).map(drop)
}

/// Makes globals of what a CommonJS module has as locals, and of the builtin modules.
fn define_globals(name: &str, context: &mut Context) -> JsResult<()> {
    define_builtin_globals(context);
    let module = commonjs::module_at(name, &context.process().cwd().join(name), context)?;
    let global = context.global_object();
    define(&global, "require", commonjs::make_require(&module, context)?);
    define(&global, "exports", get(&module, "exports", context)?);
    define(&global, "module", module);
    define(&global, "__filename", text(name));
    define(&global, "__dirname", text("."));
    Ok(())
}

/// Lets a one-line program say `fs` or `path` with no `require`.
fn define_builtin_globals(context: &mut Context) {
    let global = context.global_object();
    for &name in library::PUBLIC_MODULES {
        let key = JsString::from(name);
        // The module has what one-line programs want from `crypto`, and also the members of the global.
        let is_taken = (name != "crypto" || context.settings().is_worker())
            && global.borrow().properties().contains_key(&key.clone().into());
        if is_taken || name.starts_with('_') || name.contains('/') {
            continue;
        }
        // One function is both the getter and the setter.
        let accessor = NativeFunction::from_copy_closure(move |_, arguments, context| {
            let value = arguments.first().cloned().map_or_else(|| library::require(name, context), Ok)?;
            define_hidden(&context.global_object(), name, value.clone());
            Ok(value)
        });
        let accessor = function(name, 0, accessor, context);
        let property = PropertyDescriptor::builder()
            .get(accessor.clone())
            .set(accessor)
            .enumerable(false)
            .configurable(true);
        global.insert_property(key, property);
    }
}
