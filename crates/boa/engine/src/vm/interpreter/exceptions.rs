//! Throwing, and the disposal of what `using` declares.

use coil_compiler::bytecode::{ErrorKind, Reg, op};

use super::machine::{Flow, Machine, Stop};
use crate::{
    JsError, JsExpect, JsNativeError, JsObject, JsValue,
    library::dispose::resources::{Resource, Resources},
    vm::messages,
};

impl Machine<'_> {
    pub(super) fn throw(&mut self, op: &op::Throw) -> Flow {
        let value = self.registers[op.src].clone();
        self.context.note_throw(&value);
        self.context.forget_exception();
        Err(self.fail(JsError::from_opaque(value)))
    }

    pub(super) fn rethrow(&mut self, op: &op::Rethrow) -> Flow {
        Err(self.fail(JsError::from_opaque(self.registers[op.src].clone())))
    }

    pub(super) fn throw_error(&mut self, op: &op::ThrowError) -> Flow {
        let error = match op.kind {
            ErrorKind::Type => JsNativeError::typ(),
            ErrorKind::Reference => JsNativeError::reference(),
            ErrorKind::Syntax => JsNativeError::syntax(),
        };
        Err(self.fail(error.with_message(self.body.text(op.message).to_std_string_lossy()).into()))
    }

    /// Throws an error of the caller's realm, past the running function's handlers.
    pub(super) fn fail_in_caller(&mut self, error: JsError) -> Stop {
        let realm = self.context.realm_of_caller().clone();
        let error = self.context.materialize(error.inject_realm(realm));
        self.context.skip_handlers();
        self.context.vm.exception = Some(error);
        Stop::Threw
    }

    #[inline(always)]
    pub(super) fn check_destructurable(&mut self, op: &'static op::CheckDestructurable) -> Flow {
        if !self.registers[op.src].is_null_or_undefined() {
            return Ok(());
        }
        self.out_of_line(move |machine| {
            Err(machine.fail(machine.context.cannot_destructure(&machine.registers[op.src])))
        })
    }

    pub(super) fn check_iterator_result(&mut self, op: &op::CheckIteratorResult) -> Flow {
        match &self.registers[op.src] {
            result if result.is_object() => Ok(()),
            other => Err(self.fail(messages::not_an_iterator_result(other))),
        }
    }

    fn resources(&mut self, register: Reg) -> Result<JsObject<Resources>, Stop> {
        let resources = self.object(register)?.downcast().ok().js_expect("a block begins before it is used");
        self.check(resources)
    }

    pub(super) fn new_resources(&mut self, op: &op::NewResources) -> Flow {
        self.set(op.dst, Resources::holding(Vec::new()).upcast())
    }

    pub(super) fn add_resource(&mut self, op: &op::AddResource) -> Flow {
        let resource = Resource::of(&self.registers[op.src], op.is_async, self.context);
        let resource = self.check(resource)?;
        self.resources(op.resources)?.borrow_mut().data_mut().pending.push(resource);
        Ok(())
    }

    pub(super) fn record_error(&mut self, op: &op::RecordError) -> Flow {
        let recorded =
            self.resources(op.resources)?.record_error(self.registers[op.src].clone(), self.context);
        self.check(recorded)
    }

    pub(super) fn dispose(&mut self, op: &op::Dispose) -> Flow {
        let awaited = self.resources(op.resources)?.dispose_until_await(self.context);
        let Some(awaited): Option<JsValue> = self.check(awaited)? else { return Ok(()) };
        self.set(op.dst, awaited)?;
        self.jump(op.target)
    }

    /// With no debugger attached, the statement does nothing. After a trap, the instruction under it runs.
    pub(super) fn debugger(&mut self, _: &op::Debugger) -> Flow {
        let trapped = self.context.meet_trap();
        let Some(opcode) = self.check(trapped)? else { return Ok(()) };
        let address = self.frame().address();
        self.go_to_address(address);
        self.step_as(opcode)
    }
}
