//! ES modules: their records, and the steps from source to namespace.

pub(crate) mod dynamic;
mod evaluate;
mod exports;
mod link;
mod load;
mod namespace;
mod request;
mod synthetic;

use std::{
    cell::OnceCell,
    fmt,
    hash::{Hash, Hasher},
    path::{Path, PathBuf},
    rc::Rc,
};

use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use coil_compiler::Export;
use indexmap::IndexMap;

pub use self::{
    load::{IdleModuleLoader, ModuleLoader, Referrer},
    namespace::ModuleNamespace,
    request::{ImportAttribute, ModuleRequest},
    synthetic::SyntheticModuleInitializer,
};
use crate::{
    Context, JsError, JsObject, JsString, JsValue,
    host::Origin,
    realm::Realm,
    vm::{Code, Scope, Unit},
};

/// How far a module has got.
#[derive(Debug, Clone, Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub enum Status {
    /// It is parsed.
    #[default]
    Unlinked,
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

/// A module, from source or from the host.
#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub struct Module(Gc<Record>);

#[derive(Trace, Finalize)]
struct Record {
    realm: Realm,
    path: Option<PathBuf>,
    host_data: JsValue,
    body: Body,
    scope: Scope,
    #[unsafe_ignore_trace]
    exports: IndexMap<JsString, Export>,
    #[unsafe_ignore_trace]
    requests: Vec<ModuleRequest>,
    /// The module for each request.
    answers: GcRefCell<Vec<Option<Module>>>,
    namespace: OnceCell<JsObject>,
    meta: OnceCell<JsObject>,
    /// Present if the module only stands for the source of another.
    source_object: OnceCell<JsObject>,
    status: GcRefCell<Status>,
    evaluation: GcRefCell<evaluate::Evaluation>,
}

#[derive(Trace, Finalize)]
enum Body {
    Source(Gc<Code>, #[unsafe_ignore_trace] Rc<coil_compiler::Module>),
    Synthetic(SyntheticModuleInitializer),
}

impl Module {
    fn new(
        realm: Realm,
        origin: &Origin,
        body: Body,
        scope: Scope,
        exports: IndexMap<JsString, Export>,
    ) -> Self {
        let requests: Vec<_> = match &body {
            Body::Source(_, outline) => outline.requests.iter().map(ModuleRequest::from).collect(),
            Body::Synthetic(_) => Vec::new(),
        };
        Self(Gc::new(Record {
            realm,
            path: origin.path.clone(),
            host_data: origin.host_data.clone(),
            body,
            scope,
            exports,
            answers: GcRefCell::new(vec![None; requests.len()]),
            requests,
            namespace: OnceCell::new(),
            meta: OnceCell::new(),
            source_object: OnceCell::new(),
            status: GcRefCell::default(),
            evaluation: GcRefCell::default(),
        }))
    }

    pub(crate) fn from_source(
        mut outline: coil_compiler::Module,
        origin: &Origin,
        context: &mut Context,
    ) -> Self {
        let unit = Unit::new(origin, context);
        let code = Code::new(outline.body.clone(), unit.clone());
        context.report_script(&code);
        let scope = Scope::new(None, outline.scope_len, outline.scope_holes);
        let exports = std::mem::take(&mut outline.exports).into_iter().collect();
        let module =
            Self::new(unit.realm.clone(), origin, Body::Source(code, outline.into()), scope, exports);
        unit.referrer.get_or_init(|| Referrer::Module(module.clone()));
        module
    }

    /// The top level and the scope of `value`, if that is a module with a source.
    pub(crate) fn code_and_scope(value: &boa_gc::GcErased) -> Option<(Gc<Code>, Scope)> {
        let record = value.clone().downcast::<Record>()?;
        match &record.body {
            Body::Source(code, _) => Some((code.clone(), record.scope.clone())),
            Body::Synthetic(_) => None,
        }
    }

    fn outline(&self) -> Option<&coil_compiler::Module> {
        match &self.0.body {
            Body::Source(_, outline) => Some(outline),
            Body::Synthetic(_) => None,
        }
    }

    /// The module that answers the request at `index`.
    fn answer(&self, index: u32) -> Option<Self> {
        self.0.answers.borrow().get(index as usize)?.clone()
    }

    /// The modules that it imports, as far as they are loaded.
    fn dependencies(&self) -> Vec<Self> {
        self.0.answers.borrow().iter().flatten().cloned().collect()
    }

    fn holds_source_object(&self) -> bool {
        self.0.source_object.get().is_some()
    }

    fn set_status(&self, status: Status) {
        *self.0.status.borrow_mut() = status;
    }

    /// The realm that it runs in.
    #[must_use]
    pub fn realm(&self) -> &Realm {
        &self.0.realm
    }

    /// Its file's name or URL.
    #[must_use]
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The [`Origin::host_data`] with which it was compiled.
    #[must_use]
    pub fn host_data(&self) -> JsValue {
        self.0.host_data.clone()
    }

    /// How far it has got.
    #[must_use]
    pub fn status(&self) -> Status {
        self.0.status.borrow().clone()
    }

    /// Whether its own source has a top-level `await`.
    #[must_use]
    pub fn has_top_level_await(&self) -> bool {
        self.outline().is_some_and(|outline| outline.body.is_async())
    }

    /// What it imports, in the order of its source.
    #[must_use]
    pub fn requests(&self) -> Vec<ModuleRequest> {
        self.0.requests.clone()
    }

    /// Answers one of its [requests](Self::requests). All need an answer before it is linked.
    pub fn set_loaded(&self, request: &ModuleRequest, module: &Self) {
        if let Some(index) = self.0.requests.iter().position(|own| own == request) {
            self.0.answers.borrow_mut()[index] = Some(module.clone());
        }
    }

    /// The names that it takes from `request`, or `None` if it takes all of them with `*`.
    #[must_use]
    pub fn imported_names(&self, request: &ModuleRequest) -> Option<Vec<JsString>> {
        let outline = self.outline()?;
        let is_wanted = |index: u32| self.0.requests[index as usize].specifier() == request.specifier();
        if outline.star_exports.iter().copied().any(is_wanted) {
            return None;
        }
        let imports = outline.imports.iter().chain(self.indirect_exports());
        imports.filter(|import| is_wanted(import.request)).map(|import| import.name.clone()).collect()
    }
}

impl PartialEq for Module {
    fn eq(&self, other: &Self) -> bool {
        Gc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Module {}

impl Hash for Module {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash::<Record, _>(&raw const *self.0, state);
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Module").field(&self.path()).finish()
    }
}
