//! Loops. Each has its test at the bottom, so that a turn takes one jump.

use super::Compiler;
use super::assembler::Label;
use super::control::Purpose;
use super::patterns::Mode;
use crate::bytecode::Reg;
use crate::limits::Fallible;
use crate::tree::{Id, Iteration, Kind, Scope, VariableKind};

/// The parts of a `for…in` or a `for…of` that each turn runs.
#[derive(Clone, Copy)]
struct Turn {
    scope: Scope,
    target: Id,
    /// `Var` if the target is not declared here.
    kind: VariableKind,
    body: Id,
}

impl Compiler<'_, '_> {
    fn loop_body(&mut self, body: Id) -> Fallible {
        self.count_body(body);
        self.with_target(Purpose::Continue, |this, _| this.statement(body))
    }

    /// Jumps to the test of a loop. Gives the labels of the body, which starts here, and of the test.
    fn enter_at_bottom(&mut self) -> (Label, Label) {
        let (body, test) = (self.code.label(), self.code.label());
        if self.code.is_reachable() {
            self.code.keep(body);
        }
        jump!(self, Goto {} => test);
        self.code.bind(body);
        (body, test)
    }

    pub(super) fn do_while(&mut self, body: Id, test: Id) -> Fallible {
        self.with_target(Purpose::Break, |this, _| {
            let top = this.code.here();
            this.loop_body(body)?;
            this.code.start_statement(this.tree[test].position);
            this.branch(test, true, top)
        })
    }

    /// A `while`, or a `for` after its first clause. If `copies_scope`, each turn has variables of its own.
    pub(super) fn plain_loop(&mut self, id: Id, copies_scope: bool) -> Fallible {
        let Kind::Loop { test, update, body } = self.tree[id].kind else { return Ok(()) };
        let test = test.filter(|&test| !self.constant(test).is_some_and(|constant| constant.is_truthy()));
        self.with_target(Purpose::Break, |this, _| {
            let (top, bottom) =
                if test.is_some() { this.enter_at_bottom() } else { (this.code.here(), this.code.label()) };
            this.loop_body(body)?;
            this.count_turn(id);
            if copies_scope {
                emit!(this, CopyScope {});
            }
            if let Some(update) = update {
                this.code.start_statement(this.tree[update].position);
                this.effect(update)?;
            }
            this.code.bind(bottom);
            let Some(test) = test else {
                // An interrupt is met at this jump, and an empty body has no position of its own.
                this.code.start_statement(this.tree[id].span.start);
                jump!(this, Goto {} => top);
                return Ok(());
            };
            this.code.start_statement(this.tree[test].position);
            this.branch(test, true, top)?;
            this.end_turns(id);
            Ok(())
        })
    }

    pub(super) fn for_loop(&mut self, scope: Scope, first: Id, rest: Id) -> Fallible {
        let copies_scope = self
            .tree
            .scope(scope)
            .iter()
            .any(|variable| variable.is_captured && variable.kind == VariableKind::Let);
        self.in_scope(scope, |this| {
            let completion = this.completion.take();
            this.statement(first)?;
            this.completion = completion;
            if copies_scope && !this.declares_constants(first) {
                emit!(this, CopyScope {});
            }
            this.plain_loop(rest, copies_scope)
        })
    }

    /// Whether a declaration has only constants for values, and so makes no closure.
    fn declares_constants(&mut self, declaration: Id) -> bool {
        let Kind::Declaration { declarators, .. } = self.tree[declaration].kind else { return false };
        self.tree[declarators].iter().all(|&declarator| match self.tree[declarator].kind {
            Kind::Declarator { target, value: Some(value) } => {
                !self.is_pattern(target) && self.constant(value).is_some()
            }
            _ => true,
        })
    }

    /// Whether `id` is like `a.b.c`, and `a` is not a variable of `scope`.
    fn is_path_outside(&self, mut id: Id, scope: Scope) -> bool {
        loop {
            match self.tree[id].kind {
                Kind::Member { object } => id = object,
                Kind::Identifier(name) => {
                    return self.tree.scope(scope).iter().all(|variable| variable.name != name);
                }
                kind => return matches!(kind, Kind::This),
            }
        }
    }

    /// Evaluates what a loop iterates, while the loop's variables are in their dead zone.
    fn subject(&mut self, subject: Id, scope: Scope, spare: Reg) -> Fallible<Reg> {
        self.code.start_statement(self.tree[subject].span.start);
        if self.tree.scope(scope).iter().all(|variable| !variable.is_used_early)
            || self.is_path_outside(subject, scope)
        {
            return self.operand_for(subject, spare);
        }
        let entered = self.enter_scope(self.tree.scope(scope));
        self.value(subject, spare)?;
        self.leave_scope(entered);
        Ok(spare)
    }

    pub(super) fn each_loop(&mut self, id: Id) -> Fallible {
        let Kind::ForEach { kind: iteration, scope, target, subject, body } = self.tree[id].kind else {
            return Ok(());
        };
        let mut turn = Turn { scope, target, kind: VariableKind::Var, body };
        if let Kind::Declaration { kind, declarators } = self.tree[target].kind
            && let Kind::Declarator { target, value } = self.tree[self.tree[declarators][0]].kind
        {
            (turn.target, turn.kind) = (target, kind);
            if value.is_some() {
                self.with_temporaries(|this| this.declarator(this.tree[declarators][0], kind))?;
            }
        }
        let state = self.code.temporary();
        let src = self.subject(subject, scope, state)?;
        self.with_target(Purpose::Break, |this, end| match iteration {
            Iteration::Keys => {
                emit!(this, ForInStart { state, src });
                let (dst, (top, bottom)) = (this.turn_register(turn), this.enter_at_bottom());
                this.turn(turn, dst)?;
                this.code.bind(bottom);
                jump!(this, ForInNext { dst, state } => top);
                Ok(())
            }
            Iteration::Values => this.for_of(turn, subject, state, src),
            Iteration::AwaitedValues => this.for_await(turn, subject, state, src, end),
        })
    }

    /// Where each value is put.
    fn turn_register(&mut self, turn: Turn) -> Reg {
        let own = if turn.kind == VariableKind::Var {
            self.target_register(turn.target, Mode::Assign)
        } else {
            None
        };
        own.unwrap_or_else(|| self.code.temporary())
    }

    fn turn(&mut self, turn: Turn, value: Reg) -> Fallible {
        self.count_body(turn.body);
        self.with_target(Purpose::Continue, |this, _| {
            this.offer_home(turn.scope, turn.target, value);
            this.in_scope(turn.scope, |this| {
                this.add_resource(turn.kind, value, this.tree[turn.target].position);
                this.bind(turn.target, value, Mode::of(turn.kind))?;
                this.statement(turn.body)
            })
        })
    }

    fn for_of(&mut self, turn: Turn, subject: Id, state: Reg, src: Reg) -> Fallible {
        let iterator = crate::bytecode::Pair(state);
        self.code.temporary();
        self.blame_iterated(subject);
        emit!(self, GetIterator { iterator, src });
        let (dst, (top, bottom)) = (self.turn_register(turn), self.enter_at_bottom());
        let protected = self.protect(|this| this.turn(turn, dst))?;
        self.code.bind(bottom);
        let position = self.tree[turn.target].span.start;
        self.code.at(position);
        jump!(self, IteratorNext { dst, iterator } => top);
        self.clean_up(
            protected,
            |this, thrown| emit!(this @ position, IteratorClose { iterator, is_throwing: thrown.is_some() }),
        );
        Ok(())
    }

    fn for_await(&mut self, turn: Turn, subject: Id, iterator: Reg, src: Reg, end: Label) -> Fallible {
        let (record, next) = (crate::bytecode::Pair(iterator), self.code.temporary());
        self.blame_iterated(subject);
        emit!(self, GetIteratorRecord { record, src, is_async: true });
        let (value, top) = (self.turn_register(turn), self.code.here());
        self.code.at(self.tree[turn.target].span.start);
        self.with_temporaries(|this| {
            let result = this.code.temporary();
            this.copy(result, next);
            this.call_with(result, iterator, None, result);
            this.await_in_place(result);
            emit!(this, CheckIteratorResult { src: result });
            let done = this.code.temporary();
            this.get_field(done, result, "done");
            jump!(this, JumpIfTrue { src: done } => end);
            this.get_field(value, result, "value");
        });
        let protected = self.protect(|this| this.turn(turn, value))?;
        jump!(self, Goto {} => top);
        self.clean_up(protected, |this, thrown| this.close_iterator(iterator, true, thrown.is_some()));
        Ok(())
    }
}
