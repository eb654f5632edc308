//! The C library's threads and locks, for foreign code that keeps them in memory of its own.

pub use crate::os::threads::*;
