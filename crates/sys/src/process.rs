//! This process: its set-up, what it has loaded, and what it uses.

pub use crate::os::cgroup::{available_memory, constrained_memory};
pub use crate::os::program::{DLOPEN_FLAGS, glibc_version, replace_umask, set_title, shared_objects};
pub use crate::os::startup::prepare;
pub use crate::os::usage::{
    StallClock, is_running, priority, private_memory, resident_memory, resource_usage, set_priority,
};
