//! The methods that visit elements one by one, as values.

use super::TypedArray;
use super::create::like;
use crate::library::standard::callback;
use crate::library::string::{finish, too_long};
use crate::string::TextBuffer;
use crate::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_error, js_string};

/// A call of a method that takes a callback and its `this`.
struct Visit<'a> {
    this: &'a JsValue,
    array: TypedArray,
    len: usize,
    callback: JsObject,
    receiver: &'a JsValue,
}

impl<'a> Visit<'a> {
    fn new(this: &'a JsValue, args: &'a [JsValue], method: &str) -> JsResult<Self> {
        let (array, len) = TypedArray::validated(this, method)?;
        Ok(Self {
            this,
            array,
            len,
            callback: callback(args.get_or_undefined(0))?,
            receiver: args.get_or_undefined(1),
        })
    }

    /// The element at `index`, and what the callback makes of it.
    fn call(&self, index: usize, context: &mut Context) -> JsResult<(JsValue, JsValue)> {
        context.poll_interrupt()?;
        let args = [self.array.get(index), index.into(), self.this.clone()];
        let result = self.callback.call(self.receiver, &args, context)?;
        let [element, ..] = args;
        Ok((element, result))
    }

    fn indices(&self, back: bool) -> impl Iterator<Item = usize> {
        (0..self.len).map(move |step| if back { self.len - 1 - step } else { step })
    }

    /// The first index and element for which the callback's answer is `wanted`.
    fn find(&self, wanted: bool, back: bool, context: &mut Context) -> JsResult<Option<(usize, JsValue)>> {
        for index in self.indices(back) {
            let (element, answer) = self.call(index, context)?;
            if answer.to_boolean() == wanted {
                return Ok(Some((index, element)));
            }
        }
        Ok(None)
    }
}

pub(super) fn every(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(Visit::new(this, args, "every")?.find(false, false, context)?.is_none().into())
}

pub(super) fn some(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(Visit::new(this, args, "some")?.find(true, false, context)?.is_some().into())
}

pub(super) fn find<const BACK: bool>(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let found = Visit::new(this, args, if BACK { "findLast" } else { "find" })?.find(true, BACK, context)?;
    Ok(found.map(|(_, element)| element).unwrap_or_default())
}

pub(super) fn find_index<const BACK: bool>(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let found = Visit::new(this, args, if BACK { "findLastIndex" } else { "findIndex" })?
        .find(true, BACK, context)?;
    Ok(found.map_or((-1).into(), |(index, _)| index.into()))
}

pub(super) fn for_each(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let visit = Visit::new(this, args, "forEach")?;
    (0..visit.len).try_for_each(|index| visit.call(index, context).map(drop))?;
    Ok(JsValue::undefined())
}

pub(super) fn map(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let visit = Visit::new(this, args, "map")?;
    let (result, made) = like(this, visit.array.kind, visit.len, context)?;
    (0..visit.len).try_for_each(|index| made.set(index, &visit.call(index, context)?.1, context))?;
    Ok(result)
}

pub(super) fn filter(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (visit, mut kept) = (Visit::new(this, args, "filter")?, Vec::new());
    for index in 0..visit.len {
        let (element, answer) = visit.call(index, context)?;
        kept.extend(answer.to_boolean().then_some(element));
        crate::library::array::check_count(kept.len())?;
    }
    let (result, made) = like(this, visit.array.kind, kept.len(), context)?;
    made.set_all(0, &kept, context).map(|()| result)
}

pub(super) fn reduce<const BACK: bool>(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let visit = Visit::new(this, args, if BACK { "reduceRight" } else { "reduce" })?;
    let mut indices = visit.indices(BACK);
    let first = args.get(1).cloned().or_else(|| indices.next().map(|index| visit.array.get(index)));
    let first = first.ok_or_else(|| js_error!(TypeError: "Reduce of empty array with no initial value"))?;
    indices.try_fold(first, |total, index| {
        context.poll_interrupt()?;
        visit.callback.call(
            &JsValue::undefined(),
            &[total, visit.array.get(index), index.into(), this.clone()],
            context,
        )
    })
}

fn joined(
    array: &TypedArray,
    len: usize,
    separator: &JsString,
    context: &mut Context,
    spell: &dyn Fn(JsValue, &mut Context) -> JsResult<JsValue>,
) -> JsResult<JsValue> {
    let mut out = TextBuffer::default();
    for index in 0..len {
        context.poll_interrupt()?;
        if index > 0 {
            out.push(separator.as_str());
        }
        if let Some(element) = array.element(index) {
            out.push(spell(element, context)?.to_string(context)?.as_str());
        }
        if out.is_too_long() {
            return Err(too_long());
        }
    }
    finish(out)
}

pub(super) fn join(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (array, len) = TypedArray::validated(this, "join")?;
    let separator = args.first().filter(|separator| !separator.is_undefined());
    let separator = separator.map_or(Ok(js_string!(",")), |separator| separator.to_string(context))?;
    joined(&array, len, &separator, context, &|element, _| Ok(element))
}

pub(super) fn to_locale_string(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (array, len) = TypedArray::validated(this, "toLocaleString")?;
    let options = [args.get_or_undefined(0).clone(), args.get_or_undefined(1).clone()];
    joined(&array, len, &js_string!(","), context, &|element, context| {
        element.invoke(js_string!("toLocaleString"), &options, context)
    })
}
