//! The kind of regular expression that the `urlpattern` crate is given.

use regress::Flags;
use regress::program::{Captures, Program};
use urlpattern::RegexSyntax;
use urlpattern::regexp::RegExp;

/// How many of the matcher's polls a protocol's expression may take over the name of one scheme.
const MAX_POLLS: u32 = 10;

/// A JavaScript regular expression as text. The crate's own kinds have the syntax of the `regex` crate.
pub(super) struct Expression {
    pub(super) source: String,
    pub(super) flags: String,
}

impl RegExp for Expression {
    fn syntax() -> RegexSyntax {
        RegexSyntax::EcmaScript
    }

    /// The engine checks the syntax later. The standard has the flag `v` where the crate asks for `u`.
    fn parse(source: &str, flags: &str, _: bool) -> Result<Self, ()> {
        Ok(Self { source: source.into(), flags: flags.replace('u', "v") })
    }

    /// The crate runs only a protocol's expression, to learn whether it takes a scheme such as `http`.
    fn matches<'a>(&self, text: &'a str) -> Option<Vec<Option<&'a str>>> {
        let source: Vec<u32> = self.source.chars().map(u32::from).collect();
        let program =
            Program::new(&source, Flags { unicode: true, unicode_sets: true, ..Flags::default() }).ok()?;
        let (mut captures, mut polls) = (Captures::default(), 0..MAX_POLLS);
        let is_found =
            program.search(text.as_bytes(), 0, true, &mut captures, &mut || polls.next().is_some());
        let groups = (1..program.group_count()).map(|group| text.get(captures.group(group)?));
        is_found.ok()?.then(|| groups.collect())
    }

    fn pattern_string(&self) -> &str {
        &self.source
    }
}
