//! The scopes around the running code. A closure shares them by copying two pointers.

use std::iter;

use boa_ast::scope::{BindingLocator, BindingLocatorScope, Scope};
use boa_gc::{Finalize, Gc, Trace};

use super::{
    PrivateEnvironment,
    declarative::{
        DeclarativeEnvironment, DeclarativeEnvironmentKind as Kind, FunctionEnvironment, FunctionSlots,
        ModuleEnvironment,
    },
};
use crate::{JsObject, JsResult, JsString, JsValue, object::PrivateName};

type Link = Gc<DeclarativeEnvironment>;

/// A scope, for code that treats `with` statements differently.
pub(crate) enum Environment<'a> {
    Declarative(&'a Link),
    Object(&'a JsObject),
}

#[derive(Debug, Trace, Finalize)]
struct ClassLink {
    names: Gc<PrivateEnvironment>,
    outer: Option<Gc<Self>>,
}

/// The global scope is not in the chain. It belongs to the realm.
#[derive(Debug, Clone, Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct EnvironmentStack {
    innermost: Option<Link>,
    class: Option<Gc<ClassLink>>,
}

/// The scopes that [`EnvironmentStack::pop_to_global`] set aside.
pub(crate) struct SavedEnvironments(Option<Link>);

impl EnvironmentStack {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    #[inline(always)]
    fn outwards(&self) -> impl Iterator<Item = &Link> {
        iter::successors(self.innermost.as_ref(), |scope| scope.parent.as_ref())
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.innermost.as_ref().map_or(0, |scope| scope.index as usize + 1)
    }

    #[inline(always)]
    fn at(&self, index: u32) -> Option<&Link> {
        let mut scope = self.innermost.as_ref()?;
        while scope.index != index {
            scope = scope.parent.as_ref()?;
        }
        Some(scope)
    }

    /// The scope that has `index` others between it and the global one.
    pub(crate) fn get(&self, index: usize) -> Option<Environment<'_>> {
        let scope = self.at(index as u32)?;
        Some(if let Kind::Object(object) = scope.kind() {
            Environment::Object(object)
        } else {
            Environment::Declarative(scope)
        })
    }

    /// Whether no `with` or `eval` can have changed what a name means.
    #[inline(always)]
    pub(crate) fn is_static(&self, global: &Link) -> bool {
        self.innermost.as_ref().unwrap_or(global).is_static()
    }

    /// The scope in which the compiler found `binding`, unless that is the global object.
    #[inline(always)]
    pub(crate) fn scope_of<'a>(&'a self, binding: &BindingLocator, global: &'a Link) -> Option<&'a Link> {
        match binding.scope() {
            BindingLocatorScope::Stack(index) => self.at(index),
            BindingLocatorScope::GlobalDeclarative => Some(global),
            BindingLocatorScope::GlobalObject => None,
        }
    }

    /// The innermost scope, unless it is a `with` statement's.
    pub(crate) fn current_declarative_ref<'a>(&'a self, global: &'a Link) -> Option<&'a Link> {
        Some(self.innermost.as_ref().unwrap_or(global))
            .filter(|scope| !matches!(scope.kind(), Kind::Object(_)))
    }

    pub(crate) fn outer_function_environment(&self) -> Option<(Link, Scope)> {
        self.outwards().find_map(|scope| Some((scope.clone(), scope.kind().as_function()?.compile().clone())))
    }

    pub(crate) fn has_object_environment(&self) -> bool {
        self.innermost.as_ref().is_some_and(|scope| scope.with())
    }

    /// If `binding` is a variable of `eval`'s that does not exist in this call, the one that it would hide.
    pub(crate) fn behind_missing(&self, binding: &BindingLocator) -> Option<BindingLocator> {
        let BindingLocatorScope::Stack(index) = binding.scope() else { return None };
        let function = self.at(index)?.kind().as_function()?;
        let outer =
            function.compile().outer().filter(|_| function.is_deleted_binding(binding.binding_index()))?;
        Some(outer.get_identifier_reference(binding.name().clone()).locator())
    }

    #[inline]
    fn this_scope(&self) -> Option<&Kind> {
        self.outwards().map(|scope| scope.kind()).find(|kind| match kind {
            Kind::Function(function) => !function.is_arrow(),
            kind => matches!(kind, Kind::Module(_)),
        })
    }

    /// `GetThisEnvironment`.
    pub(crate) fn get_this_environment<'a>(&'a self, global: &'a Link) -> &'a Kind {
        self.this_scope().unwrap_or(global.kind())
    }

    /// `this`, unless it is the global one.
    pub(crate) fn get_this_binding(&self) -> JsResult<Option<JsValue>> {
        self.this_scope()
            .map(|kind| kind.as_function().map_or(Ok(JsValue::undefined()), FunctionEnvironment::this))
            .transpose()
    }

    #[inline]
    fn push(&mut self, kind: Kind, len: u32, global: Option<&Link>) {
        let poisoned = self.innermost.as_ref().or(global).is_some_and(|outer| outer.poisoned());
        self.innermost =
            Some(Gc::new(DeclarativeEnvironment::new(kind, len, self.innermost.take(), poisoned)));
    }

    /// Returns the new scope's index.
    #[inline]
    pub(crate) fn push_lexical(&mut self, len: u32, global: &Link) -> u32 {
        self.push(Kind::Lexical, len, Some(global));
        self.len() as u32 - 1
    }

    #[inline]
    pub(crate) fn push_function(&mut self, scope: Scope, slots: FunctionSlots, global: &Link) {
        let len = scope.num_declared();
        self.push(Kind::Function(FunctionEnvironment::new(len, slots, scope)), len, Some(global));
    }

    pub(crate) fn push_module(&mut self, scope: Scope) {
        let len = scope.num_bindings_non_local();
        self.push(Kind::Module(Box::new(ModuleEnvironment::new(scope))), len, None);
    }

    pub(crate) fn push_object(&mut self, object: JsObject) {
        self.push(Kind::Object(object), 0, None);
    }

    #[inline]
    pub(crate) fn pop(&mut self) {
        self.innermost = self.innermost.as_ref().and_then(|scope| scope.parent.clone());
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        let innermost = self.outwards().find(|scope| (scope.index as usize) < len).cloned();
        self.innermost = innermost;
    }

    pub(crate) fn pop_to_global(&mut self) -> SavedEnvironments {
        SavedEnvironments(self.innermost.take())
    }

    pub(crate) fn restore_from_saved(&mut self, saved: SavedEnvironments) {
        self.innermost = saved.0;
    }

    #[inline]
    pub(crate) fn snapshot_for_closure(&self) -> Self {
        self.clone()
    }

    /// Notes that `eval` may add variables to the innermost scope, and so hide outer ones from every scope inside it.
    pub(crate) fn poison(&self) {
        self.innermost.iter().for_each(|scope| scope.poison());
    }

    fn declared_in<'a>(&'a self, scope: BindingLocatorScope, global: &'a Link) -> Option<&'a Link> {
        if let BindingLocatorScope::Stack(index) = scope { self.at(index) } else { Some(global) }
    }

    pub(crate) fn put_lexical_value(
        &mut self,
        scope: BindingLocatorScope,
        index: u32,
        value: JsValue,
        global: &Link,
    ) {
        if let Some(scope) = self.declared_in(scope, global) {
            scope.set(index, value);
        }
    }

    pub(crate) fn put_value_if_uninitialized(
        &mut self,
        scope: BindingLocatorScope,
        index: u32,
        value: JsValue,
        global: &Link,
    ) {
        if let Some(scope) = self.declared_in(scope, global).filter(|scope| scope.get(index).is_none()) {
            scope.set(index, value);
        }
    }

    pub(crate) fn push_private(&mut self, names: Gc<PrivateEnvironment>) {
        self.class = Some(Gc::new(ClassLink { names, outer: self.class.take() }));
    }

    pub(crate) fn pop_private(&mut self) {
        self.class = self.class.as_ref().and_then(|class| class.outer.clone());
    }

    #[inline]
    fn classes(&self) -> impl Iterator<Item = &PrivateEnvironment> {
        iter::successors(self.class.as_ref(), |class| class.outer.as_ref()).map(|class| &*class.names)
    }

    /// The id of the innermost class that declares the private name.
    #[inline]
    pub(crate) fn class_declaring(&self, name: &JsString) -> Option<usize> {
        // The compiler has checked that one does, so the outermost needs no search.
        let mut class = self.class.as_ref()?;
        while let Some(outer) = class.outer.as_ref().filter(|_| !class.names.descriptions().contains(name)) {
            class = outer;
        }
        Some(class.names.id())
    }

    pub(crate) fn resolve_private_identifier(&self, name: JsString) -> Option<PrivateName> {
        self.class_declaring(&name).map(|id| PrivateName::new(name, id))
    }

    pub(crate) fn private_name_descriptions(&self) -> Vec<&JsString> {
        self.classes().flat_map(PrivateEnvironment::descriptions).collect()
    }
}
