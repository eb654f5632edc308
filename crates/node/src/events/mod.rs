//! `EventEmitter`. What runs for each event is here, and the rest is in `events/emitter.js`.
//!
//! Its state is the ordinary `_events` and `_eventsCount`, since packages read and write both.

mod listeners;

use std::cell::{Cell, OnceCell};

use std::rc::Rc;

use boa_engine::JsSymbol;
use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::host::{Origin, compile_script};
use boa_engine::property::PropertyKey;
use coil_core::library::call_export;
use coil_core::native::{
    Context, ContextExt, Exports, JsArgs, JsObject, JsResult, JsValue, forwarder, invoke, js_string,
    new_object, raw_function,
};

pub(crate) use listeners::on;

const RARE_PATHS: &str = "events/emitter.js";
const DEFAULT_MAX_LISTENERS: f64 = 10.0;

struct Emitters {
    class: OnceCell<(JsObject, JsObject)>,
    default_max_listeners: Cell<f64>,
    /// Until some emitter captures rejections, `emit` ignores what listeners return.
    any_captures: Cell<bool>,
    error_monitor: OnceCell<Option<JsSymbol>>,
}

impl Default for Emitters {
    fn default() -> Self {
        Self {
            class: OnceCell::new(),
            default_max_listeners: Cell::new(DEFAULT_MAX_LISTENERS),
            any_captures: Cell::new(false),
            error_monitor: OnceCell::new(),
        }
    }
}

fn emitters(context: &mut Context) -> Rc<Emitters> {
    context.state()
}

fn error_monitor(context: &mut Context) -> JsValue {
    let create = || JsSymbol::new(Some(js_string!("events.errorMonitor")));
    emitters(context).error_monitor.get_or_init(create).clone().map(JsValue::from).unwrap_or_default()
}

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    let (constructor, monitor) = (class(exports.context)?.0, error_monitor(exports.context));
    exports.value("EventEmitter", constructor);
    exports.value("errorMonitor", monitor);
    exports.function("defaultMaxListeners", [], |context: &mut Context| {
        emitters(context).default_max_listeners.get()
    });
    exports.function("setDefaultMaxListeners", ["n"], |count: f64, context: &mut Context| {
        emitters(context).default_max_listeners.set(count);
    });
    exports
        .function("noticeRejections", [], |context: &mut Context| emitters(context).any_captures.set(true));
    Ok(())
}

/// The constructor and its prototype.
pub(crate) fn class(context: &mut Context) -> JsResult<(JsObject, JsObject)> {
    let emitters = emitters(context);
    if let Some(class) = emitters.class.get() {
        return Ok(class.clone());
    }
    let class = create_class(context)?;
    Ok(emitters.class.get_or_init(|| class).clone())
}

fn create_class(context: &mut Context) -> JsResult<(JsObject, JsObject)> {
    // Old subclasses call the constructor on their own `this`, which a native one is never told.
    let source = "(function EventEmitter(options) { 'use strict'; EventEmitter.init.call(this, options); })";
    let constructor = compile_script(source, &Origin::of_file("node:events"), context)?
        .evaluate(context)?
        .to_object(context)?;
    let prototype = constructor.get(js_string!("prototype"), context)?.to_object(context)?;
    constructor.set(js_string!("init"), raw_function("init", 1, init, context), true, context)?;

    let mut members = Exports::new(context);
    members.value("_events", JsValue::undefined());
    members.value("_eventsCount", 0);
    members.value("_maxListeners", JsValue::undefined());
    members.raw("emit", 1, emit);
    let (add, remove) = (
        raw_function("addListener", 2, listeners::on, members.context),
        raw_function("removeListener", 2, listeners::off, members.context),
    );
    members.value("addListener", add.clone());
    members.value("on", add);
    members.raw("prependListener", 2, listeners::prepend);
    members.raw("once", 2, listeners::once);
    members.raw("prependOnceListener", 2, listeners::prepend_once);
    members.value("removeListener", remove.clone());
    members.value("off", remove);
    members.raw("listenerCount", 2, listeners::count);
    for (name, length) in [
        ("setMaxListeners", 1),
        ("getMaxListeners", 0),
        ("removeAllListeners", 1),
        ("listeners", 1),
        ("rawListeners", 1),
        ("eventNames", 0),
    ] {
        let method = forwarder(RARE_PATHS, name, length, members.context);
        members.value(name, method);
    }
    members.assign_to(&prototype);
    Ok((constructor, prototype))
}

/// Gives `emitter` an empty table of listeners.
fn reset(emitter: &JsObject, context: &mut Context) -> JsResult<JsObject> {
    let table = new_object(None, OrdinaryObject, context);
    emitter.set(js_string!("_events"), table.clone(), true, context)?;
    emitter.set(js_string!("_eventsCount"), 0, true, context)?;
    Ok(table)
}

fn table(emitter: &JsObject, context: &mut Context) -> JsResult<Option<JsObject>> {
    Ok(emitter.get(js_string!("_events"), context)?.as_object())
}

fn init(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let emitter = this.to_object(context)?;
    // After `Child.prototype = new EventEmitter()`, each child still needs a table of its own.
    let own = table(&emitter, context)?;
    let inherited =
        emitter.prototype().filter(|_| own.is_some()).map(|it| table(&it, context)).transpose()?.flatten();
    if own == inherited {
        reset(&emitter, context)?;
    }
    let max = emitter.get(js_string!("_maxListeners"), context)?;
    emitter.set(
        js_string!("_maxListeners"),
        if max.to_boolean() { max } else { JsValue::undefined() },
        true,
        context,
    )?;

    let options = args.get_or_undefined(0).as_object();
    let capture =
        options.map(|it| it.get(js_string!("captureRejections"), context)).transpose()?.unwrap_or_default();
    if capture.to_boolean() || emitters(context).any_captures.get() {
        call_export(RARE_PATHS, "chooseCapture", &[this.clone(), capture], context)?;
    }
    Ok(JsValue::undefined())
}

fn emit(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let emitter = this.to_object(context)?;
    let (name, rest) = (args.get_or_undefined(0), args.get(1..).unwrap_or_default());
    let key = name.to_property_key(context)?;
    let is_error = matches!(&key, PropertyKey::String(text) if text == "error");
    let table = table(&emitter, context)?;
    let look_up = |key, context: &mut Context| {
        Ok::<_, boa_engine::JsError>(match &table {
            Some(table) => table.get::<PropertyKey>(key, context)?.as_object(),
            None => None,
        })
    };
    if is_error {
        let monitor = error_monitor(context);
        if look_up(monitor.to_property_key(context)?, context)?.is_some() {
            invoke(&emitter, js_string!("emit"), &[&[monitor], rest].concat(), context)?;
        }
    }
    let Some(entry) = look_up(key, context)? else {
        if is_error {
            call_export(RARE_PATHS, "throwUnhandled", rest, context)?;
        }
        return Ok(false.into());
    };
    let call = |listener: &JsObject, context: &mut Context| {
        let result = listener.call(this, rest, context)?;
        if result.is_object() && emitters(context).any_captures.get() {
            call_export(RARE_PATHS, "captureRejection", &[&[this.clone(), result], args].concat(), context)?;
        }
        JsResult::Ok(())
    };
    if entry.is_callable() {
        call(&entry, context)?;
    } else {
        // A copy, so that a listener that adds or removes one does not change this round.
        listeners::list(&entry, context)?.iter().try_for_each(|listener| call(listener, context))?;
    }
    Ok(true.into())
}
