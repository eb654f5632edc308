//! Classes, and the functions that the compiler writes for them.

use super::closures::Naming;
use super::literals::{Key, method_kind};
use super::references::{BRAND_SLOT, SETTER_SLOT};
use super::scopes::hidden_variable;
use super::{Compiler, Work};
use crate::Kind as FunctionKind;
use crate::bytecode::{Arguments, Child, Definition, Pair, Reg};
use crate::limits::Fallible;
use crate::names::Name;
use crate::tree::{Class, Id, Kind, PropertyKind, Record, Span, VariableKind};

#[derive(Clone, Copy)]
struct Member {
    key: Id,
    value: Id,
    kind: PropertyKind,
    is_static: bool,
}

impl Member {
    fn is_initialized(self) -> bool {
        matches!(self.kind, PropertyKind::Field | PropertyKind::StaticBlock)
    }
}

impl<'a> Compiler<'a, '_> {
    fn members(&self, class: &Class) -> impl Iterator<Item = Member> + use<'a> {
        let tree = self.tree;
        tree[class.members].iter().filter_map(move |&member| match tree[member].kind {
            Kind::Property { key, value, kind, is_static } => Some(Member { key, value, kind, is_static }),
            _ => None,
        })
    }

    fn has_private_methods(&self, class: &Class, on_class: bool) -> bool {
        let is_one =
            |kind| matches!(kind, VariableKind::PrivateMethod { is_static, .. } if is_static == on_class);
        self.tree.scope(class.private_scope).iter().any(|variable| is_one(variable.kind))
    }

    /// The hidden variable that keeps the key of a field, if that is evaluated with the class.
    fn key_variable(&mut self, member: Member) -> Option<Name> {
        let node = &self.tree[member.key];
        let is_kept = member.kind == PropertyKind::Field
            && !matches!(node.kind, Kind::PrivateName(_))
            && self.field_name(member.key).is_none();
        is_kept.then(|| self.names.intern_ascii(&format!("%key{}", node.span.start)))
    }

    pub(super) fn class(&mut self, id: Id, naming: Naming, dst: Reg) -> Fallible {
        let Kind::Class(index) = self.tree[id].kind else { return Ok(()) };
        let (class, span) = (&self.tree.classes[index as usize], self.tree[id].span);
        let naming = class.name.map_or(naming, Naming::Name);
        let was_strict = std::mem::replace(&mut self.place.context.is_strict, true);
        let objects = Pair(self.code.top(dst));
        self.code.temporary();
        let name_scope = self.enter_scope(self.tree.scope(class.name_scope));
        match class.parent {
            Some(parent) => self.value(parent, objects.0)?,
            None => emit!(self, LoadHole { dst: objects.0 }),
        }
        let mut variables = self.tree.scope(class.private_scope).to_vec();
        variables.extend(self.has_private_methods(class, false).then(|| hidden_variable(Name::BRAND)));
        variables
            .extend(self.members(class).filter_map(|member| self.key_variable(member)).map(hidden_variable));
        let private_scope = self.enter_scope(&variables);
        self.make_constructor(class, span, naming, objects)?;
        self.with_temporaries(|this| this.make_private_names(class, objects.0));
        for member in self.members(class) {
            let home = if member.is_static { objects.0 } else { objects.second() };
            self.with_temporaries(|this| this.define_member(member, home))?;
        }
        if let Some(name) = class.name {
            self.store_hidden(name, objects.0);
        }
        if self.members(class).any(|member| member.is_static && member.is_initialized()) {
            let base = self.code.temporary();
            self.with_home(objects.0, |this| {
                emit!(
                    this,
                    NewFunction { dst: base, function: this.initializer_function(class, span, true)? }
                );
                Ok(())
            })?;
            self.code.at(span.start);
            self.call_with(base, objects.0, None, base);
        }
        self.leave_scope(private_scope);
        self.leave_scope(name_scope);
        self.place.context.is_strict = was_strict;
        self.transfer(dst, objects.0);
        Ok(())
    }

    /// Makes the constructor and the prototype, from the parent that is in the first of `objects`.
    fn make_constructor(&mut self, class: &Class, span: Span, naming: Naming, objects: Pair) -> Fallible {
        let has_fields = self.has_private_methods(class, false)
            || self.members(class).any(|member| !member.is_static && member.is_initialized());
        let written = class.constructor.map(|id| self.tree.function(id));
        let kind = if class.parent.is_some() {
            FunctionKind::DerivedConstructor
        } else {
            FunctionKind::BaseConstructor
        };
        let record =
            written.map_or(Record { is_strict: true, ..Record::new(kind, span.start) }, |node| node.record);
        let hidden = [hidden_variable(Name::HOME), hidden_variable(Name::FIELDS)];
        let count = if has_fields { 2 } else { usize::from(record.uses_home) };
        let entered = self.enter_scope(&hidden[..count]);
        let mut function = self.new_function(record, naming);
        (function.range, function.place.has_fields) = (span, has_fields);
        let work = match class.constructor {
            Some(id) => self.tree.function(id).body.map(|_| Work::Function(id)),
            None => Some(Work::DefaultConstructor),
        };
        let constructor = self.add_child(function, work)?;
        let position = class.parent.map_or(span.start, |parent| self.tree[parent].position);
        emit!(self @ position, NewClass { dst: objects, constructor, parent: objects.0 });
        if let (Naming::Key(key), None) = (naming, class.name) {
            emit!(
                self,
                SetFunctionName { function: objects.0, key, prefix: crate::bytecode::NamePrefix::None }
            );
        }
        if count > 0 {
            self.store_hidden(Name::HOME, objects.second());
        }
        if has_fields {
            let dst = self.code.temporary();
            emit!(self, NewFunction { dst, function: self.initializer_function(class, span, false)? });
            self.store_hidden(Name::FIELDS, dst);
        }
        self.leave_scope(entered);
        Ok(())
    }

    fn make_private_names(&mut self, class: &Class, constructor: Reg) {
        let [name, brand, static_brand] = [(); 3].map(|()| self.code.temporary());
        for (dst, is_static) in [(brand, false), (static_brand, true)] {
            if self.has_private_methods(class, is_static) {
                let description = class.name.unwrap_or_else(|| self.names.intern_ascii("anonymous"));
                emit!(self, NewPrivateName { dst, description: self.code.name(description) });
                if is_static {
                    emit!(
                        self,
                        AddPrivate { object: constructor, name: dst, src: dst, cache: self.code.cache() }
                    );
                } else {
                    self.store_hidden(Name::BRAND, dst);
                }
            }
        }
        for variable in self.tree.scope(class.private_scope) {
            let Some(binding) = self.lookup(variable.name) else { continue };
            if let VariableKind::PrivateMethod { is_static, .. } = variable.kind {
                self.store(binding.neighbour(BRAND_SLOT), if is_static { static_brand } else { brand });
            } else {
                emit!(self, NewPrivateName { dst: name, description: self.code.name(variable.name) });
                self.store(binding, name);
            }
        }
    }

    fn define_member(&mut self, member: Member, home: Reg) -> Fallible {
        if let Some(variable) = self.key_variable(member) {
            let key = self.key(member.key)?;
            let key = self.key_register(key);
            self.store_hidden(variable, key);
        }
        if member.is_initialized() {
            return Ok(());
        }
        let Kind::PrivateName(name) = self.tree[member.key].kind else {
            return self.define_method(home, member.key, member.value, member.kind, false);
        };
        let src = self.method_closure(member.value, home, Naming::Name(name), method_kind(member.kind).1)?;
        if let Some(binding) = self.lookup(name) {
            self.store(
                binding.neighbour(if member.kind == PropertyKind::Setter { SETTER_SLOT } else { 0 }),
                src,
            );
        }
        Ok(())
    }

    fn initializer_function(&mut self, class: &Class, span: Span, is_static: bool) -> Fallible<Child> {
        let name = self.names.intern_ascii(if is_static {
            "<static_initializer>"
        } else {
            "<instance_members_initializer>"
        });
        let record = Record { span, is_strict: true, ..Record::new(FunctionKind::Method, span.start) };
        let function = self.new_function(record, Naming::Name(name));
        self.add_child(function, Some(Work::Initializer { class, is_static }))
    }

    /// The body of the function that adds a class's fields to `this`, and runs its static blocks.
    pub(super) fn initializer(&mut self, class: &Class, is_static: bool) -> Fallible {
        self.place.context.forbids_arguments = true;
        if !is_static && self.has_private_methods(class, false) {
            self.with_temporaries(|this| {
                let name = this.code.temporary();
                this.load_hidden(Name::BRAND, name);
                emit!(this, AddPrivate { object: Reg::THIS, name, src: name, cache: this.code.cache() });
            });
        }
        for member in
            self.members(class).filter(|member| member.is_static == is_static && member.is_initialized())
        {
            self.with_temporaries(|this| this.initialize_member(member))?;
        }
        emit!(self, ReturnUndefined {});
        Ok(())
    }

    fn initialize_member(&mut self, member: Member) -> Fallible {
        let node = &self.tree[member.value];
        let (Kind::Initializer { scope, .. } | Kind::Block { scope, .. }) = node.kind else { return Ok(()) };
        let variables = self.own_variables(scope);
        self.scopes.homes.insert(Name::THIS, Reg::THIS);
        if variables.iter().any(|variable| variable.name == Name::NEW_TARGET) {
            let dst = self.code.temporary();
            emit!(self, LoadUndefined { dst });
            self.scopes.homes.insert(Name::NEW_TARGET, dst);
        }
        let entered = self.enter_scope(&variables);
        match node.kind {
            Kind::Block { body, .. } => {
                self.with_resources(scope, |this| this.block_body(body))?;
                self.count_after(node.span);
            }
            Kind::Initializer { value, .. } => self.add_field(member, value)?,
            _ => {}
        }
        self.leave_scope(entered);
        Ok(())
    }

    fn add_field(&mut self, member: Member, value: Option<Id>) -> Fallible {
        self.code.start_statement(self.tree[value.unwrap_or(member.key)].span.start);
        let key = match (self.key_variable(member), self.tree[member.key].kind) {
            (Some(variable), _) => {
                let key = self.code.temporary();
                self.load_hidden(variable, key);
                Key::Register(key)
            }
            (_, Kind::PrivateName(name)) => Key::Name(name),
            _ => self.key(member.key)?,
        };
        let src = match value {
            Some(value) => self.member_value(value, key.naming())?,
            None => {
                let dst = self.code.temporary();
                emit!(self, LoadUndefined { dst });
                dst
            }
        };
        self.code.at(self.tree[member.key].position);
        if let Kind::PrivateName(private) = self.tree[member.key].kind {
            let name = self.code.temporary();
            self.load_hidden(private, name);
            emit!(self, AddPrivate { object: Reg::THIS, name, src, cache: self.code.cache() });
        } else {
            self.define(Reg::THIS, key, src, Definition::Value, true);
        }
        Ok(())
    }

    pub(super) fn default_constructor(&mut self) {
        if self.record.kind == FunctionKind::BaseConstructor {
            self.add_fields(Reg::THIS);
            return emit!(self, ReturnUndefined {});
        }
        let [base, new_target, rest] = [(); 3].map(|()| self.code.temporary());
        (self.code.entry.new_target, self.code.entry.rest) = (Some(new_target), Some(rest));
        emit!(self, GetPrototype { dst: base, object: Reg::CALLEE });
        emit!(self, ConstructSpread { dst: Reg::THIS, arguments: Arguments { base, count: 1 } });
        self.add_fields(Reg::THIS);
        emit!(self, ReturnDerived { src: Reg::THIS, this: Reg::THIS });
    }
}
