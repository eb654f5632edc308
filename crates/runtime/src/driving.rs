//! How a method of `Runtime` enters JavaScript, and turns the loop until it has its result.

use std::sync::Arc;
use std::time::Duration;

use boa_engine::builtins::promise::PromiseState;
use coil_core::halt::Halt;
use coil_core::limits::{Activity, Alarm};
use coil_core::native::{Context, ContextExt, JsError, JsResult, JsValue};
use coil_core::resource::Resource;
use coil_core::{door, panics};
use coil_loop::Wait;
use serde::de::DeserializeOwned;

use crate::calls::Posts;
use crate::convert::{Converted, from_js};
use crate::promises::{awaited, on_settled};
use crate::{Error, Runtime};

pub(crate) struct Driver {
    activity: Arc<Activity>,
    /// Wakes the loop when time is up. Most calls never sleep, and need none.
    alarm: Option<Alarm>,
}

impl Runtime {
    /// Runs `call` under the limit for one call.
    pub(crate) fn limited<T>(
        &mut self,
        call: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (limit, watch) = (self.flights.time_limit(), &self.instance.context.core().watch);
        if limit.is_none() && !watch.has_busy_limit() && !self.posts.is_inside_one() {
            return self.contained(call);
        }
        let activity = Activity::new(limit);
        let outer_activity = watch.driver.replace(Some(activity.clone()));
        let outer = self.driver.replace(Driver { activity: activity.clone(), alarm: None });
        let result = self.contained(call);
        self.driver = outer;
        self.instance.context.core().watch.driver.replace(outer_activity);
        activity.retire();
        result
    }

    pub(crate) fn contained<T>(
        &mut self,
        call: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        panics::contain(self, |runtime| &mut runtime.instance.context, call)
            .unwrap_or_else(|ending| Err(self.ended_by(ending)))
    }

    /// Converts what `body` returns, after waiting for it as `await` would.
    pub(crate) fn settle<T: DeserializeOwned>(
        &mut self,
        body: impl FnOnce(&mut Context) -> Converted,
    ) -> Result<T, Error> {
        let (value, promise) = self.enter(|context| {
            let value = body(context)?;
            let promise = awaited(&value, context)?;
            promise.iter().try_for_each(|promise| on_settled(promise, context, pause_if_buried))?;
            Ok((value, promise))
        })?;
        let Some(promise) = promise else { return self.convert(value) };
        Posts::awaiting(self, &promise, |runtime| {
            while promise.state() == PromiseState::Pending && runtime.step(Wait::ForWork)? {}
            Ok::<_, Error>(())
        })?;
        self.driver.as_ref().inspect(|driver| driver.activity.resume());
        match promise.state() {
            PromiseState::Pending => Err(Error::Unsettled),
            PromiseState::Fulfilled(value) => self.convert(value),
            PromiseState::Rejected(reason) => self.enter(|_| Err(JsError::from_opaque(reason).into())),
        }
    }

    fn convert<T: DeserializeOwned>(&mut self, value: JsValue) -> Result<T, Error> {
        if value.is_object() || self.instance.context.interrupt_handle().is_requested() {
            return self.enter(|context| from_js(value, context));
        }
        // No script can run and no limit is waiting to be checked, so the door would only add to the cost of a small call.
        let context = &mut *self.instance.context;
        from_js(value, context).map_err(|error| error.into_public(context))
    }

    /// Goes through the door. What `body` throws is the host's to handle, not `uncaughtException`'s.
    pub(crate) fn enter<T>(&mut self, body: impl FnOnce(&mut Context) -> Converted<T>) -> Result<T, Error> {
        let activity = self.driver.as_ref().map(|driver| &driver.activity);
        let result = door::enter(&Resource::root("host"), &mut self.instance.context, |context| {
            activity.inspect(|activity| activity.enter(context));
            context.poll_interrupt()?;
            Ok(body(context).map_err(|error| error.into_public(context)))
        });
        let has_timed_out = activity.is_some_and(|activity| activity.has_timed_out());
        self.check_running()?;
        if has_timed_out { Err(Error::TimeLimit) } else { result.unwrap_or(Err(Error::Stopped)) }
    }

    /// One turn of the loop, and then the posts. True if there is more to do.
    pub(crate) fn step(&mut self, wait: Wait) -> Result<bool, Error> {
        self.check_running()?;
        let event_loop = self.instance.context.event_loop().clone();
        let is_first = event_loop.metrics().started_at.is_none();
        if is_first {
            event_loop.start(&mut self.instance.context);
        }
        // The first timers may have settled what the caller is waiting for.
        let wait = match (if is_first { Some(Duration::ZERO) } else { self.posts.delay() }, wait) {
            (Some(delay), Wait::AtMost(most)) => Wait::AtMost(delay.min(most)),
            (delay, wait) => delay.map_or(wait, Wait::AtMost),
        };
        if wait != Wait::AtMost(Duration::ZERO) {
            self.wake_at_deadline()?;
        }
        event_loop.turn(wait, &mut self.instance.context)?;
        // A call that is overdue returns before more posts bury it.
        let timely = self.check_in_time();
        if timely.is_ok() {
            Posts::run(self);
        }
        self.check_running()?;
        timely.and_then(|()| self.check_in_time())?;
        Ok(event_loop.is_alive() || !self.posts.is_empty() || self.flights.has_messages())
    }

    fn wake_at_deadline(&mut self) -> Result<(), Error> {
        if let Some(driver) = self.driver.as_mut().filter(|driver| driver.alarm.is_none())
            && let Some(deadline) = driver.activity.deadline()
        {
            let remote = self.instance.context.core().remote.clone();
            driver.alarm = Some(Alarm::at(deadline, move || _ = remote.wake())?);
        }
        Ok(())
    }

    fn check_in_time(&self) -> Result<(), Error> {
        if self.driver.as_ref().is_some_and(|it| it.activity.is_overdue()) {
            Err(Error::TimeLimit)
        } else {
            Ok(())
        }
    }

    pub(crate) fn check_running(&mut self) -> Result<(), Error> {
        let halt = self.instance.context.core().halt.borrow().clone();
        halt.map_or(Ok(()), |halt| Err(self.ended_by(halt)))
    }

    /// The error for `halt`, which the runtime's handles and calls are told of too.
    pub(crate) fn ended_by(&mut self, halt: Halt) -> Error {
        let is_final = !matches!(halt, Halt::CallTimeLimit);
        let error = match (self.flights.ending(), halt) {
            // Describing it again would run its getters again.
            (Some(known @ Error::Uncaught(_)), Halt::Uncaught { .. }) => known,
            (_, halt) => Error::from_halt(halt, &mut self.instance.context),
        };
        if is_final {
            self.flights.end_all(error.duplicate());
        }
        error
    }
}

/// A post that has its result is not to blame for the time that those on top of it take.
fn pause_if_buried(_: JsResult<JsValue>, context: &mut Context) {
    if let Some(activity) = Activity::current(context)
        && context.core().watch.driver.borrow().as_ref().is_some_and(|top| !Arc::ptr_eq(top, &activity))
    {
        activity.pause();
    }
}
