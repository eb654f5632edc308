//! Calls that only pass their arguments on run as the calls that they stand for, with no native frame.

use std::mem;

use thin_vec::ThinVec;

use crate::{
    Context, JsObject, JsResult, JsValue,
    builtins::Array,
    builtins::function::{BuiltInFunctionObject, OrdinaryFunction},
    native_function::NativeFunctionObject,
};

/// The most arguments that `apply` and a spread may pass.
pub(crate) const MAX_ARGUMENTS: usize = 1 << 20;

impl Context {
    /// An array of `elements`.
    #[inline]
    pub(crate) fn array_of(&self, elements: ThinVec<JsValue>) -> JsObject {
        Array::from_values(elements.into_iter(), self)
    }

    /// Starts the call that is on top of the stack. A native function's result is returned at once.
    #[inline(always)]
    pub(crate) fn start_call(&mut self, count: usize) -> JsResult<Option<JsValue>> {
        let callee = self.vm.stack.calling_convention_get_function(count);
        let Some(function) = callee.as_object() else { return Err(self.not_a_function(callee)) };
        if function.is::<OrdinaryFunction>() {
            return self.enter_function(&function, count).map(|()| None);
        }
        self.start_other_call(&function, count)
    }

    #[inline(never)]
    fn start_other_call(&mut self, function: &JsObject, count: usize) -> JsResult<Option<JsValue>> {
        self.check_termination()?;
        let Some(native) = function.downcast_ref::<NativeFunctionObject>() else {
            let is_complete = function.__call__(count).resolve(self)?;
            return Ok(is_complete.then(|| self.vm.stack.pop()));
        };
        let (is_call, is_apply) =
            (native.f.is(BuiltInFunctionObject::call), native.f.is(BuiltInFunctionObject::apply));
        drop(native);

        let stack = &mut self.vm.stack.stack;
        let this = stack.len() - count - 2;
        if (is_call || is_apply)
            && count > 0
            && let Some(target) = stack[this].as_object().filter(JsObject::is::<OrdinaryFunction>)
            && (is_call || (count == 2 && spread_array(stack)))
        {
            stack[this + 1] = mem::take(&mut stack[this]);
            stack[this] = stack.remove(this + 2);
            let count = stack.len() - this - 2;
            return self.enter_function(&target, count).map(|()| None);
        }
        self.call_native(function, count, None).map(Some)
    }
}

/// Replaces the top of the stack with its elements, if it is an array with no holes.
fn spread_array(stack: &mut Vec<JsValue>) -> bool {
    let Some(array) = stack.last().and_then(JsValue::as_object).filter(JsObject::is_array) else {
        return false;
    };
    let Some(len) = array.array_length().filter(|len| *len as usize <= MAX_ARGUMENTS) else {
        return false;
    };
    let top = stack.len() - 1;
    stack.extend((0..len).map_while(|index| array.try_element(index)));
    let is_whole = stack.len() - top - 1 == len as usize;
    if is_whole {
        stack.remove(top);
    } else {
        stack.truncate(top + 1);
    }
    is_whole
}
