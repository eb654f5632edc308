//! Starts the program: preloads first, then its file, `--eval` text, standard input or the REPL.

use std::path::{Path, PathBuf};

use boa_engine::job::Progress;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsResult, JsValue, NativeFunction, js_string};
use coil_core::door::{settled, uncaught};
use coil_core::native::{ContextExt, IntoError, SysContext};
use coil_core::{library, process};

use super::compile::{Code, gets_further};
use super::esm::{self, Request};
use super::failure::Failure;
use super::format::Format;
use super::resolve::{file_url, join};
use super::values::{array, as_text, call_method, get, path_text, text};
use super::{commonjs, eval, source, state, typescript};

/// What a program starts from.
#[derive(Clone)]
pub enum Entry {
    /// A script.
    File(PathBuf),
    /// An ES module that is not in a file.
    Url(url::Url),
    /// Code given as text.
    Eval {
        /// The code.
        source: String,
        /// Whether to print its value.
        print: bool,
    },
    /// The thread that runs another's asynchronous hooks. Of the preloads it runs only those of `--require`.
    Hooks,
    /// Code read from standard input.
    Stdin,
    /// A command of the runtime's own that runs the program's files, and so comes after the preloads.
    Command(fn(&mut Context) -> JsResult<()>),
    /// The interactive prompt, which first runs the code of `--eval` if there is any.
    Repl,
}

/// Runs the preloads, and starts `entry`. An ES module goes on in promise jobs after this returns.
pub fn run_main(entry: &Entry, context: &mut Context) -> JsResult<()> {
    let is_hooks_thread = matches!(entry, Entry::Hooks);
    state(context).hooks.is_hooks_thread.set(is_hooks_thread);
    // It comes first, so as to report an error in a preload.
    if is_hooks_thread {
        library::call_export("module/hooks-thread.js", "serve", &[], context)?;
    }
    let requests = context.options().modules.require.iter().map(|request| text(request)).collect::<Vec<_>>();
    if !requests.is_empty() {
        let requests = array(requests, context);
        call_method(&commonjs::class(context)?, "_preloadModules", &[requests], context)?;
    }
    // Polyfills come in by `--require`.
    if context.options().globals.frozen_intrinsics {
        library::call_export("process/frozen-intrinsics.js", "freezeIntrinsics", &[], context)?;
    }
    if !context.options().modules.loaders.is_empty() {
        library::call_export("module/hooks.js", "registerLoaders", &[], context)?;
    }
    let imports = context.options().modules.import.clone();
    if imports.is_empty() || is_hooks_thread {
        return start(entry, context);
    }
    let entry = entry.clone();
    let started = JsPromise::from_job(|context| start_after(imports.into_iter(), entry, context), context);
    await_entry(&started, context)
}

/// Imports each of `preloads` in turn, and then starts `entry`.
fn start_after(
    mut preloads: std::vec::IntoIter<String>,
    entry: Entry,
    context: &mut Context,
) -> JsResult<Progress<JsValue>> {
    let Some(specifier) = preloads.next() else {
        return start(&entry, context).map(|()| Progress::Ready(JsValue::undefined()));
    };
    let imported =
        esm::import(Request::new(specifier, file_url(&context.process().cwd().join("")).ok()), context);
    settled(imported.into(), context)?.and_then(context, |_, context| start_after(preloads, entry, context))
}

fn start(entry: &Entry, context: &mut Context) -> JsResult<()> {
    let only_checks = context.options().program.check && !context.settings().is_worker();
    match entry {
        Entry::File(path) if only_checks => check_file(path, context),
        Entry::File(url) if context.options().modules.entry_url && !context.settings().is_worker() => {
            library::call_export("module/warnings.js", "warnOfEntryUrl", &[], context)?;
            let base =
                file_url(&context.process().cwd().join("")).map_err(|failure| failure.throw(context))?;
            let given = url.to_string_lossy();
            import_main(base.join(&given).map_err(|_| Failure::invalid_url(&given).throw(context))?, context)
        }
        Entry::Hooks => Ok(()),
        Entry::File(path) => {
            let path = path_text(&join(&context.process().cwd(), path));
            call_method(&commonjs::class(context)?, "runMain", &[path], context).map(drop)
        }
        Entry::Command(run) => run(context),
        Entry::Url(url) => import_main(url.clone(), context),
        Entry::Eval { source, print } => {
            let name = if context.settings().is_worker() { "[worker eval]" } else { "[eval]" };
            eval::run(Code { source, name }, *print, context)
        }
        Entry::Stdin => {
            let bytes = context
                .settings()
                .stdio
                .read_all()
                .syscall("read")
                .map_err(|error| error.into_error(context))?;
            let code = Code { source: &source::decode(&bytes), name: "[stdin]" };
            if only_checks {
                check(code, eval::input_format(context), context)
            } else {
                eval::run(code, context.options().program.print.is_given, context)
            }
        }
        Entry::Repl => {
            let program = &context.options().program;
            let arguments = [program.code().map(text).unwrap_or_default(), program.print.is_given.into()];
            call_method(&library::load("repl/main.js", context)?.into(), "runRepl", &arguments, context)
                .map(drop)
        }
    }
}

/// The file that the entry point `path` stands for, once extensions and directories are tried.
fn find_main(path: &JsValue, context: &mut Context) -> JsResult<Option<PathBuf>> {
    let found = call_method(
        &commonjs::class(context)?,
        "_findPath",
        &[path.clone(), JsValue::null(), true.into()],
        context,
    )?;
    Ok(as_text(&found).map(PathBuf::from))
}

fn format_of(file: &Path, context: &mut Context) -> JsResult<Format> {
    let format = Format::of_file(file, &state(context).resolver).map_err(|failure| failure.throw(context))?;
    Ok(format.unwrap_or(Format::JavaScript))
}

/// In a package of ES modules, `import` also gets an entry point whose extension means nothing.
fn is_for_import(file: &Path, context: &mut Context) -> JsResult<bool> {
    let modules = state(context);
    let format = match Format::of_file(file, &modules.resolver).map_err(|failure| failure.throw(context))? {
        None => modules.resolver.manifests.governing(file).ok().flatten().and_then(|it| it.format),
        known => known,
    };
    Ok(matches!(format.map(Format::without_types), Some(Format::Module | Format::Wasm)))
}

/// `Module.runMain(path = process.argv[1])`.
pub(super) fn run_main_method(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let path = match arguments.first().filter(|path| !path.is_undefined()) {
        Some(path) => path.clone(),
        None => get(&get(&process::object(context).into(), "argv", context)?, "1", context)?,
    };
    let path = path_text(&join(&context.process().cwd(), path.to_string(context)?.to_std_string_lossy()));
    let modules = state(context);
    // After `--import`, hooks see the entry point as an import, whatever its format. `tsx` counts on that.
    let has_preloads = !context.options().modules.import.is_empty();
    let is_for_hooks = modules.hooks.apply_to_import() && (has_preloads || !modules.hooks.apply_to_require());
    match find_main(&path, context)? {
        Some(file) if is_for_hooks || is_for_import(&file, context)? => {
            if context.options().modules.input_type.is_some() && !context.settings().is_worker() {
                let message = "--input-type can only be used with string input via --eval, --print, or STDIN";
                return Err(Failure::error("ERR_INPUT_TYPE_NOT_ALLOWED", message).throw(context));
            }
            import_main(file_url(&file).map_err(|failure| failure.throw(context))?, context)?;
        }
        // A hook may know a module that no file holds.
        None if is_for_hooks => {
            let file = PathBuf::from(as_text(&path).unwrap_or_default());
            import_main(file_url(&file).map_err(|failure| failure.throw(context))?, context)?;
        }
        _ => {
            _ = call_method(
                &commonjs::class(context)?,
                "_load",
                &[path, JsValue::null(), true.into()],
                context,
            )?
        }
    }
    Ok(JsValue::undefined())
}

/// Starts the module at `url` as the entry point.
fn import_main(url: url::Url, context: &mut Context) -> JsResult<()> {
    let finished = esm::import(Request { is_main: true, ..Request::new(url, None) }, context);
    await_entry(&finished, context)
}

/// The entry point turned out to be an ES module, so `require.main` is not defined.
pub(super) fn forget_commonjs_main(context: &mut Context) -> JsResult<()> {
    state(context).commonjs.main.take();
    process::object(context).delete_property_or_throw(js_string!("mainModule"), context).map(drop)
}

/// Counts the entry point as unfinished until `finished` settles, and makes its rejection an uncaught exception.
pub(super) fn await_entry(finished: &JsPromise, context: &mut Context) -> JsResult<()> {
    state(context).unfinished_entries.update(|count| count + 1);
    let on_fulfilled = NativeFunction::from_fn_ptr(|_, _, context| {
        state(context).unfinished_entries.update(|count| count - 1);
        Ok(JsValue::undefined())
    });
    let on_rejected = NativeFunction::from_fn_ptr(|_, arguments, context| {
        state(context).unfinished_entries.update(|count| count - 1);
        let error = arguments.get_or_undefined(0);
        uncaught::raise_thrown(error.clone(), "unhandledRejection", context);
        Ok(JsValue::undefined())
    });
    let [on_fulfilled, on_rejected] =
        [on_fulfilled, on_rejected].map(|body| Some(body.to_js_function(context.realm())));
    finished.then(on_fulfilled, on_rejected, context).map(drop)
}

/// Asked once the loop is empty: whether a top-level `await` of the entry point still waits. It warns if so.
pub fn is_entry_unsettled(context: &mut Context) -> bool {
    let is_unsettled = state(context).unfinished_entries.get() > 0;
    if is_unsettled && !context.options().errors.no_warnings {
        for place in esm::describe_stalled(context) {
            context
                .settings()
                .stdio
                .report(&format!("Warning: Detected unsettled top-level await at {place}\n\n"));
        }
    }
    is_unsettled
}

/// `--check`.
fn check_file(path: &Path, context: &mut Context) -> JsResult<()> {
    let request = [path_text(&join(&context.process().cwd(), path)), JsValue::null(), true.into()];
    let name = call_method(&commonjs::class(context)?, "_resolveFilename", &request, context)?
        .to_string(context)?
        .to_std_string_lossy();
    let source = source::read(Path::new(&name), context)?;
    check(Code { source: &source, name: &name }, format_of(Path::new(&name), context)?, context)
}

fn check(code: Code<'_>, format: Format, context: &mut Context) -> JsResult<()> {
    let source = typescript::to_javascript(code.source, code.name, format, context)?;
    let code = Code { source: &source, ..code };
    let outcome = match format.without_types() {
        Format::Module => code.module(context).map(drop),
        Format::CommonJs => code.commonjs(context).map(drop),
        _ => code.commonjs(context).map(drop).or_else(|first| {
            code.module(context)
                .map(drop)
                .map_err(|second| if gets_further(&second, &first) { second } else { first })
        }),
    };
    outcome.map_err(|error| code.throw(error, context))
}
