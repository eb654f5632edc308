//! One thread's part of a report, as plain data. Processes send it to each other, and it is the JSON report's format.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::causes::Tally;
use crate::frame::Plain;
use crate::holds::Holds;
use crate::place::{self, Owner, excerpt};
use crate::recorder::State;
use crate::requests::{Example, Route, Routes};
use crate::timeline::SERIES;
use crate::verdict::{self, Finding, Verdict};
use crate::{Keeper, Memory, Place, Profile, milliseconds};

const ROWS: usize = 10;
const WATERFALLS: usize = 3;
const FRAMES_SHOWN: usize = 6;
/// Fewer collections show no trend.
const FEWEST_COLLECTIONS: usize = 3;

/// What was found on one thread of one process.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Part {
    pub(crate) name: String,
    pub(crate) verdict: Verdict,
    /// Never empty, and the worst first.
    pub(crate) findings: Vec<Finding>,
    pub(crate) not_watched: Vec<String>,
    /// `None` for a process that left no record.
    #[serde(flatten)]
    pub(crate) record: Option<Record>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record {
    pub(crate) duration_ms: f64,
    /// The time until a server listened, if one did.
    pub(crate) start_up_ms: Option<f64>,
    pub(crate) without_core_ms: f64,
    pub(crate) figures: Figures,
    pub(crate) time: TimeSplit,
    pub(crate) long_callbacks: Vec<Row>,
    pub(crate) pool_jobs: Vec<Row>,
    pub(crate) routes: Vec<RouteRow>,
    pub(crate) memory: Option<MemoryRecord>,
    pub(crate) keeps_alive: Option<Vec<Keeper>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) timeline: Vec<(f64, [f64; SERIES.len()])>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) flames: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Figures {
    pub(crate) delay_p99_ms: f64,
    pub(crate) delay_max_ms: f64,
    pub(crate) utilization: f64,
    pub(crate) pool_wait_max_ms: f64,
    pub(crate) callbacks: u64,
    pub(crate) ticks_and_microtasks: u64,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TimeSplit {
    pub(crate) javascript_ms: f64,
    pub(crate) native_ms: f64,
    pub(crate) collection_ms: f64,
    pub(crate) compilation_ms: f64,
    /// The loop's own work between callbacks.
    pub(crate) runtime_ms: f64,
    pub(crate) waiting_ms: f64,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Row {
    pub(crate) what: String,
    pub(crate) kind: String,
    pub(crate) count: u64,
    pub(crate) longest_ms: f64,
    pub(crate) total_ms: f64,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RouteRow {
    pub(crate) route: String,
    pub(crate) count: u64,
    pub(crate) slow_count: u64,
    pub(crate) mean_ms: f64,
    pub(crate) longest_ms: f64,
    pub(crate) waterfall: Option<Waterfall>,
}

/// What one slow request waited for.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Waterfall {
    pub(crate) latency_ms: f64,
    pub(crate) calls_in_a_row: usize,
    pub(crate) saving_ms: f64,
    pub(crate) waits: Vec<Bar>,
    pub(crate) waits_left_out: usize,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Bar {
    pub(crate) function: String,
    pub(crate) awaited: String,
    pub(crate) start_ms: f64,
    pub(crate) length_ms: f64,
    pub(crate) is_responsible: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MemoryRecord {
    /// Seconds since the start, and the bytes that a collection left.
    pub(crate) live: Vec<(f64, u64)>,
    /// The rest is empty unless it leaks.
    pub(crate) growth_bytes: u64,
    pub(crate) path: Vec<String>,
    pub(crate) allocators: Vec<Allocator>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Allocator {
    pub(crate) what: String,
    pub(crate) bytes: u64,
    pub(crate) stack: Vec<String>,
}

impl Part {
    pub(crate) fn of(
        name: &str,
        state: &State,
        routes: &Routes,
        keepers: Option<Vec<Keeper>>,
        now: Duration,
    ) -> Self {
        let (holds, metrics) = (state.holds(now), state.metrics(now));
        let findings = verdict::judge(state, &holds, routes, now);
        let holders = state.pool.holders(now);
        let jobs =
            holders.ranked().into_iter().map(|((kind, _), tally)| Row::new(tally.name.clone(), kind, tally));
        let start_up =
            state.start_up.iter().flat_map(|start_up| hold_rows(&start_up.holds, Some("start-up")));
        let routes = routes.ranked().into_iter().take(ROWS).enumerate();
        let time = state.profile.as_ref().map(TimeSplit::of).unwrap_or_default();
        let record = Record {
            duration_ms: milliseconds(now),
            start_up_ms: state.start_up.as_ref().map(|_| milliseconds(state.load.start.at)),
            without_core_ms: milliseconds(state.stalled),
            figures: Figures {
                delay_p99_ms: metrics.delay_p99_ms,
                delay_max_ms: metrics.delay_max_ms,
                utilization: metrics.utilization,
                pool_wait_max_ms: metrics.pool_wait_max_ms,
                callbacks: metrics.callbacks,
                ticks_and_microtasks: metrics.ticks + metrics.microtasks,
            },
            time: state.start_up.iter().fold(time, |time, start_up| time.less(&start_up.time)),
            long_callbacks: hold_rows(&holds, None).into_iter().chain(start_up).take(ROWS).collect(),
            pool_jobs: jobs.take(ROWS).collect(),
            routes: routes
                .map(|(rank, (name, route))| RouteRow::new(name, route, rank < WATERFALLS))
                .collect(),
            memory: state.memory.as_ref().map(MemoryRecord::of),
            keeps_alive: keepers,
            timeline: state.timeline.points.clone(),
            flames: state.profile.as_ref().map(Profile::fold).unwrap_or_default(),
        };
        let (name, not_watched) = (Plain(name).to_string(), record.blind_spots());
        Self { name, verdict: findings[0].verdict, findings, not_watched, record: Some(record) }
    }

    /// The part of a process that left no record.
    pub fn missing(name: &str) -> Self {
        let name = Plain(name).to_string();
        let summary = format!("Nothing is known of {name}. It was killed, or could not hand in its part.");
        let cure = "End it with SIGTERM or SIGINT, or let it exit by itself.";
        let findings = vec![Finding::new(Verdict::Incomplete, Duration::ZERO, summary, cure)];
        Self {
            name,
            verdict: Verdict::Incomplete,
            findings,
            not_watched: vec!["all of this process".into()],
            record: None,
        }
    }

    /// Says that the thread started these other programs.
    pub fn note_programs(&mut self, names: &[String]) {
        if !names.is_empty() {
            self.not_watched.push(format!("the programs that it started ({})", Plain(&names.join(", "))));
        }
    }

    /// Parts sort by this, the worst first.
    pub(crate) fn rank(&self) -> (Verdict, std::cmp::Reverse<u64>) {
        (self.verdict, std::cmp::Reverse(self.findings.first().map_or(0, |finding| finding.cost_ms as u64)))
    }
}

impl Record {
    fn blind_spots(&self) -> Vec<String> {
        let has_no_trend =
            self.memory.as_ref().is_some_and(|it| it.growth_bytes == 0 && it.live.len() < FEWEST_COLLECTIONS);
        let spots = [
            (self.memory.is_none(), "memory"),
            (has_no_trend, "the trend of memory, since there were too few collections"),
            (self.routes.is_empty(), "what it waited for, since no request came to an HTTP server"),
            (!self.routes.is_empty(), "waits outside HTTP requests, as in jobs and WebSocket messages"),
            (self.keeps_alive.is_none(), "what keeps it alive, since a native call held the thread"),
        ];
        spots.into_iter().filter(|(applies, _)| *applies).map(|(_, what)| what.into()).collect()
    }
}

impl TimeSplit {
    fn less(self, earlier: &Self) -> Self {
        Self {
            javascript_ms: self.javascript_ms - earlier.javascript_ms,
            native_ms: self.native_ms - earlier.native_ms,
            collection_ms: self.collection_ms - earlier.collection_ms,
            compilation_ms: self.compilation_ms - earlier.compilation_ms,
            runtime_ms: self.runtime_ms - earlier.runtime_ms,
            waiting_ms: self.waiting_ms - earlier.waiting_ms,
        }
    }

    pub(crate) fn of(profile: &Profile) -> Self {
        let label = |label: &Place| milliseconds(profile.time_in(|place| std::ptr::eq(place, label)));
        Self {
            javascript_ms: milliseconds(
                profile.time_in(|place| !place.is_native() && place.owner != Owner::Label),
            ),
            native_ms: milliseconds(profile.time_in(Place::is_native)),
            collection_ms: label(&place::COLLECTOR),
            compilation_ms: label(&place::COMPILER),
            runtime_ms: label(&place::PROGRAM),
            waiting_ms: label(&place::IDLE),
        }
    }
}

fn hold_rows(holds: &Holds, kind: Option<&str>) -> Vec<Row> {
    holds
        .ranked()
        .iter()
        .take(ROWS)
        .map(|held| Row::new(held.name(), kind.unwrap_or(held.kind), held.tally))
        .collect()
}

impl Row {
    fn new(what: String, kind: &str, tally: &Tally) -> Self {
        let (longest_ms, total_ms) = (milliseconds(tally.longest), milliseconds(tally.total));
        Self { what, kind: kind.into(), count: tally.count, longest_ms, total_ms }
    }
}

impl RouteRow {
    fn new(name: &str, route: &Route, has_waterfall: bool) -> Self {
        let waterfall = |Example { latency, cause, bars, bars_left_out, .. }: &Example| Waterfall {
            latency_ms: milliseconds(*latency),
            calls_in_a_row: cause.as_ref().map_or(0, |cause| cause.calls),
            saving_ms: cause.as_ref().map_or(0.0, |cause| milliseconds(cause.saving)),
            waits: bars.clone(),
            waits_left_out: *bars_left_out,
        };
        Self {
            route: Plain(name).to_string(),
            count: route.count,
            slow_count: route.slow_count,
            mean_ms: milliseconds(route.total) / route.count as f64,
            longest_ms: milliseconds(route.longest),
            waterfall: route
                .example()
                .filter(|example| has_waterfall && !example.bars.is_empty())
                .map(waterfall),
        }
    }
}

impl MemoryRecord {
    fn of(memory: &Memory) -> Self {
        let leak = memory.leak.clone().unwrap_or_default();
        let allocators = verdict::allocators(&leak);
        let allocators = allocators.ranked().into_iter().take(ROWS).map(|suspect| Allocator {
            what: suspect.blame().to_string(),
            bytes: suspect.weight,
            stack: excerpt(suspect.stack(), FRAMES_SHOWN),
        });
        Self {
            live: memory.live.iter().map(|live| (live.at.as_secs_f64(), live.bytes)).collect(),
            growth_bytes: leak.growth,
            allocators: allocators.collect(),
            path: leak.path,
        }
    }
}
