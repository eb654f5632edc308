//! Functions of all kinds. One that is not about to run is checked, and then only its record is kept.

use super::errors::{STRICT_EVAL, STRICT_RESERVED};
use super::patterns::Role;
use super::scopes::ScopeKind;
use super::{Await, Context, FunctionState, Parser, syntax_error};
use crate::lexer::token::T;
use crate::limits::{Fallible, Recursive};
use crate::names::Name;
use crate::tree::{Body, FunctionNode, Id, Kind, List, Mark, PropertyKind, Record, Span, VariableKind};
use crate::{Error, Kind as FunctionKind};

/// Each parameter has a register, and the frame needs room for more.
const MAX_PARAMETERS: u32 = 32_767;
const REST_NOT_LAST: &str = "Rest parameter must be last formal parameter";

/// What is known of a function before its parameters.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) record: Record,
    pub(super) name: Option<(Name, Span)>,
    pub(super) binds_name: bool,
    pub(super) accessor: Option<PropertyKind>,
}

impl Header {
    pub(super) fn anonymous(record: Record) -> Self {
        Self { record, name: None, binds_name: false, accessor: None }
    }
}

impl Parser<'_, '_> {
    /// Passes `async function *`, or as much of it as there is.
    pub(super) fn function_keywords(&mut self) -> Fallible<Record> {
        let mut record = Record::new(FunctionKind::Ordinary, self.token.start);
        record.is_async = self.eat(T::Async);
        self.expect(T::Function)?;
        record.is_generator = self.eat(T::Star);
        Ok(record)
    }

    pub(super) fn function_expression(&mut self) -> Fallible<Id> {
        let mut header = Header::anonymous(self.function_keywords()?);
        if !self.at(T::LParen) {
            let outer = self.function;
            self.function.is_generator = header.record.is_generator;
            self.function.await_is = if header.record.is_async { Await::Operator } else { Await::Identifier };
            let name = self.identifier_name()?;
            self.function = outer;
            (header.name, header.binds_name) = (Some((name, self.advance().span())), true);
        }
        self.function_rest(header)
    }

    /// Only a default export may lack a name.
    pub(super) fn function_declaration(&mut self, is_default_export: bool) -> Fallible<Id> {
        let mut header = Header::anonymous(self.function_keywords()?);
        let (name, span) = match self.token.kind {
            T::LParen if is_default_export => (Name::DEFAULT_EXPORT, self.previous.span()),
            T::LParen => {
                return Err(syntax_error(
                    "Function statements require a function name",
                    self.previous.span(),
                ));
            }
            _ => *header.name.insert((self.identifier_name()?, self.advance().span())),
        };
        let is_plain = !header.record.is_async && !header.record.is_generator;
        self.declare_function(name, span, is_plain)?;
        let function = self.function_rest(header)?;
        let declaration = self
            .node(Kind::FunctionDeclaration { name, function, is_hoisted: false }, header.record.span.start);
        if is_plain {
            self.offer_for_hoisting(name, declaration);
        }
        Ok(declaration)
    }

    pub(super) fn method(&mut self, record: Record, kind: PropertyKind) -> Fallible<Id> {
        let accessor = Some(kind).filter(|&kind| kind != PropertyKind::Method);
        self.function_rest(Header { accessor, ..Header::anonymous(record) })
    }

    /// In a later parse, passes the function whose head is here, if there is one.
    #[inline]
    pub(super) fn skip_known_function(&mut self, name: Option<Name>, binds_name: bool) -> Option<Id> {
        let record = *self.ahead.first().filter(|record| record.head == self.token.start)?;
        self.ahead = &self.ahead[self.ahead.partition_point(|inner| inner.head < record.span.end)..];
        self.resume_at(record.span.end);
        Some(self.function_node(FunctionNode { record, name, binds_name, body: None }))
    }

    pub(super) fn function_node(&mut self, function: FunctionNode) -> Id {
        self.tree.functions.push(function);
        let span = function.record.span;
        self.tree.add(Kind::Function(self.tree.functions.len() as u32 - 1), span, span.start)
    }

    /// Enters a function and its scope, and gives the state to go back to.
    pub(super) fn enter_function(&mut self, record: Record) -> FunctionState {
        let outer = self.function;
        let is_arrow = record.kind == FunctionKind::Arrow;
        self.function = FunctionState {
            context: if is_arrow {
                outer.context
            } else {
                Context::of_function(record.kind, outer.context.is_strict)
            },
            await_is: if record.is_async { Await::Operator } else { Await::Identifier },
            is_generator: record.is_generator,
            allows_return: true,
            is_kept: self.known.is_some() || (outer.is_kept && self.probable_call == record.span.start),
            first_label: self.labels.len() as u32,
            ..FunctionState::default()
        };
        self.open_scope(ScopeKind::Function, record.head);
        outer
    }

    /// A function from its parameters on.
    pub(super) fn function_rest(&mut self, mut header: Header) -> Fallible<Id> {
        if let Some(function) = self.skip_known_function(header.name.map(|name| name.0), header.binds_name) {
            return Ok(function);
        }
        header.record.head = self.token.start;
        let (mark, first_literal) = (self.tree.mark(), self.unless_pattern.len());
        let outer = self.enter_function(header.record);
        let parameters = self.parameters()?;
        self.check_parameter_expressions(self.function, header.record.head)?;
        self.check_accessor(header, parameters)?;
        let body = self.nested(|this| this.function_body(&mut header, parameters, Self::braced_body))?;
        self.check_literals(first_literal)?;
        Ok(self.leave_function(header, body, outer, mark))
    }

    fn parameters(&mut self) -> Fallible<List> {
        self.expect(T::LParen)?;
        let (first, required_end) = (self.items.len(), self.parameters_end.take());
        while !self.at(T::RParen) {
            let first_variable = self.next_variable(VariableKind::Parameter);
            let parameter = match self.token.kind {
                T::Ellipsis => self.binding_rest(VariableKind::Parameter, REST_NOT_LAST)?,
                _ => self.binding_element(VariableKind::Parameter)?,
            };
            self.mark_ready(first_variable);
            self.items.push(parameter);
            if !self.eat(T::Comma) {
                break;
            }
        }
        match required_end {
            Some(end) if self.token.start < end => {
                return Err(self.error_here("Arg string terminates parameters early"));
            }
            Some(end) if self.token.start > end => {
                return Err(self.error_here("Unexpected end of arg string"));
            }
            _ => {}
        }
        self.expect(T::RParen)?;
        Ok(self.list(first))
    }

    fn check_parameter_expressions(&self, state: FunctionState, start: u32) -> Fallible {
        let within = |span: Option<Span>| span.filter(|span| span.start >= start);
        if let Some(span) = within(state.last_yield) {
            return Err(syntax_error("Yield expression not allowed in formal parameter", span));
        }
        match within(state.last_await) {
            Some(span) => {
                Err(syntax_error("Illegal await-expression in formal parameters of async function", span))
            }
            None => Ok(()),
        }
    }

    fn check_accessor(&self, header: Header, parameters: List) -> Fallible {
        let message = match (header.accessor, &self.tree[parameters]) {
            (Some(PropertyKind::Getter), [_, ..]) => "Getter must not have any formal parameters.",
            (Some(PropertyKind::Setter), [] | [_, _, ..]) => "Setter must have exactly one formal parameter.",
            (Some(PropertyKind::Setter), &[only]) if matches!(self.tree[only].kind, Kind::Spread(_)) => {
                "Setter function argument must not be a rest parameter"
            }
            _ => return Ok(()),
        };
        Err(syntax_error(message, self.since(header.record.head)))
    }

    #[cold]
    pub(super) fn malformed_arrow(&self, start: u32) -> Box<Error> {
        syntax_error("Malformed arrow function parameter list", self.since(start))
    }

    /// An arrow function from its `=>` on. `head` is what came before, from `start`.
    pub(super) fn arrow_function(
        &mut self,
        head: Id,
        start: u32,
        mark: Mark,
        first_literal: usize,
    ) -> Fallible<Id> {
        if self.token.after_newline {
            return Err(self.unexpected());
        }
        let mut record = Record::new(FunctionKind::Arrow, start);
        let parameters = match self.tree[head].kind {
            Kind::Identifier(_) => self.list_of(head),
            Kind::ArrowParameters { list, is_async } => {
                record.is_async = is_async;
                list
            }
            _ => return Err(self.malformed_arrow(start)),
        };
        self.check_parameter_expressions(self.function, start)?;
        if let Some(span) =
            self.function.last_await_identifier.filter(|span| record.is_async && span.start >= start)
        {
            return Err(syntax_error("'await' is not a valid identifier name in an async function", span));
        }
        let outer = self.enter_function(record);
        for index in 0..parameters.len as usize {
            let parameter = self.tree[parameters][index];
            let (node, first) = (self.tree[parameter], self.scopes.current().variables.len());
            match node.kind {
                Kind::Spread(_) if node.is_followed_by_comma => {
                    return Err(syntax_error(REST_NOT_LAST, self.lexer.token(node.span.end).span()));
                }
                Kind::Spread(target) => self.make_target(target, Role::Parameter)?,
                _ => self.make_element(parameter, Role::Parameter)?,
            }
            for open in &mut self.scopes.current().variables[first..] {
                open.variable.ready = Span { start: node.span.end, end: u32::MAX };
            }
        }
        self.advance();
        let mut header = Header::anonymous(record);
        let statements = if self.at(T::LBrace) { Self::braced_body } else { Self::concise_body };
        let body = self.function_body(&mut header, parameters, statements)?;
        self.check_literals(first_literal)?;
        Ok(self.leave_function(header, body, outer, mark))
    }

    fn braced_body(&mut self) -> Fallible<List> {
        self.expect(T::LBrace)?;
        let statements = self.with_in(true, |this| this.body_statements(T::RBrace))?;
        self.advance();
        Ok(statements)
    }

    fn concise_body(&mut self) -> Fallible<List> {
        let start = self.token.start;
        let value = self.assignment()?;
        let statement = self.node(Kind::Return(Some(value)), start);
        Ok(self.list_of(statement))
    }

    /// Parses the statements, and closes the function's scopes.
    pub(super) fn function_body(
        &mut self,
        header: &mut Header,
        parameters: List,
        statements: fn(&mut Self) -> Fallible<List>,
    ) -> Fallible<Body> {
        if parameters.len > MAX_PARAMETERS {
            let message =
                format!("Too many parameters in function definition (only {MAX_PARAMETERS} allowed)");
            return Err(syntax_error(message, self.since(header.record.head)));
        }
        let kinds = || self.tree[parameters].iter().map(|&parameter| self.tree[parameter].kind);
        let is_simple = kinds().all(|kind| matches!(kind, Kind::Identifier(_)));
        header.record.length =
            kinds().take_while(|kind| !matches!(kind, Kind::Assign { .. } | Kind::Spread(_))).count() as u16;
        if !is_simple {
            self.open_scope(ScopeKind::Body, self.token.start);
        }
        let statements = statements(self)?;
        let mut inner_scope = None;
        if !is_simple {
            self.declare_eval_variables();
            let declares_arguments = self.own_variable(Name::ARGUMENTS).is_some();
            inner_scope = Some(self.close_scope());
            if declares_arguments && header.record.kind != FunctionKind::Arrow {
                self.use_name(Name::ARGUMENTS, self.previous.start);
            }
        }
        self.check_parameter_names(header, is_simple)?;
        self.declare_implicit(header, is_simple);
        Ok(Body { scope: self.close_scope(), parameters, inner_scope, statements })
    }

    /// The checks that depend on whether the body is strict.
    fn check_parameter_names(&mut self, header: &Header, is_simple: bool) -> Fallible {
        let allows_duplicates =
            is_simple && !self.is_strict() && header.record.kind == FunctionKind::Ordinary;
        if let Some(span) = self.function.duplicate_parameter.filter(|_| !allows_duplicates) {
            return Err(syntax_error("Duplicate parameter name not allowed in this context", span));
        }
        if !self.is_strict() {
            return Ok(());
        }
        let variables = self.scopes.current().variables.iter().map(|open| open.variable);
        let parameters = variables.take_while(|variable| variable.kind == VariableKind::Parameter);
        for (name, span) in
            header.name.into_iter().chain(parameters.map(|variable| (variable.name, variable.span)))
        {
            if name.is_eval_or_arguments() || name.is_reserved_when_strict() {
                return Err(syntax_error(
                    if name.is_eval_or_arguments() { STRICT_EVAL } else { STRICT_RESERVED },
                    span,
                ));
            }
        }
        Ok(())
    }

    pub(super) fn leave_function(
        &mut self,
        header: Header,
        body: Body,
        outer: FunctionState,
        mark: Mark,
    ) -> Id {
        let span = self.since(header.record.span.start);
        let record = Record { span, is_strict: self.is_strict(), ..header.record };
        let body = self.function.is_kept.then_some(body);
        if body.is_none() {
            self.tree.truncate(mark);
        }
        self.function = outer;
        self.scopes.end_function(Span { start: record.head, end: span.end });
        if self.known.is_none() {
            self.outline.records.push(record);
        }
        let name = header.name.map(|name| name.0);
        self.function_node(FunctionNode { record, name, binds_name: header.binds_name, body })
    }
}
