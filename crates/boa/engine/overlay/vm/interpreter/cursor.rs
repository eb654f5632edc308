//! The running instruction and the registers, as pointers that can stay in machine registers.

use std::mem;

use crate::{
    JsString, JsValue,
    vm::{CodeBlock, Constant, InlineCache, Vm, opcode::Opcode},
};

/// An instruction is one byte followed by its operands, most of which have four bytes each.
/// The compiler emits only whole instructions, whose operands are in range, so nothing is checked here.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    instruction: *const u8,
    start: *const u8,
    code: *const CodeBlock,
    registers: *mut JsValue,
}

impl Cursor {
    /// # Safety
    ///
    /// The cursor must not be used after the running frame is popped or the stack is moved, and each
    /// method must be asked only for operands that the instruction has.
    #[inline(always)]
    pub(super) unsafe fn new(vm: &mut Vm) -> Self {
        let stack = vm.stack.stack.as_mut_ptr();
        let frame = vm.frame();
        let start = frame.code_block.bytecode.bytes.as_ptr();
        let (instruction, registers) =
            (start.wrapping_add(frame.pc as usize), stack.wrapping_add(frame.rp as usize));
        Self { instruction, start, code: &raw const *frame.code_block, registers }
    }

    #[inline(always)]
    pub(super) fn pc(&self) -> usize {
        self.instruction.addr() - self.start.addr()
    }

    #[inline(always)]
    pub(super) fn code(&self) -> &CodeBlock {
        // SAFETY: the running frame keeps its code alive.
        unsafe { &*self.code }
    }

    #[inline(always)]
    pub(super) fn opcode(&self) -> Opcode {
        // SAFETY: code ends with a return, so this is an instruction, and every byte is an `Opcode`.
        unsafe { self.instruction.cast::<Opcode>().read() }
    }

    #[inline(always)]
    fn read<T>(&self, position: usize) -> T {
        // SAFETY: the instruction has this operand, and any bits make a number.
        unsafe { self.instruction.add(1 + 4 * position).cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    pub(super) fn operand(&self, position: usize) -> usize {
        self.read::<u32>(position) as usize
    }

    /// The register that the operand at `position` names.
    #[inline(always)]
    pub(super) fn register(&self, position: usize) -> &JsValue {
        // SAFETY: the frame has every register that its code names.
        unsafe { &*self.registers.add(self.operand(position)) }
    }

    #[inline(always)]
    pub(super) fn replace(&mut self, position: usize, value: JsValue) -> JsValue {
        // SAFETY: as in `register`, and no reference from there outlives `&mut self`.
        mem::replace(unsafe { &mut *self.registers.add(self.operand(position)) }, value)
    }

    #[inline(always)]
    pub(super) fn cache(&self, position: usize) -> &InlineCache {
        // SAFETY: the compiler made a cache for the instruction.
        unsafe { self.code().ic.get_unchecked(self.operand(position)) }
    }

    #[inline(always)]
    pub(super) fn string_constant(&self, position: usize) -> Option<&JsString> {
        if let Constant::String(string) = self.code().constants.get(self.operand(position))? {
            Some(string)
        } else {
            None
        }
    }

    /// Goes to the next instruction, past `operands` operands.
    #[inline(always)]
    pub(super) fn advance(&mut self, operands: usize) -> Option<()> {
        self.instruction = self.instruction.wrapping_add(1 + 4 * operands);
        Some(())
    }

    /// Stores `result` in the register that the first operand names, and advances.
    #[inline(always)]
    pub(super) fn finish(&mut self, operands: usize, result: JsValue) -> Option<()> {
        self.replace(0, result);
        self.advance(operands)
    }

    #[inline(always)]
    pub(super) fn store_immediate<T: Into<JsValue>>(&mut self) -> Option<()> {
        self.replace(0, self.read::<T>(1).into());
        self.instruction = self.instruction.wrapping_add(size_of::<T>());
        self.advance(1)
    }

    #[inline(always)]
    pub(super) fn jump(&mut self, address: usize) -> Option<()> {
        self.instruction = self.start.wrapping_add(address);
        Some(())
    }

    /// Jumps to the address in the first operand if `is_taken`, and otherwise advances.
    #[inline(always)]
    pub(super) fn branch(&mut self, operands: usize, is_taken: bool) -> Option<()> {
        if is_taken {
            // This keeps it a branch, which the processor predicts. A conditional move would make it wait.
            std::hint::black_box(());
            return self.jump(self.operand(0));
        }
        self.advance(operands)
    }
}
