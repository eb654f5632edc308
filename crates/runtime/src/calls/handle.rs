//! The way to a runtime from other threads.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{self, Poll};

use coil_core::halt::Halt;
use coil_core::mutex::lock;
use coil_core::native::Context;
use coil_core::remote::Remote;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::link::{Link, Target};
use super::posts::Queue;
use super::slot::Slot;
use super::{Call, CallStream};
use crate::{Error, Runtime, objects};

/// Reaches a runtime from any thread.
///
/// ```
/// use std::time::Duration;
///
/// let script = "
///     import { setTimeout as sleep } from 'node:timers/promises';
///     export const double = (n) => sleep(5, n * 2);
/// ";
/// let handle = coiljs::Runtime::builder().source("app", script).spawn()?;
///
/// // Both are in flight at once. In async code, write `.await` in place of `.wait()`.
/// let first = handle.call::<i32>("app", "double", (1,));
/// let second = handle.call::<i32>("app", "double", (2,)).time_limit(Duration::from_secs(10));
/// assert_eq!((first.wait()?, second.wait()?), (2, 4));
/// # Ok::<(), coiljs::Error>(())
/// ```
#[derive(Clone)]
pub struct Handle {
    pub(crate) link: Arc<Link>,
    pub(crate) posted: Weak<Queue>,
    /// Stops a spawned runtime when its last handle drops.
    pub(crate) owner: Option<Arc<StopOnDrop>>,
}

pub(crate) struct StopOnDrop(pub(crate) Remote);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.halt(|| Halt::Stopped);
    }
}

fn export(module: &str, export: &str, args: impl Serialize + Send + 'static) -> Target {
    let args = Box::new(move |context: &mut Context| objects::arguments(&args, context));
    Target::Export { module: module.into(), export: export.into(), args }
}

impl Handle {
    /// Calls a function that `module` exports. The first call [imports](Runtime::import) the module.
    /// `args` is a tuple, an array or a `Vec`.
    ///
    /// If the function returns a promise, the loop awaits it and serves other calls meanwhile. Calls of one
    /// module start in the order in which they were made. If the runtime ends, each fails with the reason.
    pub fn call<T: DeserializeOwned + Send + 'static>(
        &self,
        module: &str,
        export: &str,
        args: impl Serialize + Send + 'static,
    ) -> Call<T> {
        Call::start(&self.link, self.owner.clone(), self::export(module, export, args))
    }

    /// As [`call`](Self::call), for a function that gives an iterable or a stream, or a promise of one.
    pub fn stream<T: DeserializeOwned + Send + 'static>(
        &self,
        module: &str,
        export: &str,
        args: impl Serialize + Send + 'static,
    ) -> CallStream<T> {
        CallStream::start(&self.link, self.owner.clone(), self::export(module, export, args))
    }

    /// Loads `module` afresh, as [`Runtime::reload`] does. Calls in flight finish on the old version, and
    /// later ones wait for the new. If that fails to load, they get the old one.
    pub fn reload(&self, module: &str) -> Call<()> {
        Call::start(&self.link, self.owner.clone(), Target::Reload(module.into()))
    }

    /// Runs `work` on the runtime's thread, between two turns of its loop, whether or not the result
    /// is waited for. If the runtime goes first, or `work` panics, the result is [`Error::Stopped`].
    ///
    /// Use [`call`](Self::call) for anything that awaits. While `work` waits for a promise, later posts run
    /// on top of it, and it cannot return before they have.
    pub fn post<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Runtime) -> Result<T, Error> + Send + 'static,
    ) -> Pending<T> {
        let slot = Arc::new(Slot::default());
        let reply = Reply(slot.clone());
        let work = move |runtime: &mut Runtime| {
            if let Ok(result) = catch_unwind(AssertUnwindSafe(|| work(runtime))) {
                reply.send(result);
            }
        };
        if let Some(posted) = self.posted.upgrade() {
            lock(&posted).push_back(Box::new(work));
            self.link.remote.wake();
        }
        Pending { slot, _owner: self.owner.clone() }
    }

    /// Ends the runtime's script, even in a busy loop. Its calls then fail with [`Error::Stopped`].
    pub fn stop(&self) {
        self.link.remote.halt(|| Halt::Stopped);
    }

    /// Why the runtime has ended, such as [`Error::Uncaught`], [`Error::Exit`] or [`Error::MemoryLimit`].
    /// It is `None` while the runtime can still be called.
    pub fn end_reason(&self) -> Option<Error> {
        self.link.ending()
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Handle").field("end_reason", &self.end_reason()).finish_non_exhaustive()
    }
}

/// Closes its slot as it drops, so that nobody waits for work that will never run.
struct Reply<T>(Arc<Slot<T>>);

impl<T> Reply<T> {
    fn send(self, result: Result<T, Error>) {
        match result {
            Ok(value) => self.0.put(value),
            Err(error) => self.0.close(Some(error)),
        }
    }
}

impl<T> Drop for Reply<T> {
    fn drop(&mut self) {
        self.0.close(None);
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
        self.slot.wait().unwrap_or(Err(Error::Stopped))
    }
}

impl<T> Future for Pending<T> {
    type Output = Result<T, Error>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Self::Output> {
        self.slot.poll(task.waker()).map(|result| result.unwrap_or(Err(Error::Stopped)))
    }
}

impl<T> fmt::Debug for Pending<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Pending").finish_non_exhaustive()
    }
}
