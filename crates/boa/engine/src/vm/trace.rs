//! The calls in progress, as data.

use boa_gc::{Finalize, Gc, Trace};
use coil_compiler::Kind;

use super::{Code, Vm, messages, stack::Flags};
use crate::{
    Context, JsObject, JsString, JsValue,
    builtins::{
        Reflect,
        function::{BuiltInFunctionObject, OrdinaryFunction},
        promise::awaiters::{awaiters, promise_of},
    },
    host::CallSite,
};

/// One call in a stack trace.
#[derive(Debug, Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct TraceFrame {
    /// The top level of a source has one too, which scripts never see.
    callee: JsObject,
    pub(crate) this: JsValue,
    /// An address inside the running instruction. For a combinator that awaits, the index of the promise.
    pub(crate) address: u32,
    pub(crate) is_construct: bool,
    /// Whether the function is suspended, and awaits the frame before this one.
    pub(crate) is_async: bool,
}

impl TraceFrame {
    pub(crate) fn awaiter(callee: JsObject, this: JsValue, address: u32) -> Self {
        Self { callee, this, address, is_construct: false, is_async: true }
    }

    pub(crate) fn without_this(self) -> Self {
        Self { this: JsValue::undefined(), ..self }
    }

    pub(super) fn callee(&self) -> &JsObject {
        &self.callee
    }

    /// `None` for a native function.
    pub(crate) fn code(&self) -> Option<&Gc<Code>> {
        Some(&self.callee.immutable_data::<OrdinaryFunction>()?.code)
    }

    /// `None` for the top level of a source.
    pub(crate) fn function(&self) -> Option<&JsObject> {
        self.code().is_none_or(|code| code.function.kind() != Kind::TopLevel).then_some(&self.callee)
    }

    /// V8 shows no frame for `call` and `apply`.
    fn only_forwards(&self) -> bool {
        let forwarders = [BuiltInFunctionObject::call, BuiltInFunctionObject::apply, Reflect::apply];
        self.code().is_none() && forwarders.iter().any(|native| self.callee.is_native(*native))
    }

    pub(crate) fn function_name(&self) -> Option<JsString> {
        messages::function_name(self.function()?).or_else(|| {
            let function = &self.code()?.function;
            [function.name(), function.inferred_name()].into_iter().find(|name| !name.is_empty())
        })
    }

    pub(crate) fn site(&self) -> CallSite {
        let function_name = self.function_name().unwrap_or_default();
        match self.code() {
            Some(code) => CallSite { function_name, ..CallSite::of_instruction(code, self.address) },
            None => CallSite { function_name, path: None, line: 0, column: 0, is_native: true },
        }
    }
}

impl Vm {
    /// The calls in progress, innermost first.
    pub(crate) fn trace(&self) -> impl Iterator<Item = TraceFrame> {
        let calls = self.stack.frames().iter().rev().filter_map(|frame| {
            let [callee, this, ..] = frame.values() else { return None };
            Some(TraceFrame {
                callee: callee.as_object()?,
                this: if this.is_uninitialized() { JsValue::undefined() } else { this.clone() },
                address: frame.address(),
                is_construct: frame.link.flags.contains(Flags::CONSTRUCT),
                is_async: false,
            })
        });
        calls.filter(|call| !call.only_forwards())
    }

    /// The suspended functions that await the running job, innermost first.
    pub(crate) fn awaiters(&self) -> impl Iterator<Item = TraceFrame> {
        awaiters(self.task.clone().and_then(promise_of))
    }
}

impl Context {
    /// Runs `job`, whose stack traces go on with the functions that await `task`.
    #[inline]
    pub(crate) fn working_towards<T>(
        &mut self,
        task: Option<JsObject>,
        job: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.vm.task, task);
        let result = job(self);
        self.vm.task = outer;
        result
    }
}
