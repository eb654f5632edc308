//! Comparing, copying, filling and swapping bytes.

use coil_core::codec::{self, Encoding};
use coil_core::native::{View, *};

use super::{MAX_LENGTH, bounded, method, receiver};

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.raw("copy", 4, copy);
    method(exports, "equals", 1, |view, args, context| {
        let other = View::of_bytes(args.get_or_undefined(0), "otherBuffer", context)?;
        Ok(view.read(|own| other.read(|other| own == other)).into())
    });
    method(exports, "compare", 5, compare);
    exports.raw("fill", 4, fill);
    exports.raw("swap16", 0, swap::<2>);
    exports.raw("swap32", 0, swap::<4>);
    exports.raw("swap64", 0, swap::<8>);
}

fn order(first: &View, second: &View) -> JsValue {
    first.read(|first| second.read(|second| first.cmp(second) as i32)).into()
}

pub(super) fn compare_two(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let first = View::of_bytes(args.get_or_undefined(0), "buf1", context)?;
    Ok(order(&first, &View::of_bytes(args.get_or_undefined(1), "buf2", context)?))
}

fn compare(source: View, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let target = View::of_bytes(args.get_or_undefined(0), "target", context)?;
    let mut part = |view: &View, at: usize, [start, end]: [&str; 2]| -> JsResult<View> {
        let start = bounded(args.get_or_undefined(at), start, 0, MAX_LENGTH, context)?;
        Ok(view.part(start, bounded(args.get_or_undefined(at + 1), end, view.len(), view.len(), context)?))
    };
    let target = part(&target, 1, ["targetStart", "targetEnd"])?;
    Ok(order(&part(&source, 3, ["sourceStart", "sourceEnd"])?, &target))
}

fn copy(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut view =
        |value, name| View::of_view(value).map_or_else(|| View::of_bytes(value, name, context), Ok);
    let (source, target) = (view(this, "source")?, view(args.get_or_undefined(0), "target")?);
    let mut position = |at: usize, name: &str, default: usize, max: Option<usize>| {
        let value = args.get_or_undefined(at);
        let number = if value.is_undefined() { default as f64 } else { value.to_number(context)?.floor() };
        let number = if number.is_finite() { number } else { 0.0 };
        if number >= 0.0 && max.is_none_or(|max| number <= max as f64) {
            return Ok(number as usize);
        }
        let range = max.map_or(">= 0".into(), |max| format!(">= 0 && <= {max}"));
        Err(out_of_range(name, &range, &number.into(), context))
    };
    let target = target.part(position(1, "targetStart", 0, None)?, target.len());
    let source = source.part(
        position(2, "sourceStart", 0, Some(source.len()))?,
        position(3, "sourceEnd", source.len(), None)?,
    );
    Ok(target.copy_from(&source).into())
}

/// `fill(value[, offset[, end]][, encoding])`
fn fill(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (view, absent) = (receiver(this, context)?, JsValue::undefined());
    let [value, offset, end, encoding] = [0, 1, 2, 3].map(|index| args.get_or_undefined(index));
    let (offset, end, encoding) = match () {
        () if offset.is_undefined() || value.is_string() && offset.is_string() => (&absent, &absent, offset),
        () if value.is_string() && end.is_string() => (offset, &absent, end),
        () => (offset, end, encoding),
    };
    let pattern = pattern(value, encoding, context)?;
    let offset = bounded(offset, "offset", 0, MAX_LENGTH, context)?;
    let part = view.part(offset, bounded(end, "end", view.len(), view.len(), context)?);
    repeat(&part, &pattern, value, context)?;
    Ok(this.clone())
}

/// The bytes that `fill` repeats for `value`.
pub(super) fn pattern(value: &JsValue, encoding: &JsValue, context: &mut Context) -> JsResult<Vec<u8>> {
    if let Some(text) = value.as_string() {
        let name =
            Option::<JsString>::from_arg(encoding, "encoding", context)?.filter(|name| !name.is_empty());
        let encoding = Encoding::from_arg(&name.into_js(context)?, "encoding", context)?;
        return Ok(if text.is_empty() { vec![0] } else { codec::encode(&text, encoding) });
    }
    Ok(match View::of_view(value) {
        Some(view) => view.read(<[u8]>::to_vec),
        None => vec![value.to_u32(context)? as u8],
    })
}

/// Fills `view` with `pattern`, which came from `value`.
pub(super) fn repeat(view: &View, pattern: &[u8], value: &JsValue, context: &mut Context) -> JsResult<()> {
    if pattern.is_empty() && !view.is_empty() {
        return Err(invalid_arg_value("value", value, "is invalid", context));
    }
    let mut filled = view.store(pattern);
    view.write(|bytes| {
        while filled < bytes.len() {
            let count = filled.min(bytes.len() - filled);
            bytes.copy_within(..count, filled);
            filled += count;
        }
    });
    Ok(())
}

fn swap<const WIDTH: usize>(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let view = receiver(this, context)?;
    if !view.len().is_multiple_of(WIDTH) {
        let message = format!("Buffer size must be a multiple of {}-bits", WIDTH * 8);
        return Err(CodedError::range_error("ERR_INVALID_BUFFER_SIZE", message).into_error(context));
    }
    view.write(|bytes| bytes.as_chunks_mut::<WIDTH>().0.iter_mut().for_each(|word| word.reverse()));
    Ok(this.clone())
}
