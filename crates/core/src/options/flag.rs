//! What is known of one flag.

use super::Options;
use super::table::FLAGS;
use super::words::Given;
use crate::SetupError;

/// A flag that `Builder::flags` accepts, described so that a command-line
/// front end can offer it.
#[derive(Debug)]
pub struct Flag {
    /// `[-s ]--long`, then `=VALUE` if a value is needed or `[=VALUE]` if one is optional.
    /// A value of `a|b` lists the choices.
    pub(super) usage: &'static str,
    pub(super) help: &'static str,
    pub(super) rules: &'static [Rule],
    /// Whether it sets or clears anything.
    pub(super) has_field: bool,
    /// Checks one use of the flag, and puts it in its field.
    pub(super) store: fn(&mut Options, &Given) -> Result<(), SetupError>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rule {
    /// It chooses what to run, which `NODE_OPTIONS` may not do.
    CommandLineOnly,
    /// It concerns the whole process, and so is not a worker's to set.
    ProcessWide,
    /// It names a file that the run reads.
    Input,
    /// It names a file that the run writes.
    Output,
    /// The help leaves it out.
    Unlisted,
    /// It has no effect, and gets a warning that ends with its help.
    Inert,
    /// On Node it belongs to V8, so `--v8-options` lists it.
    V8,
}

impl Flag {
    /// Every flag, in the order for a help text.
    pub fn all() -> &'static [Self] {
        FLAGS
    }

    /// Finds `--name` or `-n`. As in Node, underscores may stand for dashes.
    pub fn find(name: &str) -> Option<&'static Self> {
        let name = name.replace('_', "-");
        FLAGS
            .iter()
            .find(|flag| flag.name() == name || flag.usage.split_once(' ').is_some_and(|(it, _)| it == name))
    }

    /// The long name, with its two dashes.
    pub fn name(&self) -> &'static str {
        self.usage.split([' ', '[', '=']).find(|part| part.starts_with("--")).unwrap_or(self.usage)
    }

    /// The one-letter name, if it has one.
    pub fn short(&self) -> Option<char> {
        self.usage.split_once(' ')?.0.chars().last()
    }

    /// A word for the value, if the flag can take one.
    pub fn value_name(&self) -> Option<&'static str> {
        Some(self.usage.split_once('=')?.1.trim_end_matches(']'))
    }

    /// Whether the flag must have a value.
    pub fn needs_value(&self) -> bool {
        self.value_name().is_some() && !self.usage.ends_with(']')
    }

    /// One line of help. It is empty for a flag that a help text should leave out.
    pub fn help(&self) -> &'static str {
        if self.is(Rule::Unlisted) { "" } else { self.help.trim_start() }
    }

    /// Finds the flag whose opposite is `name`. V8 also takes `--no` with no dash after it.
    pub(super) fn find_opposite(name: &str) -> Option<&'static Self> {
        let of_v8 = || Self::find(&format!("--{}", name.strip_prefix("--no")?)).filter(|it| it.is(Rule::V8));
        Self::find(&opposite(&name.replace('_', "-"))?).or_else(of_v8)
    }

    /// A permission cannot be negated, since whoever set it in `NODE_OPTIONS` counts on it.
    pub(super) fn can_be_negated(&self) -> bool {
        self.value_name().is_none() && (self.has_field || self.is(Rule::V8)) && !self.is_permission()
    }

    pub(super) fn is(&self, rule: Rule) -> bool {
        self.rules.contains(&rule)
    }

    pub(super) fn is_permission(&self) -> bool {
        self.name() == "--permission" || self.name().starts_with("--allow-")
    }
}

/// A long name with `no-` added or taken away.
pub(super) fn opposite(name: &str) -> Option<String> {
    let name = name.strip_prefix("--")?;
    Some(name.strip_prefix("no-").map_or_else(|| format!("--no-{name}"), |rest| format!("--{rest}")))
}

/// What `--v8-options` prints. Launchers read the names from it, to tell Node's flags from their own.
pub fn v8_help() -> String {
    let flags = FLAGS.iter().filter(|flag| flag.is(Rule::V8));
    let lines: Vec<_> =
        flags.map(|flag| format!("  {} ({})\n", flag.name(), flag.help.trim_start())).collect();
    format!("Coil does not contain V8. It accepts these of V8's flags.\n\nOptions:\n{}", lines.concat())
}
