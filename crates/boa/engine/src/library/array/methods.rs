//! `Array.prototype` methods on arrays without holes. Any other receiver, and any argument whose
//! conversion could run a script, takes Boa's general form.

use std::ops::Range;

use thin_vec::ThinVec;

use super::{
    MOST_ELEMENTS, check_count, copy_elements, from_elements, has_default_species, inherits_no_elements,
    is_plain, packed_length, with_dense,
};
use crate::builtins::Array;
use crate::library::define;
use crate::library::slots::bits;
use crate::object::IndexedProperties;
use crate::object::named::Location;
use crate::{Context, JsArgs, JsObject, JsResult, JsSymbol, JsValue, js_string};

/// Registers each shortcut with the general form that it falls back on when it gives `None`.
macro_rules! shortcuts {
    ($prototype:expr, $($name:literal: $shortcut:ident or $general:ident,)*) => {$(
        define::replace($prototype, js_string!($name), |this, args, context| {
            let shortcut = this.as_object().and_then(|array| $shortcut(&array, packed_length(&array)?, args, context));
            shortcut.map_or_else(|| Array::$general(this, args, context), JsResult::Ok)
        });
    )*};
}

pub(super) fn install(prototype: &JsObject) {
    shortcuts! {
        prototype,
        "push": push or push,
        "pop": pop or pop,
        "shift": shift or shift,
        "unshift": unshift or unshift,
        "concat": concat or concat,
        "slice": slice or slice,
        "splice": splice or splice,
        "reverse": reverse or reverse,
        "indexOf": index_of or index_of,
        "includes": includes or includes_value,
    }
}

fn set_length(array: &JsObject, len: usize) -> JsValue {
    array.borrow_mut().properties.storage[0] = len.into();
    len.into()
}

/// Where a relative index points in an array of `len`, if it is an integer or absent.
fn position(index: &JsValue, default: usize, len: usize) -> Option<usize> {
    if index.is_undefined() {
        return Some(default);
    }
    let index = index.as_i32()? as isize;
    Some(if index < 0 { len.saturating_add_signed(index) } else { len.min(index as usize) })
}

fn copy(array: &JsObject, range: Range<usize>, context: &Context) -> Option<JsValue> {
    let (len, template) = (range.len(), context.intrinsics().templates().array());
    let elements = match &array.borrow().properties.indexed_properties {
        _ if len == 0 => IndexedProperties::default(),
        IndexedProperties::DenseI32(elements) => IndexedProperties::DenseI32(elements.get(range)?.into()),
        IndexedProperties::DenseF64(elements) => IndexedProperties::DenseF64(elements.get(range)?.into()),
        IndexedProperties::DenseElement(elements) => {
            IndexedProperties::DenseElement(elements.get(range)?.into())
        }
        _ => return None,
    };
    Some(template.create_with_indexed_properties(Array, vec![len.into()], elements).into())
}

#[inline]
fn push(array: &JsObject, len: usize, items: &[JsValue], context: &Context) -> Option<JsValue> {
    if len + items.len() > MOST_ELEMENTS || !is_plain(array, context) || !inherits_no_elements(context) {
        return None;
    }
    for item in items {
        array.borrow_mut().properties.indexed_properties.push_dense(item);
    }
    Some(set_length(array, len + items.len()))
}

fn pop(array: &JsObject, len: usize, _: &[JsValue], context: &Context) -> Option<JsValue> {
    is_plain(array, context).then_some(())?;
    let last = with_dense!(&mut array.borrow_mut().properties.indexed_properties, |elements| JsValue::new(
        elements.pop()?
    ))?;
    set_length(array, len - 1);
    Some(last)
}

fn shift(array: &JsObject, len: usize, _: &[JsValue], context: &Context) -> Option<JsValue> {
    (len > 0 && is_plain(array, context)).then_some(())?;
    let first = with_dense!(&mut array.borrow_mut().properties.indexed_properties, |elements| JsValue::new(
        elements.remove(0)
    ))?;
    set_length(array, len - 1);
    Some(first)
}

fn unshift(array: &JsObject, len: usize, items: &[JsValue], context: &Context) -> Option<JsValue> {
    let new_len = push(array, len, items, context)?;
    with_dense!(&mut array.borrow_mut().properties.indexed_properties, |elements| elements
        .rotate_right(items.len()));
    Some(new_len)
}

fn slice(array: &JsObject, len: usize, args: &[JsValue], context: &Context) -> Option<JsValue> {
    let range = position(args.get_or_undefined(0), 0, len)?..position(args.get_or_undefined(1), len, len)?;
    has_default_species(array, context).then(|| copy(array, range, context))?
}

fn concat(array: &JsObject, _: usize, items: &[JsValue], context: &Context) -> Option<JsValue> {
    has_default_species(array, context).then_some(())?;
    let (first, mut elements) = (array.clone().into(), ThinVec::new());
    for item in std::iter::once(&first).chain(items) {
        let object = item.as_object();
        let is_spreadable = |object: &JsObject| object.locate(&JsSymbol::is_concat_spreadable().into());
        object.iter().all(|object| matches!(is_spreadable(object), Location::Missing)).then_some(())?;
        match object.filter(JsObject::is_array) {
            Some(array) if check_count(elements.len() + packed_length(&array)?).is_err() => return None,
            Some(array) => copy_elements(&array, 0, &mut elements)?,
            None => elements.push(item.clone()),
        }
    }
    Some(from_elements(elements, context).into())
}

fn splice(array: &JsObject, len: usize, args: &[JsValue], context: &Context) -> Option<JsValue> {
    let start = position(args.first()?, 0, len)?;
    let count = args.get(1).map_or(Some(i32::MAX), JsValue::as_i32)?.clamp(0, (len - start) as i32) as usize;
    let items = args.get(2..).unwrap_or_default();
    let removed =
        has_default_species(array, context).then(|| copy(array, start..start + count, context))??;

    let (overwriting, inserted) = items.split_at(count.min(items.len()));
    push(array, len, inserted, context)?;
    let rest = start + overwriting.len();
    {
        let properties = &mut array.borrow_mut().properties;
        for (index, item) in (start as u32..).zip(overwriting) {
            properties.set_dense_property(index, item);
        }
        with_dense!(&mut properties.indexed_properties, |elements| {
            elements[rest..].rotate_right(inserted.len());
            elements.drain(rest..start + count);
        });
    }
    set_length(array, len - count + items.len());
    Some(removed)
}

fn reverse(array: &JsObject, _: usize, _: &[JsValue], _: &Context) -> Option<JsValue> {
    with_dense!(&mut array.borrow_mut().properties.indexed_properties, |elements| elements.reverse())?;
    Some(array.clone().into())
}

/// Where `args[0]` first is from `args[1]` on. NaN, on which `indexOf` and `includes` differ, is left to them.
fn search(array: &JsObject, len: usize, args: &[JsValue]) -> Option<Option<usize>> {
    let (wanted, from) = (args.get_or_undefined(0), position(args.get_or_undefined(1), 0, len)?);
    let number = wanted.as_number();
    let found = match &array.borrow().properties.indexed_properties {
        _ if number.is_some_and(f64::is_nan) => return None,
        IndexedProperties::DenseI32(elements) => {
            elements[from..].iter().position(|element| Some(f64::from(*element)) == number)
        }
        IndexedProperties::DenseF64(elements) => {
            elements[from..].iter().position(|element| Some(*element) == number)
        }
        IndexedProperties::DenseElement(elements) if wanted.is_object() => {
            elements[from..].iter().position(|element| bits(element) == bits(wanted))
        }
        IndexedProperties::DenseElement(elements) => {
            elements[from..].iter().position(|element| element.strict_equals(wanted))
        }
        _ => return None,
    };
    Some(found.map(|index| index + from))
}

fn index_of(array: &JsObject, len: usize, args: &[JsValue], _: &Context) -> Option<JsValue> {
    Some(search(array, len, args)?.map_or(JsValue::new(-1), JsValue::new))
}

fn includes(array: &JsObject, len: usize, args: &[JsValue], _: &Context) -> Option<JsValue> {
    Some(search(array, len, args)?.is_some().into())
}

/// `Array.from` of an iterable, without a mapping.
pub(super) fn from(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let is_array = this.as_object() == Some(context.intrinsics().constructors().array().constructor());
    let iterate = args
        .first()
        .and_then(|items| items.as_object()?.data_property(&JsSymbol::iterator().into())?.as_callable());
    let Some(iterate) = iterate.filter(|_| is_array && args.len() == 1) else {
        return Array::from(this, args, context);
    };
    let values = args[0].get_iterator_from_method(&iterate, context)?.into_list(context)?;
    Ok(Array::create_array_from_list(values, context).into())
}
