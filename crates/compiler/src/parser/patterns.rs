//! Patterns: those of declarations, which are parsed as such, and literals that turn out to be patterns.

use super::Parser;
use super::errors::{BAD_TARGET, STRICT_EVAL};
use crate::lexer::token::T;
use crate::limits::{Fallible, Recursive};
use crate::tree::{Id, Kind, PropertyKind, VariableKind};

const REST_NOT_LAST: &str = "Rest element must be last element";

/// What a literal that becomes a pattern is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Assignment,
    Parameter,
}

impl Parser<'_, '_> {
    pub(super) fn binding_identifier(&mut self, kind: VariableKind) -> Fallible<Id> {
        let name = self.identifier_name()?;
        if name.is_eval_or_arguments() && self.is_strict() {
            return Err(self.error_here(STRICT_EVAL));
        }
        self.declare(name, kind, self.token.span())?;
        Ok(self.leaf(Kind::Identifier(name)))
    }

    pub(super) fn binding_target(&mut self, kind: VariableKind) -> Fallible<Id> {
        match self.token.kind {
            T::LBracket => self.nested(|this| this.array_binding(kind)),
            T::LBrace => self.nested(|this| this.object_binding(kind)),
            _ => self.binding_identifier(kind),
        }
    }

    /// A target and its default, if it has one.
    pub(super) fn binding_element(&mut self, kind: VariableKind) -> Fallible<Id> {
        let start = self.token.start;
        let target = self.binding_target(kind)?;
        if !self.eat(T::Assign) {
            return Ok(target);
        }
        let value = self.inner_assignment()?;
        Ok(self.node(Kind::Assign { operator: T::Assign, target, value }, start))
    }

    pub(super) fn binding_rest(&mut self, kind: VariableKind, not_last: &str) -> Fallible<Id> {
        let start = self.advance().start;
        let target = self.binding_target(kind)?;
        let rest = self.node(Kind::Spread(target), start);
        match self.token.kind {
            T::Assign if not_last == REST_NOT_LAST => Err(self.error_at(BAD_TARGET, rest)),
            T::Assign => Err(self.error_here("Rest parameter may not have a default initializer")),
            T::Comma if not_last == REST_NOT_LAST => Err(self.error_at(not_last, rest)),
            T::Comma => Err(self.error_here(not_last)),
            _ => Ok(rest),
        }
    }

    fn array_binding(&mut self, kind: VariableKind) -> Fallible<Id> {
        let start = self.advance().start;
        let first = self.items.len();
        while !self.eat(T::RBracket) {
            let element = match self.token.kind {
                T::Comma => self.node(Kind::Elision, self.previous.end),
                T::Ellipsis => self.binding_rest(kind, REST_NOT_LAST)?,
                _ => self.binding_element(kind)?,
            };
            self.items.push(element);
            if !self.at(T::RBracket) {
                self.expect(T::Comma)?;
            }
        }
        let elements = self.list(first);
        Ok(self.node(Kind::Array(elements), start))
    }

    fn object_binding(&mut self, kind: VariableKind) -> Fallible<Id> {
        let start = self.advance().start;
        let first = self.items.len();
        while !self.eat(T::RBrace) {
            let property = self.property_binding(kind)?;
            self.items.push(property);
            if !self.at(T::RBrace) {
                self.expect(T::Comma)?;
            }
        }
        let properties = self.list(first);
        Ok(self.node(Kind::Object(properties), start))
    }

    fn property_binding(&mut self, kind: VariableKind) -> Fallible<Id> {
        let token = self.token;
        if token.kind == T::Ellipsis {
            if matches!(self.peek().kind, T::LBracket | T::LBrace) {
                self.advance();
                return Err(
                    self.error_here("`...` must be followed by an identifier in declaration contexts")
                );
            }
            return self.binding_rest(kind, REST_NOT_LAST);
        }
        let key = if token.kind.is_identifier() && self.is_shorthand() {
            self.tree.add(Kind::Word, token.span(), token.start)
        } else {
            let key = self.key()?;
            self.colon_after_key()?;
            key
        };
        let value = self.binding_element(kind)?;
        Ok(self.node(Kind::Property { key, value, kind: PropertyKind::Value, is_static: false }, token.start))
    }

    /// Checks what stands, from `start` on, before `=`, or before `in` or `of` in a `for`.
    pub(super) fn check_assignment_target(&mut self, target: Id, start: u32, message: &str) -> Fallible {
        let node = self.tree[target];
        match node.kind {
            Kind::Array(_) | Kind::Object(_) if !node.is_parenthesized => {
                self.make_target(target, Role::Assignment)
            }
            _ => self.check_simple_target(target, start, message),
        }
    }

    /// Makes an expression into a target that may have a default.
    pub(super) fn make_element(&mut self, element: Id, role: Role) -> Fallible {
        let node = self.tree[element];
        match node.kind {
            Kind::Assign { operator: T::Assign, target, .. } if !node.is_parenthesized => {
                let is_checked = role == Role::Assignment && self.tree[target].is_pattern;
                if is_checked { Ok(()) } else { self.make_target(target, role) }
            }
            _ => self.make_target(element, role),
        }
    }

    pub(super) fn make_target(&mut self, target: Id, role: Role) -> Fallible {
        let node = self.tree[target];
        self.tree.node_mut(target).is_pattern = true;
        match (node.kind, role) {
            (Kind::Identifier(name), Role::Assignment) => self.note_assignment(name, target),
            (Kind::Member { .. } | Kind::Index { .. } | Kind::Private { .. }, Role::Assignment) => {
                self.note_property_changed(target);
                Ok(())
            }
            _ if node.is_parenthesized => Err(self.error_at(BAD_TARGET, target)),
            (Kind::Identifier(name), Role::Parameter) => {
                self.declare(name, VariableKind::Parameter, node.span)
            }

            (Kind::Array(items) | Kind::Object(items), _) => self.nested(|this| {
                let is_array = matches!(node.kind, Kind::Array(_));
                (0..items.len as usize)
                    .try_for_each(|index| this.make_item(this.tree[items][index], is_array, role))
            }),
            _ => Err(self.error_at(BAD_TARGET, target)),
        }
    }

    fn make_item(&mut self, item: Id, is_array: bool, role: Role) -> Fallible {
        let node = self.tree[item];
        match node.kind {
            Kind::Elision => Ok(()),
            Kind::Spread(_) if node.is_followed_by_comma => Err(self.error_at(REST_NOT_LAST, item)),
            Kind::Spread(target)
                if !is_array && matches!(self.tree[target].kind, Kind::Array(_) | Kind::Object(_)) =>
            {
                Err(self.error_at(
                    "`...` must be followed by an assignable reference in assignment contexts",
                    target,
                ))
            }
            Kind::Spread(target) => self.make_target(target, role),
            Kind::Property { kind: PropertyKind::Value | PropertyKind::Prototype, value, .. } => {
                self.tree.node_mut(item).is_pattern = true;
                self.make_element(value, role)
            }
            _ => self.make_element(item, role),
        }
    }
}
