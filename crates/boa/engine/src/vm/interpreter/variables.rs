//! Variables that are not in registers: captured, imported and global ones, and the properties of a `with`.

use coil_compiler::bytecode::{Slot, op};

use super::machine::{Flow, Machine};
use crate::{
    Context, JsObject, JsResult, JsSymbol, JsValue,
    error::PanicError,
    property::PropertyKey,
    vm::{Scope, messages, scope::Variable, stack::Frame},
};

#[inline(never)]
pub(in crate::vm) fn push_scope(frame: &mut Frame, len: u32, holes: u32) {
    frame.scope = Some(Scope::new(frame.scope.take(), len, holes));
    frame.scopes += 1;
}

#[inline(never)]
fn pop_scope(frame: &mut Frame) {
    frame.pop_scope();
}

#[inline(never)]
pub(in crate::vm) fn copy_scope(frame: &mut Frame) {
    frame.scope = frame.scope.as_ref().map(Scope::duplicate);
}

fn has_binding(object: &JsValue, key: &PropertyKey, is_with: bool, context: &mut Context) -> JsResult<bool> {
    let Some(object) = object.as_object() else { return Ok(false) };
    let is_present = object.has_property(key.clone(), context)?;
    if !is_present || !is_with {
        return Ok(is_present);
    }
    match object.get(JsSymbol::unscopables(), context)?.as_object() {
        Some(hidden) => Ok(!hidden.get(key.clone(), context)?.to_boolean()),
        None => Ok(true),
    }
}

/// The object of a `with`, and whether it still has the property.
fn holder(
    object: &JsValue,
    key: &PropertyKey,
    is_strict: bool,
    context: &mut Context,
) -> JsResult<(JsObject, bool)> {
    let object = object.to_object(context)?;
    let is_present = object.has_property(key.clone(), context)?;
    if is_strict && !is_present { Err(messages::not_defined(key)) } else { Ok((object, is_present)) }
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn push_scope(&mut self, op: &op::PushScope) -> Flow {
        push_scope(self.frame(), op.len, op.holes);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pop_scope(&mut self, _: &op::PopScope) -> Flow {
        pop_scope(self.frame());
        Ok(())
    }

    #[inline(always)]
    pub(super) fn copy_scope(&mut self, _: &op::CopyScope) -> Flow {
        copy_scope(self.frame());
        Ok(())
    }

    #[inline(always)]
    fn variable(&self, slot: Slot) -> Option<&Variable> {
        self.context.vm.stack.top().scope.as_ref()?.find(slot)
    }

    /// The verifier does not follow scopes, so a flaw in the compiler shows here.
    #[inline(always)]
    pub(super) fn misplaced(&mut self) -> Flow {
        std::hint::cold_path();
        self.out_of_line(|machine| Err(machine.fail(PanicError::new("an operand refers to nothing").into())))
    }

    #[inline(always)]
    pub(super) fn get_scoped(&mut self, op: &op::GetScoped) -> Flow {
        let Some(variable) = self.variable(op.slot) else { return self.misplaced() };
        self.set(op.dst, variable.get())
    }

    #[inline(always)]
    pub(super) fn get_scoped_checked(&mut self, op: &op::GetScopedChecked) -> Flow {
        let Some(variable) = self.variable(op.slot) else { return self.misplaced() };
        let value = variable.get();
        if value.is_uninitialized() {
            std::mem::forget(value);
            return self.uninitialized(op.name);
        }
        self.set(op.dst, value)
    }

    #[inline(always)]
    pub(super) fn set_scoped(&mut self, op: &op::SetScoped) -> Flow {
        let Some(variable) = self.variable(op.slot) else { return self.misplaced() };
        variable.set(self.registers[op.src].clone());
        Ok(())
    }

    #[inline(always)]
    pub(super) fn get_import(&mut self, op: &op::GetImport) -> Flow {
        let imports = self.body.unit.imports.get();
        match imports.and_then(|imports| imports.items().get(op.import as usize)?.get()) {
            Some(value) => self.set(op.dst, value),
            None => self.uninitialized(op.name),
        }
    }

    #[inline(always)]
    pub(super) fn get_global(&mut self, op: &'static op::GetGlobal) -> Flow {
        if let Some(value) = self.body.cache(op.cache).try_get(self.body.realm.global_object()) {
            return self.set(op.dst, value);
        }
        self.out_of_line(move |machine| {
            let (cache, key) = (machine.body.cache(op.cache), machine.body.key(op.name));
            if let Some(value) = cache.try_get(machine.body.realm.lexicals()) {
                return machine.set(op.dst, value);
            }
            let found = machine.context.get_global(key, cache).and_then(|value| {
                value.or(op.in_typeof.then(JsValue::undefined)).ok_or_else(|| messages::not_defined(key))
            });
            machine.settle(op.dst, found)
        })
    }

    #[inline(always)]
    pub(super) fn set_global(&mut self, op: &'static op::SetGlobal) -> Flow {
        self.out_of_line(move |machine| {
            let (cache, realm) = (machine.body.cache(op.cache), &machine.body.realm);
            let stored = cache.try_set(realm.global_object(), machine.registers[op.src].clone());
            let Err(value) = stored.or_else(|value| cache.try_set(realm.lexicals(), value)) else {
                return Ok(());
            };
            let stored = machine.context.set_global(machine.body.key(op.name), value, cache, op.strict);
            machine.check(stored)
        })
    }

    pub(super) fn init_global_lexical(&mut self, op: &op::InitGlobalLexical) -> Flow {
        self.context.init_global_lexical(self.body.key(op.name), self.registers[op.src].clone());
        Ok(())
    }

    pub(super) fn init_global_function(&mut self, op: &op::InitGlobalFunction) -> Flow {
        let value = self.registers[op.src].clone();
        let stored = self.context.init_global_function(self.body.key(op.name), value, op.deletable);
        self.check(stored)
    }

    pub(super) fn set_global_block_function(&mut self, op: &op::SetGlobalBlockFunction) -> Flow {
        let stored =
            self.context.set_global_block_function(self.body.key(op.name), self.registers[op.src].clone());
        self.check(stored)
    }

    pub(super) fn delete_global(&mut self, op: &op::DeleteGlobal) -> Flow {
        let is_gone = self.context.delete_global(self.body.key(op.name));
        self.settle(op.dst, is_gone)
    }

    pub(super) fn new_variables(&mut self, op: &op::NewVariables) -> Flow {
        self.set(op.dst, JsObject::with_null_proto())
    }

    pub(super) fn jump_if_binding(&mut self, op: &op::JumpIfBinding) -> Flow {
        let is_bound =
            has_binding(&self.registers[op.object], self.body.key(op.name), op.is_with, self.context);
        let is_bound = self.check(is_bound)?;
        self.jump_if(is_bound, op.target)
    }

    pub(super) fn get_binding(&mut self, op: &op::GetBinding) -> Flow {
        let key = self.body.key(op.name);
        let value = holder(&self.registers[op.object], key, op.strict, self.context).and_then(
            |(object, is_present)| {
                if is_present { object.get(key.clone(), self.context) } else { Ok(JsValue::undefined()) }
            },
        );
        self.settle(op.dst, value)
    }

    pub(super) fn set_binding(&mut self, op: &op::SetBinding) -> Flow {
        let (key, value) = (self.body.key(op.name), self.registers[op.src].clone());
        let stored = holder(&self.registers[op.object], key, op.strict, self.context)
            .and_then(|(object, _)| object.set(key.clone(), value, op.strict, self.context));
        self.check(stored).map(drop)
    }
}
