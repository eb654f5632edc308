//! The modes of terminals, which they get back however the process ends.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::sync::{PoisonError, RwLock};

use nix::sys::signal::Signal;
use nix::unistd::{getpgrp, tcgetpgrp};
use rustix::stdio::{stderr, stdin, stdout};
use rustix::termios::{self, OptionalActions, OutputModes, Termios};

use super::disposition;

/// Oldest first. Signal handlers on several threads may read it at once.
static MODES: RwLock<Vec<SavedMode>> = RwLock::new(Vec::new());

/// All the settings of a terminal.
#[derive(Clone)]
pub struct Mode(Termios);

impl Mode {
    /// The present mode of `terminal`.
    pub fn of(terminal: BorrowedFd<'_>) -> io::Result<Self> {
        Ok(Self(termios::tcgetattr(terminal)?))
    }

    /// This mode with raw input. A line feed in the output still starts a new line.
    pub fn with_raw_input(&self) -> Self {
        let mut raw = self.0.clone();
        raw.make_raw();
        raw.output_modes = self.0.output_modes | OutputModes::ONLCR;
        Self(raw)
    }

    /// Gives `terminal` this mode at once.
    pub fn apply(&self, terminal: BorrowedFd<'_>) -> io::Result<()> {
        Ok(termios::tcsetattr(terminal, OptionalActions::Now, &self.0)?)
    }

    /// Gives `terminal` this mode once what was written to it has gone out.
    pub fn apply_after_output(&self, terminal: BorrowedFd<'_>) -> io::Result<()> {
        Ok(termios::tcsetattr(terminal, OptionalActions::Drain, &self.0)?)
    }
}

/// Columns and rows.
pub fn window_size(terminal: BorrowedFd<'_>) -> io::Result<(u16, u16)> {
    let size = termios::tcgetwinsize(terminal)?;
    Ok((size.ws_col, size.ws_row))
}

struct SavedMode {
    number: RawFd,
    /// Tells whether the number still stands for the same terminal.
    device: u64,
    mode: Mode,
    is_changed_by_script: bool,
}

/// Saves the modes of the standard streams, which a line editor or a child may change too, and has
/// `exit` restore all that are saved.
pub(crate) fn restore_at_exit() {
    extern "C" fn at_exit() {
        restore_modes();
    }
    for stream in [stdin(), stdout(), stderr()] {
        if let Ok(mode) = Mode::of(stream) {
            save(stream, mode, false);
        }
    }
    // Neither nix nor rustix has `atexit`.
    // SAFETY: the function lives as long as the program, and does not unwind.
    unsafe { libc::atexit(at_exit) };
}

/// Has `mode` restored at the end, unless [`forget`] is called first.
pub fn remember(terminal: BorrowedFd<'_>, mode: Mode) {
    save(terminal, mode, true);
}

/// Undoes [`remember`].
pub fn forget(terminal: BorrowedFd<'_>) {
    let mut modes = MODES.write().unwrap_or_else(PoisonError::into_inner);
    modes.retain(|saved| saved.number != terminal.as_raw_fd());
}

fn save(terminal: BorrowedFd<'_>, mode: Mode, is_changed_by_script: bool) {
    if let Some(device) = device_of(terminal) {
        let saved = SavedMode { number: terminal.as_raw_fd(), device, mode, is_changed_by_script };
        MODES.write().unwrap_or_else(PoisonError::into_inner).push(saved);
    }
}

fn device_of(terminal: BorrowedFd<'_>) -> Option<u64> {
    rustix::fs::fstat(terminal).ok().map(|stat| stat.st_rdev)
}

/// Restores all saved modes. It is async-signal-safe: it neither allocates nor waits for the lock.
pub fn restore_modes() {
    let Ok(modes) = MODES.try_read() else { return };
    // Last first, since two descriptors may be one terminal.
    for saved in modes.iter().rev() {
        // SAFETY: a number that was closed or reused fails the comparison of devices, and is left alone.
        let terminal = unsafe { BorrowedFd::borrow_raw(saved.number) };
        if device_of(terminal) == Some(saved.device) && (saved.is_changed_by_script || !is_lent(terminal)) {
            // The signal would stop a process that is in the background.
            disposition::while_blocked(Signal::SIGTTOU, || {
                _ = saved.mode.apply(terminal);
            });
        }
    }
}

/// Whether another job is in the foreground, and so has chosen the present mode.
fn is_lent(terminal: BorrowedFd<'_>) -> bool {
    // A group in another namespace has the number 0.
    tcgetpgrp(terminal).is_ok_and(|foreground| foreground.as_raw() > 0 && foreground != getpgrp())
}
