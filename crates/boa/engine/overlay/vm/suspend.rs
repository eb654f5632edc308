//! Moves the frame of a generator or an async function off the stack and back.

use std::{mem, ops::ControlFlow};

use super::{CallFrame, CallFrameFlags, CompletionRecord, GeneratorResumeKind, Stack};
use crate::{
    Context, JsObject, JsValue, builtins::generator::GeneratorContext, error::PanicError, host::native_stack,
};

impl GeneratorContext {
    /// Takes the state of the running function, which must yield straight afterwards.
    pub(crate) fn from_current(context: &mut Context, async_generator: Option<JsObject>) -> Self {
        if let Some(generator) = async_generator {
            context.vm.set_register(CallFrame::ASYNC_GENERATOR_OBJECT_REGISTER_INDEX, generator.into());
        }
        let running = context.vm.frame_mut();
        let iterators = mem::take(&mut running.iterators);
        let mut frame = running.clone();
        frame.iterators = iterators;
        let stack = Stack { stack: context.vm.stack.stack.split_off(frame.frame_pointer()) };
        Self { stack, call_frame: Some(relocated(frame, 0)) }
    }

    /// Runs the function until it yields, awaits or ends.
    pub(crate) fn resume(
        &mut self,
        value: Option<JsValue>,
        kind: GeneratorResumeKind,
        context: &mut Context,
    ) -> CompletionRecord {
        let Some(mut frame) = self.call_frame.take() else {
            return CompletionRecord::Throw(PanicError::new("the function is already running").into());
        };
        let base = context.vm.stack.len();
        frame.flags |= CallFrameFlags::EXIT_EARLY;
        context.vm.frames.push(relocated(frame, base as u32));
        context.vm.return_value = JsValue::undefined();
        let stack = &mut context.vm.stack.stack;
        stack.append(&mut self.stack.stack);
        stack.extend(value);
        stack.push(kind.into());

        let completion = match context.poll_interrupt().map_err(|error| context.handle_error(error)) {
            Err(ControlFlow::Break(completion)) => completion,
            _ => native_stack::with_room(|| context.run()),
        };

        self.stack.stack.extend(context.vm.stack.stack.drain(base..));
        self.call_frame = context.vm.frames.pop().map(|frame| relocated(frame, 0));
        completion
    }
}

#[inline]
fn relocated(mut frame: CallFrame, fp: u32) -> CallFrame {
    frame.rp = frame.rp - frame.fp + fp;
    frame.fp = fp;
    frame
}
