//! Unary and binary operators.

use super::Compiler;
use super::assembler::Label;
use super::constants::Constant;
use super::expressions::NOTHING;
use crate::bytecode::{ErrorKind, Reg};
use crate::lexer::token::T;
use crate::limits::Fallible;
use crate::tree::{Id, Kind, Span};

impl Compiler<'_, '_> {
    pub(super) fn unary(&mut self, operator: T, operand: Id, position: u32, dst: Reg) -> Fallible {
        match operator {
            T::Delete => return self.delete(operand, position, dst),
            T::Void => {
                self.effect(operand)?;
                emit!(self, LoadUndefined { dst });
            }
            T::Typeof => emit!(self, TypeOf { dst, src: self.typeof_operand(operand, Some(dst))? }),
            T::Not => emit!(self, Not { dst, src: self.operand_for(operand, dst)? }),
            T::Minus => emit!(self @ position, Negate { dst, src: self.operand_for(operand, dst)? }),
            T::Tilde => emit!(self @ position, BitNot { dst, src: self.operand_for(operand, dst)? }),
            _ => emit!(self @ position, ToNumber { dst, src: self.operand_for(operand, dst)? }),
        }
        Ok(())
    }

    pub(super) fn typeof_operand(&mut self, id: Id, spare: Option<Reg>) -> Fallible<Reg> {
        match self.tree[id].kind {
            Kind::Identifier(name) if self.lookup(name).is_none() => {
                let dst = self.code.temporary();
                let variable = self.resolve(name, self.tree[id].position, None);
                self.read_variable(variable, dst, true);
                Ok(dst)
            }
            _ => self.operand_before(id, NOTHING, spare),
        }
    }

    fn delete(&mut self, operand: Id, position: u32, dst: Reg) -> Fallible {
        let (node, strict) = (&self.tree[operand], self.is_strict());
        match node.kind {
            Kind::Chain(inner) => {
                self.chain(
                    |this| this.delete(inner, position, dst),
                    |this| emit!(this, LoadBool { dst, value: true }),
                )?;
            }
            Kind::Member { object } | Kind::Index { object, .. }
                if matches!(self.tree[object].kind, Kind::Super) =>
            {
                self.reference(operand, NOTHING, None)?;
                self.code.at(position);
                self.throw(ErrorKind::Reference, "Unsupported reference to 'super'");
            }
            Kind::Member { object } => {
                let (object, key) = (self.object_operand(object, NOTHING, Some(dst))?, self.code.temporary());
                let name = self.intern(Span { start: node.position, end: node.span.end });
                self.load_constant(Constant::String(name), key);
                emit!(self @ position, Delete { dst, object, key, strict });
            }
            Kind::Index { object, key } => {
                let object = self.object_operand(object, self.tree[key].span, Some(dst))?;
                emit!(self @ position, Delete { dst, object, key: self.operand(key)?, strict });
            }
            Kind::Identifier(name) => {
                let (variable, key) = (self.resolve(name, position, None), self.code.temporary());
                self.by_holder(
                    variable.holder,
                    |this, object| {
                        this.load_constant(Constant::String(name), key);
                        emit!(this, Delete { dst, object, key, strict });
                    },
                    |this| match variable.binding {
                        Some(_) => emit!(this, LoadBool { dst, value: false }),
                        None => emit!(this, DeleteGlobal { dst, name: this.code.name(name) }),
                    },
                );
            }
            _ => {
                self.effect(operand)?;
                emit!(self, LoadBool { dst, value: true });
            }
        }
        Ok(())
    }

    /// Jumps if `src`, as the left operand of `&&`, `||` or `??`, is the result.
    pub(super) fn short_circuit(&mut self, operator: T, src: Reg, target: Label) {
        match operator {
            T::And => jump!(self, JumpIfFalse { src } => target),
            T::Or => jump!(self, JumpIfTrue { src } => target),
            _ => jump!(self, JumpNullish { src, when: false } => target),
        }
    }

    /// The operands of a run of one logical operator, which all leave by the same label.
    fn logical(&mut self, id: Id, operator: T, dst: Reg) -> Fallible {
        let (mut first, mut others) = (id, Vec::new());
        while let Kind::Binary { operator: inner, left, right } = self.tree[first].kind
            && inner == operator
        {
            others.push(right);
            first = left;
        }
        let end = self.code.label();
        if let (&[right], Some((_, register))) = (&others[..], self.readable_register(first))
            && register == dst
        {
            self.short_circuit(operator, dst, end);
            self.count_operand(first, right);
            self.value(right, dst)?;
            self.code.bind(end);
            return Ok(());
        }
        let result = self.code.scratch(dst);
        self.value(first, result)?;
        let mut previous = first;
        for &next in others.iter().rev() {
            self.short_circuit(operator, result, end);
            self.count_operand(std::mem::replace(&mut previous, next), next);
            self.value(next, result)?;
        }
        self.code.bind(end);
        self.transfer(dst, result);
        Ok(())
    }

    pub(super) fn binary(&mut self, id: Id, dst: Reg) -> Fallible {
        let node = &self.tree[id];
        let Kind::Binary { operator, left, right } = node.kind else { return Ok(()) };
        if matches!(operator, T::And | T::Or | T::Coalesce) {
            return self.logical(id, operator, dst);
        }
        if let Kind::PrivateName(name) = self.tree[left].kind {
            let object = self.operand_for(right, dst)?;
            self.code.at(node.position);
            self.has_private(object, name, dst);
            return Ok(());
        }
        if self.type_test(operator, left, right).is_some() {
            let (is_false, end) = (self.code.label(), self.code.label());
            self.branch(id, false, is_false)?;
            emit!(self, LoadBool { dst, value: true });
            jump!(self, Goto {} => end);
            self.code.bind(is_false);
            emit!(self, LoadBool { dst, value: false });
            self.code.bind(end);
            return Ok(());
        }
        let commutes =
            matches!(operator, T::Star | T::BitAnd | T::BitOr) && self.int_constant(left).is_some();
        let (left, right) = if commutes { (right, left) } else { (left, right) };
        let left = self.operand_before(left, self.tree[right].span, Some(dst))?;
        self.operate(operator, left, right, node.position, dst)
    }

    /// Evaluates `right`, and applies an operator that does not short-circuit.
    pub(super) fn operate(&mut self, operator: T, left: Reg, right: Id, position: u32, dst: Reg) -> Fallible {
        macro_rules! by_operator {
            ($right:ident: $($token:ident $name:ident)*; else $otherwise:expr) => {
                match operator {
                    $(T::$token => return Ok(emit!(self @ position, $name { dst, left, right: $right })),)*
                    _ => $otherwise,
                }
            };
        }
        if let Some(int) = self.int_constant(right) {
            by_operator!(int: Plus AddInt Minus SubInt Star MulInt Slash DivInt Percent RemInt BitAnd BitAndInt
                BitOr BitOrInt Shl ShlInt Shr ShrInt UShr UshrInt; else ());
        }
        let right = self.operand_before(right, NOTHING, Some(dst).filter(|&dst| dst != left))?;
        let when = matches!(operator, T::Eq | T::StrictEq);
        by_operator!(right: Plus Add Minus Sub Star Mul Slash Div Percent Rem Power Pow BitAnd BitAnd BitOr BitOr
            BitXor BitXor Shl Shl Shr Shr UShr Ushr Lt Less Le LessEqual Gt Greater Ge GreaterEqual; else ());
        match operator {
            T::Eq | T::Ne => emit!(self @ position, Equal { dst, left, right, when }),
            T::StrictEq | T::StrictNe => emit!(self, StrictEqual { dst, left, right, when }),
            T::In => emit!(self @ position, In { dst, key: left, object: right }),
            _ => emit!(self @ position, InstanceOf { dst, left, right, cache: self.code.cache() }),
        }
        Ok(())
    }
}
