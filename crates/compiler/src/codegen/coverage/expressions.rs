//! The counters of operands that may be skipped, and of the code after `await` and `yield`.

use super::{Block, Compiler, Counter};
use crate::lexer::token::T;
use crate::tree::{Id, Span};

impl Compiler<'_, '_> {
    /// Counts `operand` with its parentheses and with the `&&`, `||`, `??`, `?` or `:` that follows `previous`.
    pub(in crate::codegen) fn count_operand(&mut self, previous: Id, operand: Id) {
        if !self.is_counting() {
            return;
        }
        let mut operator = self.token_at(self.tree[previous].span.end);
        while operator.kind == T::RParen {
            operator = self.token_at(operator.end);
        }
        let Span { start, mut end } = self.tree[operand].span;
        let mut opening = self.token_at(operator.end);
        while opening.start < start {
            (opening, end) = (self.token_at(opening.end), self.token_at(end).end);
        }
        self.count(Span { start: operator.start, end });
    }

    /// Counts the `?.` after `optional`, and the one link that it leads to.
    pub(in crate::codegen) fn count_link(&mut self, optional: Id) {
        if self.is_counting()
            && let Some(link) = self.tree.enclosing(optional)
        {
            self.count(Span { start: self.token_at(self.tree[optional].span.end).start, end: link.span.end });
        }
    }

    /// The counter for the code after an `await` or a `yield`. Take it before the operand is compiled.
    pub(in crate::codegen) fn resumption(&mut self, id: Id) -> Option<Counter> {
        if !self.is_counting() || !self.code.is_reachable() {
            return None;
        }
        let start = self.after_semicolon(self.tree[id].span.end);
        self.claim(start).then(|| self.new_counter(Block { start, end: None }))?
    }

    pub(super) fn after_semicolon(&self, end: u32) -> u32 {
        let next = self.token_at(end);
        if next.kind == T::Semicolon { next.end } else { end }
    }
}
