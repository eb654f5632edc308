//! The figures that a program or its host can ask for.

use std::fmt::Write;

/// The health of a loop since its metrics were turned on. Times are in milliseconds.
///
/// The loop's delay is how long a turn kept it from polling: the longest that an event could wait.
#[derive(Clone, Debug, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Metrics {
    /// `blocked`, `starved`, `pool-bound`, `saturated` or `healthy`. With `--loop-report`, also `waiting`.
    pub verdict: &'static str,
    /// The function that is responsible, with the package or the call in which its time went.
    pub culprit: Option<String>,
    /// Turns of the loop.
    pub turns: u64,
    /// Callbacks from the loop's phases.
    pub callbacks: u64,
    /// Callbacks of `process.nextTick`.
    pub ticks: u64,
    /// Promise reactions and callbacks of `queueMicrotask`.
    pub microtasks: u64,
    /// The share of the time that the loop was awake, from 0 to 1.
    pub utilization: f64,
    /// The median delay.
    pub delay_p50_ms: f64,
    /// The delay that 99 turns in 100 stayed under.
    pub delay_p99_ms: f64,
    /// The longest delay.
    pub delay_max_ms: f64,
    /// Time spent in single long callbacks.
    pub blocked_ms: f64,
    /// Time spent in queues that kept refilling.
    pub starved_ms: f64,
    /// The size of the pool.
    pub pool_threads: usize,
    /// Jobs that hold a thread now.
    pub pool_running: usize,
    /// Jobs that wait for a thread now.
    pub pool_queued: usize,
    /// Jobs that have finished.
    pub pool_completed: u64,
    /// The time that jobs have waited for a thread, in all.
    pub pool_wait_ms: f64,
    /// The longest that one job has waited.
    pub pool_wait_max_ms: f64,
}

impl Metrics {
    /// The figures in Prometheus's text format.
    pub fn to_prometheus(&self) -> String {
        let seconds = |milliseconds: f64| milliseconds / 1000.0;
        let mut text = String::new();
        for (name, help, value) in [
            ("loop_turns_total", "Turns of the event loop", self.turns as f64),
            ("loop_callbacks_total", "Callbacks from the loop's phases", self.callbacks as f64),
            ("loop_ticks_total", "Callbacks of process.nextTick", self.ticks as f64),
            ("loop_microtasks_total", "Microtasks", self.microtasks as f64),
            ("loop_utilization_ratio", "The share of time that the loop was awake", self.utilization),
            ("loop_delay_p50_seconds", "The median time between polls", seconds(self.delay_p50_ms)),
            (
                "loop_delay_p99_seconds",
                "The 99th percentile of the time between polls",
                seconds(self.delay_p99_ms),
            ),
            ("loop_delay_max_seconds", "The longest time between polls", seconds(self.delay_max_ms)),
            ("loop_blocked_seconds_total", "Time in single long callbacks", seconds(self.blocked_ms)),
            ("loop_starved_seconds_total", "Time in queues that kept refilling", seconds(self.starved_ms)),
            ("pool_threads", "The size of the thread pool", self.pool_threads as f64),
            ("pool_running_jobs", "Jobs that hold a thread", self.pool_running as f64),
            ("pool_queued_jobs", "Jobs that wait for a thread", self.pool_queued as f64),
            ("pool_completed_jobs_total", "Jobs that have finished", self.pool_completed as f64),
            (
                "pool_wait_seconds_total",
                "Time that jobs have waited for a thread",
                seconds(self.pool_wait_ms),
            ),
            ("pool_wait_max_seconds", "The longest wait for a thread", seconds(self.pool_wait_max_ms)),
        ] {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            _ = writeln!(text, "# HELP coil_{name} {help}.\n# TYPE coil_{name} {kind}\ncoil_{name} {value}");
        }
        text
    }
}
