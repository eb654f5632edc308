//! Names the main reason that a program was slow.

use std::time::Duration;

use crate::causes::{Causes, Tally};
use crate::milliseconds;
use crate::recorder::State;
use crate::stretch::Hold;

/// One delay this long is a problem, however rare.
const SEVERE: Duration = Duration::from_millis(100);
/// Shorter ones are a problem once they add up to this and to a quarter of the loop's work.
const NOTICEABLE: Duration = Duration::from_millis(40);
const SATURATED: f64 = 0.9;
/// Every short script is busy from start to end.
const FEWEST_TURNS_TO_SATURATE: u64 = 50;

pub(crate) struct Verdict {
    pub(crate) name: &'static str,
    pub(crate) culprit: Option<String>,
    pub(crate) finding: String,
    pub(crate) cure: String,
}

pub(crate) fn judge(state: &State, holds: &Causes<Hold>, now: Duration) -> Verdict {
    let active = state.active(now);
    let matters = |tally: &Tally| tally.longest >= SEVERE || tally.total >= NOTICEABLE.max(active / 4);
    let worst_hold = holds.ranked().into_iter().find(|(_, tally)| matters(tally));
    let pool_wait = state.pool.longest_wait(now);
    match worst_hold {
        Some((hold, tally)) if tally.total >= pool_wait => held(hold, tally),
        _ if pool_wait >= NOTICEABLE => pool_bound(state, pool_wait, now),
        _ if state.utilization(now) >= SATURATED
            && state.turns >= FEWEST_TURNS_TO_SATURATE
            && now >= SEVERE =>
        {
            saturated(state, now)
        }
        _ => Verdict {
            name: "healthy",
            culprit: None,
            finding: format!(
                "The loop was awake {:.0}% of the time, and nothing held it or the pool for long.",
                state.utilization(now) * 100.0
            ),
            cure: "Nothing needs a cure.".into(),
        },
    }
}

fn held(hold: &Hold, tally: &Tally) -> Verdict {
    let (total, longest) = (milliseconds(tally.total), milliseconds(tally.longest));
    let how_long = match tally.count {
        1 => format!("for {total:.0} ms"),
        count => format!("{count} times, for {total:.0} ms in all and up to {longest:.0} ms at once"),
    };
    let culprit = Some(tally.name.clone());
    match hold.queue {
        Some(queue) => Verdict {
            name: "starved",
            culprit,
            finding: format!(
                "The {} queue kept refilling, so timers and I/O had no turn {how_long}.",
                queue.name()
            ),
            cure: "Schedule the next step with setImmediate, which lets the loop turn in between.".into(),
        },
        None => Verdict {
            name: "blocked",
            culprit,
            finding: format!("One callback held the thread {how_long}. Everything else waited for it."),
            cure:
                "Use the asynchronous or streaming form of the work if it has one. Otherwise split it with \
                   setImmediate, or move it to a worker."
                    .into(),
        },
    }
}

fn pool_bound(state: &State, longest_wait: Duration, now: Duration) -> Verdict {
    let holders = state.pool.holders(now);
    let holder = holders.ranked().first().map(|((name, _), tally)| (*name, tally.name.clone()));
    Verdict {
        name: "pool-bound",
        finding: format!(
            "The loop was free, but jobs waited up to {:.0} ms for one of the pool's {} threads.",
            milliseconds(longest_wait),
            state.pool.threads
        ),
        cure: state.pool.advice(holder.as_ref().map_or("", |(name, _)| name)),
        culprit: holder.map(|(_, description)| description),
    }
}

fn saturated(state: &State, now: Duration) -> Verdict {
    Verdict {
        name: "saturated",
        culprit: state.profile.as_ref().and_then(|profile| profile.busiest()).map(ToString::to_string),
        finding: format!(
            "No callback was long, but the loop was awake {:.0}% of the time: it has more work than one core can do.",
            state.utilization(now) * 100.0
        ),
        cure: "Make the busiest function cheaper, or spread the load over more processes with cluster."
            .into(),
    }
}
