//! Error numbers, and the names and descriptions that Node gives them.

use std::io;

pub use crate::os::errno::{ERROR_NUMBERS, ERRORS};

/// The number of a system error.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Errno(pub(crate) i32);

impl Errno {
    /// The number in `error`, if it came from the system.
    #[inline]
    pub fn from_io_error(error: &io::Error) -> Option<Self> {
        error.raw_os_error().map(Self)
    }

    /// The number as Node reports it, which is negative.
    #[inline]
    pub const fn negative(self) -> i32 {
        -self.0
    }
}

impl From<Errno> for io::Error {
    #[inline]
    fn from(errno: Errno) -> Self {
        Self::from_raw_os_error(errno.0)
    }
}

/// The name and description of an error number of either sign.
pub fn describe(errno: i32) -> (&'static str, &'static str) {
    let known = ERRORS.iter().find(|(number, ..)| number.unsigned_abs() == errno.unsigned_abs());
    known.map_or(("UNKNOWN", "unknown error"), |&(_, name, description)| (name, description))
}
