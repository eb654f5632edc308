//! What is kept of a scope for the functions inside it that are not yet compiled, and for direct `eval`.

use std::rc::Rc;

use boa_string::JsString;

use crate::names::{Name, Names};
use crate::parser::Context;
use crate::tree::VariableKind;
use crate::{ScopeRole, Source};

/// A variable in a slot, or an import.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Member {
    pub(crate) name: Name,
    pub(crate) kind: VariableKind,
    /// Of the slot or the import.
    pub(crate) index: u32,
    pub(crate) may_be_hole: bool,
}

/// The layout of a scope that exists when the code runs.
pub(crate) struct StaticScope {
    pub(crate) parent: Option<Rc<StaticScope>>,
    /// The source whose table has the names. For the code of an `eval`, that is not its own.
    pub(crate) source: Rc<Source>,
    /// In the order of their names.
    pub(crate) members: Box<[Member]>,
    /// Whether it has parameters that are not simple, which an `eval` among them may not declare again.
    pub(crate) has_only_parameters: bool,
    /// For a debugger: what it belongs to, and the name of its function.
    pub(crate) role: ScopeRole,
    pub(crate) owner: JsString,
}

impl StaticScope {
    /// Finds a name of this scope's source, or a well-known one, which is the same in every source.
    pub(crate) fn get(&self, name: Name) -> Option<Member> {
        self.members.binary_search_by_key(&name, |member| member.name).ok().map(|index| self.members[index])
    }

    fn get_foreign(&self, text: &JsString) -> Option<Member> {
        self.get(self.source.names.try_borrow().ok()?.find(text)?)
    }

    /// Finds a name of `source`, whose table is `names`.
    pub(crate) fn find(&self, name: Name, source: &Rc<Source>, names: &Names) -> Option<Member> {
        if Rc::ptr_eq(source, &self.source) { self.get(name) } else { self.get_foreign(names.text(name)) }
    }
}

/// `innermost` and the scopes around it.
pub(crate) fn outwards(innermost: &Option<Rc<StaticScope>>) -> impl Iterator<Item = &StaticScope> {
    std::iter::successors(innermost.as_deref(), |scope| scope.parent.as_deref())
}

impl Drop for StaticScope {
    fn drop(&mut self) {
        // A loop, because the chain is as long as scopes are nested.
        let mut next = self.parent.take();
        while let Some(mut scope) = next.and_then(Rc::into_inner) {
            next = scope.parent.take();
        }
    }
}

/// What a direct `eval` can see.
#[derive(Clone, Default)]
pub struct EvalPlace {
    pub(crate) scope: Option<Rc<StaticScope>>,
    pub(crate) context: Context,
    /// Whether the class of the constructor around it has instance fields or private methods.
    pub(crate) has_fields: bool,
    pub(crate) in_module: bool,
    /// Whether a scope has an object whose properties are variables.
    pub(crate) is_dynamic: bool,
}

impl EvalPlace {
    pub(crate) fn has(&self, name: &JsString) -> bool {
        outwards(&self.scope).any(|scope| scope.get_foreign(name).is_some())
    }
}

impl std::fmt::Debug for EvalPlace {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "EvalPlace({} scopes)", outwards(&self.scope).count())
    }
}
