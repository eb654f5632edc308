//! The queues of those who wait at places in shared memory, for all threads.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use crate::builtins::array_buffer::SharedArrayBuffer;
use crate::host::OnTimeout;
use crate::job::{NativeAsyncJob, TimeoutJob};
use crate::object::builtins::JsPromise;
use crate::{Context, JsResult, JsString, JsValue, js_string};

/// An address, and a number that orders those who wait there.
type Key = (usize, u64);

enum Waiter {
    Blocked(Thread),
    Promised(oneshot::Sender<()>),
}

struct Queues {
    waiters: BTreeMap<Key, Waiter>,
    arrivals: u64,
}

fn queues() -> MutexGuard<'static, Queues> {
    static QUEUES: Mutex<Queues> = Mutex::new(Queues { waiters: BTreeMap::new(), arrivals: 0 });
    QUEUES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A wish to wait for as long as an element has a value.
pub(super) struct Wait {
    pub(super) memory: SharedArrayBuffer,
    pub(super) at: usize,
    pub(super) size: usize,
    pub(super) expected: u64,
    pub(super) timeout: Option<Duration>,
}

/// A place in a queue, which is given up with this. It keeps the address from being used again.
struct Ticket {
    key: Key,
    _memory: SharedArrayBuffer,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        leave(self.key);
    }
}

/// Whether the waiter was still in its queue.
fn leave(key: Key) -> bool {
    let waiter = queues().waiters.remove(&key);
    waiter.is_some()
}

fn outcome(was_notified: bool) -> JsString {
    if was_notified { js_string!("ok") } else { js_string!("timed-out") }
}

impl Wait {
    /// Joins the queue, or says why there is no need to.
    fn join(&self, waiter: Waiter) -> Result<Ticket, JsString> {
        let mut queues = queues();
        if self.memory.load(self.at, self.size, SeqCst) != Some(self.expected) {
            return Err(js_string!("not-equal"));
        }
        if self.timeout == Some(Duration::ZERO) {
            return Err(outcome(false));
        }
        queues.arrivals += 1;
        let key = (self.memory.address(self.at), queues.arrivals);
        queues.waiters.insert(key, waiter);
        Ok(Ticket { key, _memory: self.memory.clone() })
    }

    pub(super) fn block(&self, context: &mut Context) -> JsResult<JsString> {
        let (ticket, start) = match self.join(Waiter::Blocked(thread::current())) {
            Ok(ticket) => (ticket, Instant::now()),
            Err(reason) => return Ok(reason),
        };
        while let Some(left) = self.timeout.unwrap_or(Duration::MAX).checked_sub(start.elapsed())
            && queues().waiters.contains_key(&ticket.key)
        {
            thread::park_timeout(left.min(crate::host::BLOCKING_SLICE));
            context.poll_interrupt()?;
        }
        let has_timed_out = leave(ticket.key);
        if let (true, Some(timeout), Some(OnTimeout(tell))) =
            (has_timed_out, self.timeout, context.get_data())
        {
            tell(timeout, context);
        }
        Ok(outcome(!has_timed_out))
    }

    /// A promise of the outcome, or the outcome itself if there is no need to wait.
    pub(super) fn promise(&self, context: &mut Context) -> JsValue {
        let (sender, receiver) = oneshot::async_channel();
        let ticket = match self.join(Waiter::Promised(sender)) {
            Ok(ticket) => ticket,
            Err(reason) => return reason.into(),
        };
        let (key, (promise, resolvers)) = (ticket.key, JsPromise::new_pending(context));
        let timer = self.timeout.map(|timeout| {
            // Leaving drops the sender, which ends the wait.
            let expire = move |_: &mut Context| Ok(leave(key).into());
            let job = TimeoutJob::with_realm(expire, context.realm().clone(), timeout);
            let token = job.cancellation_token().clone();
            context.enqueue_job(job.into());
            token
        });
        let job = NativeAsyncJob::after(receiver, move |received, context| {
            drop(ticket);
            if let Some(timer) = timer {
                timer.cancel(context);
            }
            resolvers
                .resolve
                .call(&JsValue::undefined(), &[outcome(received.is_ok()).into()], context)
                .map(drop)
        });
        context.enqueue_job(job.into());
        promise.into()
    }
}

impl SharedArrayBuffer {
    /// `Atomics.wait` on the `size` bytes at `at`, with its answer. An interrupt ends it.
    pub fn wait(
        &self,
        at: usize,
        size: usize,
        expected: u64,
        timeout: Option<Duration>,
        context: &mut Context,
    ) -> JsResult<JsString> {
        Wait { memory: self.clone(), at, size, expected, timeout }.block(context)
    }

    /// `Atomics.notify` on the byte at `at`.
    pub fn notify(&self, at: usize, most: usize) -> usize {
        notify(self.address(at), most)
    }
}

/// Wakes up to `most` of those who wait at `address`, the earliest first, and gives their number.
pub(super) fn notify(address: usize, most: usize) -> usize {
    let mut queues = queues();
    let keys: Vec<Key> =
        queues.waiters.range((address, 0)..=(address, u64::MAX)).take(most).map(|(key, _)| *key).collect();
    let woken: Vec<_> = keys.iter().filter_map(|key| queues.waiters.remove(key)).collect();
    drop(queues);
    for waiter in woken {
        match waiter {
            Waiter::Blocked(thread) => thread.unpark(),
            Waiter::Promised(sender) => drop(sender.send(())),
        }
    }
    keys.len()
}
