//! Arrays, objects, templates, and the literals that go in the function's table.

use super::Compiler;
use super::closures::Naming;
use super::constants::Constant;
use crate::bytecode::{Definition, Literal, NamePrefix, Reg};
use crate::debug_info::Tag;
use crate::lexer::values;
use crate::limits::Fallible;
use crate::names::Name;
use crate::tree::{Id, Kind, List, PropertyKind, Span};

/// The most values that an array or a template gathers in registers.
const MAX_RUN: usize = 16;
/// The same for an object, which gains more from being made at once.
const MAX_KEYS: usize = 64;

/// The key of a member, once it has been evaluated.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Name(Name),
    Register(Reg),
}

impl Key {
    pub(super) fn naming(self) -> Naming {
        match self {
            Self::Name(name) => Naming::Name(name),
            Self::Register(key) => Naming::Key(key),
        }
    }
}

impl Compiler<'_, '_> {
    pub(super) fn pooled_literal(&mut self, id: Id, dst: Reg) {
        let Span { start, end } = self.tree[id].span;
        let part = |start, end| Span { start, end }.of(self.text);
        let literal = if let Kind::RegExp { slash } = self.tree[id].kind {
            Literal::RegExp {
                pattern: values::verbatim(part(start + 1, slash)),
                flags: values::verbatim(part(slash + 1, end)),
            }
        } else {
            let (digits, radix) = values::digits(part(start, end));
            Literal::BigInt { digits: digits.into(), radix }
        };
        emit!(self @ start, LoadLiteral { dst, literal: self.code.literal(literal) });
    }

    /// How many values may wait in registers. Deep nesting must not use the frame up.
    fn room(&self, most: usize) -> usize {
        if self.code.is_crowded() { 0 } else { most }
    }

    pub(super) fn template(&mut self, parts: List, dst: Reg) -> Fallible {
        let (height, room) = (self.code.height(), self.room(MAX_RUN).max(2));
        for &part in &self.tree[parts] {
            let node = &self.tree[part];
            if self.code.height() - height == room {
                let parts = self.code.run_since(height);
                emit!(self, Concat { dst: parts.first, parts });
                self.code.free_above(height + 1);
            }
            if !matches!(node.kind, Kind::Piece { .. }) {
                let dst = self.code.temporary();
                emit!(self @ node.position, ToString { dst, src: self.operand_for(part, dst)? });
            } else if node.span.start < node.span.end {
                let (text, dst) = (self.intern(node.span), self.code.temporary());
                self.load_constant(Constant::String(text), dst);
            }
        }
        match self.code.run_since(height) {
            parts if parts.len == 1 => self.transfer(dst, parts.first),
            parts => emit!(self, Concat { dst, parts }),
        }
        Ok(())
    }

    /// Evaluates the arguments of a template's tag, and gives their number.
    pub(super) fn template_arguments(&mut self, parts: List) -> Fallible<u16> {
        let parts = &self.tree[parts];
        let pieces = parts.iter().step_by(2).map(|&piece| {
            let text = self.tree[piece].span.of(self.text);
            (
                matches!(self.tree[piece].kind, Kind::Piece { is_valid: true }).then(|| values::cooked(text)),
                values::raw(text),
            )
        });
        let literal = self.code.literal(Literal::Template(pieces.collect()));
        emit!(self, LoadLiteral { dst: self.code.temporary(), literal });
        parts.iter().skip(1).step_by(2).try_for_each(|&part| self.push_value(part).map(drop))?;
        Ok(parts.len().div_ceil(2) as u16)
    }

    pub(super) fn array(&mut self, items: &[Id], dst: Reg) -> Fallible {
        let is_plain = |item: &&Id| !matches!(self.tree[**item].kind, Kind::Spread(_));
        let (first, rest) =
            items.split_at(items.iter().take(self.room(MAX_RUN)).take_while(is_plain).count());
        let array = if rest.is_empty() { dst } else { self.code.scratch(dst) };
        let height = self.code.height();
        first.iter().try_for_each(|&item| self.push_value(item).map(drop))?;
        emit!(self, NewArray { dst: array, values: self.code.run_since(height) });
        for &item in rest {
            self.code.free_above(height);
            if let Kind::Spread(operand) = self.tree[item].kind {
                let src = self.operand(operand)?;
                self.blame_iterated(operand);
                emit!(self, ArraySpread { array, src });
            } else {
                emit!(self, ArrayPush { array, src: self.operand(item)? });
            }
        }
        self.transfer(dst, array);
        Ok(())
    }

    /// Says that the next instruction starts to iterate `subject`.
    pub(super) fn blame_iterated(&mut self, subject: Id) {
        self.code.at(self.tree[subject].position);
        self.code.blame(Tag::Iterated, self.tree[subject].span);
    }

    /// The keys of the first properties, as far as one instruction can make them.
    fn leading_keys(&mut self, properties: &[Id]) -> Vec<Name> {
        let mut keys = Vec::new();
        for &property in properties.iter().take(self.room(MAX_KEYS)) {
            let name = match self.tree[property].kind {
                Kind::Property { key, kind: PropertyKind::Value, .. } => self.field_name(key),
                Kind::Property { key, value, kind: PropertyKind::Method, .. }
                    if !self.tree.function(value).record.uses_home =>
                {
                    self.field_name(key)
                }
                _ => None,
            };
            match name {
                Some(name) if !keys.contains(&name) => keys.push(name),
                _ => break,
            }
        }
        keys
    }

    pub(super) fn object(&mut self, properties: List, dst: Reg) -> Fallible {
        let properties = &self.tree[properties];
        let keys = self.leading_keys(properties);
        let rest = &properties[keys.len()..];
        let object = if rest.is_empty() { dst } else { self.code.scratch(dst) };
        let height = self.code.height();
        for (&property, &name) in properties.iter().zip(&keys) {
            if let Kind::Property { value, .. } = self.tree[property].kind {
                let dst = self.code.temporary();
                self.named_value(value, Naming::Name(name), dst)?;
            }
        }
        if keys.is_empty() {
            emit!(self, NewEmptyObject { dst: object });
        } else {
            let keys = Literal::Keys(keys.into_iter().map(|name| self.code.name(name)).collect());
            emit!(
                self,
                NewObject { dst: object, keys: self.code.literal(keys), values: self.code.run_since(height) }
            );
        }
        for &property in rest {
            self.code.free_above(height);
            self.add_property(object, property)?;
        }
        self.transfer(dst, object);
        Ok(())
    }

    fn add_property(&mut self, object: Reg, property: Id) -> Fallible {
        match self.tree[property].kind {
            Kind::Spread(operand) => {
                let (src, excluded) = (self.operand(operand)?, self.code.run_since(self.code.height()));
                emit!(self @ self.tree[operand].position, CopyProperties { object, src, excluded });
            }
            Kind::Property { value, kind: PropertyKind::Prototype, .. } => {
                emit!(self, SetLiteralPrototype { object, src: self.operand(value)? });
            }
            Kind::Property { key, value, kind: PropertyKind::Value, .. } => {
                let key = self.key(key)?;
                let src = self.member_value(value, key.naming())?;
                self.define(object, key, src, Definition::Value, true);
            }
            Kind::Property { key, value, kind, .. } => self.define_method(object, key, value, kind, true)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn member_value(&mut self, value: Id, naming: Naming) -> Fallible<Reg> {
        if !self.is_anonymous(value) {
            return self.operand(value);
        }
        let dst = self.code.temporary();
        self.named_value(value, naming, dst)?;
        Ok(dst)
    }

    /// Evaluates a key. One that is in a register is a primitive, in a new temporary.
    pub(super) fn key(&mut self, key: Id) -> Fallible<Key> {
        if let Some(name) = self.field_name(key) {
            return Ok(Key::Name(name));
        }
        let expression = if let Kind::Computed(inner) = self.tree[key].kind { inner } else { key };
        let dst = self.code.temporary();
        if self.is_primitive(expression) {
            self.value(expression, dst)?;
        } else {
            emit!(self @ self.tree[expression].position, ToKey { dst, src: self.operand_for(expression, dst)? });
        }
        Ok(Key::Register(dst))
    }

    /// The register of a key, which is a new temporary if it is a name.
    pub(super) fn key_register(&mut self, key: Key) -> Reg {
        match key {
            Key::Register(register) => register,
            Key::Name(name) => {
                let dst = self.code.temporary();
                self.load_constant(Constant::String(name), dst);
                dst
            }
        }
    }

    pub(super) fn define(&mut self, object: Reg, key: Key, src: Reg, kind: Definition, enumerable: bool) {
        if let (Key::Name(name), Definition::Value, true) = (key, kind, enumerable) {
            return emit!(
                self,
                DefineField { object, name: self.code.name(name), src, cache: self.code.cache() }
            );
        }
        emit!(self, Define { object, key: self.key_register(key), src, kind, enumerable });
    }

    pub(super) fn define_method(
        &mut self,
        home: Reg,
        key: Id,
        function: Id,
        kind: PropertyKind,
        enumerable: bool,
    ) -> Fallible {
        let (definition, prefix) = method_kind(kind);
        let (position, key) = (self.tree[key].position, self.key(key)?);
        let src = self.method_closure(function, home, key.naming(), prefix)?;
        if matches!(key, Key::Register(_)) {
            self.code.at(position);
        }
        self.define(home, key, src, definition, enumerable);
        Ok(())
    }
}

pub(super) fn method_kind(kind: PropertyKind) -> (Definition, NamePrefix) {
    match kind {
        PropertyKind::Getter => (Definition::Getter, NamePrefix::Get),
        PropertyKind::Setter => (Definition::Setter, NamePrefix::Set),
        _ => (Definition::Value, NamePrefix::None),
    }
}
