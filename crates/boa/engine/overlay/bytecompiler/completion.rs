//! The value of a script or an `eval`, which is that of the last expression statement that counts.

use boa_ast::{Expression, Statement, StatementList, statement::LabelledItem};

use super::{ByteCompiler, Register};

impl ByteCompiler<'_> {
    /// Compiles a whole script, and leaves its value in the accumulator.
    pub(super) fn compile_for_completion(&mut self, script: &StatementList) {
        let completion = self.register_allocator.alloc_fresh();
        self.completion = Some(completion.index());
        self.compile_statement_list(script, false, false);
        self.bytecode.emit_set_accumulator(completion.variable());
    }

    pub(super) fn compile_expression_statement(&mut self, expression: &Expression) {
        let Some(completion) = self.completion else { return self.compile_expr_for_side_effects(expression) };
        let value = self.operand(expression, []);
        self.bytecode.emit_move(completion.into(), value.variable());
        self.release(value);
    }

    /// A statement that branches has the value `undefined` unless one inside it gives another.
    pub(super) fn begin_statement(&mut self, statement: &Statement) {
        use Statement::{
            DoWhileLoop, ForInLoop, ForLoop, ForOfLoop, If, Labelled, Switch, Try, WhileLoop, With,
        };
        match statement {
            If(_) | Switch(_) | Try(_) | With(_) => self.clear_completion(),
            DoWhileLoop(_) | WhileLoop(_) | ForLoop(_) | ForInLoop(_) | ForOfLoop(_) => {
                self.clear_completion()
            }
            // A labelled loop does not come here by itself.
            Labelled(labelled) if self.completion.is_some() => {
                if let LabelledItem::Statement(inner) = labelled.item() {
                    self.begin_statement(inner);
                }
            }
            _ => {}
        }
    }

    pub(super) fn clear_completion(&mut self) {
        if let Some(completion) = self.completion {
            self.bytecode.emit_store_undefined(completion.into());
        }
    }

    /// Compiles a `finally` block, whose value counts only if it jumps out.
    pub(super) fn keeping_completion(&mut self, block: impl FnOnce(&mut Self)) {
        let Some(completion) = self.completion.map(Register::persistent) else { return block(self) };
        let kept = self.register_allocator.alloc();
        self.bytecode.emit_move(kept.variable(), completion.variable());
        self.clear_completion();
        block(self);
        self.bytecode.emit_move(completion.variable(), kept.variable());
        self.register_allocator.dealloc(kept);
    }
}
