//! Which shapes of live memory count as growth, with the noise that sampling adds.

use coil_node_heap::leak::trend::{Reading, Tally, find_growth};

const WEIGHT: f64 = 4096.0;
const READINGS: u64 = 100;
const RUNS: u64 = 200;

/// How many runs seem to leak. `shape` gives the expected samples at each part of the run. In each step, the share
/// `churn` of the samples is freed and replaced.
fn alarms(shape: impl Fn(f64) -> f64, churn: f64) -> u64 {
    let seems_to_leak = |seed: &u64| {
        let mut random = fastrand::Rng::with_seed(*seed);
        let mut chosen =
            |trials: f64, chance: f64| (0..trials as u32).filter(|_| random.f64() < chance).count() as f64;
        let (mut count, mut expected, mut freed) = (0.0, 0.0, 0.0);
        let read = |work: u64| {
            let next = shape(work as f64 / READINGS as f64);
            let kept = (1.0 - churn) * (next / expected).min(1.0);
            let survivors = chosen(count, kept);
            freed += count - survivors;
            count = survivors + chosen((next - kept * expected) * 50.0, 1.0 / 50.0);
            expected = next;
            let [variance, freed_variance] = [count, freed].map(|samples| samples * WEIGHT * WEIGHT);
            Reading { work, tally: Tally { bytes: count * WEIGHT, variance, count, freed_variance } }
        };
        let readings: Vec<_> = (0..=READINGS).map(read).collect();
        find_growth(&readings, false).is_some_and(|growth| growth.certainty >= 3.5)
    };
    (0..RUNS).filter(seems_to_leak).count() as u64
}

#[test]
fn steady_growth_is_a_leak_whatever_came_before() {
    assert_eq!(alarms(|part| 500.0 * part, 0.0), RUNS);
    assert_eq!(alarms(|part| 500.0 * part * part, 0.0), RUNS);
    assert_eq!(alarms(|part| 1000.0 * (part - 0.5).max(0.0), 0.0), RUNS);
    assert_eq!(alarms(|part| 2000.0 * (10.0 * part).min(1.0) + 2000.0 * part, 0.0), RUNS);
}

#[test]
fn a_cache_that_fills_is_not() {
    for full_at in [0.02, 0.3, 0.6, 0.8] {
        assert_eq!(alarms(|part| 500.0 * (part / full_at).min(1.0), 0.0), 0, "{full_at}");
    }
    for full_at in [0.02, 0.3, 0.5] {
        assert_eq!(alarms(|part| 200.0 * (part / full_at).min(1.0), 0.2), 0, "{full_at}");
    }
}

#[test]
fn growth_that_slows_or_is_given_back_is_not() {
    assert_eq!(alarms(|part| 1000.0 * (1.0 - (-3.0 * part).exp()), 0.0), 0);
    assert_eq!(alarms(|part| 500.0 * (part % 0.21) / 0.21, 0.0), 0);
    assert_eq!(alarms(|part| 500.0 * (part % 0.51) / 0.51, 0.0), 0);
    assert_eq!(alarms(|part| if part > 0.9 { 1000.0 } else { 10.0 }, 0.0), 0);
}

#[test]
fn an_array_that_keeps_growing_is_a_leak_between_its_steps() {
    for length in (1000..1500).step_by(20) {
        let read = |work: u64| {
            let needed = f64::from(length) * work as f64;
            let bytes = 1.5_f64.powf(needed.log(1.5).ceil());
            Reading { work, tally: Tally { bytes, count: 1.0, ..Tally::default() } }
        };
        let readings: Vec<_> = (1..=READINGS).map(read).collect();
        assert!(find_growth(&readings, true).is_some(), "{length}");
    }
}
