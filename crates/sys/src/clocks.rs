//! The system's clocks.

pub use crate::os::clocks::{CalendarFields, local_fields, now, resolution, utc_fields};

/// One of them.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Clock {
    /// The time since 1970.
    Wall,
    /// A time that never goes back.
    Monotonic,
    /// The processor time of this process.
    Process,
    /// The processor time of this thread.
    Thread,
}
