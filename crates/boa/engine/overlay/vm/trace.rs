//! The calls in progress, as data.

use boa_gc::{Finalize, Gc, Trace};

use super::{CodeBlock, Vm, messages};
use crate::{
    JsObject, JsString, JsValue,
    builtins::{
        Reflect,
        function::BuiltInFunctionObject,
        promise::awaiters::{awaiters, promise_of},
    },
    host::CallSite,
};

/// One call in a stack trace.
#[derive(Debug, Clone, Trace, Finalize)]
pub(crate) struct TraceFrame {
    /// `None` for a native function.
    pub(crate) code: Option<Gc<CodeBlock>>,
    pub(crate) pc: u32,
    /// `None` for the top level of a script or module.
    pub(crate) function: Option<JsObject>,
    pub(crate) this: JsValue,
    pub(crate) is_construct: bool,
    /// Whether the function is suspended, and awaits the frame before this one.
    pub(crate) is_async: bool,
}

impl TraceFrame {
    /// V8 shows no frame for `call` and `apply`.
    fn only_forwards(&self) -> bool {
        let forwarders = [BuiltInFunctionObject::call, BuiltInFunctionObject::apply, Reflect::apply];
        self.function
            .as_ref()
            .is_some_and(|function| forwarders.iter().any(|native| function.is_native(*native)))
    }

    pub(crate) fn function_name(&self) -> Option<JsString> {
        let function = self.function.as_ref()?;
        let own = || self.code.as_ref().map(|code| code.name().clone()).filter(|name| !name.is_empty());
        messages::function_name(function).or_else(own)
    }

    pub(crate) fn site(&self) -> CallSite {
        let function_name = self.function_name().unwrap_or_default();
        match &self.code {
            Some(code) => CallSite { function_name, ..CallSite::of_instruction(code, self.pc) },
            None => CallSite { function_name, path: None, line: 0, column: 0, is_native: true },
        }
    }
}

impl Vm {
    /// The calls in progress, innermost first.
    pub(crate) fn trace(&self) -> impl Iterator<Item = TraceFrame> {
        let (mut frames, mut natives) = (&self.frames[..], &self.native_calls[..]);
        std::iter::from_fn(move || {
            let (code, pc, fp, is_construct) = match (natives, frames) {
                ([outer @ .., call], _) if call.frames as usize >= frames.len() => {
                    natives = outer;
                    (None, 0, call.fp, call.is_construct)
                }
                // The first frame only holds the realm.
                (_, [] | [_]) => return None,
                (_, [outer @ .., frame]) => {
                    frames = outer;
                    (Some(frame.code_block.clone()), frame.pc, frame.fp, frame.construct())
                }
            };
            let value = |offset| self.stack.stack.get((fp + offset) as usize).cloned().unwrap_or_default();
            let function = value(1).into_object();
            Some(TraceFrame { code, pc, function, this: value(0), is_construct, is_async: false })
        })
        .filter(|frame| !frame.only_forwards())
    }

    /// The suspended functions that await the outermost call, innermost first.
    pub(crate) fn awaiters(&self) -> impl Iterator<Item = TraceFrame> {
        awaiters(self.frames.get(1).and_then(|frame| promise_of(frame, &self.stack)))
    }
}
