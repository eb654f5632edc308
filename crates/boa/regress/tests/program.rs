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

#[test]
fn a_leading_run_that_fails_is_not_tried_again_from_inside() {
    let mut polls = 0;
    let result = compile(r"\s+$", "").search(
        &[&[b' '; 1 << 16][..], b"x"].concat(),
        0,
        false,
        &mut Captures::default(),
        &mut || {
            polls += 1;
            polls < 100
        },
    );
    assert_eq!(result, Ok(false));
}

#[test]
fn a_prefix_is_found_far_into_a_text() {
    let (text, captures) = ("ab ".repeat(100) + "abc1", &mut Captures::default());
    assert_eq!(compile(r"(ab)c\d", "").search(text.as_bytes(), 0, false, captures, &mut || true), Ok(true));
    assert_eq!((captures.group(0), captures.group(1)), (Some(300..304), Some(300..302)));
    assert_eq!(compile("abd", "").search(text.as_bytes(), 0, false, captures, &mut || true), Ok(false));
}

#[test]
fn faults_have_the_words_of_v8() {
    for (pattern, flags, reason) in [
        (")", "", "Unmatched ')'"),
        ("a{2,1}", "", "numbers out of order in {} quantifier"),
        ("]", "u", "Lone quantifier brackets"),
        ("(?<=a)*", "", "Invalid quantifier"),
        ("(?<a>)(?<a>)", "", "Duplicate capture group name"),
        (r"\k<b>(?<a>)", "", "Invalid named capture referenced"),
        (r"[\p{x}]", "u", "Invalid property name in character class"),
        ("[ab&&c]", "v", "Invalid set operation in character class"),
        (r"[^\q{ab}]", "v", "Negated character class may contain strings"),
        (&"(".repeat(100_000), "", "Regular expression too large"),
    ] {
        let error =
            Program::new(&pattern.chars().map(u32::from).collect::<Vec<_>>(), flags.into()).unwrap_err();
        assert_eq!(error.reason(), reason);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 5000, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_refused_with_a_reason_or_can_be_run(pattern in r"([\\()\[\]{}|*+?^$<>=!&:,abkpqcux01-]|\(\?|\\){0,10}", flags in "i?[uv]?") {
        match Program::new(&pattern.chars().map(u32::from).collect::<Vec<_>>(), flags.as_str().into()) {
            Ok(program) => prop_assert!(program.search(b"ab-k1", 0, false, &mut Captures::default(), &mut || true).is_ok()),
            Err(error) => prop_assert!(!error.reason().is_empty()),
        }
    }
}
