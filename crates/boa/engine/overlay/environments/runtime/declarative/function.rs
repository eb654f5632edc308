//! What a function's scope has besides its bindings.

use std::cell::RefCell;

use boa_ast::scope::{BindingLocator, Scope};
use boa_gc::{Finalize, GcRefCell, Trace};
use thin_vec::ThinVec;

use crate::{JsObject, JsResult, JsString, JsValue, js_error};

#[derive(Debug, Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) enum ThisBindingStatus {
    /// An arrow function uses the `this` from further out.
    Lexical,
    /// A derived constructor has not called `super` yet.
    Uninitialized,
    Initialized(JsValue),
}

/// `this`, `new.target`, and the function through which `super` is found.
#[derive(Debug, Trace, Finalize)]
pub(crate) struct FunctionSlots {
    this: GcRefCell<ThisBindingStatus>,
    function: JsObject,
    new_target: Option<JsObject>,
}

impl FunctionSlots {
    pub(crate) fn new(this: ThisBindingStatus, function: JsObject, new_target: Option<JsObject>) -> Self {
        Self { this: GcRefCell::new(this), function, new_target }
    }

    pub(crate) const fn function_object(&self) -> &JsObject {
        &self.function
    }

    pub(crate) const fn new_target(&self) -> Option<&JsObject> {
        self.new_target.as_ref()
    }
}

#[derive(Debug, Trace, Finalize)]
pub(crate) struct FunctionEnvironment {
    slots: FunctionSlots,
    #[unsafe_ignore_trace]
    scope: Scope,
    /// The bindings from here on were declared by `eval`.
    declared: u32,
    /// Those of them that exist in this call. All calls of a function share one `scope`.
    #[unsafe_ignore_trace]
    defined: RefCell<ThinVec<u32>>,
}

impl FunctionEnvironment {
    pub(crate) fn new(declared: u32, slots: FunctionSlots, scope: Scope) -> Self {
        Self { slots, scope, declared, defined: RefCell::default() }
    }

    pub(crate) const fn slots(&self) -> &FunctionSlots {
        &self.slots
    }

    /// The scope as the compiler knows it.
    pub(crate) const fn compile(&self) -> &Scope {
        &self.scope
    }

    /// The variable of this name that `eval` has declared in this call.
    pub(crate) fn eval_variable(&self, name: &JsString) -> Option<BindingLocator> {
        let defined = self.defined.borrow();
        if defined.is_empty() {
            return None;
        }
        self.scope.get_binding(name).filter(|binding| defined.contains(&binding.binding_index()))
    }

    pub(super) fn delete_binding(&self, index: u32) -> bool {
        self.defined.borrow_mut().retain(|defined| *defined != index);
        index >= self.declared
    }

    pub(crate) fn is_deleted_binding(&self, index: u32) -> bool {
        index >= self.declared && !self.defined.borrow().contains(&index)
    }

    pub(super) fn restore_binding(&self, index: u32) {
        self.defined.borrow_mut().push(index);
    }

    pub(crate) fn is_arrow(&self) -> bool {
        matches!(*self.slots.this.borrow(), ThisBindingStatus::Lexical)
    }

    pub(crate) fn has_super_binding(&self) -> bool {
        let function = self.slots.function.downcast_ref::<crate::builtins::function::OrdinaryFunction>();
        !self.is_arrow() && function.is_some_and(|function| function.home_object.is_some())
    }

    pub(crate) fn this(&self) -> JsResult<JsValue> {
        match &*self.slots.this.borrow() {
            ThisBindingStatus::Initialized(this) => Ok(this.clone()),
            _ => Err(js_error!(
                ReferenceError: "Must call super constructor in derived class before accessing 'this' or returning from derived constructor"
            )),
        }
    }

    /// Takes what `super(...)` returned as `this`.
    pub(crate) fn bind_this_value(&self, value: JsObject) -> JsResult<()> {
        match &mut *self.slots.this.borrow_mut() {
            this @ ThisBindingStatus::Uninitialized => *this = ThisBindingStatus::Initialized(value.into()),
            _ => return Err(js_error!(ReferenceError: "Super constructor may only be called once")),
        }
        Ok(())
    }
}
