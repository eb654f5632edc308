//! Expressions that only decide where control goes.

use super::Compiler;
use super::assembler::Label;
use super::constants::Constant;
use crate::bytecode::{Reg, TypeName};
use crate::lexer::token::T;
use crate::limits::{Fallible, Recursive};
use crate::tree::{Id, Kind};

const TYPE_NAMES: [(&str, TypeName); 8] = [
    ("undefined", TypeName::Undefined),
    ("object", TypeName::Object),
    ("boolean", TypeName::Boolean),
    ("number", TypeName::Number),
    ("bigint", TypeName::BigInt),
    ("string", TypeName::String),
    ("symbol", TypeName::Symbol),
    ("function", TypeName::Function),
];

impl Compiler<'_, '_> {
    /// Jumps if the truth of the expression is `when`.
    pub(super) fn branch(&mut self, id: Id, when: bool, target: Label) -> Fallible {
        self.nested(|this| this.with_temporaries(|this| this.branch_here(id, when, target)))
    }

    fn branch_here(&mut self, id: Id, when: bool, target: Label) -> Fallible {
        if let Some(constant) = self.constant(id) {
            if constant.is_truthy() == when {
                jump!(self, Goto {} => target);
            }
            return Ok(());
        }
        let node = &self.tree[id];
        match node.kind {
            Kind::Unary { operator: T::Not, operand } => self.branch(operand, !when, target)?,
            Kind::Binary { operator: operator @ (T::And | T::Or), left, right } => {
                let (decides, end) = (operator == T::Or, self.code.label());
                self.branch(left, decides, if decides == when { target } else { end })?;
                self.count_operand(left, right);
                self.branch(right, when, target)?;
                self.code.bind(end);
            }
            Kind::Binary {
                operator: operator @ (T::Eq | T::Ne | T::StrictEq | T::StrictNe),
                left,
                right,
            } => {
                let when = when == matches!(operator, T::Eq | T::StrictEq);
                self.equality(operator, [left, right], node.position, when, target)?;
            }
            Kind::Binary { operator: operator @ (T::Lt | T::Le | T::Gt | T::Ge), left, right } => {
                self.ordering(operator, [left, right], node.position, when, target)?;
            }
            Kind::Conditional { test, then, otherwise } => {
                self.choose(test, [then, otherwise], |this, arm| this.branch(arm, when, target))?;
            }
            Kind::Sequence(items) => {
                if let Some((&last, others)) = self.tree[items].split_last() {
                    others.iter().try_for_each(|&item| self.effect(item))?;
                    self.branch(last, when, target)?;
                }
            }
            Kind::Chain(inner) => {
                let end = self.code.label();
                let outer = self.chain_exit.replace(if when { end } else { target });
                self.branch(inner, when, target)?;
                self.chain_exit = outer;
                self.code.bind(end);
            }
            _ if when => jump!(self, JumpIfTrue { src: self.operand(id)? } => target),
            _ => jump!(self, JumpIfFalse { src: self.operand(id)? } => target),
        }
        Ok(())
    }

    /// The operand and the type, if this is like `typeof x === "string"`.
    pub(super) fn type_test(&mut self, operator: T, left: Id, right: Id) -> Option<(Id, TypeName)> {
        let (operand, other) = match (self.tree[left].kind, self.tree[right].kind) {
            _ if operator.precedence() != T::Eq.precedence() => return None,
            (Kind::Unary { operator: T::Typeof, operand }, _) => (operand, right),
            (_, Kind::Unary { operator: T::Typeof, operand }) => (operand, left),
            _ => return None,
        };
        let Constant::String(name) = self.constant(other)? else { return None };
        TYPE_NAMES.iter().find(|entry| *self.names.text(name) == entry.0).map(|entry| (operand, entry.1))
    }

    fn equality(
        &mut self,
        operator: T,
        [left, right]: [Id; 2],
        position: u32,
        when: bool,
        target: Label,
    ) -> Fallible {
        if let Some((operand, name)) = self.type_test(operator, left, right) {
            jump!(self, JumpTypeOf { src: self.typeof_operand(operand, None)?, name, when } => target);
            return Ok(());
        }
        let (left, right) = if self.constant(left).is_some() { (right, left) } else { (left, right) };
        let left = self.operand_before(left, self.tree[right].span, None)?;
        if matches!(operator, T::StrictEq | T::StrictNe) {
            return self.branch_if_same(left, right, when, target);
        }
        if let Some(Constant::Null | Constant::Undefined) = self.constant(right) {
            jump!(self, JumpNullish { src: left, when } => target);
        } else {
            let right = self.operand(right)?;
            self.code.at(position);
            jump!(self, JumpEqual { left, right, when } => target);
        }
        Ok(())
    }

    /// Tests `left === right`.
    pub(super) fn branch_if_same(&mut self, left: Reg, right: Id, when: bool, target: Label) -> Fallible {
        let constant = self.constant(right);
        match (constant, constant.and_then(Constant::as_int)) {
            (_, Some(right)) => jump!(self, JumpStrictEqualInt { left, right, when } => target),
            (Some(Constant::Undefined), _) => jump!(self, JumpUndefined { src: left, when } => target),
            (Some(Constant::Null), _) => jump!(self, JumpNull { src: left, when } => target),
            (Some(Constant::Bool(value)), _) => jump!(self, JumpBool { src: left, value, when } => target),
            (Some(Constant::String(name)), _) => {
                jump!(self, JumpStrictEqualString { left, right: self.code.name(name), when } => target);
            }
            _ => jump!(self, JumpStrictEqual { left, right: self.operand(right)?, when } => target),
        }
        Ok(())
    }

    fn ordering(
        &mut self,
        operator: T,
        [left, right]: [Id; 2],
        position: u32,
        when: bool,
        target: Label,
    ) -> Fallible {
        let (operator, left, right) = match (operator, self.int_constant(left)) {
            (_, None) => (operator, left, right),
            (T::Lt, _) => (T::Gt, right, left),
            (T::Le, _) => (T::Ge, right, left),
            (T::Gt, _) => (T::Lt, right, left),
            _ => (T::Le, right, left),
        };
        let left = self.operand_before(left, self.tree[right].span, None)?;
        if let Some(right) = self.int_constant(right) {
            self.code.at(position);
            match operator {
                T::Lt => jump!(self, JumpLessInt { left, right, when } => target),
                T::Le => jump!(self, JumpLessEqualInt { left, right, when } => target),
                T::Gt => jump!(self, JumpGreaterInt { left, right, when } => target),
                _ => jump!(self, JumpGreaterEqualInt { left, right, when } => target),
            }
            return Ok(());
        }
        let right = self.operand(right)?;
        self.code.at(position);
        match operator {
            T::Lt => jump!(self, JumpLess { left, right, when } => target),
            T::Le => jump!(self, JumpLessEqual { left, right, when } => target),
            T::Gt => jump!(self, JumpGreater { left, right, when } => target),
            _ => jump!(self, JumpGreaterEqual { left, right, when } => target),
        }
        Ok(())
    }
}
