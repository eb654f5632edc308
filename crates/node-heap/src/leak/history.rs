//! How much of what each function allocated was alive, over the run. It takes bounded memory however long that is.

use std::time::Duration;

use coil_diagnostics::LiveBytes;
use rustc_hash::FxHashMap;

use super::trend::{Reading, Tally};
use crate::sampling::{Author, Sample};

/// At this many periods, each two become one.
const MAX_PERIODS: usize = 128;
const MAX_TOTALS: usize = 256;
const FIRST_TOTAL_SPACING: Duration = Duration::from_millis(20);

/// What one function has allocated. The storage of its collections grows in steps, and so is kept apart.
#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) struct Group {
    pub(super) author: Author,
    pub(super) is_storage: bool,
}

impl Group {
    pub(super) fn of(sample: &Sample, author: Author) -> Self {
        Self { author, is_storage: sample.is_resized }
    }
}

/// A stretch of the loop's work.
pub(super) struct Period {
    work: u64,
    pub(super) started: Duration,
    pub(super) first_serial: u64,
    /// The least of each group that was alive, which leaves out what requests hold for a moment.
    least: FxHashMap<Group, Tally>,
}

#[derive(Default)]
pub(super) struct History {
    pub(super) alive: FxHashMap<Group, Tally>,
    pub(super) periods: Vec<Period>,
    /// A period lasts for two to this power of work.
    doublings: u32,
    /// Storage that grows is freed and allocated again. The moment between the two is no low point.
    perhaps_moving: Option<Group>,
    /// The least that the whole heap took in each stretch of time.
    pub(super) totals: Vec<LiveBytes>,
    total_doublings: u32,
}

fn tally_of(sample: &Sample) -> Tally {
    Tally {
        bytes: sample.weight,
        variance: sample.weight * (sample.weight - sample.bytes as f64),
        count: 1.0,
        freed_variance: 0.0,
    }
}

impl History {
    pub(super) fn add(&mut self, sample: &Sample, group: Group, work: u64, time: Duration) {
        let alive = self.alive.entry(group).or_default();
        *alive = alive.plus(1.0, tally_of(sample));
        self.perhaps_moving.take().inspect(|group| self.note_low_point(*group));
        // Until the loop starts, the program is only loading.
        if work >= self.periods.last().map_or(1, |last| last.work + (1 << self.doublings)) {
            if self.periods.len() == MAX_PERIODS {
                self.merge_periods();
            }
            self.periods.push(Period {
                work,
                started: time,
                first_serial: sample.serial,
                least: self.alive.clone(),
            });
        }
    }

    pub(super) fn remove(&mut self, sample: &Sample, group: Group) {
        self.perhaps_moving.take().inspect(|group| self.note_low_point(*group));
        let Some(alive) = self.alive.get_mut(&group) else { return };
        let (gone, was_read) =
            (tally_of(sample), self.periods.last().is_some_and(|it| sample.serial <= it.first_serial));
        let freed_variance = alive.freed_variance + if was_read { gone.variance } else { 0.0 };
        // Rounding must not leave a remainder.
        *alive = Tally { freed_variance, ..if alive.count > 1.0 { *alive - gone } else { Tally::default() } };
        if group.is_storage {
            self.perhaps_moving = Some(group);
        } else {
            self.note_low_point(group);
        }
    }

    fn note_low_point(&mut self, group: Group) {
        let alive = self.alive.get(&group).copied().unwrap_or_default();
        if let Some(least) = self.periods.last_mut().and_then(|period| period.least.get_mut(&group))
            && alive.bytes < least.bytes
        {
            *least = alive;
        }
    }

    /// Makes periods longer, until half of them are gone.
    fn merge_periods(&mut self) {
        while self.periods.len() > MAX_PERIODS / 2 {
            self.doublings += 1;
            self.periods.dedup_by(|later, earlier| {
                let is_merged = later.work < earlier.work + (1 << self.doublings);
                if is_merged {
                    for (group, least) in &mut earlier.least {
                        let other = later.least.get(group).copied().unwrap_or_default();
                        *least = if other.bytes < least.bytes { other } else { *least };
                    }
                }
                is_merged
            });
        }
    }

    /// The sum of `groups` in each period, and then at present, when the loop has done `work`.
    pub(super) fn readings(&self, groups: &[Group], work: u64) -> Vec<Reading> {
        let periods = self.periods.iter().map(|period| (period.work, &period.least));
        let read = |(work, tallies): (u64, &FxHashMap<Group, Tally>)| {
            let parts = groups.iter().filter_map(|group| tallies.get(group));
            Reading { work, tally: parts.fold(Tally::default(), |sum, part| sum.plus(1.0, *part)) }
        };
        periods.chain([(work, &self.alive)]).map(read).collect()
    }

    pub(super) fn add_total(&mut self, total: LiveBytes) {
        self.totals.push(total);
        let start = self.totals.len().saturating_sub(2);
        self.merge_totals(start);
        if self.totals.len() > MAX_TOTALS {
            self.total_doublings += 1;
            self.merge_totals(0);
        }
    }

    fn merge_totals(&mut self, start: usize) {
        let stretch = |total: &LiveBytes| {
            (total.at.as_millis() / FIRST_TOTAL_SPACING.as_millis()) >> self.total_doublings
        };
        let mut kept = start;
        for index in start + 1..self.totals.len() {
            let total = self.totals[index];
            if stretch(&total) != stretch(&self.totals[kept]) {
                kept += 1;
                self.totals[kept] = total;
            } else if total.bytes < self.totals[kept].bytes {
                self.totals[kept] = total;
            }
        }
        self.totals.truncate(kept + 1);
    }
}
