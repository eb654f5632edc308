//! The global object. Start-up compiles no JavaScript: what is not native loads on first use.

use boa_engine::JsSymbol;
use boa_engine::property::PropertyDescriptor;
use coil_core::door;
use coil_core::library::{call_export, export, require_internally};
use coil_core::native::{
    Context, ContextExt, Exports, Function, JsResult, JsString, define_lazy, define_method, forwarder,
    js_string,
};

use crate::{console, process, timers};

/// Files of `runtime-js/lib`, each with the exports that are globals.
const FROM_FILES: &[(&str, &[&str])] = &[
    ("buffer/blob.js", &["Blob", "File"]),
    ("buffer/buffer.js", &["Buffer"]),
    ("crypto/web/index.js", &["crypto", "Crypto"]),
    ("crypto/web/crypto-key.js", &["CryptoKey"]),
    ("crypto/web/subtle.js", &["SubtleCrypto"]),
    ("encoding/index.js", &["TextDecoder", "TextEncoder"]),
    ("events/abort.js", &["AbortController", "AbortSignal"]),
    ("events/event-target.js", &["EventTarget"]),
    ("events/event.js", &["CustomEvent", "Event"]),
    ("fetch/index.js", &["FormData", "Headers", "Request", "Response"]),
    ("internal/dom-exception.js", &["DOMException"]),
    ("perf_hooks/performance.js", &["performance", "Performance"]),
    ("url/pattern.js", &["URLPattern"]),
    ("url/search-params.js", &["URLSearchParams"]),
    ("url/url.js", &["URL"]),
    ("worker_threads/message-event.js", &["MessageEvent"]),
    ("worker_threads/messaging.js", &["BroadcastChannel", "MessageChannel", "MessagePort"]),
];

/// Public modules, each with the exports that are globals.
#[rustfmt::skip]
const FROM_MODULES: &[(&str, &[&str])] = &[
    ("perf_hooks", &[
        "PerformanceEntry", "PerformanceMark", "PerformanceMeasure", "PerformanceObserver",
        "PerformanceObserverEntryList", "PerformanceResourceTiming",
    ]),
    ("stream/web", &[
        "ByteLengthQueuingStrategy", "CompressionStream", "CountQueuingStrategy", "DecompressionStream",
        "ReadableByteStreamController", "ReadableStream", "ReadableStreamBYOBReader", "ReadableStreamBYOBRequest",
        "ReadableStreamDefaultController", "ReadableStreamDefaultReader", "TextDecoderStream", "TextEncoderStream",
        "TransformStream", "TransformStreamDefaultController", "WritableStream", "WritableStreamDefaultController",
        "WritableStreamDefaultWriter",
    ]),
];

const ENUMERABLE: &[&str] = &["crypto", "navigator", "performance"];

pub(crate) fn install(context: &mut Context) -> JsResult<()> {
    crate::hardening::harden_main_realm(context);
    let global = context.global_object();
    let tag = PropertyDescriptor::builder().value(js_string!("global")).configurable(true);
    global.insert_property(JsSymbol::to_string_tag(), tag.writable(false).enumerable(false));
    define_method(&global, js_string!("process"), process::create(context)?);
    define_method(&global, js_string!("console"), console::create(context)?);

    #[cfg(feature = "intl")]
    coil_node_intl::install(context);
    #[cfg(feature = "wasm")]
    coil_node_wasm::install(context);

    let mut enumerable = Exports::new(context);
    enumerable.value("global", global.clone());
    timers::add_globals(&mut enumerable)?;
    enumerable.function("queueMicrotask", ["callback"], |callback: Function, context: &mut Context| {
        door::queue_microtask(callback.0, context);
    });
    let fetch = forwarder("fetch/index.js", "fetch", 1, enumerable.context);
    enumerable.value("fetch", fetch);
    if enumerable.context.options().process.expose_gc {
        enumerable.function("gc", [], Context::collect_garbage);
    }
    enumerable.assign_to(&global);

    for (file, name) in [
        ("buffer/base64.js", "atob"),
        ("buffer/base64.js", "btoa"),
        ("worker_threads/structured-clone.js", "structuredClone"),
    ] {
        define_lazy(&global, name, true, move |context| export(file, name, context), context);
    }
    for &(file, names) in FROM_FILES {
        for &name in names {
            define_lazy(
                &global,
                name,
                ENUMERABLE.contains(&name),
                move |context| export(file, name, context),
                context,
            );
        }
    }
    let (modules, globals) = (&context.options().modules, &context.options().globals);
    for (file, name, is_wanted) in [
        ("eventsource/index.js", "EventSource", modules.event_source),
        ("internal/navigator.js", "navigator", !globals.no_navigator),
        ("internal/navigator.js", "Navigator", !globals.no_navigator),
        ("webstorage/storage.js", "Storage", globals.web_storage),
        ("websocket/index.js", "CloseEvent", !modules.no_web_socket),
        ("websocket/index.js", "WebSocket", !modules.no_web_socket),
    ] {
        if is_wanted {
            let is_enumerable = ENUMERABLE.contains(&name);
            define_lazy(&global, name, is_enumerable, move |context| export(file, name, context), context);
        }
    }
    if globals.web_storage {
        let local =
            |context: &mut Context| call_export("webstorage/storage.js", "createLocalStorage", &[], context);
        let session = |context: &mut Context| {
            call_export("webstorage/storage.js", "createSessionStorage", &[], context)
        };
        define_lazy(&global, "localStorage", true, local, context);
        define_lazy(&global, "sessionStorage", true, session, context);
    }
    for &(module, names) in FROM_MODULES {
        for &name in names {
            let read = move |context: &mut Context| {
                require_internally(module, context)?.to_object(context)?.get(JsString::from(name), context)
            };
            define_lazy(&global, name, false, read, context);
        }
    }
    Ok(())
}

/// What flags and a parent process ask for before the script runs.
pub(crate) fn prepare_for_script(context: &mut Context) -> JsResult<()> {
    if let Some(limit) = context.options().process.stack_trace_limit {
        let error = context.intrinsics().constructors().error().constructor();
        error.set(js_string!("stackTraceLimit"), limit, false, context)?;
    }
    crate::inspector::start(context)?;
    let heap = &context.options().heap;
    if (heap.snapshot_signal.is_some() || heap.near_limit.is_some()) && !context.settings().is_worker() {
        call_export("v8/heap-flags.js", "startFromFlags", &[], context)?;
    }
    coil_core::options::warn_of_ignored(context)?;
    if !context.process().is_real || context.settings().is_worker() {
        return Ok(());
    }
    if context.options().permission.is_on {
        call_export("process/permission.js", "warnOfGrants", &[], context)?;
    }
    if context.options().report.on_signal {
        call_export("process/report/index.js", "startFromFlags", &[], context)?;
    }
    if context.options().errors.trace_sigint {
        process::interrupt_trace::set(true, context)?;
    }
    // The variables are for this process alone, not for its children.
    let env = context.process().env.clone();
    let take = |name| env.get(name).inspect(|_| env.remove(name));
    if let Some(descriptor) = take("NODE_CHANNEL_FD").and_then(|number| number.parse::<i32>().ok()) {
        let serialization = JsString::from(take("NODE_CHANNEL_SERIALIZATION_MODE").unwrap_or("json".into()));
        let args = [descriptor.into(), serialization.into()];
        call_export("child_process/child-channel.js", "attachParentChannel", &args, context)?;
    }
    if let Some(id) = take("NODE_UNIQUE_ID") {
        call_export("cluster/worker-start.js", "startWorker", &[JsString::from(id).into()], context)?;
    }
    Ok(())
}
