//! Loads Coil's own JavaScript, and the bindings that it imports. Each file is compiled on first use.

mod names;

use std::cell::RefCell;

use boa_engine::host::ModuleStatus;
use boa_engine::host::{Origin, compile_module};
use boa_engine::module::{Referrer, SyntheticModuleInitializer};
use boa_engine::{JsNativeError, Module};
use rustc_hash::FxHashMap;

use crate::door::{load_module_graph, rejections::take_outcome};
use crate::native::{
    CodedError, Context, ContextExt, Define, Exports, IntoError, JsObject, JsResult, JsString, JsValue,
};
use crate::realm::in_realm;
pub use names::{PREFIX_ONLY_MODULES, PUBLIC_MODULES};

/// What stack traces show in front of a file's path from `lib/`. Tools hide frames that start so.
pub const PATH_PREFIX: &str = "node:internal/";

/// What starts so has a realm of its own, so that a script which patches builtins cannot break the inspector.
const SECLUDED: [&str; 7] = [
    "native:coverage",
    "inspector/coverage.js",
    "inspector/protocol/",
    "inspector/errors.js",
    "inspector/heap-profiler.js",
    "inspector/profiler.js",
    "native:protocol",
];

#[derive(Default)]
struct Loaded {
    /// By file, or by `native:` specifier.
    modules: RefCell<FxHashMap<String, Module>>,
    namespaces: RefCell<FxHashMap<String, JsObject>>,
    /// The main realm. A file belongs to it even if code in a `vm` context is the first to need that file.
    realm: std::cell::OnceCell<boa_engine::realm::Realm>,
    secluded_realm: std::cell::OnceCell<boa_engine::realm::Realm>,
}

/// The realm of the program's own scripts, once a builtin file has been loaded.
pub fn main_realm(context: &Context) -> Option<boa_engine::realm::Realm> {
    context.get_data::<std::rc::Rc<Loaded>>()?.realm.get().cloned()
}

/// Whether `node:<name>` is a module of Node's.
pub fn is_public(name: &str) -> bool {
    PUBLIC_MODULES.contains(&name) || PREFIX_ONLY_MODULES.contains(&name)
}

/// The exports of `node:<name>`, for a script. The host may have left the module out.
pub fn require(name: &str, context: &mut Context) -> JsResult<JsValue> {
    let family = name.split('/').next().unwrap_or(name);
    let is_offered =
        context.settings().modules.as_ref().is_none_or(|names| names.iter().any(|it| it == family));
    if !is_public(name) || !is_offered {
        let message = format!("No such built-in module: node:{name}");
        return Err(CodedError::new("ERR_UNKNOWN_BUILTIN_MODULE", message).into_error(context));
    }
    require_internally(name, context)
}

/// The exports of `node:<name>`, for Coil's own use.
pub fn require_internally(name: &str, context: &mut Context) -> JsResult<JsValue> {
    export(&format!("{name}/index.js"), "default", context)
}

/// Evaluates a file of `runtime-js/lib`, or a `native:` binding, once, and returns its namespace.
pub fn load(file: &str, context: &mut Context) -> JsResult<JsObject> {
    let loaded = context.state::<Loaded>();
    if let Some(namespace) = loaded.namespaces.borrow().get(file) {
        return Ok(namespace.clone());
    }
    let module = crate::diagnostics::while_loading(context, |context| {
        // Node's builtins are not ES modules, so loading one makes no promise.
        context.without_promise_hook(|context| {
            let module = module(file, context)?;
            evaluate_now(&module, context).map(|()| module)
        })
    });
    // A module keeps its error, and the cause may pass, as a full stack does. So the next use starts afresh.
    let module = module.inspect_err(|_| {
        loaded.modules.borrow_mut().retain(|_, module| !matches!(module.status(), ModuleStatus::Errored(_)));
    })?;
    let namespace = module.namespace(context);
    loaded.namespaces.borrow_mut().insert(file.into(), namespace.clone());
    Ok(namespace)
}

/// Whether anything has needed `file` yet.
pub fn is_loaded(file: &str, context: &mut Context) -> bool {
    context.state::<Loaded>().modules.borrow().contains_key(file)
}

/// The export `name` of a file of `runtime-js/lib`.
pub fn export(file: &str, name: &str, context: &mut Context) -> JsResult<JsValue> {
    load(file, context)?.get(JsString::from(name), context)
}

/// Calls the export `name` of a file of `runtime-js/lib`.
pub fn call_export(file: &str, name: &str, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    export(file, name, context)?.to_object(context)?.call(&JsValue::undefined(), args, context)
}

/// Loads, links and evaluates a graph that has no top-level `await`, running no microtask.
pub fn evaluate_now(module: &Module, context: &mut Context) -> JsResult<()> {
    take_outcome(&load_module_graph(module, context)?, context).transpose()?;
    module.link(context)?;
    take_outcome(&module.evaluate(context)?, context).transpose()?;
    Ok(())
}

/// Resolves an import that one of our own files makes. `None` for any other referrer.
pub fn import_internal(
    referrer: &Referrer,
    specifier: &str,
    context: &mut Context,
) -> Option<JsResult<Module>> {
    let Referrer::Module(importer) = referrer else { return None };
    let importer_file = importer.path()?.to_str()?.strip_prefix(PATH_PREFIX)?;
    // A script can give its own module any path, so the path alone proves nothing.
    context.state::<Loaded>().modules.borrow().get(importer_file).filter(|module| *module == importer)?;
    if specifier.starts_with("native:") {
        return Some(module(specifier, context));
    }
    let mut file: Vec<&str> = importer_file.split('/').collect();
    file.pop();
    for step in specifier.split('/') {
        match step {
            "." => {}
            ".." => _ = file.pop(),
            name => file.push(name),
        }
    }
    Some(module(&file.join("/"), context))
}

fn module(id: &str, context: &mut Context) -> JsResult<Module> {
    let loaded = context.state::<Loaded>();
    let mut realm = loaded.realm.get_or_init(|| context.realm().clone()).clone();
    if SECLUDED.iter().any(|start| id.starts_with(start)) {
        let secluded = loaded.secluded_realm.get().cloned().map_or_else(|| context.create_realm(), Ok)?;
        realm = loaded.secluded_realm.get_or_init(|| secluded).clone();
    }
    in_realm(Some(realm), context, |context| module_in_current_realm(id, context))
}

fn module_in_current_realm(id: &str, context: &mut Context) -> JsResult<Module> {
    let loaded = context.state::<Loaded>();
    if let Some(module) = loaded.modules.borrow().get(id) {
        return Ok(module.clone());
    }
    let missing = || JsNativeError::error().with_message(format!("Coil has no builtin file {id}"));
    let module = match id.strip_prefix("native:") {
        Some(name) => binding_module((context.core().hooks.find_native)(name).ok_or_else(missing)?, context)?,
        None => {
            let (text, path) =
                (coil_runtime_js::source(id).ok_or_else(missing)?, format!("{PATH_PREFIX}{id}"));
            compile_module(&*text, &Origin::of_file(path), context)?
        }
    };
    loaded.modules.borrow_mut().insert(id.into(), module.clone());
    Ok(module)
}

fn binding_module(define: Define, context: &mut Context) -> JsResult<Module> {
    let mut exports = Exports::new(context);
    define(&mut exports)?;
    let values = exports.values;
    let names: Vec<JsString> = values.iter().map(|(name, _)| name.clone()).collect();
    let initializer = SyntheticModuleInitializer::new(
        |module, values, _| {
            values.iter().try_for_each(|(name, value)| module.set_export(name, value.clone()))
        },
        values,
    );
    Ok(Module::synthetic(&names, initializer, None, None, context))
}
