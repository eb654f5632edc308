//! `sort` and `toSorted`.

use super::{Array, List};
use crate::{
    Context, JsArgs, JsObject, JsResult, JsValue, js_error,
    library::array::{check_count, sort::sort},
    vm::messages,
};

fn comparator(args: &[JsValue]) -> JsResult<Option<JsObject>> {
    let function = args.get_or_undefined(0);
    if function.is_undefined() || function.is_callable() {
        return Ok(function.as_object());
    }
    let given = messages::describe(function);
    Err(js_error!(TypeError: "The comparison function must be either a function or undefined: {}", given))
}

impl List {
    fn collect(&self, skips_holes: bool, context: &mut Context) -> JsResult<Vec<JsValue>> {
        if let Some(values) = self.readable().and_then(|_| self.object.dense_values()) {
            return Ok(values);
        }
        let mut values = Vec::new();
        for index in 0..self.len {
            values.extend(if skips_holes {
                self.element(index, context)?
            } else {
                Some(self.get(index, context)?)
            });
            check_count(values.len())?;
        }
        Ok(values)
    }
}

/// Sorts by `comparator`, or else as strings. `undefined` goes last, and is never compared.
fn sort_values(
    values: &mut Vec<JsValue>,
    comparator: Option<JsObject>,
    context: &mut Context,
) -> JsResult<()> {
    let count = values.len();
    values.retain(|value| !value.is_undefined());
    if let Some(comparator) = comparator {
        sort(values, |later, earlier| {
            context.poll_interrupt()?;
            let order = comparator.call(&JsValue::undefined(), &[later.clone(), earlier.clone()], context)?;
            Ok(order.number().map_or_else(|| order.to_number(context), Ok)? < 0.0)
        })?;
    } else if values.iter().all(|value| value.is_string() || value.is_object() || value.is_symbol()) {
        sort(values, |later, earlier| {
            context.poll_interrupt()?;
            match (later.string_ref(), earlier.string_ref()) {
                (Some(later), Some(earlier)) => Ok(*later < *earlier),
                _ => Ok(later.to_string(context)? < earlier.to_string(context)?),
            }
        })?;
    } else {
        sort_by_text(values, context)?;
    }
    values.resize(count, JsValue::undefined());
    Ok(())
}

/// Converts each number only once, since no script can tell.
fn sort_by_text(values: &mut Vec<JsValue>, context: &mut Context) -> JsResult<()> {
    let mut pairs = Vec::with_capacity(values.len());
    for value in values.drain(..) {
        context.poll_interrupt()?;
        pairs.push((if value.is_number() { value.to_string(context)?.into() } else { value.clone() }, value));
    }
    sort(&mut pairs, |(later, _): &(JsValue, _), (earlier, _)| {
        context.poll_interrupt()?;
        Ok(later.to_string(context)? < earlier.to_string(context)?)
    })?;
    values.extend(pairs.into_iter().map(|(_, value)| value));
    Ok(())
}

impl Array {
    pub(crate) fn sort(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let comparator = comparator(args)?;
        let list = List::of(this, context)?;
        if list.len < 2 {
            return Ok(list.object.into());
        }
        let mut values = list.collect(true, context)?;
        sort_values(&mut values, comparator, context)?;
        match list.movable().filter(|_| values.len() as u64 == list.len) {
            Some(elements) => elements.rearrange(|run| run.swap_with_slice(&mut values)),
            None => {
                let mut values = values.into_iter();
                (0..list.len).try_for_each(|index| list.set(index, values.next(), context))?;
            }
        }
        Ok(list.object.into())
    }

    pub(crate) fn to_sorted(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let comparator = comparator(args)?;
        let list = List::of(this, context)?;
        check_count(list.len as usize)?;
        let mut values = list.collect(false, context)?;
        sort_values(&mut values, comparator, context)?;
        Ok(Self::from_values(values.into_iter(), context).into())
    }
}
