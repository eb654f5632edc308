//! The Rust half of the `node:` modules. `native:<name>` is the module `<name>` here.

use crate::binding::{Exports, JsResult};

pub(crate) type Define = fn(&mut Exports<'_>) -> JsResult<()>;

mod async_context;

pub(crate) mod console;

mod errors;

pub(crate) mod events;

mod flags;

mod loader;

mod module;

pub(crate) mod process;

pub(crate) mod timers;

pub(crate) fn find(name: &str) -> Option<Define> {
    Some(match name {
        "async_context" => async_context::define,
        "console" => console::define,
        "errors" => errors::define,
        "events" => events::define,
        "flags" => flags::define,
        "loader" => loader::define,
        "module" => module::define,
        "process" => process::define,
        "timers" => timers::define,
        _ => return None,
    })
}
