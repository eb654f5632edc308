//! Takes the jobs that the engine queues.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use boa_engine::builtins::promise::{OperationType, Promise};
use boa_engine::context::HostHooks;
use boa_engine::job::{GenericJob, Job, JobExecutor, NativeAsyncJob, PromiseJob};
use boa_engine::object::builtins::JsPromise;
use boa_engine::realm::Realm;
use boa_engine::{Context, JsNativeError, JsObject, JsResult, JsString, Module};

use super::{Task, enter, futures, run_guarded, uncaught};
use crate::context::{ContextExt, Core};
use crate::resource::{Kind, Resource};

pub(super) enum Microtask {
    Promise(PromiseJob),
    /// Boxed, so that the queue's entries stay small.
    Rare(Box<Rare>),
}

pub(super) enum Rare {
    Task(Task),
    Generic(GenericJob),
    Async(NativeAsyncJob, Resource),
}

impl Microtask {
    pub(super) fn rare(job: Rare) -> Self {
        Self::Rare(Box::new(job))
    }

    pub(super) fn site(&self) -> coil_diagnostics::Site {
        match self {
            Self::Rare(rare) => {
                if let Rare::Task(task) = &**rare {
                    task.resource.site()
                } else {
                    None
                }
            }
            Self::Promise(_) => None,
        }
    }

    #[inline(always)]
    pub(super) fn run(self, core: &Core, context: &mut Context) {
        match self {
            Self::Promise(job) => {
                if let Err(error) = job.call(context) {
                    uncaught::handle(error, context);
                }
            }
            Self::Rare(rare) => rare.run(core, context),
        }
    }
}

impl Rare {
    #[inline(never)]
    fn run(self, core: &Core, context: &mut Context) {
        match self {
            Self::Task(task) => _ = task.run(Kind::Microtask, &[], core, context),
            Self::Generic(job) => {
                if let Err(error) = job.call(context) {
                    uncaught::handle(error, context);
                }
            }
            Self::Async(job, resource) => {
                run_guarded(&resource, core, context, |context| futures::start(job, context));
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Executor {
    /// While a module graph loads, its jobs gather here rather than behind the script's microtasks.
    loading: RefCell<Option<VecDeque<NativeAsyncJob>>>,
}

impl JobExecutor for Executor {
    fn enqueue_job(self: Rc<Self>, job: Job, context: &mut Context) {
        let microtask = match job {
            Job::PromiseJob(job) => match context.core().door.realm_jobs.queue_of(context.realm()) {
                None => Microtask::Promise(job),
                Some(queue) => return context.core().door.realm_jobs.push(queue, job),
            },
            Job::GenericJob(job) => Microtask::rare(Rare::Generic(job)),
            Job::AsyncJob(job) => match &mut *self.loading.borrow_mut() {
                Some(jobs) => return jobs.push_back(job),
                None => Microtask::rare(Rare::Async(job, Resource::inherited("import", context))),
            },
            Job::FinalizationRegistryCleanupJob(job) => {
                Microtask::rare(Rare::Async(job, Resource::root("FinalizationRegistry")))
            }
            Job::TimeoutJob(job) => {
                // The timeout of `Atomics.waitAsync`, which does not keep Node alive either.
                let timer = context.event_loop().start_timer(job.timeout().as_millis(), move |context| {
                    if !job.cancelled() {
                        enter(&Resource::root("Atomics.waitAsync"), context, |context| job.call(context));
                    }
                });
                return context.event_loop().set_timer_ref(timer, false);
            }
            // The rest serve timers of Boa's own runtime crate.
            _ => return,
        };
        let door = &context.core().door;
        door.push(&door.microtasks, microtask, context);
    }

    fn enqueue_promise_job(self: Rc<Self>, job: PromiseJob, context: &mut Context) {
        let door = &context.core().door;
        door.push(&door.microtasks, Microtask::Promise(job), context);
    }

    fn is_idle(&self, context: &Context) -> bool {
        let core = context.core();
        core.door.microtasks.borrow().is_empty()
            && core.probe.get().is_none()
            && core.halt.borrow().is_none()
            && !core.watch.is_striking()
    }

    fn run_jobs(self: Rc<Self>, context: &mut Context) -> JsResult<()> {
        super::run_microtasks(context);
        Ok(())
    }
}

/// Loads everything that `module` imports, now, without running any of the script's microtasks.
pub(crate) fn load_module_graph(module: &Module, context: &mut Context) -> JsResult<JsPromise> {
    let executor = context.downcast_job_executor::<Executor>().expect("Instance::new installs this executor");
    let outer = executor.loading.replace(Some(VecDeque::new()));
    let promise = module.load(context);
    let next = || executor.loading.borrow_mut().as_mut()?.pop_front();
    let result = std::iter::from_fn(next).try_for_each(|job| futures::start(job, context));
    executor.loading.replace(outer);
    result.and(promise)
}

pub(crate) struct EngineHooks {
    pub zone: crate::process::LocalZone,
}

impl HostHooks for EngineHooks {
    /// The engine's own limit is below the 2 GiB that `readFile` may return.
    fn max_buffer_size(&self, _: &mut Context) -> u64 {
        8 << 30
    }

    fn time_zone(&self) -> boa_engine::TimeZone {
        self.zone.current()
    }

    fn ensure_can_compile_strings(
        &self,
        realm: Realm,
        _: &[JsString],
        _: &JsString,
        _: bool,
        _: &mut Context,
    ) -> JsResult<()> {
        if crate::realm::forbids_eval(&realm) {
            return Err(JsNativeError::eval()
                .with_message("Code generation from strings disallowed for this context")
                .into());
        }
        Ok(())
    }

    fn promise_rejection_tracker(
        &self,
        promise: &JsObject<Promise>,
        operation: OperationType,
        context: &mut Context,
    ) {
        let (promise, rejections) = (promise.clone().upcast(), &context.core().door.rejections);
        match operation {
            OperationType::Reject => {
                rejections.rejected(promise, Resource::inherited("unhandledRejection", context))
            }
            OperationType::Handle => rejections.handled(promise),
        }
    }
}
