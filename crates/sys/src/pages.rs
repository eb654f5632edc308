//! Memory in whole pages, for an allocator.

pub use crate::os::pages::{commit, discard, map_aligned, reserve, unmap};
