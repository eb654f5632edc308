//! Pairs the words of a command line into flags and their values.

use super::flag::{Flag, opposite};
use crate::SetupError;

const OLD_DEBUGGER: &str = "[DEP0062]: `node --debug` and `node --debug-brk` are invalid. \
    Please use `node --inspect` and `node --inspect-brk` instead.";

/// One use of a flag.
#[derive(Clone, Debug)]
pub(super) struct Given {
    pub(super) flag: &'static Flag,
    pub(super) value: Option<String>,
    /// Whether it was the flag's opposite that was given.
    pub(super) is_negated: bool,
}

impl Given {
    /// One word that means the same.
    pub(super) fn word(&self) -> String {
        let name = self.flag.name();
        let name = opposite(name).filter(|_| self.is_negated).unwrap_or_else(|| name.into());
        self.value.as_ref().map_or_else(|| name.clone(), |value| format!("{name}={value}"))
    }
}

/// The flag that `name` spells, and whether it spells the opposite.
fn find(name: &str, word: &str) -> Result<(&'static Flag, bool), SetupError> {
    if let Some(flag) = Flag::find(name) {
        return Ok((flag, false));
    }
    Err(SetupError::InvalidOption(match Flag::find_opposite(name) {
        Some(flag) if flag.can_be_negated() => return Ok((flag, true)),
        Some(flag) if flag.is_permission() => format!("{name} is an invalid negation of a permission"),
        Some(_) => format!("{name} is an invalid negation because it is not a boolean option"),
        None if matches!(name, "--debug" | "--debug-brk") => OLD_DEBUGGER.into(),
        None => format!("bad option: {word}"),
    }))
}

pub(super) fn parse_words(words: &[String]) -> Result<Vec<Given>, SetupError> {
    pair_words(words, false)
}

/// Passes over a word that is no flag, such as the `undefined` that a script leaves when it spells out an unset
/// variable. Node stops reading there, but the flags that follow may be a parent's permissions.
pub(super) fn parse_node_options(text: &str) -> Result<Vec<Given>, SetupError> {
    pair_words(&split_node_options(text)?, true)
}

fn pair_words(words: &[String], skips_strays: bool) -> Result<Vec<Given>, SetupError> {
    let mut given: Vec<Given> = Vec::new();
    let mut words = words.iter().peekable();
    while let Some(word) = words.next_if(|word| *word != "--") {
        // After a permission, it would read as a limit on what that allows.
        if skips_strays && !word.starts_with('-') && !given.last().is_some_and(|it| it.flag.is_permission()) {
            continue;
        }
        let (name, attached) =
            word.split_once('=').map_or((&**word, None), |(name, value)| (name, Some(value)));
        let (flag, is_negated) = find(name, word)?;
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
        let is_empty_place =
            value.as_deref() == Some("") && matches!(flag.value_name(), Some("PATH" | "FILE" | "HOST:PORT"));
        if value.is_none() && flag.needs_value() || is_empty_place {
            return Err(SetupError::InvalidOption(format!("{word} requires an argument")));
        }
        given.push(Given { flag, value, is_negated });
    }
    match words.find(|word| is_flag(word)) {
        Some(word) => Err(SetupError::InvalidOption(format!("{word} would have no effect after --"))),
        None => Ok(given),
    }
}

fn is_flag(word: &str) -> bool {
    word.split('=').next().is_some_and(|name| find(name, word).is_ok())
}

/// Splits at spaces. Double quotes keep spaces, and inside them a backslash keeps the next character.
pub(super) fn split_node_options(text: &str) -> Result<Vec<String>, SetupError> {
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
