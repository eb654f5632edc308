//! The caller's half of a call.

use std::sync::Arc;
use std::task::{Poll, Waker};
use std::time::Duration;

use coil_core::limits::{Activity, Alarm};
use coil_core::mutex::lock;
use coil_core::native::{Context, JsValue};
use serde::de::DeserializeOwned;

use super::StopOnDrop;
use super::link::{CallId, Link, Message, Request, Target};
use super::slot::Slot;
use crate::Error;
use crate::convert::{Converted, from_js};

/// The runtime's end of a [`Slot`], whatever its type.
pub(super) trait Sink: Send {
    /// Converts `value` and hands it over, if the call is still in time.
    fn put(&self, value: JsValue, context: &mut Context) -> Converted<()>;

    fn close(&self, error: Option<Error>);
}

struct TypedSink<T> {
    slot: Arc<Slot<T>>,
    activity: Arc<Activity>,
    link: Arc<Link>,
    is_stream: bool,
}

impl<T: DeserializeOwned + Send> Sink for TypedSink<T> {
    fn put(&self, value: JsValue, context: &mut Context) -> Converted<()> {
        let value = from_js(value, context)?;
        let is_in_time = if self.is_stream { self.activity.pause() } else { self.activity.finish() };
        if is_in_time {
            self.slot.put(value);
        }
        Ok(())
    }

    fn close(&self, error: Option<Error>) {
        let is_in_time = self.activity.finish();
        self.slot.close(if is_in_time { error } else { Some(Error::TimeLimit) });
    }
}

/// Nobody waits for a result that will never come.
impl<T> Drop for TypedSink<T> {
    fn drop(&mut self) {
        if !self.slot.is_closed() {
            self.slot.close(Some(self.link.ending().unwrap_or(Error::Stopped)));
        }
    }
}

pub(super) struct Ticket<T> {
    pub(super) id: CallId,
    link: Arc<Link>,
    slot: Arc<Slot<T>>,
    activity: Arc<Activity>,
    /// Fails the call on time even while other code holds the runtime's thread.
    alarm: Option<Alarm>,
    _owner: Option<Arc<StopOnDrop>>,
}

impl<T: DeserializeOwned + Send + 'static> Ticket<T> {
    /// Also gives the message that starts the call.
    pub(super) fn new(
        link: &Arc<Link>,
        owner: Option<Arc<StopOnDrop>>,
        target: Target,
        is_stream: bool,
    ) -> (Self, Message) {
        let (id, slot) = (link.next_id(), Arc::new(Slot::default()));
        let activity = Activity::new(*lock(&link.time_limit));
        // What the script keeps of a call must not keep the host's values.
        let (late_slot, late_link) = (Arc::downgrade(&slot), Arc::downgrade(link));
        activity.on_timeout(move || {
            late_link.upgrade().inspect(|link| link.send(Message::Cancel(id)));
            late_slot.upgrade().inspect(|slot| slot.close(Some(Error::TimeLimit)));
        });
        let sink =
            TypedSink { slot: slot.clone(), activity: activity.clone(), link: link.clone(), is_stream };
        let request = Request { target, is_stream, sink: Box::new(sink), activity: activity.clone() };
        let mut ticket = Self { id, link: link.clone(), slot, activity, alarm: None, _owner: owner };
        ticket.set_alarm();
        (ticket, Message::Start(id, Box::new(request)))
    }
}

impl<T> Ticket<T> {
    pub(super) fn set_time_limit(&mut self, limit: Duration) {
        self.activity.set_limit(limit);
        self.set_alarm();
    }

    fn set_alarm(&mut self) {
        self.alarm = self.activity.alarm().unwrap_or_else(|error| {
            self.link.send(Message::Cancel(self.id));
            self.slot.close(Some(error.into()));
            None
        });
        if self.alarm.is_some() {
            self.link.watch.turn_on();
        }
    }

    /// Asks a stream for an item, and starts the clock for it.
    pub(super) fn pull(&mut self) {
        if !self.slot.is_closed() {
            self.activity.restart();
            self.set_alarm();
            self.link.send(Message::Pull(self.id));
        }
    }

    pub(super) fn poll(&self, waker: &Waker) -> Poll<Option<Result<T, Error>>> {
        self.slot.poll(waker)
    }

    pub(super) fn wait(&self) -> Option<Result<T, Error>> {
        if self.link.is_home() && !self.slot.is_closed() {
            self.link.send(Message::Cancel(self.id));
            self.slot.close(Some(Error::Unsettled));
        }
        self.slot.wait()
    }
}

impl<T> Drop for Ticket<T> {
    fn drop(&mut self) {
        if !self.slot.is_closed() && self.activity.is_wanted() {
            self.link.send(Message::Cancel(self.id));
        }
    }
}
