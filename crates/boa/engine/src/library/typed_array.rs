//! Shortcuts for typed arrays.

use std::sync::atomic::Ordering;

use crate::builtins::array_buffer::utils::memmove;
use crate::builtins::typed_array::TypedArray;
use crate::{Context, JsObject, JsResult, JsString, JsValue, js_error};

/// Whether `key` might be the canonical form of a number. Few property names can be.
#[inline]
pub(crate) fn may_be_numeric(key: &JsString) -> bool {
    matches!(
        key.code_unit_at(0).and_then(|unit| u8::try_from(unit).ok()),
        Some(b'0'..=b'9' | b'-' | b'I' | b'N')
    )
}

/// Stores the numeric `value` in elements `start..end`: in the first, and then by doubling its bytes.
pub(crate) fn fill(
    array: &JsObject<TypedArray>,
    start: u64,
    end: u64,
    value: JsValue,
    context: &mut Context,
) -> JsResult<()> {
    if start >= end {
        return Ok(());
    }
    array.clone().upcast().set(start, value, true, context)?;
    let array = array.borrow();
    let size = array.data().kind().element_size();
    let (first, len) =
        ((array.data().byte_offset() + start * size) as usize, ((end - start) * size) as usize);
    let mut buffer = array.data().viewed_array_buffer().as_buffer_mut();
    let Some(mut bytes) = buffer.bytes(Ordering::Relaxed).filter(|bytes| first + len <= bytes.len()) else {
        return Ok(());
    };
    let mut filled = size as usize;
    while filled < len {
        let count = filled.min(len - filled);
        // SAFETY: both ranges lie within `first..first + len`, which is inside the buffer.
        unsafe { memmove(bytes.as_ptr(), first, first + filled, count) };
        filled += count;
    }
    Ok(())
}

/// The length of `array`'s buffer now, if that still holds the element at `byte_offset`.
/// Converting an argument of `Atomics` may have shrunk or detached it.
pub(crate) fn buffer_length_for(array: &TypedArray, byte_offset: usize) -> JsResult<usize> {
    let length = array.viewed_array_buffer().as_buffer().bytes(Ordering::SeqCst).map(|bytes| bytes.len());
    let end = byte_offset + array.kind().element_size() as usize;
    length
        .filter(|length| !array.is_out_of_bounds(*length) && end <= *length)
        .ok_or_else(|| js_error!(TypeError: "Cannot perform Atomics on a detached ArrayBuffer"))
}
