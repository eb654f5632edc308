//! Naming, sending and catching signals. A signal is its number, since scripts may use any.

pub use crate::os::disposition::act_by_default;
pub use crate::os::signals::{
    Deliveries, HANG_UP, INTERRUPT, Latch, SIGNALS, TERMINATE, Watch, is_fatal, send, watch,
};

/// The number of a signal such as `SIGINT`.
pub fn number(name: &str) -> Option<i32> {
    SIGNALS.iter().find(|(known, _)| *known == name).map(|&(_, number)| number)
}

/// The names of a signal, with the usual one first.
pub fn names(number: i32) -> impl Iterator<Item = &'static str> {
    SIGNALS.iter().filter(move |(_, known)| *known == number).map(|&(name, _)| name)
}
