//! A stable merge sort over natural runs that accepts any comparison.
//!
//! Rust's own sort panics when a comparison is inconsistent, as `Math.random() - 0.5` is. On short
//! arrays this one asks the same questions in the same order as V8, so even those give its results.

use std::mem::take;

use crate::JsResult;

/// Shorter runs are extended by insertion.
const SHORTEST_RUN: usize = 64;

/// Sorts `items`. `precedes(later, earlier)` says whether the two must change places.
pub(crate) fn sort<T: Default>(
    items: &mut [T],
    mut precedes: impl FnMut(&T, &T) -> JsResult<bool>,
) -> JsResult<()> {
    let (mut starts, mut spare) = (Vec::new(), Vec::new());
    let mut end = 0;
    while end < items.len() {
        starts.push(end);
        end += sort_first_run(&mut items[end..], &mut precedes)?;
        // Each waiting run is over twice as long as the next, which keeps the merges balanced.
        while let [.., left, right] = starts[..]
            && (end == items.len() || right - left <= 2 * (end - right))
        {
            merge(&mut items[left..end], right - left, &mut spare, &mut precedes)?;
            starts.pop();
        }
    }
    Ok(())
}

/// Puts a run at the start of `items` in order, and gives its length.
fn sort_first_run<T>(
    items: &mut [T],
    precedes: &mut impl FnMut(&T, &T) -> JsResult<bool>,
) -> JsResult<usize> {
    let [first, second, ..] = &*items else { return Ok(items.len()) };
    let descending = precedes(second, first)?;
    let mut len = 2;
    while len < items.len() && precedes(&items[len], &items[len - 1])? == descending {
        len += 1;
    }
    if descending {
        items[..len].reverse();
    }
    while len < items.len().min(SHORTEST_RUN) {
        let (mut low, mut high) = (0, len);
        while low < high {
            let middle = low + (high - low) / 2;
            if precedes(&items[len], &items[middle])? { high = middle } else { low = middle + 1 }
        }
        items[low..=len].rotate_right(1);
        len += 1;
    }
    Ok(len)
}

/// Merges the sorted runs on each side of `middle`.
fn merge<T: Default>(
    items: &mut [T],
    middle: usize,
    spare: &mut Vec<T>,
    precedes: &mut impl FnMut(&T, &T) -> JsResult<bool>,
) -> JsResult<()> {
    if !precedes(&items[middle], &items[middle - 1])? {
        return Ok(());
    }
    spare.extend(items[..middle].iter_mut().map(take));
    let (mut target, mut right) = (0, middle);
    for left in spare.drain(..) {
        while right < items.len() && precedes(&items[right], &left)? {
            items.swap(target, right);
            (target, right) = (target + 1, right + 1);
        }
        items[target] = left;
        target += 1;
    }
    Ok(())
}
