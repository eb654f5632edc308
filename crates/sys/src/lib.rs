//! What is particular to the operating system.

pub mod cgroup;
pub mod changes;
pub mod constants;
pub mod disposition;
pub mod errno;
pub mod interfaces;
pub mod machine;
pub mod network;
pub mod open_files;
pub mod program;
pub mod signal;
pub mod spawn;
pub mod startup;
pub mod terminal;
pub mod usage;
