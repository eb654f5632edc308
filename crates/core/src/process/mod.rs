//! A runtime's own copy of what is usually one for each process.
//!
//! A host runs many runtimes at once, so none may change the real working directory, umask or
//! environment, or reach a descriptor that it did not open. Only the command passes changes on.

mod descriptors;
mod env;
mod object;
mod signals;
mod stdio;
mod time_zone;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use coil_sys::process::replace_umask;

use crate::mutex::lock;

pub use descriptors::{Descriptor, Descriptors};
pub use env::Env;
pub use object::{emit, object, set_object};
pub use signals::ListenedSignals;
pub use stdio::{Input, Output, Stdio};
pub use time_zone::LocalZone;

const DEFAULT_UMASK: u32 = 0o022;

/// A clone shares everything, as threads of one process do.
#[derive(Clone)]
pub struct Process {
    /// Whether the runtime speaks for the real process, as it does in the command.
    pub is_real: bool,
    cwd: Arc<Mutex<PathBuf>>,
    umask: Arc<Mutex<u32>>,
    /// `process.env`.
    pub env: Env,
    /// The main thread's, which a worker does not replace.
    main_env: Env,
    /// The files that the script has open.
    pub descriptors: Descriptors,
}

impl Process {
    /// With `is_real`, changes reach the real process too.
    pub fn new(is_real: bool, cwd: PathBuf, env: Env) -> Self {
        let mut umask = DEFAULT_UMASK;
        if is_real {
            // The only way to read the mask is to set it.
            umask = replace_umask(DEFAULT_UMASK);
            replace_umask(umask);
            coil_sys::process::prepare();
        }
        let (cwd, umask) = (Arc::new(Mutex::new(cwd)), Arc::new(Mutex::new(umask)));
        Self { is_real, cwd, umask, main_env: env.clone(), env, descriptors: Descriptors::new(is_real) }
    }

    /// Lets native code see the main thread's `process.env`, if the runtime speaks for the real process.
    pub fn publish_env(&self) {
        if self.is_real {
            self.main_env.mirror();
        }
    }

    /// The working directory.
    pub fn cwd(&self) -> PathBuf {
        lock(&self.cwd).clone()
    }

    /// Changes the working directory.
    pub fn chdir(&self, folder: &Path) -> io::Result<()> {
        // The trailing dot makes the system refuse a file, and a folder that cannot be searched.
        std::fs::metadata(if folder.as_os_str().is_empty() { folder.into() } else { folder.join(".") })?;
        let folder = folder.canonicalize()?;
        if self.is_real {
            std::env::set_current_dir(&folder)?;
        }
        *lock(&self.cwd) = folder;
        Ok(())
    }

    /// Take these bits out of the mode of anything that the script creates.
    pub fn umask(&self) -> u32 {
        *lock(&self.umask)
    }

    /// Returns the old mask.
    pub fn set_umask(&self, mask: u32) -> u32 {
        let mask = mask & 0o777;
        if self.is_real {
            replace_umask(mask);
        }
        std::mem::replace(&mut lock(&self.umask), mask)
    }
}
