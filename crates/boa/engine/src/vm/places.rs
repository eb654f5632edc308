//! Stacks as lists of numbers, for a profiler. A place is described once, when it is first seen.

use std::rc::{Rc, Weak};

use coil_compiler::Function;
use rustc_hash::FxHashMap;

use super::{Code, TraceFrame, messages};
use crate::{
    Context, JsObject, JsString,
    builtins::{
        Reflect,
        function::{BuiltInFunctionObject, OrdinaryFunction},
    },
    host::CallSite,
    native_function::NativeFunctionObject,
};

/// A program that makes up new functions for ever still leaves a bounded table. Later places are left out of stacks.
const MAX_PLACES: usize = 200_000;

/// An instruction of a script, or a native function.
#[derive(Debug, Clone)]
pub struct Place {
    /// Its function's name, and its position.
    pub site: CallSite,
    /// The line and the column at which the function starts.
    pub start: (u32, u32),
    /// Whether it is a native function that is no closure, as the engine's builtins are.
    pub is_builtin: bool,
    /// If the source names a source map.
    pub mapped: Option<MappedSource>,
}

/// What it takes to find a [`Place`] in a source map.
#[derive(Debug, Clone)]
pub struct MappedSource {
    /// As written after `sourceMappingURL=`.
    pub map_url: JsString,
    /// All of the source.
    pub text: JsString,
    /// Where the function starts in that.
    pub function_offset: usize,
}

/// A function's address and an address in its bytecode.
type Key = (*const Function, u32);

/// Numbers the places of one context from 0, in the order in which they are seen.
#[derive(Default)]
pub struct StackReader {
    /// The weak reference keeps a function's address from being used again.
    instructions: FxHashMap<Key, (u32, Weak<Function>)>,
    natives: FxHashMap<(JsString, bool), u32>,
    /// What was last seen at each depth. One stack mostly has the frames of the one before.
    recent: Vec<(Key, u32)>,
    unreported: Vec<Place>,
}

impl StackReader {
    /// Appends the calls in progress, innermost first, until `stack` has `limit`.
    pub fn read(&mut self, context: &Context, limit: usize, stack: &mut Vec<u32>) {
        let frames = context.vm.stack.frames();
        if self.recent.len() < frames.len() {
            self.recent.resize(frames.len(), ((std::ptr::null(), 0), 0));
        }
        for (depth, frame) in frames.iter().enumerate().rev() {
            if stack.len() >= limit {
                return;
            }
            let key = frame.body().map(|body| (Rc::as_ptr(&body.function), frame.address()));
            let number = match (key, self.recent[depth]) {
                (Some(key), (known, number)) if key == known => Some(number),
                _ => frame
                    .values()
                    .first()
                    .and_then(|callee| self.number(&callee.as_object()?, frame.address())),
            };
            if let (Some(key), Some(number)) = (key, number) {
                self.recent[depth] = (key, number);
            }
            stack.extend(number);
        }
    }

    /// Appends the suspended functions that await the running job, innermost first, until `stack` has `limit`.
    pub fn read_awaiters(&mut self, context: &Context, limit: usize, stack: &mut Vec<u32>) {
        for awaiter in context.vm.awaiters().take(limit.saturating_sub(stack.len())) {
            stack.extend(self.number_awaiter(&awaiter));
        }
    }

    /// The places that have been given numbers since the last call, in order.
    pub fn take_new_places(&mut self) -> Vec<Place> {
        std::mem::take(&mut self.unreported)
    }

    /// Whether [`take_new_places`](Self::take_new_places) would give any.
    #[must_use]
    pub fn has_new_places(&self) -> bool {
        !self.unreported.is_empty()
    }

    fn number_awaiter(&mut self, awaiter: &TraceFrame) -> Option<u32> {
        self.number_instruction(awaiter.code()?, awaiter.callee(), awaiter.address)
    }

    fn number(&mut self, callee: &JsObject, address: u32) -> Option<u32> {
        match callee.immutable_data::<OrdinaryFunction>() {
            Some(function) => self.number_instruction(&function.code, callee, address),
            None => self.number_native(callee),
        }
    }

    fn next_number(&self) -> Option<u32> {
        let count = self.instructions.len() + self.natives.len();
        (count < MAX_PLACES).then_some(count as u32)
    }

    fn number_instruction(&mut self, code: &Code, callee: &JsObject, address: u32) -> Option<u32> {
        let key = (Rc::as_ptr(&code.function), address);
        if let Some((number, _)) = self.instructions.get(&key) {
            return Some(*number);
        }
        let number = self.next_number()?;
        self.instructions.insert(key, (number, Rc::downgrade(&code.function)));
        self.unreported.push(describe(code, callee, address));
        Some(number)
    }

    fn number_native(&mut self, callee: &JsObject) -> Option<u32> {
        let native = callee.immutable_data::<NativeFunctionObject>()?;
        let forwarders = [BuiltInFunctionObject::call, BuiltInFunctionObject::apply, Reflect::apply];
        if forwarders.iter().any(|forwarder| native.f.is(*forwarder)) {
            return None;
        }
        let name = Some(native.name.clone()).filter(|name| !name.is_empty());
        let key =
            (name.or_else(|| messages::function_name(callee)).unwrap_or_default(), !native.f.is_closure());
        if let Some(number) = self.natives.get(&key) {
            return Some(*number);
        }
        let number = self.next_number()?;
        let site = CallSite { function_name: key.0.clone(), path: None, line: 0, column: 0, is_native: true };
        self.unreported.push(Place { site, start: (0, 0), is_builtin: key.1, mapped: None });
        self.natives.insert(key, number);
        Some(number)
    }
}

#[cold]
fn describe(code: &Code, callee: &JsObject, address: u32) -> Place {
    let (function, source) = (&code.function, code.function.source());
    // All closures of a function share its places, so the name in the source comes before the property of this one.
    let name = Some(function.name()).filter(|name| !name.is_empty());
    let function_name =
        name.or_else(|| messages::function_name(callee)).unwrap_or_else(|| function.inferred_name());
    let function_offset = function.range().start;
    Place {
        site: CallSite { function_name, ..CallSite::of_instruction(code, address) },
        start: code.unit.shifted(source.locate(function_offset)),
        is_builtin: false,
        mapped: source.source_map_url().map(|url| MappedSource {
            map_url: url.clone(),
            text: source.text().clone(),
            function_offset: function_offset as usize,
        }),
    }
}
