//! Turns nested source positions into a table that is sorted by instruction.

use boa_ast::Position;

use super::Entry;

#[derive(Debug, Default)]
pub(crate) struct SourceMapBuilder {
    entries: Vec<Entry>,
    /// The positions of the constructs that are being compiled, outermost first.
    open: Vec<Option<Position>>,
}

impl SourceMapBuilder {
    pub(crate) fn build(self, _final_pc: u32) -> Box<[Entry]> {
        self.entries.into()
    }

    /// Places the instructions from `pc` on at `position`. Without one they stay where they are.
    pub(crate) fn push_source_position(&mut self, pc: u32, position: Option<Position>) {
        self.open.push(position.or(self.innermost()));
        if position.is_some() {
            self.place_from(pc);
        }
    }

    /// Gives the instructions from `pc` on back to the enclosing construct.
    pub(crate) fn pop_source_position(&mut self, pc: u32) {
        if self.open.pop().flatten() != self.innermost() {
            self.place_from(pc);
        }
    }

    fn innermost(&self) -> Option<Position> {
        self.open.last().copied().flatten()
    }

    fn place_from(&mut self, pc: u32) {
        let position = self.innermost();
        self.entries.pop_if(|without_instructions| without_instructions.pc == pc);
        if self.entries.last().and_then(Entry::position) != position {
            self.entries.push(Entry { pc, position });
        }
    }
}
