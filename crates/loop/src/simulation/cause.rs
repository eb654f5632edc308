//! What a simulation is told about the program's operations, and what it tells of its choices.

use std::fmt;
use std::time::Duration;

/// The reason for a job or a watcher. Its text goes with each [`Deviation`] that concerns it.
pub trait Cause: fmt::Display {
    /// The same number for operations of one kind that one place in the program starts, in every run.
    fn lane(&self) -> u64;

    /// The file or address that it touches. It is only compared, since such names differ between runs.
    fn subject(&self) -> Option<&str>;

    /// Whether it writes, makes or removes its subject.
    fn changes_subject(&self) -> bool;
}

/// A failure that a seed may inject.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Fault {
    /// A connection is refused.
    Refused,
    /// A connection is reset.
    Reset,
    /// Nothing arrives on a connection for [`STALL`](Self::STALL).
    Stalled,
    /// A write to a file fails for lack of space.
    NoSpace,
}

impl Fault {
    /// How long a stalled connection is silent.
    pub const STALL: Duration = Duration::from_secs(60);
}

/// How a choice departs from the calm schedule.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Deviation {
    /// An operation takes this much longer, as it often does on an idle machine.
    Jitter(Duration),
    /// An operation takes this much longer, as it may on a busy machine.
    Late(Duration),
    /// An operation waits until nothing else is in flight.
    HeldUntilSettled,
    /// An operation waits until the next timer has run.
    HeldPastTimer,
    /// An operation waits for another on the same subject.
    HeldForRival,
    /// A little time passes between two callbacks.
    Pause(Duration),
    /// Much time passes between two callbacks.
    Stall(Duration),
    /// A read takes no more than this many bytes.
    ShortRead(usize),
    /// An operation fails.
    Fault(Fault),
}
