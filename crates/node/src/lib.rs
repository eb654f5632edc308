//! The Rust half of the `node:` modules. The small ones are here, and each large one is a crate.
//!
//! This crate is a part of `coiljs`, and has no stable API of its own.

mod async_context;
mod buffer;
mod child_process;
mod console;
mod diagnostics;
mod encoding;
mod errors;
mod events;
mod gc_entries;
mod globals;
mod hardening;
mod inspector;
mod library;
mod module;
mod options;
mod os;
mod path;
mod perf_hooks;
mod process;
mod program;
mod promise_hooks;
mod repl;
mod string_decoder;
mod timers;
mod url;
mod url_pattern;
mod util;
mod v8;
mod vm;
mod worker_threads;

use coil_core::native::Define;

pub use program::{new_instance, run_program};
pub use util::dotenv;

/// The module that JavaScript imports as `native:<name>`.
fn find_native(name: &str) -> Option<Define> {
    Some(match name {
        #[cfg(feature = "addons")]
        "addons" => coil_node_addons::define,
        #[cfg(not(feature = "addons"))]
        "addons" => |_| Ok(()),
        "async_context" => async_context::define,
        "buffer" => buffer::define,
        "child_process" => child_process::define,
        "console" => console::define,
        "coverage" => coil_node_coverage::define,
        "crypto" => coil_node_crypto::define,
        "dgram" => coil_node_net::dgram::define,
        "diagnostics" => diagnostics::define,
        "dns" => coil_node_dns::define,
        "encoding" => encoding::define,
        "errors" => errors::define,
        "events" => events::define,
        "fs" => coil_node_fs::define,
        "gc_entries" => gc_entries::define,
        "heap" => coil_node_heap::define,
        "http" => coil_node_http::define,
        #[cfg(feature = "http2")]
        "http2" => coil_node_http2::define,
        #[cfg(not(feature = "http2"))]
        "http2" => |_| Ok(()),
        "inspector" => inspector::define,
        #[cfg(feature = "intl")]
        "intl" => coil_node_intl::define,
        "loader" => library::define,
        "module" => module::define,
        "net" => coil_node_net::define,
        "openssl" => coil_node_crypto::define_openssl,
        "options" => options::define,
        "os" => os::define,
        "path" => path::define,
        "perf_hooks" => perf_hooks::define,
        "process" => process::define,
        "promise_hooks" => promise_hooks::define,
        "protocol" => inspector::define_protocol,
        "repl" => repl::define,
        #[cfg(feature = "sqlite")]
        "sqlite" => coil_node_sqlite::define,
        #[cfg(not(feature = "sqlite"))]
        "sqlite" => |_| Ok(()),
        "string_decoder" => string_decoder::define,
        "timers" => timers::define,
        #[cfg(feature = "tls")]
        "tls" => coil_node_tls::define,
        #[cfg(not(feature = "tls"))]
        "tls" => |_| Ok(()),
        "tty" => coil_node_net::tty::define,
        "url" => url::define,
        "url_pattern" => url_pattern::define,
        "util" => util::define,
        "v8" => v8::define,
        "vm" => vm::define,
        #[cfg(feature = "wasm")]
        "wasm" => coil_node_wasm::define,
        #[cfg(not(feature = "wasm"))]
        "wasm" => |_| Ok(()),
        "worker_threads" => worker_threads::define,
        "zlib" => coil_node_zlib::define,
        _ => return None,
    })
}
