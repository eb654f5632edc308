//! Operators, from the comma down to calls and properties.

use super::errors::STRICT_EVAL;
use super::{Await, Parser, syntax_error};
use crate::lexer::token::T;
use crate::limits::{Fallible, Recursive};
use crate::names::Name;
use crate::tree::{Id, Kind, List, Span};

impl Parser<'_, '_> {
    pub(super) fn expression(&mut self) -> Fallible<Id> {
        let start = self.token.start;
        let expression = self.assignment()?;
        if !self.at(T::Comma) {
            return Ok(expression);
        }
        let first = self.items.len();
        self.items.push(expression);
        while self.eat(T::Comma) {
            let next = self.assignment()?;
            self.items.push(next);
        }
        let list = self.list(first);
        Ok(self.node(Kind::Sequence(list), start))
    }

    /// An expression between brackets of some kind, where `in` is always an operator.
    pub(super) fn inner_expression(&mut self) -> Fallible<Id> {
        self.with_in(true, Self::expression)
    }

    pub(super) fn inner_assignment(&mut self) -> Fallible<Id> {
        self.with_in(true, Self::assignment)
    }

    pub(super) fn assignment(&mut self) -> Fallible<Id> {
        self.nested(Self::assignment_here)
    }

    fn assignment_here(&mut self) -> Fallible<Id> {
        let start = self.token.start;
        if self.at(T::Yield) && self.function.is_generator {
            return self.yield_expression();
        }
        if let Some(arrow) = self.skip_known_function(None, false) {
            return Ok(arrow);
        }
        self.arrow_start = start;
        let (mark, first_literal) = (self.tree.mark(), self.unless_pattern.len());
        let mut left = self.binary(0)?;
        if self.at(T::Question) {
            left = self.conditional(left, start)?;
        }
        if self.at(T::Arrow) {
            return self.arrow_function(left, start, mark, first_literal);
        }
        let operator = self.token.kind;
        if !operator.is_assignment() {
            return Ok(left);
        }
        let position = self.token.start;
        let message = "Invalid left-hand side in assignment";
        match operator {
            T::Assign => self.check_assignment_target(left, start, message)?,
            T::AndAssign | T::OrAssign | T::CoalesceAssign
                if matches!(self.tree[left].kind, Kind::Call { .. }) =>
            {
                return Err(syntax_error(message, self.since(start)));
            }
            _ => self.check_simple_target(left, start, message)?,
        }
        self.advance();
        let value = self.assignment()?;
        Ok(self.node_at(Kind::Assign { operator, target: left, value }, start, position))
    }

    fn conditional(&mut self, test: Id, start: u32) -> Fallible<Id> {
        self.advance();
        let then = self.inner_assignment()?;
        self.expect(T::Colon)?;
        let otherwise = self.assignment()?;
        Ok(self.node(Kind::Conditional { test, then, otherwise }, start))
    }

    fn yield_expression(&mut self) -> Fallible<Id> {
        let keyword = self.unescaped_keyword()?;
        self.function.last_yield = Some(keyword.span());
        let kind = match self.token.kind {
            _ if self.can_end_statement() => Kind::Yield(None),
            T::RParen | T::RBracket | T::Colon | T::Comma | T::In => Kind::Yield(None),
            T::Star => {
                self.advance();
                Kind::YieldAll(self.assignment()?)
            }
            _ => Kind::Yield(Some(self.assignment()?)),
        };
        Ok(self.node(kind, keyword.start))
    }

    /// Operands joined by operators that bind more tightly than `floor`.
    #[inline]
    fn binary(&mut self, floor: u8) -> Fallible<Id> {
        let start = self.token.start;
        let left = if self.at(T::PrivateName) { self.private_before_in(floor)? } else { self.unary()? };
        if self.token.kind.precedence() <= floor { Ok(left) } else { self.binary_rest(left, start, floor) }
    }

    fn binary_rest(&mut self, mut left: Id, start: u32, floor: u8) -> Fallible<Id> {
        let mut last = T::End;
        loop {
            let operator = self.token.kind;
            if operator.precedence() <= floor || (operator == T::In && !self.allows_in) {
                return Ok(left);
            }
            if matches!((last, operator), (T::Coalesce, T::Or | T::And) | (T::Or | T::And, T::Coalesce)) {
                return Err(self.unexpected());
            }
            let position = self.advance().start;
            let right_floor = match operator {
                T::Power => operator.precedence() - 1,
                T::Coalesce => T::And.precedence(),
                _ => operator.precedence(),
            };
            let right = self.nested(|this| this.binary(right_floor))?;
            left = self.node_at(Kind::Binary { operator, left, right }, start, position);
            last = operator;
        }
    }

    fn private_before_in(&mut self, floor: u8) -> Fallible<Id> {
        if self.peek().kind != T::In || !self.allows_in || floor >= T::In.precedence() {
            return Err(self.unexpected());
        }
        let name = self.name_of(self.token);
        self.use_private_name(name, self.token.start);
        Ok(self.leaf(Kind::PrivateName(name)))
    }

    fn unary(&mut self) -> Fallible<Id> {
        let start = self.token.start;
        match self.token.kind {
            T::Not | T::Tilde | T::Plus | T::Minus | T::Typeof | T::Void | T::Delete => self.prefixed(),
            T::Await if self.function.await_is == Await::Operator => self.prefixed(),
            operator @ (T::Increment | T::Decrement) => {
                self.advance();
                let target_start = self.token.start;
                let target = self.nested(Self::unary)?;
                let message = "Invalid left-hand side expression in prefix operation";
                self.check_simple_target(target, target_start, message)?;
                Ok(self.node_at(Kind::Update { operator, is_prefix: true, target }, start, target_start))
            }
            _ => {
                let target = self.left_hand_side()?;
                let operator = self.token.kind;
                if !matches!(operator, T::Increment | T::Decrement) || self.token.after_newline {
                    return Ok(target);
                }
                self.check_simple_target(
                    target,
                    start,
                    "Invalid left-hand side expression in postfix operation",
                )?;
                self.advance();
                Ok(self.node(Kind::Update { operator, is_prefix: false, target }, start))
            }
        }
    }

    fn prefixed(&mut self) -> Fallible<Id> {
        let token = self.unescaped_keyword()?;
        match token.kind {
            T::Not => self.probable_call = self.token.start,
            T::Await => self.function.last_await = Some(token.span()),
            _ => {}
        }
        let operand = self.nested(Self::unary)?;
        if token.kind == T::Delete {
            let inner = if let Kind::Chain(inner) = self.tree[operand].kind { inner } else { operand };
            self.note_property_changed(inner);
            let refusal = match self.tree[inner].kind {
                Kind::Identifier(_) if self.is_strict() => {
                    Some("Delete of an unqualified identifier in strict mode.")
                }
                Kind::Private { .. } => Some("Private fields can not be deleted"),
                _ => None,
            };
            if let Some(message) = refusal {
                return Err(syntax_error(message, self.previous.span()));
            }
        }
        if self.at(T::Power) {
            let message = "Unary operator used immediately before exponentiation expression. \
                Parenthesis must be used to disambiguate operator precedence";
            return Err(syntax_error(message, Span { start: token.start, end: self.token.end }));
        }
        let kind = match token.kind {
            T::Await => Kind::Await(operand),
            operator => Kind::Unary { operator, operand },
        };
        Ok(self.node(kind, token.start))
    }

    /// Checks the operand, which began at `start`, of an operator that assigns to it.
    pub(super) fn check_simple_target(&mut self, target: Id, start: u32, message: &str) -> Fallible {
        match self.tree[target].kind {
            Kind::Identifier(name) => self.note_assignment(name, target),
            Kind::Member { .. } | Kind::Index { .. } | Kind::Private { .. } => {
                self.note_property_changed(target);
                Ok(())
            }
            // It throws when it runs, for the sake of old pages.
            Kind::Call { callee, .. }
                if !self.is_strict() && !matches!(self.tree[callee].kind, Kind::Super) =>
            {
                Ok(())
            }
            _ => Err(syntax_error(message, self.since(start))),
        }
    }

    pub(super) fn note_assignment(&mut self, name: Name, target: Id) -> Fallible {
        if name.is_eval_or_arguments() && self.is_strict() {
            return Err(self.error_at(STRICT_EVAL, target));
        }
        self.tree.assignments.push((self.previous.end - 1, name));
        Ok(())
    }

    #[inline]
    pub(super) fn left_hand_side(&mut self) -> Fallible<Id> {
        let start = self.token.start;
        let primary = self.primary()?;
        match self.token.kind {
            T::Dot | T::LBracket | T::LParen | T::QuestionDot | T::Template => {
                self.links(primary, start, true)
            }
            _ => Ok(primary),
        }
    }

    /// The properties, templates and, unless this is the operand of `new`, calls that follow `object`.
    pub(super) fn links(&mut self, mut object: Id, start: u32, allows_calls: bool) -> Fallible<Id> {
        let mut is_chain = false;
        loop {
            self.guard.step()?;
            object = match self.token.kind {
                T::Dot => {
                    self.advance();
                    self.member(object, start)?
                }
                T::LBracket => {
                    let position = self.advance().start;
                    let key = self.inner_expression()?;
                    self.expect(T::RBracket)?;
                    self.node_at(Kind::Index { object, key }, start, position)
                }
                T::LParen if allows_calls => self.call(object, start)?,
                T::QuestionDot if !allows_calls => {
                    return Err(self.error_here("Invalid optional chain from new expression"));
                }
                T::QuestionDot => {
                    is_chain = true;
                    self.note_property_changed(object);
                    let optional = self.node(Kind::Optional(object), start);
                    self.advance();
                    match self.token.kind {
                        T::LParen | T::LBracket | T::Template => optional,
                        _ => self.member(optional, start)?,
                    }
                }
                T::Template if is_chain => {
                    return Err(self.error_here("Invalid tagged template on optional chain"));
                }
                T::Template => {
                    let position = self.token.start;
                    let parts = self.template(true)?;
                    self.node_at(Kind::Tagged { tag: object, parts }, start, position)
                }
                _ if is_chain => return Ok(self.node(Kind::Chain(object), start)),
                _ => return Ok(object),
            };
        }
    }

    fn member(&mut self, object: Id, start: u32) -> Fallible<Id> {
        let kind = match self.token.kind {
            kind if kind.is_word() => Kind::Member { object },
            T::PrivateName if matches!(self.tree[object].kind, Kind::Super) => {
                return Err(self.error_here("Unexpected private field"));
            }
            T::PrivateName => {
                let name = self.name_of(self.token);
                self.use_private_name(name, self.token.start);
                Kind::Private { object, name }
            }
            _ => return Err(self.unexpected()),
        };
        if matches!(self.tree[object].kind, Kind::Identifier(Name::ARGUMENTS)) && self.at_word("length") {
            self.function.length_reads += 1;
        }
        let position = self.advance().start;
        Ok(self.node_at(kind, start, position))
    }

    fn call(&mut self, callee: Id, start: u32) -> Fallible<Id> {
        self.note_property_changed(callee);
        let is_named = self.previous.kind.is_identifier() || self.previous.kind == T::Super;
        let position = if is_named { self.previous.start } else { self.token.start };
        if matches!(self.tree[callee].kind, Kind::Identifier(Name::EVAL)) {
            self.use_direct_eval(position);
        }
        let arguments = self.arguments()?;
        Ok(self.node_at(Kind::Call { callee, arguments }, start, position))
    }

    pub(super) fn arguments(&mut self) -> Fallible<List> {
        self.advance();
        let first = self.items.len();
        while !self.at(T::RParen) {
            let argument = self.element()?;
            self.items.push(argument);
            if !self.eat(T::Comma) {
                break;
            }
        }
        if self.eat(T::RParen) {
            return Ok(self.list(first));
        }
        if self.at(T::Illegal) {
            return Err(self.flaw());
        }
        Err(syntax_error("missing ) after argument list", self.previous.span()))
    }

    /// An argument or an element of an array, which may be spread.
    pub(super) fn element(&mut self) -> Fallible<Id> {
        if !self.at(T::Ellipsis) {
            return self.inner_assignment();
        }
        let start = self.advance().start;
        let operand = self.inner_assignment()?;
        let spread = self.node(Kind::Spread(operand), start);
        // A pattern allows no comma after its rest element, and the list does not show a last one.
        self.tree.node_mut(spread).is_followed_by_comma = self.at(T::Comma);
        Ok(spread)
    }
}
