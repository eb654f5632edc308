//! Keeps recursion in native code from overflowing the thread's stack, whatever its size.
//!
//! Recursion that has a limit of its own moves to a new stack segment when it needs one. Other
//! recursion checks how much is left.

use crate::{Context, JsError, JsNativeError, JsResult};

/// More than native code uses between one check and the next.
const RED_ZONE: usize = 48 << 10;

/// What each call from native code starts with.
const CALL_ROOM: usize = 192 << 10;

const SEGMENT: usize = 4 << 20;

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

/// Runs one level of a recursion whose depth is limited.
#[inline]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(CALL_ROOM, SEGMENT, work)
}
