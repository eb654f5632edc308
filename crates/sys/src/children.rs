//! Child processes.

pub use crate::os::spawn::{Spawned, has_ended, kill_group, spawn};
