//! Assignments to variables, and the `var` that a function in a block also declares.
//!
//! A variable that lives in a register is given one by its declaration. Code that is compiled before that is in its
//! dead zone, so the check costs nothing when the code runs.

use std::iter;

use boa_ast::scope::{BindingLocatorError, Scope};
use boa_interner::Sym;

use super::{BindingAccessOpcode, BindingKind, ByteCompiler, Register, ToJsString};
use crate::JsString;

impl ByteCompiler<'_> {
    pub(crate) fn assign_variable(&mut self, name: JsString, value: &Register) {
        let refusal = self.lexical_scope.set_mutable_binding(name.clone()).err();
        let reference = self.lexical_scope.get_identifier_reference(name.clone());
        let binding = self.get_binding(&reference);
        // Sloppy code may assign to a function expression's own name, to no effect.
        let is_silent = matches!(refusal, Some(BindingLocatorError::Silent)) && !self.strict();
        match (refusal, &binding) {
            (None, _) | (_, BindingKind::Local(None)) => {
                self.emit_binding_access(BindingAccessOpcode::SetName, &binding, value);
            }
            (_, BindingKind::Local(_)) if is_silent => {}
            (_, BindingKind::Local(_)) => {
                let name = self.get_or_insert_string(name);
                self.bytecode.emit_throw_mutate_immutable(name.into());
            }
            (_, BindingKind::Stack(index) | BindingKind::Global(index)) => {
                self.bytecode.emit_assign_constant(
                    value.variable(),
                    (*index).into(),
                    u32::from(is_silent).into(),
                );
            }
        }
    }

    /// Copies a function that a block declares to the `var` of its name, unless a declaration in between has that name.
    pub(super) fn hoist_block_function(&mut self, name: Sym) {
        let name = name.to_js_string(self.interner());
        let is_shadowed = iter::successors(self.lexical_scope.outer(), |scope| scope.outer())
            .take_while(|scope| scope.unique_id() != self.variable_scope.unique_id())
            .any(|scope| scope.has_lex_binding(&name));
        if is_shadowed {
            return;
        }
        let value = self.register_allocator.alloc();
        let function = self.lexical_scope.get_identifier_reference(name.clone());
        let function = self.get_binding(&function);
        self.emit_binding_access(BindingAccessOpcode::GetName, &function, &value);
        let variable = self.variable_scope.get_identifier_reference(name);
        let access = if variable.is_global_object() {
            BindingAccessOpcode::SetName
        } else {
            BindingAccessOpcode::PutLexicalValue
        };
        let variable = self.insert_binding(variable);
        self.emit_binding_access(access, &variable, &value);
        self.register_allocator.dealloc(value);
    }

    /// Opens the scope of a body's `var`s, in a function whose parameters have expressions and so a scope of their own.
    pub(super) fn enter_variable_scope(&mut self, scope: &Scope) {
        if scope.is_function() {
            let index = self.push_scope(scope);
            self.bytecode.emit_push_variable_scope(index.into());
        } else {
            drop(self.push_declarative_scope(Some(scope)));
        }
        self.variable_scope = scope.clone();
    }

    /// Whether a `const` that is declared here has surely been initialised wherever later code runs.
    pub(super) fn cannot_be_skipped(&self) -> bool {
        !self.jump_info.iter().any(|info| info.is_switch())
    }
}
