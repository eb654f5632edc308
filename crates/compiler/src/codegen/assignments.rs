//! `=`, compound assignment, `++` and `--`. Each takes the register for its value, if that is wanted.

use super::Compiler;
use super::closures::Naming;
use super::expressions::NOTHING;
use super::patterns::{Mode, Origin};
use super::references::Reference;
use crate::bytecode::Reg;
use crate::lexer::token::T;
use crate::limits::Fallible;
use crate::tree::{Id, Kind, Span};

impl Compiler<'_, '_> {
    /// Compiles `value` into `dst`. An anonymous function is named after `target`.
    pub(super) fn value_for(&mut self, target: Id, value: Id, dst: Reg) -> Fallible {
        let node = &self.tree[target];
        match (node.kind, self.tree[value].kind) {
            (Kind::Identifier(name), _) if !node.is_parenthesized && self.is_anonymous(value) => {
                self.named_value(value, Naming::Name(name), dst)
            }
            (_, Kind::Call { .. } | Kind::New { .. }) => self.value(value, dst),
            _ => {
                self.assignees.push(target);
                self.value(value, dst)?;
                self.assignees.pop();
                Ok(())
            }
        }
    }

    /// As `value_for`, but a variable stays where it is.
    pub(super) fn operand_for_target(&mut self, target: Id, value: Id, spare: Option<Reg>) -> Fallible<Reg> {
        if let Some((_, register)) = self.readable_register(value) {
            return Ok(register);
        }
        let dst = self.spare_or_new(spare);
        self.value_for(target, value, dst)?;
        Ok(dst)
    }

    fn spare_or_new(&mut self, spare: Option<Reg>) -> Reg {
        spare.filter(|&spare| self.code.is_temporary(spare)).unwrap_or_else(|| self.code.temporary())
    }

    pub(super) fn assignment(&mut self, id: Id, dst: Option<Reg>) -> Fallible {
        let node = &self.tree[id];
        let Kind::Assign { operator, target, value } = node.kind else { return Ok(()) };
        let later = self.tree[value].span;
        let result = match (operator.without_assignment(), self.writable_register(target)) {
            (T::Assign, _) if self.is_pattern(target) => {
                let src = self.spare_or_new(dst);
                self.value(value, src)?;
                self.destructure(target, src, Origin::Expression(value), Mode::Assign)?;
                src
            }
            (T::Assign, Some((_, register))) => {
                self.value_for(target, value, register)?;
                register
            }
            (T::Assign, None) => {
                let reference = self.reference(target, later, None)?;
                let src = self.operand_for_target(target, value, dst)?;
                self.put(reference, node.position, src);
                src
            }
            (operator @ (T::And | T::Or | T::Coalesce), _) => {
                let reference = self.reference_to_update(target, later)?;
                let (result, end) = (self.spare_or_new(dst), self.code.label());
                self.get(reference, node.span.start, result);
                self.short_circuit(operator, result, end);
                self.value_for(target, value, result)?;
                self.put(reference, node.position, result);
                self.code.bind(end);
                result
            }
            (operator, Some((_, register))) => {
                let left = self.operand_before(target, later, None)?;
                self.operate(operator, left, value, node.position, register)?;
                register
            }
            (operator, None) => {
                let reference = self.reference_to_update(target, later)?;
                let result = self.spare_or_new(dst);
                self.get(reference, node.span.start, result);
                self.operate(operator, result, value, node.position, result)?;
                self.put(reference, node.position, result);
                result
            }
        };
        if let Some(dst) = dst {
            self.transfer(dst, result);
        }
        Ok(())
    }

    /// A reference that is read and then written. Its key is converted only once.
    fn reference_to_update(&mut self, target: Id, later: Span) -> Fallible<Reference> {
        let mut reference = self.reference(target, later, None)?;
        if let Kind::Index { key, .. } = self.tree[target].kind
            && !self.is_primitive(key)
        {
            self.code.at(self.tree[target].span.start);
            match &mut reference {
                Reference::Element { object, key } => {
                    let dst = self.code.scratch(*key);
                    emit!(self, ToElementKey { dst, object: *object, key: *key });
                    *key = dst;
                }
                Reference::SuperElement { key, .. } => emit!(self, ToKey { dst: *key, src: *key }),
                _ => {}
            }
        }
        Ok(reference)
    }

    /// Whether the value of `id` is surely not an object.
    pub(super) fn is_primitive(&self, id: Id) -> bool {
        match self.tree[id].kind {
            Kind::Binary { operator, .. } => operator.precedence() > T::And.precedence(),
            Kind::Number
            | Kind::String
            | Kind::BigInt
            | Kind::Template(_)
            | Kind::Unary { .. }
            | Kind::Update { .. } => true,
            _ => false,
        }
    }

    pub(super) fn update(&mut self, id: Id, dst: Option<Reg>) -> Fallible {
        let node = &self.tree[id];
        let Kind::Update { operator, is_prefix, target } = node.kind else { return Ok(()) };
        let (reference, variable) = match self.writable_register(target) {
            Some((_, register)) => (None, register),
            None => {
                let reference = self.reference_to_update(target, NOTHING)?;
                let variable = self.spare_or_new(dst.filter(|_| is_prefix));
                self.get(reference, node.span.start, variable);
                (Some(reference), variable)
            }
        };
        let result = match dst {
            Some(dst) if !is_prefix && reference.is_none() && dst != variable => dst,
            Some(dst) if !is_prefix => self.code.scratch(dst),
            _ => variable,
        };
        self.code.at(node.position);
        match (operator, result == variable) {
            (T::Increment, true) => emit!(self, Increment { dst: variable, src: variable }),
            (T::Increment, false) => emit!(self, PostIncrement { dst: result, variable }),
            (_, true) => emit!(self, Decrement { dst: variable, src: variable }),
            (_, false) => emit!(self, PostDecrement { dst: result, variable }),
        }
        if let Some(reference) = reference {
            self.put(reference, node.position, variable);
        }
        if let Some(dst) = dst {
            self.transfer(dst, result);
        }
        Ok(())
    }
}
