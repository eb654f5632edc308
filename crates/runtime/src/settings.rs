//! What a runtime starts with.

use std::path::PathBuf;

use coil_loop::Pool;

use crate::flags::Flags;
use crate::memory::Budget;
use crate::permission::Permissions;
use crate::process::{Process, Stdio};

/// A worker starts from a clone of its parent's settings, and so shares its pool, working
/// directory, descriptors and environment unless it replaces them.
#[derive(Clone)]
pub(crate) struct Settings {
    /// `process.argv` after the executable.
    pub(crate) args: Vec<String>,
    pub(crate) flags: Flags,
    /// `process.execPath`, which `fork` runs. An embedded runtime has one only if its host names it.
    pub(crate) executable: Option<PathBuf>,
    pub(crate) process: Process,
    pub(crate) stdio: Stdio,
    pub(crate) permissions: Permissions,
    pub(crate) pool: Pool,
    /// Whether the pool's size is out of the script's hands, which can set `UV_THREADPOOL_SIZE`.
    pub(crate) is_pool_sized: bool,
    /// What this runtime, its parent and its workers may use together.
    pub(crate) memory: Option<Budget>,
    /// What this runtime's heap alone may take, in bytes.
    pub(crate) memory_limit: Option<usize>,
    /// The `node:` modules that scripts can load, or `None` for all.
    pub(crate) modules: Option<Vec<String>>,
    /// 0 unless the runtime is a worker.
    pub(crate) thread_id: u32,
}

impl Settings {
    pub(crate) fn is_worker(&self) -> bool {
        self.thread_id != 0
    }
}
