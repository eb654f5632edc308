//! Classes.

use super::errors::STRICT_EVAL;
use super::functions::Header;
use super::literals::MemberHead;
use super::scopes::ScopeKind;
use super::{Await, Parser, redeclared};
use crate::Kind as FunctionKind;
use crate::lexer::token::T;
use crate::limits::Fallible;
use crate::names::Name;
use crate::tree::{Class, Id, Kind, PropertyKind, Record, Scope, Span, VariableKind};

impl Parser<'_, '_> {
    /// Only a default export may lack a name. Gives the statement, and the name that it declares.
    pub(super) fn class_declaration(&mut self, is_default_export: bool) -> Fallible<(Id, Name)> {
        let keyword = self.token;
        let (class, name) = self.class(!is_default_export)?;
        let (name, span) = name.unwrap_or((Name::DEFAULT_EXPORT, keyword.span()));
        let first_variable = self.next_variable(VariableKind::Let);
        self.declare(name, VariableKind::Let, span)?;
        self.mark_ready(first_variable);
        let target = self.tree.add(Kind::Identifier(name), span, span.start);
        Ok((self.initialization(target, class, keyword.start), name))
    }

    pub(super) fn class(&mut self, needs_name: bool) -> Fallible<(Id, Option<(Name, Span)>)> {
        let start = self.advance().start;
        let was_strict = std::mem::replace(&mut self.function.context.is_strict, true);
        self.open_scope(ScopeKind::Block, start);
        let mut name = None;
        if needs_name || !matches!(self.token.kind, T::Extends | T::LBrace) {
            let own = self.identifier_name()?;
            if own.is_eval_or_arguments() {
                return Err(self.error_here(STRICT_EVAL));
            }
            let span = self.advance().span();
            self.add_variable(own, VariableKind::Const, span);
            name = Some((own, span));
        }
        let parent = if self.eat(T::Extends) { Some(self.left_hand_side()?) } else { None };
        self.open_scope(ScopeKind::Block, self.token.start);
        self.expect(T::LBrace)?;
        let (first, mut constructor) = (self.items.len(), None);
        while !self.eat(T::RBrace) {
            if !self.eat(T::Semicolon) {
                self.class_member(parent.is_some(), &mut constructor)?;
            }
        }
        self.function.context.is_strict = was_strict;
        let (members, private_scope, name_scope) = (self.list(first), self.close_scope(), self.close_scope());
        let own = name.map(|name| name.0);
        self.tree.classes.push(Class { name: own, name_scope, parent, private_scope, constructor, members });
        Ok((self.node(Kind::Class(self.tree.classes.len() as u32 - 1), start), name))
    }

    fn class_member(&mut self, is_derived: bool, constructor: &mut Option<Id>) -> Fallible {
        let start = self.token.start;
        let is_static = self.at(T::Static) && self.is_modifier() && self.eat(T::Static);
        let (key, value, kind) = if is_static && self.at(T::LBrace) {
            let block = self.static_block()?;
            (block, block, PropertyKind::StaticBlock)
        } else {
            let mut head = self.member_head(true)?;
            if head.kind == PropertyKind::Value {
                head.kind = PropertyKind::Field;
            }
            if self.check_member_key(&head, is_static)? {
                if constructor.is_some() {
                    return Err(self.error_at("A class may only have one constructor", head.key));
                }
                let kind =
                    if is_derived { FunctionKind::DerivedConstructor } else { FunctionKind::BaseConstructor };
                *constructor = Some(self.method(Record { kind, ..head.record }, head.kind)?);
                return Ok(());
            }
            let value = if head.kind == PropertyKind::Field {
                self.field(is_static)?
            } else {
                self.method(head.record, head.kind)?
            };
            (head.key, value, head.kind)
        };
        let member = self.node(Kind::Property { key, value, kind, is_static }, start);
        self.items.push(member);
        Ok(())
    }

    /// Checks and declares the key, and says whether the member is the constructor.
    fn check_member_key(&mut self, head: &MemberHead, is_static: bool) -> Fallible<bool> {
        let message = if let Kind::PrivateName(name) = self.tree[head.key].kind {
            if *self.names.text(name) != "#constructor" {
                return self.declare_private(name, head, is_static).map(|()| false);
            }
            if head.kind == PropertyKind::Field {
                "Classes may not have a field named 'constructor'"
            } else {
                "Class constructor may not be a private method"
            }
        } else if is_static && self.is_key(head.key, Name::PROTOTYPE) {
            "Classes may not have a static property named 'prototype'"
        } else if !self.is_key(head.key, Name::CONSTRUCTOR) {
            return Ok(false);
        } else {
            match head.kind {
                PropertyKind::Field => "Classes may not have a field named 'constructor'",
                _ if is_static => return Ok(false),
                PropertyKind::Getter | PropertyKind::Setter => "Class constructor may not be an accessor",
                _ if head.record.is_generator => "Class constructor may not be a generator",
                _ if head.record.is_async => "Class constructor may not be an async method",
                _ => return Ok(true),
            }
        };
        Err(self.error_at(message, head.key))
    }

    fn declare_private(&mut self, name: Name, head: &MemberHead, is_static: bool) -> Fallible {
        let span = self.tree[head.key].span;
        let (is_getter, is_setter) = (head.kind == PropertyKind::Getter, head.kind == PropertyKind::Setter);
        let accessor = |has_getter, has_setter| VariableKind::PrivateMethod {
            is_static,
            is_method: false,
            has_getter,
            has_setter,
        };
        let kind = match head.kind {
            PropertyKind::Field => VariableKind::PrivateField,
            PropertyKind::Method => VariableKind::PrivateMethod {
                is_static,
                is_method: true,
                has_getter: false,
                has_setter: false,
            },
            _ => accessor(is_getter, is_setter),
        };
        match self.own_variable(name) {
            None => self.add_variable(name, kind, span).is_captured = true,
            Some(other) if other.kind == accessor(is_setter, is_getter) => other.kind = accessor(true, true),
            Some(_) => return Err(redeclared(self.names, name, span)),
        }
        Ok(())
    }

    fn field(&mut self, is_static: bool) -> Fallible<Id> {
        let has_value = self.eat(T::Assign);
        let start = self.token.start;
        let initializer = if has_value {
            let (value, scope) = self.in_initializer(is_static, Self::inner_assignment)?;
            self.node(Kind::Initializer { scope, value: Some(value) }, start)
        } else {
            self.node(Kind::Initializer { scope: Scope::default(), value: None }, self.previous.start)
        };
        self.semicolon()?;
        Ok(initializer)
    }

    fn static_block(&mut self) -> Fallible<Id> {
        let start = self.token.start;
        let (body, scope) = self.in_initializer(true, |this| {
            this.advance();
            let body = this.with_in(true, |this| this.statements(T::RBrace))?;
            this.advance();
            Ok(body)
        })?;
        Ok(self.node(Kind::Block { scope, body }, start))
    }

    /// Parses code that runs as a part of a class's initialiser. Its tree stays with that of the class.
    fn in_initializer<R>(
        &mut self,
        is_static: bool,
        parse: impl FnOnce(&mut Self) -> Fallible<R>,
    ) -> Fallible<(R, Scope)> {
        let start = self.token.start;
        let mut header = Header::anonymous(Record::new(FunctionKind::Method, start));
        let outer = self.enter_function(header.record);
        self.function.context.forbids_arguments = true;
        self.function.allows_return = false;
        if is_static || self.is_module || outer.await_is == Await::Reserved {
            self.function.await_is = Await::Reserved;
        }
        let result = parse(self)?;
        self.declare_implicit(&mut header, true);
        let scope = self.close_scope();
        self.function = outer;
        self.scopes.end_function(self.since(start));
        Ok((result, scope))
    }
}
