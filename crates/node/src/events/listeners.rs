//! Adding and removing listeners. An entry of `_events` is one function, or an array of several.

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Finalize, NativeFunction, Trace};
use coil_core::library::call_export;
use coil_core::native::{
    Context, FromArg, Function, JsArgs, JsObject, JsResult, JsString, JsValue, invoke, js_string,
};
use std::cell::Cell;

use super::{RARE_PATHS, emitters, reset, table};

pub(super) fn list(entry: &JsObject, context: &mut Context) -> JsResult<Vec<JsObject>> {
    if entry.is_callable() {
        return Ok(vec![entry.clone()]);
    }
    let length = entry.get(js_string!("length"), context)?.to_u32(context)?;
    (0..length).map(|index| entry.get(index, context)?.to_object(context)).collect()
}

/// The function that the script gave, which `once` wraps.
fn original(listener: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let wrapped = listener.get(js_string!("listener"), context)?;
    Ok(if wrapped.is_null_or_undefined() { listener.clone().into() } else { wrapped })
}

fn stands_for(listener: &JsObject, given: &JsObject, context: &mut Context) -> JsResult<bool> {
    Ok(listener == given || original(listener, context)?.as_object().as_ref() == Some(given))
}

/// Returns the new count.
fn change_event_count(emitter: &JsObject, change: i32, context: &mut Context) -> JsResult<i32> {
    let count = emitter.get(js_string!("_eventsCount"), context)?.to_i32(context)?.saturating_add(change);
    emitter.set(js_string!("_eventsCount"), count, true, context)?;
    Ok(count)
}

/// Emits `newListener` or `removeListener`, if anything listens for it.
fn announce(
    emitter: &JsObject,
    table: &JsObject,
    event: JsString,
    (name, listener): (&JsValue, &JsObject),
    context: &mut Context,
) -> JsResult<bool> {
    let is_wanted = !table.get(event.clone(), context)?.is_undefined();
    if is_wanted {
        let args = [event.into(), name.clone(), original(listener, context)?];
        invoke(emitter, js_string!("emit"), &args, context)?;
    }
    Ok(is_wanted)
}

pub(crate) fn on(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    add(this, args, false, context)
}

pub(super) fn prepend(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    add(this, args, true, context)
}

fn add(this: &JsValue, args: &[JsValue], goes_first: bool, context: &mut Context) -> JsResult<JsValue> {
    let Function(listener) = Function::from_arg(args.get_or_undefined(1), "listener", context)?;
    let (emitter, name) = (this.to_object(context)?, args.get_or_undefined(0));
    let mut current = table(&emitter, context)?;
    if let Some(before) = &current
        && announce(&emitter, before, js_string!("newListener"), (name, &listener), context)?
    {
        current = table(&emitter, context)?;
    }
    let table = current.map_or_else(|| reset(&emitter, context), Ok)?;
    let key = name.to_property_key(context)?;
    let Some(entry) = table.get(key.clone(), context)?.as_object() else {
        table.set(key, listener, true, context)?;
        change_event_count(&emitter, 1, context)?;
        return Ok(this.clone());
    };
    let listeners = if entry.is_callable() {
        let listeners = JsArray::from_iter([entry.into()], context);
        table.set(key, listeners.clone(), true, context)?;
        listeners
    } else {
        JsArray::from_object(entry)?
    };
    let length = if goes_first {
        listeners.unshift(&[listener.into()], context)?
    } else {
        listeners.push(listener, context)?
    };
    let max = emitter.get(js_string!("_maxListeners"), context)?.as_number();
    let max = max.unwrap_or_else(|| emitters(context).default_max_listeners.get());
    if max > 0.0 && length.as_number() > Some(max) {
        call_export(
            RARE_PATHS,
            "warnOfLeak",
            &[this.clone(), name.clone(), listeners.into(), max.into()],
            context,
        )?;
    }
    Ok(this.clone())
}

pub(super) fn once(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    add_once(this, args, js_string!("on"), context)
}

pub(super) fn prepend_once(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    add_once(this, args, js_string!("prependListener"), context)
}

#[derive(Finalize, Trace)]
struct Once {
    emitter: JsObject,
    name: JsValue,
    listener: JsObject,
    /// Holds the wrapper, which cannot capture itself, until it fires.
    holder: JsObject,
    #[unsafe_ignore_trace]
    has_fired: Cell<bool>,
}

fn add_once(this: &JsValue, args: &[JsValue], adder: JsString, context: &mut Context) -> JsResult<JsValue> {
    let Function(listener) = Function::from_arg(args.get_or_undefined(1), "listener", context)?;
    let (emitter, name) = (this.to_object(context)?, args.get_or_undefined(0).clone());
    let holder = JsObject::from(JsArray::from_iter([], context));
    let once = Once {
        emitter: emitter.clone(),
        name: name.clone(),
        listener: listener.clone(),
        holder: holder.clone(),
        has_fired: Cell::new(false),
    };
    let fire = |_: &JsValue, args: &[JsValue], once: &Once, context: &mut Context| {
        if once.has_fired.replace(true) {
            return Ok(JsValue::undefined());
        }
        let removal = [once.name.clone(), once.holder.get(0, context)?];
        invoke(&once.emitter, js_string!("removeListener"), &removal, context)?;
        once.listener.call(&once.emitter.clone().into(), args, context)
    };
    let wrapper = NativeFunction::from_copy_closure_with_captures(fire, once).to_js_function(context.realm());
    holder.create_data_property(0, wrapper.clone(), context)?;
    wrapper.create_data_property(js_string!("listener"), listener, context)?;
    invoke(&emitter, adder, &[name, wrapper.into()], context)?;
    Ok(this.clone())
}

pub(super) fn off(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Function(given) = Function::from_arg(args.get_or_undefined(1), "listener", context)?;
    let (emitter, name) = (this.to_object(context)?, args.get_or_undefined(0));
    let key = name.to_property_key(context)?;
    if let Some(table) = table(&emitter, context)?
        && let Some(removed) = remove(&emitter, &table, key, &given, context)?
    {
        announce(&emitter, &table, js_string!("removeListener"), (name, &removed), context)?;
    }
    Ok(this.clone())
}

/// Removes the last listener that stands for `given`, and returns it.
fn remove(
    emitter: &JsObject,
    table: &JsObject,
    key: PropertyKey,
    given: &JsObject,
    context: &mut Context,
) -> JsResult<Option<JsObject>> {
    let Some(entry) = table.get(key.clone(), context)?.as_object() else { return Ok(None) };
    if entry.is_callable() {
        if !stands_for(&entry, given, context)? {
            return Ok(None);
        }
        table.delete_property_or_throw(key, context)?;
        change_event_count(emitter, -1, context)?;
        return Ok(Some(entry));
    }
    let listeners = JsArray::from_object(entry)?;
    let length = listeners.length(context)?;
    // Each `once` removes its own wrapper as it fires, oldest first. That search need not ask what the others wrap.
    let is_wrapper = length > 8 && given.has_own_property(js_string!("listener"), context)?;
    let known =
        if is_wrapper { listeners.last_index_of(given.clone(), Some(length as u32), context)? } else { None };
    for index in (0..known.map_or(length, |index| u64::from(index) + 1)).rev() {
        let listener = listeners.get(index, context)?.to_object(context)?;
        if stands_for(&listener, given, context)? {
            listeners.splice(index as u32, Some(1), &[], context)?;
            if length == 2 {
                table.set(key, listeners.get(0, context)?, true, context)?;
            }
            return Ok(Some(listener));
        }
    }
    Ok(None)
}

pub(super) fn count(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let key = args.get_or_undefined(0).to_property_key(context)?;
    let entry =
        table(&this.to_object(context)?, context)?.map(|table| table.get(key, context)).transpose()?;
    let Some(entry) = entry.and_then(|entry| entry.as_object()) else { return Ok(0.into()) };
    let Some(given) = args.get_or_undefined(1).as_object() else {
        return if entry.is_callable() { Ok(1.into()) } else { entry.get(js_string!("length"), context) };
    };
    let mut count = 0;
    for listener in list(&entry, context)? {
        count += u32::from(stands_for(&listener, &given, context)?);
    }
    Ok(count.into())
}
