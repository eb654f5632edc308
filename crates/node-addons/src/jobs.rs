//! An addon's work on the pool, which can be cancelled until it starts.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex};

use coil_core::mutex::lock;
use coil_core::native::{Context, ContextExt, expect_job};
use coil_core::resource::Resource;
use coil_loop::JobKind;

use crate::abi::Id;
use crate::addons::Addons;

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Queued,
    Running,
    Done,
    Cancelled,
}

/// What the pool's thread shares with the runtime's.
#[derive(Default)]
struct Progress {
    stage: Mutex<Stage>,
    changed: Condvar,
}

impl Progress {
    /// False if the job was not at `from`.
    fn advance(&self, from: Stage, to: Stage) -> bool {
        let mut stage = lock(&self.stage);
        let is_there = *stage == from;
        if is_there {
            *stage = to;
            self.changed.notify_all();
        }
        is_there
    }
}

struct Job {
    progress: Arc<Progress>,
    resource: Resource,
    /// Is told whether the job was cancelled.
    complete: Box<dyn FnOnce(bool)>,
}

impl Job {
    fn complete(self) {
        let stage = *lock(&self.progress.stage);
        (self.complete)(stage == Stage::Cancelled);
    }
}

/// Those whose end the addon has yet to hear of.
#[derive(Default)]
struct Jobs(RefCell<BTreeMap<Id, Job>>);

/// Runs `execute` on the pool, and then `complete` as `resource`. Diagnostics show the job as `name`.
pub fn submit(
    name: &'static str,
    resource: Resource,
    execute: impl FnOnce() + Send + 'static,
    complete: impl FnOnce(bool) + 'static,
    context: &mut Context,
) -> Id {
    let (id, progress) = (Addons::of(context).next_id(), Arc::<Progress>::default());
    expect_job(&resource, context);
    let job = Job { progress: progress.clone(), resource, complete: Box::new(complete) };
    context.state::<Jobs>().0.borrow_mut().insert(id, job);
    let work = move || {
        if progress.advance(Stage::Queued, Stage::Running) {
            execute();
            progress.advance(Stage::Running, Stage::Done);
        }
    };
    context.event_loop().submit(name, JobKind::Ordinary, work, move |_, context| deliver(id, context));
    id
}

/// False if the job has started or ended.
pub fn cancel(id: Id, context: &mut Context) -> bool {
    let jobs = context.state::<Jobs>();
    let is_cancelled =
        jobs.0.borrow().get(&id).is_some_and(|job| job.progress.advance(Stage::Queued, Stage::Cancelled));
    if is_cancelled {
        context.event_loop().defer(move |context| deliver(id, context));
    }
    is_cancelled
}

fn deliver(id: Id, context: &mut Context) {
    let jobs = context.state::<Jobs>();
    let Some(resource) = jobs.0.borrow().get(&id).map(|job| job.resource.clone()) else { return };
    Addons::of(context).call_back(&resource, context, || {
        let job = jobs.0.borrow_mut().remove(&id);
        if let Some(job) = job {
            job.complete();
        }
    });
}

/// Cancels the jobs that have not started, and waits for the rest, which may be using the runtime's buffers.
pub fn finish_all(context: &mut Context) {
    let jobs = context.state::<Jobs>().0.take();
    for job in jobs.values() {
        job.progress.advance(Stage::Queued, Stage::Cancelled);
    }
    for job in jobs.into_values() {
        drop(job.progress.changed.wait_while(lock(&job.progress.stage), |stage| *stage == Stage::Running));
        _ = Addons::of(context).run(context, || job.complete());
    }
}

/// Whether an addon waits for any job.
pub fn any(context: &mut Context) -> bool {
    !context.state::<Jobs>().0.borrow().is_empty()
}
