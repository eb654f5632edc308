//! Node's command-line flags and Coil's own, as `process.execArgv` and `NODE_OPTIONS` hold them.

mod environment;
mod ignored;
mod output_guard;
mod table;

use std::str::FromStr;

pub use environment::{environment_flags, environment_options};
pub use ignored::warn_of_ignored;
pub use table::Flag;

use crate::SetupError;

#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// `process.execArgv`.
    words: Vec<String>,
    /// By long name. Those from `NODE_OPTIONS` come first, so that the command line wins.
    given: Vec<(&'static Flag, Option<String>)>,
}

impl Flags {
    pub fn parse(words: Vec<String>, node_options: Option<&str>) -> Result<Self, SetupError> {
        let mut given = parse_words(&split_node_options(node_options.unwrap_or_default())?)?;
        if let Some((flag, _)) = given.iter().find(|(flag, _)| !flag.is_allowed_in_node_options()) {
            return Err(SetupError::InvalidOption(format!("{} is not allowed in NODE_OPTIONS", flag.name())));
        }
        given.extend(parse_words(&words)?);
        let mut flags = Self { words, given: Vec::new() };
        for (flag, value) in given {
            if let Some(cancelled) = flag.cancels() {
                flags.given.retain(|(earlier, _)| earlier.name() != cancelled);
            }
            flags.given.push((flag, value));
        }
        Ok(flags)
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// The flags of the command line again, but for those whose long names are `unwanted`.
    pub fn words_without(&self, unwanted: impl Fn(&str) -> bool) -> Vec<String> {
        let kept = parse_words(&self.words)
            .unwrap_or_default()
            .into_iter()
            .filter(|(flag, _)| !unwanted(flag.name()));
        kept.map(|(flag, value)| value.map_or(flag.name().into(), |value| format!("{}={value}", flag.name())))
            .collect()
    }

    /// The values of several flags, each with its flag's name, in the order given.
    pub fn in_order<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = (&'static str, &'a str)> {
        let wanted = self.given.iter().filter(|(flag, _)| names.contains(&flag.name()));
        wanted.filter_map(|(flag, value)| Some((flag.name(), value.as_deref()?)))
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.iter().any(|(flag, _)| flag.name() == name)
    }

    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.given
            .iter()
            .filter(move |(flag, _)| flag.name() == name)
            .filter_map(|(_, value)| value.as_deref())
    }

    /// The last value given.
    pub fn value<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.values(name).last()
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, SetupError> {
        let invalid =
            |value| SetupError::InvalidOption(format!("invalid value for {name}: '{value}' is out of range"));
        self.value(name).map(|value| value.parse().map_err(|_| invalid(value))).transpose()
    }
}

fn parse_words(words: &[String]) -> Result<Vec<(&'static Flag, Option<String>)>, SetupError> {
    let mut given = Vec::new();
    let mut words = words.iter().peekable();
    while let Some(word) = words.next_if(|word| *word != "--") {
        let (name, attached) =
            word.split_once('=').map_or((&**word, None), |(name, value)| (name, Some(value)));
        let flag =
            Flag::find(name).ok_or_else(|| SetupError::InvalidOption(format!("bad option: {word}")))?;
        let value = match attached {
            // The value would read as a limit on what the flag allows.
            Some(_) if flag.value_name().is_none() && flag.is_permission() => {
                return Err(SetupError::InvalidOption(format!("{name} does not take a value")));
            }
            // Node takes a value on any other switch, and `--no-warnings=ExperimentalWarning` is common.
            Some(value) => Some(value.to_owned()),
            // A flag that became another's value would be lost, and it may be `--permission`.
            None if flag.needs_value() || flag.name() == "--print" => {
                words.next_if(|next| !is_flag(next)).cloned()
            }
            None => None,
        };
        // An empty path, as an unset shell variable leaves, would stand for the working directory.
        let is_empty_path =
            value.as_deref() == Some("") && matches!(flag.value_name(), Some("PATH" | "FILE"));
        if value.is_none() && flag.needs_value() || is_empty_path {
            return Err(SetupError::InvalidOption(format!("{name} requires an argument")));
        }
        flag.check(value.as_deref())?;
        given.push((flag, value));
    }
    match words.find(|word| is_flag(word)) {
        Some(word) => Err(SetupError::InvalidOption(format!("{word} would have no effect after --"))),
        None => Ok(given),
    }
}

fn is_flag(word: &str) -> bool {
    word.split('=').next().and_then(Flag::find).is_some()
}

/// Splits at spaces. Double quotes keep spaces, and inside them a backslash keeps the next character.
fn split_node_options(text: &str) -> Result<Vec<String>, SetupError> {
    let unterminated =
        || SetupError::InvalidOption("invalid value for NODE_OPTIONS (unterminated string)".into());
    let (mut words, mut is_quoted) = (vec![String::new()], false);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        let kept = match character {
            '"' => {
                is_quoted = !is_quoted;
                continue;
            }
            ' ' if !is_quoted => {
                words.push(String::new());
                continue;
            }
            '\\' if is_quoted => characters.next().ok_or_else(unterminated)?,
            other => other,
        };
        words.last_mut().into_iter().for_each(|word| word.push(kept));
    }
    words.retain(|word| !word.is_empty());
    if is_quoted { Err(unterminated()) } else { Ok(words) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn parse(words: &[&str], node_options: &str) -> Result<Flags, Error> {
        Flags::parse(words.iter().map(ToString::to_string).collect(), Some(node_options))
    }

    #[test]
    fn the_command_line_comes_after_node_options() {
        let flags = parse(&["-r", "b", "--no_warnings"], r#"--require="a a""#).unwrap();
        assert_eq!(flags.values("--require").collect::<Vec<_>>(), ["a a", "b"]);
        assert!(flags.has("--no-warnings"));
        assert_eq!(flags.words(), ["-r", "b", "--no_warnings"]);
    }

    #[test]
    fn mistakes_are_named() {
        let message = |words, options| parse(words, options).unwrap_err().to_string();
        assert_eq!(message(&["--nope"], ""), "bad option: --nope");
        assert_eq!(message(&["-r"], ""), "-r requires an argument");
        assert_eq!(message(&[], "-e 1"), "--eval is not allowed in NODE_OPTIONS");
        assert_eq!(message(&["--allow-fs-write="], ""), "--allow-fs-write requires an argument");
        assert_eq!(message(&["--title", "--permission"], ""), "--title requires an argument");
        assert_eq!(message(&["--", "--permission"], ""), "--permission would have no effect after --");
    }

    #[test]
    fn only_a_permission_refuses_a_stray_value() {
        for flag in Flag::all().iter().filter(|flag| flag.value_name().is_none()) {
            let (name, word) = (flag.name(), format!("{}=false", flag.name()));
            match parse(&[&word], "") {
                Ok(flags) => assert!(flags.has(name) && !flag.is_permission()),
                Err(error) => assert!(flag.is_permission(), "{error}"),
            }
        }
        assert_eq!(parse(&[], "--allow-net=a").unwrap_err().to_string(), "--allow-net does not take a value");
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
}
