//! `indexOf`, `lastIndexOf` and `includes`.

use std::borrow::Cow;

use coil_core::codec::{self, Encoding};
use coil_core::native::{View, *};
use memchr::memmem;

use super::method;

#[derive(Clone, Copy, Eq, PartialEq)]
enum Direction {
    Forward,
    Backward,
}

pub(super) fn define(exports: &mut Exports<'_>) {
    for (name, direction) in [("indexOf", Direction::Forward), ("lastIndexOf", Direction::Backward)] {
        method(exports, name, 3, move |view, args, context| {
            Ok(search(&view, direction, args, context)?.map_or(JsValue::from(-1), JsValue::from))
        });
    }
    method(exports, "includes", 3, |view, args, context| {
        Ok(search(&view, Direction::Forward, args, context)?.is_some().into())
    });
}

/// The arguments are `(value[, byteOffset][, encoding])`.
fn search(
    view: &View,
    direction: Direction,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<Option<usize>> {
    let [value, offset, encoding] = [0, 1, 2].map(|index| args.get_or_undefined(index));
    let (offset, encoding) =
        if offset.is_string() { (f64::NAN, offset) } else { (offset.to_number(context)?, encoding) };
    let text = value.as_string();
    let (needle, encoding) = if let Some(text) = &text {
        let encoding = Encoding::from_arg(encoding, "encoding", context)?;
        (codec::encoded(text, encoding), Some(encoding))
    } else if value.is_number() {
        (Cow::Owned(vec![value.to_u32(context)? as u8]), None)
    } else if let Some(bytes) = View::of_uint8_array(value) {
        (
            Cow::Owned(bytes.read(<[u8]>::to_vec)),
            encoding.as_string().and_then(|name| Encoding::from_name(&name)),
        )
    } else {
        return Err(invalid_arg_type("value", &["number", "string", "Buffer", "Uint8Array"], value, context));
    };
    let width = if encoding == Some(Encoding::Utf16Le) { 2 } else { 1 };
    let length = view.len() as f64;
    let from = match offset.trunc() {
        offset if offset.is_nan() => {
            if direction == Direction::Forward {
                0.0
            } else {
                length
            }
        }
        offset if offset < 0.0 => offset + length,
        offset => offset.min(length),
    };
    if needle.is_empty() {
        return Ok(Some(from as usize));
    }
    if from < 0.0 && direction == Direction::Backward || needle.len() < width {
        return Ok(None);
    }
    let (from, needle) = (from as usize / width * width, &needle[..needle.len() / width * width]);
    Ok(view.read(|bytes| find(bytes, needle, from, width, direction)))
}

/// The nearest match from `from` on that starts at a multiple of `width`.
fn find(
    haystack: &[u8],
    needle: &[u8],
    mut from: usize,
    width: usize,
    direction: Direction,
) -> Option<usize> {
    loop {
        let found = match (direction, needle) {
            (Direction::Forward, &[byte]) => from + memchr::memchr(byte, haystack.get(from..)?)?,
            (Direction::Forward, _) => from + memmem::find(haystack.get(from..)?, needle)?,
            (Direction::Backward, _) => {
                memmem::rfind(&haystack[..haystack.len().min(from + needle.len())], needle)?
            }
        };
        if found.is_multiple_of(width) {
            return Some(found);
        }
        from = if direction == Direction::Forward { found + 1 } else { found - 1 };
    }
}
