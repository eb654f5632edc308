//! Keeps recursion in native code from overflowing the thread's stack.

use crate::{Context, JsError, JsNativeError, JsResult};

/// More than native code uses between one check and the next.
const RED_ZONE: usize = 64 * 1024;

impl Context {
    /// Throws V8's `RangeError` if the native stack is nearly used up. Recursive native code calls this.
    #[inline]
    pub fn check_native_stack(&self) -> JsResult<()> {
        if stacker::remaining_stack().is_some_and(|left| left < RED_ZONE) { Err(overflow()) } else { Ok(()) }
    }
}

#[cold]
pub(crate) fn overflow() -> JsError {
    JsNativeError::range().with_message("Maximum call stack size exceeded").into()
}
