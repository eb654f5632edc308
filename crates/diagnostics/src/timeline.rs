//! The figures that the report plots over time.

use std::time::Duration;

use crate::milliseconds;

const FIRST_INTERVAL: Duration = Duration::from_millis(20);
/// Past this, neighbouring points merge and the interval doubles.
const MAX_POINTS: usize = 600;

/// Figures that only the runtime can read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gauges {
    /// The processor time that the process has used.
    pub cpu: Duration,
    /// The process's resident memory, in bytes.
    pub memory: u64,
    /// How many handles and timers keep the loop alive.
    pub handles: usize,
}

/// Each plot's title, its unit, and whether merged points keep their peak rather than their mean.
pub(crate) const SERIES: [(&str, &str, bool); 6] = [
    ("Loop delay", "ms", true),
    ("Loop utilisation", "%", false),
    ("CPU", "%", false),
    ("Memory", "MB", true),
    ("Handles", "", true),
    ("Pool queue", "jobs", true),
];

#[derive(Default)]
pub(crate) struct Timeline {
    /// Seconds since the start, and a value for each of `SERIES`.
    pub(crate) points: Vec<(f64, [f64; SERIES.len()])>,
    doublings: u32,
    /// The time, idle time and processor time at the last point.
    last: (Duration, Duration, Duration),
    pub(crate) peak_delay: Duration,
    pub(crate) peak_queue: usize,
}

impl Timeline {
    pub(crate) fn is_due(&self, now: Duration) -> bool {
        now >= self.last.0 + FIRST_INTERVAL * (1 << self.doublings)
    }

    pub(crate) fn add(&mut self, now: Duration, idle: Duration, gauges: Gauges) {
        let (then, idle_then, cpu_then) = std::mem::replace(&mut self.last, (now, idle, gauges.cpu));
        let share = |time: Duration| {
            100.0 * time.div_duration_f64(now.saturating_sub(then).max(Duration::from_micros(1)))
        };
        let values = [
            milliseconds(std::mem::take(&mut self.peak_delay)),
            (100.0 - share(idle.saturating_sub(idle_then))).max(0.0),
            share(gauges.cpu.saturating_sub(cpu_then)),
            gauges.memory as f64 / 1e6,
            gauges.handles as f64,
            std::mem::take(&mut self.peak_queue) as f64,
        ];
        if self.points.len() == MAX_POINTS {
            self.doublings += 1;
            let merge = |pair: &[(f64, [f64; SERIES.len()])]| {
                let (a, b) = (pair[0].1, pair[1].1);
                (
                    pair[1].0,
                    std::array::from_fn(
                        |it| if SERIES[it].2 { a[it].max(b[it]) } else { a[it].midpoint(b[it]) },
                    ),
                )
            };
            self.points = self.points.chunks_exact(2).map(merge).collect();
        }
        self.points.push((now.as_secs_f64(), values));
    }
}
