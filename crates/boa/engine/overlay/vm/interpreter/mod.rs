//! The loop that runs bytecode.
//!
//! Each common instruction has a fast path here, for operands on which it can neither throw nor run
//! a script. A fast path either does the whole instruction or does nothing, and then the instruction's
//! general form in `vm/opcode` runs.

mod arithmetic;
mod bindings;
mod calls;
mod cursor;
mod iteration;
mod properties;

use std::ops::ControlFlow;

use self::cursor::Cursor;
use super::{
    CompletionRecord, Vm,
    opcode::{OPCODE_HANDLERS, Opcode},
};
use crate::{Context, JsValue};

impl Context {
    /// Runs until the frame that native code pushed returns, yields or throws.
    pub(crate) fn run(&mut self) -> CompletionRecord {
        loop {
            // SAFETY: the cursor is used only until something else touches the frames or the stack.
            let mut cursor = unsafe { Cursor::new(&mut self.vm) };
            while cursor.step(&mut self.vm).is_some() {}

            let flow = match cursor.opcode() {
                Opcode::CallRegisters => cursor.call(self),
                Opcode::ReturnValue if cursor.can_return(&self.vm) => cursor.leave(&mut self.vm),
                opcode => OPCODE_HANDLERS[opcode as usize](self, cursor.pc()),
            };
            if let ControlFlow::Break(completion) = flow {
                return completion;
            }
        }
    }
}

impl Cursor {
    /// Runs one instruction by its fast path, if that applies.
    #[inline(always)]
    fn step(&mut self, vm: &mut Vm) -> Option<()> {
        use arithmetic as number;
        match self.opcode() {
            Opcode::Move => self.finish(2, self.register(1).clone()),
            Opcode::StoreUndefined => self.finish(1, JsValue::undefined()),
            Opcode::StoreNull => self.finish(1, JsValue::null()),
            Opcode::StoreTrue => self.finish(1, true.into()),
            Opcode::StoreFalse => self.finish(1, false.into()),
            Opcode::StoreZero => self.finish(1, 0.into()),
            Opcode::StoreOne => self.finish(1, 1.into()),
            Opcode::StoreInt8 => self.store_immediate::<i8>(),
            Opcode::StoreInt16 => self.store_immediate::<i16>(),
            Opcode::StoreInt32 => self.store_immediate::<i32>(),
            Opcode::StoreDouble => self.store_immediate::<f64>(),
            Opcode::StoreLiteral => self.finish(2, self.string_constant(1)?.clone().into()),

            Opcode::Add => {
                self.binary(|a, b| number::add(a, b).or_else(|| crate::library::string::add(a, b)))
            }
            Opcode::Sub => self.binary(number::subtract),
            Opcode::Mul => self.binary(number::multiply),
            Opcode::Div => self.binary(number::divide),
            Opcode::Mod => self.binary(number::remainder),
            Opcode::BitAnd => self.bitwise(|a, b| (a & b).into()),
            Opcode::BitOr => self.bitwise(|a, b| (a | b).into()),
            Opcode::BitXor => self.bitwise(|a, b| (a ^ b).into()),
            Opcode::ShiftLeft => self.bitwise(|a, b| a.wrapping_shl(b as u32).into()),
            Opcode::ShiftRight => self.bitwise(|a, b| a.wrapping_shr(b as u32).into()),
            Opcode::UnsignedShiftRight => self.bitwise(|a, b| (a as u32).wrapping_shr(b as u32).into()),
            Opcode::Inc => self.finish(2, number::offset(self.register(1), 1)?),
            Opcode::Dec => self.finish(2, number::offset(self.register(1), -1)?),
            Opcode::LogicalNot => self.finish(1, (!self.register(0).is_truthy()).into()),
            Opcode::TypeOf => self.finish(1, self.register(0).js_type_of().into()),

            Opcode::ToSubstitution if !self.register(0).is_object() && !self.register(0).is_symbol() => {
                self.advance(1)
            }
            Opcode::StrictEq => self.test(|a, b| Some(a.is_identical(b))),
            Opcode::StrictNotEq => self.test(|a, b| Some(!a.is_identical(b))),
            Opcode::Eq => self.test(number::loosely_equal),
            Opcode::NotEq => self.test(|a, b| number::loosely_equal(a, b).map(|equal| !equal)),
            Opcode::LessThan => self.test(number::less),
            Opcode::LessThanOrEq => self.test(number::less_or_equal),
            Opcode::GreaterThan => self.test(|a, b| number::less(b, a)),
            Opcode::GreaterThanOrEq => self.test(|a, b| number::less_or_equal(b, a)),
            Opcode::InstanceOf => self.test(properties::instance_of),

            Opcode::Jump => self.branch(1, true),
            Opcode::JumpIfTrue | Opcode::LogicalOr => self.branch(2, self.register(1).is_truthy()),
            Opcode::JumpIfFalse | Opcode::LogicalAnd => self.branch(2, !self.register(1).is_truthy()),
            Opcode::JumpIfNotUndefined => self.branch(2, !self.register(1).is_undefined()),
            Opcode::JumpIfNullOrUndefined => self.branch(2, self.register(1).is_null_or_undefined()),
            Opcode::Coalesce => self.branch(2, !self.register(1).is_null_or_undefined()),
            Opcode::Case => self.branch(3, self.register(1).is_identical(self.register(2))),
            Opcode::JumpIfNotIdentical => self.branch(3, !self.register(1).is_identical(self.register(2))),
            Opcode::JumpIfNotLessThan => self.branch_unless(number::less),
            Opcode::JumpIfNotLessThanOrEqual => self.branch_unless(number::less_or_equal),
            Opcode::JumpIfNotGreaterThan => self.branch_unless(|a, b| number::less(b, a)),
            Opcode::JumpIfNotGreaterThanOrEqual => self.branch_unless(|a, b| number::less_or_equal(b, a)),
            Opcode::JumpTable => self.jump_table(),
            Opcode::IncrementLoopIteration if !vm.interrupts.handle.is_requested() => self.advance(0),

            Opcode::GetName | Opcode::GetNameOrUndefined => self.get_binding(vm),
            Opcode::GetNameGlobal => self.get_global(vm),
            Opcode::SetName | Opcode::DefInitVar => self.set_binding(vm),
            Opcode::PutLexicalValue => self.initialize_binding(vm),
            Opcode::GetArgument => self.get_argument(vm),
            Opcode::This => self.get_this(vm),

            Opcode::GetPropertyByName => self.get_property(vm),
            Opcode::GetLengthProperty => self.get_length(vm),
            Opcode::GetPropertyByValue => self.get_element(),
            Opcode::SetPropertyByName => self.set_property(1, 0),
            Opcode::DefineField => self.set_property(0, 1),
            Opcode::SetPropertyByValue => self.set_element(),
            Opcode::GetPrivateField => self.get_private(vm),
            Opcode::SetPrivateField => self.set_private(vm),
            Opcode::ValueNotNullOrUndefined if !self.register(0).is_null_or_undefined() => self.advance(1),

            Opcode::IteratorNext => self.iterator_next(vm),
            Opcode::IteratorDone => self.iterator_done(vm),
            Opcode::IteratorValue => self.iterator_value(vm),
            Opcode::PushValueToArray => self.push_to_literal(),

            Opcode::PopIntoRegister => self.finish(1, vm.stack.stack.pop()?),
            Opcode::PushFromRegister => {
                // Growing the stack would move the registers.
                let stack = Some(&mut vm.stack.stack).filter(|stack| stack.len() < stack.capacity())?;
                stack.push(self.register(0).clone());
                self.advance(1)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn binary(&mut self, operation: impl FnOnce(&JsValue, &JsValue) -> Option<JsValue>) -> Option<()> {
        self.finish(3, operation(self.register(1), self.register(2))?)
    }

    #[inline(always)]
    fn bitwise(&mut self, operation: impl FnOnce(i32, i32) -> JsValue) -> Option<()> {
        self.binary(|a, b| Some(operation(arithmetic::bits(a)?, arithmetic::bits(b)?)))
    }

    #[inline(always)]
    fn test(&mut self, test: impl FnOnce(&JsValue, &JsValue) -> Option<bool>) -> Option<()> {
        self.binary(|a, b| test(a, b).map(JsValue::from))
    }

    #[inline(always)]
    fn branch_unless(&mut self, test: impl FnOnce(&JsValue, &JsValue) -> Option<bool>) -> Option<()> {
        self.branch(3, !test(self.register(1), self.register(2))?)
    }

    /// The operands are the register, the number of addresses, and the addresses.
    #[inline(always)]
    fn jump_table(&mut self) -> Option<()> {
        let count = self.operand(1);
        match self.register(0).small_integer().map(|index| index as usize) {
            Some(index) if index < count => self.jump(self.operand(2 + index)),
            _ => self.advance(2 + count),
        }
    }
}
