//! Finding an element by its value or its position.

use std::ops::Range;

use super::{Array, List, integer};
use crate::{Context, JsArgs, JsResult, JsValue, library::slots::bits};

/// Where `wanted` first is in `run` by `===`, or last with `from_end`.
#[inline(always)]
fn position(run: &[JsValue], wanted: &JsValue, from_end: bool) -> Option<usize> {
    #[inline(always)]
    fn search(run: &[JsValue], from_end: bool, matches: impl Fn(&JsValue) -> bool) -> Option<usize> {
        if from_end { run.iter().rposition(matches) } else { run.iter().position(matches) }
    }

    if let Some(number) = wanted.number() {
        // A whole number may be stored in either of two ways, so the words do not tell.
        search(run, from_end, |value| value.number() == Some(number))
    } else if let Some(text) = wanted.string_ref() {
        search(run, from_end, |value| value.string_ref().is_some_and(|other| *other == *text))
    } else if wanted.is_bigint() {
        search(run, from_end, |value| value.is_bigint() && value.strict_equals(wanted))
    } else {
        search(run, from_end, |value| bits(value) == bits(wanted))
    }
}

/// The part of `range` that `run` has.
fn part(run: &[JsValue], range: Range<u64>) -> &[JsValue] {
    run.get(range.start as usize..run.len().min(range.end as usize)).unwrap_or_default()
}

#[inline(always)]
fn index_in(
    list: &List,
    range: Range<u64>,
    wanted: &JsValue,
    from_end: bool,
    context: &mut Context,
) -> JsResult<JsValue> {
    if let Some(elements) = list.readable() {
        let found = elements.peek(|run| position(part(run, range.clone()), wanted, from_end));
        return Ok(found.map_or((-1).into(), |offset| (range.start + offset as u64).into()));
    }
    for step in 0..range.end - range.start {
        let index = if from_end { range.end - 1 - step } else { range.start + step };
        if list.element(index, context)?.is_some_and(|element| element.strict_equals(wanted)) {
            return Ok(index.into());
        }
    }
    Ok((-1).into())
}

/// The indices from the second argument on. That is not looked at if there are none.
#[inline(always)]
fn range_from(list: &List, args: &[JsValue], context: &mut Context) -> JsResult<Range<u64>> {
    let start =
        args.get(1).filter(|_| list.len > 0).map(|start| Array::get_relative_start(context, start, list.len));
    Ok(start.unwrap_or(Ok(0))?..list.len)
}

impl Array {
    pub(crate) fn at(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let list = List::of(this, context)?;
        list.index(args.get_or_undefined(0), context)?
            .map_or(Ok(JsValue::undefined()), |index| list.get(index, context))
    }

    pub(crate) fn index_of(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let list = List::of(this, context)?;
        index_in(&list, range_from(&list, args, context)?, args.get_or_undefined(0), false, context)
    }

    pub(crate) fn last_index_of(
        this: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let list = List::of(this, context)?;
        let end = match args.get(1).filter(|_| list.len > 0).map(|last| integer(last, context)).transpose()? {
            Some(last @ ..0) => list.len.saturating_add_signed(last + 1),
            Some(last) => list.len.min(last as u64 + 1),
            None => list.len,
        };
        index_in(&list, 0..end, args.get_or_undefined(0), true, context)
    }

    pub(super) fn includes(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (list, wanted) = (List::of(this, context)?, args.get_or_undefined(0));
        let range = range_from(&list, args, context)?;
        // Unlike `indexOf`, this finds NaN, and takes a hole for `undefined`.
        let is_as_index_of = !wanted.is_undefined() && !wanted.number().is_some_and(f64::is_nan);
        if let Some(elements) = list.readable().filter(|_| is_as_index_of) {
            return Ok(elements.peek(|run| position(part(run, range), wanted, false)).is_some().into());
        }
        for index in range {
            if JsValue::same_value_zero(&list.get(index, context)?, wanted) {
                return Ok(true.into());
            }
        }
        Ok(false.into())
    }
}

impl List {
    /// The index that `relative` stands for, counting from the end if it is negative, unless it is out of range.
    #[inline]
    pub(super) fn index(&self, relative: &JsValue, context: &mut Context) -> JsResult<Option<u64>> {
        let relative = integer(relative, context)?;
        let index = if relative < 0 { self.len.checked_add_signed(relative) } else { Some(relative as u64) };
        Ok(index.filter(|index| *index < self.len))
    }
}
