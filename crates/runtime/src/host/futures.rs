//! The loop polls the futures of host functions.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::task::{self, Poll, Waker};

use coil_core::door::WakeUp;
use coil_core::native::{Completion, Context, ContextExt, JsResult, JsValue};
use coil_core::resource::{Kind, Resource};
use coil_loop::{Receiver, Sender};
use serde::Serialize;
use slab::Slab;

use super::body::{guarded, result_to_js};
use super::{HostError, Scope};

type Outcome = Box<dyn FnOnce(&mut Context) -> JsResult<JsValue>>;
type PollFn = Box<dyn FnMut(&Waker) -> Option<Outcome>>;

struct Task {
    poll: PollFn,
    waker: Waker,
    completion: Completion,
    _keeps_loop_alive: coil_loop::Handle,
}

#[derive(Default)]
struct Tasks {
    waiting: RefCell<Slab<Task>>,
    wake_ups: OnceCell<(Sender<u64>, Receiver<Context>)>,
}

/// A promise of the result of the future that `make` returns.
pub(super) fn start<R, F>(context: &mut Context, make: impl FnOnce(&mut Scope<'_>) -> F) -> JsResult<JsValue>
where
    R: Serialize + 'static,
    F: Future<Output = Result<R, HostError>> + 'static,
{
    let future = within_tokio(context, |context| Scope::run(context, |scope| Ok(make(scope))))?;
    // A tokio task that turns this loop cannot yield to have its budget refilled.
    #[cfg(feature = "tokio")]
    let future = tokio::task::coop::unconstrained(future);
    let mut future = Box::pin(future);
    let (completion, promise) =
        Completion::promise(Resource::new(Kind::HostCall, context).labelled("host.future"), context);
    let poll = move |waker: &Waker| {
        let polled = guarded(|| Ok(future.as_mut().poll(&mut task::Context::from_waker(waker))));
        let Poll::Ready(result) = polled.unwrap_or_else(|panic| Poll::Ready(Err(panic))) else {
            return None;
        };
        Some(Box::new(move |context: &mut Context| result_to_js(result, context)) as Outcome)
    };
    add_task(Box::new(poll), completion, context);
    Ok(promise.into())
}

fn within_tokio<T>(context: &mut Context, body: impl FnOnce(&mut Context) -> T) -> T {
    #[cfg(feature = "tokio")]
    if let Some(tokio) = context.get_data::<tokio::runtime::Handle>().cloned() {
        let _entered = tokio.enter();
        return body(context);
    }
    body(context)
}

fn add_task(poll: PollFn, completion: Completion, context: &mut Context) {
    let tasks: Rc<Tasks> = context.state();
    let (sender, _) = tasks.wake_ups.get_or_init(|| context.event_loop().channel(poll_task));
    let mut waiting = tasks.waiting.borrow_mut();
    let waker = Waker::from(Arc::new(WakeUp(waiting.vacant_key() as u64, sender.clone())));
    waker.wake_by_ref();
    waiting.insert(Task {
        poll,
        waker,
        completion,
        _keeps_loop_alive: context.event_loop().handle(Kind::HostCall.class_name()),
    });
}

/// A late wake-up may reach the task that took over the slot, which is only a spare poll.
fn poll_task(slot: u64, context: &mut Context) {
    let tasks: Rc<Tasks> = context.state();
    let outcome = within_tokio(context, |_| {
        tasks.waiting.borrow_mut().get_mut(slot as usize).and_then(|task| (task.poll)(&task.waker))
    });
    if let Some(outcome) = outcome {
        let task = tasks.waiting.borrow_mut().remove(slot as usize);
        task.completion.finish(context, outcome);
    }
}
