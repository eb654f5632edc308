//! The ways into the parser.

use boa_string::JsString;

use super::functions::Header;
use super::scopes::ScopeKind;
use super::{Await, Context, Outline, Parsed, Parser, syntax_error};
use crate::Kind as FunctionKind;
use crate::lexer::token::T;
use crate::limits::Fallible;
use crate::names::Name;
use crate::tree::{Body, FunctionNode, Id, Kind, List, Record, Span, VariableKind};

impl<'a> Parser<'a, '_> {
    /// A script, or the code of an `eval` around which `has_private_name` finds the names of classes.
    pub(crate) fn script(
        mut self,
        context: Context,
        has_private_name: &dyn Fn(&JsString) -> bool,
    ) -> Fallible<Parsed> {
        self.function.context = context;
        self.open_scope(ScopeKind::Function, 0);
        self.advance();
        let statements = self.body_statements(T::End)?;
        let root = self.top_level(statements);
        self.finish(root, has_private_name)
    }

    /// A REPL's input: a script that may await. `is_at_end` learns whether a failure came after the last token.
    pub(crate) fn input(mut self, is_at_end: &mut bool) -> Fallible<Parsed> {
        self.function.await_is = Await::Operator;
        self.open_scope(ScopeKind::Function, 0);
        self.advance();
        let statements = self.body_statements(T::End).inspect_err(|_| *is_at_end = self.at(T::End))?;
        let root = self.top_level(statements);
        self.finish(root, &|_| false)
    }

    pub(crate) fn module(mut self) -> Fallible<Parsed> {
        self.function.context.is_strict = true;
        self.function.await_is = Await::Operator;
        self.open_scope(ScopeKind::Module, 0);
        self.advance();
        let statements = self.module_items()?;
        let root = self.top_level(statements);
        self.finish(root, &|_| false)
    }

    fn whole_text(&self) -> Span {
        Span { start: 0, end: self.text.len() as u32 }
    }

    fn top_level(&mut self, statements: List) -> Id {
        let record = Record {
            span: self.whole_text(),
            is_strict: self.is_strict(),
            is_async: self.function.last_await.is_some(),
            ..Record::new(FunctionKind::TopLevel, 0)
        };
        let body = Body { scope: self.close_scope(), statements, ..Body::default() };
        self.function_node(FunctionNode { record, name: None, binds_name: false, body: Some(body) })
    }

    /// All of the text as the body of a function.
    pub(crate) fn bare_function(mut self, parameters: &[JsString]) -> Fallible<Parsed> {
        let mut header = Header::anonymous(Record::new(FunctionKind::Ordinary, 0));
        self.probable_call = 0;
        let (mark, outer) = (self.tree.mark(), self.enter_function(header.record));
        self.probable_call = u32::MAX;
        for parameter in parameters {
            let (name, first_variable) =
                (self.names.intern(parameter.as_str()), self.next_variable(VariableKind::Parameter));
            self.declare(name, VariableKind::Parameter, Span::default())?;
            self.mark_ready(first_variable);
            let node = self.node(Kind::Identifier(name), 0);
            self.items.push(node);
        }
        let parameters = self.list(0);
        self.advance();
        let body = self.function_body(&mut header, parameters, |this| this.body_statements(T::End))?;
        self.advance();
        let root = self.leave_function(header, body, outer, mark);
        // It is never parsed again, and an arrow function may start where it does.
        self.outline.records.pop();
        self.finish(root, &|_| false)
    }

    /// What `new Function` made. Neither of the texts that it was given may end the part that it is in.
    pub(crate) fn dynamic_function(mut self, parameters_end: u32) -> Fallible<Parsed> {
        self.advance();
        self.expect(T::LParen)?;
        self.probable_call = self.token.start;
        let mut header = Header::anonymous(self.function_keywords()?);
        header.name = Some((self.identifier_name()?, self.advance().span()));
        self.parameters_end = Some(parameters_end);
        let root = self.function_rest(header)?;
        self.expect(T::RParen)?;
        if !self.at(T::End) {
            return Err(self.unexpected());
        }
        self.finish(root, &|_| false)
    }

    fn finish(mut self, root: Id, has_private_name: &dyn Fn(&JsString) -> bool) -> Fallible<Parsed> {
        self.check_literals(0)?;
        for name in std::mem::take(&mut self.scopes.private_names) {
            if let Some(start) = self.last_use(name)
                && !has_private_name(self.names.text(name))
            {
                let message = format!(
                    "Private field '{}' must be declared in an enclosing class",
                    self.names.show(name)
                );
                let dot = Span { start: start.saturating_sub(1), end: start };
                let is_property = dot.of(self.text).get(0) == Some(u16::from(b'.'));
                return Err(syntax_error(
                    message,
                    if is_property { dot } else { self.lexer.token(start).span() },
                ));
            }
        }
        let Self { tree, mut outline, lexer, linkage, .. } = self;
        outline.records.sort_unstable_by_key(|record| record.head);
        outline.records.shrink_to_fit();
        outline.captured.sort_unstable();
        outline.captured.shrink_to_fit();
        Ok(Parsed { tree, root, outline, notes: lexer.notes, linkage })
    }

    /// Readies a parse from `start` of text that has been checked, skipping the functions with heads from `first_head`.
    fn revisit(&mut self, outline: &'a Outline, start: u32, first_head: u32, is_strict: bool) {
        self.known = Some(outline);
        self.ahead = &outline.records[outline.records.partition_point(|record| record.head < first_head)..];
        // This allows all that any function does.
        self.function.context = Context::of_function(FunctionKind::DerivedConstructor, is_strict);
        self.open_scope(ScopeKind::Function, start);
        self.resume_at(start);
    }

    /// Parses a function again, and keeps its tree. The parser's text ends where the function does.
    pub(crate) fn function_again(
        mut self,
        outline: &'a Outline,
        record: Record,
        own_name: Option<Name>,
    ) -> Fallible<Parsed> {
        self.revisit(outline, record.head, record.head + 1, record.is_strict);
        let root = if record.kind == FunctionKind::Arrow {
            self.assignment()?
        } else {
            let name = own_name.map(|name| (name, Span::default()));
            self.function_rest(Header { name, binds_name: true, ..Header::anonymous(record) })?
        };
        self.finish(root, &|_| true)
    }

    /// Parses an expression of the function `record` again, from `start` to the end of the parser's text.
    pub(crate) fn expression_again(
        mut self,
        outline: &'a Outline,
        record: Record,
        start: u32,
    ) -> Fallible<Parsed> {
        self.revisit(outline, start, start, false);
        self.function.is_generator = record.is_generator;
        self.function.await_is = if record.is_async { Await::Operator } else { Await::Identifier };
        let root = self.expression()?;
        self.finish(root, &|_| true)
    }
}
