//! The methods that copy elements into a new array.

use std::ops::Range;

use super::{Array, List, check_length, define, set_length};
use crate::{
    Context, JsArgs, JsObject, JsResult, JsSymbol, JsValue, js_error,
    library::array::{check_count, has_default_species},
    object::{Elements, Read},
    vm::messages,
};

impl List {
    /// A copy of the elements and holes in `range`, of this array's species.
    pub(super) fn slice(&self, range: Range<u64>, context: &mut Context) -> JsResult<JsObject> {
        let count = range.end - range.start;
        if let Some(elements) = self.readable().filter(|elements| elements.is_laid_out())
            && has_default_species(&self.object, context)
        {
            check_count(count as usize)?;
            let part = range.start as usize..range.end as usize;
            return Ok(elements.peek(|run| Array::from_slice(&run[part], context)));
        }
        let result = Array::array_species_create(&self.object, count, context)?;
        self.copy_to(&result, 0, range, context)?;
        set_length(&result, count, context).map(|()| result)
    }

    fn copy_to(
        &self,
        result: &JsObject,
        first: u64,
        range: Range<u64>,
        context: &mut Context,
    ) -> JsResult<()> {
        for (to, from) in (first..).zip(range) {
            if let Some(element) = self.element(from, context)? {
                define(result, to, element, context)?;
            }
        }
        Ok(())
    }
}

/// A plain array of `len` elements, each of which `element` gives.
#[inline(always)]
fn tabulate(
    len: u64,
    context: &mut Context,
    element: impl Fn(u64, &mut Context) -> JsResult<JsValue>,
) -> JsResult<JsValue> {
    let result = Array::array_create(len, None, context)?;
    (0..len).try_for_each(|index| define(&result, index, element(index, context)?, context))?;
    Ok(result.into())
}

/// The elements that `concat` takes from `item`, or `Some(None)` if it takes the item itself. It is `None` if telling
/// could run a script.
fn plain_part(item: &JsObject) -> Option<Option<&Elements>> {
    matches!(item.read_name(&JsSymbol::is_concat_spreadable().into()), Read::Missing).then_some(())?;
    match item.properties().array_elements() {
        Some(elements) if elements.is_laid_out() && item.properties().shape.inherits_no_elements() => {
            Some(Some(elements))
        }
        Some(_) => None,
        None => Some(None),
    }
}

fn concat_plainly(first: &JsValue, rest: &[JsValue], context: &Context) -> Option<JsObject> {
    let items = || std::iter::once(first).chain(rest);
    let len_of = |item: &JsValue| match item.object_ref() {
        Some(object) => Some(plain_part(&object)?.map_or(1, |elements| elements.length() as usize)),
        None => Some(1),
    };
    let len = items().map(len_of).sum::<Option<usize>>()?;
    let result = Array::from_values(std::iter::empty(), context);
    let target = result.properties().elements().filter(|target| target.try_reserve_exact(len))?;
    for item in items() {
        let object = item.object_ref();
        match object.as_ref().and_then(|object| object.properties().array_elements()) {
            Some(elements) => elements.peek(|run| target.extend_from(run)),
            None => target.push(item.clone()).ok()?,
        }
    }
    Some(result)
}

fn is_spread(item: &JsValue, context: &mut Context) -> JsResult<bool> {
    let Some(object) = item.object_ref() else { return Ok(false) };
    let choice = object.get(JsSymbol::is_concat_spreadable(), context)?;
    if choice.is_undefined() { object.is_array_abstract() } else { Ok(choice.to_boolean()) }
}

impl Array {
    pub(crate) fn slice(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let list = List::of(this, context)?;
        let start = Self::get_relative_start(context, args.get_or_undefined(0), list.len)?;
        let end = Self::get_relative_end(context, args.get_or_undefined(1), list.len)?;
        list.slice(start..end.max(start), context).map(Into::into)
    }

    pub(crate) fn concat(this: &JsValue, items: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let first = this.to_object(context)?;
        if let Some(result) =
            has_default_species(&first, context).then(|| concat_plainly(this, items, context)).flatten()
        {
            return Ok(result.into());
        }
        let (result, mut len) = (Self::array_species_create(&first, 0, context)?, 0);
        for item in std::iter::once(&first.into()).chain(items) {
            let start = len;
            if is_spread(item, context)? {
                let list = List::of(item, context)?;
                len = check_length(start + list.len)?;
                list.copy_to(&result, start, 0..list.len, context)?;
            } else {
                len = check_length(start + 1)?;
                define(&result, start, item.clone(), context)?;
            }
        }
        set_length(&result, len, context).map(|()| result.into())
    }

    pub(crate) fn to_reversed(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let list = List::of(this, context)?;
        tabulate(list.len, context, |index, context| list.get(list.len - 1 - index, context))
    }

    pub(super) fn to_spliced(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (list, items) = (List::of(this, context)?, args.get(2..).unwrap_or_default());
        let range = list.spliced_range(args.first(), args.get(1), context)?;
        let items_end = range.start + items.len() as u64;
        tabulate(check_length(items_end + (list.len - range.end))?, context, |index, context| match index {
            _ if index < range.start => list.get(index, context),
            _ if index < items_end => Ok(items[(index - range.start) as usize].clone()),
            _ => list.get(index - items_end + range.end, context),
        })
    }

    pub(crate) fn with(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (list, relative) = (List::of(this, context)?, args.get_or_undefined(0));
        let Some(replaced) = list.index(relative, context)? else {
            return Err(js_error!(RangeError: "Invalid index : {}", messages::describe(relative)));
        };
        tabulate(list.len, context, |index, context| {
            if index == replaced { Ok(args.get_or_undefined(1).clone()) } else { list.get(index, context) }
        })
    }
}
