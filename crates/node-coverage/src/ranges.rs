//! Turns the counters of one function into nested ranges.
//!
//! Tools take each range for a branch, so ranges are joined just where V8 joins them, even where more could be.

use std::cmp::Reverse;

use coil_compiler::coverage::Block;
use serde::Serialize;

/// Source text that ran `count` times, apart from the ranges inside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) struct Range {
    #[serde(rename = "startOffset")]
    pub(crate) start: u32,
    #[serde(rename = "endOffset")]
    pub(crate) end: u32,
    pub(crate) count: u64,
}

/// The end of a continuation until it is known. It sorts after the blocks that start at the same place.
const OPEN: u32 = 0;

/// The ranges within `function` that say something that it does not.
pub(crate) fn within(function: Range, blocks: impl Iterator<Item = (Block, u64)>) -> Vec<Range> {
    let mut ranges: Vec<_> = (blocks.filter(|(block, _)| block.start < function.end))
        .map(|(block, count)| Range { start: block.start, end: block.end.unwrap_or(OPEN), count })
        .collect();
    sort(&mut ranges);
    // The code after a first branch is not the second.
    ranges.dedup_by(|later, earlier| later.end == OPEN && later.start == earlier.start);
    close_continuations(function, &mut ranges);
    join_neighbours(function, &mut ranges);
    sort(&mut ranges);
    ranges.dedup_by(|later, earlier| {
        let is_same = (later.start, later.end) == (earlier.start, earlier.end);
        if is_same {
            earlier.count = earlier.count.max(later.count);
        }
        is_same
    });
    retain(function, &mut ranges, |range, _, parent| range.count != parent.count);
    join_neighbours(function, &mut ranges);
    ranges.retain(|range| range.start < range.end);
    ranges
}

fn sort(ranges: &mut [Range]) {
    ranges.sort_by_key(|range| (range.start, Reverse(range.end)));
}

/// A continuation runs to the next range in its parent, or else to the parent's end, but not over a function's `}`.
fn close_continuations(function: Range, ranges: &mut Vec<Range>) {
    retain(function, ranges, |range, next, parent| {
        if range.end == OPEN {
            range.end = next.map_or(parent.end - u32::from(parent == function), |next| next.start);
        }
        true
    });
}

fn join_neighbours(function: Range, ranges: &mut Vec<Range>) {
    retain(function, ranges, |range, next, _| match next {
        Some(next) if (next.start, next.count) == (range.end, range.count) => {
            next.start = range.start;
            false
        }
        _ => true,
    });
}

/// Offers `keep` each range in turn, with the next one if that has the same parent or is a child, and the parent.
fn retain(
    function: Range,
    ranges: &mut Vec<Range>,
    mut keep: impl FnMut(&mut Range, Option<&mut Range>, Range) -> bool,
) {
    let mut ancestors: Vec<Range> = Vec::new();
    let mut rest = std::mem::take(ranges).into_iter().peekable();
    while let Some(mut range) = rest.next() {
        while ancestors.pop_if(|ancestor| ancestor.end <= range.start).is_some() {}
        let parent = ancestors.last().copied().unwrap_or(function);
        if keep(&mut range, rest.peek_mut().filter(|next| next.start < parent.end), parent) {
            ancestors.push(range);
            ranges.push(range);
        }
    }
}
