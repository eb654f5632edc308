//! The start and the end of a function: its parameters, its scopes, and its promise or generator.

use super::Compiler;
use super::patterns::Mode;
use super::scopes::Location;
use crate::Kind as FunctionKind;
use crate::bytecode::{Literal, Reg};
use crate::limits::Fallible;
use crate::names::Name;
use crate::parser::Context;
use crate::tree::{Body, Id, Kind, List, Scope, Span, Variable, VariableKind};

impl Compiler<'_, '_> {
    /// Sets what an `eval` in this function may say.
    pub(super) fn set_context(&mut self) {
        let (kind, is_strict) = (self.record.kind, self.record.is_strict);
        self.place.context = match kind {
            FunctionKind::Arrow | FunctionKind::TopLevel => Context { is_strict, ..self.place.context },
            _ => Context::of_function(kind, is_strict),
        };
    }

    pub(super) fn function(&mut self, body: Body) -> Fallible {
        let variables = self.own_variables(body.scope);
        let parameters = &self.tree[body.parameters];
        let registers: Vec<Reg> = parameters.iter().map(|_| self.code.variable()).collect();
        self.code.parameters = body.parameters.len as u16;
        for (&parameter, &register) in parameters.iter().zip(&registers) {
            let target = match self.tree[parameter].kind {
                Kind::Assign { target, .. } => target,
                Kind::Spread(target) => {
                    self.code.parameters -= 1;
                    self.code.entry.rest = Some(register);
                    target
                }
                _ => parameter,
            };
            if let Kind::Identifier(name) = self.tree[target].kind {
                self.scopes.homes.insert(name, register);
            }
        }
        self.house_implicit_variables(&variables, body.inner_scope.is_none());
        self.scopes.has_late_parameters = body.inner_scope.is_some();
        self.coroutine(|this| {
            let entered = this.enter_scope(&variables);
            this.map_arguments(parameters);
            if this.record.kind == FunctionKind::BaseConstructor {
                this.add_fields(Reg::THIS);
            }
            match body.inner_scope {
                Some(scope) => this.late_parameters(parameters, &registers, scope, body.statements)?,
                None => this.function_statements(body.scope, body.statements)?,
            }
            this.leave_scope(entered);
            Ok(())
        })
    }

    /// Finds the registers in which `this`, `arguments` and the like arrive.
    fn house_implicit_variables(&mut self, variables: &[Variable], has_simple_parameters: bool) {
        for variable in variables {
            let home = match (variable.kind, variable.name) {
                (VariableKind::Callee, _) | (_, Name::FUNCTION) => Reg::CALLEE,
                (VariableKind::Arguments, _) => {
                    self.code.entry.has_sloppy_arguments = has_simple_parameters && !self.is_strict();
                    let register = self.code.variable();
                    *self.code.entry.arguments.insert(register)
                }
                (VariableKind::ArgumentCount, _) => {
                    let dst = self.code.variable();
                    emit!(self, LoadArgumentCount { dst });
                    dst
                }
                (_, Name::NEW_TARGET) => {
                    let register = self.code.variable();
                    *self.code.entry.new_target.insert(register)
                }
                (_, Name::THIS) => {
                    if !self.is_strict() {
                        emit!(self, CoerceThis {});
                    }
                    Reg::THIS
                }
                _ => continue,
            };
            self.scopes.homes.insert(variable.name, home);
        }
    }

    /// Compiles `body`, which ends by returning, with what an async function or a generator needs around it.
    pub(super) fn coroutine(&mut self, body: impl FnOnce(&mut Self) -> Fallible) -> Fallible {
        if self.record.is_async || self.record.is_generator {
            self.code.coroutine = Some(self.code.variable());
        }
        let has_promise = self.record.is_async && !self.record.is_generator;
        if has_promise {
            emit!(self, StartAsync {});
        }
        let start = self.code.address();
        body(self)?;
        if has_promise {
            let src = self.code.temporary();
            let handler = self.code.handler(start, src, 0);
            self.code.bind(handler);
            emit!(self, AsyncThrow { src });
        }
        for (label, src) in std::mem::take(&mut self.late_returns) {
            self.code.bind(label);
            emit!(self, Return { src });
        }
        Ok(())
    }

    fn map_arguments(&mut self, parameters: &[Id]) {
        let entry = self.code.entry;
        let Some(arguments) =
            entry.arguments.filter(|_| entry.has_sloppy_arguments && !parameters.is_empty())
        else {
            return;
        };
        let mut seen = hashbrown::HashSet::new();
        let slots = parameters.iter().rev().map(|&parameter| match self.tree[parameter].kind {
            Kind::Identifier(name) if seen.insert(name) => match self.lookup(name)?.location {
                Location::Slot { index, .. } => Some(index),
                _ => None,
            },
            _ => None,
        });
        let mut slots: Box<[_]> = slots.collect();
        slots.reverse();
        emit!(self, MapArguments { arguments, slots: self.code.literal(Literal::ParameterSlots(slots)) });
        if let Some(captured) =
            self.lookup(Name::ARGUMENTS).filter(|it| matches!(it.location, Location::Slot { .. }))
        {
            self.store(captured, arguments);
        }
    }

    /// Binds parameters that are not simple, and goes on in the scope of the statements.
    fn late_parameters(
        &mut self,
        parameters: &[Id],
        registers: &[Reg],
        scope: Scope,
        statements: List,
    ) -> Fallible {
        for (&parameter, &register) in parameters.iter().zip(registers) {
            let element =
                if let Kind::Spread(target) = self.tree[parameter].kind { target } else { parameter };
            self.bind(element, register, Mode::Initialize)?;
        }
        let entered = self.enter_scope(self.tree.scope(scope));
        // A `var` starts with the value of the parameter that has its name.
        for variable in self.tree.scope(scope).iter().filter(|variable| variable.kind.is_var()) {
            let local = &self.scopes.locals[self.scopes.innermost[&variable.name]];
            let (own, outer) = (local.binding, local.shadowed.map(|index| self.scopes.locals[index].binding));
            if let Some(outer) = outer.filter(|outer| outer.kind != VariableKind::Callee) {
                self.with_temporaries(|this| {
                    let src = this.loaded(outer);
                    this.store(own, src);
                });
            }
        }
        self.function_statements(scope, statements)?;
        self.leave_scope(entered);
        Ok(())
    }

    fn function_statements(&mut self, scope: Scope, statements: List) -> Fallible {
        self.hoist_functions(statements)?;
        if self.record.is_generator {
            emit!(self, StartGenerator { live: self.code.live() });
        }
        self.with_resources(scope, |this| {
            this.tree[statements].iter().try_for_each(|&statement| {
                this.note_super_call(statement);
                this.statement(statement)
            })
        })?;
        self.code.at(self.record.span.end.saturating_sub(1));
        self.return_value(None);
        Ok(())
    }

    /// After a `super(…)` that is a statement of the constructor itself, `this` needs no check.
    fn note_super_call(&mut self, statement: Id) {
        if let Kind::Expression(value) = self.tree[statement].kind
            && let Kind::Call { callee, .. } = self.tree[value].kind
            && matches!(self.tree[callee].kind, Kind::Super)
            && let Some(&index) = self.scopes.innermost.get(&Name::THIS)
        {
            self.scopes.locals[index].binding.ready =
                Span { start: self.tree[value].span.end, end: u32::MAX };
        }
    }
}
