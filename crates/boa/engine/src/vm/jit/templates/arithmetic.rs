//! Arithmetic and conversions. Small integers are handled in line, and floats and strings by a leaf.

use coil_compiler::bytecode::{Reg, op};
use dynasmrt::{DynasmApi, DynasmLabelApi, x64::Rq};

use crate::vm::jit::{
    emitter::{Assembler, Emitter, Label, Source, tag_integer},
    layout::value,
    leaves::{self, Operator},
};

/// Works out the word in `rax` from those in `rax` and `rcx`, or jumps to the label if the result may not be an integer.
/// An integer is the high half of its word, so the word overflows when it does.
type Integers = fn(&mut Assembler, Label);

const TAG: i8 = value::INTEGER as i8;

const ADD: Integers = |asm, other| asm!(asm; sub rcx, BYTE TAG; add rax, rcx; jo =>other);
const SUB: Integers = |asm, other| asm!(asm; sub rcx, BYTE TAG; sub rax, rcx; jo =>other);
/// A product of zero may be negative zero.
const MUL: Integers = |asm, other| {
    asm!(asm; sar rcx, 32; sub rax, BYTE TAG; imul rax, rcx; jo =>other; test rax, rax; jz =>other; or rax, BYTE TAG);
};
const REM: Integers = |asm, other| {
    asm!(asm; sar rax, 32; js =>other; sar rcx, 32; test ecx, ecx; jle =>other);
    asm!(asm; xor edx, edx; div ecx; mov eax, edx;; tag_integer(asm));
};
const AND: Integers = |asm, _| asm!(asm; and rax, rcx);
const OR: Integers = |asm, _| asm!(asm; or rax, rcx);
const XOR: Integers = |asm, _| asm!(asm; xor rax, rcx; or rax, BYTE TAG);
const SHL: Integers = |asm, _| asm!(asm; shr rax, 32; shr rcx, 32; shl eax, cl;; tag_integer(asm));
const SHR: Integers = |asm, _| asm!(asm; shr rax, 32; shr rcx, 32; sar eax, cl;; tag_integer(asm));
const USHR: Integers = |asm, other| {
    asm!(asm; shr rax, 32; shr rcx, 32; shr eax, cl; test eax, eax; js =>other;; tag_integer(asm));
};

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
        self.binary(op.dst, op.src, Source::Integer(-1), Some(SUB), leaves::stepped);
    }

    pub(super) fn decrement(&mut self, op: op::Decrement) {
        self.binary(op.dst, op.src, Source::Integer(1), Some(SUB), leaves::stepped);
    }

    pub(super) fn negate(&mut self, op: op::Negate) {
        self.mul_int(op::MulInt { dst: op.dst, left: op.src, right: -1 });
    }

    pub(super) fn bit_not(&mut self, op: op::BitNot) {
        self.binary(op.dst, op.src, Source::Integer(-1), Some(XOR), leaves::bit_xor);
    }

    fn step_after(&mut self, dst: Reg, variable: Reg, step: i32) {
        let fallback = self.fallback();
        self.integer(Rq::RAX, variable, fallback);
        self.load(Rq::RCX, step);
        asm!(self.asm; mov rdx, rax;; ADD(&mut self.asm, fallback);; self.store(variable); mov rax, rdx);
        self.set(dst);
    }

    pub(super) fn post_increment(&mut self, op: op::PostIncrement) {
        self.step_after(op.dst, op.variable, 1);
    }

    pub(super) fn post_decrement(&mut self, op: op::PostDecrement) {
        self.step_after(op.dst, op.variable, -1);
    }

    pub(super) fn convert_to_number(&mut self, op: op::ToNumber) {
        self.binary(op.dst, op.src, Source::Integer(0), Some(SUB), leaves::stepped);
    }

    pub(super) fn convert_to_string(&mut self, op: op::ToString) {
        let fallback = self.fallback();
        self.load(Rq::RDI, op.src);
        self.test_string();
        asm!(self.asm; jne =>fallback);
        self.copy(op::Copy { dst: op.dst, src: op.src });
    }
}
