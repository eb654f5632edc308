//! The bound on how much a seed may slow a run.
//!
//! Time counts while at least one delay is pending, so delays that overlap count once. No chain of
//! operations can then end later than it would have by more than the total.

use std::time::Duration;

pub(super) struct Budget {
    total: Duration,
    spent: Duration,
    counted_to: Duration,
    /// When the last delay of known length ends.
    delayed_until: Duration,
    /// Delays whose end is not known yet.
    holds: usize,
}

impl Budget {
    pub(super) fn new(total: Duration) -> Self {
        let zero = Duration::ZERO;
        Self { total, spent: zero, counted_to: zero, delayed_until: zero, holds: 0 }
    }

    fn count_to(&mut self, now: Duration) {
        let end = if self.holds > 0 { now } else { self.delayed_until.min(now) };
        self.spent += end.saturating_sub(self.counted_to);
        self.counted_to = self.counted_to.max(now);
    }

    /// The longest that a delay which starts now may be.
    pub(super) fn left(&mut self, now: Duration) -> Duration {
        self.count_to(now);
        self.total.saturating_sub(self.spent)
    }

    /// Short delays are many, and may take only the first quarter, so that long ones have the rest.
    pub(super) fn left_for_jitter(&mut self, now: Duration) -> Duration {
        self.left(now).saturating_sub(self.total - self.total / 4)
    }

    pub(super) fn delay(&mut self, now: Duration, length: Duration) {
        self.count_to(now);
        self.delayed_until = self.delayed_until.max(now + length);
    }

    /// Says how many operations are held from now on.
    pub(super) fn set_holds(&mut self, now: Duration, holds: usize) {
        self.count_to(now);
        self.holds = holds;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_delays_count_once_and_plain_waits_not_at_all() {
        let ms = Duration::from_millis;
        let mut budget = Budget::new(ms(100));
        budget.delay(ms(0), ms(30));
        budget.delay(ms(10), ms(30));
        assert_eq!(budget.left(ms(500)), ms(60));
        budget.set_holds(ms(500), 1);
        budget.set_holds(ms(520), 0);
        assert_eq!((budget.left(ms(900)), budget.left_for_jitter(ms(900))), (ms(40), ms(0)));
    }
}
