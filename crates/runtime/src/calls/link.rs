//! What a runtime shares with the threads that call it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use coil_core::limits::{Activity, WatchSwitch};
use coil_core::mutex::lock;
use coil_core::native::{Context, ContextExt, JsValue};
use coil_core::remote::Remote;
use coil_loop::Sender;

use super::function::Kept;
use super::ticket::Sink;
use crate::Error;
use crate::convert::Converted;

pub(super) type CallId = u64;
pub(super) type Arguments = Box<dyn FnOnce(&mut Context) -> Converted<Vec<JsValue>> + Send>;

pub(super) enum Message {
    Start(CallId, Box<Request>),
    /// The module that the call was waiting for has been loaded, or has failed to.
    Resume(CallId),
    /// The host wants the next item of a stream.
    Pull(CallId),
    /// The host has dropped the call, or its time has run out.
    Cancel(CallId),
    /// The kept value with this key no longer keeps the loop alive.
    Unref(usize),
    Release(usize),
}

pub(super) struct Request {
    pub(super) target: Target,
    pub(super) is_stream: bool,
    pub(super) sink: Box<dyn Sink>,
    pub(super) activity: Arc<Activity>,
}

/// Where a call's result, or a stream's source, comes from.
pub(super) enum Target {
    Export { module: String, export: String, args: Arguments },
    Function(Arc<Kept>, Arguments),
    Value { kept: Arc<Kept>, early_errors: Option<Arc<Kept>> },
    Reload(String),
}

pub(crate) struct Link {
    pub(crate) remote: Remote,
    pub(super) watch: WatchSwitch,
    pub(crate) time_limit: Mutex<Option<Duration>>,
    thread: ThreadId,
    last_id: AtomicU64,
    /// `None` once the runtime has ended.
    messages: Mutex<Option<VecDeque<Message>>>,
    /// Tells the loop that there are messages.
    bell: Sender<()>,
    ending: Mutex<Option<Error>>,
}

impl Link {
    pub(super) fn new(bell: Sender<()>, time_limit: Option<Duration>, context: &Context) -> Self {
        Self {
            remote: context.core().remote.clone(),
            watch: context.core().watch.switch.clone(),
            time_limit: Mutex::new(time_limit),
            thread: thread::current().id(),
            last_id: AtomicU64::new(0),
            messages: Mutex::new(Some(VecDeque::new())),
            bell,
            ending: Mutex::default(),
        }
    }

    pub(super) fn next_id(&self) -> CallId {
        self.last_id.fetch_add(1, Ordering::Relaxed)
    }

    /// Whether this is the runtime's own thread, which must not block for a result.
    pub(super) fn is_home(&self) -> bool {
        thread::current().id() == self.thread
    }

    /// A message to a runtime that has ended is dropped, which fails its call.
    pub(super) fn send(&self, message: Message) {
        let mut guard = lock(&self.messages);
        if let Some(messages) = guard.as_mut() {
            messages.push_back(message);
            let is_first = messages.len() == 1;
            drop(guard);
            if is_first {
                self.ring();
            }
        }
    }

    /// Puts calls that had to wait ahead of those that were made after them.
    pub(super) fn resume(&self, calls: Vec<CallId>) {
        if let Some(messages) = lock(&self.messages).as_mut() {
            calls.into_iter().rev().for_each(|id| messages.push_front(Message::Resume(id)));
        }
        self.ring();
    }

    pub(super) fn ring(&self) {
        self.bell.send(());
    }

    pub(super) fn receive(&self) -> Option<Message> {
        lock(&self.messages).as_mut()?.pop_front()
    }

    pub(super) fn has_messages(&self) -> bool {
        lock(&self.messages).as_ref().is_some_and(|messages| !messages.is_empty())
    }

    pub(super) fn end(&self, reason: Error) {
        lock(&self.ending).get_or_insert(reason);
        let unread = lock(&self.messages).take();
        drop(unread);
    }

    pub(super) fn ending(&self) -> Option<Error> {
        lock(&self.ending).as_ref().map(Error::duplicate)
    }
}
