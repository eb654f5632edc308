//! What is particular to the operating system.

pub(crate) mod errno;
pub(crate) mod error;
pub(crate) mod network;
pub(crate) mod signal;
pub(crate) mod usage;
