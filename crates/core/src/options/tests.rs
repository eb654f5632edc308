use std::path::Path;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::words::split_node_options;
use super::*;

fn parse(words: &[&str], node_options: &str) -> Result<Options, SetupError> {
    Options::parse(words.iter().map(ToString::to_string).collect())?.with_node_options(node_options)
}

#[test]
fn the_command_line_comes_after_node_options() {
    let options = parse(&["-r", "b", "--no_warnings"], r#"--require="a a""#).unwrap();
    assert_eq!(options.modules.require, ["a a", "b"]);
    assert!(options.errors.no_warnings);
    assert_eq!(options.words(), ["-r", "b", "--no_warnings"]);
}

#[test]
fn a_stray_word_in_node_options_hides_no_flag_and_widens_no_permission() {
    assert!(parse(&[], "undefined --no-warnings").unwrap().errors.no_warnings);
    assert_eq!(parse(&[], "--allow-net example.test").unwrap_err().to_string(), "bad option: example.test");
    assert!(parse(&["undefined"], "").is_err());
}

#[test]
fn mistakes_are_named() {
    let message = |words, options| parse(words, options).unwrap_err().to_string();
    assert_eq!(message(&["--nope"], ""), "bad option: --nope");
    assert_eq!(message(&["-r"], ""), "-r requires an argument");
    assert_eq!(message(&[], "-e 1"), "--eval is not allowed in NODE_OPTIONS");
    assert_eq!(message(&["--allow-fs-write="], ""), "--allow-fs-write= requires an argument");
    assert_eq!(
        message(&["--test-isolation=some"], ""),
        "'some' is none of process, none: invalid value for --test-isolation"
    );
    assert_eq!(message(&["--title", "--permission"], ""), "--title requires an argument");
    assert_eq!(message(&["--", "--permission"], ""), "--permission would have no effect after --");
}

#[test]
fn only_a_permission_refuses_a_stray_value() {
    for flag in Flag::all().iter().filter(|flag| flag.value_name().is_none()) {
        match parse(&[&format!("{}=false", flag.name())], "") {
            Ok(_) => assert!(!flag.is_permission()),
            Err(error) => assert!(flag.is_permission(), "{error}"),
        }
    }
    assert!(parse(&["--no-warnings=false"], "").unwrap().errors.no_warnings);
    assert_eq!(
        parse(&[], "--allow-worker=a").unwrap_err().to_string(),
        "--allow-worker does not take a value"
    );
}

#[test]
fn bad_values_are_refused_at_once() {
    for (word, problem) in [
        ("--test-timeout=-1", "'-1' is not a whole number from 0 up"),
        ("--explore=0", "'0' is out of range"),
        ("--explore-shard=3/2", "'3/2' is not like 2/4, with an index from 1 to the total"),
        ("--seed-choices=1-", "'1-' is not like 1,4-7"),
    ] {
        let name = word.split_once('=').unwrap().0;
        assert_eq!(
            parse(&[word], "").unwrap_err().to_string(),
            format!("invalid value for {name}: {problem}")
        );
    }
}

#[test]
fn each_flag_takes_what_its_usage_offers() {
    for flag in Flag::all() {
        let Some(value_name) = flag.value_name() else { continue };
        let example = if value_name.contains("HOST:PORT") { "127.0.0.1:1" } else { "1" };
        let example = if value_name == "INDEX/TOTAL" { "1/2" } else { example };
        let choices = if value_name.contains('|') { value_name } else { example };
        for value in choices.split('|') {
            parse(&[&format!("{}={value}", flag.name())], "").unwrap();
        }
    }
}

#[test]
fn durations_are_in_the_unit_of_their_flag() {
    let options = parse(&["--warn-blocked=5", "--cpu-prof-interval=5"], "--warn-blocked=9").unwrap();
    assert_eq!(options.diagnostics.warn_blocked, Some(Duration::from_millis(5)));
    assert_eq!(options.diagnostics.cpu_prof_interval, Some(Duration::from_micros(5)));
}

#[test]
fn a_flag_cancels_only_what_came_before_it() {
    assert!(!parse(&["--experimental-strip-types"], "--no-strip-types").unwrap().modules.no_strip_types);
    assert!(parse(&["--no-strip-types"], "--experimental-strip-types").unwrap().modules.no_strip_types);
}

#[test]
fn a_switch_has_an_opposite_unless_it_is_a_permission() {
    assert!(!parse(&["--warnings"], "--no-warnings").unwrap().errors.no_warnings);
    assert!(!parse(&["--no-trace-warnings"], "--trace-warnings").unwrap().errors.trace_warnings);
    assert!(parse(&["--no-experimental-strip-types"], "").unwrap().modules.no_strip_types);
    assert_eq!(
        parse(&["--nolazy", "--warnings"], "").unwrap().words_without(|_| false),
        ["--no-lazy", "--warnings"]
    );
    for word in ["--no-permission", "--no-allow-worker", "--no-title", "--no-experimental-fetch"] {
        assert!(parse(&[word], "").unwrap_err().to_string().contains("invalid negation"), "{word}");
    }
}

#[test]
fn flags_that_share_a_field_keep_their_order() {
    let files = parse(&["--env-file-if-exists=a", "--env-file=b"], "").unwrap().process.env_files;
    let files: Vec<_> = files.iter().map(|file| (&*file.path, file.may_be_missing)).collect();
    assert_eq!(files, [(Path::new("a"), true), (Path::new("b"), false)]);

    let inspector = |words| parse(words, "").unwrap().diagnostics.inspector;
    let waiting = inspector(&["--inspect-port=[::1]:1", "--inspect-wait=2", "--inspect"]);
    assert_eq!((waiting.host.as_deref(), waiting.port), (Some("::1"), Some(2)));
    assert!(waiting.listens && waiting.waits);
    let closed = inspector(&["--inspect-port=:3", "--inspect-port=localhost"]);
    assert_eq!((closed.host.as_deref(), closed.port, closed.listens), (Some("localhost"), Some(3), false));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn quoted_words_survive_splitting(words in prop::collection::vec("[a \"\\\\é]{1,6}", 0..5)) {
        let quote = |word: &String| format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""));
        let text = words.iter().map(quote).collect::<Vec<_>>().join("  ");
        prop_assert_eq!(split_node_options(&text).unwrap(), words);
    }
}
