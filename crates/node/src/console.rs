//! The global `console`. It prints plain strings and numbers itself, so that a short script compiles
//! none of `console/global.js`, which does everything else.

use std::cell::{Cell, OnceCell};
use std::io::IsTerminal;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{JsSymbol, NativeFunction};
use coil_core::library;
use coil_core::native::{
    Context, ContextExt, Exports, JsObject, JsResult, JsString, JsValue, define_lazy, js_string,
};

use super::process::streams;

const LONG_WAY: &str = "console/global.js";

/// Each with the stream that it prints to.
const PRINTERS: [(&str, i32); 5] = [("log", 1), ("info", 1), ("debug", 1), ("warn", 2), ("error", 2)];

#[rustfmt::skip]
const OTHER_METHODS: [&str; 14] = [
    "dir", "time", "timeEnd", "timeLog", "trace", "assert", "clear", "count", "countReset", "group",
    "groupCollapsed", "groupEnd", "table", "dirxml",
];

#[derive(Default)]
struct Console {
    object: OnceCell<JsObject>,
    is_customised: Cell<bool>,
}

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    let console = exports.context.state::<Console>().object.get().cloned();
    exports.value("globalConsole", console.map(JsValue::from).unwrap_or_default());
    exports.function("writeDirect", ["fd", "text"], |stream: i32, text: String, context: &mut Context| {
        write_direct(stream, &text, context)
    });
    exports.function("isTerminal", ["fd"], |stream: i32, context: &mut Context| is_terminal(stream, context));
    exports.function("disableShortcut", [], |context: &mut Context| {
        context.state::<Console>().is_customised.set(true)
    });
    Ok(())
}

pub(crate) fn create(context: &mut Context) -> JsResult<JsObject> {
    let console = JsObject::with_object_proto(context.intrinsics());
    let mut methods = Exports::new(context);
    let printers = PRINTERS.map(|(name, stream)| (name, Some(stream)));
    for (name, stream) in printers.into_iter().chain(OTHER_METHODS.map(|name| (name, None))) {
        let body =
            NativeFunction::from_copy_closure(move |_, args, context| call(name, stream, args, context));
        let method = FunctionObjectBuilder::new(methods.context.realm(), body).name(name).build();
        methods.value(name, method);
    }
    // As on Node, these show only in an inspector.
    for name in ["profile", "profileEnd", "timeStamp"] {
        methods.function(name, [], || ());
    }
    methods.assign_to(&console);

    define_lazy(&console, "Console", true, |context| library::export(LONG_WAY, "Console", context), context);
    for name in ["_stdout", "_stderr", "_times"] {
        define_internal(&console, name, context);
    }
    let tag = PropertyDescriptor::builder().value(js_string!("console")).configurable(true);
    console.insert_property(JsSymbol::to_string_tag(), tag.writable(false).enumerable(false));
    _ = context.state::<Console>().object.set(console.clone());
    Ok(console)
}

/// The long way redefines these when it loads, so an access loads it and tries again.
fn define_internal(console: &JsObject, name: &'static str, context: &Context) {
    let retry = NativeFunction::from_copy_closure_with_captures(
        move |_, args, console, context| {
            library::load(LONG_WAY, context)?;
            match args.first() {
                Some(value) => {
                    console.set(JsString::from(name), value.clone(), false, context).map(Into::into)
                }
                None => console.get(JsString::from(name), context),
            }
        },
        console.clone(),
    )
    .to_js_function(context.realm());
    let accessor = PropertyDescriptor::builder().get(retry.clone()).set(retry);
    console.insert_property(JsString::from(name), accessor.enumerable(false).configurable(true));
}

fn call(name: &str, stream: Option<i32>, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    crate::inspector::report_console(name, args, context)?;
    if let Some(stream) = stream
        && !context.state::<Console>().is_customised.get()
        && let Some(line) = plain_line(stream, args, context)
        && write_direct(stream, &line, context)
    {
        return Ok(JsValue::undefined());
    }
    let methods = library::export(LONG_WAY, "methods", context)?.to_object(context)?;
    methods.get(JsString::from(name), context)?.to_object(context)?.call(&JsValue::undefined(), args, context)
}

/// The line to print, if it needs no `%` formatting, inspection or colour.
fn plain_line(stream: i32, args: &[JsValue], context: &mut Context) -> Option<String> {
    let needs_colour = |context: &Context| {
        context.process().env.get("FORCE_COLOR").is_some() || is_terminal(stream, context)
    };
    if !args.iter().all(JsValue::is_string) && needs_colour(context) {
        return None;
    }
    let is_plain = |value: &JsValue| match value.as_number() {
        Some(number) => number != 0.0 || number.is_sign_positive(),
        None => value.is_string() || value.is_boolean() || value.is_null_or_undefined(),
    };
    let text = |value: &JsValue| {
        Some(is_plain(value).then(|| value.to_string(context))?.ok()?.to_std_string_lossy())
    };
    let words = args.iter().map(text).collect::<Option<Vec<_>>>()?;
    (words.len() < 2 || !words[0].contains('%')).then(|| words.join(" ") + "\n")
}

/// False once the script has the stream's object, since it may have replaced `write`.
fn write_direct(stream: i32, text: &str, context: &mut Context) -> bool {
    if streams::is_created(stream, context) {
        return false;
    }
    // Node's console swallows write errors too, such as a closed pipe.
    _ = context.settings().stdio.write(stream, text.as_bytes());
    true
}

fn is_terminal(stream: i32, context: &Context) -> bool {
    context.settings().stdio.inherited(stream).is_some_and(|descriptor| descriptor.is_terminal())
}
