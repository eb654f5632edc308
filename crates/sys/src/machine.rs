//! The machine: its names, processors, memory and load.

pub use crate::os::machine::{available_memory, load_average, processors, total_memory, uname, uptime};

/// One logical processor.
pub struct Processor {
    /// The maker's name for it.
    pub model: String,
    /// Its present speed, or 0 if that is unknown.
    pub megahertz: u32,
    /// Milliseconds spent in user code, niced user code, the kernel, idle, and interrupts.
    pub times: Vec<u64>,
}
