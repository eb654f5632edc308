//! CommonJS: the `Module` class and `require`.
//!
//! Tools replace `Module._load`, `Module._resolveFilename`, `require.extensions` and the rest. So each
//! step is a method of the class, and reaches the next step through whatever property is there now.

mod evaluate;
mod load;
mod lookup;
mod require;

use std::cell::{Cell, RefCell};
use std::path::Path;

use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use coil_core::library::call_export;
use coil_core::native::ContextExt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::compile::WRAPPER;
use super::hooks::Loaded;
use super::values::{
    array, as_text, call_method, define, define_hidden, elements, function, get, get_text, path_text, set,
    text,
};
use super::{entry, state};
pub(super) use load::{Resolution, ask_filename, cached_exports, load_for_import};
pub(super) use require::make_require;

type Method = (&'static str, usize, NativeFunctionPointer);

const STATIC_METHODS: [Method; 10] = [
    ("_findPath", 3, lookup::find_path),
    ("_initPaths", 0, lookup::init_paths),
    ("_load", 3, load::load),
    ("_nodeModulePaths", 1, lookup::node_module_paths),
    ("_preloadModules", 1, preload_modules),
    ("_resolveFilename", 4, lookup::resolve_filename),
    ("_resolveLookupPaths", 2, lookup::resolve_lookup_paths),
    ("_stat", 1, lookup::stat),
    ("runMain", 0, entry::run_main_method),
    ("wrap", 1, evaluate::wrap),
];

const METHODS: [Method; 3] = [
    ("load", 1, load::load_file),
    ("require", 1, require::require_method),
    ("_compile", 3, evaluate::compile),
];

const EXTENSIONS: [Method; 3] = [
    (".js", 2, evaluate::script_file),
    (".json", 2, evaluate::json_file),
    (".node", 2, evaluate::addon_file),
];

#[derive(Default)]
pub(super) struct CommonJs {
    class: RefCell<Option<JsObject>>,
    /// `Module.wrap` as it was made, to tell whether a tool has replaced it.
    own_wrap: RefCell<JsValue>,
    /// `require.main`.
    pub(crate) main: RefCell<JsValue>,
    is_preloading: Cell<bool>,
    /// Where bare names are looked up after every `node_modules`.
    global_paths: RefCell<Vec<JsValue>>,
    /// The file that a request from a directory led to, for as long as that file stays in `require.cache`.
    shortcuts: RefCell<FxHashMap<(JsString, JsString), JsString>>,
    /// The modules that are running, outermost first.
    running: RefCell<Vec<Running>>,
    /// The files whose `require` goes through the hooks of `module.register`.
    importers: RefCell<FxHashSet<JsString>>,
    /// The files that an `import` waits for, and what each exported when it ended, if `require` ran it first.
    pub(crate) awaited: RefCell<FxHashMap<String, Option<JsValue>>>,
}

struct Running {
    module: JsValue,
    filename: JsString,
    /// For the handler in `require.extensions`, which is given only the file's name.
    prepared: Option<Prepared>,
    is_es_module: bool,
    /// The exports that a cycle was given, while they warn of missing properties.
    unfinished_exports: Option<JsValue>,
}

/// What hooks have already said about a module.
enum Prepared {
    Resolved(Resolution),
    Loaded(Loaded),
}

impl CommonJs {
    /// Whether the file is running as CommonJS.
    pub(crate) fn is_running(&self, filename: &str) -> bool {
        self.running.borrow().iter().any(|it| !it.is_es_module && it.filename == filename)
    }

    fn with_running<T>(&self, module: &JsValue, act: impl FnOnce(&mut Running) -> T) -> Option<T> {
        self.running.borrow_mut().iter_mut().rev().find(|it| it.module == *module).map(act)
    }
}

/// `module.parent`, without its deprecation warning.
fn parent_of(module: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    if context.options().errors.pending_deprecation {
        return call_export("module/warnings.js", "parentOf", std::slice::from_ref(module), context);
    }
    get(module, "parent", context)
}

/// The file of the module that first required `module`.
pub(super) fn requirer_of(module: &JsValue, context: &mut Context) -> JsResult<Option<String>> {
    get_text(&parent_of(module, context)?, "filename", context)
}

/// The files that the cached module `filename` has required.
pub(super) fn required_by(filename: &str, context: &mut Context) -> JsResult<Vec<String>> {
    let module = load::cache(context)?.get(JsString::from(filename), context)?;
    let children = children_of(&module, context)?.map(|(_, children)| children).unwrap_or_default();
    children.iter().filter_map(|child| get_text(child, "filename", context).transpose()).collect()
}

/// Makes the next `require` of `filename` load it again.
pub(super) fn forget(filename: &str, context: &mut Context) -> JsResult<()> {
    load::cache(context)?.delete_property_or_throw(JsString::from(filename), context).map(drop)
}

/// The `Module` class.
pub fn class(context: &mut Context) -> JsResult<JsValue> {
    let modules = state(context);
    if let Some(class) = modules.commonjs.class.borrow().clone() {
        return Ok(class.into());
    }
    let class: JsObject = FunctionObjectBuilder::new(context.realm(), NativeFunction::from_fn_ptr(construct))
        .name(js_string!("Module"))
        .constructor(true)
        .build()
        .into();
    let prototype = JsObject::with_object_proto(context.intrinsics());
    let extensions = JsObject::with_null_proto();
    for (owner, methods) in
        [(&class, &STATIC_METHODS[..]), (&prototype, &METHODS), (&extensions, &EXTENSIONS)]
    {
        for &(name, length, body) in methods {
            let shown_name = if name.starts_with('.') { "" } else { name };
            define(owner, name, function(shown_name, length, NativeFunction::from_fn_ptr(body), context));
        }
    }
    let is_preloading =
        NativeFunction::from_fn_ptr(|_, _, context| Ok(state(context).commonjs.is_preloading.get().into()));
    let getter = function("isPreloading", 0, is_preloading, context);
    prototype.insert_property(
        js_string!("isPreloading"),
        PropertyDescriptor::builder()
            .get(getter)
            .enumerable(false)
            .configurable(false)
            .complete_with_defaults(),
    );
    define_hidden(&prototype, "constructor", class.clone());
    define_hidden(&class, "prototype", prototype);
    define_hidden(&class, "wrapper", array(WRAPPER.map(text), context));
    define(&class, "_cache", JsObject::with_null_proto());
    define(&class, "_pathCache", JsObject::with_null_proto());
    define(&class, "_extensions", extensions);

    modules.commonjs.class.replace(Some(class.clone()));
    let class = JsValue::from(class);
    modules.commonjs.own_wrap.replace(get(&class, "wrap", context)?);
    lookup::init_paths(&class, &[], context)?;
    Ok(class)
}

/// `new Module(id, parent)`, or `Module.call(this, id, parent)`.
fn construct(receiver: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let module = match receiver.as_object() {
        Some(instance) if !instance.is_constructor() => instance,
        _ => instance_of(receiver, context)?,
    };
    let id = as_text(arguments.get_or_undefined(0)).unwrap_or_default();
    initialise(&module, &id, arguments.get_or_undefined(1), context)?;
    Ok(module.into())
}

fn instance_of(class: &JsValue, context: &mut Context) -> JsResult<JsObject> {
    let module = JsObject::with_object_proto(context.intrinsics());
    module.set_prototype(get(class, "prototype", context)?.as_object());
    Ok(module)
}

fn initialise(module: &JsObject, id: &str, parent: &JsValue, context: &mut Context) -> JsResult<()> {
    define(module, "id", text(id));
    define(module, "path", path_text(directory_of(id)));
    define(module, "exports", JsObject::with_object_proto(context.intrinsics()));
    define(module, "filename", JsValue::null());
    define(module, "loaded", false);
    define(module, "children", array([], context));
    define_hidden(module, "parent", parent.clone());
    if context.options().errors.pending_deprecation {
        call_export("module/warnings.js", "deprecateParent", &[module.clone().into()], context)?;
    }
    if let Some((children, siblings)) = children_of(parent, context)? {
        children.set(siblings.len(), module.clone(), false, context)?;
    }
    Ok(())
}

fn new_module(id: &str, parent: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let module = instance_of(&class(context)?, context)?;
    initialise(&module, id, parent, context)?;
    Ok(module.into())
}

/// A module that stands at `filename` without being loaded from it, as the parent of other modules.
pub(super) fn module_at(id: &str, filename: &Path, context: &mut Context) -> JsResult<JsValue> {
    let module = new_module(id, &JsValue::undefined(), context)?;
    place(&module, &filename.to_string_lossy(), context)?;
    Ok(module)
}

/// Sets the properties from which a module's own requests are resolved.
fn place(module: &JsValue, filename: &str, context: &mut Context) -> JsResult<()> {
    set(module, "filename", text(filename), context)?;
    let paths =
        call_method(&class(context)?, "_nodeModulePaths", &[path_text(directory_of(filename))], context)?;
    set(module, "paths", paths, context)
}

fn children_of(parent: &JsValue, context: &mut Context) -> JsResult<Option<(JsObject, Vec<JsValue>)>> {
    let children = get(parent, "children", context)?;
    let Some(list) = children.as_object() else { return Ok(None) };
    Ok(Some((list, elements(&children, context)?)))
}

fn directory_of(filename: &str) -> &Path {
    let path = Path::new(filename);
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ if path.has_root() => path,
        _ => Path::new("."),
    }
}

/// `Module._preloadModules(requests)`, which is what `--require` does.
fn preload_modules(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let requests = elements(arguments.get_or_undefined(0), context)?;
    let parent = new_module("internal/preload", &JsValue::null(), context)?;
    let paths = call_method(&class(context)?, "_nodeModulePaths", &[text(".")], context)?;
    set(&parent, "paths", paths, context)?;
    let modules = state(context);
    modules.commonjs.is_preloading.set(true);
    let outcome = requests
        .into_iter()
        .try_for_each(|request| call_method(&parent, "require", &[request], context).map(drop));
    modules.commonjs.is_preloading.set(false);
    outcome.map(|()| JsValue::undefined())
}
