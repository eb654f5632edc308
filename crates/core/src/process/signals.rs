//! Which signals are spoken for, as the diagnostics' thread needs to know.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use coil_sys::signals::Latch;

/// Sets of signals, as bits by signal number.
#[derive(Default)]
pub struct ListenedSignals {
    by_script: AtomicU64,
    /// Those that have gained a listener since the watchdog last looked.
    gained: AtomicU64,
    intercepted: AtomicU64,
    /// The last intercepted signal, unless a listener that has gone since may have heard it.
    received: Latch,
}

/// A script may send any number as a signal.
fn bit(number: i32) -> u64 {
    1_u64.unbounded_shl(number.cast_unsigned())
}

impl ListenedSignals {
    /// Notes whether the script has a listener for the signal.
    pub fn set_listening(&self, number: i32, is_listening: bool) {
        if is_listening {
            self.gained.fetch_or(bit(number), Ordering::SeqCst);
            self.by_script.fetch_or(bit(number), Ordering::SeqCst);
        } else {
            self.by_script.fetch_and(!bit(number), Ordering::SeqCst);
            if self.is_intercepted(number) {
                self.received.take();
            }
        }
    }

    /// Whether the script has a listener for the signal.
    pub fn contains(&self, number: i32) -> bool {
        self.by_script.load(Ordering::SeqCst) & bit(number) != 0
    }

    /// Whether the signal has a listener, or has had one that came and went since this was last asked.
    pub(crate) fn has_had_listener(&self, number: i32) -> bool {
        let has_gained = self.gained.fetch_and(!bit(number), Ordering::SeqCst) & bit(number) != 0;
        has_gained || self.contains(number)
    }

    /// The caller takes over the signal's default action.
    pub(crate) fn intercept(&self, number: i32) -> io::Result<()> {
        self.intercepted.fetch_or(bit(number), Ordering::SeqCst);
        self.received.catch(number)
    }

    /// An intercepted signal that has come with no listener, and so is to end the process.
    pub(crate) fn take_unheard(&self) -> Option<i32> {
        self.received.take().filter(|&number| !self.contains(number))
    }

    /// Whether something has taken over the signal's default action.
    pub fn is_intercepted(&self, number: i32) -> bool {
        self.intercepted.load(Ordering::SeqCst) & bit(number) != 0
    }
}
