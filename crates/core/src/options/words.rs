//! Pairs the words of a command line into flags and their values.

use super::Flag;
use crate::SetupError;

/// One use of a flag.
#[derive(Clone, Debug)]
pub(super) struct Given {
    pub(super) flag: &'static Flag,
    pub(super) value: Option<String>,
}

pub(super) fn parse_words(words: &[String]) -> Result<Vec<Given>, SetupError> {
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
        given.push(Given { flag, value });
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
