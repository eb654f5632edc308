//! Makes inner functions, and names them.

use boa_string::{JsStr, JsString};

use super::scopes::hidden_variable;
use super::{Compiler, Unit, Work};
use crate::Function;
use crate::bytecode::{Child, NamePrefix, Reg};
use crate::limits::{Fallible, Recursive};
use crate::names::Name;
use crate::tree::{Id, Kind, Record};

/// The most parts of a name for stack traces, so that a long chain of assignments takes linear time.
const MAX_NAME_PARTS: usize = 16;

/// What an anonymous function or class is called.
#[derive(Clone, Copy)]
pub(super) enum Naming {
    None,
    Name(Name),
    /// After the key in a register.
    Key(Reg),
}

impl Compiler<'_, '_> {
    pub(super) fn is_anonymous(&self, id: Id) -> bool {
        match self.tree[id].kind {
            Kind::Function(index) => self.tree.functions[index as usize].name.is_none(),
            Kind::Class(index) => self.tree.classes[index as usize].name.is_none(),
            _ => false,
        }
    }

    /// As `value`, with a name for a function or class that has none.
    pub(super) fn named_value(&mut self, id: Id, naming: Naming, dst: Reg) -> Fallible {
        match self.tree[id].kind {
            Kind::Function(_) => self.closure(id, naming, NamePrefix::None, dst),
            Kind::Class(_) => self.nested(|this| this.with_temporaries(|this| this.class(id, naming, dst))),
            _ => self.value(id, dst),
        }
    }

    fn closure(&mut self, id: Id, naming: Naming, prefix: NamePrefix, dst: Reg) -> Fallible {
        emit!(self, NewFunction { dst, function: self.child(id, naming, prefix)? });
        if let (Naming::Key(key), true) = (naming, self.is_anonymous(id)) {
            emit!(self, SetFunctionName { function: dst, key, prefix });
        }
        Ok(())
    }

    /// Makes a method in a new temporary. One that uses `super` gets a scope that holds its home object.
    pub(super) fn method_closure(
        &mut self,
        id: Id,
        home: Reg,
        naming: Naming,
        prefix: NamePrefix,
    ) -> Fallible<Reg> {
        let dst = self.code.temporary();
        if self.tree.function(id).record.uses_home {
            self.with_home(home, |this| this.closure(id, naming, prefix, dst))?;
        } else {
            self.closure(id, naming, prefix, dst)?;
        }
        Ok(dst)
    }

    pub(super) fn with_home(&mut self, home: Reg, make: impl FnOnce(&mut Self) -> Fallible) -> Fallible {
        let entered = self.enter_scope(&[hidden_variable(Name::HOME)]);
        self.store_hidden(Name::HOME, home);
        make(self)?;
        self.leave_scope(entered);
        Ok(())
    }

    /// A function that closes over the current scope.
    pub(super) fn new_function(&mut self, record: Record, naming: Naming) -> Function {
        let mut function = Function::new(self.source, record, self.place.clone());
        match naming {
            Naming::Name(Name::DEFAULT_EXPORT) => function.name = self.names.text(Name::DEFAULT).clone(),
            Naming::Name(name) => function.name = self.names.text(name).clone(),
            Naming::Key(_) => {}
            Naming::None => function.inferred_name = self.inferred_name(),
        }
        function
    }

    pub(super) fn child(&mut self, id: Id, naming: Naming, prefix: NamePrefix) -> Fallible<Child> {
        let node = self.tree.function(id);
        let mut function = self.new_function(node.record, node.name.map_or(naming, Naming::Name));
        function.own_name = node.name.filter(|_| node.binds_name);
        if prefix != NamePrefix::None {
            let word = JsStr::latin1(if prefix == NamePrefix::Get { b"get " } else { b"set " });
            function.name = JsString::concat(word, function.name.as_str());
        }
        self.add_child(function, node.body.map(|_| Work::Function(id)))
    }

    /// Adds an inner function, and compiles it now if there is a tree for it.
    pub(super) fn add_child(&mut self, mut function: Function, work: Option<Work<'_>>) -> Fallible<Child> {
        self.note_inner(&function, work);
        if let Some(work) = work {
            let compiled = self.nested(|this| {
                Unit { source: this.source, tree: this.tree, names: this.names, guard: this.guard }
                    .compile(&function, work)
            })?;
            function.compiled = compiled.into();
        }
        Ok(self.code.child(function))
    }

    /// The names in what is being assigned to, after that of the function around it if that looks like a class's.
    fn inferred_name(&mut self) -> Option<JsString> {
        let mut parts = Vec::new();
        for index in (0..self.assignees.len()).rev().take(MAX_NAME_PARTS) {
            let mut next = Some(self.assignees[index]);
            for _ in 0..MAX_NAME_PARTS {
                let Some(id) = next.take() else { break };
                match self.tree[id].kind {
                    Kind::Identifier(Name::DEFAULT_EXPORT) => {}
                    Kind::Identifier(name) => parts.push(name),
                    Kind::Private { object, name } => {
                        parts.push(name);
                        next = Some(object);
                    }
                    Kind::Member { object } | Kind::Index { object, .. } => {
                        let name =
                            self.property_name(id).unwrap_or_else(|| self.names.intern_ascii("<computed>"));
                        parts.extend(Some(name).filter(|&name| name != Name::PROTOTYPE));
                        next = Some(object);
                    }
                    _ => {}
                }
            }
        }
        let outer = &self.function.name;
        let is_constructor = self.record.kind == crate::Kind::Ordinary
            && outer.code_unit_at(0).is_some_and(|unit| (0x41..=0x5A).contains(&unit));
        let outer = (is_constructor && !parts.is_empty()).then_some(outer);
        let words = outer.into_iter().chain(parts.iter().rev().map(|&part| self.names.text(part)));
        let pieces: Vec<_> = words.flat_map(|word| [JsStr::latin1(b"."), word.as_str()]).skip(1).collect();
        (!pieces.is_empty()).then(|| JsString::concat_array(&pieces))
    }
}
