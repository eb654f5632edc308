//! Coil's matcher against the published one, and its limits.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regress::Regex;
use regress::program::{Captures, Program, Stopped};

fn compile(pattern: &str, flags: &str) -> Program {
    Program::new(&pattern.chars().map(u32::from).collect::<Vec<_>>(), flags.into()).unwrap()
}

fn pattern() -> impl Strategy<Value = String> {
    r"(a|b|B|\.|\[ab\]|\[\^a\]|\\w|\\s)(\*|\+|\?|\*\?|\+\?|\{2\}|\{0,2\})?|\^|\$|\\b".prop_recursive(
        3,
        12,
        3,
        |part| {
            prop_oneof![
                prop::collection::vec(part.clone(), 2..4).prop_map(|parts| parts.concat()),
                (part.clone(), part.clone()).prop_map(|(left, right)| format!("({left}|{right})")),
                (part.clone(), r"\*|\+|\?|\+\?|\{1,2\}")
                    .prop_map(|(body, count)| format!("(?:a{body}){count}")),
                (part, "=|!|<=|<!").prop_map(|(body, kind)| format!("(?{kind}{body})")),
            ]
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn both_widths_match_as_the_published_matcher_does(pattern in pattern(), flags in "i?m?", text in "[abB \n]{0,8}") {
        let program = compile(&pattern, &flags);
        let expected = Regex::with_flags(&pattern, flags.as_str()).unwrap().find(&text).map(|found| found.groups().collect::<Vec<_>>());
        let groups = |found: bool, captures: &Captures| found.then(|| (0..program.group_count()).map(|group| captures.group(group)).collect::<Vec<_>>());

        let captures = &mut Captures::default();
        let found = program.search(text.as_bytes(), 0, false, captures, &mut || true).unwrap();
        prop_assert_eq!(&groups(found, captures), &expected);
        let found = program.search(&text.encode_utf16().collect::<Vec<_>>(), 0, false, captures, &mut || true).unwrap();
        prop_assert_eq!(&groups(found, captures), &expected);
    }
}

#[test]
fn endless_backtracking_ends_when_the_poll_says_so() {
    let mut polls = 0;
    let result = compile("(a+)+b", "").search(&[b'a'; 64], 0, false, &mut Captures::default(), &mut || {
        polls += 1;
        polls < 3
    });
    assert_eq!((result, polls), (Err(Stopped::Interrupted), 3));
}

#[test]
fn too_many_choices_are_refused() {
    let result =
        compile("(a|a)*", "").search(&vec![b'a'; 1 << 22], 0, false, &mut Captures::default(), &mut || true);
    assert_eq!(result, Err(Stopped::TooDeep));
}
