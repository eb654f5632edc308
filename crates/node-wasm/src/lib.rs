//! The Rust half of WebAssembly and node:wasi. `docs/webassembly.md` explains the design.
//!
//! This crate is a part of `coiljs`, and has no stable API of its own.

mod api;
mod compile;
mod engine;
mod link;
mod region;
mod store;
mod wasi;

use coil_core::native::{Context, ContextExt, Exports, JsResult, define_lazy};

/// Gives the current realm a `WebAssembly`, which is made when it is first read.
pub fn install(context: &mut Context) {
    if !context.options().process.jitless {
        let namespace = |context: &mut Context| Ok(api::namespace(context).into());
        define_lazy(&context.global_object(), "WebAssembly", false, namespace, context);
    }
}

/// Defines `native:wasm`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    if !exports.context.options().process.jitless {
        let namespace = api::namespace(exports.context);
        exports.value("WebAssembly", namespace);
    }
    exports.function("readCharCodes", ["array", "start", "end"], store::read_char_codes);
    exports.function("writeCharCodes", ["text", "array", "start"], store::write_char_codes);
    wasi::define(exports);
    Ok(())
}
