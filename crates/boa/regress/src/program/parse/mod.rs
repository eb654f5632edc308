//! Reads a pattern into the published crate's tree, with V8's words for each fault.

mod cases;
mod class;
mod escape;

use std::collections::HashMap;

use crate::ir::{self, AnchorType, Node, Quantifier};
use crate::{Error, Flags};

/// Parsing, compiling and a lookaround each recurse once for every level.
const MOST_LEVELS: u32 = 256;
const MOST_GROUPS: u16 = 32_767;
/// A few characters can stand for a large class, so a pattern is bounded by the size of its tree.
const MOST_BYTES: usize = 1 << 28;

type Parsed<T> = Result<T, &'static str>;

/// The capturing groups of a pattern.
#[derive(Default)]
struct Groups {
    count: u16,
    /// The numbers of those that bear each name.
    named: HashMap<String, Vec<u32>>,
}

struct Parser<'a> {
    rest: &'a [u32],
    /// A group with modifiers changes these. `unicode` is set under the `v` flag too.
    flags: Flags,
    /// Whether this is a lookbehind, whose terms are stored from right to left.
    back: bool,
    levels: u32,
    groups: Groups,
    /// The names of the groups that can take part in a match along with one here.
    names_in_use: Vec<String>,
    /// What `\2` or `\k` means depends on groups that may come later, so a pattern that has one is read twice.
    all_groups: Option<Groups>,
    needs_all_groups: bool,
    /// The size of the tree so far.
    bytes: usize,
}

/// Checks and parses a pattern: its code points with the `u` or `v` flag, and its code units without.
///
/// # Errors
///
/// The pattern is malformed.
pub fn try_parse(pattern: impl Iterator<Item = u32>, flags: Flags) -> Result<ir::Regex, Error> {
    let (pattern, flags): (Vec<u32>, _) =
        (pattern.collect(), Flags { unicode: flags.unicode || flags.unicode_sets, ..flags });
    let read = |all_groups| {
        let (groups, names_in_use) = Default::default();
        let mut parser = Parser {
            rest: &pattern,
            flags,
            back: false,
            levels: 0,
            groups,
            names_in_use,
            all_groups,
            needs_all_groups: false,
            bytes: 0,
        };
        let node = parser.disjunction()?;
        if parser.rest.is_empty() {
            Ok((node, parser.needs_all_groups.then_some(parser.groups)))
        } else {
            Err("Unmatched ')'")
        }
    };
    match read(None).and_then(|(node, groups)| if groups.is_some() { read(groups) } else { Ok((node, None)) })
    {
        Ok((node, _)) => Ok(ir::Regex { node: Node::Cat(vec![node, Node::Goal]), flags }),
        Err(reason) => Err(Error { text: reason.to_owned() }),
    }
}

impl Error {
    /// The fault, in V8's words.
    #[must_use]
    pub fn reason(&self) -> &str {
        &self.text
    }
}

/// Joins alternatives into a balanced tree, so that a list of thousands does not nest as deep.
fn choice(mut nodes: Vec<Node>) -> Node {
    if nodes.len() < 2 {
        return nodes.pop().unwrap_or(Node::Empty);
    }
    let later = nodes.split_off(nodes.len() / 2);
    Node::Alt(Box::new(choice(nodes)), Box::new(choice(later)))
}

/// The memory of the characters and strings in `node`, if it is a class.
fn class_bytes(node: &Node) -> usize {
    match node {
        Node::Bracket(bracket) => size_of_val(bracket.cps.intervals()),
        Node::StringSet { alternatives, .. } => alternatives.len() * size_of::<Node>(),
        Node::Alt(left, right) => class_bytes(left) + class_bytes(right),
        _ => 0,
    }
}

impl Parser<'_> {
    /// The next character. A lone surrogate means nothing in the grammar, so it shows as U+FFFD.
    fn peek(&self) -> Option<char> {
        self.rest.first().map(|c| char::from_u32(*c).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn next(&mut self) -> Option<u32> {
        self.rest.split_off_first().copied()
    }

    fn sees(&self, text: &str) -> bool {
        self.rest.get(..text.len()).is_some_and(|next| next.iter().copied().eq(text.bytes().map(u32::from)))
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.sees(text);
        if is_next {
            self.rest = &self.rest[text.len()..];
        }
        is_next
    }

    /// What `read` finds. If that is nothing, it has consumed nothing.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.rest;
        let found = read(self);
        if found.is_none() {
            self.rest = before;
        }
        found
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        let digit = self.peek()?.to_digit(radix)?;
        self.next().map(|_| digit)
    }

    /// One digit or more. A number that is too large stops at the largest.
    fn number(&mut self, radix: u32) -> Option<u32> {
        let first = self.digit(radix)?;
        Some(
            std::iter::from_fn(|| self.digit(radix))
                .fold(first, |total, digit| total.saturating_mul(radix).saturating_add(digit)),
        )
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.levels == MOST_LEVELS {
            return Err("Regular expression too large");
        }
        self.levels += 1;
        let result = read(self);
        self.levels -= 1;
        result
    }

    fn spend(&mut self, bytes: usize) -> Parsed<()> {
        self.bytes += bytes;
        // The compiled form is about as large again.
        let fits = self.bytes <= MOST_BYTES && boa_string::may_allocate(2 * self.bytes);
        if fits { Ok(()) } else { Err("Regular expression too large") }
    }

    fn disjunction(&mut self) -> Parsed<Node> {
        let (mut alternatives, mut names, outer_names) = (Vec::new(), Vec::new(), self.names_in_use.len());
        while alternatives.is_empty() || self.eat("|") {
            self.spend(2 * size_of::<Node>())?;
            let mut terms = Vec::new();
            while !matches!(self.peek(), None | Some('|' | ')')) {
                self.spend(size_of::<Node>())?;
                terms.push(self.term()?);
            }
            if self.back {
                terms.reverse();
            }
            alternatives.push(if terms.len() > 1 {
                Node::Cat(terms)
            } else {
                terms.pop().unwrap_or(Node::Empty)
            });
            names.extend(self.names_in_use.drain(outer_names..));
        }
        self.names_in_use.append(&mut names);
        Ok(choice(alternatives))
    }

    fn term(&mut self) -> Parsed<Node> {
        let Flags { multiline, unicode, icase, .. } = self.flags;
        if self.eat("^") {
            return Ok(Node::Anchor { anchor_type: AnchorType::StartOfLine, multiline });
        }
        if self.eat("$") {
            return Ok(Node::Anchor { anchor_type: AnchorType::EndOfLine, multiline });
        }
        let invert = self.eat("\\B");
        if invert || self.eat("\\b") {
            return Ok(Node::WordBoundary { invert, unicode_icase: unicode && icase });
        }
        let can_repeat =
            !(self.sees("(?<=") || self.sees("(?<!") || unicode && (self.sees("(?=") || self.sees("(?!")));
        let (first_group, atom) = (self.groups.count, self.atom()?);
        self.spend(class_bytes(&atom))?;
        match self.quantifier()? {
            None => Ok(atom),
            Some(quant) if can_repeat => Ok(Node::Loop {
                loopee: Box::new(atom),
                quant,
                enclosed_groups: first_group..self.groups.count,
            }),
            Some(_) => Err("Invalid quantifier"),
        }
    }

    /// `{n}`, `{n,}` or `{n,m}`.
    fn braced_bounds(&mut self) -> Option<(u32, Option<u32>)> {
        self.attempt(|parser| {
            let min = parser.eat("{").then(|| parser.number(10))??;
            let max = if parser.eat(",") { parser.number(10) } else { Some(min) };
            parser.eat("}").then_some((min, max))
        })
    }

    fn quantifier(&mut self) -> Parsed<Option<Quantifier>> {
        let (min, max) = match self.peek() {
            Some(mark @ ('*' | '+' | '?')) => {
                self.next();
                (u32::from(mark == '+'), (mark == '?').then_some(1))
            }
            Some('{') => match self.braced_bounds() {
                Some((min, Some(max))) if max < min => return Err("numbers out of order in {} quantifier"),
                Some(bounds) => bounds,
                None if self.flags.unicode => return Err("Incomplete quantifier"),
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        Ok(Some(Quantifier { min: min as usize, max: max.map(|max| max as usize), greedy: !self.eat("?") }))
    }

    fn atom(&mut self) -> Parsed<Node> {
        if self.braced_bounds().is_some() {
            return Err("Nothing to repeat");
        }
        match (self.peek(), self.next()) {
            (Some('('), _) => self.nested(Self::group),
            (Some('['), _) => self.class(),
            (Some('\\'), _) => self.atom_escape(),
            (Some('.'), _) => {
                Ok(if self.flags.dot_all { Node::MatchAny } else { Node::MatchAnyExceptLineTerminator })
            }
            (Some('*' | '+' | '?'), _) | (_, None) => Err("Nothing to repeat"),
            (Some('{' | '}' | ']'), _) if self.flags.unicode => Err("Lone quantifier brackets"),
            (_, Some(c)) => Ok(cases::literal(c, self.flags)),
        }
    }

    /// What follows `(`.
    fn group(&mut self) -> Parsed<Node> {
        let (flags, back, start_group) = (self.flags, self.back, self.groups.count);
        let node = if let Some(look) = ["?=", "?!", "?<=", "?<!"].into_iter().find(|look| self.eat(look)) {
            let (negate, backwards) = (look.ends_with('!'), look.contains('<'));
            self.back = backwards;
            let contents = Box::new(self.disjunction()?);
            Node::LookaroundAssertion {
                negate,
                backwards,
                start_group,
                end_group: self.groups.count,
                contents,
            }
        } else if !self.sees("?<") && self.eat("?") {
            self.modifiers()?;
            self.disjunction()?
        } else {
            if start_group == MOST_GROUPS {
                return Err("Too many captures");
            }
            self.groups.count += 1;
            let name = self.eat("?<").then(|| self.declare_name()).transpose()?;
            Node::CaptureGroup { id: start_group, name, contents: Box::new(self.disjunction()?) }
        };
        (self.flags, self.back) = (flags, back);
        if self.eat(")") { Ok(node) } else { Err("Unterminated group") }
    }

    fn declare_name(&mut self) -> Parsed<String> {
        let name = self.group_name()?;
        let bearers = self.groups.named.entry(name.clone()).or_default();
        if !bearers.is_empty() && self.names_in_use.contains(&name) {
            return Err("Duplicate capture group name");
        }
        bearers.push(self.groups.count.into());
        self.names_in_use.push(name.clone());
        Ok(name)
    }

    /// The flags that a group turns on or off, such as `i-m:`.
    fn modifiers(&mut self) -> Parsed<()> {
        let (mut turns_on, mut seen) = (true, String::new());
        loop {
            let letter = self.peek().ok_or("Invalid group")?;
            self.next();
            match letter {
                ':' if !turns_on && seen.is_empty() => return Err("Invalid flag group"),
                ':' => return Ok(()),
                '-' if !turns_on => return Err("Multiple dashes in flag group"),
                '-' => turns_on = false,
                _ if seen.contains(letter) => return Err("Repeated flag in flag group"),
                'i' => self.flags.icase = turns_on,
                'm' => self.flags.multiline = turns_on,
                's' => self.flags.dot_all = turns_on,
                _ => return Err("Invalid group"),
            }
            seen.extend(Some(letter).filter(|letter| *letter != '-'));
        }
    }
}
