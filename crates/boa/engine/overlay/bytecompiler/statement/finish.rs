//! `return`, and `try` with `finally`. What is pending waits in registers, where a throw cannot lose it.

use boa_ast::{Expression, statement::Try};

use crate::{
    bytecompiler::{
        ByteCompiler, Label, Register,
        jump_control::{JumpControlInfoFlags, JumpRecord, JumpRecordAction, JumpRecordKind},
    },
    vm::{CallFrame, opcode::RegisterOperand},
};

impl ByteCompiler<'_> {
    pub(super) fn compile_return(&mut self, value: Option<&Expression>) {
        let Some(value) = value else {
            return self.return_from(Some(CallFrame::undefined_register().variable()));
        };
        if !self.is_async_generator() {
            let value = self.operand(value, []);
            self.return_from(Some(value.variable()));
            return self.release(value);
        }
        let result = self.register_allocator.alloc();
        self.compile_expr(value, &result);
        self.await_in_place(&result);
        self.return_from(Some(result.variable()));
        self.register_allocator.dealloc(result);
    }

    pub(crate) fn return_accumulator(&mut self) {
        self.return_from(None);
    }

    /// Ends a `yield*` that was told to return `value`. `unheard` is taken if the inner iterator has no `return`.
    pub(crate) fn return_from_delegation(&mut self, value: &Register, unheard: Label, obeyed: Label) {
        self.patch_jump(unheard);
        if self.is_async() {
            self.await_in_place(value);
        }
        self.patch_jump(obeyed);
        self.bytecode.emit_set_accumulator(value.variable());
        self.bytecode.emit_re_throw();
    }

    /// Calls the innermost iterator's `next`, and leaves the result unread, since it has yet to be awaited.
    pub(super) fn call_next(&mut self, result: &Register) {
        let next = self.register_allocator.alloc();
        self.bytecode.emit_iterator_pop(result.variable(), next.variable());
        self.bytecode.emit_iterator_push(result.variable(), next.variable());
        self.push_from_register(result);
        self.push_from_register(&next);
        self.bytecode.emit_call(0_u32.into());
        self.pop_into_register(result);
        self.register_allocator.dealloc(next);
    }

    fn await_in_place(&mut self, value: &Register) {
        let resume_kind = self.register_allocator.alloc();
        self.bytecode.emit_await(value.variable());
        self.pop_into_register(&resume_kind);
        self.pop_into_register(value);
        self.generator_next(value, &resume_kind);
        self.register_allocator.dealloc(resume_kind);
    }

    fn return_from(&mut self, value: Option<RegisterOperand>) {
        let mut actions = self.way_out(None);
        let runs_code =
            actions.iter().any(|action| !matches!(action, JumpRecordAction::PopEnvironments { .. }));
        let mut value = value.map(u32::from);
        if !runs_code {
            actions.clear();
        } else if let Some(source) = value {
            let kept = self.register_allocator.alloc_fresh();
            self.bytecode.emit_move(kept.variable(), source.into());
            value = Some(kept.index());
        }
        JumpRecord::new(JumpRecordKind::Return { value }, actions).perform_actions(Self::DUMMY_ADDRESS, self);
    }

    /// Leaves the function, once every `finally` has run and every iterator is closed.
    pub(crate) fn emit_exit(&mut self, value: Option<u32>) {
        if let Some(value) = value {
            if !self.is_async() && !self.is_generator() {
                return self.bytecode.emit_return_value(value.into());
            }
            self.bytecode.emit_set_accumulator(value.into());
        }
        match (self.is_async(), self.is_generator()) {
            (false, false) => self.bytecode.emit_check_return(),
            (false, true) => {}
            (true, false) => self.bytecode.emit_finish_async(),
            (true, true) => self.bytecode.emit_async_generator_close(),
        }
        self.bytecode.emit_return();
    }

    /// Compiles a `try` statement that has both `catch` and `finally`.
    pub(super) fn compile_try_catch_finally(&mut self, statement: &Try, use_expr: bool) {
        let (Some(catch), Some(finally)) = (statement.catch(), statement.finally()) else { return };
        let [is_abrupt, jump_index, has_error, error] = [(); 4].map(|()| self.register_allocator.alloc());
        self.bytecode.emit_store_zero(jump_index.variable());
        self.push_try_with_finally_control_info(&is_abrupt, &jump_index, use_expr);

        let (outer, inner) = (self.push_statement_handler(), self.push_statement_handler());
        self.compile_block(statement.block(), use_expr);
        let tried = self.jump();
        self.patch_handler(inner);
        self.bytecode.emit_exception(error.variable());
        self.compile_catch_stmt(catch, &error, use_expr);
        self.patch_jump(tried);
        self.bytecode.emit_store_false(is_abrupt.variable());
        let completed = self.jump();

        // With no exception, a generator is being told to return.
        self.patch_handler(outer);
        self.bytecode.emit_maybe_exception(has_error.variable(), error.variable());
        self.bytecode.emit_store_true(is_abrupt.variable());
        self.patch_jump(completed);

        let start = self.next_opcode_location();
        if let Some(info) = self.jump_info.last_mut() {
            info.flags |= JumpControlInfoFlags::IN_FINALLY;
        }
        self.compile_finally_stmt(finally);
        self.resume_abrupt_completion(&is_abrupt, &has_error, &error);
        self.pop_try_with_finally_control_info(start);
        [is_abrupt, jump_index, has_error, error]
            .into_iter()
            .for_each(|each| self.register_allocator.dealloc(each));
    }

    /// The handler of a `for...of` body or an array pattern. It closes the iterator, for a throw or for a generator's `return`.
    pub(crate) fn close_abandoned_iterator(&mut self, is_async: bool) {
        let [has_error, pending] = [(); 2].map(|()| self.register_allocator.alloc());
        self.bytecode.emit_maybe_exception(has_error.variable(), pending.variable());
        let returning = self.jump_if_false(&has_error);

        // The first exception wins over one from closing.
        let closing = self.push_handler();
        self.iterator_close(is_async);
        self.patch_handler(closing);
        self.bytecode.emit_throw(pending.variable());

        self.patch_jump(returning);
        self.bytecode.emit_set_register_from_accumulator(pending.variable());
        self.iterator_close(is_async);
        self.bytecode.emit_set_accumulator(pending.variable());
        self.bytecode.emit_re_throw();
        [has_error, pending].into_iter().for_each(|register| self.register_allocator.dealloc(register));
    }

    fn resume_abrupt_completion(&mut self, is_abrupt: &Register, has_error: &Register, error: &Register) {
        let normal = self.jump_if_false(is_abrupt);
        let returning = self.jump_if_false(has_error);
        self.bytecode.emit_throw(error.variable());
        self.patch_jump(returning);
        self.bytecode.emit_re_throw();
        self.patch_jump(normal);
    }
}
