//! A call in flight.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Poll};
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::StopOnDrop;
use super::link::{Link, Target};
use super::ticket::Ticket;
use crate::Error;

/// The result of [`Handle::call`](crate::Handle::call) or [`Function::call`](crate::Function::call).
/// Await it on any executor, or [`wait`](Self::wait) for it.
///
/// The call has started already, and runs whether or not it is waited for. Dropping it gives up its result
/// or its error, and aborts its [`AbortSignal`](crate::AbortSignal) if it was given one.
pub struct Call<T>(Ticket<T>);

impl<T: DeserializeOwned + Send + 'static> Call<T> {
    pub(super) fn start(link: &Arc<Link>, owner: Option<Arc<StopOnDrop>>, target: Target) -> Self {
        let (ticket, start) = Ticket::new(link, owner, target, false);
        link.send(start);
        Self(ticket)
    }
}

impl<T> Call<T> {
    /// Fails this call alone with [`Error::TimeLimit`] if it has no result this long after it was made.
    /// It replaces [`Builder::call_time_limit`](crate::Builder::call_time_limit).
    ///
    /// The call fails on time whatever the runtime is doing, and its signal is aborted. If its own code is
    /// running then, and goes on for a few milliseconds, that is stopped where it is. Its timers and sockets stay, and their callbacks may each
    /// hold the thread for `limit`, or for 100 ms if that is more.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.0.set_time_limit(limit);
        self
    }

    /// Blocks this thread until the result is there. On the runtime's own thread, where that would never
    /// happen, it fails with [`Error::Unsettled`].
    pub fn wait(self) -> Result<T, Error> {
        self.0.wait().unwrap_or(Err(Error::Stopped))
    }
}

impl<T> Future for Call<T> {
    type Output = Result<T, Error>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Self::Output> {
        self.0.poll(task.waker()).map(|result| result.unwrap_or(Err(Error::Stopped)))
    }
}

impl<T> fmt::Debug for Call<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Call").field(&self.0.id).finish()
    }
}
