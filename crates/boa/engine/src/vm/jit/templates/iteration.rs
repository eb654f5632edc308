//! `for…of` and patterns, where an array is walked by its index.

use coil_compiler::bytecode::{Pair, Reg, op};
use dynasmrt::{DynasmApi, DynasmLabelApi, x64::Rq};

use crate::vm::jit::{emitter::Emitter, layout::value};

impl Emitter<'_> {
    fn next_element(&mut self, dst: Reg, iterator: Pair) {
        let fallback = self.fallback();
        self.dense_element(iterator.0, iterator.second().into(), fallback);
        asm!(self.asm; lea eax, [rcx + 1]);
        self.tag_integer();
        self.store(iterator.second());
        asm!(self.asm; mov rax, [rdx]);
        self.retain();
        self.set(dst);
    }

    pub(super) fn iterator_next(&mut self, op: op::IteratorNext) {
        self.next_element(op.dst, op.iterator);
        asm!(self.asm; jmp =>self.site.target);
    }

    pub(super) fn iterator_value(&mut self, op: op::IteratorValue) {
        self.next_element(op.dst, op.iterator);
    }

    pub(super) fn check_destructurable(&mut self, op: op::CheckDestructurable) {
        let fallback = self.fallback();
        self.load(Rq::RAX, op.src);
        asm!(self.asm; or rax, 1; cmp rax, value::NULL; je =>fallback);
    }
}
