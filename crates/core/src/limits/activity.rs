//! Whose code is running: each call from the host, with all the work that it starts.

use std::io;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use boa_engine::{Context, Finalize, JsData, JsValue, Trace};

use super::Alarm;
use crate::diagnostics::Exchange;
use crate::mutex::lock;
use crate::native::new_object;

/// One call from the host, and its clock. It travels in the async context, so the call's promise
/// reactions, timers and sockets have it too.
pub struct Activity(Mutex<State>);

struct State {
    limit: Option<Duration>,
    started: Instant,
    stage: Stage,
    skips_pause: bool,
    on_timeout: Option<Box<dyn FnOnce() + Send>>,
}

/// Each but the first has the time at which it was reached.
#[derive(Clone, Copy)]
enum Stage {
    Running,
    Paused(Instant),
    Finished(Instant),
    TimedOut(Instant),
}

impl State {
    fn deadline(&self) -> Option<Instant> {
        self.started.checked_add(self.limit?)
    }
}

impl Activity {
    /// Its clock starts now.
    pub fn new(limit: Option<Duration>) -> Arc<Self> {
        let state = State {
            limit,
            started: Instant::now(),
            stage: Stage::Running,
            skips_pause: false,
            on_timeout: None,
        };
        Arc::new(Self(Mutex::new(state)))
    }

    /// Has `report` called if it times out, on the thread that notices.
    pub fn on_timeout(&self, report: impl FnOnce() + Send + 'static) {
        lock(&self.0).on_timeout = Some(Box::new(report));
    }

    /// The time that it may take.
    pub fn limit(&self) -> Option<Duration> {
        lock(&self.0).limit
    }

    /// Replaces the limit, unless it has ended.
    pub fn set_limit(&self, limit: Duration) {
        let mut state = lock(&self.0);
        if matches!(state.stage, Stage::Running | Stage::Paused(_)) {
            state.limit = Some(limit);
        }
    }

    /// When it times out, while its clock runs.
    pub fn deadline(&self) -> Option<Instant> {
        let state = lock(&self.0);
        state.deadline().filter(|_| matches!(state.stage, Stage::Running))
    }

    /// An alarm that times it out at its deadline, if it has one, whatever the runtime is doing then.
    pub fn alarm(self: &Arc<Self>) -> io::Result<Option<Alarm>> {
        let activity = self.clone();
        self.deadline().map(|deadline| Alarm::at(deadline, move || _ = activity.is_overdue())).transpose()
    }

    /// Whether it has timed out, which this also notices.
    pub fn is_overdue(&self) -> bool {
        if self.deadline().is_some_and(|deadline| deadline <= Instant::now()) {
            self.time_out();
        }
        self.has_timed_out()
    }

    /// As [`is_overdue`](Self::is_overdue), without a look at the clock.
    pub fn has_timed_out(&self) -> bool {
        matches!(lock(&self.0).stage, Stage::TimedOut(_))
    }

    /// Stops its clock. False if that was too late.
    pub fn pause(&self) -> bool {
        self.stop(true)
    }

    /// Stops its clock for good. False if that was too late.
    pub fn finish(&self) -> bool {
        let is_in_time = self.stop(false);
        let report = lock(&self.0).on_timeout.take();
        drop(report);
        is_in_time
    }

    /// As [`finish`](Self::finish), from outside any run of JavaScript, for a caller that has its answer.
    pub fn retire(&self) {
        let mut state = lock(&self.0);
        if !matches!(state.stage, Stage::TimedOut(_)) {
            state.stage = Stage::Finished(state.started);
        }
    }

    fn stop(&self, is_pause: bool) -> bool {
        let stage = if is_pause { Stage::Paused } else { Stage::Finished };
        let (now, mut state) = (Instant::now(), lock(&self.0));
        match state.stage {
            Stage::Running if state.deadline().is_some_and(|deadline| deadline <= now) => {
                drop(state);
                self.time_out();
                return false;
            }
            Stage::Running if is_pause && state.skips_pause => state.skips_pause = false,
            Stage::Running => state.stage = stage(now),
            Stage::Paused(since) => state.stage = stage(since),
            Stage::Finished(_) => {}
            Stage::TimedOut(_) => return false,
        }
        true
    }

    /// Lets a paused clock go on from where it stood.
    pub fn resume(&self) {
        let mut state = lock(&self.0);
        if let Stage::Paused(since) = state.stage {
            state.started += since.elapsed();
            state.stage = Stage::Running;
        }
    }

    /// Starts a paused clock from zero. If it comes ahead of that pause, from another thread, the clock runs on.
    pub fn restart(&self) {
        let mut state = lock(&self.0);
        match state.stage {
            Stage::Paused(_) => (state.started, state.stage) = (Instant::now(), Stage::Running),
            _ => state.skips_pause = true,
        }
    }

    /// Ends it as a failure. False if it had ended.
    pub(super) fn time_out(&self) -> bool {
        let mut state = lock(&self.0);
        if matches!(state.stage, Stage::Finished(_) | Stage::TimedOut(_)) {
            return false;
        }
        state.stage = Stage::TimedOut(Instant::now());
        let report = state.on_timeout.take();
        drop(state);
        if let Some(report) = report {
            report();
        }
        true
    }

    pub(super) fn started(&self) -> Instant {
        lock(&self.0).started
    }

    /// Whether the host still waits for it.
    pub fn is_wanted(&self) -> bool {
        matches!(lock(&self.0).stage, Stage::Running | Stage::Paused(_))
    }

    /// Whether its time ran out during a run of JavaScript that `began` then, and is still going.
    /// The ticks and microtasks that follow its result count, since they are part of the same run.
    pub(super) fn ran_out_since(&self, began: Instant, now: Instant) -> bool {
        let state = lock(&self.0);
        let is_late = state.deadline().is_some_and(|deadline| deadline <= now);
        match state.stage {
            Stage::Running => is_late,
            Stage::Paused(since) | Stage::Finished(since) => is_late && began <= since,
            Stage::TimedOut(since) => began <= since,
        }
    }

    /// Makes the running code, and all that it starts, part of this activity.
    pub fn enter(self: &Arc<Self>, context: &mut Context) {
        let frame = Frame { activity: Some(self.clone()), exchange: None, stores: JsValue::undefined() };
        context.set_async_context(new_object(None, frame, context).into());
    }

    /// The activity of the running code.
    pub fn current(context: &Context) -> Option<Arc<Self>> {
        context.async_context().as_object()?.downcast_ref::<Frame>()?.activity.clone()
    }
}

/// The async context within an activity, or within a request that diagnostics follow. Otherwise the context is the stores alone.
#[derive(Finalize, JsData, Trace)]
struct Frame {
    #[unsafe_ignore_trace]
    activity: Option<Arc<Activity>>,
    #[unsafe_ignore_trace]
    exchange: Option<Rc<Exchange>>,
    stores: JsValue,
}

/// The state of every `AsyncLocalStorage`, as one value that only they understand.
pub fn current_stores(context: &mut Context) -> JsValue {
    let current = context.async_context();
    let stores = current.as_object().and_then(|frame| Some(frame.downcast_ref::<Frame>()?.stores.clone()));
    stores.unwrap_or_else(|| current.clone())
}

/// Replaces the [stores](current_stores), and keeps the rest of the context.
pub fn set_stores(stores: JsValue, context: &mut Context) {
    let rest = context.async_context().as_object().and_then(|frame| {
        frame.downcast_ref::<Frame>().map(|frame| (frame.activity.clone(), frame.exchange.clone()))
    });
    let frame = match rest {
        Some((activity, exchange)) => new_object(None, Frame { activity, exchange, stores }, context).into(),
        None => stores,
    };
    context.set_async_context(frame);
}

/// The request that the async context `frame` is part of.
pub(crate) fn exchange_in(frame: &JsValue) -> Option<Rc<Exchange>> {
    frame.as_object()?.downcast_ref::<Frame>()?.exchange.clone()
}

/// Makes the running code part of a request, and keeps the rest of the context.
pub(crate) fn enter_exchange(exchange: Rc<Exchange>, context: &mut Context) {
    if exchange_in(context.async_context()).is_none_or(|current| !Rc::ptr_eq(&current, &exchange)) {
        let frame = Frame {
            activity: Activity::current(context),
            exchange: Some(exchange),
            stores: current_stores(context),
        };
        context.set_async_context(new_object(None, frame, context).into());
    }
}
