//! Lets a host load a module graph itself, with no jobs, and see how far each module has got.

use boa_ast::Spanned;
use boa_ast::declaration::{ImportName, ReExportImportName};
use boa_gc::Gc;
use boa_interner::Sym;

use super::{ModuleStatus, SourceTextModule};
use crate::{
    Context, JsError, JsNativeError, JsResult, JsString, JsValue, SourceText,
    bytecompiler::ToJsString,
    host::Origin,
    js_error, js_string,
    module::{Module, ModuleKind, ModuleRepr, ModuleRequest, ResolveExportError},
};

/// How far a module has got.
#[derive(Debug, Clone)]
pub enum Status {
    /// It is parsed.
    Unlinked,
    /// Its imports are being resolved.
    Linking,
    /// It is ready to run.
    Linked,
    /// It, or a module in its cycle, is running.
    Evaluating,
    /// It waits for a top-level `await`.
    EvaluatingAsync,
    /// It has run to its end.
    Evaluated,
    /// It, or a dependency, threw.
    Errored(JsError),
}

impl Module {
    pub(crate) fn from_tree(
        tree: boa_ast::Module,
        text: SourceText,
        origin: &Origin,
        context: &Context,
    ) -> Self {
        let path = origin.path.clone();
        let kind = ModuleKind::SourceText(Box::new(SourceTextModule::new(
            tree,
            context.interner(),
            text,
            path.clone(),
        )));
        let (namespace, host_defined) = (Default::default(), origin.host_defined());
        Self {
            inner: Gc::new(ModuleRepr {
                realm: context.realm().clone(),
                namespace,
                kind,
                host_defined,
                path,
            }),
        }
    }

    /// What the module imports, in the order of its source.
    #[must_use]
    pub fn requests(&self) -> Vec<ModuleRequest> {
        self.kind()
            .as_source_text()
            .iter()
            .flat_map(|source| &source.code.requested_modules)
            .cloned()
            .collect()
    }

    /// Answers one of the module's [requests](Self::requests). All need an answer before it is linked.
    pub fn set_loaded(&self, request: ModuleRequest, module: &Self) {
        if let Some(source) = self.kind().as_source_text() {
            source.loaded_modules.borrow_mut().insert(request, module.clone());
        }
    }

    /// How far the module has got.
    #[must_use]
    pub fn status(&self) -> Status {
        let source = match self.kind() {
            ModuleKind::SourceText(source) => source,
            ModuleKind::Synthetic(synthetic) => return synthetic.status(),
        };
        match &*source.status.borrow() {
            ModuleStatus::Unlinked { .. } => Status::Unlinked,
            ModuleStatus::Linking { .. } | ModuleStatus::PreLinked { .. } => Status::Linking,
            ModuleStatus::Linked { .. } => Status::Linked,
            ModuleStatus::Evaluating { .. } => Status::Evaluating,
            ModuleStatus::EvaluatingAsync { .. } => Status::EvaluatingAsync,
            ModuleStatus::Evaluated { error, .. } => error.clone().map_or(Status::Evaluated, Status::Errored),
        }
    }

    /// Whether the module's own source has a top-level `await`.
    #[must_use]
    pub fn has_top_level_await(&self) -> bool {
        self.kind().as_source_text().is_some_and(|source| source.code.has_tla)
    }

    /// Sets an export of a synthetic module that is linked.
    pub fn set_synthetic_export(&self, name: &JsString, value: JsValue) -> JsResult<()> {
        match self.kind() {
            ModuleKind::Synthetic(synthetic) => synthetic.set_export(name, value),
            ModuleKind::SourceText(_) => Err(js_error!(TypeError: "The module is not synthetic")),
        }
    }

    /// The names that the module takes from `request`, or `None` if it takes all of them with `*`.
    #[must_use]
    pub fn imported_names(&self, request: &ModuleRequest, context: &Context) -> Option<Vec<JsString>> {
        let code = &self.kind().as_source_text()?.code;
        if code.star_export_entries.contains(request) {
            return None;
        }
        let text = |name: Sym| name.to_js_string(context.interner());
        let imports = code.import_entries.iter().map(|entry| match entry.import_name() {
            ImportName::Name(name) => (entry.module_request(), Some(name)),
            ImportName::Namespace => (entry.module_request(), None),
        });
        let exports = code.indirect_export_entries.iter().map(|entry| match entry.import_name() {
            ReExportImportName::Name(name) => (entry.module_request(), Some(name)),
            ReExportImportName::Star => (entry.module_request(), None),
        });
        let wanted = imports.chain(exports).filter(|(from, _)| text(*from) == *request.specifier());
        wanted.map(|(_, name)| name.map(text)).collect()
    }
}

impl SourceTextModule {
    /// Fails if one of the requests has no answer.
    pub(super) fn check_loaded(&self) -> JsResult<()> {
        let loaded = self.loaded_modules.borrow();
        match self.code.requested_modules.iter().find(|request| !loaded.contains_key(*request)) {
            Some(request) => {
                Err(js_error!(Error: "The module '{}' is not loaded", request.specifier().display_lossy()))
            }
            None => Ok(()),
        }
    }

    /// Undoes a link that failed. A module that was already compiled cannot go back, so it keeps the error.
    pub(super) fn abandon_link(&self, module: &Module, error: &JsError) {
        self.status.borrow_mut().transition(|status| match status {
            ModuleStatus::Linking { source, source_text, .. } => {
                ModuleStatus::Unlinked { source, source_text }
            }
            ModuleStatus::PreLinked { environment, .. } => {
                let (cycle_root, error) = (module.clone(), Some(error.clone()));
                ModuleStatus::Evaluated { environment, top_level_capability: None, cycle_root, error }
            }
            other => other,
        });
    }

    /// Fails for the first name that cannot be imported, with the place of the import as the error's stack.
    pub(super) fn check_imports(&self, context: &mut Context) -> JsResult<()> {
        let interner = context.interner();
        let failure = self.code.import_entries.iter().find_map(|entry| {
            let ImportName::Name(name) = entry.import_name() else { return None };
            let (name, from) = (name.to_js_string(interner), entry.module_request().to_js_string(interner));
            let request = ModuleRequest::from_ast(from.clone(), entry.attributes(), interner);
            let module = self.loaded_modules.borrow().get(&request)?.clone();
            let error = module.resolve_export(&name, &mut Default::default(), interner).err()?;
            Some((missing_export(error, &from, &name), entry.local_name().span().start()))
        });
        let Some(((error, start), path)) = failure.zip(self.code.path.as_ref()) else { return Ok(()) };
        let place = format!("{}:{}:{}", path.display(), start.line_number(), start.column_number());
        let stack = js_string!(format!("SyntaxError: {}\n    at {place}", error.message()));
        let error = error.into_opaque(context);
        error.set(js_string!("stack"), stack, false, context)?;
        Err(JsError::from_opaque(error.into()))
    }

    /// Whether an evaluation further out on the native stack, and not the one with `stack`, is running `module`.
    pub(super) fn runs_elsewhere(&self, module: &Module, stack: &[Module]) -> bool {
        matches!(*self.status.borrow(), ModuleStatus::Evaluating { .. }) && !stack.contains(module)
    }
}

/// The error for a name that cannot be imported.
pub(super) fn missing_export(error: ResolveExportError, from: &JsString, name: &JsString) -> JsNativeError {
    let problem = match error {
        ResolveExportError::NotFound => "does not provide an export named",
        ResolveExportError::Ambiguous => "contains conflicting star exports for name",
    };
    let message =
        format!("The requested module '{}' {problem} '{}'", from.display_lossy(), name.display_lossy());
    JsNativeError::syntax().with_message(message)
}
