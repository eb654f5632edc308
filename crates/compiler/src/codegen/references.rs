//! What can be read and assigned to, once its object and key have been evaluated.

use super::expressions::NOTHING;
use super::variables::Resolved;
use super::{CacheKey, Compiler};
use crate::bytecode::{Cache, ErrorKind, Reg};
use crate::limits::Fallible;
use crate::names::Name;
use crate::tree::{Id, Kind, Span, VariableKind};

/// Where a private method's slots are, from its first.
pub(super) const SETTER_SLOT: u32 = 1;
pub(super) const BRAND_SLOT: u32 = 2;

#[derive(Clone, Copy)]
pub(super) enum Reference {
    Variable(Resolved),
    /// A variable that is getting its first value.
    Declared(Name),
    /// `owner` is the expression for `object`.
    Field {
        object: Reg,
        name: Name,
        owner: Id,
    },
    Element {
        object: Reg,
        key: Reg,
    },
    Private {
        object: Reg,
        name: Name,
    },
    SuperField {
        start: Reg,
        this: Reg,
        name: Name,
    },
    SuperElement {
        start: Reg,
        this: Reg,
        key: Reg,
    },
    /// A call, after which an error has been thrown.
    Invalid,
}

impl Compiler<'_, '_> {
    /// The name of the property that `id` reads, if it is written out.
    pub(super) fn property_name(&mut self, id: Id) -> Option<Name> {
        let node = &self.tree[id];
        match node.kind {
            Kind::Member { .. } => Some(self.intern(Span { start: node.position, end: node.span.end })),
            Kind::Index { key, .. } => self.field_name(key),
            _ => None,
        }
    }

    /// Evaluates the parts of `id`, into registers that last through the code in `later`.
    pub(super) fn reference(&mut self, id: Id, later: Span, spare: Option<Reg>) -> Fallible<Reference> {
        let node = &self.tree[id];
        Ok(match (node.kind, self.property_name(id)) {
            (Kind::Identifier(name), _) => Reference::Variable(self.resolve(name, node.position, None)),
            (Kind::Member { object } | Kind::Index { object, .. }, name)
                if matches!(self.tree[object].kind, Kind::Super) =>
            {
                self.super_reference(id, name)?
            }
            (Kind::Member { object: owner } | Kind::Index { object: owner, .. }, Some(name)) => {
                Reference::Field { object: self.object_operand(owner, later, spare)?, name, owner }
            }
            (Kind::Index { object, key }, _) => {
                let key_span = self.tree[key].span;
                let from_key =
                    if later == NOTHING { key_span } else { Span { start: key_span.start, end: later.end } };
                let object = self.object_operand(object, from_key, spare)?;
                Reference::Element {
                    object,
                    key: self.operand_before(key, later, spare.filter(|&spare| spare != object))?,
                }
            }
            (Kind::Private { object, name }, _) => {
                Reference::Private { object: self.object_operand(object, later, spare)?, name }
            }
            _ => {
                self.effect(id)?;
                self.code.at(node.span.start);
                self.throw(ErrorKind::Reference, "Invalid left-hand side in assignment");
                Reference::Invalid
            }
        })
    }

    fn super_reference(&mut self, id: Id, name: Option<Name>) -> Fallible<Reference> {
        let (start, this) = (self.code.temporary(), self.code.temporary());
        self.load_this(self.tree[id].span.start, this);
        let reference = match (self.tree[id].kind, name) {
            (Kind::Index { key, .. }, None) => {
                Reference::SuperElement { start, this, key: self.push_value(key)? }
            }
            (_, name) => Reference::SuperField { start, this, name: name.unwrap_or(Name::EMPTY) },
        };
        self.load_hidden(Name::HOME, start);
        emit!(self, GetPrototype { dst: start, object: start });
        Ok(reference)
    }

    /// Reads of one name on one variable share a cache, since they probably meet the same shapes.
    pub(super) fn read_cache(&mut self, owner: Id, name: Name) -> Cache {
        let owner = if let Kind::Optional(inner) = self.tree[owner].kind { inner } else { owner };
        let variable = match self.tree[owner].kind {
            Kind::Identifier(variable) => variable,
            Kind::This => Name::THIS,
            _ => return self.code.cache(),
        };
        let declared_at = self.lookup(variable).map_or(0, |binding| binding.declared_at);
        self.shared_cache(CacheKey::Get(declared_at, variable, name))
    }

    fn is_argument_count(&mut self, id: Id) -> bool {
        matches!(self.tree[id].kind, Kind::Identifier(Name::ARGUMENTS))
            && self.lookup(Name::ARGUMENTS).is_some_and(|binding| binding.kind == VariableKind::ArgumentCount)
    }

    /// Reads a property.
    pub(super) fn property(&mut self, id: Id, dst: Reg) -> Fallible {
        let node = &self.tree[id];
        if let Kind::Index { object, key } = node.kind
            && !matches!(self.tree[object].kind, Kind::Super)
            && let Some(index) = self.int_constant(key).and_then(|index| u32::try_from(index).ok())
        {
            emit!(self @ node.position, GetIndex { dst, object: self.object_operand(object, NOTHING, Some(dst))?, index });
            return Ok(());
        }
        let reference = self.reference(id, NOTHING, Some(dst))?;
        self.get(reference, node.position, dst);
        Ok(())
    }

    pub(super) fn get(&mut self, reference: Reference, position: u32, dst: Reg) {
        if !matches!(reference, Reference::Variable(_)) {
            self.code.at(position);
        }
        match reference {
            Reference::Variable(variable) => self.read_variable(variable, dst, false),
            Reference::Field { object, name, owner } => {
                let cache = self.read_cache(owner, name);
                if self.is_argument_count(owner) {
                    self.copy(dst, object);
                } else if name == Name::LENGTH {
                    emit!(self, GetLength { dst, object, cache });
                } else {
                    emit!(self, GetField { dst, object, name: self.code.name(name), cache });
                }
            }
            Reference::Element { object, key } => emit!(self, GetElement { dst, object, key }),
            Reference::Private { object, name } => {
                self.with_temporaries(|this| this.access_private(object, name, dst, false))
            }
            Reference::SuperField { start, this, name } => {
                emit!(
                    self,
                    GetSuperField { dst, start, this, name: self.code.name(name), cache: self.code.cache() }
                );
            }
            Reference::SuperElement { start, this, key } => {
                emit!(self, GetSuperElement { dst, start, this, key })
            }
            Reference::Declared(_) | Reference::Invalid => {}
        }
    }

    /// Assigns `src`, and leaves it as it is.
    pub(super) fn put(&mut self, reference: Reference, position: u32, src: Reg) {
        let strict = self.is_strict();
        if !matches!(reference, Reference::Declared(_)) {
            self.code.at(position);
        }
        self.with_temporaries(|this| match reference {
            Reference::Variable(variable) => this.write_variable(variable, src),
            Reference::Declared(name) => match this.lookup(name) {
                Some(binding) => this.store(binding, src),
                None => emit!(this, InitGlobalLexical { name: this.code.name(name), src }),
            },
            Reference::Field { object, name, .. } => {
                emit!(
                    this,
                    SetField { object, name: this.code.name(name), src, cache: this.code.cache(), strict }
                );
            }
            Reference::Element { object, key } => emit!(this, SetElement { object, key, src, strict }),
            Reference::Private { object, name } => this.access_private(object, name, src, true),
            Reference::SuperField { start, this: receiver, name } => {
                let key = this.code.temporary();
                emit!(this, LoadString { dst: key, string: this.code.name(name) });
                emit!(this, SetSuperElement { start, this: receiver, key, src, strict });
            }
            Reference::SuperElement { start, this: receiver, key } => {
                emit!(this, SetSuperElement { start, this: receiver, key, src, strict });
            }
            Reference::Invalid => {}
        });
    }

    /// Reads `object.#name` into `value`, or writes `value` there.
    fn access_private(&mut self, object: Reg, name: Name, value: Reg, is_write: bool) {
        let Some(binding) = self.lookup(name) else { return };
        let cache = self.code.cache();
        let VariableKind::PrivateMethod { is_method, has_getter, has_setter, .. } = binding.kind else {
            let name = self.loaded(binding);
            return if is_write {
                emit!(self, SetPrivate { object, name, src: value, cache });
            } else {
                emit!(self, GetPrivate { dst: value, object, name, cache });
            };
        };
        let base = self.loaded(binding.neighbour(BRAND_SLOT));
        emit!(self, CheckBrand { object, brand: base, cache });
        let text = self.names.show(name);
        match (is_write, is_method) {
            (false, true) => self.load(binding, value),
            (true, true) => self.throw(ErrorKind::Type, &format!("Private method '{text}' is not writable")),
            (false, _) if !has_getter => {
                self.throw(ErrorKind::Type, &format!("'{text}' was defined without a getter"))
            }
            (true, _) if !has_setter => {
                self.throw(ErrorKind::Type, &format!("'{text}' was defined without a setter"))
            }
            (false, _) => {
                self.load(binding, base);
                self.call_with(base, object, None, value);
            }
            (true, _) => {
                self.load(binding.neighbour(SETTER_SLOT), base);
                self.call_with(base, object, Some(value), base);
            }
        }
    }

    pub(super) fn has_private(&mut self, object: Reg, text: Name, dst: Reg) {
        let Some(binding) = self.lookup(text) else { return };
        let name = self.loaded(binding.neighbour(if binding.kind == VariableKind::PrivateField {
            0
        } else {
            BRAND_SLOT
        }));
        emit!(self, InPrivate { dst, object, name, text: self.code.name(text), cache: self.code.cache() });
    }
}
