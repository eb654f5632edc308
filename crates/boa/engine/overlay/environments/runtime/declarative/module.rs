//! A module's imports, which are views of other modules' bindings.

use boa_ast::scope::Scope;
use boa_gc::{Finalize, Gc, GcRefCell, Trace};

use super::DeclarativeEnvironment;
use crate::{JsString, JsValue, Module};

#[derive(Debug, Clone, Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
enum Import {
    /// The binding is the module's own.
    #[default]
    None,
    /// In a cycle, the other module may have no bindings yet when this one is linked.
    Named(Module, JsString),
    Found(Gc<DeclarativeEnvironment>, u32),
}

#[derive(Debug, Trace, Finalize)]
pub(crate) struct ModuleEnvironment {
    /// By the index of the binding, which is itself never given a value.
    imports: GcRefCell<Vec<Import>>,
    #[unsafe_ignore_trace]
    scope: Scope,
}

impl ModuleEnvironment {
    pub(crate) fn new(scope: Scope) -> Self {
        Self { imports: GcRefCell::default(), scope }
    }

    /// The scope as the compiler knows it.
    pub(crate) const fn compile(&self) -> &Scope {
        &self.scope
    }

    /// Makes the binding `index` a view of the binding `name` in `module`.
    pub(crate) fn set_indirect(&self, index: u32, module: Module, name: JsString) {
        let mut imports = self.imports.borrow_mut();
        let len = imports.len().max(index as usize + 1);
        imports.resize(len, Import::None);
        imports[index as usize] = Import::Named(module, name);
    }

    #[inline(never)]
    pub(super) fn imported(&self, index: u32) -> Option<JsValue> {
        let (source, slot) = match self.imports.borrow().get(index as usize)? {
            Import::None => return None,
            Import::Found(source, slot) => return source.get(*slot),
            Import::Named(module, name) => {
                let source = module.environment()?;
                let slot = source.kind().as_module()?.scope.get_binding(name)?.binding_index();
                (source, slot)
            }
        };
        self.imports.borrow_mut()[index as usize] = Import::Found(source.clone(), slot);
        source.get(slot)
    }
}
