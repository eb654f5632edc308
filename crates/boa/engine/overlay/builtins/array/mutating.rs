//! The methods that change an array in place.

use std::ops::Range;

use super::{Array, List, check_length, integer, set_length};
use crate::{Context, JsArgs, JsResult, JsValue};

#[inline(always)]
fn unless_hole(value: JsValue) -> JsValue {
    if value.is_uninitialized() { JsValue::undefined() } else { value }
}

impl List {
    /// Copies `count` elements and holes, in the order that does not overwrite those still to be read.
    fn move_elements(&self, from: u64, to: u64, count: u64, context: &mut Context) -> JsResult<()> {
        let is_backwards = from < to;
        (0..count).map(|step| if is_backwards { count - 1 - step } else { step }).try_for_each(|offset| {
            let element = self.element(from + offset, context)?;
            self.set(to + offset, element, context)
        })
    }

    /// Replaces `range` by `items`, and returns the new length.
    fn replace(&self, range: Range<u64>, items: &[JsValue], context: &mut Context) -> JsResult<u64> {
        let items_end = range.start + items.len() as u64;
        let new_len = check_length(items_end + (self.len - range.end))?;
        if self
            .movable()
            .is_some_and(|elements| elements.splice(range.start as usize..range.end as usize, items))
        {
            return Ok(new_len);
        }
        if items_end != range.end {
            self.move_elements(range.end, items_end, self.len - range.end, context)?;
        }
        (new_len..self.len).rev().try_for_each(|index| self.set(index, None, context))?;
        (range.start..)
            .zip(items)
            .try_for_each(|(index, item)| self.set(index, Some(item.clone()), context))?;
        set_length(&self.object, new_len, context).map(|()| new_len)
    }

    /// Removes the first or the last element.
    #[inline(never)]
    fn remove_end(this: &JsValue, is_first: bool, context: &mut Context) -> JsResult<JsValue> {
        let list = Self::of(this, context)?;
        let Some(last) = list.len.checked_sub(1) else {
            return set_length(&list.object, 0, context).map(|()| JsValue::undefined());
        };
        let index = if is_first { 0 } else { last };
        let element = list.get(index, context)?;
        list.replace(index..index + 1, &[], context).map(|_| element)
    }

    /// The range that the first two arguments of `splice` or `toSpliced` stand for.
    pub(super) fn spliced_range(
        &self,
        start: Option<&JsValue>,
        count: Option<&JsValue>,
        context: &mut Context,
    ) -> JsResult<Range<u64>> {
        let Some(start) = start.or(count.map(|_| const { &JsValue::undefined() })) else { return Ok(0..0) };
        let start = Array::get_relative_start(context, start, self.len)?;
        let count = count.map_or(Ok(i64::MAX), |count| integer(count, context))?;
        Ok(start..start + (count.max(0) as u64).min(self.len - start))
    }
}

impl Array {
    pub(crate) fn push(this: &JsValue, items: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        if let (Some(array), [item]) = (this.object_ref(), items)
            && let Some(elements) = array.open_elements()
            && elements.push(item.clone()).is_ok()
        {
            return Ok(elements.length().into());
        }
        let list = List::of(this, context)?;
        Ok(list.replace(list.len..list.len, items, context)?.into())
    }

    pub(crate) fn pop(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let last = this.object_ref().and_then(|array| array.open_elements()?.pop());
        last.map_or_else(|| List::remove_end(this, false, context), |last| Ok(unless_hole(last)))
    }

    pub(crate) fn shift(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let first = this.object_ref().and_then(|array| array.open_elements()?.shift());
        first.map_or_else(|| List::remove_end(this, true, context), |first| Ok(unless_hole(first)))
    }

    pub(crate) fn unshift(this: &JsValue, items: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Ok(List::of(this, context)?.replace(0..0, items, context)?.into())
    }

    pub(super) fn splice(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Self::splice_internal(this, args.first(), args.get(1), args.get(2..).unwrap_or_default(), context)
    }

    pub(crate) fn splice_internal(
        this: &JsValue,
        start: Option<&JsValue>,
        count: Option<&JsValue>,
        items: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let list = List::of(this, context)?;
        let range = list.spliced_range(start, count, context)?;
        check_length(list.len - (range.end - range.start) + items.len() as u64)?;
        let removed = list.slice(range.clone(), context)?;
        list.replace(range, items, context).map(|_| removed.into())
    }

    pub(crate) fn reverse(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let list = List::of(this, context)?;
        if let Some(elements) = list.movable() {
            elements.rearrange(<[JsValue]>::reverse);
            return Ok(list.object.into());
        }
        for (low, high) in (0..list.len / 2).zip((0..list.len).rev()) {
            let (lower, upper) = (list.element(low, context)?, list.element(high, context)?);
            if lower.is_some() || upper.is_some() {
                list.set(low, upper, context)?;
                list.set(high, lower, context)?;
            }
        }
        Ok(list.object.into())
    }

    pub(crate) fn fill(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (list, value) = (List::of(this, context)?, args.get_or_undefined(0));
        let start = Self::get_relative_start(context, args.get_or_undefined(1), list.len)?;
        let end = Self::get_relative_end(context, args.get_or_undefined(2), list.len)?.max(start);
        if end - start >= list.len / 2 {
            list.object.open_elements().map(|elements| elements.try_reserve_exact(list.len as usize));
        }
        match list.movable() {
            Some(elements) => elements.rearrange(|run| run[start as usize..end as usize].fill(value.clone())),
            None => (start..end).try_for_each(|index| list.set(index, Some(value.clone()), context))?,
        }
        Ok(list.object.into())
    }

    pub(super) fn copy_within(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let list = List::of(this, context)?;
        let to = Self::get_relative_start(context, args.get_or_undefined(0), list.len)?;
        let from = Self::get_relative_start(context, args.get_or_undefined(1), list.len)?;
        let end = Self::get_relative_end(context, args.get_or_undefined(2), list.len)?;
        let count = end.saturating_sub(from).min(list.len - to);
        // Ranges that do not overlap are copied upwards, which a proxy can see.
        if from + count <= to {
            (0..count).try_for_each(|offset| list.move_elements(from + offset, to + offset, 1, context))?;
        } else {
            list.move_elements(from, to, count, context)?;
        }
        Ok(list.object.into())
    }
}
