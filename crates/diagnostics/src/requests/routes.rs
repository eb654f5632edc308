//! Totals for each route, with an example of what its slow requests waited for.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::cause::{Chain, explain};
use super::{Cause, Moment, Request, Source, Wait};
use crate::milliseconds;
use crate::report::Bar;

const MAX_ROUTES: usize = 200;
const OTHER_ROUTES: &str = "(other routes)";
const MAX_EXAMPLES: usize = 8;
const MAX_BARS: usize = 60;
const SLOW: Duration = Duration::from_millis(100);
/// A request this slow counts too, if it made very many calls in a row. Each would take longer over a real network.
const SLOWISH: Duration = Duration::from_millis(50);
const MANY_CALLS: usize = 10;

/// The slowest request with one cause.
#[derive(Clone)]
pub(crate) struct Example {
    pub(crate) latency: Duration,
    pub(crate) cause: Option<Cause>,
    pub(crate) bars: Vec<Bar>,
    pub(crate) bars_left_out: usize,
    /// The time of all slow requests with this cause.
    weight: Duration,
}

#[derive(Clone, Default)]
pub(crate) struct Route {
    pub(crate) count: u64,
    pub(crate) total: Duration,
    pub(crate) longest: Duration,
    /// The requests that were slow while the loop was idle.
    pub(crate) slow_count: u64,
    pub(crate) slow_total: Duration,
    examples: FxHashMap<Option<u64>, Example>,
}

impl Route {
    /// An example of its most costly cause.
    pub(crate) fn example(&self) -> Option<&Example> {
        self.examples.values().max_by_key(|example| (example.weight, example.latency))
    }

    fn add_example(&mut self, request: &Request, end: Moment) {
        let latency = end.at.saturating_duration_since(request.began.at);
        let (waits, chain) = explain(&request.waits, latency);
        let cause = chain.as_ref().map(Chain::cause);
        let is_slow = is_slow(request, end, cause.as_ref());
        let mut weight = if is_slow { latency } else { Duration::ZERO };
        self.slow_count += u64::from(is_slow);
        self.slow_total += weight;

        let key = cause.as_ref().map(|cause| cause.blame.function.function);
        let is_full = self.examples.len() >= MAX_EXAMPLES;
        match self.examples.get_mut(&key) {
            Some(known) if known.latency >= latency => return known.weight += weight,
            Some(known) => weight += known.weight,
            None if is_full => return,
            None => {}
        }
        let mut bars = waterfall(&waits, chain.as_ref(), request.began.at);
        let bars_left_out = bars.drain(bars.len().min(MAX_BARS)..).count();
        self.examples.insert(key, Example { latency, cause, bars, bars_left_out, weight });
    }
}

/// Whether the client had to wait while the loop had nothing to do.
fn is_slow(request: &Request, end: Moment, cause: Option<&Cause>) -> bool {
    // Once a response has begun, only a call makes it slow. It may be a stream, or have a slow reader.
    let has_call = cause.is_some_and(|it| {
        !matches!(it.source, Source::Callback("setTimeout" | "setInterval" | "socket.write"))
    });
    let end = request.first_byte.filter(|_| !has_call).unwrap_or(end);
    let idle = end.resting.saturating_sub(request.began.resting);
    let latency = idle + end.working.saturating_sub(request.began.working);
    latency >= SLOW && idle >= (latency / 3).max(SLOW / 2)
        || latency >= SLOWISH && idle >= latency / 4 && cause.is_some_and(|cause| cause.calls >= MANY_CALLS)
}

/// A bar for each wait. Of functions that await each other over the same span, only one is shown.
fn waterfall(waits: &[&Wait], chain: Option<&Chain<'_>>, began: Instant) -> Vec<Bar> {
    let responsible = chain.map_or(&[][..], |chain| &chain.0);
    let mut shown: FxHashMap<_, _> =
        responsible.iter().map(|wait| (wait.stretches, wait.place.function)).collect();
    let mut waits = waits.to_vec();
    waits.retain(|wait| *shown.entry(wait.stretches).or_insert(wait.place.function) == wait.place.function);
    waits.sort_by_key(|wait| wait.start);
    let bar = |wait: &&Wait| Bar {
        function: wait.place.frame.to_string(),
        awaited: wait.source.to_string(),
        start_ms: milliseconds(wait.start.saturating_duration_since(began)),
        length_ms: milliseconds(wait.length()),
        is_responsible: responsible.first().is_some_and(|first| first.place.function == wait.place.function),
    };
    waits.iter().map(bar).collect()
}

#[derive(Clone, Default)]
pub(crate) struct Routes(FxHashMap<String, Route>);

impl Routes {
    pub(crate) fn add(&mut self, request: &Request, end: Moment) {
        let route = match self.0.get_mut(&request.route) {
            Some(route) => route,
            None => {
                let name = if self.0.len() < MAX_ROUTES { &request.route } else { OTHER_ROUTES };
                self.0.entry(name.into()).or_default()
            }
        };
        let latency = end.at.saturating_duration_since(request.began.at);
        route.count += 1;
        route.total += latency;
        route.longest = route.longest.max(latency);
        if latency >= SLOWISH {
            route.add_example(request, end);
        }
    }

    /// Those whose requests waited longest come first, and then the slowest.
    pub(crate) fn ranked(&self) -> Vec<(&str, &Route)> {
        let mut routes: Vec<_> = self.0.iter().map(|(name, route)| (&**name, route)).collect();
        routes.sort_by_key(|(name, route)| {
            (std::cmp::Reverse((route.slow_total, route.total.div_f64(route.count as f64))), *name)
        });
        routes
    }
}
