//! Constants, and moves between registers.

use coil_compiler::bytecode::{Name, op};

use super::machine::{Flow, Machine};
use crate::{JsValue, vm::messages};

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn load_undefined(&mut self, op: &op::LoadUndefined) -> Flow {
        self.set(op.dst, JsValue::undefined())
    }

    #[inline(always)]
    pub(super) fn load_null(&mut self, op: &op::LoadNull) -> Flow {
        self.set(op.dst, JsValue::null())
    }

    #[inline(always)]
    pub(super) fn load_hole(&mut self, op: &op::LoadHole) -> Flow {
        self.set(op.dst, JsValue::UNINITIALIZED)
    }

    #[inline(always)]
    pub(super) fn load_bool(&mut self, op: &op::LoadBool) -> Flow {
        self.set(op.dst, op.value)
    }

    #[inline(always)]
    pub(super) fn load_int(&mut self, op: &op::LoadInt) -> Flow {
        self.set(op.dst, op.value)
    }

    #[inline(always)]
    pub(super) fn load_number(&mut self, op: &op::LoadNumber) -> Flow {
        self.set(op.dst, JsValue::float(op.value))
    }

    #[inline(always)]
    pub(super) fn load_string(&mut self, op: &op::LoadString) -> Flow {
        self.set(op.dst, self.body.string(op.string).clone())
    }

    pub(super) fn load_global_this(&mut self, op: &op::LoadGlobalThis) -> Flow {
        self.set(op.dst, self.body.realm.global_object().clone())
    }

    #[inline(always)]
    pub(super) fn load_argument_count(&mut self, op: &op::LoadArgumentCount) -> Flow {
        let count = self.frame().argument_count;
        self.set(op.dst, count)
    }

    #[inline(always)]
    pub(super) fn clear(&mut self, op: &op::Clear) -> Flow {
        for register in self.registers.run(op.registers) {
            register.assign(JsValue::undefined());
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn copy(&mut self, op: &op::Copy) -> Flow {
        self.set(op.dst, self.registers[op.src].clone())
    }

    #[inline(always)]
    pub(super) fn move_value(&mut self, op: &op::Move) -> Flow {
        let value = self.take(op.src);
        self.set(op.dst, value)
    }

    #[inline(always)]
    pub(super) fn check_initialized(&mut self, op: &op::CheckInitialized) -> Flow {
        if self.registers[op.src].is_uninitialized() { self.uninitialized(op.name) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn count(&mut self, op: &op::Count) -> Flow {
        let counts = self.body.bytecode.counts.as_deref().unwrap_or_default();
        if let Some(count) = counts.get(op.counter as usize) {
            count.set(count.get() + 1);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn uninitialized(&mut self, name: Name) -> Flow {
        std::hint::cold_path();
        self.out_of_line(move |machine| Err(machine.fail(messages::uninitialized(machine.body.key(name)))))
    }
}
