//! Statements, other than loops.

use boa_string::JsStr;

use super::scopes::ScopeKind;
use super::{Parser, syntax_error};
use crate::lexer::token::T;
use crate::limits::{Fallible, Recursive};
use crate::names::Name;
use crate::tree::{Id, Kind, List, Span, VariableKind};

const LONE_DECLARATION: &str = "Lexical declaration cannot appear in a single-statement context";

impl Parser<'_, '_> {
    /// The directives and statements of a function or script, up to `end`.
    pub(super) fn body_statements(&mut self, end: T) -> Fallible<List> {
        let first = self.items.len();
        let mut octal_escape = None;
        while self.at(T::String) {
            let token = self.token;
            octal_escape = octal_escape.or(token.flawed.then(|| self.flaw()));
            let statement = self.statement(true)?;
            self.items.push(statement);
            if !matches!(self.tree[statement].kind, Kind::Expression(value) if matches!(self.tree[value].kind, Kind::String))
            {
                break;
            }
            if token.span().inside().of(self.text) == JsStr::latin1(b"use strict") {
                if self.scopes.current().kind == ScopeKind::Body {
                    let message = "Illegal 'use strict' directive in function with non-simple parameter list";
                    return Err(syntax_error(message, token.span()));
                }
                if let Some(error) = octal_escape {
                    return Err(error);
                }
                self.function.context.is_strict = true;
            }
        }
        self.statements_from(first, |kind| kind == end)
    }

    pub(super) fn statements(&mut self, end: T) -> Fallible<List> {
        self.statements_from(self.items.len(), |kind| kind == end)
    }

    fn statements_from(&mut self, first: usize, is_end: impl Fn(T) -> bool) -> Fallible<List> {
        self.region(|this| {
            while !is_end(this.token.kind) {
                let statement = this.list_item()?;
                this.items.push(statement);
            }
            Ok(this.list(first))
        })
    }

    /// A statement or a declaration.
    pub(super) fn list_item(&mut self) -> Fallible<Id> {
        let first_literal = self.unless_pattern.len();
        let item = self.nested(|this| match this.token.kind {
            T::Function => this.function_declaration(false),
            T::Async if this.at_async_function() => this.function_declaration(false),
            T::Class => Ok(this.class_declaration(false)?.0),
            _ => match this.lexical_kind(false) {
                Some(kind) => this.declaration_statement(kind),
                None => this.statement(true),
            },
        })?;
        self.check_literals(first_literal)?;
        Ok(item)
    }

    fn declaration_statement(&mut self, kind: VariableKind) -> Fallible<Id> {
        if matches!(kind, VariableKind::Using | VariableKind::AwaitUsing) {
            let is_script = self.scopes.depth() == 0 && !self.is_module && !self.function.allows_return;
            if is_script || self.scopes.current().kind == ScopeKind::Switch {
                self.advance();
                return Err(self.unexpected());
            }
        }
        let declaration = self.declaration(kind, false)?;
        self.semicolon()?;
        Ok(declaration)
    }

    /// The body of an `if`, a loop or a `with`.
    pub(super) fn substatement(&mut self) -> Fallible<Id> {
        self.nested(|this| this.region(|this| this.statement(false)))
    }

    fn statement(&mut self, allows_labeled_function: bool) -> Fallible<Id> {
        let start = self.token.start;
        let kind = match self.token.kind {
            T::LBrace => return self.block(ScopeKind::Block),
            T::Semicolon => return Ok(self.leaf(Kind::Empty)),
            T::Var => return self.declaration_statement(VariableKind::Var),
            T::If => return self.if_statement(),
            T::For => return self.for_statement(),
            T::While => self.while_statement()?,
            T::Do => self.do_statement()?,
            T::Switch => self.switch_statement()?,
            T::Try => self.try_statement()?,
            T::With => self.with_statement()?,
            T::Break | T::Continue => self.jump_statement()?,
            T::Return | T::Throw => self.return_or_throw()?,
            T::Debugger => {
                self.advance();
                self.semicolon()?;
                Kind::Debugger
            }
            _ => {
                self.refuse_declaration()?;
                let begins_with_word = self.token.kind.is_identifier();
                let expression = self.expression()?;
                if let Kind::Identifier(label) = self.tree[expression].kind
                    && begins_with_word
                    && self.at(T::Colon)
                {
                    self.labeled_statement(label, allows_labeled_function)?
                } else {
                    self.semicolon()?;
                    Kind::Expression(expression)
                }
            }
        };
        Ok(self.node(kind, start))
    }

    #[inline]
    fn refuse_declaration(&self) -> Fallible {
        Err(match self.token.kind {
            T::Function if self.is_strict() => self.error_here(
                "In strict mode code, functions can only be declared at top level or inside a block.",
            ),
            T::Function => self.error_here(
                "In non-strict mode code, functions can only be declared at top level, inside a block, \
                 or as the body of an if statement.",
            ),
            T::Async if self.at_async_function() => {
                self.error_here("Async functions can only be declared at the top level or inside a block.")
            }
            T::Class => self.unexpected(),
            T::Let if self.lexical_kind(false).is_some() => {
                let next = self.peek();
                if next.after_newline && next.kind != T::LBracket {
                    return Ok(());
                }
                self.error_here(LONE_DECLARATION)
            }
            _ => return Ok(()),
        })
    }

    fn block(&mut self, kind: ScopeKind) -> Fallible<Id> {
        let start = self.token.start;
        self.expect(T::LBrace)?;
        self.open_scope(kind, start);
        let body = self.statements(T::RBrace)?;
        self.advance();
        let scope = self.close_scope();
        Ok(self.node(Kind::Block { scope, body }, start))
    }

    pub(super) fn condition(&mut self) -> Fallible<Id> {
        self.expect(T::LParen)?;
        let test = self.expression()?;
        self.expect(T::RParen)?;
        Ok(test)
    }

    /// A chain of `else if` is read by a loop, so that its length is not depth.
    fn if_statement(&mut self) -> Fallible<Id> {
        let mut links = Vec::new();
        let (mut start, mut test, mut then);
        let otherwise = loop {
            start = self.advance().start;
            test = self.condition()?;
            then = self.if_branch()?;
            if !self.eat(T::Else) {
                break None;
            }
            if !self.at(T::If) {
                break Some(self.if_branch()?);
            }
            links.push((start, test, then));
        };
        let last = self.node(Kind::If { test, then, otherwise }, start);
        let link =
            |rest, (start, test, then)| self.node(Kind::If { test, then, otherwise: Some(rest) }, start);
        Ok(links.into_iter().rev().fold(last, link))
    }

    fn if_branch(&mut self) -> Fallible<Id> {
        if !self.at(T::Function) || self.is_strict() {
            return self.substatement();
        }
        let start = self.token.start;
        self.open_scope(ScopeKind::Block, start);
        let function = self.plain_function_declaration()?;
        let (body, scope) = (self.list_of(function), self.close_scope());
        Ok(self.node(Kind::Block { scope, body }, start))
    }

    /// A function where only Annex B allows one.
    fn plain_function_declaration(&mut self) -> Fallible<Id> {
        let next = self.peek();
        if next.kind == T::Star {
            return Err(syntax_error(
                "Generators can only be declared at the top level or inside a block.",
                next.span(),
            ));
        }
        self.function_declaration(false)
    }

    fn find_label(&self, name: Name) -> Option<bool> {
        self.labels[self.function.first_label as usize..]
            .iter()
            .rfind(|label| label.0 == name)
            .map(|label| label.1)
    }

    fn labeled_statement(&mut self, label: Name, allows_function: bool) -> Fallible<Kind> {
        if self.find_label(label).is_some() {
            let message = format!("Label '{}' has already been declared", self.names.show(label));
            return Err(syntax_error(message, self.previous.span()));
        }
        let start = self.previous.start;
        self.advance();
        self.labels.push((label, false));
        if start != self.labeled_start {
            self.first_in_label_set = self.labels.len() - 1;
        }
        self.labeled_start = self.token.start;
        if matches!(self.token.kind, T::For | T::While | T::Do) {
            self.labels[self.first_in_label_set..].iter_mut().for_each(|label| label.1 = true);
        }
        let body = if self.at(T::Function) && allows_function && !self.is_strict() {
            self.plain_function_declaration()?
        } else {
            self.nested(|this| this.region(|this| this.statement(allows_function)))?
        };
        self.labels.pop();
        Ok(Kind::Labeled { label, body })
    }

    fn jump_statement(&mut self) -> Fallible<Kind> {
        let is_break = self.advance().kind == T::Break;
        let mut label = None;
        if !self.can_end_statement() {
            label = Some(self.identifier_name()?);
            self.advance();
        }
        let message = match label.map(|name| (name, self.find_label(name))) {
            None if is_break && !self.function.in_breakable => "Illegal break statement".to_owned(),
            _ if !is_break && !self.function.in_loop && label.is_none() => {
                "Illegal continue statement: no surrounding iteration statement".to_owned()
            }
            Some((name, None)) => format!("Undefined label '{}'", self.names.show(name)),
            Some((name, Some(false))) if !is_break => {
                format!(
                    "Illegal continue statement: '{}' does not denote an iteration statement",
                    self.names.show(name)
                )
            }
            _ => {
                self.semicolon()?;
                return Ok(if is_break { Kind::Break(label) } else { Kind::Continue(label) });
            }
        };
        Err(syntax_error(message, self.previous.span()))
    }

    fn return_or_throw(&mut self) -> Fallible<Kind> {
        let keyword = self.advance();
        let kind = match keyword.kind {
            T::Throw if self.token.after_newline => {
                return Err(syntax_error("Illegal newline after throw", keyword.span()));
            }
            T::Throw => Kind::Throw(self.expression()?),
            _ if !self.function.allows_return => {
                return Err(syntax_error("Illegal return statement", keyword.span()));
            }
            _ if self.can_end_statement() => Kind::Return(None),
            _ => Kind::Return(Some(self.expression()?)),
        };
        self.semicolon()?;
        Ok(kind)
    }

    fn switch_statement(&mut self) -> Fallible<Kind> {
        self.advance();
        let subject = self.condition()?;
        self.open_scope(ScopeKind::Switch, self.token.start);
        self.expect(T::LBrace)?;
        let was_breakable = std::mem::replace(&mut self.function.in_breakable, true);
        let (first, mut has_default) = (self.items.len(), false);
        while !self.eat(T::RBrace) {
            let start = self.token.start;
            let mut test = None;
            if !self.eat(T::Default) {
                self.expect(T::Case)?;
                test = Some(self.expression()?);
            } else if std::mem::replace(&mut has_default, true) {
                return Err(syntax_error(
                    "More than one default clause in switch statement",
                    self.previous.span(),
                ));
            }
            self.expect(T::Colon)?;
            let body = self
                .statements_from(self.items.len(), |kind| matches!(kind, T::Case | T::Default | T::RBrace))?;
            let case = self.node(Kind::Case { test, body }, start);
            self.items.push(case);
        }
        self.function.in_breakable = was_breakable;
        Ok(Kind::Switch { subject, cases: self.list(first), scope: self.close_scope() })
    }

    fn try_statement(&mut self) -> Fallible<Kind> {
        self.advance();
        let block = self.block(ScopeKind::Block)?;
        if !matches!(self.token.kind, T::Catch | T::Finally) {
            return Err(syntax_error("Missing catch or finally after try", self.previous.span()));
        }
        let handler = if self.at(T::Catch) { Some(self.catch_clause()?) } else { None };
        let finalizer = if self.eat(T::Finally) { Some(self.block(ScopeKind::Block)?) } else { None };
        Ok(Kind::Try { block, handler, finalizer })
    }

    fn catch_clause(&mut self) -> Fallible<Id> {
        let start = self.advance().start;
        self.open_scope(ScopeKind::Catch, start);
        let mut parameter = None;
        if self.eat(T::LParen) {
            let kind = if self.token.kind.is_word() { VariableKind::Caught } else { VariableKind::Let };
            let first_variable = self.next_variable(kind);
            parameter = Some(self.binding_target(kind)?);
            self.mark_ready(first_variable);
            self.expect(T::RParen)?;
        }
        let body = self.block(ScopeKind::CatchBody)?;
        let scope = self.close_scope();
        Ok(self.node(Kind::Catch { scope, parameter, body }, start))
    }

    fn with_statement(&mut self) -> Fallible<Kind> {
        if self.is_strict() {
            return Err(self.error_here("Strict mode code may not include a with statement"));
        }
        self.advance();
        let object = self.condition()?;
        let start = self.previous.start;
        self.open_scope(ScopeKind::Block, start);
        let was_in_with = std::mem::replace(&mut self.function.in_with, true);
        let body = self.substatement()?;
        self.function.in_with = was_in_with;
        let is_captured = self.scopes.has_function_since(start);
        self.add_variable(Name::WITH, VariableKind::Hidden, Span::default()).is_captured = is_captured;
        Ok(Kind::With { object, scope: self.close_scope(), body })
    }
}
