//! Turns a loop's events and stack samples into warnings, metrics, traces, profiles and reports.
//!
//! It knows no JavaScript engine. The runtime tells a [`Recorder`] what runs and hands it stacks,
//! and a watchdog thread calls [`Recorder::inspect`], so that reports come even while the loop is
//! blocked. Each runtime's recorder gives one [`Part`] of a [`Report`]. Everything that it keeps has a fixed bound.

mod alive;
mod blame;
mod causes;
mod frame;
mod holds;
mod leak;
mod load;
mod metrics;
mod place;
mod pool;
mod profile;
mod recorder;
mod report;
mod requests;
mod stretch;
mod timeline;
mod trace;
mod verdict;
mod work;

pub use alive::{Keeper, describe_keepers};
pub use frame::Frame;
pub use leak::{Allocation, Leak, LiveBytes, Memory};
pub use metrics::Metrics;
pub use place::{Origin, Place, Site, package_of};
pub use profile::Profile;
pub use recorder::{Config, Handover, Recorder, Sample, Sink};
pub use report::{Part, Report};
pub use requests::{Moment, Request, Source, WaitKey};
pub use stretch::Queue;
pub use timeline::Gauges;
pub use trace::Trace;

use std::time::Duration;

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// `part` as a share of `whole`, from 0 to 1.
fn share(part: Duration, whole: Duration) -> f64 {
    part.div_duration_f64(whole.max(Duration::from_nanos(1))).min(1.0)
}
