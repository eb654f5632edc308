//! Statements.

use super::Compiler;
use super::closures::Naming;
use super::control::Purpose;
use super::scopes::Location;
use crate::bytecode::{NamePrefix, Reg};
use crate::limits::{Fallible, Recursive};
use crate::names::Name;
use crate::tree::{Id, Kind, List, Scope, VariableKind};

impl Compiler<'_, '_> {
    /// The statements of a scope that has just been entered.
    pub(super) fn block_body(&mut self, body: List) -> Fallible {
        self.hoist_functions(body)?;
        self.statements(body)
    }

    pub(super) fn statements(&mut self, body: List) -> Fallible {
        self.tree[body].iter().try_for_each(|&statement| self.statement(statement))
    }

    /// Makes the functions that `body` declares.
    pub(super) fn hoist_functions(&mut self, body: List) -> Fallible {
        self.note_list(body);
        for &(mut statement) in &self.tree[body] {
            while let Kind::Labeled { body, .. } = self.tree[statement].kind {
                statement = body;
            }
            if let Kind::FunctionDeclaration { name, function, .. } = self.tree[statement].kind {
                self.guard.step()?;
                self.with_temporaries(|this| this.hoist_function(name, function))?;
            }
        }
        Ok(())
    }

    fn hoist_function(&mut self, name: Name, id: Id) -> Fallible {
        let binding = self.scopes.innermost.get(&name).map(|&index| self.scopes.locals[index].binding);
        let location = binding.map(|binding| binding.location);
        if location == Some(Location::Unused) && !self.is_counting() {
            return Ok(());
        }
        let function = self.child(id, Naming::Name(name), NamePrefix::None)?;
        let dst = match location {
            Some(Location::Unused) => return Ok(()),
            Some(Location::Register(register)) => register,
            Some(Location::Slot { level: 0, index }) => {
                self.top_level.hoisted.push((index, function));
                return Ok(());
            }
            _ => self.code.temporary(),
        };
        emit!(self, NewFunction { dst, function });
        match binding {
            Some(binding) => self.store(binding, dst),
            None => self.set_outer_function(name, dst, false),
        }
        Ok(())
    }

    /// Annex B: the declaration of a function in a block also assigns to the `var` of its name.
    fn copy_block_function(&mut self, name: Name) {
        let Some(&index) = self.scopes.innermost.get(&name) else { return };
        let src = self.loaded(self.scopes.locals[index].binding);
        let shadowed = std::iter::successors(Some(index), |&index| self.scopes.locals[index].shadowed);
        let mut bindings = shadowed.map(|index| self.scopes.locals[index].binding);
        match bindings.find(|binding| binding.kind.is_var() || binding.kind == VariableKind::Arguments) {
            Some(binding) => self.store(binding, src),
            None => self.set_outer_function(name, src, true),
        }
    }

    pub(super) fn reset_completion(&mut self) {
        if let Some(dst) = self.completion {
            emit!(self, LoadUndefined { dst });
        }
    }

    pub(super) fn statement(&mut self, id: Id) -> Fallible {
        if !self.code.is_reachable() {
            return Ok(());
        }
        self.code.check_size()?;
        self.scopes.is_in_body = true;
        if self.is_counting() {
            return self.nested(|this| this.with_temporaries(|this| this.counted_statement(id)));
        }
        self.nested(|this| this.with_temporaries(|this| this.statement_here(id)))
    }

    pub(super) fn statement_here(&mut self, id: Id) -> Fallible {
        let node = &self.tree[id];
        match node.kind {
            Kind::Empty | Kind::FunctionDeclaration { is_hoisted: false, .. } => return Ok(()),
            Kind::FunctionDeclaration { name, .. } => {
                self.copy_block_function(name);
                return Ok(());
            }
            Kind::Block { scope, body } => return self.in_scope(scope, |this| this.block_body(body)),
            Kind::Labeled { label, body } => {
                return self.with_target(Purpose::Labeled(label), |this, _| this.statement(body));
            }
            Kind::Declaration { kind, declarators } => {
                return self.tree[declarators]
                    .iter()
                    .try_for_each(|&id| self.with_temporaries(|this| this.declarator(id, kind)));
            }
            Kind::Expression(_) | Kind::Break(_) | Kind::Continue(_) | Kind::Throw(_) | Kind::Debugger => {}
            _ => self.reset_completion(),
        }
        let has_position = match node.kind {
            Kind::Loop { .. } | Kind::For { .. } | Kind::ForEach { .. } | Kind::Try { .. } => false,
            // A debugger does not stop at a directive.
            Kind::Expression(value) => !matches!(self.tree[value].kind, Kind::String),
            _ => true,
        };
        if has_position {
            self.code.start_statement(node.position);
        }
        match node.kind {
            Kind::Expression(value) => match self.completion {
                Some(dst) => self.value(value, dst)?,
                None => self.effect(value)?,
            },
            Kind::Debugger => emit!(self, Debugger {}),
            Kind::If { .. } => self.if_statement(id)?,
            Kind::DoWhile { body, test } => self.do_while(body, test)?,
            Kind::Loop { .. } => self.plain_loop(id, false)?,
            Kind::For { scope, first, rest } => self.for_loop(scope, first, rest)?,
            Kind::ForEach { .. } => self.each_loop(id)?,
            Kind::Switch { subject, scope, cases } => self.switch(subject, scope, cases)?,
            Kind::Break(_) | Kind::Continue(_) => self.break_or_continue(node.kind),
            Kind::Return(None) => self.return_value(None),
            Kind::Return(Some(value)) => self.return_expression(value)?,
            Kind::Throw(value) => emit!(self @ node.position, Throw { src: self.operand(value)? }),
            Kind::Try { block, handler, finalizer } => self.try_statement(block, handler, finalizer)?,
            Kind::With { object, scope, body } => self.with_statement(object, scope, body)?,
            kind => unreachable!("the parser gives no {kind:?} as a statement"),
        }
        Ok(())
    }

    fn return_expression(&mut self, value: Id) -> Fallible {
        if let Kind::Conditional { test, then, otherwise } = self.tree[value].kind {
            let arm = |this: &mut Self, arm| {
                this.nested(|this| this.with_temporaries(|this| this.return_expression(arm)))
            };
            return self.choose(test, [then, otherwise], arm);
        }
        let mut src = self.operand(value)?;
        if self.record.is_async && self.record.is_generator {
            let dst = self.code.scratch(src);
            emit!(self, Await { dst, src, live: self.code.live() });
            src = dst;
        }
        self.code.at(self.tree[value].span.end);
        self.return_value(Some(src));
        Ok(())
    }

    /// A chain of `else if` is compiled by a loop, and all of its branches jump straight to its end.
    fn if_statement(&mut self, id: Id) -> Fallible {
        let (end, mut next) = (self.code.label(), Some(id));
        while let Some(current) = next {
            let Kind::If { test, then, otherwise } = self.tree[current].kind else {
                self.statement(current)?;
                break;
            };
            if current != id {
                self.code.start_statement(self.tree[current].position);
            }
            next = otherwise;
            if let Some(target) = self.plain_jump(then).filter(|_| !self.is_counting()) {
                self.branch(test, true, target)?;
                continue;
            }
            let skipped = self.code.label();
            self.branch(test, false, skipped)?;
            self.count_body(then);
            self.statement(then)?;
            if otherwise.is_some() {
                jump!(self, Goto {} => end);
            }
            self.code.bind(skipped);
            self.count_else(current);
        }
        self.code.bind(end);
        Ok(())
    }

    fn with_statement(&mut self, object: Id, scope: Scope, body: Id) -> Fallible {
        let dst: Reg = self.code.temporary();
        emit!(self, ToObject { dst, src: self.operand_for(object, dst)? });
        self.scopes.homes.insert(Name::WITH, dst);
        self.in_scope(scope, |this| this.statement(body))
    }
}
