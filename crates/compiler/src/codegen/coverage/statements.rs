//! The counters of branches and bodies, and of the code after a statement.

use super::{Block, Compiler, Counter};
use crate::codegen::control::Purpose;
use crate::limits::{Fallible, Recursive};
use crate::names::Name;
use crate::tree::{Id, Kind, List, Span, VariableKind};

/// A label that no script can spell, for the way out of a loop that passes by its continuation's counter.
const UNCOUNTED_EXIT: Name = Name::EMPTY;

impl Compiler<'_, '_> {
    /// Compiles a statement, and then the counter of its continuation.
    pub(in crate::codegen) fn counted_statement(&mut self, outer: Id) -> Fallible {
        let (mut id, mut labels) = (outer, Vec::new());
        while let Kind::Labeled { label, body } = self.tree[id].kind {
            labels.push(label);
            id = body;
        }
        let is_tail = self.counters.as_ref().is_some_and(|counters| counters.tails.contains(&outer));
        // A `break` to the label of a `try` leaves a block around it.
        let is_labeled_try = id != outer && matches!(self.tree[id].kind, Kind::Try { .. });
        let counter = self.continuation(id, is_tail && !is_labeled_try && !self.has_own_block(id));
        if is_labeled_try {
            return self.with_labels(&labels, &|this| {
                this.statement_here(id)?;
                this.increment(counter);
                Ok(())
            });
        }
        if let Some(counter) = counter.filter(|_| self.counts_turns(id))
            && let Some(counters) = &mut self.counters
        {
            counters.turn_counters.insert(self.tree[id].span.start, counter);
        }
        self.with_target(Purpose::Labeled(UNCOUNTED_EXIT), |this, _| {
            this.with_labels(&labels, &|this| this.with_temporaries(|this| this.statement_here(id)))?;
            this.increment(counter);
            Ok(())
        })
    }

    fn with_labels(&mut self, labels: &[Name], body: &dyn Fn(&mut Self) -> Fallible) -> Fallible {
        let Some((&label, others)) = labels.split_first() else { return body(self) };
        self.nested(|this| {
            this.with_target(Purpose::Labeled(label), |this, _| this.with_labels(others, body))
        })
    }

    fn continuation(&mut self, id: Id, is_tail: bool) -> Option<Counter> {
        let start = match self.tree[id].kind {
            Kind::DoWhile { body, .. } => self.whole_statement(body).end,
            Kind::Block { .. }
            | Kind::If { .. }
            | Kind::Loop { .. }
            | Kind::For { .. }
            | Kind::ForEach { .. }
            | Kind::Switch { .. }
            | Kind::Try { .. }
            | Kind::Break(_)
            | Kind::Continue(_)
            | Kind::Return(_)
            | Kind::Throw(_) => self.tree[id].span.end,
            _ => return None,
        };
        (self.claim(start) && !is_tail).then(|| self.new_counter(Block { start, end: None }))?
    }

    /// Whether V8 puts the statement in a block for its variables, where it is never the last of a list.
    fn has_own_block(&self, id: Id) -> bool {
        match self.tree[id].kind {
            Kind::Switch { scope, .. } => scope.len > 0,
            Kind::For { first: head, .. } | Kind::ForEach { target: head, .. } => {
                matches!(self.tree[head].kind, Kind::Declaration { kind, .. } if kind != VariableKind::Var)
            }
            _ => false,
        }
    }

    /// V8 makes each turn of a `for (let …; …; …)` with a function in it a loop of its own, which takes the
    /// continuation. So that counts the turns that end or break, and not the ends of the whole loop.
    fn counts_turns(&self, id: Id) -> bool {
        let may_capture =
            |kind| matches!(kind, Kind::Function(_) | Kind::Class(_) | Kind::Identifier(Name::EVAL));
        matches!(self.tree[id].kind, Kind::For { .. })
            && self.has_own_block(id)
            && self.tree.descendants(id).any(|node| may_capture(node.kind))
    }

    fn turn_counter(&self, id: Id) -> Option<Counter> {
        self.counters.as_ref()?.turn_counters.get(&self.tree[id].span.start).copied()
    }

    /// Comes after the body of the `Loop`.
    pub(in crate::codegen) fn count_turn(&mut self, id: Id) {
        self.increment(self.turn_counter(id));
    }

    /// Comes where the test of the `Loop` has failed.
    pub(in crate::codegen) fn end_turns(&mut self, id: Id) {
        if self.turn_counter(id).is_some() {
            self.break_or_continue(Kind::Break(Some(UNCOUNTED_EXIT)));
        }
    }

    /// The span of a declaration lacks its semicolon.
    fn whole_statement(&self, id: Id) -> Span {
        let node = &self.tree[id];
        match node.kind {
            Kind::Declaration { .. } => Span { end: self.after_semicolon(node.span.end), ..node.span },
            _ => node.span,
        }
    }

    /// Counts the body of a loop, or the first branch of an `if`.
    pub(in crate::codegen) fn count_body(&mut self, body: Id) {
        if self.is_counting() {
            self.count(self.whole_statement(body));
        }
    }

    /// Counts the `else` of the `if` statement `id`, if it has one.
    pub(in crate::codegen) fn count_else(&mut self, id: Id) {
        if self.is_counting()
            && let Kind::If { then, otherwise: Some(otherwise), .. } = self.tree[id].kind
        {
            let counter = self.new_counter(Block {
                start: self.whole_statement(then).end,
                end: Some(self.tree[id].span.end),
            });
            // V8 never counts an `else ;`.
            self.increment(counter.filter(|_| !matches!(self.tree[otherwise].kind, Kind::Empty)));
        }
    }

    /// Counts the `finally` that follows `previous`.
    pub(in crate::codegen) fn count_finally(&mut self, previous: Id, block: Id) {
        if self.is_counting() {
            let start = self.token_at(self.tree[previous].span.end).start;
            self.count(Span { start, end: self.tree[block].span.end });
        }
    }

    /// The counter for what lies between a `catch` and a `finally`. Without the latter, the `try` has the place.
    pub(in crate::codegen) fn after_catch(&mut self, handler: Option<Id>) -> Option<Counter> {
        let start = self.tree[handler?].span.end;
        self.claim(start).then(|| self.new_counter(Block { start, end: None }))?
    }

    /// Counts the members after a class's static block.
    pub(in crate::codegen) fn count_after(&mut self, block: Span) {
        let counter = self.new_counter(Block { start: block.end, end: None });
        self.increment(counter);
    }

    pub(in crate::codegen) fn note_tail(&mut self, id: Id) {
        if let Some(counters) = &mut self.counters {
            counters.tails.insert(id);
        }
    }

    /// Comes before the statements of a list.
    pub(in crate::codegen) fn note_list(&mut self, body: List) {
        let has_code = |&&id: &&Id| {
            !matches!(self.tree[id].kind, Kind::Empty | Kind::FunctionDeclaration { is_hoisted: false, .. })
        };
        if self.is_counting()
            && let Some(&last) = self.tree[body].iter().rfind(has_code)
        {
            self.note_tail(last);
        }
    }
}
