//! `using` and `await using`. A block that has them is compiled as the body of a `try` whose
//! `finally` disposes of the block's resources.

use boa_ast::declaration::{Binding, LexicalDeclaration};
use boa_ast::{Declaration, StatementListItem};

use super::jump_control::JumpControlInfoFlags;
use super::{ByteCompiler, Register, ToJsString};
use crate::library::dispose::opcode::Action;
use crate::vm::opcode::BindingOpcode;

/// The strongest kind of `using` in a block.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Usings {
    #[default]
    None,
    Sync,
    Async,
}

impl Usings {
    pub(crate) fn of(declaration: &LexicalDeclaration) -> Self {
        match declaration {
            LexicalDeclaration::Using(_) => Self::Sync,
            LexicalDeclaration::AwaitUsing(_) => Self::Async,
            _ => Self::None,
        }
    }

    pub(crate) fn among<'a>(items: impl IntoIterator<Item = &'a StatementListItem>) -> Self {
        let kind = |item: &StatementListItem| match item {
            StatementListItem::Declaration(declaration) => match &**declaration {
                Declaration::Lexical(lexical) => Self::of(lexical),
                _ => Self::None,
            },
            StatementListItem::Statement(_) => Self::None,
        };
        items.into_iter().map(kind).max().unwrap_or_default()
    }
}

impl ByteCompiler<'_> {
    fn emit_disposal(&mut self, action: Action, block: u32, value: &Register) {
        self.bytecode.emit_dispose((action as u32).into(), block.into(), value.variable());
    }

    /// Compiles `body`, and then the disposal of what it declares, however it ends.
    pub(crate) fn with_disposal(&mut self, usings: Usings, use_expr: bool, body: impl FnOnce(&mut Self)) {
        if usings == Usings::None {
            return body(self);
        }
        let [block, interrupted, jump_index, value] =
            std::array::from_fn(|_| self.register_allocator.alloc());
        self.emit_disposal(Action::Begin, block.index(), &value);
        self.bytecode.emit_store_true(interrupted.variable());
        self.bytecode.emit_store_zero(jump_index.variable());
        self.push_try_with_finally_control_info(&interrupted, &jump_index, use_expr);

        let outer = self.disposal_block.replace(block.index());
        let handler = self.push_statement_handler();
        body(self);
        self.disposal_block = outer;
        self.bytecode.emit_store_false(interrupted.variable());
        let completed = self.jump();

        // A generator's `return()` reaches the handler too, without an exception.
        self.patch_handler(handler);
        self.bytecode.emit_maybe_exception(interrupted.variable(), value.variable());
        let returning = self.jump_if_false(&interrupted);
        self.emit_disposal(Action::RecordError, block.index(), &value);
        self.patch_jump(returning);
        self.bytecode.emit_store_true(interrupted.variable());
        self.patch_jump(completed);

        let finally = self.next_opcode_location();
        if let Some(info) = self.jump_info.last_mut() {
            info.flags |= JumpControlInfoFlags::IN_FINALLY;
        }
        self.dispose_all(usings, block.index(), &value);
        let done = self.jump_if_false(&interrupted);
        self.bytecode.emit_re_throw();
        self.patch_jump(done);
        self.pop_try_with_finally_control_info(finally);
        [value, jump_index, interrupted, block]
            .into_iter()
            .for_each(|register| self.register_allocator.dealloc(register));
    }

    /// Throws at the end if the block or any disposal did. The completion value is kept.
    fn dispose_all(&mut self, usings: Usings, block: u32, value: &Register) {
        let [completion, resume_kind] = std::array::from_fn(|_| self.register_allocator.alloc());
        self.bytecode.emit_set_register_from_accumulator(completion.variable());
        let next = self.next_opcode_location();
        self.emit_disposal(Action::Continue, block, value);
        if usings == Usings::Async {
            let finished = self.jump_if_false(value);
            self.emit_disposal(Action::TakeAwaited, block, value);
            let handler = self.push_statement_handler();
            self.bytecode.emit_await(value.variable());
            self.pop_into_register(&resume_kind);
            self.pop_into_register(value);
            self.generator_next(value, &resume_kind);
            self.bytecode.emit_jump(next);
            self.patch_handler(handler);
            self.bytecode.emit_exception(value.variable());
            self.emit_disposal(Action::RecordError, block, value);
            self.bytecode.emit_jump(next);
            self.patch_jump(finished);
        }
        self.bytecode.emit_set_accumulator(completion.variable());
        [resume_kind, completion].into_iter().for_each(|register| self.register_allocator.dealloc(register));
    }

    pub(crate) fn compile_using(&mut self, declaration: &LexicalDeclaration) {
        let action = if Usings::of(declaration) == Usings::Async { Action::AddAsync } else { Action::Add };
        for variable in declaration.variable_list().as_ref() {
            // The parser requires a name and an initialiser.
            let (Binding::Identifier(name), Some(initializer)) = (variable.binding(), variable.init()) else {
                continue;
            };
            let value = self.register_allocator.alloc();
            self.compile_expr(initializer, &value);
            if let Some(block) = self.disposal_block {
                self.emit_disposal(action, block, &value);
            }
            self.emit_binding(BindingOpcode::InitLexical, name.to_js_string(self.interner()), &value);
            self.register_allocator.dealloc(value);
        }
    }
}
