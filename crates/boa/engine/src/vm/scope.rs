//! The variables that closures have captured.

use std::{cell::UnsafeCell, fmt};

use boa_gc::{Finalize, GcErased, GcSlice, Trace, custom_trace};
use coil_compiler::bytecode::Slot;

use crate::JsValue;

/// A value that can change behind a shared reference. No reference to the value itself is ever lent out.
#[derive(Finalize)]
pub(crate) struct Variable(UnsafeCell<JsValue>);

// SAFETY: the one handle is traced once, and nothing writes to a variable during a collection.
unsafe impl Trace for Variable {
    custom_trace!(this, mark, {
        // SAFETY: as above.
        mark(unsafe { &*this.0.get() });
    });
}

impl Variable {
    #[inline(always)]
    pub(crate) fn get(&self) -> JsValue {
        // SAFETY: cloning a value only counts it, so nothing can write here meanwhile.
        unsafe { &*self.0.get() }.clone()
    }

    #[inline(always)]
    pub(crate) fn set(&self, value: JsValue) {
        // SAFETY: no reference to the value exists, and the old one is dropped after the write.
        drop(unsafe { self.0.get().replace(value) });
    }
}

/// The captured variables of one function or block, in one allocation with a link to the scope around it.
#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Scope(GcSlice<Option<Scope>, Variable>);

impl Scope {
    /// The first `holes` variables have no value yet, and the rest are `undefined`.
    #[inline]
    pub(crate) fn new(parent: Option<Self>, len: u32, holes: u32) -> Self {
        let initial =
            |index| if index < holes as usize { JsValue::UNINITIALIZED } else { JsValue::undefined() };
        Self(GcSlice::new(parent, len as usize, |index| Variable(initial(index).into())))
    }

    /// A scope beside this one, with the same values.
    #[inline]
    pub(crate) fn duplicate(&self) -> Self {
        let variables = self.variables();
        Self(GcSlice::new(self.parent().cloned(), variables.len(), |index| {
            Variable(variables[index].get().into())
        }))
    }

    pub(crate) fn from_erased(value: &GcErased) -> Option<Self> {
        GcSlice::from_erased(value).map(Self)
    }

    pub(crate) fn as_erased(&self) -> &GcErased {
        self.0.as_erased()
    }

    #[inline(always)]
    pub(crate) fn parent(&self) -> Option<&Self> {
        self.0.head().as_ref()
    }

    #[inline(always)]
    pub(crate) fn variables(&self) -> &[Variable] {
        self.0.items()
    }

    #[inline(always)]
    pub(crate) fn find(&self, slot: Slot) -> Option<&Variable> {
        let mut scope = self;
        for _ in 0..slot.depth {
            scope = scope.parent()?;
        }
        scope.variables().get(slot.index as usize)
    }
}

#[cfg(feature = "jit")]
impl Scope {
    pub(super) const PARENT_OFFSET: usize = GcSlice::<Option<Self>, Variable>::HEAD_OFFSET;
    pub(super) const VARIABLES_OFFSET: usize = GcSlice::<Option<Self>, Variable>::ITEMS_OFFSET;
}

impl fmt::Debug for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scope").field("len", &self.variables().len()).finish()
    }
}

/// One variable, held from outside its scope: an export, or a parameter that `arguments` stands for.
#[derive(Debug, Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Binding {
    pub(crate) scope: Scope,
    pub(crate) index: u32,
}

impl Binding {
    /// A variable of its own.
    pub(crate) fn holding(value: JsValue) -> Self {
        let binding = Self { scope: Scope::new(None, 1, 0), index: 0 };
        binding.set(value);
        binding
    }

    /// `None` while the variable is not initialised.
    #[inline(always)]
    pub(crate) fn get(&self) -> Option<JsValue> {
        let value = self.scope.variables().get(self.index as usize)?.get();
        (!value.is_uninitialized()).then_some(value)
    }

    pub(crate) fn set(&self, value: JsValue) {
        if let Some(variable) = self.scope.variables().get(self.index as usize) {
            variable.set(value);
        }
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        GcSlice::ptr_eq(&self.scope.0, &other.scope.0) && self.index == other.index
    }
}
