//! One scope's bindings while it runs. Only those that a closure or `eval` can reach are here.

mod function;
mod module;

use std::cell::Cell;

use boa_gc::{Finalize, Gc, GcRefCell, Trace};

pub(crate) use self::{
    function::{FunctionEnvironment, FunctionSlots, ThisBindingStatus},
    module::ModuleEnvironment,
};
use crate::{JsObject, JsValue};

#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) enum DeclarativeEnvironmentKind {
    Lexical,
    Global,
    Function(FunctionEnvironment),
    Module(Box<ModuleEnvironment>),
    /// The scope of a `with` statement, which has no bindings of its own.
    Object(JsObject),
}

impl DeclarativeEnvironmentKind {
    pub(crate) const fn as_function(&self) -> Option<&FunctionEnvironment> {
        if let Self::Function(function) = self { Some(function) } else { None }
    }

    pub(crate) fn as_module(&self) -> Option<&ModuleEnvironment> {
        if let Self::Module(module) = self { Some(module) } else { None }
    }
}

#[derive(Debug, Trace, Finalize)]
pub(crate) struct DeclarativeEnvironment {
    bindings: GcRefCell<Vec<JsValue>>,
    pub(super) parent: Option<Gc<Self>>,
    /// The number of scopes between this one and the global one.
    pub(super) index: u32,
    /// Whether `eval` may have added a binding here or further out.
    #[unsafe_ignore_trace]
    poisoned: Cell<bool>,
    /// Whether this is, or is inside, a `with` statement.
    with: bool,
    kind: DeclarativeEnvironmentKind,
}

impl DeclarativeEnvironment {
    pub(crate) fn global() -> Self {
        Self::new(DeclarativeEnvironmentKind::Global, 0, None, false)
    }

    #[inline]
    pub(super) fn new(
        kind: DeclarativeEnvironmentKind,
        len: u32,
        parent: Option<Gc<Self>>,
        poisoned: bool,
    ) -> Self {
        Self {
            bindings: GcRefCell::new((0..len).map(|_| JsValue::UNINITIALIZED).collect()),
            index: parent.as_ref().map_or(0, |parent| parent.index + 1),
            poisoned: Cell::new(poisoned),
            with: matches!(kind, DeclarativeEnvironmentKind::Object(_))
                || parent.as_ref().is_some_and(|parent| parent.with),
            parent,
            kind,
        }
    }

    pub(crate) const fn kind(&self) -> &DeclarativeEnvironmentKind {
        &self.kind
    }

    /// The value of a binding, unless it has none yet.
    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> Option<JsValue> {
        // SAFETY: the reference is gone before anything else runs.
        let value = unsafe { self.bindings.peek() }?.get(index as usize)?;
        if value.is_uninitialized() { self.kind.as_module()?.imported(index) } else { Some(value.clone()) }
    }

    #[inline(always)]
    pub(crate) fn set(&self, index: u32, value: JsValue) {
        self.bindings.borrow_mut()[index as usize] = value;
    }

    /// Assigns to a binding if it has a value already.
    #[inline(always)]
    pub(crate) fn assign(&self, index: u32, value: &JsValue) -> Option<()> {
        let mut bindings = self.bindings.try_borrow_mut().ok()?;
        bindings.get_mut(index as usize).filter(|old| !old.is_uninitialized()).map(|old| *old = value.clone())
    }

    /// Makes room for `len` bindings.
    pub(crate) fn grow(&self, len: u32) {
        let mut bindings = self.bindings.borrow_mut();
        let len = bindings.len().max(len as usize);
        bindings.resize(len, JsValue::UNINITIALIZED);
    }

    /// Makes room for the variables that `eval` has declared.
    pub(crate) fn extend_from_compile(&self) {
        self.kind.as_function().inspect(|function| self.grow(function.compile().num_bindings()));
    }

    /// `delete name`, which works only on a variable that `eval` declared.
    pub(crate) fn delete_binding(&self, index: u32) -> bool {
        let is_deleted = self.kind.as_function().is_some_and(|function| function.delete_binding(index));
        if is_deleted {
            self.set(index, JsValue::UNINITIALIZED);
        }
        is_deleted
    }

    pub(crate) fn is_deleted_binding(&self, index: u32) -> bool {
        self.kind.as_function().is_some_and(|function| function.is_deleted_binding(index))
    }

    pub(crate) fn restore_deleted_binding(&self, index: u32) {
        self.kind.as_function().inspect(|function| function.restore_binding(index));
    }

    /// Whether each name means what the compiler took it to mean.
    #[inline(always)]
    pub(crate) fn is_static(&self) -> bool {
        !(self.poisoned.get() | self.with)
    }

    pub(crate) fn poisoned(&self) -> bool {
        self.poisoned.get()
    }

    pub(super) fn poison(&self) {
        self.poisoned.set(true);
    }

    pub(crate) fn with(&self) -> bool {
        self.with
    }
}
