//! Calls. The callee, `this` and the arguments go in a row at the top of the registers in use.

use super::Compiler;
use super::expressions::NOTHING;
use super::references::Reference;
use crate::bytecode::{Arguments, Literal, Pair, Reg};
use crate::debug_info::Tag;
use crate::limits::{Fallible, Recursive};
use crate::names::Name;
use crate::tree::{Id, Kind, Span};

/// More arguments than this go in an array.
const MAX_IN_REGISTERS: usize = 512;

impl Compiler<'_, '_> {
    /// Evaluates arguments after the two registers at `base`. Says whether they are in an array.
    fn arguments(&mut self, base: Reg, items: &[Id]) -> Fallible<(Arguments, bool)> {
        let limit = if self.code.is_crowded() { 4 } else { MAX_IN_REGISTERS };
        let is_spread =
            items.len() > limit || items.iter().any(|&item| matches!(self.tree[item].kind, Kind::Spread(_)));
        if is_spread {
            let array = self.code.temporary();
            self.with_temporaries(|this| this.argument_list(items, array))?;
        } else {
            items.iter().try_for_each(|&item| self.push_value(item).map(drop))?;
        }
        Ok((Arguments { base, count: if is_spread { 1 } else { items.len() as u16 } }, is_spread))
    }

    fn argument_list(&mut self, items: &[Id], dst: Reg) -> Fallible {
        let last = items.split_last().map(|(&last, before)| (self.tree[last].kind, before));
        let Some((Kind::Spread(operand), before)) = last else { return self.array(items, dst) };
        if !before.is_empty() {
            self.with_temporaries(|this| this.array(before, dst))?;
        }
        let src = self.operand(operand)?;
        self.code.at(self.tree[operand].position);
        self.code.blame(Tag::Spread, self.tree[operand].span);
        if before.is_empty() {
            emit!(self, SpreadArguments { dst, src });
        } else {
            emit!(self, ArraySpread { array: dst, src });
        }
        Ok(())
    }

    fn blame_callee(&mut self, callee: Id, position: u32) {
        self.code.at(position);
        self.code.blame(Tag::Value, self.tree[callee].span);
    }

    /// Compiles a call or a tagged template, whose row starts at `base`, the highest register in use.
    pub(super) fn call(&mut self, id: Id, base: Reg, dst: Reg) -> Fallible {
        let node = &self.tree[id];
        let (Kind::Call { callee, arguments: items } | Kind::Tagged { tag: callee, parts: items }) =
            node.kind
        else {
            return Ok(());
        };
        if matches!(self.tree[callee].kind, Kind::Super) {
            return self.super_call(&self.tree[items], node.position, base, dst);
        }
        let has_this = self.callee(callee, base)?;
        let (arguments, spread) = match node.kind {
            Kind::Call { .. } => self.arguments(base, &self.tree[items])?,
            _ => (Arguments { base, count: self.template_arguments(items)? }, false),
        };
        let is_eval =
            matches!((node.kind, self.tree[callee].kind), (Kind::Call { .. }, Kind::Identifier(Name::EVAL)));
        if !has_this && (spread || is_eval) {
            emit!(self, LoadUndefined { dst: Pair(base).second() });
        }
        self.blame_callee(callee, node.position);
        if is_eval {
            let place = self.code.literal(Literal::Eval(self.place.clone()));
            emit!(self, CallEval { dst, arguments, place, spread });
        } else if spread {
            emit!(self, CallSpread { dst, arguments });
        } else if has_this {
            emit!(self, CallMethod { dst, arguments });
        } else {
            emit!(self, Call { dst, arguments });
        }
        Ok(())
    }

    /// Puts the function in `base` and takes the next register. Says whether it has put `this` there.
    fn callee(&mut self, id: Id, base: Reg) -> Fallible<bool> {
        let (node, height) = (&self.tree[id], usize::from(base.0) + 1);
        let this = Pair(base).second();
        let has_this = match node.kind {
            Kind::Member { .. } | Kind::Index { .. } | Kind::Private { .. } => {
                self.method(id, base)?;
                true
            }
            Kind::Optional(inner) => {
                let has_this = self.nested(|compiler| compiler.callee(inner, base))?;
                self.leave_chain_if_nullish(id, base);
                has_this
            }
            Kind::Chain(inner) if !matches!(self.tree[inner].kind, Kind::Call { .. }) => {
                self.chain(
                    |compiler| compiler.nested(|compiler| compiler.method(inner, base)),
                    |compiler| {
                        emit!(compiler, Clear { registers: crate::bytecode::Run { first: base, len: 2 } })
                    },
                )?;
                true
            }
            Kind::Identifier(name) if self.is_dynamic(name) => {
                self.code.temporary();
                let variable = self.resolve(name, node.position, Some(this));
                self.read_variable(variable, base, false);
                true
            }
            _ => {
                self.value(id, base)?;
                false
            }
        };
        self.code.free_above(height);
        self.code.temporary();
        Ok(has_this)
    }

    /// Puts a property in `base`, and its object in the next register.
    fn method(&mut self, id: Id, base: Reg) -> Fallible {
        let (node, receiver) = (&self.tree[id], Pair(base).second());
        let reference = match node.kind {
            // The calls of a chain all use the same registers.
            Kind::Member { object: owner } if matches!(self.tree[owner].kind, Kind::Call { .. }) => {
                self.nested(|this| this.with_temporaries(|this| this.call(owner, base, receiver)))?;
                let name = self.intern(Span { start: node.position, end: node.span.end });
                Reference::Field { object: self.code.temporary(), name, owner }
            }
            _ => {
                self.code.temporary();
                self.reference(id, NOTHING, Some(receiver))?
            }
        };
        match reference {
            Reference::Field { object, name, owner } => {
                let (cache, name) = (self.read_cache(owner, name), self.code.name(name));
                emit!(self @ node.position, GetMethod { base: Pair(base), object, name, cache });
            }
            Reference::Element { object, .. }
            | Reference::Private { object, .. }
            | Reference::SuperField { this: object, .. }
            | Reference::SuperElement { this: object, .. } => {
                self.get(reference, node.position, base);
                self.transfer(receiver, object);
            }
            _ => {}
        }
        Ok(())
    }

    /// Calls the function in `base`, the highest register in use, with values that are in registers.
    pub(super) fn call_with(&mut self, base: Reg, this: Reg, argument: Option<Reg>, dst: Reg) {
        self.with_temporaries(|compiler| {
            for src in [this].into_iter().chain(argument) {
                emit!(compiler, Copy { dst: compiler.code.temporary(), src });
            }
            emit!(
                compiler,
                CallMethod { dst, arguments: Arguments { base, count: argument.is_some().into() } }
            );
        });
    }

    pub(super) fn construct(&mut self, id: Id, dst: Reg) -> Fallible {
        let node = &self.tree[id];
        let Kind::New { callee, arguments } = node.kind else { return Ok(()) };
        let base = self.code.top(dst);
        self.value(callee, base)?;
        let new_target = self.code.temporary();
        let (arguments, is_spread) = self.arguments(base, &self.tree[arguments])?;
        if is_spread {
            self.copy(new_target, base);
        }
        self.blame_callee(callee, node.position);
        if is_spread {
            emit!(self, ConstructSpread { dst, arguments });
        } else {
            emit!(self, New { dst, arguments });
        }
        Ok(())
    }

    fn super_call(&mut self, items: &[Id], position: u32, base: Reg, dst: Reg) -> Fallible {
        let new_target = self.code.temporary();
        self.load_hidden(Name::FUNCTION, base);
        emit!(self, GetPrototype { dst: base, object: base });
        self.load_hidden(Name::NEW_TARGET, new_target);
        let (arguments, is_spread) = self.arguments(base, items)?;
        if is_spread {
            emit!(self @ position, ConstructSpread { dst: base, arguments });
        } else {
            emit!(self @ position, Construct { dst: base, arguments });
        }
        if let Some(this) = self.lookup(Name::THIS) {
            emit!(self, CheckThisUnbound { src: self.loaded(this) });
            self.store(this, base);
        }
        self.add_fields(base);
        self.transfer(dst, base);
        Ok(())
    }

    /// Runs the class's initialiser on a new instance, if it has one.
    pub(super) fn add_fields(&mut self, this: Reg) {
        if self.place.has_fields {
            self.with_temporaries(|compiler| {
                let base = compiler.code.temporary();
                compiler.load_hidden(Name::FIELDS, base);
                compiler.call_with(base, this, None, base);
            });
        }
    }
}
