//! Time, the loop's totals and histograms.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use boa_gc::{ExternalBytes, Finalize, Trace};
use coil_core::instance::StartUpTimes;
use coil_core::native::{CodedError, Context, ContextExt, Exports, IntoError, IntoJs, JsResult, NativeValue};
use coil_loop::TimerId;

use crate::process::lifecycle::LoopExit;

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    let clock = exports.context.event_loop().clock();
    exports.value("timeOrigin", milliseconds(clock.wall_time().saturating_sub(clock.now())));
    let times = exports.context.get_data::<StartUpTimes>().map(|times| times.0.map(milliseconds).to_vec());
    let times = times.into_js(exports.context)?;
    exports.value("startUpTimes", times);
    exports.function("now", [], |context: &mut Context| milliseconds(context.event_loop().clock().now()));
    exports.function("loopExit", [], |context: &mut Context| {
        context.get_data::<LoopExit>().map_or(-1.0, |exit| milliseconds(exit.0))
    });
    exports
        .function("eventsWaiting", [], |context: &mut Context| context.event_loop().metrics().events_waiting);
    exports.function("loopTotals", [], |context: &mut Context| {
        let metrics = context.event_loop().metrics();
        (
            metrics.started_at.map_or(-1.0, milliseconds),
            milliseconds(metrics.idle),
            metrics.turns,
            metrics.events,
        )
    });
    exports
        .class("Samples", ["lowest", "highest", "figures"], Samples::new)
        .method("record", ["val"], |this: Rc<Samples>, value: f64| this.record(value as u64))
        .method("recordDelta", [], |this: Rc<Samples>, context: &mut Context| this.record_delta(context))
        .method("add", ["other"], Samples::add)
        .method("reset", [], |this: Rc<Samples>| {
            this.values.borrow_mut().reset();
            this.exceeds.set(0);
            this.last_time.set(None);
        })
        .method("percentile", ["percentile"], |this: Rc<Samples>, percentile: f64| {
            this.values.borrow().value_at_percentile(percentile)
        })
        .method("percentiles", [], Samples::percentiles)
        .method("startSamplingLoop", ["resolution"], Samples::start_sampling_loop)
        .method("stopSamplingLoop", [], |this: Rc<Samples>, context: &mut Context| {
            this.timer.take().inspect(|timer| context.event_loop().cancel_timer(*timer)).is_some()
        })
        .getter("count", |this: Rc<Samples>| this.values.borrow().len())
        .getter("exceeds", |this: Rc<Samples>| this.exceeds.get())
        .getter("min", |this: Rc<Samples>| this.values.borrow().min())
        .getter("max", |this: Rc<Samples>| {
            this.values.borrow().iter_recorded().last().map_or(0, |it| it.value_iterated_to())
        })
        .getter("mean", |this: Rc<Samples>| this.values.borrow().mean())
        .getter("stddev", |this: Rc<Samples>| this.values.borrow().stdev());
    Ok(())
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
struct Samples {
    #[unsafe_ignore_trace]
    values: RefCell<hdrhistogram::Histogram<u64>>,
    /// How many values were too large to record.
    #[unsafe_ignore_trace]
    exceeds: Cell<u64>,
    #[unsafe_ignore_trace]
    last_time: Cell<Option<Duration>>,
    #[unsafe_ignore_trace]
    timer: Cell<Option<TimerId>>,
    _bytes: ExternalBytes,
}

impl NativeValue for Samples {}

impl Samples {
    fn new(lowest: f64, highest: f64, figures: u8, context: &mut Context) -> JsResult<Rc<Self>> {
        let values = hdrhistogram::Histogram::<u64>::new_with_bounds(lowest as u64, highest as u64, figures)
            .map_err(|error| {
                CodedError::range_error("ERR_OUT_OF_RANGE", error.to_string()).into_error(context)
            })?;
        Ok(Rc::new(Self {
            _bytes: ExternalBytes::new(values.distinct_values() * size_of::<u64>()),
            values: values.into(),
            exceeds: 0.into(),
            last_time: None.into(),
            timer: None.into(),
        }))
    }

    fn record(&self, value: u64) {
        if self.values.borrow_mut().record(value).is_err() {
            self.exceeds.set(self.exceeds.get() + 1);
        }
    }

    fn record_delta(&self, context: &Context) {
        let now = context.event_loop().clock().now();
        if let Some(earlier) = self.last_time.replace(Some(now)) {
            self.record(now.saturating_sub(earlier).as_nanos().try_into().unwrap_or(u64::MAX));
        }
    }

    fn add(self: Rc<Self>, other: Rc<Self>) {
        let addend = other.values.borrow().clone();
        let dropped = self.values.borrow_mut().add(&addend).map_or(addend.len(), |()| 0);
        self.exceeds.set(self.exceeds.get() + other.exceeds.get() + dropped);
    }

    fn percentiles(self: Rc<Self>) -> Vec<(f64, u64)> {
        let values = self.values.borrow();
        values
            .iter_quantiles(1)
            .map(|step| (step.quantile_iterated_to() * 100.0, step.value_iterated_to()))
            .collect()
    }

    /// Records the time between firings of a timer that does not keep the loop alive.
    /// False if it was doing so already.
    fn start_sampling_loop(self: Rc<Self>, resolution: u64, context: &mut Context) -> bool {
        let was_idle = self.timer.get().is_none();
        if was_idle {
            self.last_time.set(None);
            self.schedule(resolution, context);
        }
        was_idle
    }

    fn schedule(self: Rc<Self>, resolution: u64, context: &Context) {
        let samples = self.clone();
        let timer = context.event_loop().start_timer(resolution, move |context| {
            samples.record_delta(context);
            samples.schedule(resolution, context);
        });
        context.event_loop().set_timer_ref(timer, false);
        self.timer.set(Some(timer));
    }
}
