//! Constants, and moves between registers.

use coil_compiler::bytecode::{Name, Reg, op};
use dynasmrt::{DynasmApi, DynasmLabelApi, x64::Rq};

use crate::{
    JsValue,
    library::slots::bits,
    vm::jit::{
        emitter::Emitter,
        layout::{frame, value},
    },
};

/// A longer run of registers is cleared by the interpreter's loop.
const LONGEST_CLEARED: u16 = 8;

impl Emitter<'_> {
    /// `plain` is not counted.
    pub(super) fn set_constant(&mut self, dst: Reg, plain: impl Into<JsValue>) {
        self.constant(Rq::RAX, bits(&plain.into()));
        self.set(dst);
    }

    /// The word of one of the function's strings, which the body keeps alive.
    pub(super) fn string(&mut self, to: Rq, name: Name) {
        self.constant(to, bits(&self.body.strings[name.0 as usize]));
    }

    pub(super) fn load_undefined(&mut self, op: op::LoadUndefined) {
        self.set_constant(op.dst, JsValue::undefined());
    }

    pub(super) fn load_null(&mut self, op: op::LoadNull) {
        self.set_constant(op.dst, JsValue::null());
    }

    pub(super) fn load_hole(&mut self, op: op::LoadHole) {
        self.set_constant(op.dst, JsValue::UNINITIALIZED);
    }

    pub(super) fn load_bool(&mut self, op: op::LoadBool) {
        self.set_constant(op.dst, op.value);
    }

    pub(super) fn load_int(&mut self, op: op::LoadInt) {
        self.set_constant(op.dst, op.value);
    }

    pub(super) fn load_number(&mut self, op: op::LoadNumber) {
        self.set_constant(op.dst, JsValue::float(op.value));
    }

    pub(super) fn load_string(&mut self, op: op::LoadString) {
        self.string(Rq::RAX, op.string);
        self.retain();
        self.set(op.dst);
    }

    pub(super) fn load_argument_count(&mut self, op: op::LoadArgumentCount) {
        asm!(self.asm; mov eax, [BYTE FRAME + frame::ARGUMENT_COUNT]);
        self.tag_integer();
        self.set(op.dst);
    }

    pub(super) fn count(&mut self, op: op::Count) {
        let counts = self.body.bytecode.counts.as_deref().unwrap_or_default();
        if let Some(count) = counts.get(op.counter as usize) {
            self.point::<u64>(Rq::RAX, count.as_ptr());
            asm!(self.asm; inc QWORD [rax]);
        }
    }

    pub(super) fn clear(&mut self, op: op::Clear) {
        if op.registers.len > LONGEST_CLEARED {
            return self.step();
        }
        for index in 0..op.registers.len {
            self.set_constant(Reg(op.registers.first.0 + index), JsValue::undefined());
        }
    }

    pub(super) fn copy(&mut self, op: op::Copy) {
        if { op.dst } != { op.src } {
            self.clone_of(op.src);
            self.set(op.dst);
        }
    }

    pub(super) fn move_value(&mut self, op: op::Move) {
        self.load(Rq::RAX, op.src);
        self.forget(op.src);
        self.set(op.dst);
    }

    pub(super) fn check_initialized(&mut self, op: op::CheckInitialized) {
        self.load(Rq::RAX, op.src);
        self.refuse_hole();
    }

    /// Falls back if `rax` is the hole.
    pub(super) fn refuse_hole(&mut self) {
        let fallback = self.fallback();
        asm!(self.asm; cmp rax, value::HOLE; je =>fallback);
    }
}
