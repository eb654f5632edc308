//! Finds a small set of a seed's choices that still gives its outcome.

use std::ops::Range;
use std::time::{Duration, Instant};

const MAX_TRIES: usize = 150;
const MAX_TIME: Duration = Duration::from_secs(20);
/// No run that is worth shrinking makes more choices.
const MAX_CHOICES: u64 = 1 << 24;

/// `reproduces` runs the program with only these choices. `None` if not even all of them do it.
pub(super) fn shrink(mut reproduces: impl FnMut(&[Range<u64>]) -> bool) -> Option<Vec<Range<u64>>> {
    let (start, mut tries) = (Instant::now(), 0..MAX_TRIES);
    let mut attempt = |kept: &[Range<u64>]| {
        (tries.next().is_some() && start.elapsed() < MAX_TIME).then(|| reproduces(kept))
    };
    if attempt(&[])? {
        return Some(Vec::new());
    }
    let mut prefixes = std::iter::successors(Some(16), |end| Some(end * 4))
        .take_while(|end| *end <= MAX_CHOICES)
        .map(|end| 0..end);
    let mut kept = vec![prefixes.find(|prefix| attempt(std::slice::from_ref(prefix)) == Some(true))?];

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
                None => return Some(kept),
            }
        }
        kept = next;
    }
    Some(kept)
}

#[cfg(test)]
mod tests {
    use super::shrink;

    #[test]
    fn keeps_only_the_choices_that_matter() {
        let has = |kept: &[std::ops::Range<u64>], choice| kept.iter().any(|range| range.contains(&choice));
        assert_eq!(shrink(|kept| has(kept, 5) && has(kept, 200)), Some(vec![5..6, 200..201]));
        assert_eq!(shrink(|_| true), Some(Vec::new()));
        assert_eq!(shrink(|_| false), None);
    }
}
