//! Setting a runtime up.

use coil_loop::Pool;

use super::{Error, Runtime};
use crate::flags::Flags;
use crate::instance::Instance;
use crate::permission::Permissions;
use crate::process::{Env, Process, Stdio};
use crate::settings::Settings;

/// Sets a [`Runtime`] up.
#[derive(Default)]
#[must_use]
pub struct Builder {
    args: Vec<String>,
    flags: Vec<String>,
    owns_process: bool,
}

impl Builder {
    /// The script and its arguments.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.args = args.into_iter().map(Into::into).collect();
        self
    }

    /// Flags, as the command takes them.
    pub fn flags(mut self, flags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.flags.extend(flags.into_iter().map(Into::into));
        self
    }

    /// Lets scripts change the real process.
    pub fn own_process(mut self) -> Self {
        self.owns_process = true;
        self
    }

    /// Starts the runtime.
    pub fn build(mut self) -> Result<Runtime, Error> {
        let (env, cwd) = (Env::inherited(), std::env::current_dir().unwrap_or_default());
        let flags = Flags::parse(self.flags, env.get("NODE_OPTIONS").as_deref())?;
        let mut permissions = Permissions::from_flags(&flags, &cwd);
        let has_script = !["--eval", "--print", "--test"].iter().any(|flag| flags.has(flag));
        if let Some(script) = self.args.first_mut().filter(|script| has_script && *script != "-") {
            let path = std::path::absolute(&script)?;
            permissions.allow_reading(&path);
            *script = path.to_string_lossy().into_owned();
        }
        let settings = Settings {
            args: self.args,
            flags,
            executable: std::env::current_exe().ok(),
            process: Process::new(self.owns_process, cwd, env),
            stdio: Stdio::default(),
            permissions,
            pool: Pool::default(),
            modules: None,
            thread_id: 0,
        };
        Ok(Runtime { instance: Instance::new(settings)? })
    }
}
