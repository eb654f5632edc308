//! The signals of Linux, and ways to hear of them.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::iterator::{Handle, Signals};

use super::disposition::act_by_default;

/// `SIGHUP`.
pub const HANG_UP: i32 = libc::SIGHUP;
/// `SIGINT`.
pub const INTERRUPT: i32 = libc::SIGINT;
/// `SIGTERM`.
pub const TERMINATE: i32 = libc::SIGTERM;

/// Names and numbers. Where two names share a number, the usual one comes first.
pub const SIGNALS: &[(&str, i32)] = named! {
    SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGIOT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE
    SIGALRM SIGTERM SIGCHLD SIGSTKFLT SIGCONT SIGSTOP SIGTSTP SIGTTIN SIGTTOU SIGURG SIGXCPU SIGXFSZ
    SIGVTALRM SIGPROF SIGWINCH SIGIO SIGPOLL SIGPWR SIGSYS
};

/// Whether the signal ends a Node process that does not listen for it.
pub fn is_fatal(number: i32) -> bool {
    use libc::{SIGCHLD, SIGCONT, SIGPIPE, SIGURG, SIGUSR1, SIGWINCH, SIGXFSZ};
    !is_stopping(number) && ![SIGCHLD, SIGCONT, SIGPIPE, SIGURG, SIGUSR1, SIGWINCH, SIGXFSZ].contains(&number)
}

pub(super) fn is_stopping(number: i32) -> bool {
    [libc::SIGSTOP, libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU].contains(&number)
}

/// Sends a signal to the process `pid`, or to a group if that is 0 or less. Signal 0 only tests for it.
pub fn send(pid: i32, number: i32) -> io::Result<()> {
    // Node sends real-time signals too, which the `Signal` of nix or rustix cannot safely hold. See the test.
    // SAFETY: `kill` takes plain numbers, and refuses a signal that does not exist.
    if unsafe { libc::kill(pid, number) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Holds the last of the signals that it catches, for a thread that looks now and then.
#[derive(Default)]
pub struct Latch(Arc<AtomicUsize>);

impl Latch {
    /// From now on the signal sets this latch, and does not end the process.
    pub fn catch(&self, number: i32) -> io::Result<()> {
        signal_hook::flag::register_usize(number, self.0.clone(), number as usize).map(drop)
    }

    /// Whether a signal has come.
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::SeqCst) != 0
    }

    /// The signal that has come, which is then forgotten.
    pub fn take(&self) -> Option<i32> {
        Some(self.0.swap(0, Ordering::SeqCst) as i32).filter(|&number| number != 0)
    }
}

/// Dropping it ends the wait that [`watch`] gave with it.
pub struct Watch(Handle);

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Gives a function that sleeps until the signal comes, and returns false if the [`Watch`] ends first.
pub fn watch(number: i32) -> io::Result<(Watch, impl FnOnce() -> bool + Send)> {
    let mut signals = Signals::new([number])?;
    Ok((Watch(signals.handle()), move || signals.forever().next().is_some()))
}

/// The arrivals of one signal, for an event loop. Its descriptor is readable while any wait.
pub struct Deliveries {
    receiver: UnixStream,
    is_wanted: Arc<AtomicBool>,
}

impl Deliveries {
    /// Catches the signal from now on.
    pub fn catch(number: i32) -> io::Result<Self> {
        // SAFETY: it does nothing.
        unsafe { Self::catch_and(number, || ()) }
    }

    /// As [`catch`](Self::catch), and calls `notify` from the handler, after each arrival is recorded.
    ///
    /// # Safety
    ///
    /// `notify` is async-signal-safe.
    pub unsafe fn catch_and(number: i32, notify: impl Fn() + Send + Sync + 'static) -> io::Result<Self> {
        let (receiver, sender) = UnixStream::pair()?;
        receiver.set_nonblocking(true)?;
        sender.set_nonblocking(true)?;
        let deliveries = Self { receiver, is_wanted: Arc::new(AtomicBool::new(true)) };
        let is_wanted = deliveries.is_wanted.clone();
        let action = move || {
            if is_wanted.load(Ordering::SeqCst) {
                _ = (&sender).write(&[0]);
                notify();
            } else {
                act_by_default(number);
            }
        };
        // The checked form refuses `SIGSEGV` and its like, which Node lets a script listen for, as
        // `conformance/process-fault-signal-listeners.cjs` shows.
        // SAFETY: the action reads an atomic and makes system calls, and neither locks nor allocates. A real
        // fault does not repeat for ever, since the registry also calls the earlier handler, `on_fatal`.
        unsafe { signal_hook_registry::register_signal_unchecked(number, action) }?;
        super::disposition::note_listener(number);
        Ok(deliveries)
    }

    /// A handler cannot be taken off again, so it acts as the default one while the signal is not wanted.
    pub fn set_wanted(&self, is_wanted: bool) {
        self.is_wanted.store(is_wanted, Ordering::SeqCst);
    }

    /// Takes one arrival. False if none waits.
    pub fn take_one(&self) -> bool {
        (&self.receiver).read(&mut [0]).is_ok_and(|count| count == 1)
    }
}

impl AsFd for Deliveries {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.receiver.as_fd()
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    #[test]
    fn a_real_time_signal_is_sent_though_the_libraries_cannot_name_it() {
        let number = libc::SIGRTMIN() + 1;
        assert!(nix::sys::signal::Signal::try_from(number).is_err());
        assert!(rustix::process::Signal::from_named_raw(number).is_none());

        let mut child = Command::new("sleep").arg("10").spawn().unwrap();
        super::send(child.id().cast_signed(), number).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
    }
}
