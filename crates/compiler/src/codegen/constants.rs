//! Values that are known when compiling.

use super::Compiler;
use crate::bytecode::Reg;
use crate::lexer::{token::T, values};
use crate::names::Name;
use crate::tree::{Id, Kind};

/// How far into an expression folding looks. Without a bound, a long chain would take quadratic time.
const FOLDING_DEPTH: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Constant {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    String(Name),
}

impl Constant {
    pub(super) fn is_truthy(self) -> bool {
        match self {
            Self::Undefined | Self::Null => false,
            Self::Bool(value) => value,
            Self::Number(value) => value != 0.0 && !value.is_nan(),
            Self::String(name) => name != Name::EMPTY,
        }
    }

    pub(super) fn as_int(self) -> Option<i32> {
        let Self::Number(value) = self else { return None };
        Some(value as i32).filter(|&int| f64::from(int).to_bits() == value.to_bits())
    }
}

fn fold(operator: T, left: Constant, right: Constant) -> Option<f64> {
    let (Constant::Number(a), Constant::Number(b)) = (left, right) else { return None };
    let bits = |operation: fn(i32, i32) -> i32| Some(f64::from(operation(left.as_int()?, right.as_int()?)));
    let result = match operator {
        T::Plus => Some(a + b),
        T::Minus => Some(a - b),
        T::Star => Some(a * b),
        T::Slash => Some(a / b),
        T::BitOr => bits(|a, b| a | b),
        T::BitAnd => bits(|a, b| a & b),
        T::BitXor => bits(|a, b| a ^ b),
        T::Shl => bits(|a, b| a.wrapping_shl(b as u32)),
        T::Shr => bits(|a, b| a.wrapping_shr(b as u32)),
        _ => None,
    };
    // The bits of a NaN matter to the engine.
    result.filter(|value| !value.is_nan())
}

impl Compiler<'_, '_> {
    pub(super) fn constant(&mut self, id: Id) -> Option<Constant> {
        self.constant_within(id, FOLDING_DEPTH)
    }

    pub(super) fn int_constant(&mut self, id: Id) -> Option<i32> {
        self.constant(id)?.as_int()
    }

    fn constant_within(&mut self, id: Id, depth: u32) -> Option<Constant> {
        let (node, depth) = (&self.tree[id], depth.checked_sub(1)?);
        Some(match node.kind {
            Kind::Null => Constant::Null,
            Kind::Bool(value) => Constant::Bool(value),
            Kind::Number => Constant::Number(values::number(node.span.of(self.text))),
            Kind::String => Constant::String(self.intern(node.span.inside())),
            Kind::Template(parts) if parts.len == 1 => Constant::String(self.intern(node.span.inside())),
            Kind::Identifier(name @ Name::UNDEFINED)
                if self.lookup(name).is_none() && !self.is_dynamic(name) =>
            {
                Constant::Undefined
            }
            Kind::Unary { operator, operand } => match (operator, self.constant_within(operand, depth)?) {
                (T::Void, _) => Constant::Undefined,
                (T::Not, value) => Constant::Bool(!value.is_truthy()),
                (T::Minus, Constant::Number(value)) => Constant::Number(-value),
                (T::Plus, value @ Constant::Number(_)) => value,
                (T::Tilde, value) => Constant::Number(f64::from(!value.as_int()?)),
                _ => return None,
            },
            Kind::Binary { operator, left, right } if operator.precedence() > T::And.precedence() => {
                let left = self.constant_within(left, depth)?;
                Constant::Number(fold(operator, left, self.constant_within(right, depth)?)?)
            }
            _ => return None,
        })
    }

    pub(super) fn load_constant(&mut self, constant: Constant, dst: Reg) {
        match (constant, constant.as_int()) {
            (_, Some(value)) => emit!(self, LoadInt { dst, value }),
            (Constant::Undefined, _) => emit!(self, LoadUndefined { dst }),
            (Constant::Null, _) => emit!(self, LoadNull { dst }),
            (Constant::Bool(value), _) => emit!(self, LoadBool { dst, value }),
            (Constant::Number(value), _) => emit!(self, LoadNumber { dst, value }),
            (Constant::String(name), _) => emit!(self, LoadString { dst, string: self.code.name(name) }),
        }
    }

    /// The name of a key or of what is between brackets, if it is written out and is surely not an array index.
    pub(super) fn field_name(&mut self, key: Id) -> Option<Name> {
        let node = &self.tree[key];
        match node.kind {
            Kind::Word => Some(self.intern(node.span)),
            Kind::String => {
                let name = self.intern(node.span.inside());
                let text = self.names.text(name);
                (text.is_empty() || text.iter().any(|unit| !(0x30..=0x39).contains(&unit))).then_some(name)
            }
            _ => None,
        }
    }
}
