//! The library, used as a host uses it.

mod driving;
mod host_modules;
mod isolation;
mod limits;
mod permissions;
mod values;

use std::io::Write;
use std::sync::{Arc, Mutex};

use coiljs::{Error, Runtime};

fn runtime() -> Runtime {
    Runtime::new().unwrap()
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
