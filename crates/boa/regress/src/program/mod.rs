//! Coil's parser, compiler and matcher for patterns. The tree and the Unicode tables are the published crate's.
//!
//! The published matcher reads only UTF-8 and UTF-16, cannot match at one position alone, and
//! cannot be interrupted. This one reads Latin-1 in place, and uses the characters that can come
//! next ([`lookahead`]) to skip starts, alternatives and retries that are bound to fail.

mod class;
mod compile;
mod input;
mod lookahead;
mod matcher;
mod parse;
mod start;

use class::Class;
pub use input::Unit;
use lookahead::NextChars;
pub use matcher::{Captures, Stopped};
pub use parse::try_parse;
use start::Opening;

use crate::{Error, Flags};

/// A compiled pattern.
#[derive(Debug)]
pub struct Program {
    steps: Vec<Step>,
    classes: Vec<Class>,
    /// Indexed by [`Step`]s that say what can follow them.
    guards: Vec<NextChars>,
    /// What a match can begin with.
    start: NextChars,
    opening: Opening,
    /// Whether a match can begin only at the start of the input.
    anchored: bool,
    unicode: bool,
    /// Counts the whole match too.
    group_count: usize,
    /// Two registers for each group, and then those of the loops.
    register_count: usize,
    names: Vec<(String, Vec<usize>)>,
}

/// One instruction. `back` means that it reads leftwards, inside a lookbehind.
#[derive(Debug, Clone, Copy)]
enum Step {
    /// One code unit, read forwards.
    Unit(u16),
    One {
        class: u32,
        back: bool,
    },
    /// Between `min` and `max` characters of a class. `keep` says that giving any back cannot help.
    Run {
        class: u32,
        min: u32,
        max: u32,
        follow: u32,
        greedy: bool,
        keep: bool,
        back: bool,
    },
    /// Tries the next step and then `other`, leaving out whichever its guard rules out.
    Fork {
        other: u32,
        guard: u32,
        other_guard: u32,
    },
    Jump(u32),
    /// Stores the position.
    Save(u32),
    Clear {
        from: u32,
        to: u32,
    },
    /// Goes to `body` while the counter is below `min`, and to `exit` once it reaches `max`.
    Count {
        counter: u32,
        min: u32,
        max: u32,
        body: u32,
        exit: u32,
    },
    ResetCounter(u32),
    Increment(u32),
    /// Fails if the iteration that began at register `start` was optional and matched nothing.
    RejectEmpty {
        start: u32,
        counter: u32,
        min: u32,
    },
    LineStart {
        multiline: bool,
    },
    LineEnd {
        multiline: bool,
    },
    WordBoundary {
        invert: bool,
        unicode_icase: bool,
    },
    BackReference {
        group: u32,
        icase: bool,
        back: bool,
    },
    /// Matches the following steps up to their `Accept` without moving, then goes to `after`.
    Look {
        negate: bool,
        after: u32,
    },
    Accept,
}

impl Program {
    /// Compiles a pattern: its code points with the `u` or `v` flag, and its code units without.
    ///
    /// # Errors
    ///
    /// The pattern is malformed.
    pub fn new(pattern: &[u32], flags: Flags) -> Result<Self, Error> {
        Ok(compile::compile(&try_parse(pattern.iter().copied(), flags)?))
    }

    /// The memory that it takes.
    #[must_use]
    pub fn bytes(&self) -> usize {
        let class = |class: &Class| {
            size_of::<Class>() + size_of_val(&class.wide[..]) + class.table.as_deref().map_or(0, size_of_val)
        };
        size_of::<Self>()
            + self.steps.capacity() * size_of::<Step>()
            + self.guards.capacity() * size_of::<NextChars>()
            + self.classes.iter().map(class).sum::<usize>()
    }

    /// The number of groups, counting the whole match as group 0.
    #[must_use]
    pub fn group_count(&self) -> usize {
        self.group_count
    }

    /// Each group name in order of appearance, with the groups that bear it.
    #[must_use]
    pub fn names(&self) -> &[(String, Vec<usize>)] {
        &self.names
    }
}
