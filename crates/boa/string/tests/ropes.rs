//! Ropes, views and growable buffers against plain vectors.

use boa_gc::allocated_bytes;
use boa_string::{JsStr, JsString};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

#[derive(Debug, Clone)]
enum Step {
    Append(Index),
    Prepend(Index),
    Slice(Index, Index),
    Read,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => any::<Index>().prop_map(Step::Append),
        3 => any::<Index>().prop_map(Step::Prepend),
        1 => any::<(Index, Index)>().prop_map(|(start, end)| Step::Slice(start, end)),
        3 => Just(Step::Read),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 300, ..ProptestConfig::default() })]

    #[test]
    fn every_version_keeps_its_units(parts in prop::collection::vec("[ab]{0,50}|[aé一]{1,3}", 1..4), steps in prop::collection::vec(step(), 0..60)) {
        let before = allocated_bytes();
        let mut versions: Vec<(JsString, Vec<u16>)> = parts.iter().map(|part| (part.as_str().into(), part.encode_utf16().collect())).collect();
        for step in steps {
            let (string, units) = versions[versions.len() - 1].clone();
            versions.push(match step {
                Step::Append(part) => {
                    let part = part.get(&versions[..parts.len()]);
                    (string.append(&part.0).unwrap(), [units, part.1.clone()].concat())
                }
                Step::Prepend(part) => {
                    let part = part.get(&versions[..parts.len()]);
                    (part.0.append(&string).unwrap(), [part.1.clone(), units].concat())
                }
                Step::Slice(start, end) => {
                    let (start, end) = (start.index(units.len() + 1), end.index(units.len() + 1));
                    (string.slice(start, end), units.get(start..end).unwrap_or_default().to_vec())
                }
                Step::Read => (string.clone(), string.to_vec()),
            });
        }
        for (string, units) in versions {
            prop_assert_eq!(&string.to_vec(), &units);
            prop_assert_eq!(string.hash_code(), JsString::from(&units[..]).hash_code());
            let needle = &units[units.len() / 2..units.len() * 3 / 4];
            prop_assert_eq!(string.index_of(JsStr::utf16(needle), 0), (0..=units.len()).find(|at| units[*at..].starts_with(needle)));
            prop_assert_eq!(string.as_str().last_index_of(JsString::from(needle).as_str(), usize::MAX), (0..=units.len()).rfind(|at| units[*at..].starts_with(needle)));
        }
        prop_assert_eq!(allocated_bytes(), before);
    }
}

#[test]
fn a_deep_rope_is_read_and_freed_without_recursion() {
    let unit = JsString::from("a");
    let grow = |_| {
        (0..1_000_000).fold(unit.clone(), |rope, turn| {
            if turn % 2 == 0 { rope.append(&unit) } else { unit.append(&rope) }.unwrap()
        })
    };
    let [read, unread] = [(); 2].map(grow);
    assert_eq!((read.to_vec().len(), unread.len()), (1_000_001, 1_000_001));
}

#[test]
fn growing_at_either_end_and_reading_in_turn_seldom_moves_the_units() {
    let (part, address) =
        (JsString::from("ab"), |string: &JsString| string.as_str().as_latin1().unwrap().as_ptr().addr());
    for (front_every, back_every) in [(1, 0), (0, 1), (1, 1), (2, 3)] {
        let (mut string, mut moves) = (JsString::from("x".repeat(100)), 0);
        for turn in 1..20_000_usize {
            let (before, prepends) = (address(&string), turn.is_multiple_of(front_every));
            if prepends {
                string = part.append(&string).unwrap();
            }
            if turn.is_multiple_of(back_every) {
                string = string.append(&part).unwrap();
            }
            moves += usize::from(address(&string) + 2 * usize::from(prepends) != before);
        }
        assert!(moves < 40, "{moves}");
    }
}
