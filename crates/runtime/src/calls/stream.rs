//! A script's iterable, as a Rust stream.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Poll};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use super::function::Kept;
use super::link::{Link, Target};
use super::source::Source;
use super::ticket::Ticket;
use super::{Flights, StopOnDrop};
use crate::Error;
use crate::convert::transit;

/// The items of an async iterable, an iterable, a Node `Readable` or a web `ReadableStream`.
///
/// It comes from [`Handle::stream`](crate::Handle::stream), and can also be a part of a result, or an
/// argument of a host function. It is a [`futures_core::Stream`], and ends after its first error.
///
/// The script is asked for an item only when the host asks for one. Dropping it returns from the iterator,
/// or destroys or cancels the stream, and aborts the [`AbortSignal`](crate::AbortSignal) of its call.
///
/// ```
/// let script = "export async function* count(to) { for (let n = 1; n <= to; n++) yield n; }";
/// let handle = coiljs::Runtime::builder().source("app", script).spawn()?;
///
/// // In async code, write `while let Some(n) = numbers.next().await`.
/// let numbers = handle.stream::<u32>("app", "count", (3,));
/// assert_eq!(numbers.wait().collect::<Result<Vec<_>, _>>()?, [1, 2, 3]);
/// # Ok::<(), coiljs::Error>(())
/// ```
#[must_use = "dropping a stream cancels it"]
pub struct CallStream<T> {
    ticket: Ticket<T>,
    has_pulled: bool,
}

impl<T: DeserializeOwned + Send + 'static> CallStream<T> {
    pub(super) fn start(link: &Arc<Link>, owner: Option<Arc<StopOnDrop>>, target: Target) -> Self {
        let (ticket, start) = Ticket::new(link, owner, target, true);
        link.send(start);
        Self { ticket, has_pulled: false }
    }
}

impl<T> CallStream<T> {
    /// As [`Call::time_limit`](crate::Call::time_limit), for each item. The time between one item and the
    /// request for the next does not count.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.ticket.set_time_limit(limit);
        self
    }

    /// The next item, or `None` at the end. No item is lost if this future is dropped.
    pub async fn next(&mut self) -> Option<Result<T, Error>> {
        std::future::poll_fn(|task| self.poll_item(task)).await
    }

    /// An iterator that blocks this thread for each item, as [`Call::wait`](crate::Call::wait) does.
    pub fn wait(mut self) -> impl Iterator<Item = Result<T, Error>> {
        std::iter::from_fn(move || {
            self.pull();
            self.has_pulled = false;
            self.ticket.wait()
        })
    }

    fn pull(&mut self) {
        if !std::mem::replace(&mut self.has_pulled, true) {
            self.ticket.pull();
        }
    }

    fn poll_item(&mut self, task: &task::Context<'_>) -> Poll<Option<Result<T, Error>>> {
        self.pull();
        let next = self.ticket.poll(task.waker());
        self.has_pulled = next.is_pending();
        next
    }
}

impl<T> futures_core::Stream for CallStream<T> {
    type Item = Result<T, Error>;

    fn poll_next(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Option<Self::Item>> {
        self.get_mut().poll_item(task)
    }
}

impl<'de, T: DeserializeOwned + Send + 'static> Deserialize<'de> for CallStream<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        transit::receive(deserializer, "CallStream", |value, arrival| {
            let early_errors = Source::watch(&value, arrival.context)?;
            let early_errors = early_errors.map(|list| Kept::new(list.into(), false, arrival.context));
            let link = Flights::link(arrival.context);
            let kept = Kept::new(value, false, arrival.context);
            let (ticket, start) = Ticket::new(&link, None, Target::Value { kept, early_errors }, true);
            arrival.on_success(move || link.send(start));
            Ok(Self { ticket, has_pulled: false })
        })
    }
}

impl<T> fmt::Debug for CallStream<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("CallStream").field(&self.ticket.id).finish()
    }
}
