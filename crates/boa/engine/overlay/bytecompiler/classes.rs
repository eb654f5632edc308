//! The scopes and names of a class and of its fields.

use boa_ast::{
    Expression,
    scope::{FunctionScopes, Scope},
};

use super::{ByteCompiler, Register};
use crate::vm::CodeBlockFlags;

impl ByteCompiler<'_> {
    /// Starts a class's own constructor.
    pub(super) fn enter_constructor_scope(&mut self, scopes: &FunctionScopes) {
        if scopes.requires_function_scope() {
            self.code_block_flags |= CodeBlockFlags::HAS_FUNCTION_SCOPE;
            _ = self.push_scope(scopes.function_scope());
        } else {
            self.variable_scope = scopes.function_scope().clone();
            self.lexical_scope = scopes.function_scope().clone();
        }
    }

    /// Starts the function that initializes a field. A value that names nothing needs no scope.
    pub(super) fn enter_field_scope(&mut self, scope: &Scope, value: Option<&Expression>) {
        let names_nothing = match value {
            None | Some(Expression::Literal(_)) => true,
            Some(Expression::ArrayLiteral(array)) => array.as_ref().is_empty(),
            Some(Expression::ObjectLiteral(object)) => object.properties().is_empty(),
            Some(_) => false,
        };
        if !names_nothing {
            self.code_block_flags |= CodeBlockFlags::HAS_FUNCTION_SCOPE;
            _ = self.push_scope(scope);
        }
    }

    /// Ends the handler around a class's elements, so that its private names go out of scope after a throw too.
    pub(super) fn end_class_body(&mut self, handler: u32) {
        let completed = self.jump();
        self.patch_handler(handler);
        self.bytecode.emit_pop_private_environment();
        self.bytecode.emit_re_throw();
        self.patch_jump(completed);
    }

    /// Compiles the value of a property or field, which takes `key` as its name if it has none.
    pub(super) fn compile_named(&mut self, value: &Expression, key: &Register, result: &Register) {
        let is_anonymous = value.is_anonymous_function_definition();
        // A class needs its name before its static elements run.
        let is_class = matches!(value.flatten(), Expression::ClassExpression(_));
        self.class_name = (is_anonymous && is_class).then(|| key.index());
        self.compile_expr(value, result);
        if is_anonymous && !is_class {
            self.bytecode.emit_set_function_name(result.variable(), key.variable(), 0_u32.into());
        }
    }

    /// Compiles a public field's value. If that is anonymous, the field's key is passed as an argument.
    pub(super) fn compile_field_value(&mut self, value: &Expression, result: &Register) {
        if !value.is_anonymous_function_definition() {
            return self.compile_expr(value, result);
        }
        let key = self.register_allocator.alloc();
        self.bytecode.emit_get_argument(0_u32.into(), key.variable());
        self.compile_named(value, &key, result);
        self.register_allocator.dealloc(key);
    }
}
