//! The one door into JavaScript.
//!
//! Every callback from every phase comes through [`enter`]. It enters a [`Resource`], calls,
//! drains ticks and then microtasks until both are empty, and reports unhandled rejections.

mod engine_jobs;
mod futures;
pub mod realm_jobs;
pub mod rejections;
mod task;
pub mod uncaught;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use coil_diagnostics::Queue;

use crate::context::{ContextExt, Core};
use crate::halt::is_halted;
use crate::memory::Charge;
use crate::resource::{Kind, Resource, SlimResource};
pub(crate) use engine_jobs::{EngineHooks, Executor, load_module_graph};
use engine_jobs::{Microtask, Rare};
pub use futures::{WakeUp, resume_all as resume_futures, settled};
use rejections::Rejections;
use task::{Task, Tick};

/// The work that waits for the end of the current callback.
#[derive(Default)]
pub struct Door {
    is_open: Cell<bool>,
    ticks: RefCell<VecDeque<Tick>>,
    tick_arguments: RefCell<VecDeque<JsValue>>,
    /// Empty room for the arguments of the tick that is running.
    spare_arguments: Cell<Vec<JsValue>>,
    microtasks: RefCell<VecDeque<Microtask>>,
    realm_jobs: realm_jobs::Queues,
    rejections: Rejections,
    /// For the room that the two queues take.
    charge: RefCell<Option<Charge>>,
}

impl Door {
    #[inline(always)]
    fn push<T>(&self, queue: &RefCell<VecDeque<T>>, task: T, context: &Context) {
        let mut tasks = queue.borrow_mut();
        if tasks.len() == tasks.capacity() {
            drop(tasks);
            return self.grow_and_push(queue, task, context);
        }
        tasks.push_back(task);
    }

    #[cold]
    #[inline(never)]
    fn grow_and_push<T>(&self, queue: &RefCell<VecDeque<T>>, task: T, context: &Context) {
        queue.borrow_mut().push_back(task);
        self.charge_for_queues(context);
    }

    fn charge_for_queues(&self, context: &Context) {
        // A microtask is mostly a box, which is counted here as the largest kind.
        let bytes = self.ticks.borrow().capacity() * size_of::<Tick>()
            + self.tick_arguments.borrow().capacity() * size_of::<JsValue>()
            + self.microtasks.borrow().capacity() * size_of::<(Microtask, Rare)>();
        self.charge.borrow_mut().get_or_insert_with(|| Charge::empty(context)).set(bytes);
    }

    fn take_arguments(&self, count: usize) -> Vec<JsValue> {
        let mut args = self.spare_arguments.take();
        args.extend(self.tick_arguments.borrow_mut().drain(..count));
        args
    }

    /// Whether a callback is running.
    pub fn is_open(&self) -> bool {
        self.is_open.get()
    }

    /// For a panic, which unwinds past the end of [`enter`].
    pub(crate) fn shut(&self) {
        self.is_open.set(false);
    }

    /// Queued work refers to the engine's heap, so it must go before the context does.
    pub fn clear(&self) {
        drop((self.ticks.take(), self.tick_arguments.take(), self.microtasks.take()));
        self.realm_jobs.clear();
        self.rejections.clear();
    }
}

/// Replaces the async context, and returns the one that was current.
#[inline]
pub fn set_frame(frame: JsValue, context: &mut Context) -> JsValue {
    context.set_async_context(frame)
}

/// Runs `body`, which may call JavaScript, and then the ticks and microtasks that it left.
///
/// A throw goes to `uncaughtException` in place of the drain, and gives `None`, as does a runtime
/// that has halted. When a script is already on the stack, the outer entry does the drain.
pub fn enter<T>(
    resource: &Resource,
    context: &mut Context,
    body: impl FnOnce(&mut Context) -> JsResult<T>,
) -> Option<T> {
    let core = context.core().clone();
    if core.halt.borrow().is_some() {
        return None;
    }
    let was_open = core.door.is_open.replace(true);
    let _memory = context.enter_memory();
    // Looked up twice, since the script may be what starts it.
    let probe = || core.probe.get().filter(|_| !was_open);
    probe().inspect(|probe| probe.callback_started(resource, context));
    if !was_open {
        core.watch.run_began(context);
    }
    let result = run_guarded(resource, &core, context, body);
    if !was_open && (core.watch.task_ended(context) || result.is_some()) && !is_halted(context) {
        drain(&core, context);
        // What a `WeakRef` gave out stays alive only until the end of the job.
        context.clear_kept_objects();
    }
    probe().inspect(|probe| probe.callback_ended(context));
    core.door.is_open.set(was_open);
    result
}

/// Runs whatever ticks and microtasks a handled throw left behind.
pub fn drain_leftovers(context: &mut Context) {
    enter(&Resource::root("drain"), context, |_| Ok(()));
}

#[inline(always)]
fn run_guarded<T>(
    resource: &Resource,
    core: &Core,
    context: &mut Context,
    body: impl FnOnce(&mut Context) -> JsResult<T>,
) -> Option<T> {
    if let Some(origins) = core.origins() {
        origins.enter(resource, context);
    }
    let outer_frame = set_frame(resource.frame(), context);
    let result = core.resources.scope(resource, context, |context| {
        body(context).map_err(|error| uncaught::handle(error, context)).ok()
    });
    set_frame(outer_frame, context);
    result
}

fn drain(core: &Core, context: &mut Context) {
    let door = &core.door;
    let is_running = || core.halt.borrow().is_none();
    let next_tick = || door.ticks.borrow_mut().pop_front();
    while is_running() {
        while let Some(Tick { task: tick, count }) = next_tick() {
            let mut args = if count == 0 { Vec::new() } else { door.take_arguments(count) };
            core.probe
                .get()
                .inspect(|probe| probe.task_started(Queue::NextTick, tick.resource.site(), context));
            let has_returned = tick.run(Kind::Tick, &args, core, context);
            if count > 0 {
                args.clear();
                door.spare_arguments.set(args);
            }
            if !(core.watch.task_ended(context) || has_returned) || !is_running() {
                return;
            }
        }
        while run_microtask(core, context) {
            core.watch.task_ended(context);
        }
        if door.ticks.borrow().is_empty() && !door.rejections.report(context) {
            return;
        }
        core.watch.task_ended(context);
    }
}

/// Empties the microtask queue, and leaves ticks alone.
pub fn run_microtasks(context: &mut Context) {
    let core = context.core().clone();
    while !core.watch.is_striking() && run_microtask(&core, context) {}
}

/// False if there was none to run.
#[inline(always)]
fn run_microtask(core: &Core, context: &mut Context) -> bool {
    if core.halt.borrow().is_some() {
        return false;
    }
    let Some(microtask) = core.door.microtasks.borrow_mut().pop_front() else { return false };
    core.probe.get().inspect(|probe| probe.task_started(Queue::Microtask, microtask.site(), context));
    microtask.run(core, context);
    true
}

/// `process.nextTick`.
pub fn next_tick(function: JsObject, args: &[JsValue], context: &mut Context) {
    let resource = SlimResource::announced(Kind::Tick, context, |context| {
        let args = (!args.is_empty()).then(|| JsArray::from_iter(args.iter().cloned(), context).into());
        [("callback", function.clone().into()), ("args", args.unwrap_or_default())]
    });
    let door = &context.core().door;
    args.iter().for_each(|argument| door.push(&door.tick_arguments, argument.clone(), context));
    door.push(&door.ticks, Tick { task: Task { function, resource }, count: args.len() }, context);
}

/// `queueMicrotask`.
pub fn queue_microtask(function: JsObject, context: &mut Context) {
    let resource =
        SlimResource::announced(Kind::Microtask, context, |_| [("callback", function.clone().into())]);
    let door = &context.core().door;
    door.push(&door.microtasks, Microtask::rare(Rare::Task(Task { function, resource })), context);
}
