//! The start, the awaits and the end of an async function.

use std::{mem, ops::ControlFlow};

use super::{CallFrame, CompletionRecord};
use crate::{Context, JsExpect, JsResult, JsValue, builtins::Promise};

const PROMISE: usize = CallFrame::PROMISE_CAPABILITY_PROMISE_REGISTER_INDEX;

impl Context {
    /// The host's value for the task that is running. Promise reactions and `await` carry it along.
    #[inline]
    #[must_use]
    pub fn async_context(&self) -> &JsValue {
        &self.vm.async_context
    }

    /// Replaces the [async context](Self::async_context), and returns the old one.
    #[inline]
    pub fn set_async_context(&mut self, value: JsValue) -> JsValue {
        mem::replace(&mut self.vm.async_context, value)
    }

    pub(crate) fn start_async_function(&mut self) {
        let promise = Promise::create(None, self).upcast();
        self.vm.set_register(PROMISE, promise.into());
    }

    pub(crate) fn await_value(&mut self, value: JsValue) -> ControlFlow<CompletionRecord> {
        let promise = self.vm.get_register(PROMISE).clone();
        if let Err(error) = Promise::await_value(value, self) {
            return self.handle_error(error);
        }
        self.vm.set_return_value(promise);
        self.handle_yield()
    }

    /// Settles the function's promise with its exception or its result, and makes the promise the result.
    pub(crate) fn finish_async_function(&mut self) -> JsResult<()> {
        let result = self.vm.take_return_value();
        let outcome = match self.vm.pending_exception.take() {
            Some(error) => Err(error.into_opaque(self)?),
            None => Ok(result),
        };
        let promise = self.vm.get_register(PROMISE).clone();
        let native = promise.as_promise_object().js_expect("an async function has a promise")?;
        Promise::complete(&native, outcome, self)?;
        self.vm.set_return_value(promise);
        Ok(())
    }
}
