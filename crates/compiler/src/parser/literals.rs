//! Literals: strings, templates, regular expressions, arrays and objects.

use boa_string::JsStr;

use super::{Parser, syntax_error};
use crate::Kind as FunctionKind;
use crate::lexer::token::T;
use crate::limits::{Fallible, with_stack};
use crate::names::Name;
use crate::tree::{Id, Kind, List, PropertyKind, Record, Span};

/// What comes before the parameters or the value of a member.
pub(super) struct MemberHead {
    pub(super) key: Id,
    /// `Value` unless a modifier or a parenthesis shows otherwise.
    pub(super) kind: PropertyKind,
    pub(super) record: Record,
}

impl Parser<'_, '_> {
    pub(super) fn simple_literal(&mut self) -> Fallible<Id> {
        if self.token.flawed && self.is_strict() {
            return Err(self.flaw());
        }
        Ok(self.leaf(match self.token.kind {
            T::Number => Kind::Number,
            T::BigInt => Kind::BigInt,
            _ => Kind::String,
        }))
    }

    pub(super) fn template(&mut self, is_tagged: bool) -> Fallible<List> {
        let first = self.items.len();
        loop {
            let token = self.token;
            if token.kind == T::Illegal || (token.flawed && !is_tagged) {
                return Err(self.flaw());
            }
            let is_last = self.text.get(token.end as usize - 1) == Some(u16::from(b'`'));
            let span = Span { start: token.start + 1, end: token.end - if is_last { 1 } else { 2 } };
            let piece = self.tree.add(Kind::Piece { is_valid: !token.flawed }, span, span.start);
            self.items.push(piece);
            self.advance();
            if is_last {
                return Ok(self.list(first));
            }
            let substitution = self.inner_expression()?;
            self.items.push(substitution);
            if !self.at(T::RBrace) {
                return Err(self.error_at("Missing } in template expression", substitution));
            }
            self.note_literal_start();
            self.token = self.lexer.template_piece(self.token.start);
        }
    }

    pub(super) fn regexp(&mut self) -> Fallible<Id> {
        self.note_literal_start();
        let start = self.token.start;
        let (slash, end) = self
            .lexer
            .regexp(start)
            .map_err(|span| syntax_error("Invalid regular expression: missing /", span))?;
        if self.known.is_none() {
            let flags_span = Span { start: slash + 1, end };
            let flags = flags_span.of(self.text).to_std_string_lossy();
            let is_valid = flags
                .char_indices()
                .all(|(at, flag)| "dgimsuvy".contains(flag) && !flags[..at].contains(flag));
            if !is_valid || (flags.contains('u') && flags.contains('v')) {
                return Err(syntax_error("Invalid regular expression flags", flags_span));
            }
            let pattern = Span { start: start + 1, end: slash }.of(self.text);
            if let Err(reason) = with_stack(|| check_pattern(pattern, &flags)) {
                let message =
                    format!("Invalid regular expression: /{}/{flags}: {reason}", pattern.display_lossy());
                return Err(syntax_error(message, Span { start, end }));
            }
        }
        self.resume_at(end);
        Ok(self.node(Kind::RegExp { slash }, start))
    }

    pub(super) fn array_literal(&mut self) -> Fallible<Id> {
        let start = self.advance().start;
        let first = self.items.len();
        while !self.eat(T::RBracket) {
            let element =
                if self.at(T::Comma) { self.node(Kind::Elision, self.previous.end) } else { self.element()? };
            self.items.push(element);
            if !self.at(T::RBracket) {
                self.expect(T::Comma)?;
            }
        }
        let elements = self.list(first);
        Ok(self.node(Kind::Array(elements), start))
    }

    pub(super) fn object_literal(&mut self) -> Fallible<Id> {
        let start = self.advance().start;
        let first = self.items.len();
        let mut has_prototype = false;
        while !self.eat(T::RBrace) {
            let property = if self.at(T::Ellipsis) { self.element()? } else { self.property()? };
            if let Kind::Property { kind: PropertyKind::Prototype, key, .. } = self.tree[property].kind
                && std::mem::replace(&mut has_prototype, true)
            {
                let message = "Duplicate __proto__ fields are not allowed in object literals";
                self.unless_pattern.push((property, message, self.tree[key].span));
            }
            self.items.push(property);
            if !self.at(T::RBrace) {
                self.expect(T::Comma)?;
            }
        }
        let properties = self.list(first);
        Ok(self.node(Kind::Object(properties), start))
    }

    fn property(&mut self) -> Fallible<Id> {
        let start = self.token.start;
        if self.token.kind.is_identifier() && self.is_shorthand() {
            return self.shorthand_property();
        }
        let MemberHead { key, mut kind, record } = self.member_head(false)?;
        let value = if kind == PropertyKind::Value {
            self.colon_after_key()?;
            if self.is_key(key, Name::PROTO) {
                kind = PropertyKind::Prototype;
            }
            self.inner_assignment()?
        } else {
            self.method(record, kind)?
        };
        Ok(self.node(Kind::Property { key, value, kind, is_static: false }, start))
    }

    /// A key that stands alone and cannot be a variable is itself what is unexpected.
    pub(super) fn colon_after_key(&mut self) -> Fallible {
        if matches!(self.token.kind, T::Comma | T::RBrace | T::Assign) && self.previous.kind != T::RBracket {
            return Err(self.unexpected_token(self.previous));
        }
        self.expect(T::Colon)
    }

    /// Whether the word here is a whole property, or one with a default.
    pub(super) fn is_shorthand(&self) -> bool {
        self.text.get(self.token.end as usize) != Some(u16::from(b':'))
            && matches!(self.peek().kind, T::Comma | T::RBrace | T::Assign)
    }

    fn shorthand_property(&mut self) -> Fallible<Id> {
        let start = self.token.start;
        let mut value = self.identifier_reference()?;
        let key = self.node(Kind::Word, start);
        let equals = self.token;
        if self.eat(T::Assign) {
            let default = self.inner_assignment()?;
            value = self.node_at(
                Kind::Assign { operator: T::Assign, target: value, value: default },
                start,
                equals.start,
            );
        }
        let property =
            self.node(Kind::Property { key, value, kind: PropertyKind::Value, is_static: false }, start);
        if equals.kind == T::Assign {
            self.unless_pattern.push((property, "Invalid shorthand property initializer", self.since(start)));
        }
        Ok(property)
    }

    /// Whether the word here is a modifier, and not itself the key of a member.
    pub(super) fn is_modifier(&self) -> bool {
        let next = self.peek();
        let starts_key = next.kind.is_word()
            || matches!(next.kind, T::String | T::Number | T::BigInt | T::LBracket | T::PrivateName);
        match self.token.kind {
            T::Async => !next.after_newline && (starts_key || next.kind == T::Star),
            T::Static => !self.token.escaped && (starts_key || matches!(next.kind, T::Star | T::LBrace)),
            _ => starts_key,
        }
    }

    pub(super) fn member_head(&mut self, in_class: bool) -> Fallible<MemberHead> {
        let mut record = Record::new(FunctionKind::Method, self.token.start);
        let mut kind = PropertyKind::Value;
        if matches!(self.token.kind, T::Async | T::Get | T::Set) && self.is_modifier() {
            kind = match self.advance().kind {
                T::Get => PropertyKind::Getter,
                T::Set => PropertyKind::Setter,
                _ => PropertyKind::Method,
            };
            record.is_async = kind == PropertyKind::Method;
        }
        if matches!(kind, PropertyKind::Value | PropertyKind::Method) && self.eat(T::Star) {
            (kind, record.is_generator) = (PropertyKind::Method, true);
        }
        let key = if in_class && self.at(T::PrivateName) {
            let name = self.name_of(self.token);
            self.leaf(Kind::PrivateName(name))
        } else {
            self.key()?
        };
        if kind == PropertyKind::Value && self.at(T::LParen) {
            kind = PropertyKind::Method;
        }
        Ok(MemberHead { key, kind, record })
    }

    pub(super) fn key(&mut self) -> Fallible<Id> {
        match self.token.kind {
            kind if kind.is_word() => Ok(self.leaf(Kind::Word)),
            T::String | T::Number | T::BigInt => self.simple_literal(),
            T::LBracket => {
                let start = self.advance().start;
                let expression = self.inner_assignment()?;
                self.expect(T::RBracket)?;
                Ok(self.node(Kind::Computed(expression), start))
            }
            _ => Err(self.unexpected()),
        }
    }

    /// Whether `key` is written out, and is `name`.
    pub(super) fn is_key(&mut self, key: Id, name: Name) -> bool {
        let node = self.tree[key];
        let text = match node.kind {
            Kind::Word => node.span.of(self.text),
            Kind::String => node.span.inside().of(self.text),
            _ => return false,
        };
        let wanted = self.names.text(name).as_str();
        let may_match =
            text.len() >= wanted.len() && (text.get(0) == wanted.get(0) || text.get(0) == Some(0x5C));
        may_match && self.names.intern_cooked(text) == name
    }
}

fn check_pattern(pattern: JsStr<'_>, flags: &str) -> Result<(), String> {
    let parse = |text: Vec<u32>| regress::backends::try_parse(text.into_iter(), flags.into()).map(drop);
    let by_points = || parse(pattern.code_points().map(|point| point.as_u32()).collect());
    let result = if flags.contains(['u', 'v']) {
        by_points()
    } else {
        // The name of a group may have surrogate pairs whatever the flags are.
        parse(pattern.iter().map(u32::from).collect()).or_else(|error| by_points().map_err(|_| error))
    };
    result.map_err(|error| error.reason().to_string())
}
