//! The inspector's native half. The protocol is spoken by `inspector/protocol`, which has a realm of its own.
//!
//! `native:inspector` is for the script's side, and `native:protocol` for the protocol's.

mod contexts;
mod debugger;
mod evaluation;
mod mailbox;
#[cfg(feature = "inspector")]
mod signal;
#[cfg(feature = "inspector")]
mod sockets;
mod threads;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use boa_engine::JsNativeError;
use boa_engine::property::PropertyDescriptor;
use coil_core::halt::{Halt, after_halt};
use coil_core::library::call_export;
use coil_core::native::{
    Context, ContextExt, Exports, IntoJs, JsObject, JsResult, JsString, JsValue, function, js_string,
};

use mailbox::Mailbox;
pub(crate) use threads::{Threads, start_worker};

const DEFAULT_PORT: u64 = 9229;

/// One runtime's inspector. It is made on first use.
#[derive(Default)]
struct Inspector {
    mailbox: OnceCell<Arc<Mailbox>>,
    /// Whether the protocol's code has been called.
    is_started: Cell<bool>,
    /// Whether that code is on the stack, so that an interrupt must not enter it.
    is_busy: Cell<bool>,
    hears_console: Cell<bool>,
    /// What `process.debugPort` was set to.
    port: Cell<Option<u64>>,
}

fn started(context: &Context) -> Option<Rc<Inspector>> {
    context.get_data::<Rc<Inspector>>().filter(|inspector| inspector.is_started.get()).cloned()
}

/// The one way into the protocol's code: calls one of the `entries` of its agent.
fn call_protocol(name: &str, args: Vec<JsValue>, context: &mut Context) -> JsResult<JsValue> {
    let inspector = context.state::<Inspector>();
    inspector.is_started.set(true);
    let was_busy = inspector.is_busy.replace(true);
    let args = [vec![JsString::from(name).into()], args].concat();
    let result = call_export("inspector/protocol/agent.js", "enter", &args, context);
    inspector.is_busy.set(was_busy);
    if !was_busy {
        mailbox::of(context).remind();
    }
    result
}

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function(
        "callProtocol",
        ["name", "args"],
        |name: String, args: Vec<JsValue>, context: &mut Context| call_protocol(&name, args, context),
    );
    exports.function("noteContext", ["realm", "name", "origin"], contexts::note);
    Ok(())
}

pub(super) fn define_protocol(exports: &mut Exports<'_>) -> JsResult<()> {
    // These again, so that what they return belongs to the protocol's realm.
    crate::util::define(exports)?;
    exports.function("report", ["text"], |text: String, context: &mut Context| {
        context.settings().stdio.report(&text);
    });
    // Reading the script's clock would move it, under a seed.
    exports.function("realTime", [], || {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64() * 1e3
    });
    exports.function("hearConsole", ["isHeard"], |is_heard: bool, context: &mut Context| {
        context.state::<Inspector>().hears_console.set(is_heard);
    });
    exports.function("debugPort", [], debug_port);
    exports.function("setDebugPort", ["port"], |port: u64, context: &mut Context| {
        context.state::<Inspector>().port.set(Some(port));
    });
    exports.function("urlOf", ["path"], |path: String| debugger::url_of(path.as_ref()));
    contexts::define(exports);
    debugger::define(exports);
    evaluation::define(exports);
    mailbox::define(exports);
    threads::define(exports);
    #[cfg(feature = "inspector")]
    sockets::define(exports);
    Ok(())
}

fn debug_port(context: &mut Context) -> u64 {
    let given = context.options().diagnostics.inspector.port;
    context.state::<Inspector>().port.get().or(given).unwrap_or(DEFAULT_PORT)
}

fn set_debug_port(port: JsValue, context: &mut Context) -> JsResult<()> {
    let port = u16::try_from(port.to_i32(context)?).ok().filter(|port| !(1..1024).contains(port));
    let message = "process.debugPort must be 0 or in range 1024 to 65535";
    let port = port.ok_or_else(|| JsNativeError::range().with_message(message))?;
    context.state::<Inspector>().port.set(Some(port.into()));
    Ok(())
}

pub(crate) fn add_debug_port(process: &JsObject, context: &Context) {
    let accessor = PropertyDescriptor::builder().get(function("get", [], debug_port, context)).set(function(
        "set",
        ["port"],
        set_debug_port,
        context,
    ));
    process.insert_property(js_string!("debugPort"), accessor.enumerable(true).configurable(true));
}

/// What the flags ask of the main thread's inspector before the script runs.
pub(crate) fn start(context: &mut Context) -> JsResult<()> {
    if context.settings().is_worker() {
        return Ok(());
    }
    #[cfg(feature = "inspector")]
    signal::listen(context);
    if context.options().diagnostics.inspector.listens {
        call_protocol("openFromFlags", Vec::new(), context)?;
    }
    Ok(())
}

/// Tells the clients that the program has ended, and waits for those that want to look at what is left.
pub(crate) fn finish(ending: &Halt, context: &mut Context) {
    if started(context).is_some() {
        let args = match ending {
            Halt::Exit(_) => vec![true.into()],
            Halt::Uncaught { error, .. } => vec![true.into(), true.into(), error.clone()],
            _ => vec![false.into()],
        };
        // The program has its ending already, whatever becomes of this.
        _ = after_halt(context, |context| {
            let result = context.without_pausing(|context| call_protocol("finish", args, context));
            context.set_debugger(None);
            result
        });
    }
    threads::end_worker(context);
}

/// Shows a call of a `console` method to the clients, or keeps it for the next one.
pub(crate) fn report_console(method: &str, values: &[JsValue], context: &mut Context) -> JsResult<()> {
    if started(context).is_some_and(|inspector| inspector.hears_console.get()) {
        let realm_id = contexts::id_of(context.realm(), context);
        let args = [vec![method.into_js(context)?, realm_id.into_js(context)?], values.to_vec()].concat();
        call_protocol("console", args, context)?;
    }
    Ok(())
}
