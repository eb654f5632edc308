//! Setting up a context.

use std::rc::Rc;

use super::{Clock, Context, DefaultHooks, HostHooks, data::HostData, time::StdClock};
use crate::{
    JsResult, builtins,
    host::memory::CollectOnDrop,
    job::{JobExecutor, SimpleJobExecutor},
    module::{IdleModuleLoader, ModuleLoader},
    object::shape::RootShape,
    realm::Realm,
    vm::Vm,
};

/// The host's services for a new [`Context`].
#[must_use]
pub struct ContextBuilder {
    host_hooks: Rc<dyn HostHooks>,
    clock: Rc<dyn Clock>,
    job_executor: Rc<dyn JobExecutor>,
    module_loader: Rc<dyn ModuleLoader>,
    can_block: bool,
}

impl Default for ContextBuilder {
    fn default() -> Self {
        Self {
            host_hooks: Rc::new(DefaultHooks),
            clock: Rc::new(StdClock::new()),
            job_executor: Rc::new(SimpleJobExecutor::new()),
            module_loader: Rc::new(IdleModuleLoader),
            can_block: false,
        }
    }
}

impl ContextBuilder {
    /// Sets the hooks.
    pub fn host_hooks(self, host_hooks: Rc<impl HostHooks + 'static>) -> Self {
        Self { host_hooks, ..self }
    }

    /// Sets the clock, which is the system's otherwise.
    pub fn clock(self, clock: Rc<impl Clock + 'static>) -> Self {
        Self { clock, ..self }
    }

    /// Sets what queues and runs jobs.
    pub fn job_executor(self, job_executor: Rc<impl JobExecutor>) -> Self {
        Self { job_executor, ..self }
    }

    /// Sets what finds modules. Every import fails otherwise.
    pub fn module_loader(self, module_loader: Rc<impl ModuleLoader>) -> Self {
        Self { module_loader, ..self }
    }

    /// Lets `Atomics.wait` block the thread.
    pub fn can_block(self, can_block: bool) -> Self {
        Self { can_block, ..self }
    }

    /// Makes the context, with one realm.
    pub fn build(self) -> JsResult<Context> {
        let Self { host_hooks, clock, job_executor, module_loader, can_block } = self;
        let owner = boa_gc::Owner::create();
        let root_shape = RootShape::default();
        let mut context = Context {
            vm: Vm::new(Realm::create(&*host_hooks, &root_shape)?, owner),
            kept_alive: Vec::new(),
            can_block,
            host_hooks,
            clock,
            job_executor,
            module_loader,
            root_shape,
            data: HostData::default(),
            spare_frame: None,
            _collect: CollectOnDrop,
        };
        builtins::set_default_global_bindings(&mut context).map(|()| context)
    }
}
