//! Carries an exception to its handler.

use boa_gc::Gc;

use super::{Code, stack::Flags};
use crate::{Context, JsError, JsValue, builtins::function::OrdinaryFunction, realm::Realm};

/// The last exception, and where it was first thrown.
pub(crate) struct Thrown {
    value: JsValue,
    pub(crate) code: Gc<Code>,
    pub(crate) address: u32,
}

impl Context {
    /// Turns an error of the engine's into an object, while the frames for its `stack` are there.
    #[cold]
    pub(crate) fn materialize(&mut self, error: JsError) -> JsError {
        error.into_opaque(self).map_or_else(|uncatchable| uncatchable, JsError::from_opaque)
    }

    /// Remembers that the running instruction throws `value`.
    pub(super) fn note_throw(&mut self, value: &JsValue) {
        let frame = self.vm.stack.top();
        let callee = frame.values().first().and_then(JsValue::object_ref);
        if let Some(function) = callee.as_ref().and_then(|callee| callee.immutable_data::<OrdinaryFunction>())
        {
            let thrown =
                Thrown { value: value.clone(), code: function.code.clone(), address: frame.address() };
            self.vm.last_thrown = Some(thrown);
        }
    }

    /// Makes the running frame, or the nearest caller that can, go on at its handler for `error`.
    ///
    /// If none can up to the frame that native code called, all of them are popped, and the error is given back.
    #[cold]
    pub(super) fn unwind(&mut self, error: JsError) -> Result<(), JsError> {
        let error = self.materialize(error);
        if let Some(value) = error.as_opaque()
            && !self.vm.last_thrown.as_ref().is_some_and(|last| last.value.is_identical(value))
        {
            self.note_throw(value);
        }
        if self.vm.is_debugging
            && let Some(value) = error.as_opaque()
        {
            self.report_throw(value);
        }
        loop {
            if error.as_opaque().is_some_and(|value| self.catch(value)) {
                return Ok(());
            }
            // SAFETY: a script's frame is running, and the interpreter reloads its state after this.
            if unsafe { self.leave() }.flags.contains(Flags::FROM_NATIVE) {
                return Err(error);
            }
        }
    }

    pub(super) fn realm_of_caller(&self) -> &Realm {
        let has_own = self.vm.stack.top().link.flags.contains(Flags::OWN_REALM);
        self.vm.outer_realms.last().filter(|_| has_own).unwrap_or(&self.vm.realm)
    }

    /// Makes the next exception leave the running frame.
    pub(super) fn skip_handlers(&mut self) {
        self.vm.stack.top_mut().link.flags |= Flags::LEAVING;
    }

    fn catch(&mut self, value: &JsValue) -> bool {
        let frame = self.vm.stack.top_mut();
        let address = frame.address();
        let body = frame.body().filter(|_| !frame.link.flags.contains(Flags::LEAVING));
        let Some((handler, pc)) = body.and_then(|body| {
            let handler = body
                .bytecode
                .handlers
                .iter()
                .find(|handler| (handler.start..handler.end).contains(&address))?;
            Some((*handler, body.pc_at(handler.target)))
        }) else {
            return false;
        };
        frame.pc = pc;
        while frame.scopes > handler.scopes.into() {
            frame.pop_scope();
        }
        // SAFETY: the verifier has checked that the register is in the frame.
        unsafe { frame.registers.add(handler.exception.0.into()).as_mut() }.assign(value.clone());
        true
    }
}
