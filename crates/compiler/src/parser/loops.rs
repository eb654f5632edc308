//! Loops.

use super::scopes::{Declared, ScopeKind};
use super::{Await, Parser, syntax_error};
use crate::lexer::token::T;
use crate::limits::Fallible;
use crate::tree::{Id, Iteration, Kind, VariableKind};

impl Parser<'_, '_> {
    fn loop_body(&mut self) -> Fallible<Id> {
        let outer = (self.function.in_loop, self.function.in_breakable);
        (self.function.in_loop, self.function.in_breakable) = (true, true);
        let body = self.substatement()?;
        (self.function.in_loop, self.function.in_breakable) = outer;
        Ok(body)
    }

    pub(super) fn while_statement(&mut self) -> Fallible<Kind> {
        self.advance();
        Ok(Kind::Loop { test: Some(self.condition()?), update: None, body: self.loop_body()? })
    }

    pub(super) fn do_statement(&mut self) -> Fallible<Kind> {
        self.advance();
        let body = self.loop_body()?;
        self.expect(T::While)?;
        let test = self.condition()?;
        self.eat(T::Semicolon);
        Ok(Kind::DoWhile { body, test })
    }

    pub(super) fn for_statement(&mut self) -> Fallible<Id> {
        let start = self.advance().start;
        let is_await = self.at(T::Await) && self.function.await_is == Await::Operator;
        if is_await {
            self.function.last_await = Some(self.unescaped_keyword()?.span());
        }
        self.expect(T::LParen)?;
        self.open_scope(ScopeKind::Block, start);
        let token = self.token;
        let kind = if self.at(T::Var) { Some(VariableKind::Var) } else { self.lexical_kind(true) };
        let first_variable = self.next_variable(kind.unwrap_or(VariableKind::Let));
        let first = match kind {
            Some(kind) => self.with_in(false, |this| this.declaration(kind, true))?,
            None if self.at(T::Semicolon) => self.node(Kind::Empty, self.previous.end),
            None => self.with_in(false, Self::expression)?,
        };
        let iteration = match self.token.kind {
            T::Of if is_await => Iteration::AwaitedValues,
            _ if is_await => return Err(self.unexpected()),
            T::Of => Iteration::Values,
            T::In => Iteration::Keys,
            _ => return self.counted_loop(first, start),
        };
        if kind.is_some() {
            self.check_loop_declaration(first, iteration)?;
        } else if token.kind == T::Let && !token.escaped && iteration != Iteration::Keys {
            return Err(syntax_error("The left-hand side of a for-of loop may not be 'let'.", token.span()));
        } else if token.kind == T::Async
            && self.previous.start == token.start
            && iteration == Iteration::Values
        {
            return Err(syntax_error(
                "The left-hand side of a for-of loop may not be 'async'.",
                token.span(),
            ));
        } else {
            self.check_assignment_target(first, token.start, "Invalid left-hand side in for-loop")?;
        }
        self.each_loop(iteration, first, first_variable, start)
    }

    fn check_loop_declaration(&self, declaration: Id, iteration: Iteration) -> Fallible {
        let Kind::Declaration { kind, declarators } = self.tree[declaration].kind else { return Ok(()) };
        let name = match iteration {
            Iteration::Keys => "for-in",
            Iteration::Values => "for-of",
            Iteration::AwaitedValues => "for-await-of",
        };
        let &[only] = &self.tree[declarators] else {
            let message = format!("Invalid left-hand side in {name} loop: Must have a single binding.");
            let span = self.since(self.tree[self.tree[declarators][0]].span.start);
            return Err(syntax_error(message, span));
        };
        if iteration == Iteration::Keys && matches!(kind, VariableKind::Using | VariableKind::AwaitUsing) {
            return Err(self.error_at("Invalid 'using' in for-in loop", only));
        }
        let Kind::Declarator { target, value: Some(_) } = self.tree[only].kind else { return Ok(()) };
        let is_plain_var = kind == VariableKind::Var && matches!(self.tree[target].kind, Kind::Identifier(_));
        if is_plain_var && iteration == Iteration::Keys && !self.is_strict() {
            return Ok(());
        }
        Err(self.error_at(&format!("{name} loop variable declaration may not have an initializer."), only))
    }

    fn each_loop(
        &mut self,
        kind: Iteration,
        target: Id,
        first_variable: Declared,
        start: u32,
    ) -> Fallible<Id> {
        self.advance();
        let subject = if kind == Iteration::Keys { self.expression()? } else { self.assignment()? };
        self.expect(T::RParen)?;
        let body = self.region(|this| {
            this.mark_ready(first_variable);
            this.loop_body()
        })?;
        let scope = self.close_scope();
        Ok(self.node(Kind::ForEach { kind, scope, target, subject, body }, start))
    }

    fn counted_loop(&mut self, mut first: Id, start: u32) -> Fallible<Id> {
        let node = self.tree[first];
        if !matches!(node.kind, Kind::Declaration { .. } | Kind::Empty) {
            first = self.node(Kind::Expression(first), node.span.start);
        }
        self.expect(T::Semicolon)?;
        let test = if self.at(T::Semicolon) { None } else { Some(self.expression()?) };
        self.expect(T::Semicolon)?;
        let update = if self.at(T::RParen) { None } else { Some(self.expression()?) };
        self.expect(T::RParen)?;
        let body = self.loop_body()?;
        let (rest, scope) = (self.node(Kind::Loop { test, update, body }, start), self.close_scope());
        Ok(self.node(Kind::For { scope, first, rest }, start))
    }
}
