//! ES modules: the registry, and the engine's loader.
//!
//! A module's "path" in the engine is its URL, which is how stack traces and `import.meta` come by it.

mod awaits;
mod explain;
mod export_names;
mod facade;
mod fetch;
mod graph;
mod meta;
mod patterns;
mod required;
pub mod vm_modules;
mod wasm;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::host::{ModuleStatus, ParseError};
use boa_engine::job::Progress;
use boa_engine::module::{ModuleLoader, ModuleRequest, Referrer};
use boa_engine::{Context, JsObject, JsResult, JsValue, Module};
use coil_core::door::settled;
use coil_core::native::ContextExt;
use coil_core::realm::in_realm;
use coil_core::{library, plain_native_value};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::compile::{self, Code};
use super::failure::Failure;
use super::format::Format;
use super::hooks::{self, Loaded, Provider};
use super::resolve::{file_path, file_url};
use super::{source_maps, state, tracing, typescript};
pub(super) use awaits::describe_stalled;
pub use facade::sync_builtin_exports;
pub(super) use fetch::{fetch, fetch_bytes, format_of, resolve};
pub(super) use graph::{import, start};
pub(super) use required::{require, required_in_cycle, run_for_commonjs};

type Attributes = Vec<(String, String)>;

#[derive(Default)]
pub(super) struct EsModules {
    /// Every module so far, by URL and import attributes.
    registry: RefCell<FxHashMap<(Url, Attributes), Module>>,
    /// What each module has imported, so that it can be unloaded with those.
    imports: RefCell<FxHashMap<Url, FxHashSet<Module>>>,
    /// What each has imported that was forgotten since. A reload must reach what has taken its place.
    former_imports: RefCell<FxHashMap<Url, FxHashSet<Url>>>,
    /// The URL of the program's entry point.
    pub(crate) main: RefCell<Option<Url>>,
    /// The promises of the load hooks that are under way, so that they run once for each module.
    loading: RefCell<FxHashMap<(Url, Attributes), JsValue>>,
    /// The text of each module that has a top-level `await`, to show where that is.
    awaiting_sources: RefCell<FxHashMap<Url, String>>,
    facades: facade::Facades,
}

impl EsModules {
    /// For each module, the URLs of those that it has imported.
    pub(crate) fn import_graph(&self) -> FxHashMap<Url, Vec<Url>> {
        let registry = self.registry.borrow();
        let urls: FxHashMap<&Module, &Url> =
            registry.iter().map(|((url, _), module)| (module, url)).collect();
        let urls_of = |modules: &FxHashSet<Module>| {
            modules.iter().filter_map(|module| urls.get(module).copied().cloned()).collect()
        };
        let mut graph: FxHashMap<Url, Vec<Url>> =
            self.imports.borrow().iter().map(|(url, modules)| (url.clone(), urls_of(modules))).collect();
        for (url, former) in &*self.former_imports.borrow() {
            graph.entry(url.clone()).or_default().extend(former.iter().cloned());
        }
        graph
    }

    /// Makes the next import of each of `urls` load it again.
    pub(crate) fn forget(&self, urls: &FxHashSet<Url>) {
        let forgotten: Vec<_> =
            self.registry.borrow_mut().extract_if(|(url, _), _| urls.contains(url)).collect();
        self.awaiting_sources.borrow_mut().retain(|url, _| !urls.contains(url));
        let mut imports = self.imports.borrow_mut();
        imports.retain(|url, _| !urls.contains(url));
        let mut former_imports = self.former_imports.borrow_mut();
        former_imports.retain(|url, _| !urls.contains(url));
        for ((url, _), module) in &forgotten {
            for (importer, imported) in &mut *imports {
                if imported.remove(module) {
                    former_imports.entry(importer.clone()).or_default().insert(url.clone());
                }
            }
            self.facades.forget(module);
        }
    }

    fn has(&self, url: &Url) -> bool {
        let registry = self.registry.borrow();
        [vec![], vec![("type".into(), "json".into())]]
            .into_iter()
            .any(|it| registry.contains_key(&(url.clone(), it)))
    }

    /// The module that is registered under `key`, unless a time limit has spoilt it.
    fn find(&self, key: &(Url, Attributes)) -> Option<Module> {
        let module = self.registry.borrow().get(key).cloned()?;
        if !was_stopped(&module) && !matches!(module.status(), ModuleStatus::Linked) {
            return Some(module);
        }
        self.forget_stopped();
        self.registry.borrow().get(key).cloned()
    }

    /// Forgets the modules that were stopped as they ran, and those that are linked to one and have yet to
    /// run. The engine would throw the stop again, at code that has passed no limit.
    fn forget_stopped(&self) {
        let urls_where = |test: fn(&Module) -> bool| -> FxHashSet<Url> {
            self.registry
                .borrow()
                .iter()
                .filter(|(_, it)| test(it))
                .map(|((url, _), _)| url.clone())
                .collect()
        };
        let mut spoilt = urls_where(was_stopped);
        if spoilt.is_empty() {
            return;
        }
        let (graph, mut linked) =
            (self.import_graph(), urls_where(|it| matches!(it.status(), ModuleStatus::Linked)));
        loop {
            let imports_spoilt =
                |url: &Url| graph.get(url).into_iter().flatten().any(|it| spoilt.contains(it));
            let found: Vec<_> = linked.extract_if(imports_spoilt).collect();
            if found.is_empty() {
                return self.forget(&spoilt);
            }
            spoilt.extend(found);
        }
    }
}

fn was_stopped(module: &Module) -> bool {
    matches!(module.status(), ModuleStatus::Errored(error) if error.is_termination())
}

#[derive(Clone)]
pub(super) struct Request {
    pub specifier: String,
    /// `None` stands for the working directory.
    pub(crate) parent: Option<Url>,
    pub(crate) attributes: Attributes,
    /// Whether it is for the program's entry point.
    pub(crate) is_main: bool,
}

plain_native_value!(Request);

impl Request {
    pub fn new(specifier: impl Into<String>, parent: Option<Url>) -> Self {
        Self { specifier: specifier.into(), parent, attributes: Vec::new(), is_main: false }
    }

    /// The request of `importer` for what `require` has resolved to `filename`. Addons have none.
    pub(crate) fn for_require(filename: &str, importer: &str, context: &mut Context) -> Option<Self> {
        let specifier = file_url(Path::new(filename)).map_or_else(|_| filename.to_owned(), String::from);
        let attributes =
            filename.ends_with(".json").then(|| ("type".into(), "json".into())).into_iter().collect();
        (!filename.ends_with(".node"))
            .then(|| Self { attributes, ..Self::new(specifier, url_of_name(importer, context)) })
    }

    fn from_engine(request: &ModuleRequest, referrer: Option<&Path>, context: &mut Context) -> Self {
        let attributes = request.attributes().iter();
        Self {
            specifier: request.specifier().to_std_string_lossy(),
            parent: referrer.and_then(|name| url_of_name(&name.to_string_lossy(), context)),
            attributes: attributes
                .map(|each| (each.key().to_std_string_lossy(), each.value().to_std_string_lossy()))
                .collect(),
            is_main: false,
        }
    }
}

pub(super) struct Resolved {
    pub url: Url,
    /// A resolve hook's hint to the load hooks, which may be any word.
    pub format: Option<String>,
    pub(crate) attributes: Attributes,
}

/// The URL of the code that was compiled under `name`, which is a URL or a path.
fn url_of_name(name: &str, context: &mut Context) -> Option<Url> {
    let hosted = state(context).host.url_of(name);
    hosted.or_else(|| Url::parse(name).ok()).or_else(|| file_url(&context.process().cwd().join(name)).ok())
}

/// Gives the engine the modules that `import` asks for.
pub struct Loader;

impl ModuleLoader for Loader {
    fn load_imported_module(
        self: Rc<Self>,
        referrer: Referrer,
        request: ModuleRequest,
        context: &mut Context,
    ) -> JsResult<Progress<Module>> {
        let specifier = request.specifier().to_std_string_lossy();
        if let Some(module) = library::import_internal(&referrer, &specifier, context) {
            return module.map(Progress::Ready);
        }
        if let Some(origin) = vm_modules::origin_of(&referrer, context)
            && let Some(importing) = vm_modules::import_through(&origin, &request, context)?
        {
            return Ok(importing);
        }
        if matches!(referrer, Referrer::Unknown) && state(context).realm == context.realm().clone() {
            let message = "A dynamic import callback was not specified.";
            return Err(Failure::type_error("ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING", message).throw(context));
        }
        if is_statement(&referrer) || request.is_source() {
            return load_for(referrer, request, true, context);
        }
        load_for(referrer, request, true, context)?.and_then(context, graph::explain_later)
    }

    fn init_import_meta(self: Rc<Self>, import_meta: &JsObject, module: &Module, context: &mut Context) {
        match module.host_data().as_object() {
            Some(_) if wasm::fill_import_meta(import_meta, module, context) => {}
            // The engine gives this hook no way to throw.
            Some(origin) => _ = vm_modules::fill_import_meta(&origin, import_meta, context),
            None => meta::fill(import_meta, module, context),
        }
    }
}

/// A module that is linked has had its statements served, so what it asks for now is an `import()`.
fn is_statement(referrer: &Referrer) -> bool {
    matches!(referrer, Referrer::Module(importer) if matches!(importer.status(), ModuleStatus::Unlinked))
}

/// As [`load`], for an `import` statement or an `import()` in `referrer`.
fn load_for(
    referrer: Referrer,
    asked: ModuleRequest,
    may_wait: bool,
    context: &mut Context,
) -> JsResult<Progress<Module>> {
    let modules = state(context);
    let request = Request::from_engine(&asked, referrer.path(), context);
    let statement_in = match &referrer {
        Referrer::Module(importer) if is_statement(&referrer) => Some(importer.clone()),
        _ => None,
    };
    let is_traced = may_wait
        && !asked.is_source()
        && statement_in.is_none()
        && tracing::is_heard("module.import", context)?;
    let traced = if is_traced { graph::import_traced(&request, context)? } else { JsValue::undefined() };
    settled(traced, context)?.and_then(context, move |_, context| {
        load(&request, may_wait, context)?.map(context, move |module, context| {
            if asked.is_source() {
                return wasm::source_of(&module, context);
            }
            let names = statement_in.and_then(|importer| importer.imported_names(&asked));
            let importer = request.parent.as_ref().map_or("<anonymous>", Url::as_str);
            facade::prepare(&module, names, &request, context)
                .map_err(|error| super::syntax_error::ensure_frame(error, importer, context))?;
            if let Some(parent) = request.parent {
                modules.esm.imports.borrow_mut().entry(parent).or_default().insert(module.clone());
            }
            Ok(module)
        })
    })
}

/// The module for `request`, parsed but not linked. It is ready at once unless it `may_wait` for hooks.
fn load(request: &Request, may_wait: bool, context: &mut Context) -> JsResult<Progress<Module>> {
    let modules = state(context);
    let has_hooks = modules.hooks.apply_to_import();
    let resolving = if has_hooks {
        let (started, request) = (hooks::resolve_import(request, may_wait, context)?, request.clone());
        settled(started, context)?
            .map(context, move |result, context| hooks::resolved(&result, &request, context))?
    } else {
        let conditions = modules.resolver.conditions("import");
        let url = resolve(&request.specifier, request.parent.as_ref(), &conditions, true, context)?;
        Progress::Ready(Resolved { url, format: None, attributes: request.attributes.clone() })
    };
    let is_main = request.is_main;
    resolving.and_then(context, move |resolved, context| {
        if is_main {
            modules.esm.main.replace(Some(resolved.url.clone()));
        }
        load_resolved(resolved, has_hooks, may_wait, context)
    })
}

/// What the load hooks give for `resolved`. Imports that overlap share one run of them.
fn load_through_hooks(
    resolved: Resolved,
    may_wait: bool,
    context: &mut Context,
) -> JsResult<Progress<Loaded>> {
    let (modules, key) = (state(context), (resolved.url.clone(), resolved.attributes.clone()));
    let is_open =
        |it: &JsValue| it.as_promise().is_some_and(|it| !matches!(it.state(), PromiseState::Rejected(_)));
    let shared = modules.esm.loading.borrow().get(&key).filter(|it| may_wait && is_open(it)).cloned();
    let started = shared.map_or_else(|| hooks::load_import(&resolved, may_wait, context), Ok)?;
    if started.is_promise() {
        modules.esm.loading.borrow_mut().insert(key.clone(), started.clone());
    }
    settled(started, context)?.map(context, move |result, context| {
        modules.esm.loading.borrow_mut().remove(&key);
        hooks::loaded(&result, &resolved.url, context)
    })
}

fn load_resolved(
    resolved: Resolved,
    has_hooks: bool,
    may_wait: bool,
    context: &mut Context,
) -> JsResult<Progress<Module>> {
    let modules = state(context);
    let key = (resolved.url.clone(), resolved.attributes.clone());
    if let Some(module) = modules.esm.find(&key) {
        return Ok(Progress::Ready(module));
    }
    let loading = if has_hooks {
        load_through_hooks(resolved, may_wait, context)?
    } else {
        Progress::Ready(fetch(&resolved, context)?)
    };
    loading.map(context, move |loaded, context| {
        // Another import of the same URL may have finished while this one waited.
        if let Some(module) = modules.esm.find(&key) {
            return Ok(module);
        }
        let module =
            in_realm(Some(modules.realm.clone()), context, |context| create(&key.0, loaded, context))?;
        Ok(modules.esm.registry.borrow_mut().entry(key).or_insert(module).clone())
    })
}

fn create(url: &Url, loaded: Loaded, context: &mut Context) -> JsResult<Module> {
    let path = (url.scheme() == "file")
        .then(|| file_path(url))
        .transpose()
        .map_err(|failure| failure.throw(context))?;
    let filename = path.as_ref().map_or_else(|| url.to_string(), |path| path.to_string_lossy().into_owned());
    match loaded.format {
        Format::Builtin => return facade::of_ready_exports(url, context),
        Format::Addon => return Ok(facade::of_commonjs(url, filename, Default::default(), None, context)),
        Format::Wasm => return wasm::create(url, &loaded.binary, context),
        Format::Json => {
            return facade::of_json(
                &filename,
                &loaded.source,
                url.query().is_none() && url.fragment().is_none(),
                context,
            );
        }
        _ => {}
    }
    let source = typescript::to_javascript(&loaded.source, &filename, loaded.format, context)?;
    let format = loaded.format.without_types();
    let names = (format != Format::Module).then(|| export_names::scan(&source)).flatten();
    if names.is_none() && format != Format::CommonJs {
        let code = Code { source: &source, name: &filename };
        let is_ambiguous = format == Format::JavaScript;
        let module = parse(
            code,
            url,
            |context| is_ambiguous.then(|| code.commonjs(context).err()).flatten(),
            context,
        )?;
        if is_ambiguous {
            explain::warn_of_typeless_package(url, context)?;
        }
        return Ok(module);
    }
    let is_supplied = loaded.provider != Provider::Default || path.is_none();
    // Types that the thread of hooks has only read are not a hook's own source.
    let provider = if loaded.format == format { loaded.provider } else { Provider::Default };
    let supplied = is_supplied.then(|| (source.into_owned(), provider));
    Ok(facade::of_commonjs(url, filename, names.unwrap_or_default(), supplied, context))
}

/// Parses the ES module at `url`. If that fails, `rival` gives the error from reading the text as CommonJS, if
/// it may be that.
fn parse(
    code: Code<'_>,
    url: &Url,
    rival: impl FnOnce(&mut Context) -> Option<ParseError>,
    context: &mut Context,
) -> JsResult<Module> {
    let as_module = Code { name: url.as_str(), ..code };
    source_maps::note(as_module, context);
    let module = as_module.module(context).map_err(|error| match rival(context) {
        Some(rival) if !compile::gets_further(&error, &rival) => code.throw(rival, context),
        _ => as_module.throw(error, context),
    })?;
    if module.has_top_level_await() {
        state(context).esm.awaiting_sources.borrow_mut().insert(url.clone(), code.source.to_owned());
    }
    Ok(module)
}

/// Which kind of module `source` is, when neither its extension nor its package says.
pub(super) fn detect_format(source: &str, name: &str, ambiguous: Format, context: &mut Context) -> Format {
    // A load hook may compile types that cannot be stripped.
    let plain = typescript::to_javascript(source, name, ambiguous, context).unwrap_or(source.into());
    match (export_names::check(&plain).is_some(), ambiguous == Format::TypeScript) {
        (true, false) => Format::CommonJs,
        (false, false) => Format::Module,
        (true, true) => Format::CommonJsTypeScript,
        (false, true) => Format::ModuleTypeScript,
    }
}
