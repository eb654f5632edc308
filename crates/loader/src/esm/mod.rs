//! ES modules: the registry, and the engine's loader.
//!
//! A module's "path" in the engine is its URL, which is how stack traces and `import.meta` come by it.

mod export_names;
mod facade;
mod fetch;
mod graph;
mod meta;
mod patterns;
pub mod vm_modules;
mod wasm;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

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
use super::format::Format;
use super::hooks::{self, Loaded};
use super::resolve::{file_path, file_url};
use super::{source_maps, state, tracing, typescript};
pub use facade::sync_builtin_exports;
pub(super) use fetch::{fetch, format_of, resolve};
pub(super) use graph::{import, import_now, run_for_commonjs, start};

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
    /// Modules that were loaded with no turn of the loop. Asynchronous hooks are among them, and what those
    /// import must not wait for them.
    loaded_now: RefCell<FxHashSet<Url>>,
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

    /// A module that is stopped at its own top-level `await`.
    pub(crate) fn awaiting_module(&self) -> Option<Url> {
        let registry = self.registry.borrow();
        let is_waiting = |module: &Module| {
            module.has_top_level_await() && matches!(module.status(), ModuleStatus::EvaluatingAsync)
        };
        registry.iter().filter(|(_, module)| is_waiting(module)).map(|((url, _), _)| url.clone()).min()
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
}

plain_native_value!(Request);

impl Request {
    pub fn new(specifier: impl Into<String>, parent: Option<Url>) -> Self {
        Self { specifier: specifier.into(), parent, attributes: Vec::new() }
    }

    fn from_engine(request: &ModuleRequest, referrer: Option<&Path>, context: &mut Context) -> Self {
        let attributes = request.attributes().iter();
        Self {
            specifier: request.specifier().to_std_string_lossy(),
            parent: referrer.and_then(|name| url_of_name(&name.to_string_lossy(), context)),
            attributes: attributes
                .map(|each| (each.key().to_std_string_lossy(), each.value().to_std_string_lossy()))
                .collect(),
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
        load_for(referrer, request, true, context)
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

/// As [`load`], for an `import` statement or an `import()` in `referrer`.
fn load_for(
    referrer: Referrer,
    asked: ModuleRequest,
    may_wait: bool,
    context: &mut Context,
) -> JsResult<Progress<Module>> {
    let modules = state(context);
    let request = Request::from_engine(&asked, referrer.path(), context);
    let may_wait =
        may_wait && !request.parent.as_ref().is_some_and(|url| modules.esm.loaded_now.borrow().contains(url));
    // A module that is linked has had its statements served, so what it asks for now is an `import()`.
    let statement_in = match referrer {
        Referrer::Module(importer) if matches!(importer.status(), ModuleStatus::Unlinked) => Some(importer),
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
            facade::prepare(&module, names, &request.specifier, context)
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
    let has_hooks = modules.hooks.apply_to_import(may_wait);
    let resolving = if has_hooks {
        let (started, request) = (hooks::resolve_import(request, may_wait, context)?, request.clone());
        settled(started, context)?
            .map(context, move |result, context| hooks::resolved(&result, &request, context))?
    } else {
        let conditions = modules.resolver.conditions("import");
        let url = resolve(&request.specifier, request.parent.as_ref(), &conditions, true, context)?;
        Progress::Ready(Resolved { url, format: None, attributes: request.attributes.clone() })
    };
    resolving
        .and_then(context, move |resolved, context| load_resolved(resolved, has_hooks, may_wait, context))
}

fn load_resolved(
    resolved: Resolved,
    has_hooks: bool,
    may_wait: bool,
    context: &mut Context,
) -> JsResult<Progress<Module>> {
    let modules = state(context);
    if !may_wait && modules.hooks.has_dispatcher() {
        modules.esm.loaded_now.borrow_mut().insert(resolved.url.clone());
    }
    let key = (resolved.url.clone(), resolved.attributes.clone());
    if let Some(module) = modules.esm.find(&key) {
        return Ok(Progress::Ready(module));
    }
    let loading = if has_hooks {
        let started = hooks::load_import(&resolved, may_wait, context)?;
        settled(started, context)?
            .map(context, move |result, context| hooks::loaded(&result, &resolved.url, context))?
    } else {
        Progress::Ready(fetch(&resolved, context)?)
    };
    loading.map(context, move |loaded, context| {
        let module = in_realm(Some(modules.realm.clone()), context, |context| {
            create(&key.0, loaded, has_hooks, context)
        })?;
        // Another import of the same URL may have finished while this one waited.
        Ok(modules.esm.registry.borrow_mut().entry(key).or_insert(module).clone())
    })
}

fn create(url: &Url, loaded: Loaded, is_from_hooks: bool, context: &mut Context) -> JsResult<Module> {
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
                url.query().is_none() && !is_from_hooks,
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
        return parse(
            code,
            url,
            |context| (format == Format::JavaScript).then(|| code.commonjs(context).err()).flatten(),
            context,
        );
    }
    let is_supplied = is_from_hooks || path.is_none();
    let supplied = is_supplied.then(|| source.into_owned());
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
    as_module.module(context).map_err(|error| match rival(context) {
        Some(rival) if !compile::gets_further(&error, &rival) => code.throw(rival, context),
        _ => as_module.throw(error, context),
    })
}

/// Which kind of module `source` is, when neither its extension nor its package says.
pub(super) fn detect_format(source: &str) -> Format {
    match export_names::check(source) {
        Some(_) => Format::CommonJs,
        None => Format::Module,
    }
}
