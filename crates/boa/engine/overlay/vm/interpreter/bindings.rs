//! Fast paths for variables that are not in registers.

use boa_gc::Gc;

use super::cursor::Cursor;
use crate::{environments::DeclarativeEnvironment, vm::Vm};

impl Cursor {
    /// The scope and the index of the binding that the second operand names.
    #[inline(always)]
    fn binding<'a>(
        &self,
        vm: &'a Vm,
        may_be_shadowed: bool,
    ) -> Option<(&'a Gc<DeclarativeEnvironment>, u32)> {
        let (scopes, global) = (&vm.frame().environments, vm.frame().realm.environment());
        if may_be_shadowed && !scopes.is_static(global) {
            return None;
        }
        let binding = self.code().bindings.get(self.operand(1))?;
        Some((scopes.scope_of(binding, global)?, binding.binding_index()))
    }

    #[inline(always)]
    pub(super) fn get_binding(&mut self, vm: &Vm) -> Option<()> {
        let (scope, index) = self.binding(vm, true)?;
        self.finish(2, scope.get(index)?)
    }

    #[inline(always)]
    pub(super) fn set_binding(&mut self, vm: &Vm) -> Option<()> {
        let (scope, index) = self.binding(vm, true)?;
        scope.assign(index, self.register(0))?;
        self.advance(2)
    }

    #[inline(always)]
    pub(super) fn initialize_binding(&mut self, vm: &Vm) -> Option<()> {
        let (scope, index) = self.binding(vm, false)?;
        scope.set(index, self.register(0).clone());
        self.advance(2)
    }

    #[inline(always)]
    pub(super) fn get_global(&mut self, vm: &Vm) -> Option<()> {
        let frame = vm.frame();
        if !frame.environments.is_static(frame.realm.environment()) {
            return None;
        }
        self.finish(3, self.cache(2).try_get(frame.realm.global_object())?)
    }

    #[inline(always)]
    pub(super) fn get_argument(&mut self, vm: &Vm) -> Option<()> {
        self.replace(1, vm.stack.get_argument(vm.frame(), self.operand(0)).cloned().unwrap_or_default());
        self.advance(2)
    }

    #[inline(always)]
    pub(super) fn get_this(&mut self, vm: &Vm) -> Option<()> {
        let frame = Some(vm.frame()).filter(|frame| frame.has_this_value_cached())?;
        self.finish(1, vm.stack.at(frame.this_index()).clone())
    }
}
