//! Arithmetic and conversions. Small integers are handled in line, and floats and strings by a leaf.

use coil_compiler::bytecode::{Reg, op};
use dynasmrt::{DynasmApi, DynasmLabelApi, x64::Rq};

use crate::vm::jit::{
    emitter::{Assembler, Emitter, Label, Source},
    leaves::{self, Operator},
};

/// Works out `eax` from `eax` and `ecx`, or jumps to the label if the result may not be an integer.
type Integers = fn(&mut Assembler, Label);

const ADD: Integers = |asm, other| asm!(asm; add eax, ecx; jo =>other);
const SUB: Integers = |asm, other| asm!(asm; sub eax, ecx; jo =>other);
/// A product of zero may be negative zero.
const MUL: Integers = |asm, other| asm!(asm; imul eax, ecx; jo =>other; test eax, eax; jz =>other);
const REM: Integers = |asm, other| {
    asm!(asm; test eax, eax; js =>other; test ecx, ecx; jle =>other; xor edx, edx; div ecx; mov eax, edx);
};
const AND: Integers = |asm, _| asm!(asm; and eax, ecx);
const OR: Integers = |asm, _| asm!(asm; or eax, ecx);
const XOR: Integers = |asm, _| asm!(asm; xor eax, ecx);
const SHL: Integers = |asm, _| asm!(asm; shl eax, cl);
const SHR: Integers = |asm, _| asm!(asm; sar eax, cl);
const USHR: Integers = |asm, other| asm!(asm; shr eax, cl; test eax, eax; js =>other);

macro_rules! operators {
    ($($($template:ident($op:ident)),+ => $integers:expr, $leaf:ident;)*) => {$($(
        pub(super) fn $template(&mut self, op: op::$op) {
            self.binary(op.dst, op.left, { op.right }.into(), $integers, leaves::$leaf);
        }
    )+)*};
}

impl Emitter<'_> {
    /// Calls a leaf with two values.
    pub(super) fn call_on(&mut self, left: Reg, right: Source, leaf: *const ()) {
        self.load(Rq::RDI, left);
        self.load(Rq::RSI, right);
        self.call_leaf(leaf);
    }

    fn by_leaf(&mut self, dst: Reg, left: Reg, right: Source, leaf: Operator) {
        let fallback = self.fallback();
        self.call_on(left, right, leaf as *const ());
        asm!(self.asm; test rax, rax; jz =>fallback);
        self.set(dst);
    }

    fn binary(&mut self, dst: Reg, left: Reg, right: Source, integers: Option<Integers>, leaf: Operator) {
        let Some(integers) = integers else { return self.by_leaf(dst, left, right, leaf) };
        let other = self.cold(move |this| {
            this.by_leaf(dst, left, right, leaf);
            asm!(this.asm; jmp =>this.site.next);
        });
        self.integer(Rq::RAX, left, other);
        self.integer(Rq::RCX, right, other);
        integers(&mut self.asm, other);
        self.tag_integer();
        self.set(dst);
    }

    operators! {
        add(Add), add_int(AddInt) => Some(ADD), add;
        sub(Sub), sub_int(SubInt) => Some(SUB), sub;
        mul(Mul), mul_int(MulInt) => Some(MUL), mul;
        div(Div), div_int(DivInt) => None, div;
        rem(Rem), rem_int(RemInt) => Some(REM), rem;
        bit_and(BitAnd), bit_and_int(BitAndInt) => Some(AND), bit_and;
        bit_or(BitOr), bit_or_int(BitOrInt) => Some(OR), bit_or;
        bit_xor(BitXor) => Some(XOR), bit_xor;
        shl(Shl), shl_int(ShlInt) => Some(SHL), shl;
        shr(Shr), shr_int(ShrInt) => Some(SHR), shr;
        ushr(Ushr), ushr_int(UshrInt) => Some(USHR), ushr;
    }

    /// It subtracts, since adding would join a string.
    pub(super) fn increment(&mut self, op: op::Increment) {
        self.sub_int(op::SubInt { dst: op.dst, left: op.src, right: -1 });
    }

    pub(super) fn decrement(&mut self, op: op::Decrement) {
        self.sub_int(op::SubInt { dst: op.dst, left: op.src, right: 1 });
    }

    pub(super) fn negate(&mut self, op: op::Negate) {
        self.mul_int(op::MulInt { dst: op.dst, left: op.src, right: -1 });
    }

    pub(super) fn bit_not(&mut self, op: op::BitNot) {
        self.binary(op.dst, op.src, Source::Integer(-1), Some(XOR), leaves::bit_xor);
    }

    fn step_after(&mut self, dst: Reg, variable: Reg, step: i8) {
        let fallback = self.fallback();
        self.integer(Rq::RAX, variable, fallback);
        asm!(self.asm; mov edx, eax; add eax, BYTE step; jo =>fallback);
        self.tag_integer();
        self.store(variable);
        asm!(self.asm; mov eax, edx);
        self.tag_integer();
        self.set(dst);
    }

    pub(super) fn post_increment(&mut self, op: op::PostIncrement) {
        self.step_after(op.dst, op.variable, 1);
    }

    pub(super) fn post_decrement(&mut self, op: op::PostDecrement) {
        self.step_after(op.dst, op.variable, -1);
    }

    pub(super) fn convert_to_number(&mut self, op: op::ToNumber) {
        self.sub_int(op::SubInt { dst: op.dst, left: op.src, right: 0 });
    }

    pub(super) fn convert_to_string(&mut self, op: op::ToString) {
        let fallback = self.fallback();
        self.load(Rq::RDI, op.src);
        self.test_string();
        asm!(self.asm; jne =>fallback);
        self.copy(op::Copy { dst: op.dst, src: op.src });
    }
}
