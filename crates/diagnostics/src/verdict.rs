//! Names the reasons that a program was slow.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::blame::{Blame, Suspect, Suspects};
use crate::frame::Plain;
use crate::holds::{Held, Holds};
use crate::load::Mark;
use crate::recorder::State;
use crate::requests::{Cause, Route, Routes};
use crate::work::Work;
use crate::{Frame, Leak, Place, Source, milliseconds, share};

/// One delay this long is a problem, however rare.
const SEVERE: Duration = Duration::from_millis(100);
/// Shorter ones are a problem once they add up to this and to a quarter of the loop's work.
const NOTICEABLE: Duration = Duration::from_millis(40);
/// A server's first requests pay for connections and caches, so fewer slow ones than this are no pattern.
const FEWEST_REPEATS: u64 = 3;
/// Unless they took this long.
const SEVERE_WAIT: Duration = Duration::from_millis(400);

/// The worst first.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    Leaking,
    Blocked,
    Starved,
    PoolBound,
    Saturated,
    Waiting,
    /// A process left no record.
    Incomplete,
    Healthy,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Leaking => "leaking",
            Self::Blocked => "blocked",
            Self::Starved => "starved",
            Self::PoolBound => "pool-bound",
            Self::Saturated => "saturated",
            Self::Waiting => "waiting",
            Self::Incomplete => "incomplete",
            Self::Healthy => "healthy",
        }
    }
}

/// A [`Blame`], as a report has it.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Responsible {
    /// All of it in words.
    pub(crate) text: String,
    function: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
    package: Option<String>,
    call: Option<String>,
}

impl From<&Blame> for Responsible {
    fn from(blame: &Blame) -> Self {
        let frame @ Frame { file, line, column, .. } = &blame.function.frame;
        Self {
            text: blame.to_string(),
            function: Some(frame.name().into()),
            file: Some(file.clone()),
            line: Some(*line),
            column: Some(*column),
            package: blame.package.as_deref().map(Into::into),
            call: blame.call.clone(),
        }
    }
}

impl Responsible {
    fn in_words(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    fn of(suspect: &Suspect) -> Self {
        Self::from(&suspect.blame())
    }
}

/// One thing that is wrong, or the word that nothing is.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Finding {
    pub(crate) verdict: Verdict,
    pub(crate) responsible: Option<Responsible>,
    pub(crate) summary: String,
    pub(crate) cure: String,
    /// Present if the verdict rests on plain computation.
    pub(crate) on_node: Option<String>,
    /// The time that it cost, or for a leak the time over which memory grew.
    pub(crate) cost_ms: f64,
}

impl Finding {
    pub(crate) fn new(verdict: Verdict, cost: Duration, summary: String, cure: impl Into<String>) -> Self {
        Self {
            verdict,
            responsible: None,
            summary,
            cure: cure.into(),
            on_node: None,
            cost_ms: milliseconds(cost),
        }
    }
}

/// At least one finding, and the worst first.
pub(crate) fn judge(state: &State, holds: &Holds, routes: &Routes, now: Duration) -> Vec<Finding> {
    let run = state.mark(now).since(state.load.start);
    let fewest_repeats = if state.start_up.is_some() { FEWEST_REPEATS } else { 1 };
    // A worker that is no server exists to take long callbacks off another loop.
    let is_helper = state.config.is_worker && state.start_up.is_none();
    let ranked = holds.ranked();
    let worst_hold = ranked.iter().find(|Held { tally, .. }| {
        tally.longest >= SEVERE
            || !is_helper && tally.count >= fewest_repeats && tally.total >= NOTICEABLE.max(run.working / 4)
    });
    let time_held = worst_hold.map_or(Duration::ZERO, |held| held.tally.total);

    let leak = state.memory.as_ref().and_then(|memory| memory.leak.as_ref()).map(leaking);
    let hold = worst_hold.map(|hold| held(hold, &state.work, is_helper));
    // A busy machine slows the pool's threads as it does the loop's.
    let pace = share(run.working, run.at.saturating_sub(run.resting));
    let queueing = state.pool.queueing(now);
    let pool = (queueing.mul_f64(pace) >= NOTICEABLE).then(|| pool_bound(state, queueing, now));
    let full = state
        .load
        .saturation(state.mark(now), state.start_up.is_some())
        .filter(|_| time_held * 2 < run.working);
    let [first, second] = if time_held >= queueing { [hold, pool] } else { [pool, hold] };

    let wait = waiting(routes);
    // Short stretches that a JIT would shrink must not hide a wait that is far longer, and would stay.
    let is_hold_minor = worst_hold.zip(wait.as_ref()).is_some_and(|(held, wait)| {
        held.tally.longest < SEVERE
            && held.suspect.is_some_and(Suspect::is_plain)
            && milliseconds(time_held) * 4.0 < wait.cost_ms
    });

    let findings = [leak, first, second, full.map(|time| saturated(&state.work, time)), wait];
    let mut findings: Vec<_> = findings.into_iter().flatten().collect();
    findings.sort_by_key(|finding| is_hold_minor && finding.verdict == Verdict::Blocked);
    if findings.is_empty() { vec![healthy(run)] } else { findings }
}

fn healthy(run: Mark) -> Finding {
    let awake = run.utilization() * 100.0;
    let summary =
        format!("The loop was at work {awake:.0}% of the time, and nothing held it or the pool for long.");
    Finding::new(Verdict::Healthy, Duration::ZERO, summary, "Nothing that was watched needs a cure.")
}

/// What Node would make of `suspect`, if its time is mostly what a JIT shrinks.
fn on_node(suspect: Option<&Suspect>, work: &Work) -> Option<String> {
    let suspect = suspect.filter(|suspect| suspect.is_plain())?;
    let rest = match work.largest_lasting() {
        Some((name, time)) => {
            format!("The largest cost that would remain is {name}: {:.0} ms.", milliseconds(time))
        }
        None => "No other cost that would remain was seen.".into(),
    };
    let percent = suspect.plain_weight * 100 / suspect.weight;
    Some(format!(
        "This verdict rests on plain computation ({percent}% of the function's time), which Node's JIT would shrink. {rest}"
    ))
}

fn held(held: &Held<'_>, work: &Work, is_helper: bool) -> Finding {
    let (total, longest) = (milliseconds(held.tally.total), milliseconds(held.tally.longest));
    let how_long = match held.tally.count {
        1 => format!("for {total:.0} ms"),
        count => format!("{count} times, for {total:.0} ms in all and up to {longest:.0} ms at once"),
    };
    let call = held.suspect.and_then(|suspect| suspect.blame().call);
    let finding = match held.hold.queue {
        Some(queue) => Finding::new(
            Verdict::Starved,
            held.tally.total,
            format!("The {} queue kept refilling, so timers and I/O had no turn {how_long}.", queue.name()),
            "Schedule the next step with setImmediate, which lets the loop turn in between.",
        ),
        None if is_helper => Finding::new(
            Verdict::Blocked,
            held.tally.total,
            format!("One callback held a worker {how_long}. Other threads went on, unless they waited for it."),
            "If that is the work it was made for, make the work cheaper, or add workers if tasks queue for it.",
        ),
        None => Finding::new(
            Verdict::Blocked,
            held.tally.total,
            format!("One callback held the thread {how_long}. Everything else on that thread waited for it."),
            match call.filter(|call| call.ends_with("Sync")) {
                Some(call) => format!("Use the asynchronous form of {}.", Plain(&call)),
                None => "Do less in one go: make the work cheaper, stream it, split it with setImmediate, or spread \
                         it over more workers."
                    .into(),
            },
        ),
    };
    let responsible = held.suspect.map_or_else(|| Responsible::in_words(held.name()), Responsible::of);
    Finding { responsible: Some(responsible), on_node: on_node(held.suspect, work), ..finding }
}

fn pool_bound(state: &State, longest_wait: Duration, now: Duration) -> Finding {
    let holders = state.pool.holders(now);
    let holders = holders.ranked();
    let responsible = holders.first().map(|((name, site), tally)| {
        match site.as_ref().and_then(|site| Blame::of(&site.stack, None)) {
            Some(blame) => Responsible::from(&Blame { call: Some((*name).into()), ..blame }),
            None => Responsible::in_words(tally.name.clone()),
        }
    });
    let summary = format!(
        "Jobs waited up to {:.0} ms for one of the pool's {} threads.",
        milliseconds(longest_wait),
        state.pool.threads
    );
    let cure = state.pool.advice(holders.first().map_or("", |((name, _), _)| name));
    Finding { responsible, ..Finding::new(Verdict::PoolBound, longest_wait, summary, cure) }
}

fn saturated(work: &Work, time: Duration) -> Finding {
    let busiest = work.functions.worst();
    let mut summary = format!(
        "The loop had no rest for {:.1} s, though no callback was long: it has more work than one core can do.",
        time.as_secs_f64()
    );
    if let Some(busiest) = busiest {
        let percent = share(Duration::from_micros(busiest.weight), work.total) * 100.0;
        summary += &format!(" The busiest function took {percent:.0}% of it.");
    }
    let cure = "Make the busiest function cheaper, or spread the load over more processes with cluster.";
    let finding = Finding::new(Verdict::Saturated, time, summary, cure);
    Finding { responsible: busiest.map(Responsible::of), on_node: on_node(busiest, work), ..finding }
}

fn waiting(routes: &Routes) -> Option<Finding> {
    let mut slow = routes.ranked();
    slow.retain(|(_, route)| route.slow_count * 4 >= route.count);
    let count: u64 = slow.iter().map(|(_, route)| route.slow_count).sum();
    let total: Duration = slow.iter().map(|(_, route)| route.slow_total).sum();
    let &(name, route) = slow.first().filter(|_| count >= FEWEST_REPEATS || total >= SEVERE_WAIT)?;
    let Route { count, slow_count, slow_total, .. } = *route;
    let example = route.example()?;
    let (story, cure) = match &example.cause {
        Some(cause) => tell(cause, example.latency),
        None => (
            "What they waited for was not seen.".into(),
            "Look for an event or a callback that comes late. A function that awaits it would be named here.",
        ),
    };
    let summary = format!(
        "The loop was idle, and yet {slow_count} of {count} requests to {} were slow, at {:.0} ms on average. {story}",
        Plain(name),
        milliseconds(slow_total) / slow_count as f64,
    );
    let responsible = example.cause.as_ref().map(|cause| Responsible::from(&cause.blame));
    Some(Finding { responsible, ..Finding::new(Verdict::Waiting, total, summary, cure) })
}

/// What happened in a request that took `latency`, and the cure.
fn tell(cause: &Cause, latency: Duration) -> (String, &'static str) {
    let Cause { calls, source, .. } = cause;
    let [total, saving, latency] = [cause.total, cause.saving, latency].map(milliseconds);
    if *calls > 1 {
        let story = format!(
            "In the slowest, one function made {calls} calls one after another, and waited {total:.0} ms for {source}. \
             Running them together would save about {saving:.0} ms of its {latency:.0} ms."
        );
        return (
            story,
            "If the calls do not depend on each other, start them together with Promise.all, or ask for all in one call.",
        );
    }
    let cure = match source {
        Source::Pending => {
            "Make sure that every path settles its promise or calls back, and give the call a timeout."
        }
        Source::Peer(_) => {
            "Make that call faster, or cache its result. If it queues for a connection, give the pool more."
        }
        Source::Callback(_) => "Shorten that wait, or answer before it ends.",
    };
    (format!("The slowest waited {total:.0} ms of its {latency:.0} ms for {source}."), cure)
}

/// The functions that allocated what stays, by bytes.
pub(crate) fn allocators(leak: &Leak) -> Suspects {
    let mut suspects = Suspects::default();
    for allocation in &leak.allocations {
        let stack: Vec<_> = allocation.stack.iter().map(Place::of_frame).collect();
        if let Some(blame) = Blame::of(&stack, None) {
            suspects.add(&blame, &stack, allocation.bytes, false);
        }
    }
    suspects
}

fn leaking(leak: &Leak) -> Finding {
    let (megabytes, seconds) = (leak.growth as f64 / 1e6, leak.period.as_secs_f64());
    let mut summary =
        format!("Live memory kept growing after collections, by {megabytes:.1} MB in {seconds:.1} s.");
    if !leak.path.is_empty() {
        summary += &format!(" It is held by {}.", Plain(&leak.path.join(" → ")));
    }
    let cure = "Let go of it when its work is done: remove the listener, clear the timer, or bound the cache. \
                A bounded cache looks the same until it is full, so if this is one, let the program run for longer.";
    let responsible = allocators(leak).worst().map(Responsible::of);
    Finding { responsible, ..Finding::new(Verdict::Leaking, leak.period, summary, cure) }
}
