//! The ways to compile an expression: into a register, as an operand, or for its effects.

use super::Compiler;
use super::closures::Naming;
use crate::bytecode::Reg;
use crate::lexer::token::T;
use crate::limits::{Fallible, Recursive};
use crate::names::Name;
use crate::tree::{Id, Kind, Span};

/// The code after an operand, when there is none.
pub(super) const NOTHING: Span = Span { start: u32::MAX, end: u32::MAX };

impl Compiler<'_, '_> {
    /// Puts the value in `dst`. If that is a variable, only the last instruction on each path writes it.
    pub(super) fn value(&mut self, id: Id, dst: Reg) -> Fallible {
        self.code.check_size()?;
        self.nested(|this| this.with_temporaries(|this| this.value_here(id, dst)))
    }

    /// Puts the value in a new temporary.
    pub(super) fn push_value(&mut self, id: Id) -> Fallible<Reg> {
        let dst = self.code.temporary();
        self.value(id, dst)?;
        Ok(dst)
    }

    /// A register with the value, for an instruction that comes next.
    pub(super) fn operand(&mut self, id: Id) -> Fallible<Reg> {
        self.operand_before(id, NOTHING, None)
    }

    /// As `operand`. It uses `dst` if that is a temporary.
    pub(super) fn operand_for(&mut self, id: Id, dst: Reg) -> Fallible<Reg> {
        self.operand_before(id, NOTHING, Some(dst))
    }

    /// A register that still has the value after the code in `later` has run.
    pub(super) fn operand_before(&mut self, id: Id, later: Span, spare: Option<Reg>) -> Fallible<Reg> {
        let (found, assigns) = match self.tree[id].kind {
            Kind::Assign { target, .. } | Kind::Update { target, is_prefix: true, .. } => {
                (self.writable_register(target), true)
            }
            _ => (self.readable_register(id), false),
        };
        if let Some((name, register)) = found
            && (later == NOTHING || !self.tree.may_assign(name, later))
        {
            if assigns {
                self.effect(id)?;
            }
            return Ok(register);
        }
        let dst = match spare {
            Some(spare) => self.code.scratch(spare),
            None => self.code.temporary(),
        };
        self.value(id, dst)?;
        Ok(dst)
    }

    pub(super) fn effect(&mut self, id: Id) -> Fallible {
        self.nested(|this| this.with_temporaries(|this| this.effect_here(id)))
    }

    fn effect_here(&mut self, id: Id) -> Fallible {
        match self.tree[id].kind {
            Kind::Assign { .. } => self.assignment(id, None),
            Kind::Update { .. } => self.update(id, None),
            Kind::Sequence(items) => self.tree[items].iter().try_for_each(|&item| self.effect(item)),
            Kind::Unary { operator: T::Void | T::Not, operand } => self.effect(operand),
            Kind::Binary { operator: operator @ (T::And | T::Or), left, right } => {
                let end = self.code.label();
                self.branch(left, operator == T::Or, end)?;
                self.count_operand(left, right);
                self.effect(right)?;
                self.code.bind(end);
                Ok(())
            }
            Kind::Conditional { test, then, otherwise } => self.choose(test, [then, otherwise], Self::effect),
            Kind::Number | Kind::String | Kind::Null | Kind::Bool(_) => Ok(()),
            _ => self.operand(id).map(drop),
        }
    }

    /// Compiles one of two expressions, as `test` decides.
    pub(super) fn choose(
        &mut self,
        test: Id,
        arms: [Id; 2],
        arm: impl Fn(&mut Self, Id) -> Fallible,
    ) -> Fallible {
        let (otherwise, end) = (self.code.label(), self.code.label());
        self.branch(test, false, otherwise)?;
        self.count_operand(test, arms[0]);
        arm(self, arms[0])?;
        jump!(self, Goto {} => end);
        self.code.bind(otherwise);
        self.count_operand(arms[0], arms[1]);
        arm(self, arms[1])?;
        self.code.bind(end);
        Ok(())
    }

    fn value_here(&mut self, id: Id, dst: Reg) -> Fallible {
        if let Some(constant) = self.constant(id) {
            self.load_constant(constant, dst);
            return Ok(());
        }
        let node = &self.tree[id];
        match node.kind {
            Kind::Identifier(name) => {
                let variable = self.resolve(name, node.position, None);
                self.read_variable(variable, dst, false);
            }
            Kind::This => self.load_this(node.position, dst),
            Kind::NewTarget => self.load_hidden(Name::NEW_TARGET, dst),
            Kind::ImportMeta => emit!(self, ImportMeta { dst }),
            Kind::BigInt | Kind::RegExp { .. } => self.pooled_literal(id, dst),
            Kind::Template(parts) => return self.template(parts, dst),
            Kind::Array(items) => return self.array(&self.tree[items], dst),
            Kind::Object(properties) => return self.object(properties, dst),
            Kind::Function(_) | Kind::Class(_) => return self.named_value(id, Naming::None, dst),
            Kind::Member { .. } | Kind::Index { .. } | Kind::Private { .. } => return self.property(id, dst),
            Kind::Call { .. } | Kind::Tagged { .. } => {
                let base = self.code.top(dst);
                return self.call(id, base, dst);
            }
            Kind::New { .. } => return self.construct(id, dst),
            Kind::Import { specifier, options, .. } => {
                return self.dynamic_import(id, specifier, options, dst);
            }
            Kind::Optional(inner) => {
                let src = self.operand_for(inner, dst)?;
                self.leave_chain_if_nullish(id, src);
                self.transfer(dst, src);
            }
            Kind::Chain(inner) => {
                return self.chain(|this| this.value(inner, dst), |this| emit!(this, LoadUndefined { dst }));
            }
            Kind::Unary { operator, operand } => return self.unary(operator, operand, node.position, dst),
            Kind::Update { .. } => return self.update(id, Some(dst)),
            Kind::Binary { .. } => return self.binary(id, dst),
            Kind::Assign { .. } => return self.assignment(id, Some(dst)),
            Kind::Conditional { test, then, otherwise } => {
                return self.choose(test, [then, otherwise], |this, arm| this.value(arm, dst));
            }
            Kind::Sequence(items) => {
                if let Some((&last, others)) = self.tree[items].split_last() {
                    others.iter().try_for_each(|&item| self.effect(item))?;
                    return self.value(last, dst);
                }
            }
            Kind::Await(_) | Kind::Yield(_) | Kind::YieldAll(_) => return self.suspend(id, dst),
            Kind::Elision => emit!(self, LoadHole { dst }),
            kind => unreachable!("the parser gives no {kind:?} as a value"),
        }
        Ok(())
    }

    fn dynamic_import(&mut self, id: Id, specifier: Id, options: Option<Id>, dst: Reg) -> Fallible {
        let specifier = self.push_value(specifier)?;
        let given = options;
        let options = self.code.temporary();
        match given {
            Some(given) => self.value(given, options)?,
            None => emit!(self, LoadUndefined { dst: options }),
        }
        if matches!(self.tree[id].kind, Kind::Import { is_source: true, .. }) {
            emit!(self @ self.tree[id].position, ImportSource { dst, specifier, options });
        } else {
            emit!(self @ self.tree[id].position, Import { dst, specifier, options });
        }
        Ok(())
    }

    /// Compiles an optional chain, and what happens if a `?.` in it finds nothing.
    pub(super) fn chain(
        &mut self,
        links: impl FnOnce(&mut Self) -> Fallible,
        skipped: impl FnOnce(&mut Self),
    ) -> Fallible {
        let (exit, end) = (self.code.label(), self.code.label());
        let outer = self.chain_exit.replace(exit);
        links(self)?;
        self.chain_exit = outer;
        jump!(self, Goto {} => end);
        self.code.bind(exit);
        skipped(self);
        self.code.bind(end);
        Ok(())
    }

    pub(super) fn leave_chain_if_nullish(&mut self, optional: Id, src: Reg) {
        if let Some(exit) = self.chain_exit {
            jump!(self, JumpNullish { src, when: true } => exit);
            self.count_link(optional);
        }
    }

    /// As `operand_before`, for the object of a property, which may be followed by `?.`.
    pub(super) fn object_operand(&mut self, id: Id, later: Span, spare: Option<Reg>) -> Fallible<Reg> {
        let Kind::Optional(inner) = self.tree[id].kind else { return self.operand_before(id, later, spare) };
        let object = self.operand_before(inner, later, spare)?;
        self.leave_chain_if_nullish(id, object);
        Ok(object)
    }
}
