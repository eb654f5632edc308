//! Drives the engine's jobs that may wait. An import ends in its first step. `Atomics.waitAsync` and
//! `FinalizationRegistry` wait for a wake-up, without keeping the loop alive.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::task::{self, Poll, Wake, Waker};

use boa_engine::job::{NativeAsyncJob, Progress, Wait};
use boa_engine::{Context, JsResult, JsValue, NativeFunction};
use coil_loop::{Handle, Receiver, Sender};
use rustc_hash::FxHashMap;

use super::enter;
use crate::context::ContextExt;
use crate::native::{instance, native};
use crate::resource::Resource;

#[derive(Default)]
struct Futures {
    waiting: RefCell<FxHashMap<u64, Task>>,
    next_id: Cell<u64>,
    wake_ups: OnceCell<(Sender<u64>, Receiver<Context>)>,
}

struct Task {
    rest: Wait<NativeAsyncJob>,
    waker: Waker,
}

/// Sends a task's number to the loop.
pub struct WakeUp(pub u64, pub Sender<u64>);

impl Wake for WakeUp {
    fn wake(self: Arc<Self>) {
        self.1.send(self.0);
    }
}

pub(super) fn start(job: NativeAsyncJob, context: &mut Context) -> JsResult<()> {
    let Some(rest) = job.call(context)? else { return Ok(()) };
    let futures = context.state::<Futures>();
    let id = futures.next_id.replace(futures.next_id.get() + 1);
    let (sender, _) = futures.wake_ups.get_or_init(|| context.event_loop().channel(resume));
    let waker = Arc::new(WakeUp(id, sender.clone())).into();
    poll(id, Task { rest, waker }, context)
}

/// Runs the tasks that were woken in the loop's last turn, since no turn will deliver their wake-ups.
pub fn resume_all(context: &mut Context) {
    let mut ids: Vec<u64> = context.state::<Futures>().waiting.borrow().keys().copied().collect();
    ids.sort_unstable();
    ids.into_iter().for_each(|id| resume(id, context));
}

fn resume(id: u64, context: &mut Context) {
    let task = context.state::<Futures>().waiting.borrow_mut().remove(&id);
    if let Some(task) = task {
        enter(&Resource::root("engine job"), context, |context| poll(id, task, context));
    }
}

fn poll(id: u64, mut task: Task, context: &mut Context) -> JsResult<()> {
    while let Poll::Ready(job) = task.rest.as_mut().poll(&mut task::Context::from_waker(&task.waker)) {
        let Some(rest) = job.call(context)? else { return Ok(()) };
        task.rest = rest;
    }
    context.state::<Futures>().waiting.borrow_mut().insert(id, task);
    Ok(())
}

/// Waits for `value` if it is a promise. The wake-up comes through the loop, which stays alive for it.
pub fn settled(value: JsValue, context: &mut Context) -> JsResult<Progress<JsValue>> {
    let Some(promise) = value.as_promise() else { return Ok(Progress::Ready(value)) };
    let wake_up = Rc::new(Hold(context.event_loop().handle("import")));
    wake_up.0.set_active(false);
    let hold = NativeFunction::from_copy_closure_with_captures(
        |_, _, wake_up, _| {
            native::<Hold>(wake_up).inspect(|hold| hold.0.set_active(true));
            Ok(JsValue::undefined())
        },
        JsValue::from(instance(wake_up.clone(), context)),
    );
    let hold = hold.to_js_function(context.realm());
    promise.then(Some(hold.clone()), Some(hold), context)?;
    Ok(Progress::after(promise.into_js_future(context)?, move |outcome, _| {
        wake_up.0.set_ref(false);
        outcome.map(Progress::Ready)
    }))
}

/// Keeps the loop alive from the time that a promise settles until its wake-up arrives.
struct Hold(Handle);

crate::plain_native_value!(Hold);
