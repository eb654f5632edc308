//! Giving terminals their modes back, however the process ends.

use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::sync::{PoisonError, RwLock};

use rustix::stdio::{stderr, stdin, stdout};
use rustix::termios::{self, OptionalActions, Termios};

use super::disposition;

/// Oldest first. Signal handlers on several threads may read it at once.
static MODES: RwLock<Vec<SavedMode>> = RwLock::new(Vec::new());

struct SavedMode {
    number: RawFd,
    /// Tells whether the number still stands for the same terminal.
    device: u64,
    mode: Termios,
    is_changed_by_script: bool,
}

/// Saves the modes of the standard streams, which a line editor or a child may change too, and has
/// `exit` restore all that are saved.
pub(crate) fn restore_at_exit() {
    extern "C" fn at_exit() {
        restore_modes();
    }
    for stream in [stdin(), stdout(), stderr()] {
        if let Ok(mode) = termios::tcgetattr(stream) {
            save(stream, mode, false);
        }
    }
    // SAFETY: the function lives as long as the program, and does not unwind.
    unsafe { libc::atexit(at_exit) };
}

/// Has `mode` restored at the end, unless [`forget`] is called first.
pub fn remember(terminal: BorrowedFd<'_>, mode: Termios) {
    save(terminal, mode, true);
}

pub fn forget(terminal: BorrowedFd<'_>) {
    let mut modes = MODES.write().unwrap_or_else(PoisonError::into_inner);
    modes.retain(|saved| saved.number != terminal.as_raw_fd());
}

fn save(terminal: BorrowedFd<'_>, mode: Termios, is_changed_by_script: bool) {
    if let Some(device) = device_of(terminal) {
        let saved = SavedMode { number: terminal.as_raw_fd(), device, mode, is_changed_by_script };
        MODES.write().unwrap_or_else(PoisonError::into_inner).push(saved);
    }
}

fn device_of(terminal: BorrowedFd<'_>) -> Option<u64> {
    rustix::fs::fstat(terminal).ok().map(|stat| stat.st_rdev)
}

/// It is async-signal-safe: it neither allocates nor waits for the lock.
pub fn restore_modes() {
    let Ok(modes) = MODES.try_read() else { return };
    // Last first, since two descriptors may be one terminal.
    for saved in modes.iter().rev() {
        // SAFETY: a number that was closed or reused fails the comparison of devices, and is left alone.
        let terminal = unsafe { BorrowedFd::borrow_raw(saved.number) };
        if device_of(terminal) == Some(saved.device) && (saved.is_changed_by_script || !is_lent(terminal)) {
            // The signal would stop a process that is in the background.
            disposition::while_blocked(libc::SIGTTOU, || {
                _ = termios::tcsetattr(terminal, OptionalActions::Now, &saved.mode);
            });
        }
    }
}

/// Whether another job is in the foreground, and so has chosen the present mode.
fn is_lent(terminal: BorrowedFd<'_>) -> bool {
    // SAFETY: both calls only return a number, which is 0 for a group in another namespace.
    let (foreground, own) = unsafe { (libc::tcgetpgrp(terminal.as_raw_fd()), libc::getpgrp()) };
    foreground > 0 && foreground != own
}
