//! Leaving code early: `break`, `continue`, `return` and exceptions, and what must be done on the way.
//!
//! A jump out of protected code goes first to a stub after it, which the code's handlers do not cover.

use super::Compiler;
use super::assembler::Label;
use crate::Kind as FunctionKind;
use crate::bytecode::Reg;
use crate::limits::Fallible;
use crate::names::Name;
use crate::tree::{Id, Kind, Node, Scope, VariableKind};

/// What can be jumped to or must be passed through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Labeled(Name),
    Break,
    Continue,
    /// The register keeps the exception, or what is being returned.
    CleanUp(Reg),
}

pub(super) struct Control {
    purpose: Purpose,
    label: Label,
    level: u32,
    exits: Vec<(Exit, Label)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    /// To the label of the control at this index.
    Jump(usize),
    Return,
}

/// The ways out of protected code, other than its end.
pub(super) struct Protected {
    value: Reg,
    handler: Label,
    exits: Vec<(Exit, Label)>,
}

impl Compiler<'_, '_> {
    fn push_control(&mut self, purpose: Purpose) -> Label {
        let label = self.code.label();
        self.controls.push(Control { purpose, label, level: self.scopes.level, exits: Vec::new() });
        label
    }

    /// Compiles `body`, whose end is where a jump of the given purpose goes.
    pub(super) fn with_target(
        &mut self,
        purpose: Purpose,
        body: impl FnOnce(&mut Self, Label) -> Fallible,
    ) -> Fallible {
        let label = self.push_control(purpose);
        body(self, label)?;
        self.controls.pop();
        self.code.bind(label);
        Ok(())
    }

    /// The index of the control that a `break` or a `continue` goes to.
    fn jump_target(&self, kind: Kind) -> Option<usize> {
        let last = |purpose| self.controls.iter().rposition(|control| control.purpose == purpose);
        match kind {
            Kind::Break(label) => last(label.map_or(Purpose::Break, Purpose::Labeled)),
            Kind::Continue(None) => last(Purpose::Continue),
            Kind::Continue(Some(label)) => (last(Purpose::Labeled(label))?..self.controls.len())
                .find(|&index| self.controls[index].purpose == Purpose::Continue),
            _ => None,
        }
    }

    pub(super) fn break_or_continue(&mut self, kind: Kind) {
        if let Some(index) = self.jump_target(kind) {
            self.leave(Exit::Jump(index), None);
        }
    }

    /// The label that `statement` goes to, if it does nothing but jump.
    pub(super) fn plain_jump(&self, statement: Id) -> Option<Label> {
        if crate::debugging::is_debuggable() {
            return None;
        }
        let statement = match self.tree[statement].kind {
            Kind::Block { body, .. } if body.len == 1 => self.tree[body][0],
            _ => statement,
        };
        let index = self.jump_target(self.tree[statement].kind)?;
        (self.clean_up_from(index).is_none() && self.controls[index].level == self.scopes.level)
            .then(|| self.controls[index].label)
    }

    /// The innermost control, from the one at `first` on, that must be passed through.
    pub(super) fn clean_up_from(&self, first: usize) -> Option<usize> {
        (first..self.controls.len())
            .rfind(|&index| matches!(self.controls[index].purpose, Purpose::CleanUp(_)))
    }

    /// Returns `value`, or `undefined`.
    pub(super) fn return_value(&mut self, value: Option<Reg>) {
        self.leave(Exit::Return, value);
    }

    fn leave(&mut self, exit: Exit, value: Option<Reg>) {
        if !self.code.is_reachable() {
            return;
        }
        let (index, label) =
            match (self.clean_up_from(if let Exit::Jump(index) = exit { index } else { 0 }), exit) {
                (None, Exit::Return) => return self.with_temporaries(|this| this.emit_return(value)),
                (None, Exit::Jump(index)) => (index, self.controls[index].label),
                (Some(index), _) => {
                    let control = &mut self.controls[index];
                    let stub = control
                        .exits
                        .iter()
                        .find(|known| known.0 == exit)
                        .map(|known| known.1)
                        .unwrap_or_else(|| {
                            let stub = self.code.label();
                            control.exits.push((exit, stub));
                            stub
                        });
                    match (control.purpose, exit, value) {
                        (Purpose::CleanUp(dst), Exit::Return, Some(src)) => self.transfer(dst, src),
                        (Purpose::CleanUp(dst), Exit::Return, None) => emit!(self, LoadUndefined { dst }),
                        _ => {}
                    }
                    (index, stub)
                }
            };
        for _ in self.controls[index].level..self.scopes.level {
            emit!(self, PopScope {});
        }
        jump!(self, Goto {} => label);
    }

    fn emit_return(&mut self, value: Option<Reg>) {
        let is_async = self.record.is_async && !self.record.is_generator;
        let this = self.lookup(Name::THIS).filter(|_| self.record.kind == FunctionKind::DerivedConstructor);
        let src = match value {
            Some(src) => src,
            None if !is_async && this.is_none() => return emit!(self, ReturnUndefined {}),
            None => {
                let dst = self.code.temporary();
                emit!(self, LoadUndefined { dst });
                dst
            }
        };
        match this {
            Some(this) => emit!(self, ReturnDerived { src, this: self.loaded(this) }),
            None if is_async => emit!(self, AsyncReturn { src }),
            None => emit!(self, Return { src }),
        }
    }

    /// Compiles code after which something must be done, however it is left. It takes a register.
    pub(super) fn protect(&mut self, body: impl FnOnce(&mut Self) -> Fallible) -> Fallible<Protected> {
        let (value, start) = (self.code.temporary(), self.code.address());
        self.push_control(Purpose::CleanUp(value));
        self.with_temporaries(body)?;
        let exits = self.controls.pop().map(|control| control.exits).unwrap_or_default();
        Ok(Protected { value, handler: self.code.handler(start, value, self.scopes.level), exits })
    }

    /// Puts a copy of `work` on each early way out. It is given the exception, if there is one.
    pub(super) fn clean_up(&mut self, protected: Protected, work: impl Fn(&mut Self, Option<Reg>)) {
        let (Protected { value, handler, exits }, end) = (protected, self.code.label());
        jump!(self, Goto {} => end);
        for (exit, stub) in exits {
            self.code.bind(stub);
            self.with_temporaries(|this| work(this, None));
            self.leave(exit, Some(value));
        }
        self.code.bind(handler);
        self.with_temporaries(|this| work(this, Some(value)));
        emit!(self, Rethrow { src: value });
        self.code.bind(end);
    }

    pub(super) fn try_statement(
        &mut self,
        block: Id,
        handler: Option<Id>,
        finalizer: Option<Id>,
    ) -> Fallible {
        const FELL_THROUGH: i32 = -1;
        let Some(finalizer) = finalizer else { return self.try_catch(block, handler) };
        let last_clause = handler.unwrap_or(block);
        let Protected { value, handler, exits } = self.protect(|this| this.try_catch(block, handler))?;
        // A number says how the finalizer was reached, so that it is compiled once.
        let (way, start, end) = (self.code.temporary(), self.code.label(), self.code.label());
        let falls_through = self.code.is_reachable();
        for (number, stub) in (0..).zip(exits.iter().map(|exit| exit.1).chain([handler])) {
            if number == 0 {
                emit!(self, LoadInt { dst: way, value: FELL_THROUGH });
            }
            jump!(self, Goto {} => start);
            self.code.bind(stub);
            emit!(self, LoadInt { dst: way, value: number });
        }
        self.code.bind(start);
        self.count_finally(last_clause, finalizer);
        self.finalizer(finalizer)?;
        if falls_through {
            jump!(self, JumpStrictEqualInt { left: way, right: FELL_THROUGH, when: true } => end);
        }
        for (right, (exit, _)) in (0..).zip(exits) {
            let next = self.code.label();
            jump!(self, JumpStrictEqualInt { left: way, right, when: false } => next);
            self.leave(exit, Some(value));
            self.code.bind(next);
        }
        emit!(self, Rethrow { src: value });
        self.code.bind(end);
        Ok(())
    }

    /// Its value is that of a script only if it is left early.
    fn finalizer(&mut self, block: Id) -> Fallible {
        let Some(completion) = self.completion else { return self.statement(block) };
        let saved = self.code.temporary();
        self.copy(saved, completion);
        self.reset_completion();
        self.statement(block)?;
        self.transfer(completion, saved);
        Ok(())
    }

    fn try_catch(&mut self, block: Id, handler: Option<Id>) -> Fallible {
        let (start, after_catch) = (self.code.address(), self.after_catch(handler));
        self.note_tail(block);
        self.statement(block)?;
        let Some(&Node { kind: Kind::Catch { scope, parameter, body }, span, .. }) =
            handler.map(|id| &self.tree[id])
        else {
            return Ok(());
        };
        let (exception, end) = (self.code.temporary(), self.code.label());
        let handler = self.code.handler(start, exception, self.scopes.level);
        self.code.catches.push(start..self.code.address());
        jump!(self, Goto {} => end);
        self.code.bind(handler);
        self.count(span);
        self.reset_completion();
        if let Some(parameter) = parameter {
            self.offer_home(scope, parameter, exception);
        }
        self.in_scope(scope, |this| {
            if let Some(parameter) = parameter {
                this.bind(parameter, exception, super::patterns::Mode::Initialize)?;
            }
            this.statement(body)
        })?;
        self.code.bind(end);
        self.increment(after_catch);
        Ok(())
    }

    /// Lets the one variable of the next scope, if `target` is that, stay in the register that has its value.
    pub(super) fn offer_home(&mut self, scope: Scope, target: Id, register: Reg) {
        if let ([variable], Kind::Identifier(name)) = (self.tree.scope(scope), self.tree[target].kind)
            && !variable.is_captured
        {
            self.scopes.homes.insert(name, register);
        }
    }

    /// Compiles `body`, and then disposes of what `using` declares in `scope`.
    pub(super) fn with_resources(
        &mut self,
        scope: Scope,
        body: impl FnOnce(&mut Self) -> Fallible,
    ) -> Fallible {
        let has = |kind| self.tree.scope(scope).iter().any(|variable| variable.kind == kind);
        let is_async = has(VariableKind::AwaitUsing);
        if !is_async && !has(VariableKind::Using) {
            return body(self);
        }
        let resources = self.code.temporary();
        emit!(self, NewResources { dst: resources });
        let outer = self.resources.replace(resources);
        let protected = self.protect(body)?;
        self.resources = outer;
        self.clean_up(protected, |this, thrown| this.dispose(resources, thrown, is_async));
        self.dispose(resources, None, is_async);
        Ok(())
    }

    pub(super) fn add_resource(&mut self, kind: VariableKind, src: Reg, position: u32) {
        if let (VariableKind::Using | VariableKind::AwaitUsing, Some(resources)) = (kind, self.resources) {
            emit!(self @ position, AddResource { resources, src, is_async: kind == VariableKind::AwaitUsing });
        }
    }

    fn dispose(&mut self, resources: Reg, thrown: Option<Reg>, is_async: bool) {
        if let Some(src) = thrown {
            emit!(self, RecordError { resources, src });
        }
        let (dst, again, wait, end) =
            (self.code.temporary(), self.code.here(), self.code.label(), self.code.label());
        jump!(self, Dispose { dst, resources } => if is_async { wait } else { end });
        if is_async {
            jump!(self, Goto {} => end);
            self.code.bind(wait);
            let start = self.code.address();
            self.await_in_place(dst);
            let rejected = self.code.handler(start, dst, self.scopes.level);
            jump!(self, Goto {} => again);
            self.code.bind(rejected);
            emit!(self, RecordError { resources, src: dst });
            jump!(self, Goto {} => again);
        }
        self.code.bind(end);
    }
}
