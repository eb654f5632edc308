//! What a signal does to the process when no script listens for it.

use std::ffi::c_void;
use std::ptr::null;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use libc::{SIG_DFL, SIG_IGN, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGSEGV, SIGUSR1, SIGXFSZ};
use nix::sys::signal::{SigSet, SigmaskHow, Signal, raise};

use super::{signals, terminal};

/// The real-time signals come after it.
const LAST_STANDARD: i32 = 31;
const FAULTS: [i32; 4] = [SIGBUS, SIGFPE, SIGILL, SIGSEGV];
/// A write then fails with `EPIPE` or `EFBIG`. Node keeps SIGUSR1 for its debugger.
const IGNORED: [i32; 3] = [SIGPIPE, SIGXFSZ, SIGUSR1];

/// What each of [`FAULTS`] did before. The standard library's handler reports a stack overflow.
static FAULT_ACTIONS: OnceLock<[libc::sigaction; 4]> = OnceLock::new();
static HAS_LISTENER: [AtomicBool; 4] = [const { AtomicBool::new(false) }; 4];

/// Forgets what the parent ignored or blocked, and has fatal signals restore the terminal first.
/// A handler that the program has installed itself stays.
pub(crate) fn take_over() {
    FAULT_ACTIONS.get_or_init(|| FAULTS.map(|number| exchange(number, None)));
    for number in 1..=LAST_STANDARD {
        if FAULTS.contains(&number) || [SIG_DFL, SIG_IGN].contains(&exchange(number, None).sa_sigaction) {
            let handler = if IGNORED.contains(&number) {
                SIG_IGN
            } else if signals::is_fatal(number) {
                fatal_handler()
            } else {
                SIG_DFL
            };
            exchange(number, Some(&action(handler)));
        }
    }
    _ = SigSet::empty().thread_set_mask();
}

/// For a child between `fork` and `exec`, which would pass on what is ignored or blocked.
pub(super) fn reset_all() {
    for number in 1..=libc::SIGRTMAX() {
        exchange(number, Some(&action(SIG_DFL)));
    }
    _ = SigSet::empty().thread_set_mask();
}

/// Does what a signal that has a name would do without a handler. It is async-signal-safe.
pub fn act_by_default(number: i32) {
    let Ok(signal) = Signal::try_from(number) else { return };
    if signals::is_fatal(number) || [SIGPIPE, SIGXFSZ].contains(&number) {
        terminal::restore_modes();
    } else if !signals::is_stopping(number) {
        return;
    }
    let caught = exchange(number, Some(&action(SIG_DFL)));
    _ = SigSet::from(signal).thread_unblock();
    _ = raise(signal);
    // A stopped process goes on later, and the first process of a container cannot be ended like this.
    exchange(number, Some(&caught));
}

/// Runs `work` with one signal blocked on this thread.
pub(super) fn while_blocked(signal: Signal, work: impl FnOnce()) {
    let earlier = SigSet::from(signal).thread_swap_mask(SigmaskHow::SIG_BLOCK);
    work();
    _ = earlier.and_then(|earlier| earlier.thread_set_mask());
}

/// Records that a listener's handler now decides what the signal does.
pub(super) fn note_listener(number: i32) {
    if let Some(index) = FAULTS.iter().position(|&fault| fault == number) {
        HAS_LISTENER[index].store(true, SeqCst);
    }
}

/// A later handler of such a signal is wasmtime's, which passes on what is not a trap.
fn is_unheard_fault(number: i32) -> bool {
    FAULTS
        .iter()
        .zip(&HAS_LISTENER)
        .any(|(&fault, has_listener)| fault == number && !has_listener.load(SeqCst))
}

fn fatal_handler() -> libc::sighandler_t {
    on_fatal as *const () as libc::sighandler_t
}

extern "C" fn on_fatal(number: i32, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: a handler with `SA_SIGINFO` gets a valid record, or null from one that passes the signal on.
    let is_from_kernel = unsafe { info.as_ref() }.is_some_and(|info| info.si_code > 0);
    let fault = FAULTS.iter().position(|&fault| fault == number).filter(|_| is_from_kernel);
    if let Some((index, actions)) = fault.zip(FAULT_ACTIONS.get()) {
        terminal::restore_modes();
        // The instruction runs again, and meets the earlier action. If that aborts, the small stack
        // that it runs on has no room for a second handler.
        exchange(SIGABRT, Some(&action(SIG_DFL)));
        exchange(number, Some(&actions[index]));
    } else if is_unheard_fault(number) || exchange(number, None).sa_sigaction == fatal_handler() {
        // Otherwise a listener's handler has only passed the signal on, and the decision is its own.
        act_by_default(number);
    }
}

fn action(handler: libc::sighandler_t) -> libc::sigaction {
    // SAFETY: zeros are a valid `sigaction`, with an empty mask.
    let mut action: libc::sigaction = unsafe { std::mem::zeroed() };
    action.sa_sigaction = handler;
    action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART | libc::SA_ONSTACK;
    action
}

/// Returns the action that the signal had. One that cannot be caught keeps its default.
fn exchange(number: i32, new: Option<&libc::sigaction>) -> libc::sigaction {
    let mut old = action(SIG_DFL);
    // The `sigaction` of nix cannot read an action without replacing it, nor take a real-time signal,
    // which a parent may have ignored. `crates/cli/tests/process.rs` starts the command in that state.
    // SAFETY: the pointers are valid or null, and a handler is `on_fatal` or one that was installed before.
    unsafe { libc::sigaction(number, new.map_or(null(), std::ptr::from_ref), &raw mut old) };
    old
}
