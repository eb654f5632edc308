//! Generators and async functions.

use coil_compiler::bytecode::{Reg, op};

use super::machine::{Flow, Machine};
use crate::{
    JsExpect, JsValue,
    builtins::{Promise, async_generator::AsyncGenerator, generator::Generator},
    object::PROTOTYPE,
    vm::coroutine::{Pause, Resumption},
};

impl Machine<'_> {
    pub(super) fn start_generator(&mut self, op: &op::StartGenerator) -> Flow {
        let prototype = self.object(Reg::CALLEE)?.get(PROTOTYPE, self.context);
        let prototype = self.check(prototype)?.into_object();
        let (is_async, frame) =
            (self.body.function.is_async(), self.context.suspend(op.live, Resumption::Start));
        let create = if is_async { AsyncGenerator::create } else { Generator::create };
        self.finish(create(frame, prototype, self.context).into())
    }

    fn pause(&mut self, value: Reg, live: u16, resumption: Resumption) -> Flow {
        let value = self.registers[value].clone();
        self.context.vm.pause = Some(Pause::Yield(self.context.suspend(live, resumption)));
        self.finish(value)
    }

    pub(super) fn yield_value(&mut self, op: &op::Yield) -> Flow {
        self.pause(op.src, op.live, Resumption::Yield(op.dst, self.address_of(op.on_return)))
    }

    pub(super) fn yield_delegated(&mut self, op: &op::YieldDelegated) -> Flow {
        self.pause(op.src, op.live, Resumption::Delegated(op.dst))
    }

    pub(super) fn start_async(&mut self, _: &op::StartAsync) -> Flow {
        let Some(register) = self.body.bytecode.coroutine else { return self.misplaced() };

        let promise = Promise::create(None, self.context).upcast();
        if self.context.vm.is_debugging {
            self.context.note_continuation(&promise, "await");
        }
        self.set(register, promise)
    }

    pub(super) fn await_value(&mut self, op: &op::Await) -> Flow {
        if self.context.would_resume_at_once()
            && let Some(value) = Promise::settled_value(&self.registers[op.src], self.context)
        {
            return self.set(op.dst, value);
        }
        self.context.report_await(false);
        let (value, coroutine) = (self.registers[op.src].clone(), self.context.running_coroutine());
        let suspend = |context: &mut crate::Context| context.suspend(op.live, Resumption::Await(op.dst));
        let waiting = Promise::await_value(value, suspend, self.context);
        self.check(waiting)?;
        if self.body.function.is_generator() {
            self.context.vm.pause = Some(Pause::Await);
        }
        self.finish(coroutine.map(JsValue::from).unwrap_or_default())
    }

    fn settle_promise(&mut self, outcome: Result<JsValue, JsValue>) -> Flow {
        let promise = self.context.running_coroutine().and_then(|promise| promise.downcast::<Promise>().ok());
        let settled = promise
            .js_expect("an async function has a promise")
            .and_then(|promise| Promise::complete(&promise, outcome, self.context).map(|()| promise));
        let promise = self.check(settled)?;
        self.finish(promise.upcast().into())
    }

    pub(super) fn async_return(&mut self, op: &op::AsyncReturn) -> Flow {
        self.settle_promise(Ok(self.registers[op.src].clone()))
    }

    pub(super) fn async_throw(&mut self, op: &op::AsyncThrow) -> Flow {
        self.settle_promise(Err(self.registers[op.src].clone()))
    }
}
