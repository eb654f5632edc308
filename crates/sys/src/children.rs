//! Child processes.

pub use crate::os::spawn::{Spawned, group_processor_time, has_ended, kill_group, spawn};
