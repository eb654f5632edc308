//! Compiles a condition into jumps, without making its value.

use boa_ast::{
    Expression,
    expression::operator::{
        Binary,
        binary::{BinaryOp, LogicalOp, RelationalOp},
        unary::UnaryOp,
    },
};

use super::{ByteCompiler, HoistedOperand, Label};
use crate::vm::opcode::{Address, BytecodeEmitter, RegisterOperand};

type Comparison = fn(&mut BytecodeEmitter, Address, RegisterOperand, RegisterOperand);

/// The instruction that jumps when `operator` gives `outcome`. With `NaN`, `!(a < b)` is not `a >= b`.
fn jump_for(operator: RelationalOp, outcome: bool) -> Option<Comparison> {
    Some(match (operator, outcome) {
        (RelationalOp::StrictEqual, true) | (RelationalOp::StrictNotEqual, false) => {
            BytecodeEmitter::emit_case
        }
        (RelationalOp::StrictEqual | RelationalOp::StrictNotEqual, _) => {
            BytecodeEmitter::emit_jump_if_not_identical
        }
        (RelationalOp::LessThan, false) => BytecodeEmitter::emit_jump_if_not_less_than,
        (RelationalOp::LessThanOrEqual, false) => BytecodeEmitter::emit_jump_if_not_less_than_or_equal,
        (RelationalOp::GreaterThan, false) => BytecodeEmitter::emit_jump_if_not_greater_than,
        (RelationalOp::GreaterThanOrEqual, false) => BytecodeEmitter::emit_jump_if_not_greater_than_or_equal,
        _ => return None,
    })
}

impl ByteCompiler<'_> {
    /// The jumps that are taken when `condition` is falsy. `hoisted` has one side of a comparison.
    pub(crate) fn compile_condition_and_branch(
        &mut self,
        condition: &Expression,
        hoisted: Option<&HoistedOperand>,
    ) -> Vec<Label> {
        let mut jumps = Vec::new();
        match condition {
            Expression::Binary(binary) if hoisted.is_some() => {
                jumps.extend(self.compare(binary, false, hoisted))
            }
            _ => self.jump_when(condition, false, &mut jumps),
        }
        jumps
    }

    /// Makes each of `jumps` land here.
    pub(crate) fn land(&mut self, jumps: Vec<Label>) {
        jumps.into_iter().for_each(|jump| self.patch_jump(jump));
    }

    fn jump_when(&mut self, condition: &Expression, outcome: bool, jumps: &mut Vec<Label>) {
        match condition.flatten() {
            Expression::Unary(unary) if unary.op() == UnaryOp::Not => {
                return self.jump_when(unary.target(), !outcome, jumps);
            }
            Expression::Binary(binary) => {
                if let BinaryOp::Logical(operator @ (LogicalOp::And | LogicalOp::Or)) = binary.op() {
                    // The value of the left side that decides the whole.
                    let decisive = operator == LogicalOp::Or;
                    let mut skips = Vec::new();
                    self.jump_when(
                        binary.lhs(),
                        decisive,
                        if decisive == outcome { jumps } else { &mut skips },
                    );
                    self.jump_when(binary.rhs(), outcome, jumps);
                    return self.land(skips);
                }
                if let Some(jump) = self.compare(binary, outcome, None) {
                    return jumps.push(jump);
                }
            }
            _ => {}
        }
        let value = self.operand(condition, []);
        jumps.push(if outcome { self.jump_if_true(&value) } else { self.jump_if_false(&value) });
        self.release(value);
    }

    fn compare(&mut self, binary: &Binary, outcome: bool, hoisted: Option<&HoistedOperand>) -> Option<Label> {
        let BinaryOp::Relational(operator) = binary.op() else { return None };
        let emit = jump_for(operator, outcome)?;
        let kept = |is_rhs| {
            hoisted
                .filter(|side| side.is_rhs == is_rhs)
                .map(|side| super::Register::persistent(side.register.index()))
        };
        let left = kept(false).unwrap_or_else(|| self.operand(binary.lhs(), [binary.rhs()]));
        let right = kept(true).unwrap_or_else(|| self.operand(binary.rhs(), []));
        let index = self.next_opcode_location();
        let mut placed = self.position_guard(binary.rhs());
        emit(&mut placed.bytecode, Self::DUMMY_ADDRESS, left.variable(), right.variable());
        drop(placed);
        self.release(left);
        self.release(right);
        Some(Label { index })
    }

    pub(crate) fn compile_if_else(
        &mut self,
        condition: &Expression,
        consequent: impl FnOnce(&mut ByteCompiler<'_>),
        alternative: impl FnOnce(&mut ByteCompiler<'_>),
    ) {
        let otherwise = self.compile_condition_and_branch(condition, None);
        consequent(self);
        let end = self.jump();
        self.land(otherwise);
        alternative(self);
        self.patch_jump(end);
    }
}
