//! The seeded choices of a simulation.
//!
//! A choice's randomness depends only on the seed and its own number, not on the choices before it.
//! So one can be calmed while the others stay, which is how a failing schedule is shrunk.

use std::cell::Cell;
use std::ops::Range;
use std::time::Duration;

/// Each kind is counted apart, so that calming a choice renumbers few others.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Pause,
    Wake,
    Job,
    Delivery,
    Read,
    Fault,
}

const KINDS: usize = 6;

/// Which schedule a [`Simulation`](super::Simulation) follows.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Seed {
    /// The seed itself.
    pub value: u64,
    /// The numbers of the choices that follow the seed, or `None` for all. The rest are calm: no
    /// pause, the shortest time, a whole read, no fault.
    pub only: Option<Vec<Range<u64>>>,
}

impl Seed {
    /// A value that follows from `parent`, and is unrelated for each `ordinal`.
    pub fn derive(parent: u64, ordinal: u64) -> u64 {
        mix(mix(parent) ^ ordinal)
    }
}

/// The finaliser of SplitMix64. It is fixed here, so that no dependency can change what a seed means.
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

pub(super) struct Choices {
    seed: Option<Seed>,
    made: [Cell<u64>; KINDS],
}

impl Choices {
    pub(super) fn new(seed: Option<Seed>) -> Self {
        Self { seed, made: Default::default() }
    }

    /// The next choice of its kind. A calm one is `None`.
    pub(super) fn next(&self, kind: Kind) -> Option<Choice> {
        let made = &self.made[kind as usize];
        let number = made.replace(made.get() + 1) * KINDS as u64 + kind as u64;
        let seed = self.seed.as_ref()?;
        let follows_seed = seed.only.as_ref().is_none_or(|only| only.iter().any(|it| it.contains(&number)));
        follows_seed.then(|| Choice { number, state: Seed::derive(seed.value, number) })
    }
}

/// The random numbers of one choice.
pub(super) struct Choice {
    pub(super) number: u64,
    state: u64,
}

impl Choice {
    /// 0 if `bound` is.
    pub(super) fn below(&mut self, bound: u64) -> u64 {
        self.state = mix(self.state);
        self.state.checked_rem(bound).unwrap_or(0)
    }

    /// Never, if `odds` is 0.
    pub(super) fn one_in(&mut self, odds: u64) -> bool {
        self.below(odds) == 0 && odds > 0
    }

    pub(super) fn among<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u64) as usize]
    }

    pub(super) fn time_below(&mut self, bound: Duration) -> Duration {
        Duration::from_micros(self.below(bound.as_micros() as u64))
    }
}
