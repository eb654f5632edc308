//! The methods of `Module` that turn a request into a file's name.

use std::path::{Path, PathBuf};

use boa_engine::{Context, JsArgs, JsError, JsNativeError, JsResult, JsString, JsValue};
use coil_core::native::{ContextExt, invalid_arg_value};
use coil_core::permission::{self, Access};
use coil_sys::errno::Errno;

use super::super::resolve::{Target, is_relative, join, node_modules_paths};
use super::super::values::{
    array, as_text, call_method, elements, get, get_text, keys, path_text, set, string_argument, text, texts,
};
use super::super::{builtin_name, state};
use super::{class, directory_of, parent_of};

/// A chain of parents longer than this is a cycle that a script made.
const LONGEST_REQUIRE_STACK: usize = 1000;

/// `Module._resolveFilename(request, parent, isMain, options)`.
pub(super) fn resolve_filename(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let given = string_argument(arguments, 0, "request", context)?;
    let [parent, is_main, options] = [1, 2, 3].map(|index| arguments.get_or_undefined(index));
    let request = given.to_std_string_lossy();
    let modules = state(context);
    if builtin_name(&request).is_some() || modules.host.has(&request) {
        return Ok(given.into());
    }
    let paths = lookup_paths(&request, parent, options, context)?;

    let is_bare = !is_relative(&request) && !Path::new(&request).is_absolute();
    if is_bare && let Some(filename) = place_in_package(parent, context)? {
        let filename = join(&context.process().cwd(), filename);
        let target = modules.resolver.find_in_own_package(&request, &filename);
        modules.resolver.warnings.emit(context)?;
        match target.map_err(|failure| failure.throw(context))? {
            Some(Target::File(file)) => return Ok(path_text(&file)),
            Some(Target::Builtin(name)) => return Ok(text(&name)),
            None => {}
        }
    }
    let found = call_method(&class(context)?, "_findPath", &[given.into(), paths, is_main.clone()], context)?;
    if found.is_string() { Ok(found) } else { Err(not_found(&request, parent, context)?) }
}

/// The file from which `parent` refers to its own package. Preloads and the REPL are in the working directory.
fn place_in_package(parent: &JsValue, context: &mut Context) -> JsResult<Option<String>> {
    match get_text(parent, "filename", context)? {
        None => Ok(get_text(parent, "id", context)?
            .filter(|id| matches!(id.as_str(), "internal/preload" | "<repl>"))
            .map(|_| "-".to_owned())),
        filename => Ok(filename),
    }
}

fn lookup_paths(
    request: &str,
    parent: &JsValue,
    options: &JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let class = class(context)?;
    let given = get(options, "paths", context)?;
    if given.is_undefined() {
        return call_method(&class, "_resolveLookupPaths", &[text(request), parent.clone()], context);
    }
    if !given.as_object().is_some_and(|list| list.is_array()) {
        return Err(invalid_arg_value("options.paths", &given, "is invalid", context));
    }
    let starts = elements(&given, context)?;
    for index in 0..starts.len() {
        string_argument(&starts, index, &format!("paths[{index}]"), context)?;
    }
    if is_relative(request) {
        return Ok(given);
    }
    let mut paths = Vec::new();
    for start in starts {
        let own = elements(&call_method(&class, "_nodeModulePaths", &[start], context)?, context)?;
        paths.extend(own.into_iter().chain(state(context).commonjs.global_paths.borrow().iter().cloned()));
    }
    Ok(array(paths, context))
}

fn not_found(request: &str, parent: &JsValue, context: &mut Context) -> JsResult<JsError> {
    let mut stack = Vec::new();
    let mut module = parent.clone();
    while module.is_object() && stack.len() < LONGEST_REQUIRE_STACK {
        stack.push(
            get_text(&module, "filename", context)?.or(get_text(&module, "id", context)?).unwrap_or_default(),
        );
        module = parent_of(&module, context)?;
    }
    let mut message = format!("Cannot find module '{request}'");
    if !stack.is_empty() {
        message = format!("{message}\nRequire stack:\n- {}", stack.join("\n- "));
    }
    let error = JsError::from(JsNativeError::error().with_message(message)).into_opaque(context)?;
    set(&error, "code", text("MODULE_NOT_FOUND"), context)?;
    set(&error, "requireStack", array(stack.iter().map(|name| text(name)), context), context)?;
    Ok(JsError::from_opaque(error))
}

/// `Module._findPath(request, paths, isMain)`: a file's name, or `false`.
pub(super) fn find_path(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let request = string_argument(arguments, 0, "request", context)?.to_std_string_lossy();
    let cwd = context.process().cwd();
    let directories: Vec<PathBuf> = if Path::new(&request).is_absolute() {
        vec![cwd]
    } else {
        texts(arguments.get_or_undefined(1), context)?.iter().map(|path| join(&cwd, path)).collect()
    };
    let extensions = keys(&get(&class(context)?, "_extensions", context)?, context)?;
    let extensions: Vec<String> = extensions.iter().map(JsString::to_std_string_lossy).collect();
    let found = state(context).resolver.find(&request, &directories, &extensions);
    state(context).resolver.warnings.emit(context)?;
    let Some(found) = found.map_err(|failure| failure.throw(context))? else { return Ok(false.into()) };
    let is_main = arguments.get_or_undefined(2).to_boolean();
    if is_main
        && state(context).resolver.preserves_symlinks() != context.options().modules.preserve_symlinks_main
    {
        let named = Path::new(&request);
        let file = if state(context).resolver.preserves_symlinks() {
            found.canonicalize().ok()
        } else {
            named.is_file().then(|| named.to_owned())
        };
        return Ok(path_text(&file.unwrap_or(found)));
    }
    Ok(path_text(&found))
}

/// `Module._resolveLookupPaths(request, parent)`: the directories to search, or `null` for a builtin.
pub(super) fn resolve_lookup_paths(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let request = string_argument(arguments, 0, "request", context)?.to_std_string_lossy();
    let parent = arguments.get_or_undefined(1);
    if builtin_name(&request).is_some() {
        return Ok(JsValue::null());
    }
    if is_relative(&request) {
        let filename = get_text(parent, "filename", context)?.unwrap_or_default();
        return Ok(array([path_text(directory_of(&filename))], context));
    }
    let mut paths = elements(&get(parent, "paths", context)?, context)?;
    paths.extend(state(context).commonjs.global_paths.borrow().iter().cloned());
    Ok(array(paths, context))
}

/// `Module._nodeModulePaths(directory)`.
pub(super) fn node_module_paths(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let directory = string_argument(arguments, 0, "from", context)?.to_std_string_lossy();
    let directory = join(&context.process().cwd(), directory);
    Ok(array(node_modules_paths(&directory).map(|path| path_text(&path)), context))
}

/// `Module._initPaths()`, which reads `NODE_PATH` and `HOME`.
pub(super) fn init_paths(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let listed = context.process().env.get("NODE_PATH").unwrap_or_default();
    let listed = std::env::split_paths(&listed).filter(|path| !path.as_os_str().is_empty());
    let home = context.process().env.get("HOME").map(PathBuf::from);
    let in_home =
        home.iter().flat_map(|home| [".node_modules", ".node_libraries"].map(|name| home.join(name)));
    let installed = std::env::current_exe().ok().map(|program| join(&program, "../../lib/node"));
    let paths: Vec<JsValue> = listed.chain(in_home).chain(installed).map(|path| path_text(&path)).collect();
    set(&class(context)?, "globalPaths", array(paths.clone(), context), context)?;
    state(context).commonjs.global_paths.replace(paths);
    Ok(JsValue::undefined())
}

/// `Module._stat(path)`: 0 for a file, 1 for a directory, or a negated `errno`.
pub(super) fn stat(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let path = join(&context.process().cwd(), as_text(arguments.get_or_undefined(0)).unwrap_or_default());
    permission::require(Access::Read(&path), context)?;
    Ok(match state(context).resolver.files.holds_folder(&path) {
        Ok(is_folder) => i32::from(is_folder),
        Err(error) => Errno::from_io_error(&error).unwrap_or(Errno::NOENT).negative(),
    }
    .into())
}
