//! Compiles the most common expressions straight from and to their variables' registers.
//!
//! Each `try_` function emits nothing and returns `false` for a form that it does not know.

use boa_ast::{
    Expression, Spanned,
    declaration::Binding,
    expression::{
        Call,
        access::{PropertyAccess, PropertyAccessField, SimplePropertyAccess},
        operator::{
            Assign, Update,
            assign::{AssignOp, AssignTarget},
            binary::BinaryOp,
            update::{UpdateOp, UpdateTarget},
        },
    },
    function::FormalParameter,
};
use boa_interner::Sym;

use super::{
    BindingAccessOpcode as Access, BindingKind, ByteCompiler, CallResultDest, Callable, Register, ToJsString,
    operands::may_assign, positions::call_position,
};
use crate::vm::{
    CallFrame, InlineCache,
    opcode::{BytecodeEmitter, RegisterOperand},
};

type Operator = fn(&mut BytecodeEmitter, RegisterOperand, RegisterOperand, RegisterOperand);

fn operator_of(assignment: AssignOp) -> Option<Operator> {
    Some(match assignment {
        AssignOp::Add => BytecodeEmitter::emit_add,
        AssignOp::Sub => BytecodeEmitter::emit_sub,
        AssignOp::Mul => BytecodeEmitter::emit_mul,
        AssignOp::And => BytecodeEmitter::emit_bit_and,
        AssignOp::Or => BytecodeEmitter::emit_bit_or,
        AssignOp::Xor => BytecodeEmitter::emit_bit_xor,
        _ => return None,
    })
}

fn key_of(access: &SimplePropertyAccess) -> Option<&Expression> {
    if let PropertyAccessField::Expr(key) = access.field() { Some(key) } else { None }
}

/// Whether the code of `expression` writes its destination only once, as the last thing that it does.
fn writes_last(expression: &Expression) -> bool {
    match expression.flatten() {
        Expression::Binary(binary) => !matches!(binary.op(), BinaryOp::Logical(_) | BinaryOp::Comma),
        Expression::Literal(_) | Expression::Identifier(_) | Expression::Call(_) | Expression::New(_) => true,
        expression => matches!(expression, Expression::PropertyAccess(_)),
    }
}

impl ByteCompiler<'_> {
    /// Reads `access`, whose object is in `object`.
    fn get_member(&mut self, access: &SimplePropertyAccess, object: &Register, result: &Register) {
        let key = key_of(access).map(|key| self.operand(key, []));
        self.push_source_position(access.field().span().start());
        match (access.field(), key) {
            (PropertyAccessField::Const(name), _) => {
                self.emit_get_property_by_name(result, None, object, name.sym())
            }
            (_, key) => key.into_iter().for_each(|key| {
                self.bytecode.emit_get_property_by_value(
                    result.variable(),
                    key.variable(),
                    object.variable(),
                    object.variable(),
                );
                self.release(key);
            }),
        }
        self.pop_source_position();
    }

    /// Reads `access`, and returns the register of its object, which keeps it while `later` is evaluated.
    pub(super) fn try_member(
        &mut self,
        access: &PropertyAccess,
        result: &Register,
        later: &[Expression],
    ) -> Option<Register> {
        match access {
            PropertyAccess::Simple(access) => {
                let object = self.operand(access.target(), key_of(access).into_iter().chain(later));
                self.get_member(access, &object, result);
                Some(object)
            }
            PropertyAccess::Private(access) => {
                let object = self.operand(access.target(), later);
                let name = self.get_or_insert_private_name(access.field());
                self.position_guard(access.field()).bytecode.emit_get_private_field(
                    result.variable(),
                    object.variable(),
                    name.into(),
                );
                Some(object)
            }
            PropertyAccess::Super(_) => None,
        }
    }

    /// Evaluates what is about to be called, and the `this` for the call.
    pub(super) fn compile_callee(&mut self, callee: &Expression, this: &Register, function: &Register) {
        match callee.flatten() {
            Expression::PropertyAccess(access) => {
                return self.compile_access_preserve_this(access, this, function);
            }
            Expression::Optional(chain) => return self.compile_optional_preserve_this(chain, this, function),
            Expression::Identifier(name) if self.in_with => {
                let binding = self.lexical_scope.get_identifier_reference(name.to_js_string(self.interner()));
                if let BindingKind::Global(index) | BindingKind::Stack(index) = self.get_binding(&binding) {
                    self.bytecode.emit_this_for_object_environment_name(this.variable(), index.into());
                    return self.compile_expr(callee, function);
                }
            }
            _ => {}
        }
        self.bytecode.emit_store_undefined(this.variable());
        self.compile_expr(callee, function);
    }

    pub(super) fn try_call(&mut self, call: &Call, result: CallResultDest<'_>) -> bool {
        let arguments = call.args();
        if arguments.iter().any(|argument| matches!(argument, Expression::Spread(_))) {
            return false;
        }
        let (this, function) = match call.function().flatten() {
            Expression::Optional(_) | Expression::PropertyAccess(PropertyAccess::Super(_)) => return false,
            Expression::Identifier(name) if self.in_with || name.sym() == Sym::EVAL => return false,
            Expression::PropertyAccess(access) => {
                let function = self.register_allocator.alloc();
                (
                    self.try_member(access, &function, arguments)
                        .unwrap_or_else(CallFrame::undefined_register),
                    function,
                )
            }
            callee => (CallFrame::undefined_register(), self.operand(callee, arguments)),
        };
        let values: Vec<_> = (0..arguments.len())
            .map(|index| self.operand(&arguments[index], &arguments[index + 1..]))
            .collect();

        self.push_source_position(call_position(Callable::Call(call)));
        self.bytecode.emit_call_registers(
            this.variable(),
            function.variable(),
            values.iter().map(Register::variable).collect(),
        );
        self.blame(call.function());
        self.pop_source_position();
        match result {
            CallResultDest::Register(result) => self.pop_into_register(result),
            CallResultDest::Discard => self.bytecode.emit_pop(),
            CallResultDest::Stack => {}
        }
        [this, function].into_iter().chain(values).for_each(|register| self.release(register));
        true
    }

    /// An assignment whose value is not used.
    pub(super) fn try_assignment(&mut self, assign: &Assign) -> bool {
        let value = assign.rhs();
        match (assign.lhs(), assign.op()) {
            (AssignTarget::Identifier(name), op) => {
                let Some(variable) = self.mutable_register_of(name.sym()) else { return false };
                if op == AssignOp::Assign && writes_last(value) {
                    self.compile_expr(value, &variable);
                    return true;
                }
                let Some(emit) = operator_of(op).filter(|_| !may_assign([value], name.sym())) else {
                    return false;
                };
                let value = self.operand(value, []);
                emit(
                    &mut self.position_guard(assign).bytecode,
                    variable.variable(),
                    variable.variable(),
                    value.variable(),
                );
                self.release(value);
            }
            (AssignTarget::Access(PropertyAccess::Simple(access)), AssignOp::Assign) => {
                let object = self.operand(access.target(), key_of(access).into_iter().chain([value]));
                let key = key_of(access).map(|key| self.operand(key, [value]));
                let value = self.operand(value, []);
                self.push_source_position(access.field().span().end());
                if let PropertyAccessField::Const(name) = access.field() {
                    self.emit_set_property_by_name(&value, None, &object, name.sym());
                } else if let Some(key) = &key {
                    self.bytecode.emit_set_property_by_value(
                        value.variable(),
                        key.variable(),
                        object.variable(),
                        object.variable(),
                    );
                }
                self.pop_source_position();
                [object, value].into_iter().chain(key).for_each(|register| self.release(register));
            }
            _ => return false,
        }
        true
    }

    /// `++` or `--` on a variable in a register.
    pub(crate) fn try_update(&mut self, update: &Update, result: Option<&Register>) -> bool {
        let UpdateTarget::Identifier(name) = update.target() else { return false };
        let Some(variable) = self.mutable_register_of(name.sym()).map(|register| register.variable()) else {
            return false;
        };
        let step = match update.op() {
            UpdateOp::IncrementPre | UpdateOp::IncrementPost => BytecodeEmitter::emit_inc,
            UpdateOp::DecrementPre | UpdateOp::DecrementPost => BytecodeEmitter::emit_dec,
        };
        let mut compiler = self.position_guard(update);
        let code = &mut compiler.bytecode;
        match result.map(Register::variable) {
            // The step also converts its source to a number.
            Some(old) if matches!(update.op(), UpdateOp::IncrementPost | UpdateOp::DecrementPost) => {
                code.emit_move(old, variable);
                step(code, variable, old);
            }
            new => {
                step(code, variable, variable);
                new.into_iter().for_each(|new| code.emit_move(new, variable));
            }
        }
        true
    }

    /// A parameter that is a plain name, and lives in a register.
    pub(super) fn try_parameter(&mut self, position: u32, parameter: &FormalParameter) -> bool {
        let Binding::Identifier(name) = parameter.variable().binding() else { return false };
        let binding = self.lexical_scope.get_identifier_reference(name.to_js_string(self.interner));
        if parameter.is_rest_param() || parameter.init().is_some() || !binding.local() {
            return false;
        }
        let BindingKind::Local(Some(register)) = self.insert_binding(binding) else { return false };
        self.bytecode.emit_get_argument(position.into(), register.into());
        true
    }

    /// A variable needs finding before the value is evaluated only if `with` or `eval` can move it.
    pub(super) fn without_locator(&self, access: Access, binding: &BindingKind) -> Option<Access> {
        match access {
            _ if self.in_with || !self.has_static_names || !matches!(binding, BindingKind::Stack(_)) => {
                Some(access)
            }
            Access::GetLocator => None,
            Access::GetNameAndLocator => Some(Access::GetName),
            Access::SetNameByLocator => Some(Access::SetName),
            _ => Some(access),
        }
    }

    /// Ends the body of a function.
    pub(super) fn return_undefined(&mut self) {
        if !self.is_async() && !self.is_generator() {
            self.bytecode.emit_return_value(CallFrame::undefined_register().variable());
        } else {
            // It may hold the value of a `return()` that a `finally` block cancelled.
            self.bytecode.emit_set_accumulator(CallFrame::undefined_register().variable());
        }
    }

    /// Defines a property of an object literal.
    pub(crate) fn define_field(&mut self, object: &Register, name: Sym, value: &Register) {
        self.bytecode.emit_define_field(object.variable(), value.variable(), (self.ic.len() as u32).into());
        self.ic.push(InlineCache::new(name.to_js_string(self.interner)));
    }
}
