//! The methods that copy, fill, search or sort elements as bytes.

use std::ops::Range;

use super::create::{check_content, constructed, like, over_buffer, species};
use super::kind::for_kind;
use super::{TypedArray, TypedArrayKind};
use crate::builtins::array_buffer::{narrow, widen};
use crate::library::array::copy_elements;
use crate::library::standard::{from_either_end, integer, relative, span};
use crate::vm::messages::describe;
use crate::{Context, JsArgs, JsObject, JsResult, JsValue, js_error};

pub(super) fn set(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let array = TypedArray::of(this)?;
    let outside = || js_error!(RangeError: "offset is out of bounds");
    let first = args.get(1).map_or(Ok(0), |first| integer(first, context))?;
    let first = usize::try_from(first).map_err(|_| outside())?;
    let room = array.length_for("set")?.checked_sub(first);
    let fitting = |len: usize| if room.is_some_and(|room| len <= room) { Ok(len) } else { Err(outside()) };

    let source = args.get_or_undefined(0).to_object(context)?;
    if let Some(source) = TypedArray::of_object(&source) {
        array.copy_from(first, &source, fitting(source.length_for("set")?)?, context)?;
        return Ok(JsValue::undefined());
    }
    let len = fitting(source.length_of_array_like(context)? as usize)?;
    let mut values = Vec::new();
    let stored = copy_elements(&source, 0, &mut values).map_or(0, |()| array.set_numbers(first, &values));
    for index in stored..len {
        context.poll_interrupt()?;
        array.set(first + index, &source.get(index, context)?, context)?;
    }
    Ok(JsValue::undefined())
}

pub(super) fn subarray(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let array = TypedArray::of(this)?;
    let range = span(args, array.length().unwrap_or(0), context)?;
    let follows_buffer = array.follows_buffer && args.get_or_undefined(1).is_undefined();
    let len = if follows_buffer { JsValue::undefined() } else { range.len().into() };
    let offset = array.bytes_of(range).start.into();
    let Some(species) = species(this, array.kind, context)? else {
        return Ok(over_buffer(array.kind, array.buffer.clone(), &offset, &len, context)?.into_value(context));
    };
    let args = [array.buffer.object.clone().into(), offset, len];
    let (result, made) = constructed(&species, &args[..3 - usize::from(follows_buffer)], 0, context)?;
    check_content(&made, array.kind).map(|()| result)
}

pub(super) fn slice(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (array, len) = TypedArray::validated(this, "slice")?;
    let range = span(args, len, context)?;
    let (result, made) = like(this, array.kind, range.len(), context)?;
    if range.is_empty() {
        return Ok(result);
    }
    let range = range.start..range.end.min(array.length_for("slice")?).max(range.start);
    if made.kind == array.kind && made.buffer.object != array.buffer.object {
        array.store().copy_to(array.bytes_of(range), made.store(), made.offset);
    } else {
        // A species may overlap its source, and then the order of the copy shows.
        range.enumerate().try_for_each(|(to, from)| made.set(to, &array.get(from), context))?;
    }
    Ok(result)
}

pub(super) fn copy_within(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (array, len) = TypedArray::validated(this, "copyWithin")?;
    let to = relative(args.get_or_undefined(0), len, 0, context)?;
    let from = span(args.get(1..).unwrap_or_default(), len, context)?;
    let count = from.len().min(len - to);
    if count > 0 {
        let count = count.min(array.length_for("copyWithin")?.saturating_sub(to.max(from.start)));
        array.store().copy_to(
            array.bytes_of(from.start..from.start + count),
            array.store(),
            array.bytes_of(to..to).start,
        );
    }
    Ok(this.clone())
}

pub(super) fn fill(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (array, len) = TypedArray::validated(this, "fill")?;
    let bits = array.kind.encode(args.get_or_undefined(0), context)?;
    let range = span(args.get(1..).unwrap_or_default(), len, context)?;
    let range = range.start..range.end.min(array.length_for("fill")?);
    array.store().write(array.bytes_of(range), |bytes| match array.kind.size() {
        1 => bytes.fill(bits as u8),
        2 => bytes.as_chunks_mut::<2>().0.fill(narrow(bits)),
        4 => bytes.as_chunks_mut::<4>().0.fill(narrow(bits)),
        _ => bytes.as_chunks_mut::<8>().0.fill(narrow(bits)),
    });
    Ok(this.clone())
}

fn copy_of(array: &TypedArray, len: usize, context: &mut Context) -> JsResult<TypedArray> {
    let copy = TypedArray::zeroed(array.kind, len, context)?;
    copy.copy_from(0, array, len, context).map(|()| copy)
}

/// `reverse`, or `toReversed` with `COPY`.
pub(super) fn reverse<const COPY: bool>(
    this: &JsValue,
    _: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let (array, len) = TypedArray::validated(this, if COPY { "toReversed" } else { "reverse" })?;
    let array = if COPY { copy_of(&array, len, context)? } else { array };
    array.store().write(array.bytes_of(0..len), |bytes| match array.kind.size() {
        1 => bytes.reverse(),
        2 => bytes.as_chunks_mut::<2>().0.reverse(),
        4 => bytes.as_chunks_mut::<4>().0.reverse(),
        _ => bytes.as_chunks_mut::<8>().0.reverse(),
    });
    Ok(if COPY { array.into_value(context) } else { this.clone() })
}

pub(super) fn with(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (array, len) = TypedArray::validated(this, "with")?;
    let index = from_either_end(integer(args.get_or_undefined(0), context)?, len);
    let value = array.kind.decode(array.kind.encode(args.get_or_undefined(1), context)?);
    let index = usize::try_from(index).ok().filter(|index| array.has(*index));
    let index = index.ok_or_else(|| js_error!(RangeError: "Invalid typed array index"))?;
    let (copy, left) = (TypedArray::zeroed(array.kind, len, context)?, array.length().unwrap_or(0).min(len));
    copy.copy_from(0, &array, left, context)?;
    (left..len).try_for_each(|lost| copy.set(lost, &JsValue::undefined(), context))?;
    copy.set(index, &value, context)?;
    Ok(copy.into_value(context))
}

/// `sort`, or `toSorted` with `COPY`.
pub(super) fn sort<const COPY: bool>(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let compare = args.first().filter(|compare| !compare.is_undefined()).map(|compare| {
        compare.as_callable().ok_or_else(
            || js_error!(TypeError: "The comparison function must be either a function or undefined: {}", describe(compare)),
        )
    });
    let compare = compare.transpose()?;
    let (array, len) = TypedArray::validated(this, if COPY { "toSorted" } else { "sort" })?;
    let array = if COPY { copy_of(&array, len, context)? } else { array };
    if let Some(compare) = compare {
        crate::library::array::check_count(len)?;
        let mut values: Vec<_> = (0..len).map(|index| array.get(index)).collect();
        merge_sort(&mut values, &mut Vec::new(), &compare, context)?;
        array.set_all(0, &values, context)?;
    } else {
        array.store().write(array.bytes_of(0..len), |bytes| match array.kind.size() {
            1 => sort_bytes::<1>(bytes, array.kind),
            2 => sort_bytes::<2>(bytes, array.kind),
            4 => sort_bytes::<4>(bytes, array.kind),
            _ => sort_bytes::<8>(bytes, array.kind),
        });
    }
    Ok(if COPY { array.into_value(context) } else { this.clone() })
}

fn sort_bytes<const N: usize>(bytes: &mut [u8], kind: TypedArrayKind) {
    let elements = bytes.as_chunks_mut::<N>().0;
    elements.iter_mut().for_each(|element| *element = narrow(kind.sort_key(widen(*element))));
    elements.sort_unstable_by_key(|key| widen(*key));
    elements.iter_mut().for_each(|key| *key = narrow(kind.sorted_element(widen(*key))));
}

/// The library's sorts may panic on a comparison that contradicts itself, and cannot stop at an error.
fn merge_sort(
    values: &mut [JsValue],
    spare: &mut Vec<JsValue>,
    compare: &JsObject,
    context: &mut Context,
) -> JsResult<()> {
    if values.len() < 2 {
        return Ok(());
    }
    let middle = values.len() / 2;
    merge_sort(&mut values[..middle], spare, compare, context)?;
    merge_sort(&mut values[middle..], spare, compare, context)?;
    spare.clear();
    spare.extend_from_slice(&values[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        context.poll_interrupt()?;
        let to = left + right - middle;
        let right_is_less = right < values.len() && {
            let pair = [values[right].clone(), spare[left].clone()];
            compare.call(&JsValue::undefined(), &pair, context)?.to_number(context)? < 0.0
        };
        if right_is_less {
            values.swap(to, right);
            right += 1;
        } else {
            values[to] = std::mem::take(&mut spare[left]);
            left += 1;
        }
    }
    Ok(())
}

/// The first index within `range`, or with `back` the last, whose element is `=== value`.
fn find(
    array: &TypedArray,
    range: Range<usize>,
    value: &JsValue,
    back: bool,
    context: &mut Context,
) -> JsResult<Option<usize>> {
    let kind = array.kind;
    if !(if kind.is_bigint() { value.is_bigint() } else { value.is_number() }) {
        return Ok(None);
    }
    let bits = kind.encode(value, context)? & kind.mask();
    if !kind.decode(bits).strict_equals(value) {
        return Ok(None);
    }
    // The two zeros differ only in their sign.
    let mask = kind.mask() >> u32::from(kind.is_float() && value.number() == Some(0.0));
    let range = range.start..range.end.min(array.length().unwrap_or(0));
    let found = array.store().read(array.bytes_of(range.clone()), |bytes| match (kind.size(), back) {
        (1, false) => memchr::memchr(bits as u8, bytes),
        (1, true) => memchr::memrchr(bits as u8, bytes),
        _ => for_kind!(kind, |KIND| {
            let mut elements = bytes.as_chunks::<{ KIND.size() }>().0.iter();
            let is_it = |element: &[u8; KIND.size()]| (widen(*element) ^ bits) & mask == 0;
            if back { elements.rposition(is_it) } else { elements.position(is_it) }
        }),
    });
    Ok(found.map(|found| range.start + found))
}

pub(super) fn index_of<const BACK: bool>(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let (array, len) = TypedArray::validated(this, if BACK { "lastIndexOf" } else { "indexOf" })?;
    let range = match args.get(1).filter(|_| len > 0) {
        None => 0..len,
        Some(from) if BACK => {
            0..(from_either_end(integer(from, context)?, len).clamp(-1, len as i64 - 1) + 1) as usize
        }
        Some(from) => relative(from, len, 0, context)?..len,
    };
    Ok(find(&array, range, args.get_or_undefined(0), BACK, context)?.map_or((-1).into(), JsValue::from))
}

pub(super) fn includes(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (array, len) = TypedArray::validated(this, "includes")?;
    let mut range =
        args.get(1).filter(|_| len > 0).map_or(Ok(0), |from| relative(from, len, 0, context))?..len;
    let value = args.get_or_undefined(0);
    Ok(if value.is_undefined() {
        !range.is_empty() && !array.has(len - 1)
    } else if value.number().is_some_and(f64::is_nan) {
        array.kind.is_float() && range.any(|index| array.get(index).number().is_some_and(f64::is_nan))
    } else {
        find(&array, range, value, false, context)?.is_some()
    }
    .into())
}
