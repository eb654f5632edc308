//! The Rust half of the `node:` modules. `native:<name>` is the module `<name>` here.

use crate::binding::{Exports, JsResult};

pub(crate) type Define = fn(&mut Exports<'_>) -> JsResult<()>;

mod async_context;

pub(crate) mod buffer;

mod child_process;

pub(crate) mod console;

mod crypto;

mod dgram;

mod dns;

mod encoding;

mod diagnostics;

mod errors;

pub(crate) mod events;

mod flags;

mod fs;
mod http;

#[cfg(feature = "inspector")]
mod inspector;

#[cfg(feature = "intl")]
pub(crate) mod intl;

mod loader;

mod os;

mod path;

mod module;

pub(crate) mod net;

mod perf_hooks;

pub(crate) mod process;

mod repl;

mod string_decoder;

pub(crate) mod timers;

pub(crate) mod url;

mod url_pattern;

pub(crate) mod util;

pub(crate) mod v8;

pub(crate) mod vm;

mod worker_threads;

mod tls;

mod tty;

mod zlib;

pub(crate) fn find(name: &str) -> Option<Define> {
    Some(match name {
        "async_context" => async_context::define,
        "buffer" => buffer::define,
        "child_process" => child_process::define,
        "console" => console::define,
        "crypto" => crypto::define,
        "dgram" => dgram::define,
        "dns" => dns::define,
        "encoding" => encoding::define,
        "diagnostics" => diagnostics::define,
        "errors" => errors::define,
        "events" => events::define,
        "flags" => flags::define,
        "fs" => fs::define,
        "http" => http::define,

        #[cfg(feature = "inspector")]
        "inspector" => inspector::define,
        #[cfg(feature = "intl")]
        "intl" => intl::define,
        "loader" => loader::define,
        "module" => module::define,
        "net" => net::define,
        "os" => os::define,
        "path" => path::define,
        "perf_hooks" => perf_hooks::define,
        "process" => process::define,
        "repl" => repl::define,
        "string_decoder" => string_decoder::define,
        "timers" => timers::define,
        "url" => url::define,
        "url_pattern" => url_pattern::define,
        "util" => util::define,
        "v8" => v8::define,
        "vm" => vm::define,
        "worker_threads" => worker_threads::define,
        "tls" => tls::define,
        "tty" => tty::define,
        "zlib" => zlib::define,
        _ => return None,
    })
}
