//! Expands the grammar into the program of a seed.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::grammar::{Choice, Grammar, Piece, Rule};
use crate::program::{Node, Program};
use crate::scopes::Scopes;

/// After this many rules a program is finished with leaves, however shallow it is.
const RULES_IN_A_PROGRAM: u32 = 1500;

/// Each program multiplies each weight by one of these. A program that dwells on a few forms combines them in ways
/// that an even mixture of all would seldom reach.
const EMPHASES: [u32; 8] = [1, 1, 1, 3, 3, 3, 6, 14];

impl Grammar {
    /// The program of a seed.
    ///
    /// # Panics
    ///
    /// If the grammar reaches a rule of which no choice applies.
    pub fn program(&self, seed: u64) -> Program<'_> {
        let mut expansion = Expansion {
            grammar: self,
            rng: Rng::with_seed(seed),
            scopes: Scopes::default(),
            captures: Vec::new(),
            weights: BTreeMap::new(),
            depth: 0,
            rules_expanded: 0,
        };
        Program { root: expansion.rule("program", false) }
    }
}

struct Expansion<'a> {
    grammar: &'a Grammar,
    rng: Rng,
    scopes: Scopes<'a>,
    /// Innermost last. A flag is a capture without text, and `None` hides the outer ones of its name.
    captures: Vec<(&'a str, Option<String>)>,
    /// This program's weights for the choices of each rule.
    weights: BTreeMap<&'a str, Vec<u32>>,
    depth: u32,
    rules_expanded: u32,
}

impl<'a> Expansion<'a> {
    fn rule(&mut self, name: &'a str, is_optional: bool) -> Node<'a> {
        let rule = &self.grammar.rules[name];
        let choice = self.choose(name, rule);
        let (depth, scopes, captures) = (self.depth, self.scopes.depth(), self.captures.len());
        self.rules_expanded += 1;
        self.depth += u32::from(rule.depth_limit.is_some());
        let mut children = Vec::new();
        for piece in &choice.pieces {
            self.piece(piece, &mut children);
        }
        self.depth = depth;
        self.scopes.close_to(scopes);
        self.captures.truncate(captures);
        Node::Rule { name, is_optional, children }
    }

    fn choose(&mut self, name: &'a str, rule: &'a Rule) -> &'a Choice {
        let is_full = self.rules_expanded > RULES_IN_A_PROGRAM;
        let wants_leaf = rule.depth_limit.is_some_and(|limit| is_full || self.rng.u32(..limit) < self.depth);
        let emphasise = |choice: &Choice| choice.weight * EMPHASES[self.rng.usize(..EMPHASES.len())];
        let mut weights =
            self.weights.entry(name).or_insert_with(|| rule.choices.iter().map(emphasise).collect()).clone();
        loop {
            let total: u32 = weights.iter().sum();
            assert!(total > 0, "no choice of `{name}` applies");
            let (mut ticket, mut index) = (self.rng.u32(..total), 0);
            while ticket >= weights[index] {
                ticket -= weights[index];
                index += 1;
            }
            let choice = &rule.choices[index];
            if (choice.is_leaf || !wants_leaf) && self.applies(choice) {
                return choice;
            }
            weights[index] = 0;
        }
    }

    fn applies(&self, choice: &Choice) -> bool {
        choice.conditions.iter().all(|(name, wanted)| self.captured(name).next().is_some() == *wanted)
            && choice.pieces.iter().all(|piece| match piece.innermost() {
                Piece::Variable { kind, is_target } => self.scopes.has(kind, *is_target),
                _ => true,
            })
    }

    /// The texts that are captured under a name, innermost first.
    fn captured(&self, name: &str) -> impl Iterator<Item = &str> {
        self.captures
            .iter()
            .rev()
            .filter(move |(other, _)| *other == name)
            .map_while(|(_, text)| text.as_deref())
    }

    fn set_flags(&mut self, flags: &'a [(String, bool)]) {
        self.captures.extend(flags.iter().map(|(name, is_on)| (name.as_str(), is_on.then(String::new))));
    }

    fn piece(&mut self, piece: &'a Piece, output: &mut Vec<Node<'a>>) {
        match piece {
            Piece::Text(text) => output.push(Node::Text(text.clone())),
            Piece::Rule { name, count, flags } => {
                let captures = self.captures.len();
                self.set_flags(flags);
                for _ in 0..count.clone().map_or(1, |range| self.rng.u32(range)) {
                    output.push(self.rule(name, count.is_some()));
                }
                self.captures.truncate(captures);
            }
            Piece::Quoted(inner) => output.push(Node::Quoted(Box::new(self.group(inner)))),
            Piece::Flags(flags) => self.set_flags(flags),
            Piece::Capture { name, piece, is_silent } => {
                let text = self.group(piece).to_string();
                if !is_silent {
                    output.push(Node::Text(text.clone()));
                }
                self.captures.push((name, Some(text)));
            }
            Piece::Recall { name, is_any } => {
                let count = self.captured(name).count();
                assert!(count > 0, "nothing is captured as `{name}`");
                let index = if *is_any { self.rng.usize(..count) } else { 0 };
                output.extend(self.captured(name).nth(index).map(|text| Node::Text(text.to_owned())));
            }
            Piece::Scope { is_function } => self.scopes.open(*is_function),
            Piece::Declare { declaration, kind } => {
                output.push(Node::Text(self.scopes.declare(*declaration, kind, &mut self.rng)));
            }
            Piece::Ready => self.scopes.make_ready(),
            Piece::Variable { kind, is_target } => {
                output.extend(self.scopes.pick(kind, *is_target, &mut self.rng).map(Node::Text));
            }
            Piece::Fresh => output.push(Node::Text(self.scopes.fresh_name("n"))),
        }
    }

    fn group(&mut self, piece: &'a Piece) -> Node<'a> {
        let mut children = Vec::new();
        self.piece(piece, &mut children);
        Node::Rule { name: "", is_optional: false, children }
    }
}
