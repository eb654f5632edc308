//! Uses a local variable's own register as an operand, where that cannot be told from copying it.

use std::ops::ControlFlow;

use boa_ast::{
    Expression,
    expression::operator::{Assign, Update, assign::AssignTarget, update::UpdateTarget},
    function::FunctionBody,
    scope::Scope,
    visitor::{VisitWith, Visitor},
};
use boa_interner::Sym;

use super::{ByteCompiler, Register, ToJsString};
use crate::vm::CallFrame;

impl ByteCompiler<'_> {
    /// A register with the value of `expression`, which keeps it while `later` is evaluated.
    ///
    /// Give it back with [`release`](Self::release), and do not write to it.
    pub(crate) fn operand<'a>(
        &mut self,
        expression: &Expression,
        later: impl IntoIterator<Item = &'a Expression>,
    ) -> Register {
        let home = match expression.flatten() {
            Expression::This(_) => self.this_register(),
            Expression::Identifier(name) => {
                self.register_of(name.sym()).filter(|_| !may_assign(later, name.sym()))
            }
            _ => None,
        };
        home.unwrap_or_else(|| {
            let temporary = self.register_allocator.alloc();
            self.compile_expr(expression, &temporary);
            temporary
        })
    }

    pub(crate) fn release(&mut self, register: Register) {
        if !register.is_persistent() {
            self.register_allocator.dealloc(register);
        }
    }

    /// The register in which the variable `name` can be read.
    pub(super) fn register_of(&self, name: Sym) -> Option<Register> {
        let binding = self.lexical_scope.get_identifier_reference(name.to_js_string(self.interner()));
        let index = if binding.local() {
            self.local_binding_registers.get(&binding)
        } else if self.in_with {
            None
        } else if binding.is_global_object() {
            return (*binding.locator().name() == "undefined" && self.has_static_names)
                .then(CallFrame::undefined_register);
        } else {
            self.const_binding_cache.get(&binding.locator())
        };
        index.copied().map(Register::persistent)
    }

    /// The register of the variable `name`, if it lives in one and can be assigned.
    pub(super) fn mutable_register_of(&self, name: Sym) -> Option<Register> {
        let binding = self.lexical_scope.set_mutable_binding(name.to_js_string(self.interner())).ok()?;
        self.local_binding_registers.get(&binding).copied().map(Register::persistent)
    }

    /// The register that gets `this` when the function is entered, if it is known by then.
    pub(super) fn this_register(&mut self) -> Option<Register> {
        let allocator = &mut self.register_allocator;
        let index = self
            .has_this_on_entry
            .then(|| *self.this_index.get_or_insert_with(|| allocator.alloc_fresh().index()));
        index.map(Register::persistent)
    }

    /// Gives a function expression's name a register, so that a call needs no environment for it.
    pub(super) fn reserve_own_name(&mut self, name_scope: Option<&Scope>) {
        if let Some(name) = name_scope.and_then(Scope::local_own_name) {
            let index = self.register_allocator.alloc_fresh().index();
            self.own_name_index = Some(index);
            self.local_binding_registers.insert(name, index);
        }
    }
}

/// Whether evaluating `expressions` might change the local variable `name`.
pub(super) fn may_assign<'a>(expressions: impl IntoIterator<Item = &'a Expression>, name: Sym) -> bool {
    let mut search = AssignmentSearch { name, budget: 48 };
    expressions.into_iter().any(|expression| search.visit_expression(expression).is_break())
}

struct AssignmentSearch {
    name: Sym,
    /// The search gives up on a large expression, which keeps compiling linear.
    budget: u8,
}

impl<'ast> Visitor<'ast> for AssignmentSearch {
    type BreakTy = ();

    fn visit_expression(&mut self, node: &'ast Expression) -> ControlFlow<()> {
        let Some(budget) = self.budget.checked_sub(1) else { return ControlFlow::Break(()) };
        self.budget = budget;
        node.visit_with(self)
    }

    fn visit_assign(&mut self, node: &'ast Assign) -> ControlFlow<()> {
        match node.lhs() {
            AssignTarget::Identifier(target) if target.sym() == self.name => ControlFlow::Break(()),
            AssignTarget::Pattern(_) => ControlFlow::Break(()),
            _ => node.visit_with(self),
        }
    }

    fn visit_update(&mut self, node: &'ast Update) -> ControlFlow<()> {
        match node.target() {
            UpdateTarget::Identifier(target) if target.sym() == self.name => ControlFlow::Break(()),
            _ => node.visit_with(self),
        }
    }

    /// A variable that a function can reach is not in a register.
    fn visit_function_body(&mut self, _: &'ast FunctionBody) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
