//! Turns a loop's events and stack samples into warnings, metrics, traces, profiles and reports.
//!
//! It knows no JavaScript engine. The runtime tells a [`Recorder`] what runs and hands it stacks,
//! and a watchdog thread calls [`Recorder::inspect`], so that reports come even while the loop is
//! blocked. Everything that it keeps has a fixed bound.

mod causes;
mod frame;
mod leak;
mod metrics;
mod pool;
mod profile;
mod recorder;
mod report;
mod stretch;
mod timeline;
mod trace;
mod verdict;

pub use frame::{Frame, Site};
pub use leak::{Allocation, Leak, LiveBytes, Memory};
pub use metrics::Metrics;
pub use profile::Profile;
pub use recorder::{Config, Recorder, Sink};
pub use stretch::Queue;
pub use timeline::Gauges;
pub use trace::Trace;

use std::time::Duration;

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
