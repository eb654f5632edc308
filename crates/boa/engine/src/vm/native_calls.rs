//! Calling functions that are written in Rust. Each has a frame too, so that stack traces show it.

use super::{
    Vm,
    calls::Row,
    stack::{Flags, Frame, HEADER, Link},
};
use crate::{
    Context, JsExpect, JsObject, JsResult, JsValue, host::native_stack::overflow,
    native_function::NativeFunctionObject,
};

impl Vm {
    /// The native function that is running, unless a script's function is.
    pub(crate) fn running_native(&self) -> Option<JsObject> {
        Some(self.stack.top()).filter(|frame| frame.body.is_none())?.values().first()?.as_object()
    }

    /// The function that is running.
    pub(crate) fn running_function(&self) -> Option<JsObject> {
        self.stack.top().values().first()?.as_object()
    }
}

impl Context {
    /// The `this` of the running native function. A constructor that is called without `new` gets it only here.
    #[inline]
    #[must_use]
    pub fn native_this(&self) -> JsValue {
        let frame = Some(self.vm.stack.top()).filter(|frame| frame.body.is_none());
        frame.and_then(|frame| frame.values().get(1)).cloned().unwrap_or_default()
    }

    /// Calls `function`, which is in the first register of `row`, with the arguments where they are.
    ///
    /// # Safety
    ///
    /// The row is in the running frame.
    #[inline(always)]
    pub(super) unsafe fn call_native_in_place(
        &mut self,
        row: Row,
        function: &NativeFunctionObject,
        flags: Flags,
    ) -> JsResult<JsValue> {
        self.admit_native()?;
        // SAFETY: there is room, the frame covers the row, and frames that are pushed on it start after that.
        unsafe {
            self.vm.stack.push(Frame::native(row.start, HEADER + row.count, Link::FROM_NATIVE.with(flags)));
            let arguments = std::slice::from_raw_parts(row.start.add(HEADER).as_ptr(), row.count);
            self.run_native(function, row.start.add(1).as_ref(), arguments, flags)
        }
    }

    fn call_native(
        &mut self,
        callee: &JsObject,
        this: &JsValue,
        arguments: &[JsValue],
        flags: Flags,
    ) -> JsResult<JsValue> {
        let function = callee.immutable_data().js_expect("only a native function has this method")?;
        self.claim_heap();
        if !self.vm.stack.has_room_for_native() {
            return Err(overflow());
        }
        let (mut start, chunk) = self.vm.stack.reserve(HEADER)?;
        // SAFETY: there is room, and the two registers were just reserved.
        unsafe {
            start.as_mut().assign(callee.clone().into());
            start.add(1).as_mut().assign(this.clone());
            self.vm.stack.push(Frame::native(start, HEADER, Link::FROM_NATIVE.with(flags | chunk)));
            crate::host::native_stack::with_room(|| self.run_native(function, this, arguments, flags))
        }
    }

    /// A native function does not poll, so a script that was terminated must not get to call one.
    #[inline(always)]
    fn admit_native(&mut self) -> JsResult<()> {
        self.check_termination()?;
        if self.vm.stack.has_room_for_native() { Ok(()) } else { Err(overflow()) }
    }

    /// A constructor gets `new.target` in place of `this`, and so `undefined` if it is only called.
    ///
    /// # Safety
    ///
    /// The function's frame was just pushed. This pops it, which may free what the references point at.
    #[inline(always)]
    unsafe fn run_native(
        &mut self,
        function: &NativeFunctionObject,
        this: &JsValue,
        arguments: &[JsValue],
        flags: Flags,
    ) -> JsResult<JsValue> {
        const UNDEFINED: &JsValue = &JsValue::undefined();
        if let Some(realm) = &function.realm {
            self.adopt_realm(realm);
        }
        let is_only_called = function.constructor.is_some() && !flags.contains(Flags::CONSTRUCT);
        let result = match function.f.call(if is_only_called { UNDEFINED } else { this }, arguments, self) {
            Ok(value) if flags.contains(Flags::CONSTRUCT) && !value.is_object() => self.new_instance(this),
            Ok(value) => Ok(value.narrowed()),
            Err(error) => Err(self.materialize(error)),
        };
        // SAFETY: whatever the function pushed, it has popped.
        unsafe { self.leave() };
        result
    }
}

/// `[[Call]]` of a native function.
pub(crate) fn call_native(
    callee: &JsObject,
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    context.call_native(callee, this, arguments, Flags::empty())
}

/// `[[Construct]]` of a native function.
pub(crate) fn construct_native(
    callee: &JsObject,
    arguments: &[JsValue],
    new_target: &JsObject,
    context: &mut Context,
) -> JsResult<JsObject> {
    let result = context.call_native(callee, &new_target.clone().into(), arguments, Flags::CONSTRUCT)?;
    result.into_object().js_expect("a constructor gives an object")
}
