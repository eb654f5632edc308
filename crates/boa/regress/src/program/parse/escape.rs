//! What follows a backslash, and the names of groups.

use super::cases::{literal, with_other_cases};
use super::class::Set;
use super::{Groups, Parsed, Parser};
use crate::charclasses::{DIGITS, LINE_TERMINATOR, WHITESPACE, WORD_CHARS};
use crate::codepointset::{CODE_POINT_MAX, CodePointSet, Interval, interval_contains};
use crate::ir::Node;
use crate::unicode::{PropertyEscapeKind, unicode_property_from_str, unicode_property_name_from_str};
use crate::unicodetables::{id_continue_ranges, id_start_ranges};

fn set_of(intervals: &[Interval]) -> CodePointSet {
    let mut set = CodePointSet::new();
    intervals.iter().for_each(|interval| set.add(*interval));
    set
}

fn joined_pair(high: u32, low: u32) -> Option<u32> {
    let is_pair = (0xD800..0xDC00).contains(&high) && (0xDC00..0xE000).contains(&low);
    is_pair.then(|| 0x1_0000 + ((high - 0xD800) << 10) + (low - 0xDC00))
}

impl Parser<'_> {
    /// The groups of the whole pattern, which are known on the second reading.
    fn all_groups(&mut self) -> Option<&Groups> {
        self.needs_all_groups = true;
        self.all_groups.as_ref()
    }

    /// Whether `\k` must begin a reference to a group.
    fn has_named_references(&mut self) -> bool {
        self.all_groups().is_some_and(|groups| !groups.named.is_empty()) || self.flags.unicode
    }

    pub(super) fn atom_escape(&mut self) -> Parsed<Node> {
        let icase = self.flags.icase;
        if let Some(set) = self.set_escape("Invalid property name")? {
            return Ok(set.into_node(icase));
        }
        if matches!(self.peek(), Some('1'..='9')) {
            let most = self.all_groups().map_or(u32::MAX, |groups| groups.count.into());
            match self.attempt(|parser| parser.number(10).filter(|group| *group <= most)) {
                Some(group) => return Ok(Node::BackRef { group, icase }),
                None if self.flags.unicode => return Err("Invalid escape"),
                None => {}
            }
        }
        if self.sees("k") && self.has_named_references() {
            let name =
                if self.eat("k<") { self.group_name()? } else { return Err("Invalid named reference") };
            let Some(groups) = self.all_groups() else { return Ok(Node::Empty) };
            // At most one of the groups with a name has matched, and the others stand for nothing.
            let bearers = groups.named.get(&name).ok_or("Invalid named capture referenced")?;
            return Ok(Node::Cat(
                bearers.iter().map(|group| Node::BackRef { group: *group, icase }).collect(),
            ));
        }
        Ok(literal(self.character_escape(false)?, self.flags))
    }

    /// `\d`, `\p{…}` and their like. `fault` is the error for a bad property.
    pub(super) fn set_escape(&mut self, fault: &'static str) -> Parsed<Option<Set>> {
        let Some(letter) = self.peek() else { return Ok(None) };
        let set = match letter.to_ascii_lowercase() {
            'd' => set_of(&DIGITS),
            's' => set_of(&[&WHITESPACE[..], &LINE_TERMINATOR].concat()),
            'w' if self.flags.unicode => with_other_cases(set_of(&WORD_CHARS), self.flags),
            'w' => set_of(&WORD_CHARS),
            'p' if self.flags.unicode => {
                self.next();
                return self.property(letter == 'P').map(Some).ok_or(fault);
            }
            _ => return Ok(None),
        };
        self.next();
        Ok(Some(if letter.is_ascii_uppercase() { set.inverted() } else { set }.into()))
    }

    fn property(&mut self, is_negated: bool) -> Option<Set> {
        self.eat("{").then_some(())?;
        let mut text = String::new();
        while !self.eat("}") {
            text.push(char::from_u32(self.next()?)?);
        }
        let (name, value) = match text.split_once('=') {
            Some((name, value)) => (Some(unicode_property_name_from_str(name)?), value),
            None => (None, text.as_str()),
        };
        let flags = self.flags;
        Some(match unicode_property_from_str(value, name, flags.unicode_sets)? {
            PropertyEscapeKind::StringSet(_) if is_negated => return None,
            PropertyEscapeKind::StringSet(strings) => {
                Set { may_have_strings: true, ..Set::of_strings(strings.iter().copied(), flags) }
            }
            PropertyEscapeKind::CharacterClass(intervals) => match (set_of(intervals), is_negated) {
                (set, false) => with_other_cases(set, flags).into(),
                (set, true) if flags.unicode_sets => with_other_cases(set, flags).inverted().into(),
                (set, true) => with_other_cases(set.inverted(), flags).into(),
            },
        })
    }

    /// An escape that stands for one character.
    pub(super) fn character_escape(&mut self, in_class: bool) -> Parsed<u32> {
        let (unicode, letter) = (self.flags.unicode, self.peek().ok_or("\\ at end of pattern")?);
        if letter == 'c' {
            let is_lenient = in_class && !unicode;
            let is_control =
                |c: &char| c.is_ascii_alphabetic() || is_lenient && (c.is_ascii_digit() || *c == '_');
            let control = self.attempt(|parser| {
                parser.next().and(parser.next()).and_then(char::from_u32).filter(is_control)
            });
            // Without a letter, the backslash stands for itself and the `c` is read afresh.
            return control
                .map(|c| u32::from(c) % 32)
                .or((!unicode).then_some('\\'.into()))
                .ok_or("Invalid Unicode escape");
        }
        let c = self.next().unwrap_or_default();
        match letter {
            't' => Ok(0x09),
            'n' => Ok(0x0A),
            'v' => Ok(0x0B),
            'f' => Ok(0x0C),
            'r' => Ok(0x0D),
            'b' if in_class => Ok(0x08),
            '0' if !self.peek().is_some_and(|next| next.is_ascii_digit()) => Ok(0),
            '0'..='7' if unicode => Err("Invalid decimal escape"),
            '0'..='7' => {
                let more = if letter < '4' { 2 } else { 1 };
                Ok((0..more)
                    .map_while(|_| self.digit(8))
                    .fold(c - u32::from('0'), |total, digit| total * 8 + digit))
            }
            'x' => self.hex_digits(2).or((!unicode).then_some(c)).ok_or("Invalid escape"),
            'u' => self.unicode_escape(unicode).or((!unicode).then_some(c)).ok_or("Invalid Unicode escape"),
            'k' if self.has_named_references() => Err("Invalid escape"),
            _ if !unicode || "^$\\.*+?()[]{}|/".contains(letter) || in_class && letter == '-' => Ok(c),
            _ if in_class && self.flags.unicode_sets && "&!#%,:;<=>@`~".contains(letter) => Ok(c),
            _ => Err("Invalid escape"),
        }
    }

    fn hex_digits(&mut self, count: usize) -> Option<u32> {
        self.attempt(|parser| (0..count).try_fold(0, |total, _| Some(total * 16 + parser.digit(16)?)))
    }

    /// What follows `\u`. Only with `unicode` can it go beyond one code unit.
    fn unicode_escape(&mut self, unicode: bool) -> Option<u32> {
        if unicode && self.eat("{") {
            return self.number(16).filter(|c| *c <= CODE_POINT_MAX && self.eat("}"));
        }
        let unit = self.hex_digits(4)?;
        let pair = self.attempt(|parser| {
            joined_pair(unit, (unicode && parser.eat("\\u")).then(|| parser.hex_digits(4))??)
        });
        pair.or(Some(unit))
    }

    /// What follows `<`.
    pub(super) fn group_name(&mut self) -> Parsed<String> {
        const INVALID: &str = "Invalid capture group name";
        let mut name = String::new();
        while name.is_empty() || !self.eat(">") {
            let c = if self.eat("\\u") {
                self.unicode_escape(true).ok_or("Invalid Unicode escape")?
            } else {
                let unit = self.next().ok_or(INVALID)?;
                self.attempt(|parser| joined_pair(unit, parser.next()?)).unwrap_or(unit)
            };
            let is_allowed = match c {
                0x24 | 0x5F => true,
                _ if name.is_empty() => interval_contains(id_start_ranges(), c),
                _ => interval_contains(id_continue_ranges(), c) || matches!(c, 0x200C | 0x200D),
            };
            name.push(char::from_u32(c).filter(|_| is_allowed).ok_or(INVALID)?);
        }
        Ok(name)
    }
}
