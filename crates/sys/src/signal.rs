//! Signal names and numbers on Linux.

macro_rules! signals {
    ($($name:ident)*) => { &[$((stringify!($name), libc::$name)),*] };
}

/// Where two names share a number, the usual one comes first.
pub const SIGNALS: &[(&str, i32)] = signals! {
    SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGIOT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE
    SIGALRM SIGTERM SIGCHLD SIGSTKFLT SIGCONT SIGSTOP SIGTSTP SIGTTIN SIGTTOU SIGURG SIGXCPU SIGXFSZ
    SIGVTALRM SIGPROF SIGWINCH SIGIO SIGPOLL SIGPWR SIGSYS
};

pub fn number(name: &str) -> Option<i32> {
    SIGNALS.iter().find(|(known, _)| *known == name).map(|&(_, number)| number)
}

pub fn names(number: i32) -> impl Iterator<Item = &'static str> {
    SIGNALS.iter().filter(move |(_, known)| *known == number).map(|&(name, _)| name)
}

/// Whether the signal ends a Node process that does not listen for it.
pub fn is_fatal(number: i32) -> bool {
    use libc::{SIGCHLD, SIGCONT, SIGPIPE, SIGURG, SIGUSR1, SIGWINCH, SIGXFSZ};
    !is_stopping(number) && ![SIGCHLD, SIGCONT, SIGPIPE, SIGURG, SIGUSR1, SIGWINCH, SIGXFSZ].contains(&number)
}

pub(super) fn is_stopping(number: i32) -> bool {
    [libc::SIGSTOP, libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU].contains(&number)
}
