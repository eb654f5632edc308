//! Turns a parsed pattern into [`Step`]s.

use std::ops::Range;

use super::class::Class;
use super::lookahead::{NextChars, is_anchored, may_be_empty};
use super::{Opening, Program, Step};
use crate::ir::{self, AnchorType, Node, Quantifier};
use crate::unicode::expand_code_point;

pub(super) fn compile(pattern: &ir::Regex) -> Program {
    let mut groups = Vec::new();
    collect_groups(&pattern.node, &mut groups);
    // The parser reverses the contents of a lookbehind.
    groups.sort_unstable();
    let mut names: Vec<(String, Vec<usize>)> = Vec::new();
    for (group, name) in groups.iter().filter_map(|(group, name)| Some((*group, (*name)?))) {
        match names.iter_mut().find(|(known, _)| known == name) {
            Some((_, groups)) => groups.push(group),
            None => names.push((name.to_owned(), vec![group])),
        }
    }
    let group_count = groups.len() + 1;
    let mut program = Program {
        steps: Vec::new(),
        classes: Vec::new(),
        guards: vec![NextChars::ANY],
        start: NextChars::before(&pattern.node, NextChars::ANY),
        opening: Opening::Other,
        anchored: is_anchored(&pattern.node),
        unicode: pattern.flags.unicode,
        group_count,
        register_count: group_count * 2,
        names,
    };
    Compiler { program: &mut program, back: false }.node(&pattern.node, NextChars::ANY);
    program.opening = Opening::of(&program.steps);
    program
}

fn collect_groups<'a>(node: &'a Node, groups: &mut Vec<(usize, Option<&'a str>)>) {
    match node {
        Node::Cat(nodes) => nodes.iter().for_each(|node| collect_groups(node, groups)),
        Node::Alt(left, right) => [left, right].into_iter().for_each(|node| collect_groups(node, groups)),
        Node::CaptureGroup { id, contents, name } => {
            groups.push((usize::from(*id) + 1, name.as_deref()));
            collect_groups(contents, groups);
        }
        Node::LookaroundAssertion { contents, .. } | Node::Loop { loopee: contents, .. } => {
            collect_groups(contents, groups)
        }
        _ => {}
    }
}

fn collect_alternatives<'a>(node: &'a Node, alternatives: &mut Vec<&'a Node>) {
    match node {
        Node::Alt(left, right) => {
            [left, right].into_iter().for_each(|node| collect_alternatives(node, alternatives))
        }
        _ => alternatives.push(node),
    }
}

fn bounds(quantifier: &Quantifier) -> (u32, u32) {
    let clamp = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
    (clamp(quantifier.min), quantifier.max.map_or(u32::MAX, clamp))
}

struct Compiler<'a> {
    program: &'a mut Program,
    back: bool,
}

impl Compiler<'_> {
    fn here(&self) -> u32 {
        self.program.steps.len() as u32
    }

    fn emit(&mut self, step: Step) -> u32 {
        self.program.steps.push(step);
        self.here() - 1
    }

    /// Points the forward jump of the step `at` to the next step to be emitted.
    fn land(&mut self, at: u32) {
        let here = self.here();
        if let Step::Jump(target)
        | Step::Fork { other: target, .. }
        | Step::Count { exit: target, .. }
        | Step::Look { after: target, .. } = &mut self.program.steps[at as usize]
        {
            *target = here;
        }
    }

    fn class(&mut self, class: Class) -> u32 {
        self.program.classes.push(class);
        self.program.classes.len() as u32 - 1
    }

    /// Guards look at the next character to the right, so they say nothing about a lookbehind.
    fn guard(&mut self, next: NextChars) -> u32 {
        if self.back || next == NextChars::ANY {
            return 0;
        }
        self.program.guards.push(next);
        self.program.guards.len() as u32 - 1
    }

    fn fork(&mut self, preferred: NextChars, other: NextChars) -> u32 {
        let (guard, other_guard) = (self.guard(preferred), self.guard(other));
        self.emit(Step::Fork { other: 0, guard, other_guard })
    }

    fn register(&mut self) -> u32 {
        self.program.register_count += 1;
        self.program.register_count as u32 - 1
    }

    /// Emits `node`, after which only `follow` can come.
    fn node(&mut self, node: &Node, follow: NextChars) {
        let back = self.back;
        let step = match node {
            Node::Empty => return,
            Node::Cat(nodes) => return self.sequence(nodes, follow),
            Node::Alt(..) => {
                let mut alternatives = Vec::new();
                collect_alternatives(node, &mut alternatives);
                return self.choice(&alternatives, follow);
            }
            Node::StringSet { alternatives, icase } => return self.strings(alternatives, *icase, follow),
            Node::Loop { loopee, quant, enclosed_groups } => {
                return self.repetition(loopee, quant, enclosed_groups, follow);
            }
            Node::LookaroundAssertion { negate, backwards, contents, .. } => {
                let look = self.emit(Step::Look { negate: *negate, after: 0 });
                Compiler { program: self.program, back: *backwards }.node(contents, NextChars::ANY);
                self.emit(Step::Accept);
                return self.land(look);
            }
            Node::CaptureGroup { id, contents, .. } => {
                let start = (u32::from(*id) + 1) * 2;
                self.emit(Step::Save(start + u32::from(back)));
                self.node(contents, follow);
                Step::Save(start + u32::from(!back))
            }
            Node::Goal => Step::Accept,
            Node::Anchor { anchor_type: AnchorType::StartOfLine, multiline } => {
                Step::LineStart { multiline: *multiline }
            }
            Node::Anchor { anchor_type: AnchorType::EndOfLine, multiline } => {
                Step::LineEnd { multiline: *multiline }
            }
            &Node::WordBoundary { invert, unicode_icase } => Step::WordBoundary { invert, unicode_icase },
            &Node::BackRef { group, icase } => Step::BackReference { group, icase, back },
            &Node::Char { c } if !back && c < 0xD800 => Step::Unit(c as u16),
            // The remaining kinds of node come only from the published optimiser, which does not run.
            _ => Step::One { class: self.class(Class::of(node).unwrap_or_default()), back },
        };
        self.emit(step);
    }

    fn sequence(&mut self, nodes: &[Node], follow: NextChars) {
        let mut follows = vec![follow];
        for node in nodes.iter().skip(1).rev() {
            follows.push(NextChars::before(node, follows[follows.len() - 1]));
        }
        for (node, follow) in nodes.iter().zip(follows.into_iter().rev()) {
            self.node(node, follow);
        }
    }

    fn choice(&mut self, alternatives: &[&Node], follow: NextChars) {
        let Some((last, earlier)) = alternatives.split_last() else {
            return self.node(&Node::make_always_fails(), follow);
        };
        let firsts: Vec<_> = alternatives.iter().map(|node| NextChars::before(node, follow)).collect();
        let mut from_here_on = firsts.clone();
        for index in (0..earlier.len()).rev() {
            from_here_on[index] = from_here_on[index].or(from_here_on[index + 1]);
        }
        let mut exits = Vec::new();
        for (index, node) in earlier.iter().enumerate() {
            let fork = self.fork(firsts[index], from_here_on[index + 1]);
            self.node(node, follow);
            exits.push(self.emit(Step::Jump(0)));
            self.land(fork);
        }
        self.node(last, follow);
        exits.into_iter().for_each(|exit| self.land(exit));
    }

    /// The strings of a class under the `v` flag, longest first.
    fn strings(&mut self, strings: &[Box<[u32]>], icase: bool, follow: NextChars) {
        let mut strings: Vec<_> = strings.iter().collect();
        strings.sort_by_key(|string| std::cmp::Reverse(string.len()));
        let sequence = |string: &[u32]| {
            let mut nodes: Vec<_> =
                string.iter().map(|c| Node::CharSet(expand_code_point(*c, icase, true))).collect();
            if self.back {
                nodes.reverse();
            }
            Node::Cat(nodes)
        };
        let nodes: Vec<_> = strings.into_iter().map(|string| sequence(string)).collect();
        self.choice(&nodes.iter().collect::<Vec<_>>(), follow);
    }

    fn repetition(&mut self, body: &Node, quantifier: &Quantifier, groups: &Range<u16>, follow: NextChars) {
        let ((min, max), greedy, back) = (bounds(quantifier), quantifier.greedy, self.back);
        if let Some(class) = Class::of(body) {
            let keep = min == max
                || (greedy && !back && NextChars::of_class(&class).and(follow) == NextChars::default());
            let (class, follow) = (self.class(class.with_table()), self.guard(follow));
            self.emit(Step::Run { class, min, max, follow, greedy, keep, back });
            return;
        }

        let again = NextChars::before(body, follow);
        let start = may_be_empty(body).then(|| self.register());
        // `?`, `*` and `+` over a body that always advances need no counter.
        let counted = start.is_some() || min > 1 || (max != 1 && max != u32::MAX) || min == max;
        let counter = counted.then(|| self.register());
        let mut exits = Vec::new();

        if let Some(counter) = counter {
            self.emit(Step::ResetCounter(counter));
        }
        let entry = (!counted && min == 1).then(|| self.emit(Step::Jump(0)));
        let head = self.here();
        if let Some(counter) = counter {
            let body = head + if greedy { 2 } else { 3 };
            exits.push(self.emit(Step::Count { counter, min, max, body, exit: 0 }));
        }
        if greedy {
            exits.push(self.fork(again, follow));
        } else {
            let fork = self.fork(follow, again);
            exits.push(self.emit(Step::Jump(0)));
            self.land(fork);
        }
        entry.into_iter().for_each(|entry| self.land(entry));

        if let Some(start) = start {
            self.emit(Step::Save(start));
        }
        if max > 1 && !groups.is_empty() {
            self.emit(Step::Clear {
                from: (u32::from(groups.start) + 1) * 2,
                to: (u32::from(groups.end) + 1) * 2,
            });
        }
        self.node(body, if max > 1 { again.or(follow) } else { follow });
        if let Some(counter) = counter {
            if let Some(start) = start {
                self.emit(Step::RejectEmpty { start, counter, min });
            }
            self.emit(Step::Increment(counter));
        }
        if counted || max > 1 {
            self.emit(Step::Jump(head));
        }
        exits.into_iter().for_each(|exit| self.land(exit));
    }
}
