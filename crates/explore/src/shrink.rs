//! Finds a small set of a seed's choices that still gives its outcome.

use std::ops::Range;
use std::time::{Duration, Instant};

const MAX_TRIES: usize = 150;
/// Shrinking may take this long, or as long as [`RUNS_IN_TIME`] plain runs.
const MIN_TIME: Duration = Duration::from_secs(20);
const RUNS_IN_TIME: u32 = 30;
/// More would make too long a command line.
const MAX_SUSPECTS: usize = 2000;
/// No run that is worth shrinking makes more choices.
const MAX_CHOICES: u64 = 1 << 24;

/// `reproduces` runs the program with only these choices, and does not hold with none of them. The
/// `suspects`, in rising order, are tried first. `None` if not even all choices do it.
pub(super) fn shrink(
    suspects: &[u64],
    run_time: Duration,
    mut reproduces: impl FnMut(&[Range<u64>]) -> bool,
) -> Option<Vec<Range<u64>>> {
    let (start, mut tries) = (Instant::now(), 0..MAX_TRIES);
    let time = MIN_TIME.max(run_time * RUNS_IN_TIME);
    let mut attempt =
        |kept: &[Range<u64>]| (tries.next().is_some() && start.elapsed() < time).then(|| reproduces(kept));

    let chosen = |places: &[Range<u64>]| -> Vec<_> {
        let numbers = places.iter().cloned().flatten().map(|place| suspects[place as usize]);
        numbers.map(|number| number..number + 1).collect()
    };
    let all = 0..suspects.len() as u64;
    if (1..=MAX_SUSPECTS).contains(&suspects.len()) && attempt(&chosen(std::slice::from_ref(&all)))? {
        return Some(chosen(&narrow(all, |places| attempt(&chosen(places)))));
    }
    let mut prefixes = std::iter::successors(Some(32), |end| Some(end * 4))
        .take_while(|end| *end <= MAX_CHOICES)
        .map(|end| 0..end);
    let prefix = prefixes.find(|prefix| attempt(std::slice::from_ref(prefix)) == Some(true))?;
    Some(narrow(prefix, attempt))
}

/// The parts of `whole` that `attempt` needs. It gives `None` when there is no time for more.
fn narrow(whole: Range<u64>, mut attempt: impl FnMut(&[Range<u64>]) -> Option<bool>) -> Vec<Range<u64>> {
    let mut kept = vec![whole];
    // Halve the widest range, and drop either half if the outcome does not need it.
    while let Some(index) = (0..kept.len()).max_by_key(|index| kept[*index].end - kept[*index].start)
        && let Range { start, end } = kept[index]
        && end - start > 1
    {
        let halves = [start..start.midpoint(end), start.midpoint(end)..end];
        let with = |part: &[Range<u64>]| [&kept[..index], part, &kept[index + 1..]].concat();
        let mut next = with(&halves);
        for candidate in [with(&halves[..1]), with(&halves[1..])] {
            match attempt(&candidate) {
                Some(true) => {
                    next = candidate;
                    break;
                }
                Some(false) => {}
                None => return kept,
            }
        }
        kept = next;
    }
    // A choice may have been needed only beside others that have gone since.
    for index in (0..kept.len()).rev() {
        let without = [&kept[..index], &kept[index + 1..]].concat();
        if !without.is_empty() && attempt(&without) == Some(true) {
            kept = without;
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_only_the_choices_that_matter() {
        let has = |kept: &[Range<u64>], choice| kept.iter().any(|range| range.contains(&choice));
        for suspects in [&[][..], &[5, 9, 200], &[5, 9]] {
            let kept = shrink(suspects, Duration::ZERO, |kept| has(kept, 5) && has(kept, 200));
            assert_eq!(kept, Some(vec![5..6, 200..201]));
        }
        assert_eq!(shrink(&[1], Duration::ZERO, |_| false), None);
    }
}
