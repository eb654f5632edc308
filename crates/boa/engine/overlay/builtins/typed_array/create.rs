//! Making typed arrays: the constructors, `from`, `of`, and the species of an array.

use super::{TypedArray, TypedArrayKind};
use crate::builtins::array_buffer::{Buffer, detached};
use crate::library::originals::list;
use crate::library::standard::{callback, index, instance, prototype_for};
use crate::vm::messages::describe;
use crate::{Context, JsArgs, JsError, JsObject, JsResult, JsSymbol, JsValue, js_error};

#[cold]
fn invalid_length(length: &JsValue) -> JsError {
    js_error!(RangeError: "Invalid typed array length: {}", describe(length))
}

pub(super) fn construct(
    kind: TypedArrayKind,
    new_target: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let first = args.get_or_undefined(0);
    let Some(source) = first.as_object() else {
        let len = index(first, context)?.ok_or_else(|| invalid_length(first))?;
        let prototype = prototype_for(new_target, kind.intrinsic(), context)?;
        return Ok(instance(prototype, TypedArray::zeroed(kind, len, context)?, context).into());
    };
    let prototype = prototype_for(new_target, kind.intrinsic(), context)?;
    let array = if let Some(buffer) = Buffer::of(&source) {
        over_buffer(kind, buffer, args.get_or_undefined(1), args.get_or_undefined(2), context)?
    } else if let Some(source) = TypedArray::of_object(&source) {
        let len = source.length().ok_or_else(|| detached("Construct"))?;
        let array = TypedArray::zeroed(kind, len, context)?;
        array.copy_from(0, &source, len, context)?;
        array
    } else if let Some(method) = source.get_method(JsSymbol::iterator(), context)? {
        let values = list(first, &method, context)?;
        let array = TypedArray::zeroed(kind, values.len(), context)?;
        array.set_all(0, &values, context)?;
        array
    } else {
        let len = source.length_of_array_like(context)? as usize;
        let array = TypedArray::zeroed(kind, len, context)?;
        for index in 0..len {
            context.poll_interrupt()?;
            array.set(index, &source.get(index, context)?, context)?;
        }
        array
    };
    Ok(instance(prototype, array, context).into())
}

pub(super) fn over_buffer(
    kind: TypedArrayKind,
    buffer: Buffer,
    offset: &JsValue,
    len: &JsValue,
    context: &mut Context,
) -> JsResult<TypedArray> {
    let size = kind.size();
    let misaligned = |what| js_error!(RangeError: "{} of {} should be a multiple of {}", what, kind.js_name().to_std_string_lossy(), size);
    let outside = |offset: &JsValue| js_error!(RangeError: "Start offset {} is outside the bounds of the buffer", describe(offset));
    let start = index(offset, context)?.ok_or_else(|| outside(offset))?;
    if start & (size - 1) != 0 {
        return Err(misaligned("start offset"));
    }
    let count = if len.is_undefined() {
        None
    } else {
        Some(index(len, context)?.ok_or_else(|| invalid_length(len))?)
    };
    let available = buffer.store.len().ok_or_else(|| detached("Construct"))?;
    let count = match count {
        Some(count) if start + count * size > available => return Err(invalid_length(&count.into())),
        Some(count) => Some(count),
        None if buffer.store.max_len.get().is_none() && available & (size - 1) != 0 => {
            return Err(misaligned("byte length"));
        }
        None if start > available => return Err(outside(&start.into())),
        None => buffer.store.max_len.get().is_none().then(|| (available - start) / size),
    };
    Ok(TypedArray::new(buffer, kind, start, count))
}

/// What `constructor` makes of `args`, which must be a typed array of at least `least` elements.
pub(super) fn constructed(
    constructor: &JsObject,
    args: &[JsValue],
    least: usize,
    context: &mut Context,
) -> JsResult<(JsValue, TypedArray)> {
    let result = constructor.construct(args, None, context)?.into();
    let (array, len) = TypedArray::validated(&result, "constructor")?;
    if len < least {
        return Err(
            js_error!(TypeError: "Derived TypedArray constructor created an array which was too small"),
        );
    }
    Ok((result, array))
}

/// The class of the arrays that the methods of `this` make, unless that is the builtin one.
pub(super) fn species(
    this: &JsValue,
    kind: TypedArrayKind,
    context: &mut Context,
) -> JsResult<Option<JsObject>> {
    let species = this.to_object(context)?.species_constructor(kind.intrinsic(), context)?;
    Ok((species != kind.intrinsic()(context.intrinsics().constructors()).constructor()).then_some(species))
}

pub(super) fn check_content(made: &TypedArray, kind: TypedArrayKind) -> JsResult<()> {
    if made.kind.is_bigint() == kind.is_bigint() {
        Ok(())
    } else {
        Err(js_error!(TypeError: "Content type mismatch"))
    }
}

/// A new array of the species of `this`, with at least `len` elements.
pub(super) fn like(
    this: &JsValue,
    kind: TypedArrayKind,
    len: usize,
    context: &mut Context,
) -> JsResult<(JsValue, TypedArray)> {
    let Some(species) = species(this, kind, context)? else {
        let array = TypedArray::zeroed(kind, len, context)?;
        return Ok((array.clone().into_value(context), array));
    };
    let made = constructed(&species, &[len.into()], len, context)?;
    check_content(&made.1, kind).map(|()| made)
}

fn constructor_in(this: &JsValue) -> JsResult<JsObject> {
    this.as_constructor().ok_or_else(|| js_error!(TypeError: "{} is not a constructor", describe(this)))
}

pub(super) fn of(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (result, array) = constructed(&constructor_in(this)?, &[args.len().into()], args.len(), context)?;
    array.set_all(0, args, context).map(|()| result)
}

pub(super) fn from(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let constructor = constructor_in(this)?;
    let map = args.get(1).filter(|map| !map.is_undefined()).map(callback).transpose()?;
    let source = args.get_or_undefined(0);
    let values = source
        .get_method(JsSymbol::iterator(), context)?
        .map(|method| list(source, &method, context))
        .transpose()?;
    let source = source.to_object(context)?;
    let len = match &values {
        Some(values) => values.len(),
        None => source.length_of_array_like(context)? as usize,
    };
    let (result, array) = constructed(&constructor, &[len.into()], len, context)?;
    if let (Some(values), None) = (&values, &map) {
        return array.set_all(0, values, context).map(|()| result);
    }
    for index in 0..len {
        context.poll_interrupt()?;
        let mut value =
            values.as_ref().map_or_else(|| source.get(index, context), |values| Ok(values[index].clone()))?;
        if let Some(map) = &map {
            value = map.call(args.get_or_undefined(2), &[value, index.into()], context)?;
        }
        array.set(index, &value, context)?;
    }
    Ok(result)
}
