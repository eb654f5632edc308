//! The seeded choices of a simulation.
//!
//! A choice depends only on the seed and its own number, not on the choices before it. So one can
//! be calmed while the others stay, which is how a failing schedule is shrunk.

use std::cell::Cell;
use std::ops::Range;
use std::time::Duration;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Pause,
    Job,
    Delivery,
    Read,
}

const KINDS: usize = 4;

/// Which schedule a [`Simulation`](super::Simulation) follows.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Seed {
    /// The seed itself.
    pub value: u64,
    /// The numbers of the choices that follow the seed, or `None` for all. The rest are calm: no
    /// pause, the shortest time, a whole read.
    pub only: Option<Vec<Range<u64>>>,
}

pub(super) struct Choices {
    seed: Option<Seed>,
    made: [Cell<u64>; KINDS],
}

/// The finaliser of SplitMix64. It is fixed here, so that a seed means the same in every release.
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

impl Choices {
    pub(super) fn new(seed: Option<Seed>) -> Self {
        Self { seed, made: Default::default() }
    }

    /// Picks one of `bounds`, and then a number below it. A calm choice is `None`.
    pub(super) fn pick(&self, kind: Kind, bounds: &[u64]) -> Option<u64> {
        let made = &self.made[kind as usize];
        let number = made.replace(made.get() + 1) * KINDS as u64 + kind as u64;
        let follows_seed =
            |seed: &&Seed| seed.only.as_ref().is_none_or(|only| only.iter().any(|it| it.contains(&number)));
        let random = mix(mix(self.seed.as_ref().filter(follows_seed)?.value) ^ number);
        (random >> 32).checked_rem(bounds[random as u32 as usize % bounds.len()])
    }

    /// As [`pick`](Self::pick), with bounds in microseconds.
    pub(super) fn time(&self, kind: Kind, bounds: &[u64]) -> Duration {
        Duration::from_micros(self.pick(kind, bounds).unwrap_or(0))
    }
}
