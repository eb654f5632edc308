//! Destructuring.

use boa_ast::{
    Expression,
    pattern::{ObjectPattern, ObjectPatternElement as Element},
    property::PropertyName,
};

use super::{Access, ByteCompiler, Literal, Register, ToJsString};
use crate::vm::opcode::BindingOpcode;

impl ByteCompiler<'_> {
    pub(super) fn destructure_object(
        &mut self,
        pattern: &ObjectPattern,
        how: BindingOpcode,
        object: &Register,
    ) {
        self.bytecode.emit_value_not_null_or_undefined(object.variable());
        let has_rest = pattern.has_rest();
        let mut keys = Vec::new();
        for element in pattern.bindings() {
            let value = self.register_allocator.alloc();
            match element {
                Element::SingleName { name, ident, default_init } => {
                    keys.extend(self.pattern_key(name, has_rest));
                    self.take_property(object, name, &keys, default_init.as_ref(), &value);
                    self.emit_binding(how, ident.to_js_string(self.interner()), &value);
                }
                Element::Pattern { name, pattern, default_init } => {
                    keys.extend(self.pattern_key(name, has_rest));
                    self.take_property(object, name, &keys, default_init.as_ref(), &value);
                    self.compile_declaration_pattern(pattern, how, &value);
                }
                Element::AssignmentPropertyAccess { name, access, default_init } => {
                    keys.extend(self.pattern_key(name, has_rest));
                    self.access_set(Access::Property { access }, |this| {
                        this.take_property(object, name, &keys, default_init.as_ref(), &value);
                        &value
                    });
                }
                Element::RestProperty { ident } => {
                    self.take_rest(object, &keys, &value);
                    self.emit_binding(how, ident.to_js_string(self.interner()), &value);
                }
                Element::AssignmentRestPropertyAccess { access } => {
                    self.access_set(Access::Property { access }, |this| {
                        this.take_rest(object, &keys, &value);
                        &value
                    });
                }
            }
            self.register_allocator.dealloc(value);
        }
        for key in keys {
            self.register_allocator.dealloc(key);
        }
    }

    /// A register with the key, if it is computed or a rest element has to leave it out.
    fn pattern_key(&mut self, name: &PropertyName, has_rest: bool) -> Option<Register> {
        if matches!(name, PropertyName::Literal(_)) && !has_rest {
            return None;
        }
        let key = self.register_allocator.alloc();
        match name {
            PropertyName::Literal(name) => {
                self.emit_store_literal(Literal::String(name.to_js_string(self.interner())), &key);
            }
            PropertyName::Computed(expression) => {
                self.compile_expr(expression, &key);
                self.bytecode.emit_to_property_key(key.variable(), key.variable());
            }
        }
        Some(key)
    }

    /// If `name` is computed, it is in the last of `keys`.
    fn take_property(
        &mut self,
        object: &Register,
        name: &PropertyName,
        keys: &[Register],
        default: Option<&Expression>,
        value: &Register,
    ) {
        if let PropertyName::Literal(name) = name {
            self.emit_get_property_by_name(value, None, object, name.sym());
        } else if let Some(key) = keys.last() {
            let object = object.variable();
            self.bytecode.emit_get_property_by_value_push(value.variable(), key.variable(), object, object);
        }
        if let Some(default) = default {
            let is_defined = self.jump_if_not_undefined(value);
            self.compile_expr(default, value);
            self.patch_jump(is_defined);
        }
    }

    fn take_rest(&mut self, object: &Register, taken: &[Register], rest: &Register) {
        self.bytecode.emit_store_empty_object(rest.variable());
        let taken = taken.iter().map(Register::variable).collect();
        self.bytecode.emit_copy_data_properties(rest.variable(), object.variable(), taken);
    }

    /// Compiles the `elements` of an array pattern, and closes its iterator however they end.
    pub(super) fn with_pattern_iterator(&mut self, elements: impl FnOnce(&mut Self)) {
        self.open_patterns += 1;
        let handler = self.push_statement_handler();
        elements(self);
        self.open_patterns -= 1;
        let completed = self.jump();
        self.patch_handler(handler);
        self.close_abandoned_iterator(false);
        self.patch_jump(completed);
        self.iterator_close(false);
    }
}
