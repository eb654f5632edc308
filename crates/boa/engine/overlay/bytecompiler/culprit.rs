//! Notes expressions for error messages, written as V8 writes them.

use std::fmt::Write;

use boa_ast::{
    Expression,
    expression::{
        OptionalOperationKind,
        access::{PropertyAccess, PropertyAccessField},
    },
    pattern::{ObjectPatternElement, Pattern},
    property::PropertyName,
};
use boa_interner::{Interner, Sym, ToInternedString};

use super::{BindingOpcode, ByteCompiler, Register};

/// Bounds the text of each call in a long chain of calls.
const MAX_DEPTH: u8 = 12;

impl ByteCompiler<'_> {
    /// Names `expression` in the error of the instruction that was just emitted.
    pub(crate) fn blame(&mut self, expression: &Expression) {
        let pc = self.next_opcode_location().as_u32();
        self.culprits
            .push(pc, |text| Printer { text, interner: self.interner }.expression(expression, MAX_DEPTH));
    }

    /// Marks the instruction that was just emitted as a `throw` statement.
    pub(crate) fn mark_throw_statement(&mut self) {
        let pc = self.next_opcode_location().as_u32();
        self.culprits.push(pc, |_| {});
    }

    /// Destructures `value`, which is the value of `source`.
    pub(crate) fn destructure(
        &mut self,
        pattern: &Pattern,
        how: BindingOpcode,
        value: &Register,
        source: Option<&Expression>,
    ) {
        if let (Pattern::Object(pattern), Some(source)) = (pattern, source) {
            self.position_guard(pattern).bytecode.emit_value_not_null_or_undefined(value.variable());
            let pc = self.next_opcode_location().as_u32();
            self.culprits.push(pc, |text| {
                let mut printer = Printer { text, interner: self.interner };
                if let Some(ObjectPatternElement::SingleName { name: PropertyName::Literal(name), .. }) =
                    pattern.bindings().first()
                {
                    printer.name("property '", name.sym());
                    printer.text.push_str("' of ");
                }
                printer.text.push('\'');
                printer.expression(source, MAX_DEPTH);
                printer.text.push('\'');
            });
        }
        self.compile_declaration_pattern(pattern, how, value);
    }
}

struct Printer<'a> {
    text: &'a mut String,
    interner: &'a Interner,
}

impl Printer<'_> {
    fn expression(&mut self, expression: &Expression, depth: u8) {
        match expression.flatten() {
            _ if depth == 0 => self.text.push_str("(intermediate value)"),
            Expression::Identifier(name) => self.name("", name.sym()),
            Expression::This(_) => self.text.push_str("this"),
            Expression::Literal(literal) => self.text.push_str(&literal.to_interned_string(self.interner)),
            Expression::Spread(spread) => self.expression(spread.target(), depth - 1),
            Expression::Call(call) => {
                self.expression(call.function(), depth - 1);
                self.text.push_str("(...)");
            }
            Expression::PropertyAccess(PropertyAccess::Simple(access)) => {
                self.expression(access.target(), depth - 1);
                self.field(".", access.field(), depth);
            }
            Expression::PropertyAccess(PropertyAccess::Private(access)) => {
                self.expression(access.target(), depth - 1);
                self.name(".#", access.field().description());
            }
            Expression::PropertyAccess(PropertyAccess::Super(access)) => {
                self.text.push_str("(intermediate value)");
                self.field(".", access.field(), depth);
            }
            Expression::Optional(optional) => {
                self.expression(optional.target(), depth - 1);
                for link in optional.chain() {
                    let dot = if link.shorted() { "?." } else { "." };
                    match link.kind() {
                        OptionalOperationKind::SimplePropertyAccess { field } => {
                            self.field(dot, field, depth)
                        }
                        OptionalOperationKind::PrivatePropertyAccess { field } => {
                            self.name(".#", field.description())
                        }
                        OptionalOperationKind::Call { .. } => self.text.push_str("(...)"),
                    }
                }
            }
            _ => self.text.push_str("(intermediate value)"),
        }
    }

    fn field(&mut self, dot: &str, field: &PropertyAccessField, depth: u8) {
        match field {
            PropertyAccessField::Const(name) => self.name(dot, name.sym()),
            PropertyAccessField::Expr(key) => {
                self.text.push('[');
                self.expression(key, depth / 2);
                self.text.push(']');
            }
        }
    }

    fn name(&mut self, prefix: &str, name: Sym) {
        self.text.push_str(prefix);
        let name = self.interner.resolve_expect(name);
        match name.utf8() {
            Some(name) => self.text.push_str(name),
            None => _ = write!(self.text, "{name}"),
        }
    }
}
