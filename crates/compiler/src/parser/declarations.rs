//! Declares variables, and refuses those that clash.

use super::scopes::{Declared, OpenVariable, ScopeKind};
use super::{Parser, redeclared, syntax_error};
use crate::lexer::token::T;
use crate::limits::Fallible;
use crate::names::Name;
use crate::tree::{Id, Kind, Span, Variable, VariableKind};

impl Parser<'_, '_> {
    /// Adds a variable to the open scope `scope`, in front of `shadowed`. The caller links to it.
    fn add_to(
        &mut self,
        scope: u32,
        variable: (Name, VariableKind, Span),
        shadowed: Option<Declared>,
    ) -> Declared {
        let (name, kind, span) = variable;
        self.function.may_change_length |= name == Name::ARGUMENTS || name == Name::WITH;
        let variables = &mut self.scopes.open[scope as usize].variables;
        let ready = Span::default();
        let variable =
            Variable { name, kind, span, ready, is_used: false, is_used_early: false, is_captured: false };
        variables.push(OpenVariable { variable, shadowed, last_var: Span::default() });
        Declared { scope, index: variables.len() as u32 - 1 }
    }

    /// Adds a variable to the current scope, with no checks.
    pub(super) fn add_variable(&mut self, name: Name, kind: VariableKind, span: Span) -> &mut Variable {
        let shadowed = self.names.chains(name).innermost;
        let declared = self.add_to(self.scopes.depth(), (name, kind, span), shadowed);
        self.names.chains(name).innermost = Some(declared);
        &mut self.scopes.get(declared).variable
    }

    /// The current scope's variable called `name`.
    pub(super) fn own_variable(&mut self, name: Name) -> Option<&mut Variable> {
        let declared =
            self.names.chains(name).innermost.filter(|found| found.scope == self.scopes.depth())?;
        Some(&mut self.scopes.get(declared).variable)
    }

    pub(super) fn declare(&mut self, name: Name, kind: VariableKind, span: Span) -> Fallible {
        match kind {
            VariableKind::Var | VariableKind::Function => self.declare_var(name, kind, span),
            VariableKind::Parameter => {
                if self.own_variable(name).is_none() {
                    self.add_variable(name, kind, span);
                } else {
                    self.function.duplicate_parameter.get_or_insert(span);
                }
                Ok(())
            }
            _ => self.declare_lexical(name, kind, span),
        }
    }

    fn declare_lexical(&mut self, name: Name, kind: VariableKind, span: Span) -> Fallible {
        if name == Name::LET && kind.has_dead_zone() && self.scopes.current().kind != ScopeKind::Catch {
            return Err(syntax_error("let is disallowed as a lexically bound name", span));
        }
        let (depth, is_strict) = (self.scopes.depth(), self.is_strict());
        let scope = self.scopes.current();
        let (start, var_scope) = (scope.start, scope.var_scope);
        let follows_parameters = matches!(scope.kind, ScopeKind::Body | ScopeKind::CatchBody);
        let mut next = self.names.chains(name).innermost;
        while let Some(declared) = next {
            let other = self.scopes.get(declared);
            let is_repeatable = kind == VariableKind::BlockFunction { is_plain: true } && !is_strict;
            if declared.scope == depth && is_repeatable && other.variable.kind == kind {
                return Ok(());
            }
            if declared.scope == depth || (follows_parameters && declared.scope + 1 == depth) {
                return Err(redeclared(self.names, name, span));
            }
            if declared.scope == var_scope && other.last_var.end > start {
                return Err(redeclared(self.names, name, other.last_var));
            }
            // A `var` passes only the parameter of a `catch`.
            next = other.shadowed.filter(|_| other.variable.kind == VariableKind::Caught);
        }
        self.add_variable(name, kind, span);
        Ok(())
    }

    fn declare_var(&mut self, name: Name, kind: VariableKind, span: Span) -> Fallible {
        let var_scope = self.scopes.current().var_scope;
        let (mut inner, mut next) = (None, self.names.chains(name).innermost);
        while let Some(declared) = next.filter(|declared| declared.scope >= var_scope) {
            let other = self.scopes.get(declared);
            if other.variable.kind.is_lexical() {
                return Err(redeclared(self.names, name, span));
            }
            if declared.scope == var_scope {
                other.last_var = span;
                if other.variable.kind == VariableKind::Var {
                    other.variable.kind = kind;
                }
                return Ok(());
            }
            (inner, next) = (next, other.shadowed);
        }
        let declared = self.add_to(var_scope, (name, kind, span), next);
        self.scopes.get(declared).last_var = span;
        match inner {
            Some(inner) => self.scopes.get(inner).shadowed = Some(declared),
            None => self.names.chains(name).innermost = Some(declared),
        }
        Ok(())
    }

    /// The scope that takes declarations of `kind`, and the index that its next variable will have.
    pub(super) fn next_variable(&mut self, kind: VariableKind) -> Declared {
        let scope = if kind.is_var() { self.scopes.current().var_scope } else { self.scopes.depth() };
        Declared { scope, index: self.scopes.open[scope as usize].variables.len() as u32 }
    }

    /// Notes that the variables from `first` on have their values from here on.
    pub(super) fn mark_ready(&mut self, first: Declared) {
        let scope = &mut self.scopes.open[first.scope as usize];
        for (index, open) in scope.variables.iter_mut().enumerate().skip(first.index as usize) {
            let is_var = open.variable.kind.is_var();
            // The value may have gone to the object of a `with`, or to the parameter of a `catch`.
            let is_innermost =
                self.names.chains(open.variable.name).innermost.is_some_and(|own| own.scope == first.scope);
            if is_var && (self.function.in_with || !is_innermost) {
                continue;
            }
            open.variable.ready = Span { start: self.previous.end, end: u32::MAX };
            if is_var || scope.kind == ScopeKind::Switch {
                self.scopes.ready_in_region.push(Declared { scope: first.scope, index: index as u32 });
            }
        }
    }

    /// Parses code that control can pass by. What it initialises is not ready after it.
    #[inline]
    pub(super) fn region<R>(&mut self, parse: impl FnOnce(&mut Self) -> Fallible<R>) -> Fallible<R> {
        let first = self.scopes.ready_in_region.len();
        let result = parse(self)?;
        while self.scopes.ready_in_region.len() > first
            && let Some(declared) = self.scopes.ready_in_region.pop()
        {
            self.scopes.get(declared).variable.ready.end = self.previous.end;
        }
        Ok(result)
    }

    /// Declares a function. A plain one is neither async nor a generator.
    pub(super) fn declare_function(&mut self, name: Name, span: Span, is_plain: bool) -> Fallible {
        let kind = match self.scopes.current().kind {
            ScopeKind::Function | ScopeKind::Body => VariableKind::Function,
            _ => VariableKind::BlockFunction { is_plain },
        };
        self.declare(name, kind, span)
    }

    /// Offers a plain function that the current block declares to the scope around that block.
    pub(super) fn offer_for_hoisting(&mut self, name: Name, declaration: Id) {
        let depth = self.scopes.depth();
        if !self.is_strict() && self.scopes.current().var_scope != depth {
            self.scopes.open[depth as usize - 1].hoistable.push((name, declaration));
        }
    }

    /// Annex B: a function in a block also gets a `var`, if that would be no error and would hide no parameter.
    pub(super) fn hoist_block_functions(&mut self) {
        if self.scopes.current().hoistable.is_empty() {
            return;
        }
        let depth = self.scopes.depth();
        let is_body = self.scopes.current().kind == ScopeKind::Body;
        for (name, declaration) in std::mem::take(&mut self.scopes.current().hoistable) {
            let mut next = self.names.chains(name).innermost;
            let mut is_blocked = false;
            while let Some(declared) = next.filter(|declared| declared.scope + u32::from(is_body) >= depth) {
                let other = self.scopes.get(declared);
                is_blocked |=
                    other.variable.kind.is_lexical() || other.variable.kind == VariableKind::Parameter;
                next = other.shadowed;
            }
            if is_blocked {
                continue;
            }
            if self.scopes.current().var_scope != depth {
                self.scopes.open[depth as usize - 1].hoistable.push((name, declaration));
                continue;
            }
            if self.own_variable(name).is_none() {
                self.add_variable(name, VariableKind::HoistedVar, self.tree[declaration].span);
            }
            if let Kind::FunctionDeclaration { is_hoisted, .. } = &mut self.tree.node_mut(declaration).kind {
                *is_hoisted = true;
            }
        }
    }

    /// The kind of the `let`, `const` or `using` declaration that starts here, if one does.
    pub(super) fn lexical_kind(&self, in_for: bool) -> Option<VariableKind> {
        let binds = |token: crate::lexer::token::Token| !token.after_newline && token.kind.is_identifier();
        match self.token.kind {
            T::Const => Some(VariableKind::Const),
            T::Let if !self.token.escaped => {
                let next = self.peek().kind;
                let is_declaration =
                    next.is_identifier() || matches!(next, T::LBracket | T::LBrace | T::EscapedKeyword);
                is_declaration.then_some(VariableKind::Let)
            }
            T::Using => {
                let next = self.peek();
                let is_of = in_for && next.kind == T::Of && self.token_after(next).kind != T::Assign;
                (binds(next) && !is_of).then_some(VariableKind::Using)
            }
            T::Await if self.function.await_is == super::Await::Operator => {
                let next = self.peek();
                let is_declaration =
                    next.kind == T::Using && !next.after_newline && binds(self.token_after(next));
                is_declaration.then_some(VariableKind::AwaitUsing)
            }
            _ => None,
        }
    }

    /// A declaration from its keyword on, without the semicolon. In a `for`, `in` or `of` may stand for a value.
    pub(super) fn declaration(&mut self, kind: VariableKind, in_for: bool) -> Fallible<Id> {
        let keyword = self.unescaped_keyword()?;
        if kind == VariableKind::AwaitUsing {
            self.function.last_await = Some(keyword.span());
            self.advance();
        }
        let is_using = matches!(kind, VariableKind::Using | VariableKind::AwaitUsing);
        let first = self.items.len();
        loop {
            let (start, first_variable) = (self.token.start, self.next_variable(kind));
            let target = if is_using { self.binding_identifier(kind)? } else { self.binding_target(kind)? };
            let position = if self.eat(T::Assign) { Some(self.token.start) } else { None };
            let value = position.map(|_| self.assignment()).transpose()?;
            let is_iterated = in_for && matches!(self.token.kind, T::In | T::Of);
            if value.is_none() && !is_iterated {
                let missing = match (self.tree[target].kind, kind) {
                    (Kind::Array(_) | Kind::Object(_), _) => Some("destructuring"),
                    (_, VariableKind::Const) => Some("const"),
                    (_, VariableKind::Using) => Some("using"),
                    (_, VariableKind::AwaitUsing) => Some("await using"),
                    _ => None,
                };
                if let Some(what) = missing {
                    return Err(self.error_at(&format!("Missing initializer in {what} declaration"), target));
                }
            }
            if !is_iterated && (value.is_some() || kind != VariableKind::Var) {
                self.mark_ready(first_variable);
            }
            let declarator =
                self.node_at(Kind::Declarator { target, value }, start, position.unwrap_or(start));
            self.items.push(declarator);
            if !self.eat(T::Comma) {
                let declarators = self.list(first);
                return Ok(self.node(Kind::Declaration { kind, declarators }, keyword.start));
            }
        }
    }

    /// A statement that gives the variable `target` its value, for a class or a default export.
    pub(super) fn initialization(&mut self, target: Id, value: Id, start: u32) -> Id {
        let declarator = self.node(Kind::Declarator { target, value: Some(value) }, start);
        let declarators = self.list_of(declarator);
        self.node(Kind::Declaration { kind: VariableKind::Let, declarators }, start)
    }
}
