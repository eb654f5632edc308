//! Properties whose keys are computed.

use coil_compiler::bytecode::{Reg, op};
use dynasmrt::{DynasmApi, DynasmLabelApi, x64::Rq};

use crate::{
    object::{Class, Elements},
    vm::jit::{
        emitter::{Emitter, Label, Source},
        layout::{object, value},
        leaves,
    },
};

impl Emitter<'_> {
    /// Finds an array's dense element. The array is left in `rax`, the index in `rcx`, and the element at `rdx`.
    pub(super) fn dense_element(&mut self, array: Reg, index: Source, otherwise: Label) {
        // Other paths join this one again, so it must not leave the index known as an integer.
        let facts = self.site.facts;
        self.object_of_class(array, Class::Array, otherwise);
        self.integer(Rq::RCX, index, otherwise);
        self.site.facts = facts;
        asm!(self.asm
            ; shr rcx, 32
            ; cmp ecx, [BYTE rax + object::ELEMENT_COUNT]
            ; jae =>otherwise
            ; mov rdx, [BYTE rax + object::ELEMENTS]
            ; lea rdx, [rdx + rcx * 8]
            ; cmp QWORD [rdx], value::HOLE
            ; je =>otherwise
        );
    }

    fn read_element(&mut self, dst: Reg, base: Reg, key: Source) {
        let found = self.label();
        let other = self.cold(move |this| {
            this.call_on(base, key, leaves::element as *const ());
            asm!(this.asm; test rax, rax; jnz =>found);
            this.step_and_rejoin();
        });
        self.dense_element(base, key, other);
        asm!(self.asm; mov rax, [rdx]);
        self.retain();
        asm!(self.asm; =>found);
        self.set(dst);
    }

    pub(super) fn get_element(&mut self, op: op::GetElement) {
        self.read_element(op.dst, op.object, op.key.into());
    }

    pub(super) fn get_index(&mut self, op: op::GetIndex) {
        self.read_element(op.dst, op.object, Source::Integer(op.index as i32));
    }

    pub(super) fn set_element(&mut self, op: op::SetElement) {
        let other = self.cold(move |this| {
            this.load(Rq::RDX, op.src);
            this.call_on(op.object, op.key.into(), leaves::set_element as *const ());
            asm!(this.asm; test al, al; jnz =>this.site.next);
            this.step_and_rejoin();
        });
        self.dense_element(op.object, op.key.into(), other);
        asm!(self.asm; test DWORD [BYTE rax + object::ELEMENT_STATE], Elements::FROZEN as i32; jnz =>other);
        self.replace_with(op.src);
    }

    pub(super) fn convert_to_key(&mut self, op: op::ToKey) {
        let fallback = self.fallback();
        self.load(Rq::RAX, op.src);
        asm!(self.asm; test ax, ax; jz =>fallback);
        self.copy(op::Copy { dst: op.dst, src: op.src });
    }

    pub(super) fn convert_to_element_key(&mut self, op: op::ToElementKey) {
        self.convert_to_key(op::ToKey { dst: op.dst, src: op.key });
    }
}
