//! `Module._load` and `Module.prototype.load`: the cache, and the life of a module.

use std::path::Path;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};
use coil_core::library::call_export;
use coil_core::{library, process};

use super::super::failure::Failure;
use super::super::format::Format;
use super::super::hooks::{self, Loaded, Provider};
use super::super::host::HostModule;
use super::super::values::{call_method, get, set, string_argument, text};
use super::super::{builtin_name, esm, state};
use super::{Prepared, Running, children_of, class, evaluate, new_module, place, requirer_of};

pub(crate) struct Resolution {
    pub filename: JsString,
    /// The URL that the resolve hooks gave, which may have a query.
    pub url: Option<String>,
    /// Their hint to the load hooks, which may be any word.
    pub format: Option<String>,
}

impl Resolution {
    pub(super) fn plain(filename: JsString) -> Self {
        Self { filename, url: None, format: None }
    }
}

/// The `import` that stands for `request`, if the hooks of `module.register` serve the `require` of `parent`.
pub(super) fn as_import(
    request: &JsString,
    parent: &JsValue,
    options: &JsValue,
    context: &mut Context,
) -> JsResult<Option<esm::Request>> {
    let modules = state(context);
    if modules.commonjs.importers.borrow().is_empty() {
        return Ok(None);
    }
    let importer = get(parent, "filename", context)?.as_string();
    let Some(importer) = importer.filter(|name| modules.commonjs.importers.borrow().contains(name)) else {
        return Ok(None);
    };
    let filename = ask_filename(request, parent, false, options, context)?;
    Ok(esm::Request::for_require(&filename.to_std_string_lossy(), &importer.to_std_string_lossy(), context))
}

/// What `request` stands for in `parent`, after any hooks.
pub(super) fn resolve(
    request: &JsString,
    parent: &JsValue,
    is_main: bool,
    options: &JsValue,
    context: &mut Context,
) -> JsResult<Resolution> {
    if state(context).hooks.apply_to_require() {
        return hooks::resolve_require(request, parent, is_main, options, context);
    }
    ask_filename(request, parent, is_main, options, context).map(Resolution::plain)
}

/// Calls `Module._resolveFilename`, which a script may have replaced.
pub(crate) fn ask_filename(
    request: &JsString,
    parent: &JsValue,
    is_main: bool,
    options: &JsValue,
    context: &mut Context,
) -> JsResult<JsString> {
    let arguments = [request.clone().into(), parent.clone(), is_main.into(), options.clone()];
    call_method(&class(context)?, "_resolveFilename", &arguments, context)?.to_string(context)
}

/// `Module._load(request, parent, isMain)`.
pub(super) fn load(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let request = string_argument(arguments, 0, "request", context)?;
    let parent = arguments.get_or_undefined(1);
    let is_main = arguments.get_or_undefined(2).to_boolean();
    let modules = state(context);
    let has_hooks = modules.hooks.apply_to_require();
    // The prefix bypasses `require.cache`, so it always gives the real builtin.
    if !has_hooks && request.as_str().starts_with(boa_engine::js_str!("node:")) {
        return require_builtin(&request.to_std_string_lossy(), context);
    }

    let route = get(parent, "path", context)?.as_string().map(|directory| (directory, request.clone()));
    let shortcut = route.as_ref().and_then(|route| modules.commonjs.shortcuts.borrow().get(route).cloned());
    if let Some(filename) = shortcut
        && let Some(exports) = cached_exports(&filename, parent, context)?
    {
        return Ok(exports);
    }
    let resolution = resolve(&request, parent, is_main, &JsValue::undefined(), context)?;
    modules.commonjs.shortcuts.borrow_mut().extend(route.map(|route| (route, resolution.filename.clone())));
    if let Some(exports) = cached_exports(&resolution.filename, parent, context)? {
        return Ok(exports);
    }

    let filename = resolution.filename.to_std_string_lossy();
    let is_builtin = builtin_name(&filename).is_some() || filename.starts_with("node:");
    let prepared = match modules.host.get(&filename) {
        Some(HostModule::Exports(exports)) => return Ok(exports),
        Some(HostModule::Builtin(file)) => return coil_core::library::export(file, "default", context),
        Some(HostModule::Source(source)) => {
            Some(Prepared::Loaded(Loaded::text(Format::JavaScript, source.to_string())))
        }
        None if has_hooks && Path::new(&filename).is_absolute() => Some(Prepared::Resolved(resolution)),
        None if has_hooks => {
            let loaded = hooks::load_require(&resolution, is_builtin.then_some(Format::Builtin), context)?;
            (loaded.format != Format::Builtin).then_some(Prepared::Loaded(loaded))
        }
        None => None,
    };
    if prepared.is_none() && is_builtin {
        return require_builtin(&filename, context);
    }
    instantiate(&filename, parent, is_main, prepared, context)
}

/// Loads a module that `import` has resolved. `supplied` is its source, if that is not the file's.
pub(crate) fn load_for_import(
    filename: &str,
    is_main: bool,
    supplied: Option<Loaded>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let parent = if is_main { JsValue::null() } else { JsValue::undefined() };
    if supplied.is_none() && !state(context).hooks.apply_to_require() {
        return call_method(&class(context)?, "_load", &[text(filename), parent, is_main.into()], context);
    }
    if supplied.as_ref().is_some_and(|loaded| loaded.provider == Provider::AsyncHook) {
        state(context).commonjs.importers.borrow_mut().insert(filename.into());
    }
    match cached_exports(&filename.into(), &parent, context)? {
        Some(exports) => Ok(exports),
        None => instantiate(filename, &parent, is_main, supplied.map(Prepared::Loaded), context),
    }
}

fn require_builtin(specifier: &str, context: &mut Context) -> JsResult<JsValue> {
    let name = builtin_name(specifier).ok_or_else(|| Failure::unknown_builtin(specifier).throw(context))?;
    library::require(name, context)
}

pub(super) fn cache(context: &mut Context) -> JsResult<JsObject> {
    get(&class(context)?, "_cache", context)?.to_object(context)
}

pub(crate) fn cached_exports(
    filename: &JsString,
    parent: &JsValue,
    context: &mut Context,
) -> JsResult<Option<JsValue>> {
    let module = cache(context)?.get(filename.clone(), context)?;
    if module.is_null_or_undefined() {
        return Ok(None);
    }
    if let Some((children, known)) = children_of(parent, context)?
        && !known.contains(&module)
    {
        children.set(known.len(), module.clone(), false, context)?;
    }
    let exports = get(&module, "exports", context)?;
    let modules = state(context);
    match modules.commonjs.with_running(&module, |it| (it.is_es_module, it.unfinished_exports.is_some())) {
        Some((true, _)) => {
            let from = requirer_of(&module, context)?;
            return Err(
                esm::required_in_cycle(&filename.to_std_string_lossy(), from.as_deref()).throw(context)
            );
        }
        Some((false, false)) => {
            modules.commonjs.with_running(&module, |it| it.unfinished_exports = Some(exports.clone()));
            call_export("module/cycles.js", "warnOfMissing", std::slice::from_ref(&exports), context)?;
        }
        _ => {}
    }
    Ok(Some(exports))
}

/// Makes the module and runs it. One that throws is forgotten, so that the next `require` tries again.
fn instantiate(
    filename: &str,
    parent: &JsValue,
    is_main: bool,
    prepared: Option<Prepared>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let module = new_module(filename, parent, context)?;
    if is_main {
        set(&module, "id", text("."), context)?;
        state(context).commonjs.main.replace(module.clone());
        set(&process::object(context).into(), "mainModule", module.clone(), context)?;
    }
    cache(context)?.set(JsString::from(filename), module.clone(), false, context)?;
    let outcome = run(&module, filename, prepared, context);
    if outcome.is_err() {
        cache(context)?.delete_property_or_throw(JsString::from(filename), context)?;
        if let Some((children, known)) = children_of(parent, context)?
            && let Some(index) = known.iter().position(|child| *child == module)
        {
            call_method(&children.into(), "splice", &[index.into(), 1.into()], context)?;
        }
    }
    outcome?;
    let exports = get(&module, "exports", context)?;
    if let Some(snapshot) = state(context).commonjs.awaited.borrow_mut().get_mut(filename) {
        *snapshot = Some(exports.clone());
    }
    Ok(exports)
}

fn run(module: &JsValue, filename: &str, prepared: Option<Prepared>, context: &mut Context) -> JsResult<()> {
    // As on Node, `require.extensions` still sees a file that a synchronous hook has loaded.
    let (direct, prepared) = match prepared {
        Some(Prepared::Loaded(it)) if it.provider != Provider::Hook || !Path::new(filename).is_absolute() => {
            (Some(it), None)
        }
        other => (None, other),
    };
    let modules = state(context);
    modules.commonjs.running.borrow_mut().push(Running {
        module: module.clone(),
        filename: filename.into(),
        prepared,
        is_es_module: false,
        unfinished_exports: None,
    });
    let outcome = match direct {
        Some(loaded) => run_supplied(module, filename, &loaded, context),
        None => call_method(module, "load", &[text(filename)], context).map(drop),
    };
    let ended = modules.commonjs.running.borrow_mut().pop();
    outcome?;
    match ended.and_then(|it| it.unfinished_exports) {
        Some(exports) => call_export("module/cycles.js", "stopWarning", &[exports], context).map(drop),
        None => Ok(()),
    }
}

fn run_supplied(module: &JsValue, filename: &str, loaded: &Loaded, context: &mut Context) -> JsResult<()> {
    place(module, filename, context)?;
    evaluate::run_source(module, filename, loaded.format, &loaded.source, context)?;
    set(module, "loaded", true, context)
}

/// `Module.prototype.load(filename)`.
pub(super) fn load_file(module: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let filename = string_argument(arguments, 0, "filename", context)?.to_std_string_lossy();
    place(module, &filename, context)?;
    let handlers = get(&class(context)?, "_extensions", context)?;
    let name = Path::new(&filename).file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let mut chosen = ".js";
    // The longest registered extension wins. The dot of a hidden file starts none.
    for extension in name.match_indices('.').filter(|&(index, _)| index > 0).map(|(index, _)| &name[index..])
    {
        if get(&handlers, extension, context)?.to_boolean() {
            chosen = extension;
            break;
        }
    }
    call_method(&handlers, chosen, &[module.clone(), text(&filename)], context)?;
    set(module, "loaded", true, context)?;
    Ok(JsValue::undefined())
}
