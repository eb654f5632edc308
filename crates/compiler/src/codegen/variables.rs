//! Finds, reads and writes variables.

use super::scopes::{Binding, Location};
use super::{CacheKey, Compiler};
use crate::bytecode::{ErrorKind, Reg, Slot};
use crate::names::Name;
use crate::static_scope::{Member, outwards};
use crate::tree::{Id, Kind, Span, VariableKind};

/// A use of a name.
#[derive(Clone, Copy)]
pub(super) struct Resolved {
    pub(super) name: Name,
    pub(super) position: u32,
    /// `None` for a global.
    pub(super) binding: Option<Binding>,
    /// Holds the object of a `with` or an `eval` that turned out to have the name, or else `undefined`.
    pub(super) holder: Option<Reg>,
}

impl Binding {
    pub(super) fn outer(member: Member, depth: usize) -> Self {
        let location = match member.kind {
            VariableKind::Import => Location::Import(member.index),
            _ => Location::Slot { level: -(depth as i32), index: member.index },
        };
        let Member { kind, may_be_hole, .. } = member;
        Self {
            location,
            kind,
            may_be_hole,
            ready: Span::default(),
            declared_at: u32::MAX,
            is_used_early: true,
        }
    }

    fn needs_check(self, position: u32) -> bool {
        self.may_be_hole && !self.ready.contains(position)
    }

    fn is_constant(self) -> bool {
        self.kind.is_constant()
    }

    /// The slot that lies `offset` after this one.
    pub(super) fn neighbour(self, offset: u32) -> Self {
        let Location::Slot { level, index } = self.location else { return self };
        Self { location: Location::Slot { level, index: index + offset }, ..self }
    }
}

impl Compiler<'_, '_> {
    pub(super) fn slot(&mut self, level: i32, index: u32) -> Slot {
        let depth = u16::try_from(self.scopes.level as i32 - level);
        self.code.is_too_large |= depth.is_err();
        Slot { depth: depth.unwrap_or(0), index }
    }

    /// The declaration that `name` refers to, unless an object comes between.
    pub(super) fn lookup(&mut self, name: Name) -> Option<Binding> {
        if let Some(&index) = self.scopes.innermost.get(&name) {
            return Some(self.scopes.locals[index].binding);
        }
        *self.scopes.outer.entry(name).or_insert_with(|| {
            let mut scopes = outwards(&self.function.place.scope).enumerate();
            scopes.find_map(|(depth, scope)| {
                Some(Binding::outer(scope.find(name, self.source, self.names)?, depth))
            })
        })
    }

    /// The variables whose objects may have `name`, innermost first, and whether each is of a `with`.
    fn objects_before(&self, name: Name) -> Vec<(Binding, bool)> {
        if !self.place.is_dynamic {
            return Vec::new();
        }
        let local = self.scopes.innermost.get(&name).copied();
        let own = self.scopes.objects.iter().rev().take_while(|&&index| Some(index) > local);
        let mut objects: Vec<_> = own
            .map(|&index| &self.scopes.locals[index])
            .map(|own| (own.binding, own.name == Name::WITH))
            .collect();
        for (depth, scope) in outwards(&self.function.place.scope).enumerate().take_while(|_| local.is_none())
        {
            let found = scope.find(name, self.source, self.names);
            if found.is_none_or(|member| member.kind == VariableKind::Callee) {
                let object = scope.get(Name::WITH).or(scope.get(Name::VARIABLES));
                objects
                    .extend(object.map(|member| (Binding::outer(member, depth), member.name == Name::WITH)));
            }
            if found.is_some() {
                break;
            }
        }
        objects
    }

    pub(super) fn is_dynamic(&self, name: Name) -> bool {
        self.place.is_dynamic && !self.objects_before(name).is_empty()
    }

    /// Resolves a name. For a call, `this` gets the object of the `with` that has it, or `undefined`.
    pub(super) fn resolve(&mut self, name: Name, position: u32, this: Option<Reg>) -> Resolved {
        let objects = self.objects_before(name);
        let holder = (!objects.is_empty()).then(|| self.code.temporary());
        if let Some(object) = holder {
            let (found, found_in_with) = (self.code.label(), self.code.label());
            self.code.at(position);
            if let Some(dst) = this {
                emit!(self, LoadUndefined { dst });
            }
            for (binding, is_with) in objects {
                self.load(binding, object);
                let target = if is_with && this.is_some() { found_in_with } else { found };
                jump!(self, JumpIfBinding { object, name: self.code.name(name), is_with } => target);
            }
            emit!(self, LoadUndefined { dst: object });
            self.code.bind(found_in_with);
            if let Some(this) = this {
                self.copy(this, object);
            }
            self.code.bind(found);
        }
        Resolved { name, position, binding: self.lookup(name), holder }
    }

    /// Does one thing if an object has the name, and another if none has.
    pub(super) fn by_holder(
        &mut self,
        holder: Option<Reg>,
        held: impl FnOnce(&mut Self, Reg),
        declared: impl FnOnce(&mut Self),
    ) {
        let Some(object) = holder else { return declared(self) };
        let (not_held, end) = (self.code.label(), self.code.label());
        jump!(self, JumpUndefined { src: object, when: true } => not_held);
        held(self, object);
        jump!(self, Goto {} => end);
        self.code.bind(not_held);
        declared(self);
        self.code.bind(end);
    }

    /// Reads a register or a slot with no check.
    pub(super) fn load(&mut self, binding: Binding, dst: Reg) {
        match binding.location {
            Location::Register(src) => self.copy(dst, src),
            Location::Slot { level, index } => emit!(self, GetScoped { dst, slot: self.slot(level, index) }),
            Location::Import(_) | Location::Unused => emit!(self, LoadUndefined { dst }),
        }
    }

    /// Writes a register or a slot with no check.
    pub(super) fn store(&mut self, binding: Binding, src: Reg) {
        match binding.location {
            Location::Register(dst) => self.copy(dst, src),
            Location::Slot { level, index } => emit!(self, SetScoped { slot: self.slot(level, index), src }),
            Location::Import(_) | Location::Unused => {}
        }
    }

    /// A register that has the value of the variable, with no check.
    pub(super) fn loaded(&mut self, binding: Binding) -> Reg {
        if let Location::Register(register) = binding.location {
            return register;
        }
        let dst = self.code.temporary();
        self.load(binding, dst);
        dst
    }

    pub(super) fn load_hidden(&mut self, name: Name, dst: Reg) {
        match self.lookup(name) {
            Some(binding) => self.load(binding, dst),
            None => emit!(self, LoadUndefined { dst }),
        }
    }

    pub(super) fn store_hidden(&mut self, name: Name, src: Reg) {
        if let Some(binding) = self.lookup(name) {
            self.store(binding, src);
        }
    }

    pub(super) fn load_this(&mut self, position: u32, dst: Reg) {
        match self.lookup(Name::THIS) {
            Some(binding) => self.load_checked(Name::THIS, binding, position, dst),
            None if self.place.in_module => emit!(self, LoadUndefined { dst }),
            None => emit!(self, LoadGlobalThis { dst }),
        }
    }

    fn load_checked(&mut self, name: Name, binding: Binding, position: u32, dst: Reg) {
        if !binding.needs_check(position) && binding.kind != VariableKind::Import {
            return self.load(binding, dst);
        }
        self.code.at_variable(position);
        let name = self.code.name(name);
        match binding.location {
            Location::Register(src) => {
                emit!(self, CheckInitialized { src, name });
                self.copy(dst, src);
            }
            Location::Slot { level, index } => {
                emit!(self, GetScopedChecked { dst, slot: self.slot(level, index), name })
            }
            Location::Import(import) => emit!(self, GetImport { dst, import, name }),
            Location::Unused => {}
        }
    }

    pub(super) fn read_variable(&mut self, variable: Resolved, dst: Reg, in_typeof: bool) {
        let (Resolved { name, position, binding, holder }, strict) = (variable, self.is_strict());
        self.by_holder(
            holder,
            |this, object| emit!(this, GetBinding { dst, object, name: this.code.name(name), strict }),
            |this| match binding {
                Some(binding) => this.load_checked(name, binding, position, dst),
                None if name == Name::UNDEFINED => emit!(this, LoadUndefined { dst }),
                None => {
                    this.code.at_variable(position);
                    let cache = this.shared_cache(CacheKey::GetGlobal(name));
                    emit!(this, GetGlobal { dst, name: this.code.name(name), cache, in_typeof });
                }
            },
        );
    }

    /// Assigns. The caller has set the position.
    pub(super) fn write_variable(&mut self, variable: Resolved, src: Reg) {
        let (Resolved { name, position, binding, holder }, strict) = (variable, self.is_strict());
        self.by_holder(
            holder,
            |this, object| emit!(this, SetBinding { object, name: this.code.name(name), src, strict }),
            |this| {
                let Some(binding) = binding else {
                    let cache = this.shared_cache(CacheKey::SetGlobal(name));
                    return emit!(this, SetGlobal { name: this.code.name(name), src, cache, strict });
                };
                if binding.needs_check(position) {
                    let old = this.loaded(binding);
                    emit!(this, CheckInitialized { src: old, name: this.code.name(name) });
                }
                if !binding.is_constant() {
                    this.store(binding, src);
                } else if strict || binding.kind != VariableKind::Callee {
                    this.throw(ErrorKind::Type, "Assignment to constant variable.");
                }
            },
        );
    }

    /// The register of a variable or `this`, if it can be read there with no check.
    pub(super) fn readable_register(&mut self, id: Id) -> Option<(Name, Reg)> {
        let name = match self.tree[id].kind {
            Kind::Identifier(name) if !self.is_dynamic(name) => name,
            Kind::This => Name::THIS,
            _ => return None,
        };
        let binding = self.scopes.locals[*self.scopes.innermost.get(&name)?].binding;
        match binding.location {
            Location::Register(register) if !binding.needs_check(self.tree[id].span.start) => {
                Some((name, register))
            }
            _ => None,
        }
    }

    /// The register of a variable, if assigning to it is no more than writing there.
    pub(super) fn writable_register(&mut self, id: Id) -> Option<(Name, Reg)> {
        self.readable_register(id)
            .filter(|found| self.lookup(found.0).is_some_and(|binding| !binding.is_constant()))
    }
}
