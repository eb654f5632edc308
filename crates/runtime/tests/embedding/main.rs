//! The library, used as a host uses it.

mod callbacks;
mod calls;
mod classes;
mod driving;
mod files;
mod host_errors;
mod host_modules;
mod hosts;
mod isolation;
mod limits;
mod own_loop;
mod permissions;
mod posts;
mod streams;
mod time_limits;
mod values;
#[cfg(feature = "wasm")]
mod wasm;

use std::io::Write;
use std::sync::{Arc, Mutex};

use coiljs::{Builder, Error, Module, Runtime};

fn runtime() -> Runtime {
    Runtime::new().unwrap()
}

fn with_globals(host: Module) -> Runtime {
    Runtime::builder().globals(host).build().unwrap()
}

/// A builder with `script` as the ES module `app`, in which `sleep` is defined.
fn app(script: &str) -> Builder {
    Runtime::builder()
        .source("app", format!("import {{ setTimeout as sleep }} from 'node:timers/promises';\n{script}"))
}

fn code_of<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().exception().and_then(|exception| exception.code.clone()).unwrap_or_default()
}

#[derive(Clone, Default)]
struct Captured(Arc<Mutex<Vec<u8>>>);

impl Captured {
    fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
