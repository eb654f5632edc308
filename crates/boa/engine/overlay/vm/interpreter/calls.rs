//! Calls and returns, with the result going straight to the caller's register.

use std::ops::ControlFlow;

use super::cursor::Cursor;
use crate::{
    Context, JsValue,
    vm::{CompletionRecord, Vm, opcode::Opcode},
};

impl Cursor {
    /// The operands are `this`, the function, the number of arguments, and the arguments.
    #[inline(always)]
    pub(super) fn call(mut self, context: &mut Context) -> ControlFlow<CompletionRecord> {
        let count = self.operand(2);
        let stack = &mut context.vm.stack.stack;
        if stack.capacity() - stack.len() < count + 2 {
            // That moves the registers, so the instruction starts again.
            stack.reserve(count + 2);
            context.vm.frame_mut().pc = self.pc() as u32;
            return ControlFlow::Continue(());
        }
        let free = stack.as_mut_ptr().wrapping_add(stack.len());
        // SAFETY: there is room, and the length covers only what is written.
        unsafe {
            free.write(self.register(0).clone());
            free.add(1).write(self.register(1).clone());
            (0..count).for_each(|index| free.add(2 + index).write(self.register(3 + index).clone()));
            stack.set_len(stack.len() + count + 2);
        }
        self.advance(3 + count);
        context.vm.frame_mut().pc = self.pc() as u32;

        match context.start_call(count) {
            Ok(None) => {}
            Ok(Some(result)) => deliver(result, &mut context.vm),
            Err(error) => return context.handle_error(error),
        }
        ControlFlow::Continue(())
    }

    /// A derived constructor has more to check, unless it has called `super` and returns nothing.
    #[inline(always)]
    pub(super) fn can_return(&self, vm: &Vm) -> bool {
        !vm.frame().construct()
            || !self.code().is_derived_constructor()
            || (vm.frame().has_this_value_cached() && self.register(0).is_undefined())
    }

    #[inline(always)]
    pub(super) fn leave(mut self, vm: &mut Vm) -> ControlFlow<CompletionRecord> {
        let mut result = self.replace(0, JsValue::undefined());
        let frame = vm.frame();
        if frame.construct() && !result.is_object() {
            result = vm.stack.get_this(frame);
        }
        let (fp, was_called_natively) = (frame.frame_pointer(), frame.exit_early());
        vm.stack.stack.truncate(fp);
        if was_called_natively {
            return ControlFlow::Break(CompletionRecord::Return(result));
        }
        vm.discard_frame();
        deliver(result, vm);
        ControlFlow::Continue(())
    }
}

/// Gives the running function the result of its call. The instruction after a call usually pops it.
#[inline(always)]
fn deliver(result: JsValue, vm: &mut Vm) {
    // SAFETY: the stack moves only in the arm that does not use the cursor again.
    let mut next = unsafe { Cursor::new(vm) };
    match next.opcode() {
        Opcode::PopIntoRegister => next.finish(1, result),
        Opcode::Pop => next.advance(0),
        _ => return vm.stack.push(result),
    };
    vm.frame_mut().pc = next.pc() as u32;
}
