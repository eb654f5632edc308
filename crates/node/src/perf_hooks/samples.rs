//! The values of a histogram, which its clones share across threads.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use boa_gc::{ExternalBytes, Finalize, Trace};
use coil_core::clone::Parcel;
use coil_core::mutex::lock;
use coil_core::native::{CodedError, Context, ContextExt, Exports, IntoError, JsResult, NativeValue};
use coil_loop::TimerId;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("openSamples", ["parcel"], |parcel: Rc<Parcel>| parcel.open_shared().map(Samples::over));
    exports
        .class("Samples", ["lowest", "highest", "figures"], Samples::new)
        .method("send", [], |this: Rc<Samples>| Parcel::shared(this.counts.clone()))
        .method("record", ["val"], |this: Rc<Samples>, value: f64| this.record(value as u64))
        .method("recordDelta", [], |this: Rc<Samples>, context: &mut Context| this.record_delta(context))
        .method("add", ["other"], Samples::add)
        .method("reset", [], |this: Rc<Samples>| {
            let mut counts = lock(&this.counts);
            counts.values.reset();
            counts.exceeds = 0;
            this.last_time.set(None);
        })
        .method("percentile", ["percentile"], |this: Rc<Samples>, percentile: f64| {
            lock(&this.counts).values.value_at_percentile(percentile)
        })
        .method("percentiles", [], Samples::percentiles)
        .method("startSamplingLoop", ["resolution"], Samples::start_sampling_loop)
        .method("stopSamplingLoop", [], |this: Rc<Samples>, context: &mut Context| {
            this.timer.take().inspect(|timer| context.event_loop().cancel_timer(*timer)).is_some()
        })
        .getter("count", |this: Rc<Samples>| lock(&this.counts).values.len())
        .getter("exceeds", |this: Rc<Samples>| lock(&this.counts).exceeds)
        .getter("min", |this: Rc<Samples>| lock(&this.counts).values.min())
        .getter("max", |this: Rc<Samples>| {
            lock(&this.counts).values.iter_recorded().last().map_or(0, |it| it.value_iterated_to())
        })
        .getter("mean", |this: Rc<Samples>| lock(&this.counts).values.mean())
        .getter("stddev", |this: Rc<Samples>| lock(&this.counts).values.stdev());
}

#[derive(Clone)]
struct Counts {
    values: hdrhistogram::Histogram<u64>,
    /// How many values were too large to record.
    exceeds: u64,
}

#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
struct Samples {
    #[unsafe_ignore_trace]
    counts: Arc<Mutex<Counts>>,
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
        Ok(Self::over(Arc::new(Mutex::new(Counts { values, exceeds: 0 }))))
    }

    fn over(counts: Arc<Mutex<Counts>>) -> Rc<Self> {
        let size = lock(&counts).values.distinct_values() * size_of::<u64>();
        Rc::new(Self { counts, last_time: None.into(), timer: None.into(), _bytes: ExternalBytes::new(size) })
    }

    fn record(&self, value: u64) {
        let mut counts = lock(&self.counts);
        if counts.values.record(value).is_err() {
            counts.exceeds = counts.exceeds.saturating_add(1);
        }
    }

    fn record_delta(&self, context: &Context) {
        let now = context.event_loop().clock().now();
        if let Some(earlier) = self.last_time.replace(Some(now)) {
            self.record(now.saturating_sub(earlier).as_nanos().try_into().unwrap_or(u64::MAX));
        }
    }

    fn add(self: Rc<Self>, other: Rc<Self>) {
        // A copy, since the two may share one lock.
        let addend = lock(&other.counts).clone();
        let mut counts = lock(&self.counts);
        let dropped = counts.values.add(&addend.values).map_or(addend.values.len(), |()| 0);
        counts.exceeds = counts.exceeds.saturating_add(addend.exceeds).saturating_add(dropped);
    }

    fn percentiles(self: Rc<Self>) -> Vec<(f64, u64)> {
        let counts = lock(&self.counts);
        let steps = counts.values.iter_quantiles(1);
        steps.map(|step| (step.quantile_iterated_to() * 100.0, step.value_iterated_to())).collect()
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
