//! The methods that call a function for each element.

use super::{Array, List, check_length, define, integer};
use crate::builtins::function::OrdinaryFunction;
use crate::vm::calls::call_script;
use crate::{Context, JsArgs, JsObject, JsResult, JsValue, js_error, vm::messages};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Ascending,
    Descending,
}

impl Direction {
    #[inline(always)]
    fn indices(self, len: u64) -> impl Iterator<Item = u64> {
        (0..len).map(move |step| if self == Self::Ascending { step } else { len - 1 - step })
    }
}

#[inline]
fn callable(function: &JsValue) -> JsResult<JsObject> {
    function.as_callable().ok_or_else(|| messages::not_a_callback(function))
}

/// A function of an element, its index and the array. The arguments are kept from one call to the next.
struct Callback<'a> {
    function: JsObject,
    this: &'a JsValue,
    args: [JsValue; 3],
    /// How many of them the function can see.
    count: usize,
}

impl<'a> Callback<'a> {
    #[inline]
    fn new(function: &JsValue, this: &'a JsValue, list: &List) -> JsResult<Self> {
        let args = [JsValue::undefined(), JsValue::undefined(), list.object.clone().into()];
        let function = callable(function)?;
        let count =
            function.immutable_data::<OrdinaryFunction>().and_then(|script| script.code.most_arguments());
        Ok(Self { function, this, args, count: count.unwrap_or(3).min(3) })
    }

    /// The receiver of a method and its callback.
    #[inline(always)]
    fn of_method(this: &JsValue, args: &'a [JsValue], context: &mut Context) -> JsResult<(List, Self)> {
        let list = List::of(this, context)?;
        Self::new(args.get_or_undefined(0), args.get_or_undefined(1), &list).map(|callback| (list, callback))
    }

    #[inline(always)]
    fn call(&mut self, element: JsValue, index: u64, context: &mut Context) -> JsResult<JsValue> {
        (self.args[0], self.args[1]) = (element, index.into());
        let args = &self.args[..self.count];
        if self.function.is::<OrdinaryFunction>() {
            return call_script(&self.function, self.this, args, context);
        }
        self.function.call(self.this, args, context)
    }

    /// The element of the last call.
    #[inline(always)]
    fn take_element(&mut self) -> JsValue {
        std::mem::take(&mut self.args[0])
    }
}

/// Whether the callback gives `wanted` for some element.
#[inline(always)]
fn any_gives(wanted: bool, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<bool> {
    let (list, mut callback) = Callback::of_method(this, args, context)?;
    for index in 0..list.len {
        if let Some(element) = list.element(index, context)?
            && callback.call(element, index, context)?.is_truthy() == wanted
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The index and the value of the first element that `predicate` accepts, or -1 and `undefined`.
pub(crate) fn find_via_predicate(
    object: &JsObject,
    len: u64,
    direction: Direction,
    predicate: &JsValue,
    this: &JsValue,
    context: &mut Context,
    _method: &str,
) -> JsResult<(JsValue, JsValue)> {
    let list = List { object: object.clone(), len };
    let mut callback = Callback::new(predicate, this, &list)?;
    for index in direction.indices(len) {
        if callback.call(list.get(index, context)?, index, context)?.is_truthy() {
            return Ok((index.into(), callback.take_element()));
        }
    }
    Ok(((-1).into(), JsValue::undefined()))
}

fn find(
    direction: Direction,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<(JsValue, JsValue)> {
    let List { object, len } = List::of(this, context)?;
    find_via_predicate(
        &object,
        len,
        direction,
        args.get_or_undefined(0),
        args.get_or_undefined(1),
        context,
        "",
    )
}

#[inline(always)]
fn reduce(
    direction: Direction,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let list = List::of(this, context)?;
    let (function, mut total) = (callable(args.get_or_undefined(0))?, args.get(1).cloned());
    let mut args =
        [JsValue::undefined(), JsValue::undefined(), JsValue::undefined(), list.object.clone().into()];
    for index in direction.indices(list.len) {
        let Some(element) = list.element(index, context)? else { continue };
        total = Some(match total {
            Some(total) => {
                (args[0], args[1], args[2]) = (total, element, index.into());
                function.call(&JsValue::undefined(), &args, context)?
            }
            None => element,
        });
    }
    total.ok_or_else(|| js_error!(TypeError: "Reduce of empty array with no initial value"))
}

/// The result of `flat` or `flatMap`, as it is being filled.
struct Flattened {
    result: JsObject,
    len: u64,
}

impl Flattened {
    /// Adds `value`, or its elements if it is an array and `depth` allows.
    fn add(&mut self, value: JsValue, depth: i64, context: &mut Context) -> JsResult<()> {
        if depth > 0 && value.is_object() && value.is_array()? {
            return self.add_all(&List::of(&value, context)?, depth - 1, context);
        }
        self.len = check_length(self.len + 1)?;
        define(&self.result, self.len - 1, value, context)
    }

    fn add_all(&mut self, list: &List, depth: i64, context: &mut Context) -> JsResult<()> {
        context.check_native_stack()?;
        for index in 0..list.len {
            if let Some(element) = list.element(index, context)? {
                self.add(element, depth, context)?;
            }
        }
        Ok(())
    }
}

impl Array {
    pub(crate) fn for_each(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (list, mut callback) = Callback::of_method(this, args, context)?;
        for index in 0..list.len {
            if let Some(element) = list.element(index, context)? {
                callback.call(element, index, context)?;
            }
        }
        Ok(JsValue::undefined())
    }

    pub(crate) fn map(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (list, mut callback) = Callback::of_method(this, args, context)?;
        let result = Self::array_species_create(&list.object, list.len, context)?;
        for index in 0..list.len {
            if let Some(element) = list.element(index, context)? {
                define(&result, index, callback.call(element, index, context)?, context)?;
            }
        }
        Ok(result.into())
    }

    pub(crate) fn filter(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (list, mut callback) = Callback::of_method(this, args, context)?;
        let (result, mut kept) = (Self::array_species_create(&list.object, 0, context)?, 0);
        for index in 0..list.len {
            if let Some(element) = list.element(index, context)?
                && callback.call(element, index, context)?.is_truthy()
            {
                define(&result, kept, callback.take_element(), context)?;
                kept += 1;
            }
        }
        Ok(result.into())
    }

    pub(crate) fn some(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Ok(any_gives(true, this, args, context)?.into())
    }

    pub(crate) fn every(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Ok((!any_gives(false, this, args, context)?).into())
    }

    pub(crate) fn find(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Ok(find(Direction::Ascending, this, args, context)?.1)
    }

    pub(super) fn find_index(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Ok(find(Direction::Ascending, this, args, context)?.0)
    }

    pub(super) fn find_last(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Ok(find(Direction::Descending, this, args, context)?.1)
    }

    pub(super) fn find_last_index(
        this: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        Ok(find(Direction::Descending, this, args, context)?.0)
    }

    pub(crate) fn reduce(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        reduce(Direction::Ascending, this, args, context)
    }

    pub(crate) fn reduce_right(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        reduce(Direction::Descending, this, args, context)
    }

    pub(super) fn flat(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (list, depth) = (List::of(this, context)?, args.get_or_undefined(0));
        let depth = if depth.is_undefined() { 1 } else { integer(depth, context)? };
        let mut flattened =
            Flattened { result: Self::array_species_create(&list.object, 0, context)?, len: 0 };
        flattened.add_all(&list, depth, context)?;
        Ok(flattened.result.into())
    }

    pub(super) fn flat_map(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (list, mut callback) = Callback::of_method(this, args, context)?;
        let mut flattened =
            Flattened { result: Self::array_species_create(&list.object, 0, context)?, len: 0 };
        for index in 0..list.len {
            if let Some(element) = list.element(index, context)? {
                flattened.add(callback.call(element, index, context)?, 1, context)?;
            }
        }
        Ok(flattened.result.into())
    }
}
