//! Calling functions that are written in Rust. Each has a frame too, so that stack traces show it.

use super::{
    Vm,
    calls::Row,
    stack::{Flags, Frame, HEADER, Link},
};
use crate::{
    Context, JsExpect, JsObject, JsResult, JsValue, NativeFunction, host::native_stack::overflow,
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
        // SAFETY: the caller vouches for the row.
        unsafe {
            if self.vm.interrupts.diverts_natives.get() {
                return self.call_diverted(row, function, flags);
            }
            self.call_row::<false>(row, function, flags)
        }
    }

    /// # Safety
    ///
    /// The row is in the running frame.
    #[cold]
    #[inline(never)]
    unsafe fn call_diverted(
        &mut self,
        row: Row,
        function: &NativeFunctionObject,
        flags: Flags,
    ) -> JsResult<JsValue> {
        // A native function does not poll, so a script that was terminated must not get to call one.
        self.check_termination()?;
        self.offer_sample();
        // SAFETY: the caller vouches for the row.
        unsafe { self.call_row::<true>(row, function, flags) }
    }

    /// # Safety
    ///
    /// The row is in the running frame.
    #[inline(always)]
    unsafe fn call_row<const IS_OBSERVED: bool>(
        &mut self,
        row: Row,
        function: &NativeFunctionObject,
        flags: Flags,
    ) -> JsResult<JsValue> {
        if !self.vm.stack.has_room_for_native() {
            return Err(overflow());
        }
        // SAFETY: there is room, the frame covers the row, and frames that are pushed on it start after that.
        unsafe {
            self.vm.stack.push(Frame::native(row.start, HEADER + row.count, Link::FROM_NATIVE.with(flags)));
            let arguments = std::slice::from_raw_parts(row.start.add(HEADER).as_ptr(), row.count);
            self.run_native::<IS_OBSERVED>(function, row.start.add(1).as_ref(), arguments, flags)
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
            crate::host::native_stack::with_room(|| self.run_native::<true>(function, this, arguments, flags))
        }
    }

    /// Runs the native function whose frame is on top, and tells the observer.
    #[cold]
    #[inline(never)]
    fn run_observed(
        &mut self,
        function: &NativeFunction,
        this: &JsValue,
        arguments: &[JsValue],
    ) -> JsResult<JsValue> {
        self.check_native_effects()?;
        let is_announced = function.is_closure()
            && self.vm.observation.of_closures().inspect(|observer| observer.closure_started(self)).is_some();
        let result = function.call(this, arguments, self);
        self.offer_sample();
        if is_announced && let Some(observer) = self.vm.observation.of_closures() {
            observer.closure_ended();
        }
        result
    }

    /// A constructor gets `new.target` in place of `this`, and so `undefined` if it is only called.
    ///
    /// # Safety
    ///
    /// The function's frame was just pushed. This pops it, which may free what the references point at.
    #[inline(always)]
    unsafe fn run_native<const MAY_BE_OBSERVED: bool>(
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
        let receiver = if is_only_called { UNDEFINED } else { this };
        let returned = if MAY_BE_OBSERVED && self.vm.interrupts.diverts_natives.get() {
            self.run_observed(&function.f, receiver, arguments)
        } else {
            function.f.call(receiver, arguments, self)
        };
        let unusual = match returned {
            Ok(value) if !flags.contains(Flags::CONSTRUCT) || value.is_object() => {
                // It has a way of its own, since copying a whole result that was just written stalls the processor.
                let value = value.narrowed();
                // SAFETY: whatever the function pushed, it has popped.
                unsafe { self.leave() };
                return Ok(value);
            }
            other => other,
        };
        // SAFETY: as above.
        unsafe { self.leave_native_slowly(unusual, this) }
    }

    /// # Safety
    ///
    /// As for [`run_native`](Self::run_native), whose function has thrown, or has constructed no object.
    #[cold]
    #[inline(never)]
    unsafe fn leave_native_slowly(
        &mut self,
        returned: JsResult<JsValue>,
        this: &JsValue,
    ) -> JsResult<JsValue> {
        let result = match returned {
            Ok(_) => self.new_instance(this),
            Err(error) => Err(self.materialize(error)),
        };
        // SAFETY: the caller vouches for the frame.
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
