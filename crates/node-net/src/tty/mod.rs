//! `native:tty`: the size and the mode of terminals.

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd, RawFd};

use coil_core::native::{Context, ContextExt, Exports, JsResult};
use coil_sys::terminal::{self, Mode};

use crate::device::with_descriptor;
use crate::status;

/// A terminal that is in raw mode. Dropping this gives it back the mode that it had.
struct RawTerminal {
    /// The number that the script used.
    number: RawFd,
    terminal: OwnedFd,
    original: Mode,
}

impl Drop for RawTerminal {
    fn drop(&mut self) {
        _ = self.original.apply_after_output(self.terminal.as_fd());
        terminal::forget(self.terminal.as_fd());
    }
}

impl RawTerminal {
    fn enter(number: RawFd, fd: BorrowedFd<'_>, owns_process: bool) -> io::Result<Self> {
        let (terminal, original) = (fd.try_clone_to_owned()?, Mode::of(fd)?);
        if owns_process {
            terminal::remember(terminal.as_fd(), original.clone());
        }
        let entered = Self { number, terminal, original };
        entered.original.with_raw_input().apply_after_output(fd)?;
        Ok(entered)
    }
}

#[derive(Default)]
struct RawTerminals(RefCell<Vec<RawTerminal>>);

impl Drop for RawTerminals {
    /// Last first, since two descriptors may be one terminal.
    fn drop(&mut self) {
        while self.0.get_mut().pop().is_some() {}
    }
}

fn set_raw_mode(number: RawFd, is_raw: bool, context: &mut Context) -> i32 {
    let terminals = context.state::<RawTerminals>();
    let mut terminals = terminals.0.borrow_mut();
    if !is_raw {
        terminals.retain(|terminal| terminal.number != number);
    } else if terminals.iter().all(|terminal| terminal.number != number) {
        return status(
            with_descriptor(number, context, |fd| RawTerminal::enter(number, fd, context.process().is_real))
                .map(|it| terminals.push(it)),
        );
    }
    0
}

fn is_terminal(number: RawFd, context: &mut Context) -> bool {
    with_descriptor(number, context, |fd| Ok(fd.is_terminal())).unwrap_or_default()
}

/// Columns and rows.
fn window_size(number: RawFd, context: &mut Context) -> Option<(u16, u16)> {
    with_descriptor(number, context, terminal::window_size).ok()
}

/// The exports of `native:tty`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("isTerminal", ["fd"], is_terminal);
    exports.function("windowSize", ["fd"], window_size);
    exports.function("setRawMode", ["fd", "mode"], set_raw_mode);
    Ok(())
}
