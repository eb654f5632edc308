//! ES modules that stand in front of something else: CommonJS, JSON, a builtin or the host's value.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use boa_engine::module::SyntheticModuleInitializer;
use boa_engine::{Context, JsResult, JsString, JsValue, Module, js_string};
use coil_core::library;
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::super::compile::{self, Code};
use super::super::failure::Failure;
use super::super::format::Format;
use super::super::hooks::{Loaded, Provider};
use super::super::host::{self, HostModule};
use super::super::values::{as_text, call_method, keys, text};
use super::super::{builtin_name, commonjs, source, state};
use super::export_names::{self, ExportNames};
use super::{Request, explain};

fn synthetic(
    url: &str,
    names: &[JsString],
    steps: SyntheticModuleInitializer,
    context: &mut Context,
) -> Module {
    Module::synthetic(names, steps, Some(PathBuf::from(url)), None, context)
}

#[derive(Default)]
pub(super) struct Facades {
    of_values: RefCell<FxHashMap<Module, Rc<ValueFacade>>>,
    /// The file of each CommonJS module, and the names that it was found to export.
    of_commonjs: RefCell<FxHashMap<Module, (String, FxHashSet<JsString>)>>,
}

impl Facades {
    pub(super) fn is_of_value(&self, module: &Module) -> bool {
        self.of_values.borrow().contains_key(module)
    }

    /// The file that `module` stands in front of, if that is CommonJS.
    pub(super) fn commonjs_file(&self, module: &Module) -> Option<String> {
        self.of_commonjs.borrow().get(module).map(|(filename, _)| filename.clone())
    }

    pub(super) fn forget(&self, module: &Module) {
        self.of_values.borrow_mut().remove(module);
        self.of_commonjs.borrow_mut().remove(module);
    }
}

/// The facade of a builtin, or of a value from the host.
struct ValueFacade {
    exports: JsValue,
    names: Vec<JsString>,
    /// Names that nothing has imported yet and that have getters. Most of those compile more of Coil's
    /// JavaScript, so they are read only on demand.
    unread: RefCell<FxHashSet<JsString>>,
}

/// The value that a facade of `exports` has under `name`.
fn export_of(exports: &JsValue, name: &JsString, context: &mut Context) -> JsResult<JsValue> {
    match exports.as_object() {
        _ if name == "default" || name == "module.exports" => Ok(exports.clone()),
        Some(object) if object.has_own_property(name.clone(), context)? => {
            match object.get(name.clone(), context) {
                // A getter that throws must not keep the other names from being imported.
                Err(error) if error.as_engine().is_none() => Ok(JsValue::undefined()),
                outcome => outcome,
            }
        }
        _ => Ok(JsValue::undefined()),
    }
}

impl ValueFacade {
    fn refresh(&self, module: &Module, context: &mut Context) -> JsResult<()> {
        let mut read = self.names.iter().filter(|name| !self.unread.borrow().contains(name));
        read.try_for_each(|name| module.set_export(name, export_of(&self.exports, name, context)?))
    }
}

pub(super) fn of_ready_exports(url: &Url, context: &mut Context) -> JsResult<Module> {
    let modules = state(context);
    let exports =
        match (host::name_of(url).and_then(|name| modules.host.get(&name)), builtin_name(url.as_str())) {
            (Some(HostModule::Exports(exports)), _) => exports,
            (Some(HostModule::Builtin(file)), _) => coil_core::library::export(file, "default", context)?,
            (_, Some(name)) => library::require(name, context)?,
            _ => return Err(Failure::unknown_builtin(url.as_str()).throw(context)),
        };
    let mut names = keys(&exports, context)?;
    let has_getter = |name: &&JsString| {
        let property =
            exports.as_object().and_then(|object| object.borrow().properties().get(&(*name).clone().into()));
        property.is_some_and(|property| property.is_accessor_descriptor())
    };
    let unread = RefCell::new(names.iter().filter(has_getter).cloned().collect());
    names.push(js_string!("default"));

    let module =
        synthetic(url.as_str(), &names, SyntheticModuleInitializer::new(|_, (), _| Ok(()), ()), context);
    module.link(context)?;
    let facade = Rc::new(ValueFacade { exports, names, unread });
    facade.refresh(&module, context)?;
    modules.esm.facades.of_values.borrow_mut().insert(module.clone(), facade);
    Ok(module)
}

/// Readies `module`, if it is a facade, for an importer that takes `names` from it, or else everything.
pub(super) fn prepare(
    module: &Module,
    names: Option<Vec<JsString>>,
    request: &Request,
    context: &mut Context,
) -> JsResult<()> {
    let modules = state(context);
    let missing = modules.esm.facades.of_commonjs.borrow().get(module).and_then(|(_, known)| {
        names.iter().flatten().find(|name| !known.contains(name)).map(JsString::to_std_string_lossy)
    });
    if let Some(name) = missing {
        return Err(explain::missing_commonjs_export(&name, request, context));
    }
    let Some(facade) = modules.esm.facades.of_values.borrow().get(module).cloned() else { return Ok(()) };
    let mut wanted =
        names.as_ref().unwrap_or(&facade.names).iter().filter(|name| facade.unread.borrow_mut().remove(name));
    wanted.try_for_each(|name| module.set_export(name, export_of(&facade.exports, name, context)?))
}

/// `module.syncBuiltinESMExports()`.
pub fn sync_builtin_exports(context: &mut Context) -> JsResult<()> {
    let facades = state(context).esm.facades.of_values.borrow().clone();
    facades.iter().try_for_each(|(module, facade)| facade.refresh(module, context))
}

/// With `is_shared`, `import` and `require` give the same value for the file.
pub(super) fn of_json(
    filename: &str,
    source: &str,
    is_shared: bool,
    context: &mut Context,
) -> JsResult<Module> {
    let value = if is_shared && Path::new(filename).is_absolute() {
        commonjs::load_for_import(
            filename,
            false,
            Some(Loaded::text(Format::Json, source.to_owned())),
            context,
        )?
    } else {
        compile::json(Code { source, name: filename }, context)?
    };
    Ok(Module::from_value_as_default(value, context))
}

/// `supplied` is the module's source, if that is not what the file holds.
pub(super) fn of_commonjs(
    url: &Url,
    filename: String,
    own: ExportNames,
    supplied: Option<(String, Provider)>,
    context: &mut Context,
) -> Module {
    let filename = host::name_of(url).unwrap_or(filename);
    let mut names = vec![js_string!("default"), js_string!("module.exports")];
    names.extend(with_reexports(&filename, own, context).into_iter().map(JsString::from));
    let is_main = state(context).esm.main.borrow().as_ref() == Some(url);
    let (supplied, provider) = supplied.unzip();
    state(context).commonjs.awaited.borrow_mut().entry(filename.clone()).or_default();
    let steps = SyntheticModuleInitializer::new(
        move |module, (filename, supplied, names), context| {
            let supplied = supplied
                .clone()
                .zip(provider)
                .map(|(source, provider)| Loaded { provider, ..Loaded::text(Format::CommonJs, source) });
            let snapshot = state(context).commonjs.awaited.borrow_mut().remove(filename).flatten();
            let exports = snapshot
                .map_or_else(|| commonjs::load_for_import(filename, is_main, supplied, context), Ok)?;
            names.iter().try_for_each(|name| module.set_export(name, export_of(&exports, name, context)?))
        },
        (filename.clone(), supplied, names.clone()),
    );
    let module = synthetic(url.as_str(), &names, steps, context);
    state(context)
        .esm
        .facades
        .of_commonjs
        .borrow_mut()
        .insert(module.clone(), (filename, names.into_iter().collect()));
    module
}

/// A module's own export names, and those of every module that it passes on.
fn with_reexports(filename: &str, own: ExportNames, context: &mut Context) -> Vec<String> {
    let mut names = Vec::new();
    let mut seen = FxHashSet::from_iter([filename.to_owned()]);
    let mut pending = vec![(filename.to_owned(), own)];
    while let Some((filename, found)) = pending.pop() {
        names.extend(found.names);
        for request in found.reexports {
            // What cannot be found or read adds no names. Running the module reports it.
            let Ok(Some(target)) = resolve_reexport(&request, &filename, context) else { continue };
            if Path::new(&target).is_absolute()
                && seen.insert(target.clone())
                && let Ok(source) = source::read_required(Path::new(&target), context)
            {
                pending.extend(
                    export_names::scan(source.trim_start_matches('\u{feff}')).map(|found| (target, found)),
                );
            }
        }
    }
    names
}

fn resolve_reexport(request: &str, filename: &str, context: &mut Context) -> JsResult<Option<String>> {
    let parent = commonjs::module_at(filename, Path::new(filename), context)?;
    Ok(as_text(&call_method(
        &commonjs::class(context)?,
        "_resolveFilename",
        &[text(request), parent],
        context,
    )?))
}
