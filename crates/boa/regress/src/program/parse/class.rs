//! Character classes, with the nesting, strings and operators of the `v` flag.

use std::collections::BTreeSet;

use super::cases::with_other_cases;
use super::{Parsed, Parser, choice};
use crate::Flags;
use crate::codepointset::{CodePointSet, Interval};
use crate::ir::Node;
use crate::types::BracketContents;
use crate::unicode::fold;

const UNTERMINATED: &str = "Unterminated character class";
const BAD_OPERATION: &str = "Invalid set operation in character class";
const BAD_CHARACTER: &str = "Invalid character in character class";

#[derive(Default)]
pub(super) struct Set {
    pub(super) characters: CodePointSet,
    /// None of these is one character long.
    pub(super) strings: BTreeSet<Box<[u32]>>,
    /// Whether it could have any, to judge by its form. Such a set cannot be negated.
    pub(super) may_have_strings: bool,
}

impl From<CodePointSet> for Set {
    fn from(characters: CodePointSet) -> Self {
        Self { characters, ..Self::default() }
    }
}

impl Set {
    pub(super) fn of_strings<'a>(strings: impl Iterator<Item = &'a [u32]>, flags: Flags) -> Self {
        let (mut characters, mut others) = (CodePointSet::new(), BTreeSet::new());
        for string in strings {
            if let [c] = string {
                characters.add_one(*c);
            } else {
                others.insert(string.iter().map(|c| if flags.icase { fold(*c) } else { *c }).collect());
            }
        }
        Self {
            characters: with_other_cases(characters, flags),
            may_have_strings: !others.is_empty(),
            strings: others,
        }
    }

    fn unite(&mut self, mut other: Self) {
        self.characters.add_set(other.characters);
        self.strings.append(&mut other.strings);
        self.may_have_strings |= other.may_have_strings;
    }

    fn intersect(&mut self, other: &Self) {
        self.characters.intersect(other.characters.intervals());
        self.strings.retain(|string| other.strings.contains(string));
        self.may_have_strings &= other.may_have_strings;
    }

    fn subtract(&mut self, other: &Self) {
        self.characters.intersect(other.characters.inverted().intervals());
        self.strings.retain(|string| !other.strings.contains(string));
    }

    /// Longer members are tried first.
    pub(super) fn into_node(mut self, icase: bool) -> Node {
        let empty = self.strings.remove(&[][..]).then_some(Node::Empty);
        let strings = (!self.strings.is_empty())
            .then(|| Node::StringSet { alternatives: self.strings.into_iter().collect(), icase });
        let characters = Node::Bracket(BracketContents { invert: false, cps: self.characters });
        choice([strings, Some(characters), empty].into_iter().flatten().collect())
    }
}

enum Operand {
    Character(u32),
    Set(Set),
}

impl Parser<'_> {
    /// What follows `[`.
    pub(super) fn class(&mut self) -> Parsed<Node> {
        Ok(self.bracketed()?.into_node(self.flags.icase))
    }

    fn bracketed(&mut self) -> Parsed<Set> {
        let is_negated = self.eat("^");
        let set = self.members()?;
        match (is_negated, set.may_have_strings) {
            (true, true) => Err("Negated character class may contain strings"),
            (true, false) => Ok(set.characters.inverted().into()),
            (false, _) => Ok(set),
        }
    }

    /// Everything up to and with the `]`.
    fn members(&mut self) -> Parsed<Set> {
        let (mut listed, mut set, mut is_first) = (Vec::new(), Set::default(), true);
        let nests = self.flags.unicode_sets;
        while !self.eat("]") {
            let first = self.operand()?;
            if nests && let Some(operator) = ["&&", "--"].into_iter().find(|operator| self.sees(operator)) {
                return if is_first { self.operation(first, operator) } else { Err(BAD_OPERATION) };
            }
            is_first = false;
            let last = ((nests || !self.sees("-]")) && self.eat("-")).then(|| self.operand()).transpose()?;
            match (first, last) {
                (Operand::Character(first), Some(Operand::Character(last))) if first > last => {
                    return Err("Range out of order in character class");
                }
                (Operand::Character(first), Some(Operand::Character(last))) => {
                    listed.push(Interval::new(first, last))
                }
                (_, Some(_)) if self.flags.unicode => return Err("Invalid character class"),
                (first, last) => {
                    let dash = last.as_ref().map(|_| Operand::Character('-'.into()));
                    for operand in [Some(first), dash, last].into_iter().flatten() {
                        match operand {
                            Operand::Character(c) => listed.push(Interval::new(c, c)),
                            Operand::Set(other) => set.unite(other),
                        }
                    }
                }
            }
        }
        // In order, each is added at the end.
        listed.sort_unstable_by_key(|interval| interval.first);
        let mut characters = CodePointSet::new();
        listed.into_iter().for_each(|interval| characters.add(interval));
        set.unite(with_other_cases(characters, self.flags).into());
        Ok(set)
    }

    /// The rest of a class whose operands are joined by `operator`.
    fn operation(&mut self, first: Operand, operator: &str) -> Parsed<Set> {
        let flags = self.flags;
        let as_set = |operand| match operand {
            Operand::Character(c) => Set::of_strings([&[c][..]].into_iter(), flags),
            Operand::Set(set) => set,
        };
        let mut set = as_set(first);
        while self.eat(operator) {
            match operator {
                "--" => set.subtract(&as_set(self.operand()?)),
                _ if self.sees("&") => return Err(BAD_CHARACTER),
                _ => set.intersect(&as_set(self.operand()?)),
            }
        }
        if self.eat("]") {
            Ok(set)
        } else {
            Err(if self.rest.is_empty() { UNTERMINATED } else { BAD_OPERATION })
        }
    }

    fn operand(&mut self) -> Parsed<Operand> {
        if self.flags.unicode_sets && self.eat("[") {
            return self.nested(Self::bracketed).map(Operand::Set);
        }
        if self.flags.unicode_sets && self.eat("\\q{") {
            return self.strings().map(Operand::Set);
        }
        let before = self.rest;
        if self.eat("\\")
            && let Some(set) = self.set_escape("Invalid property name in character class")?
        {
            return Ok(Operand::Set(set));
        }
        self.rest = before;
        self.class_character().map(Operand::Character)
    }

    fn class_character(&mut self) -> Parsed<u32> {
        if self.eat("\\") {
            return self.character_escape(true);
        }
        let (shown, c) = self.peek().zip(self.next()).ok_or(UNTERMINATED)?;
        match self.flags.unicode_sets {
            true if "()[]{}/-|".contains(shown) => Err(BAD_CHARACTER),
            true if "&!#$%*+,.:;<=>?@^`~".contains(shown) && self.peek() == Some(shown) => Err(BAD_OPERATION),
            _ => Ok(c),
        }
    }

    /// What follows `\q{`.
    fn strings(&mut self) -> Parsed<Set> {
        let mut strings = Vec::new();
        while strings.is_empty() || self.eat("|") {
            let mut string = Vec::new();
            while !matches!(self.peek(), Some('|' | '}')) {
                string.push(self.class_character()?);
            }
            strings.push(string);
        }
        self.next();
        Ok(Set::of_strings(strings.iter().map(Vec::as_slice), self.flags))
    }
}
