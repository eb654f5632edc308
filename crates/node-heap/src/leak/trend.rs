//! Decides whether an amount of live memory keeps growing.
//!
//! Growth is measured against the loop's work and not against time, so a leak still shows after the load has stopped.

use std::ops::Sub;

/// The parts of a run, each up to its end, in which growth is looked for. What came before may be a warm-up.
const SPANS: [f64; 4] = [1.0, 0.7, 0.5, 0.35];
/// A span with fewer readings says nothing.
const FEWEST_READINGS: usize = 6;
/// What the first, the second and the last third of a span must each have, of a third of its growth.
const STEADINESS: [f64; 3] = [0.25, 0.25, 0.55];
/// Growth is slowing if the span before had this many times as much.
const SLOWING: f64 = 1.5;
/// How much of its growth must lie above every earlier peak. Memory that was given back before may be so again.
const ABOVE_PEAK: f64 = 0.5;
/// The end of a span in which growth must not have stopped, and what it must have of its share.
const TAIL: f64 = 1.0 / 8.0;
const TAIL_STEADINESS: f64 = 0.4;
/// The tail is judged only if it should have had this many samples.
const FEWEST_IN_TAIL: f64 = 5.0;

/// An estimate of live memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// What the samples stand for.
    pub bytes: f64,
    /// Of `bytes`, from the chance in sampling.
    pub variance: f64,
    /// How many samples there are.
    pub count: f64,
    /// The variance of the samples that have been freed so far, having been alive at some reading.
    pub freed_variance: f64,
}

impl Tally {
    /// This with `other` added so many `times`.
    pub(super) fn plus(self, times: f64, other: Self) -> Self {
        Self {
            bytes: self.bytes + times * other.bytes,
            variance: self.variance + times * other.variance,
            count: self.count + times * other.count,
            freed_variance: self.freed_variance + times * other.freed_variance,
        }
    }

    /// The growth since `earlier`, in standard deviations. Samples that are in both add no error.
    fn certainty_since(self, earlier: Self) -> f64 {
        let change = self - earlier;
        let variance = (change.variance + 2.0 * change.freed_variance).min(self.variance + earlier.variance);
        change.bytes / variance.max(1.0).sqrt()
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.plus(-1.0, other)
    }
}

/// What was alive once the loop had done so much work.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// The turns and events of the loop until then.
    pub work: u64,
    /// The least that was alive from then until the next reading.
    pub tally: Tally,
}

/// Growth that has not stopped.
#[derive(Clone, Copy, Debug)]
pub struct Growth {
    /// The index of the reading at which it began.
    pub since: usize,
    /// How much it has come to.
    pub bytes: f64,
    /// How many standard deviations of the sampling its last third is above none.
    pub certainty: f64,
}

/// The longest span of steady growth up to the last reading. Memory that `grows_in_steps`, as an array's storage
/// does, may stand still for a while.
pub fn find_growth(readings: &[Reading], grows_in_steps: bool) -> Option<Growth> {
    let (first, last) = (readings.first()?.work as f64, readings.last()?.work as f64);
    let index_at = |work: f64| readings.partition_point(|it| it.work as f64 <= work).saturating_sub(1);
    let at = |work: f64| readings[index_at(work)].tally;
    let end = at(last);
    SPANS.into_iter().find_map(|share| {
        let span = (last - first) * share;
        let marks = [3.0, 2.0, 1.0, 0.0].map(|thirds| at(last - span * thirds / 3.0));
        let (since, gained) = (index_at(last - span), end - marks[0]);
        let is_steady = marks
            .windows(2)
            .zip(STEADINESS)
            .all(|(third, least)| (third[1] - third[0]).bytes >= least * gained.bytes / 3.0);
        let is_slowing = (marks[0] - at(last - 2.0 * span)).bytes > SLOWING * gained.bytes;
        let peak = readings[..since].iter().map(|it| it.tally.bytes).fold(0.0, f64::max);
        let is_record = end.bytes - peak >= ABOVE_PEAK * gained.bytes;
        let has_stopped = !grows_in_steps
            && gained.count * TAIL >= FEWEST_IN_TAIL
            && (end - at(last - span * TAIL)).bytes < TAIL_STEADINESS * TAIL * gained.bytes;
        // Anything that fills grows at first. Only the last third tells it from a leak.
        let certainty = end.certainty_since(marks[2]);
        let is_seen = readings.len() - since >= FEWEST_READINGS && gained.bytes > 0.0;
        (is_seen && is_steady && is_record && !is_slowing && !has_stopped).then_some(Growth {
            since,
            bytes: gained.bytes,
            certainty,
        })
    })
}
