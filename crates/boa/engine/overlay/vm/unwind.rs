//! Carries an exception to its handler, and leaves nothing behind on the way.

use std::ops::ControlFlow;

use boa_gc::Gc;

use super::{CodeBlock, CompletionRecord, Vm};
use crate::{Context, JsError, JsExpect, JsResult, JsValue, builtins::iterable::IteratorRecord};

/// The last exception, and where it was first thrown.
#[derive(Debug)]
pub(crate) struct Thrown {
    value: JsValue,
    pub(crate) code: Gc<CodeBlock>,
    pub(crate) pc: u32,
}

impl Vm {
    /// Goes to the running function's handler for the instruction at `pc`, if it has one.
    pub(crate) fn handle_exception_at(&mut self, pc: u32) -> bool {
        let frame = self.frame_mut();
        let Some((_, &handler)) = frame.code_block.find_handler(pc) else { return false };
        frame.pc = handler.handler().into();
        frame.environments.truncate((frame.env_fp + handler.environment_count) as usize);
        frame.iterators.truncate(handler.iterator_count as usize);
        frame.binding_stack.clear();
        let registers_end = frame.rp + frame.code_block.register_count;
        self.stack.stack.truncate(registers_end as usize);
        true
    }

    /// Remembers where `value` is thrown, unless it is only passing through.
    pub(crate) fn note_throw(&mut self, value: &JsValue) {
        let frame = self.frame();
        let is_statement = frame.code_block.culprits.at(frame.pc) == Some("");
        if is_statement || !self.last_thrown.as_ref().is_some_and(|last| last.value.is_identical(value)) {
            self.last_thrown =
                Some(Thrown { value: value.clone(), code: frame.code_block.clone(), pc: frame.pc });
        }
    }
}

impl Context {
    /// Turns an error of the engine's into an object, while the frames for its `stack` are there.
    #[cold]
    pub(crate) fn materialize(&mut self, error: JsError) -> JsError {
        error.into_opaque(self).map_or_else(|uncatchable| uncatchable, JsError::from_opaque)
    }

    /// Throws `error` at the running instruction.
    #[cold]
    pub(crate) fn handle_error(&mut self, error: JsError) -> ControlFlow<CompletionRecord> {
        let error = self.materialize(error);
        let is_catchable = error.as_opaque().inspect(|value| self.vm.note_throw(value)).is_some();
        self.vm.pending_exception = Some(error);
        if is_catchable && self.vm.handle_exception_at(self.vm.frame().pc.saturating_sub(1)) {
            return ControlFlow::Continue(());
        }
        self.handle_throw()
    }

    /// Leaves the running function with the pending exception.
    pub(crate) fn handle_throw(&mut self) -> ControlFlow<CompletionRecord> {
        let vm = &mut self.vm;
        let is_catchable = vm.pending_exception.as_ref().is_some_and(JsError::is_catchable);
        loop {
            vm.stack.stack.truncate(vm.frame().frame_pointer());
            // Native code called this frame, and pops it.
            if vm.frame().exit_early() || vm.pop_frame().is_none() {
                let error =
                    vm.pending_exception.take().unwrap_or_else(|| JsError::from_opaque(JsValue::undefined()));
                return ControlFlow::Break(CompletionRecord::Throw(error));
            }
            if is_catchable && vm.handle_exception_at(vm.frame().pc.saturating_sub(1)) {
                return ControlFlow::Continue(());
            }
        }
    }
}

impl Context {
    /// Lends `work` the innermost iterator. It goes back even after a throw, where its handler expects it.
    #[inline]
    pub(crate) fn with_iterator<T>(
        &mut self,
        work: impl FnOnce(&mut IteratorRecord, &mut Self) -> JsResult<T>,
    ) -> JsResult<T> {
        let mut iterator =
            self.vm.frame_mut().iterators.pop().js_expect("a loop or a pattern has an iterator")?;
        let result = work(&mut iterator, self);
        self.vm.frame_mut().iterators.push(iterator);
        result
    }
}
