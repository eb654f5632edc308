//! Counters for coverage. They lie where V8 has its own, so that tools get the same ranges from both.
//!
//! Without coverage, the methods here do nothing.

mod expressions;
mod naming;
mod statements;

use std::cell::Cell;
use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::{Compiler, Work};
use crate::Function;
use crate::coverage::{self, Block, Counted, Heading, Inference};
use crate::lexer::{Lexer, token::Token};
use crate::limits::Fallible;
use crate::tree::{Class, Id, Kind, PropertyKind, Span};

/// An index into `Counted::counts`.
type Counter = u32;

const CALLS: Counter = 0;

/// What is gathered while one function is compiled.
pub(super) struct Counters {
    heading: Heading,
    inner: Vec<Heading>,
    blocks: Vec<Block>,
    /// Where continuations start. Of the nodes that end at one place, only the outermost has one.
    claimed: HashSet<u32>,
    /// The statements that end a list or are the block of a `try`, and so need no continuation.
    tails: HashSet<Id>,
    /// The loops whose continuation counts turns, by their starts.
    turn_counters: HashMap<u32, Counter>,
}

impl Compiler<'_, '_> {
    pub(super) fn is_counting(&self) -> bool {
        self.counters.is_some()
    }

    /// Comes before the first instruction of a function.
    pub(super) fn start_counting(&mut self, work: Work<'_>) -> Fallible {
        let Some(heading) =
            coverage::is_counting().then(|| self.heading_of(self.function, Some(work))).flatten()
        else {
            return Ok(());
        };
        if let Work::Function(id) = work {
            self.infer_names(id)?;
        }
        self.counters = Some(Box::new(Counters {
            heading,
            inner: Vec::new(),
            blocks: Vec::new(),
            claimed: HashSet::new(),
            tails: HashSet::new(),
            turn_counters: HashMap::new(),
        }));
        self.increment(Some(CALLS));
        Ok(())
    }

    /// Comes after the last one.
    pub(super) fn finish_counting(&mut self) {
        let Some(counters) = self.counters.take() else { return };
        let Counters { heading, inner, blocks, .. } = *counters;
        let counts: Rc<[_]> = vec![Cell::new(0); blocks.len() + 1].into();
        self.code.counts = Some(counts.clone());
        coverage::publish(Counted { source: self.source.clone(), heading, inner, blocks, counts });
    }

    /// Lists an inner function, which is reported even if it is never compiled.
    pub(super) fn note_inner(&mut self, function: &Function, work: Option<Work<'_>>) {
        if self.is_counting()
            && self.code.is_reachable()
            && let Some(mut heading) = self.heading_of(function, work)
        {
            let Inference { name, is_eager } = self.inference(heading.range.start);
            heading.is_eager = is_eager;
            // An accessor with a computed key has only its prefix for a name.
            if ["", "get ", "set "].iter().any(|&name| function.name == name) {
                heading.name = name;
            }
            if let Some(counters) = &mut self.counters {
                counters.inner.push(heading);
            }
        }
    }

    /// `None` for a function that has no text of its own.
    fn heading_of(&self, function: &Function, work: Option<Work<'_>>) -> Option<Heading> {
        match work {
            Some(Work::DefaultConstructor) => None,
            Some(Work::Initializer { class, is_static }) => {
                let members = self.initialized_members(class, is_static);
                let (first, last) = (members.first()?.0, members.last()?.1);
                Some(Heading {
                    range: self.tree[first].span.start..self.tree[last].span.end,
                    ..function.heading()
                })
            }
            _ => Some(function.heading()),
        }
    }

    /// The fields and static blocks of one initialiser, each with its value.
    fn initialized_members(&self, class: &Class, on_class: bool) -> Vec<(Id, Id)> {
        let members = self.tree[class.members].iter().filter_map(|&member| match self.tree[member].kind {
            Kind::Property {
                value,
                kind: PropertyKind::Field | PropertyKind::StaticBlock,
                is_static,
                ..
            } => (is_static == on_class).then_some((member, value)),
            _ => None,
        });
        members.collect()
    }

    fn new_counter(&mut self, block: Block) -> Option<Counter> {
        let blocks = &mut self.counters.as_mut()?.blocks;
        blocks.push(block);
        Some(blocks.len() as Counter)
    }

    pub(super) fn increment(&mut self, counter: Option<Counter>) {
        if let Some(counter) = counter {
            emit!(self, Count { counter });
        }
    }

    /// Says that the code from here on is that of `span`.
    pub(super) fn count(&mut self, span: Span) {
        let counter = self.new_counter(Block { start: span.start, end: Some(span.end) });
        self.increment(counter);
    }

    /// Whether no node around the current one has its continuation at `start`.
    fn claim(&mut self, start: u32) -> bool {
        self.counters.as_mut().is_some_and(|counters| counters.claimed.insert(start))
    }

    fn token_at(&self, offset: u32) -> Token {
        Lexer::new(self.text, self.source.is_module).token(offset)
    }
}
