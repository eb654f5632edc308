//! The names of the variables in scopes and frames, for a tool that describes the heap.

use std::rc::Rc;

use boa_string::JsString;

use crate::Function;
use crate::bytecode::Reg;
use crate::static_scope::StaticScope;
use crate::tree::VariableKind;

/// The names in one scope that exists when the code runs.
#[derive(Clone)]
pub struct ScopeNames(Rc<StaticScope>);

impl ScopeNames {
    /// Those of the scope around it.
    #[must_use]
    pub fn parent(&self) -> Option<Self> {
        self.0.parent.clone().map(Self)
    }

    /// The name of each of `len` slots. None has one while a function of the same source is being compiled.
    #[must_use]
    pub fn by_slot(&self, len: usize) -> Vec<Option<JsString>> {
        let mut slots = vec![None; len];
        let Ok(names) = self.0.source.names.try_borrow() else { return slots };
        for member in self.0.members.iter().filter(|member| member.kind != VariableKind::Import) {
            if let Some(slot) = slots.get_mut(member.index as usize) {
                *slot = Some(names.text(member.name).clone());
            }
        }
        slots
    }
}

impl std::fmt::Debug for ScopeNames {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "ScopeNames({} variables)", self.0.members.len())
    }
}

impl Function {
    /// The names in the scope that its closures hold. For a module's top level, that is the module's scope.
    #[must_use]
    pub fn outer_scope(&self) -> Option<ScopeNames> {
        self.place.scope.clone().map(ScopeNames)
    }

    /// The names in the innermost scope of a frame that is at `address`, and has pushed `pushed` scopes.
    #[must_use]
    pub fn scope_at(&self, address: u32, pushed: u32) -> Option<ScopeNames> {
        let Some(level) = pushed.checked_sub(1) else { return self.outer_scope() };
        let outermost_first = self.compiled.get()?.debug_info.scopes.iter().rev();
        let mut open = outermost_first.filter(|(addresses, _)| addresses.contains(&address));
        open.nth(level as usize).map(|(_, scope)| ScopeNames(scope.clone()))
    }

    /// The name of each of the `len` registers of a frame that is at `address`.
    #[must_use]
    pub fn registers_at(&self, address: u32, len: usize) -> Vec<Option<JsString>> {
        let mut registers = vec![None; len];
        let (Some(compiled), Ok(names)) = (self.compiled.get(), self.source.names.try_borrow()) else {
            return registers;
        };
        for variable in compiled.debug_info.registers.iter().filter(|it| it.addresses.contains(&address)) {
            let Reg(index) = variable.register;
            if let Some(register) = registers.get_mut(usize::from(index)) {
                *register = Some(names.text(variable.name).clone());
            }
        }
        registers
    }
}
