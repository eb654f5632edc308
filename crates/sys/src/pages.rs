//! Memory in whole pages, for an allocator.

pub use crate::os::pages::{discard, map_aligned, unmap};
