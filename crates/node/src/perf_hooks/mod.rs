//! Time, the loop's totals and histograms.

mod samples;

use std::time::{Duration, Instant};

use coil_core::instance::StartUpTimes;
use coil_core::native::{Context, ContextExt, Exports, IntoJs, JsResult};

use crate::process::lifecycle::LoopExit;

/// The moment from which `performance` and `process.uptime` count. A worker has its parent's.
#[derive(Clone, Copy)]
pub(crate) struct TimeOrigin {
    /// Since the Unix epoch.
    wall_time: Duration,
    /// How long before the start of this runtime's clock it was.
    lead: Duration,
}

impl TimeOrigin {
    pub(crate) fn of(context: &mut Context) -> Self {
        if let Some(origin) = context.get_data::<Self>() {
            return *origin;
        }
        let clock = context.event_loop().clock();
        let origin = Self { wall_time: clock.wall_time().saturating_sub(clock.now()), lead: Duration::ZERO };
        context.insert_data(origin);
        origin
    }

    /// The time from the origin to a reading of the runtime's clock.
    pub(crate) fn until(self, time: Duration) -> Duration {
        time + self.lead
    }

    fn milliseconds_until(self, time: Duration) -> f64 {
        milliseconds(self.until(time))
    }
}

/// A [`TimeOrigin`] on its way to a worker.
pub(crate) struct SentOrigin {
    wall_time: Duration,
    instant: Instant,
}

impl SentOrigin {
    /// `None` under a seed, where each thread has a simulated clock of its own.
    pub(crate) fn of(context: &mut Context) -> Option<Self> {
        if context.core().simulated.is_some() {
            return None;
        }
        let origin = TimeOrigin::of(context);
        let age = origin.until(context.event_loop().clock().now());
        Some(Self { wall_time: origin.wall_time, instant: Instant::now().checked_sub(age)? })
    }

    pub(crate) fn adopt(self, context: &mut Context) {
        let now = context.event_loop().clock().now();
        let lead = self.instant.elapsed().saturating_sub(now);
        context.insert_data(TimeOrigin { wall_time: self.wall_time, lead });
    }
}

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    let origin = TimeOrigin::of(exports.context);
    let time_of = move |reading| origin.milliseconds_until(reading);
    exports.value("timeOrigin", milliseconds(origin.wall_time));
    let times = exports.context.get_data::<StartUpTimes>().map(|times| times.0.map(time_of).to_vec());
    let times = times.into_js(exports.context)?;
    exports.value("startUpTimes", times);
    exports.function("now", [], move |context: &mut Context| time_of(context.event_loop().clock().now()));
    exports.function("loopExit", [], move |context: &mut Context| {
        context.get_data::<LoopExit>().map_or(-1.0, |exit| time_of(exit.0))
    });
    exports
        .function("eventsWaiting", [], |context: &mut Context| context.event_loop().metrics().events_waiting);
    exports.function("loopTotals", [], move |context: &mut Context| {
        let metrics = context.event_loop().metrics();
        (metrics.started_at.map_or(-1.0, time_of), milliseconds(metrics.idle), metrics.turns, metrics.events)
    });
    samples::define(exports);
    Ok(())
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
