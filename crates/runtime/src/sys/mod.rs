//! What is particular to the operating system.

pub(crate) mod changes;
pub(crate) mod constants;
pub(crate) mod errno;
pub(crate) mod error;
pub(crate) mod interfaces;
pub(crate) mod machine;
pub(crate) mod network;
pub(crate) mod open_files;
pub(crate) mod program;
pub(crate) mod signal;
pub(crate) mod spawn;
pub(crate) mod usage;
