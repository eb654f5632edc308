//! What a runtime starts with.

use std::path::{Path, PathBuf};

use coil_loop::Pool;

use crate::diagnostics::{Gaps, Kinship};
use crate::files::MemoryFiles;
use crate::memory::Budget;
use crate::options::Options;
use crate::permission::{Access, Permissions};
use crate::process::{Process, Stdio};

/// A worker starts from a clone of its parent's settings, and so shares its pool, working
/// directory, descriptors and environment unless it replaces them.
#[derive(Clone)]
pub struct Settings {
    /// `process.argv` after the executable.
    pub args: Vec<String>,
    /// What the flags ask for.
    pub options: Options,
    /// `process.execPath`, which `fork` runs. An embedded runtime has one only if its host names it.
    pub executable: Option<PathBuf>,
    /// The working directory, environment and descriptors.
    pub process: Process,
    /// The standard streams.
    pub stdio: Stdio,
    /// What the script may do.
    pub permissions: Permissions,
    /// Whether the host allows addons, and no `--no-addons` forbids them.
    pub allows_addons: bool,
    /// The threads for blocking work.
    pub pool: Pool,
    /// Whether the pool's size is out of the script's hands, which can set `UV_THREADPOOL_SIZE`.
    pub is_pool_sized: bool,
    /// What this runtime, its parent and its workers may use together.
    pub memory: Option<Budget>,
    /// What this runtime's heap alone may take, in bytes.
    pub memory_limit: Option<usize>,
    /// The `node:` modules that scripts can load, or `None` for all.
    pub modules: Option<Vec<String>>,
    /// The modules that the host keeps in memory.
    pub files: MemoryFiles,
    /// The diagnostics that a worker shares with its main thread.
    pub kinship: Kinship,
    /// What this runtime, its parent and its workers asked for and did not get.
    pub gaps: Gaps,
    /// 0 unless the runtime is a worker.
    pub thread_id: u32,
}

impl Settings {
    /// Whether the host, the flags and the permissions all allow addons.
    pub fn may_load_addons(&self) -> bool {
        self.allows_addons && self.permissions.allows(Access::Addon, Path::new("/"))
    }

    /// Whether the runtime is a worker thread's.
    pub fn is_worker(&self) -> bool {
        self.thread_id != 0
    }
}
