//! Asks the host for the modules of a graph.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    path::{Path, PathBuf},
    rc::Rc,
};

use boa_gc::{Finalize, Trace};
use rustc_hash::FxHashSet;

use super::{Module, ModuleRequest, Status};
use crate::{
    Context, JsObject, JsResult, JsValue,
    builtins::Promise,
    host::{Origin, with_room},
    job::{NativeAsyncJob, Progress},
    js_error,
    object::builtins::JsPromise,
};

/// The code that an import is in.
#[derive(Debug, Clone, Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub enum Referrer {
    /// A module.
    Module(Module),
    /// A script or a function, with the path and the host's data from its [`Origin`].
    Script(Option<PathBuf>, JsValue),
    /// An `eval` that no script called.
    #[default]
    Unknown,
}

impl Referrer {
    pub(crate) fn script(origin: &Origin) -> Self {
        Self::Script(origin.path.clone(), origin.host_data.clone())
    }

    /// Its file's name or URL.
    #[must_use]
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Module(module) => module.path(),
            Self::Script(path, _) => path.as_deref(),
            Self::Unknown => None,
        }
    }

    /// The [`Origin::host_data`] with which it was compiled.
    #[must_use]
    pub fn host_data(&self) -> JsValue {
        match self {
            Self::Module(module) => module.host_data(),
            Self::Script(_, data) => data.clone(),
            Self::Unknown => JsValue::undefined(),
        }
    }
}

/// How a host finds modules.
pub trait ModuleLoader: Any {
    /// The module for `request`. It must be the same one each time that `referrer` asks.
    fn load_imported_module(
        self: Rc<Self>,
        referrer: Referrer,
        request: ModuleRequest,
        context: &mut Context,
    ) -> JsResult<Progress<Module>>;

    /// Fills a module's `import.meta`, on its first use.
    fn init_import_meta(self: Rc<Self>, _meta: &JsObject, _module: &Module, _context: &mut Context) {}
}

/// A loader that refuses every import.
#[derive(Debug, Clone, Copy)]
pub struct IdleModuleLoader;

impl ModuleLoader for IdleModuleLoader {
    fn load_imported_module(
        self: Rc<Self>,
        _: Referrer,
        _: ModuleRequest,
        _: &mut Context,
    ) -> JsResult<Progress<Module>> {
        Err(js_error!(TypeError: "This context has no module loader"))
    }
}

/// The loading of one graph.
struct Loading {
    /// `None` once it is settled.
    promise: RefCell<Option<JsObject<Promise>>>,
    /// The modules that were asked for and have not been visited.
    pending: Cell<usize>,
    seen: RefCell<FxHashSet<Module>>,
}

impl Loading {
    fn settle(&self, outcome: Result<JsValue, JsValue>, context: &mut Context) -> JsResult<()> {
        self.promise.take().map_or(Ok(()), |promise| Promise::complete(&promise, outcome, context))
    }

    fn visit(self: &Rc<Self>, module: &Module, context: &mut Context) -> JsResult<()> {
        let is_new = self.promise.borrow().is_some() && self.seen.borrow_mut().insert(module.clone());
        if is_new && matches!(module.status(), Status::Unlinked) {
            self.pending.set(self.pending.get() + module.0.requests.len());
            for index in 0..module.0.requests.len() {
                match module.answer(index as u32) {
                    Some(answer) => with_room(|| self.visit(&answer, context))?,
                    None => self.ask(module, index, context),
                }
            }
        }
        self.pending.set(self.pending.get() - 1);
        if self.pending.get() == 0 { self.settle(Ok(JsValue::undefined()), context) } else { Ok(()) }
    }

    fn ask(self: &Rc<Self>, importer: &Module, index: usize, context: &mut Context) {
        let (referrer, request) = (Referrer::Module(importer.clone()), importer.0.requests[index].clone());
        let (loading, importer) = (self.clone(), importer.clone());
        let job = NativeAsyncJob::load(referrer, request, context, move |loaded, context| match loaded {
            Ok(module) => {
                let module = importer.0.answers.borrow_mut()[index].get_or_insert(module).clone();
                loading.visit(&module, context)
            }
            Err(error) => loading.settle(Err(error.into_opaque(context)?), context),
        });
        context.enqueue_job(job.into());
    }
}

impl Module {
    /// Loads all that the module imports, in jobs. The promise is fulfilled when it can be linked.
    pub fn load(&self, context: &mut Context) -> JsResult<JsPromise> {
        let promise = Promise::create(None, context);
        let loading =
            Loading { promise: Some(promise.clone()).into(), pending: 1.into(), seen: RefCell::default() };
        Rc::new(loading).visit(self, context)?;
        JsPromise::from_object(promise.upcast())
    }
}
