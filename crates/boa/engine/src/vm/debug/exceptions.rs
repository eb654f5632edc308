//! Reports exceptions and rejections, each once, with a guess at whether something will catch them.

use coil_compiler::bytecode::Instruction;

use super::Event;
use crate::{
    Context, JsObject, JsValue,
    builtins::{
        Promise,
        promise::awaiters::{promise_of, will_be_caught},
    },
    vm::stack::Frame,
};

#[derive(Default)]
pub(super) struct Exceptions {
    are_reported: bool,
    /// It is not reported again as it passes through native code, `finally` and promises.
    last: Option<JsValue>,
}

/// What the caller does with the promise that it is about to get.
enum Fate {
    Caught,
    /// It awaits or returns it, and so shares its fate.
    PassedOn,
    Dropped,
}

fn fate_of_result(frame: &Frame) -> Fate {
    let Some(body) = frame.body() else { return Fate::PassedOn };
    let mut rest = body.bytecode.code.get(frame.address() as usize + 1..).unwrap_or_default();
    let mut is_chained = false;
    while let Some(instruction) = Instruction::read(&mut rest) {
        match instruction {
            Instruction::GetMethod(op) => match &body.bytecode.names[{ op.name }.0 as usize] {
                name if name == "catch" => return Fate::Caught,
                name if name == "then" || name == "finally" => is_chained = true,
                _ => break,
            },
            Instruction::CallMethod(op) if is_chained && { op.arguments.count } > 1 => return Fate::Caught,
            Instruction::Await(_) if body.function.catches_at(frame.address()) => return Fate::Caught,
            Instruction::Await(_) | Instruction::Return(_) | Instruction::AsyncReturn(_) => {
                return Fate::PassedOn;
            }
            Instruction::CallMethod(_) | Instruction::NewFunction(_) if is_chained => {}
            Instruction::GetScoped(_) | Instruction::GetScopedChecked(_) if is_chained => {}
            Instruction::GetGlobal(_) | Instruction::GetField(_) if is_chained => {}
            Instruction::Copy(_) | Instruction::Move(_) => {}
            _ => break,
        }
    }
    Fate::Dropped
}

impl Context {
    /// Says whether the debugger hears of exceptions.
    pub fn report_exceptions(&mut self, are_reported: bool) {
        self.vm.debug.exceptions = Exceptions { are_reported, last: None };
    }

    /// A `throw` statement is reported even if it throws what was thrown last.
    pub(in crate::vm) fn forget_exception(&mut self) {
        if !self.vm.debug.is_muted {
            self.vm.debug.exceptions.last = None;
        }
    }

    fn is_exception_new(&mut self, value: &JsValue) -> bool {
        let debug = &mut *self.vm.debug;
        let is_known = debug.exceptions.last.as_ref().is_some_and(|last| last.is_identical(value));
        let is_new = debug.exceptions.are_reported && !debug.is_muted && !is_known;
        if is_new {
            debug.exceptions.last = Some(value.clone());
        }
        is_new
    }

    /// Whether the exception will be caught, and whether it rejects a promise first, unless it `is_rejection` already.
    fn predict(&self, mut is_rejection: bool) -> (bool, bool) {
        let constructor = self.intrinsics().constructors().promise().constructor();
        let mut is_in_promise = is_rejection;
        for frame in self.vm.stack.frames().iter().rev() {
            let Some(body) = frame.body() else {
                is_in_promise |=
                    frame.values().first().and_then(JsValue::as_object).as_ref() == Some(&constructor);
                is_rejection |= is_in_promise;
                continue;
            };
            if is_in_promise {
                match fate_of_result(frame) {
                    Fate::Caught => return (true, true),
                    Fate::Dropped => return (false, true),
                    Fate::PassedOn => {}
                }
            } else if body.function.catches_at(frame.address()) {
                return (true, is_rejection);
            }
            if body.function.is_async() {
                (is_in_promise, is_rejection) = (true, true);
            }
        }
        match self.vm.task.clone().and_then(promise_of) {
            Some(promise) => (will_be_caught(&promise) == Some(true), true),
            None => (false, is_rejection),
        }
    }

    /// The running instruction throws `value`.
    #[cold]
    pub(in crate::vm) fn report_throw(&mut self, value: &JsValue) {
        // What ignored code throws and catches itself is its own business.
        let is_ignored = |frame: &&Frame| {
            frame.body().is_none_or(|body| !self.vm.debug.scripts.is_followed(&body.function))
        };
        let mut ignored = self.vm.stack.frames().iter().rev().take_while(is_ignored);
        let is_private =
            ignored.any(|frame| frame.body().is_some_and(|body| body.function.catches_at(frame.address())));
        if !is_private && self.is_exception_new(value) {
            let (is_caught, is_rejection) = self.predict(false);
            // A termination stays in force.
            _ = self.report_to_debugger(Event::Exception { value: value.clone(), is_caught, is_rejection });
        }
    }

    /// `promise` is about to be rejected.
    #[cold]
    pub(crate) fn report_rejection(&mut self, promise: &JsObject<Promise>, reason: &JsValue) {
        // With no script running, a rejection is only being passed along a chain.
        let is_direct = self.vm.stack.top().body().is_none();
        if is_direct
            && self.vm.stack.frames().iter().any(|frame| frame.body().is_some())
            && self.is_exception_new(reason)
        {
            let is_caught = will_be_caught(promise).unwrap_or_else(|| self.predict_fresh_rejection());
            _ = self.report_to_debugger(Event::Exception {
                value: reason.clone(),
                is_caught,
                is_rejection: true,
            });
        }
    }

    /// Nothing waits for the promise yet. Inside an executor, it goes to whoever called the constructor.
    fn predict_fresh_rejection(&self) -> bool {
        let constructor = self.intrinsics().constructors().promise().constructor();
        let is_executing = self.vm.stack.frames().iter().rev().nth(2).is_some_and(|frame| {
            frame.values().first().and_then(JsValue::as_object).as_ref() == Some(&constructor)
        });
        self.predict(!is_executing).0
    }
}
