//! The flags that environment variables stand for.

use super::flag::{Flag, Rule, opposite};
use crate::process::Env;

/// Each variable gives its flag when it is `1`.
const SWITCHES: [(&str, &str); 3] = [
    ("NODE_PENDING_DEPRECATION", "--pending-deprecation"),
    ("NODE_PRESERVE_SYMLINKS", "--preserve-symlinks"),
    ("NODE_PRESERVE_SYMLINKS_MAIN", "--preserve-symlinks-main"),
];

/// `NODE_OPTIONS`, after the flags of the other variables.
pub fn environment_options(env: &Env) -> String {
    let switches = SWITCHES.iter().filter(|(variable, _)| env.get(variable).as_deref() == Some("1"));
    let words = switches.map(|(_, flag)| (*flag).to_owned()).chain(env.get("NODE_OPTIONS"));
    words.collect::<Vec<_>>().join(" ")
}

/// The names, long and short, of the flags that `NODE_OPTIONS` may hold.
pub fn environment_flags() -> Vec<String> {
    let names = |flag: &Flag| {
        let negation = opposite(flag.name()).filter(|_| flag.can_be_negated());
        [Some(flag.name().into()), flag.short().map(|letter| format!("-{letter}")), negation]
    };
    Flag::all().iter().filter(|flag| !flag.is(Rule::CommandLineOnly)).flat_map(names).flatten().collect()
}
