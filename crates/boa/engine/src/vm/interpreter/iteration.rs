//! `for…of`, array patterns, spread and `for…in`.
//!
//! An iterator's two registers hold one of three things: an array and an index, if no script could tell that there
//! is no iterator object; an iterator and its `next`; or `undefined` first, once it is done.

use std::mem;

use coil_compiler::bytecode::{Pair, Run, op};

use super::machine::{Flow, Machine, Stop};
use crate::{
    Context, JsObject, JsResult, JsValue,
    builtins::{Array, iterable::IteratorHint, object::for_in_iterator::ForIn},
    js_string,
    library::{
        array::{append_element, check_count},
        iteration::{self, iterators, step_directly},
    },
    vm::messages,
};

type State = [JsValue; 2];

fn open(iterable: &JsValue, context: &mut Context) -> JsResult<State> {
    let is_plain = |object: &JsObject| {
        iterators(context).iterates_plainly(object)
            || (object.is_array() && context.is_library_iterating(object))
    };
    if iterable.object_ref().is_some_and(|object| is_plain(&object)) {
        return Ok([iterable.clone(), 0.into()]);
    }
    let record = iterable.get_iterator(IteratorHint::Sync, context)?;
    // An integer would be taken for an index, and can no more be called than this can.
    let next = Some(record.next_method().clone()).filter(|next| next.small_integer().is_none());
    Ok([record.iterator().clone().into(), next.unwrap_or_default()])
}

/// The next value. An iterator of a script's is not asked for that unless it `is_wanted`.
fn step([first, second]: &mut State, is_wanted: bool, context: &mut Context) -> JsResult<Option<JsValue>> {
    // It is put back only if there is a value, so that one that ends or throws is done.
    let Some(iterator) = mem::take(first).into_object() else { return Ok(None) };
    let value = if let Some(index) = second.small_integer() {
        let index = index as u32;
        if iterator.array_length().is_none_or(|length| index >= length) {
            return Ok(None);
        }
        *second = (index.wrapping_add(1) as i32).into();
        Some(iterator.get(index, context)?)
    } else if let Some(step) = step_directly(&iterator, second, context) {
        step?
    } else {
        step_by_protocol(&iterator, second, is_wanted, context)?
    };
    if value.is_some() {
        *first = iterator.into();
    }
    Ok(value)
}

fn step_by_protocol(
    iterator: &JsObject,
    next: &JsValue,
    is_wanted: bool,
    context: &mut Context,
) -> JsResult<Option<JsValue>> {
    let next = next.as_callable().ok_or_else(|| messages::not_a_callback(next))?;
    let result = next.call(&iterator.clone().into(), &[], context)?;
    let result = result.as_object().ok_or_else(|| messages::not_an_iterator_result(&result))?;
    if result.get(js_string!("done"), context)?.to_boolean() {
        return Ok(None);
    }
    if is_wanted {
        result.get(js_string!("value"), context).map(Some)
    } else {
        Ok(Some(JsValue::undefined()))
    }
}

/// Appends an array that has no holes, in one go.
fn copy_whole([source, index]: &mut State, array: &JsObject) -> Option<()> {
    index.small_integer().filter(|&position| position == 0)?;
    let source = source.object_ref()?;
    let elements = source.properties().array_elements().filter(|elements| elements.is_laid_out())?;
    let copy = array.stored_elements()?;
    elements.peek(|run| {
        if copy.try_extend_plainly(run) {
            return Some(());
        }
        let is_whole = !run.iter().any(JsValue::is_uninitialized);
        (is_whole && check_count(copy.length() as usize + run.len()).is_ok())
            .then(|| copy.extend(run.iter().cloned()))
    })?;
    index.assign(elements.length().into());
    Some(())
}

fn drain(state: &mut State, array: &JsObject, context: &mut Context) -> JsResult<()> {
    copy_whole(state, array);
    context.offer_sample();
    while let Some(value) =
        next_element(state).map_or_else(|| step(state, true, context), |value| Ok(Some(value)))?
    {
        append_element(array, value)?;
        context.poll_interrupt()?;
    }
    Ok(())
}

#[inline(always)]
fn next_element([array, index]: &mut State) -> Option<JsValue> {
    let position = index.small_integer()?;
    let element = array.object_ref()?.try_element(position as u32)?;
    mem::forget(mem::replace(index, position.wrapping_add(1).into()));
    Some(element)
}

fn close([first, second]: &mut State, is_throwing: bool, context: &mut Context) -> JsResult<()> {
    let Some(mut iterator) = mem::take(first).into_object() else { return Ok(()) };
    if let Some(index) = second.small_integer() {
        let Some(real) = iteration::closable_array_iterator(iterator, index as u32, context) else {
            return Ok(());
        };
        iterator = real;
    }
    let closed = iterator.get_method(js_string!("return"), context).and_then(|method| {
        let Some(method) = method else { return Ok(()) };
        let result = method.call(&iterator.into(), &[], context)?;
        if result.is_object() { Ok(()) } else { Err(messages::not_an_iterator_result(&result)) }
    });
    closed.or_else(|error| if is_throwing && error.is_catchable() { Ok(()) } else { Err(error) })
}

impl Machine<'_> {
    /// The two registers, and the context.
    #[inline(always)]
    fn iterator(&mut self, pair: Pair) -> (&mut State, &mut Context) {
        let state = self.registers.run(Run { first: pair.0, len: 2 }).as_mut_array();
        (state.expect("a run of two has two"), self.context)
    }

    fn advance(&mut self, pair: Pair, is_wanted: bool) -> Result<Option<JsValue>, Stop> {
        let (state, context) = self.iterator(pair);
        let value = step(state, is_wanted, context);
        self.check(value)
    }

    #[inline(always)]
    pub(super) fn get_iterator(&mut self, op: &'static op::GetIterator) -> Flow {
        self.out_of_line(move |machine| {
            let state = open(&machine.registers[op.src], machine.context);
            *machine.iterator(op.iterator).0 = machine.check(state)?;
            Ok(())
        })
    }

    #[inline(always)]
    pub(super) fn iterator_next(&mut self, op: &'static op::IteratorNext) -> Flow {
        if let Some(element) = next_element(self.iterator(op.iterator).0) {
            self.set(op.dst, element)?;
            return self.jump(op.target);
        }
        self.out_of_line(move |machine| {
            let Some(value) = machine.advance(op.iterator, true)? else { return Ok(()) };
            machine.set(op.dst, value)?;
            machine.jump(op.target)
        })
    }

    #[inline(always)]
    pub(super) fn iterator_value(&mut self, op: &'static op::IteratorValue) -> Flow {
        if let Some(element) = next_element(self.iterator(op.iterator).0) {
            return self.set(op.dst, element);
        }
        self.out_of_line(move |machine| {
            let value = machine.advance(op.iterator, true)?;
            machine.set(op.dst, value.unwrap_or_default())
        })
    }

    pub(super) fn iterator_skip(&mut self, op: &op::IteratorSkip) -> Flow {
        self.advance(op.iterator, false).map(drop)
    }

    pub(super) fn iterator_rest(&mut self, op: &op::IteratorRest) -> Flow {
        let (state, context) = self.iterator(op.iterator);
        let array = Array::from_values(std::iter::empty(), context);
        let drained = drain(state, &array, context);
        self.settle(op.dst, drained.map(|()| array))
    }

    pub(super) fn array_spread(&mut self, op: &op::ArraySpread) -> Flow {
        let array = self.object(op.array)?;
        let state = open(&self.registers[op.src], self.context);
        let drained = state.and_then(|mut state| drain(&mut state, &array, self.context));
        self.check(drained)
    }

    pub(super) fn spread_arguments(&mut self, op: &op::SpreadArguments) -> Flow {
        let source = &self.registers[op.src];
        let is_ready =
            |array: &JsObject| iterators(self.context).iterates_plainly(array) && array.dense_len().is_some();
        if source.object_ref().is_some_and(|array| is_ready(&array)) {
            return self.set(op.dst, source.clone());
        }
        let array = Array::from_values(std::iter::empty(), self.context);
        let drained =
            open(source, self.context).and_then(|mut state| drain(&mut state, &array, self.context));
        self.settle(op.dst, drained.map(|()| array))
    }

    #[inline(always)]
    pub(super) fn iterator_close(&mut self, op: &'static op::IteratorClose) -> Flow {
        self.out_of_line(move |machine| {
            let (state, context) = machine.iterator(op.iterator);
            let closed = close(state, op.is_throwing, context);
            machine.check(closed)
        })
    }

    pub(super) fn get_iterator_record(&mut self, op: &op::GetIteratorRecord) -> Flow {
        let hint = if op.is_async { IteratorHint::Async } else { IteratorHint::Sync };
        let record = self.registers[op.src].get_iterator(hint, self.context);
        let record = self.check(record)?;
        self.set(op.record.0, record.iterator().clone())?;
        self.set(op.record.second(), record.next_method().clone())
    }

    pub(super) fn for_in_start(&mut self, op: &op::ForInStart) -> Flow {
        let source = &self.registers[op.src];
        if source.is_null_or_undefined() {
            return self.set(op.state, JsValue::undefined());
        }
        let state = source.to_object(self.context).and_then(|object| ForIn::new(&object, self.context));
        self.settle(op.state, state)
    }

    #[inline(always)]
    pub(super) fn for_in_next(&mut self, op: &'static op::ForInNext) -> Flow {
        self.out_of_line(move |machine| {
            let Some(state) = machine.registers[op.state].object_ref() else { return Ok(()) };
            let key = ForIn::next(&state, machine.context);
            let Some(key) = machine.check(key)? else { return Ok(()) };
            machine.set(op.dst, key)?;
            machine.jump(op.target)
        })
    }
}
