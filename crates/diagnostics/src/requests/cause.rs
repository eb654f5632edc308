//! Why one request was slow: calls that came one after another, or a single long one.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{Source, Wait, WaitKey};
use crate::blame::Blame;

/// Waits of one function, of which each began after the one before had ended.
pub(super) struct Chain<'a>(pub(super) Vec<&'a Wait>);

/// What a [`Chain`] comes to.
#[derive(Clone)]
pub(crate) struct Cause {
    pub(crate) blame: Blame,
    pub(crate) calls: usize,
    pub(crate) total: Duration,
    /// What it would save if all took only as long as the longest.
    pub(crate) saving: Duration,
    /// What ended the longest.
    pub(crate) source: Source,
}

/// Whether `value` is as good as `best`, given the noise of one measurement.
fn is_near(value: u128, best: u128) -> bool {
    value * 5 >= best * 4
}

impl<'a> Chain<'a> {
    /// `None` if many of `waits`, which are in the order of their ends, overlap.
    fn of(waits: Vec<&'a Wait>) -> Option<Self> {
        let mut chain: Vec<&Wait> = Vec::new();
        for wait in &waits {
            if chain.last().is_none_or(|last| last.end <= wait.start) {
                chain.push(wait);
            }
        }
        (chain.len() > 1 && is_near(chain.len() as u128, waits.len() as u128)).then_some(Self(chain))
    }

    fn longest(&self) -> &'a Wait {
        self.0.iter().max_by_key(|wait| wait.length()).expect("a chain has a wait")
    }

    fn total(&self) -> Duration {
        self.0.iter().map(|wait| wait.length()).sum()
    }

    fn saving(&self) -> Duration {
        self.total() - self.longest().length()
    }

    pub(super) fn cause(&self) -> Cause {
        let (typical, source) = (self.0[self.0.len() / 2], self.longest().source.clone());
        let function = typical.own.as_ref().unwrap_or(&typical.place).clone();
        let blame = Blame { package: typical.place.package().cloned(), ..Blame::only(function) };
        Cause { blame, calls: self.0.len(), total: self.total(), saving: self.saving(), source }
    }
}

/// The chain that would save most. A loop's helpers wait as often as it does, but it is resumed after them.
fn best_chain<'a>(waits: &[&'a Wait]) -> Option<Chain<'a>> {
    let mut groups = FxHashMap::<_, Vec<&Wait>>::default();
    for wait in waits {
        groups.entry((wait.place.function, None)).or_default().push(wait);
        // Calls of one function may run side by side, each with a loop of its own.
        if let WaitKey::Await(call) = wait.key {
            groups.entry((wait.place.function, Some(call))).or_default().push(wait);
        }
    }
    let mut chains: Vec<_> = groups.into_values().filter_map(Chain::of).collect();
    let most_saved = chains.iter().map(Chain::saving).max()?;
    chains.retain(|chain| is_near(chain.saving().as_nanos(), most_saved.as_nanos()));
    let most_calls = chains.iter().map(|chain| chain.0.len()).max()?;
    chains.retain(|chain| is_near(chain.0.len() as u128, most_calls as u128));
    chains
        .into_iter()
        .max_by_key(|chain| (chain.0[0].place.is_own(), chain.0.last().map(|wait| wait.end), chain.0.len()))
}

/// The longest wait. Its callers wait as long, but are resumed after it.
fn longest_wait<'a>(waits: &[&'a Wait]) -> Option<Chain<'a>> {
    let longest = waits.iter().map(|wait| wait.length()).max()?;
    let near = waits.iter().filter(|wait| is_near(wait.length().as_nanos(), longest.as_nanos()));
    near.min_by_key(|wait| (!wait.place.is_own(), wait.end)).map(|wait| Chain(vec![wait]))
}

/// The waits that tell the story of a request that took `latency`, and those among them that made it slow.
///
/// Awaits are exact. Sockets, timers and jobs stand in for them in code that uses callbacks or `then`.
pub(super) fn explain(waits: &[Wait], latency: Duration) -> (Vec<&Wait>, Option<Chain<'_>>) {
    let (awaits, others): (Vec<_>, Vec<_>) =
        waits.iter().partition(|wait| matches!(wait.key, WaitKey::Await(_)));
    let saves_much = |chain: &Chain<'_>| chain.saving() * 3 >= latency;
    let takes_long = |chain: &Chain<'_>| chain.total() * 3 >= latency;
    if let Some(chain) = best_chain(&awaits).filter(saves_much) {
        return (awaits, Some(chain));
    }
    if let Some(chain) = best_chain(&others).filter(|chain| saves_much(chain) && chain.0.len() > awaits.len())
    {
        return (others, Some(chain));
    }
    if let Some(chain) = longest_wait(&awaits).filter(takes_long) {
        return (awaits, Some(chain));
    }
    match longest_wait(&others).filter(takes_long) {
        Some(chain) => (others, Some(chain)),
        None => (if awaits.is_empty() { others } else { awaits }, None),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::place::stack_of;

    /// Each wait is a function, its call, and its start and end in milliseconds.
    fn cause_of(waits: &[(&str, usize, u64, u64)]) -> (String, usize, u128) {
        let origin = Instant::now();
        let at = |milliseconds| origin + Duration::from_millis(milliseconds);
        let wait = |(order, &(function, call, start, end)): (usize, &(&str, usize, u64, u64))| Wait {
            key: WaitKey::Await(call),
            place: stack_of(&format!("{function} /a.js:1")).remove(0),
            own: None,
            start: at(start),
            end: at(end) + Duration::from_nanos(order as u64),
            stretches: (start, end),
            source: Source::Callback("socket"),
        };
        let waits: Vec<_> = waits.iter().enumerate().map(wait).collect();
        let cause = explain(&waits, Duration::from_millis(100)).1.unwrap().cause();
        (cause.blame.function.frame.function.clone(), cause.calls, (cause.saving.as_micros() + 500) / 1000)
    }

    #[test]
    fn the_loop_is_named_and_not_its_helper_or_its_caller() {
        let steps = [(0, 30), (31, 61), (62, 92)]
            .map(|(start, end)| [("find", 1, start, end), ("list", 2, start, end)]);
        let waits = [steps.as_flattened(), &[("route", 3, 0, 92)]].concat();
        assert_eq!(cause_of(&waits), ("list".into(), 3, 60));
    }

    #[test]
    fn calls_that_run_together_are_no_chain() {
        let waits = [("find", 1, 0, 90), ("find", 2, 0, 91), ("find", 3, 0, 92), ("route", 4, 0, 92)];
        assert_eq!(cause_of(&waits), ("find".into(), 1, 0));
    }
}
