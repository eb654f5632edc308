//! Drives the engine's futures. An import finishes on its first poll. `Atomics.waitAsync` and
//! `FinalizationRegistry` wait for a wake-up, without keeping the loop alive.

use std::cell::{Cell, OnceCell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{self, Poll, Wake, Waker};

use boa_engine::job::NativeAsyncJob;
use boa_engine::{Context, JsResult, JsValue, NativeFunction};
use coil_loop::{Handle, Receiver, Sender};
use rustc_hash::FxHashMap;

use super::{Origin, enter};
use crate::context::ContextExt;
use crate::native::{instance, native};

#[derive(Default)]
struct Futures {
    waiting: RefCell<FxHashMap<u64, Task>>,
    next_id: Cell<u64>,
    wake_ups: OnceCell<(Sender<u64>, Receiver<Context>)>,
}

struct Task {
    /// Borrows `context`, so it is declared first and drops first.
    future: Pin<Box<dyn Future<Output = JsResult<JsValue>>>>,
    context: Rc<RefCell<&'static mut Context>>,
    waker: Waker,
}

/// Sends a task's number to the loop.
pub struct WakeUp(pub u64, pub Sender<u64>);

impl Wake for WakeUp {
    fn wake(self: Arc<Self>) {
        self.1.send(self.0);
    }
}

/// # Safety
/// The result must not be used after the borrow that it was made from has ended.
unsafe fn unbound(context: &mut Context) -> &'static mut Context {
    // SAFETY: the caller keeps to the real lifetime.
    unsafe { &mut *std::ptr::from_mut(context) }
}

pub(super) fn start(job: NativeAsyncJob, context: &mut Context) -> JsResult<()> {
    let futures = context.state::<Futures>();
    let id = futures.next_id.replace(futures.next_id.get() + 1);
    let (sender, _) = futures.wake_ups.get_or_init(|| context.event_loop().channel(resume));
    let waker = Arc::new(WakeUp(id, sender.clone())).into();
    // SAFETY: only `job.call`, just below, uses this reference. `poll` replaces it.
    let cell = Rc::new(RefCell::new(unsafe { unbound(context) }));
    // SAFETY: the task owns the cell, which does not move, and drops it after the future.
    let future = Box::pin(job.call(unsafe { &*Rc::as_ptr(&cell) }));
    poll(id, Task { future, context: cell, waker }, context)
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
        enter(&Origin::root("engine job"), context, |context| poll(id, task, context));
    }
}

fn poll(id: u64, mut task: Task, context: &mut Context) -> JsResult<()> {
    // SAFETY: the future runs only in the next statement, and every poll puts in a fresh reference.
    // It holds no borrow of the cell across a wait, or `borrow_mut` would say so.
    *task.context.borrow_mut() = unsafe { unbound(context) };
    match task.future.as_mut().poll(&mut task::Context::from_waker(&task.waker)) {
        Poll::Ready(result) => result.map(drop),
        Poll::Pending => {
            context.state::<Futures>().waiting.borrow_mut().insert(id, task);
            Ok(())
        }
    }
}

/// Waits for `value` if it is a promise. The wake-up comes through the loop, which stays alive for it.
pub async fn settled(value: JsValue, shared: &RefCell<&mut Context>) -> JsResult<JsValue> {
    let Some(promise) = value.as_promise() else { return Ok(value) };
    let wake_up = Rc::new(shared.borrow().event_loop().handle("import"));
    wake_up.set_active(false);
    let future = {
        let context = &mut **shared.borrow_mut();
        let hold = NativeFunction::from_copy_closure_with_captures(
            |_, _, wake_up, _| {
                native::<Handle>(wake_up).inspect(|handle| handle.set_active(true));
                Ok(JsValue::undefined())
            },
            JsValue::from(instance(wake_up.clone(), context)),
        );
        let hold = hold.to_js_function(context.realm());
        promise.then(Some(hold.clone()), Some(hold), context)?;
        promise.into_js_future(context)?
    };
    let outcome = future.await;
    wake_up.set_ref(false);
    outcome
}
