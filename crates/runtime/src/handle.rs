//! Using a runtime from other threads.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::task::{self, Poll, Waker};

use coil_core::halt::Halt;
use coil_core::mutex::lock;
use coil_core::remote::Remote;

use super::{Error, Runtime};

type Work = Box<dyn FnOnce(&mut Runtime) + Send>;

/// Work from handles. The runtime owns it, so what is still waiting drops with the runtime.
#[derive(Default)]
pub(super) struct Posted(Mutex<VecDeque<Work>>);

impl Posted {
    /// Runs what is there now. Later work waits for the next turn.
    pub(super) fn run(&self, runtime: &mut Runtime) {
        let batch = std::mem::take(&mut *lock(&self.0));
        batch.into_iter().for_each(|work| work(runtime));
    }

    pub(super) fn is_empty(&self) -> bool {
        lock(&self.0).is_empty()
    }
}

/// Reaches a runtime from any thread.
///
/// ```
/// # fn main() -> Result<(), coiljs::Error> {
/// let handle = coiljs::Runtime::builder().spawn()?;
/// // In async code, write `.await` in place of `.wait()`.
/// let sum = handle.post(|runtime| runtime.eval::<i32>("1 + 2")).wait()?;
/// assert_eq!(sum, 3);
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Handle {
    pub(super) remote: Remote,
    pub(super) posted: Weak<Posted>,
    /// Stops a spawned runtime when its last handle drops.
    pub(super) owner: Option<Arc<StopOnDrop>>,
}

pub(super) struct StopOnDrop(pub(super) Remote);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.halt(|| Halt::Stopped);
    }
}

impl Handle {
    /// Runs `work` on the runtime's thread, between two turns of its loop, whether or not the result
    /// is waited for. If the runtime goes first, or `work` panics, the result is [`Error::Stopped`].
    pub fn post<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Runtime) -> Result<T, Error> + Send + 'static,
    ) -> Pending<T> {
        let slot = Arc::new(Slot { state: Mutex::new((None, None)), filled: Condvar::new() });
        let mut reply = Reply { slot: slot.clone(), result: None };
        let work =
            move |runtime: &mut Runtime| reply.set(catch_unwind(AssertUnwindSafe(|| work(runtime))).ok());
        if let Some(posted) = self.posted.upgrade() {
            lock(&posted.0).push_back(Box::new(work));
            self.remote.wake();
        }
        Pending { slot, _owner: self.owner.clone() }
    }

    /// Ends the runtime's script, even in a busy loop. Its calls then fail with [`Error::Stopped`].
    pub fn stop(&self) {
        self.remote.halt(|| Halt::Stopped);
    }
}

type SlotState<T> = (Option<Result<T, Error>>, Option<Waker>);

struct Slot<T> {
    state: Mutex<SlotState<T>>,
    filled: Condvar,
}

/// Fills its slot as it drops, so that nobody waits for work that will never run.
struct Reply<T> {
    slot: Arc<Slot<T>>,
    result: Option<Result<T, Error>>,
}

impl<T> Reply<T> {
    fn set(&mut self, result: Option<Result<T, Error>>) {
        self.result = result;
    }
}

impl<T> Drop for Reply<T> {
    fn drop(&mut self) {
        let result = self.result.take().unwrap_or(Err(Error::Stopped));
        let (_, waker) = std::mem::replace(&mut *lock(&self.slot.state), (Some(result), None));
        self.slot.filled.notify_one();
        waker.into_iter().for_each(Waker::wake);
    }
}

/// The result of [`Handle::post`]. Await it on any executor, or [`wait`](Self::wait) for it.
pub struct Pending<T> {
    slot: Arc<Slot<T>>,
    _owner: Option<Arc<StopOnDrop>>,
}

impl<T> Pending<T> {
    /// Blocks this thread until the result is there. Never call it on the runtime's own thread.
    pub fn wait(self) -> Result<T, Error> {
        let filled = self.slot.filled.wait_while(lock(&self.slot.state), |(result, _)| result.is_none());
        filled.unwrap_or_else(PoisonError::into_inner).0.take().unwrap_or(Err(Error::Stopped))
    }
}

impl<T> Future for Pending<T> {
    type Output = Result<T, Error>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Self::Output> {
        let (result, waker) = &mut *lock(&self.slot.state);
        *waker = Some(task.waker().clone());
        result.take().map_or(Poll::Pending, Poll::Ready)
    }
}
