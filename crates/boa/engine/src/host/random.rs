//! The source of `Math.random`.

use rand::{RngExt, SeedableRng, rngs::SmallRng};

use crate::Context;

/// Empty until the first number is wanted, so that most contexts never ask the system for a seed.
#[derive(Debug, Default)]
pub(crate) struct Random(Option<SmallRng>);

impl Random {
    pub(crate) fn next(&mut self) -> f64 {
        self.0.get_or_insert_with(|| SmallRng::seed_from_u64(rand::random())).random()
    }
}

impl Context {
    /// Makes `Math.random` give the same numbers whenever it gets the same `seed`.
    pub fn seed_random(&mut self, seed: u64) {
        self.vm.random = Random(Some(SmallRng::seed_from_u64(seed)));
    }
}
