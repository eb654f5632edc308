//! The files that diagnostic flags name. Each thread and process has its own, apart from the report.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use coil_diagnostics::{Sink, Trace};

use super::family::Family;
use crate::SetupError;
use crate::options::DiagnosticOptions;
use crate::settings::Settings;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Form {
    CpuProfile,
    Summary,
    FlameGraph,
    Report,
}

pub(super) struct Output {
    pub(super) form: Form,
    pub(super) path: PathBuf,
    /// Under `--permission`, the file as it was opened before the script could put a link at `path`.
    /// Otherwise it is opened anew, since a script may clean out and remake its folder.
    held: Option<File>,
}

impl Output {
    pub(super) fn replace_with(&self, text: &str) -> io::Result<()> {
        let Some(mut file) = self.held.as_ref() else { return fs::write(&self.path, text) };
        if file.metadata()?.is_file() {
            file.set_len(0)?;
            file.rewind()?;
        }
        file.write_all(text.as_bytes())
    }
}

/// Names and opens the files of one runtime.
pub(super) struct Files<'a> {
    pub(super) options: &'a DiagnosticOptions,
    pub(super) settings: &'a Settings,
    pub(super) family: Option<&'a Family>,
}

fn unwritable(flag: &str, path: &Path, error: &io::Error) -> SetupError {
    SetupError::InvalidOption(format!("{flag}: cannot write {}: {error}", path.display()))
}

impl Files<'_> {
    fn cwd(&self) -> PathBuf {
        self.family.map_or_else(|| self.settings.process.cwd(), |family| family.cwd.clone())
    }

    /// A script has run by the time that a worker starts, so under `--permission` a worker's file must be new.
    fn create(&self, path: &Path) -> io::Result<File> {
        let must_be_new = self.settings.is_worker() && self.settings.permissions.is_enforced();
        if must_be_new { File::create_new(path) } else { File::create(path) }
    }

    /// `name`, with the ids of the process and the thread before its extension if another one has that name too.
    fn own_name(&self, name: &Path, is_shared: bool) -> PathBuf {
        if !is_shared || name.starts_with("/dev") {
            return name.into();
        }
        let extension = name.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
        name.with_extension(format!("{}.{}{extension}", std::process::id(), self.settings.thread_id))
    }

    pub(super) fn open_trace(&self, text: &Sink) -> Result<Option<Trace>, SetupError> {
        let Some(name) = &self.options.loop_trace.value else {
            return Ok(self.options.loop_trace.is_given.then(|| Trace::text(text.clone())));
        };
        let is_inherited = self
            .family
            .and_then(|family| family.legacy.as_ref())
            .is_some_and(|it| Path::new(&it.trace) == name);
        let path = self.cwd().join(self.own_name(name, is_inherited || self.settings.is_worker()));
        self.create(&path)
            .and_then(Trace::chrome)
            .map(Some)
            .map_err(|error| unwritable("--loop-trace", &path, &error))
    }

    fn profile_name(&self) -> PathBuf {
        let (pid, thread) = (std::process::id(), self.settings.thread_id);
        let Some(name) = &self.options.cpu_prof_name else {
            return format!(
                "CPU.{}.{pid}.{thread}.001.cpuprofile",
                jiff::Timestamp::now().strftime("%Y%m%d.%H%M%S")
            )
            .into();
        };
        let is_shared = self.family.is_some_and(|family| {
            self.settings.is_worker() && family.options.cpu_prof_name.as_ref() == Some(name)
                || !name.contains("${pid}")
                    && family.legacy.as_ref().is_some_and(|legacy| legacy.profile == *name)
        });
        self.own_name(Path::new(&name.replace("${pid}", &pid.to_string())), is_shared)
    }

    /// Creates each file now, so that a path that cannot be written fails before the script starts.
    pub(super) fn open_outputs(&self) -> Result<Vec<Output>, SetupError> {
        let (options, cwd) = (self.options, self.cwd());
        let folder = cwd.join(options.cpu_prof_dir.clone().unwrap_or_default());
        let thread =
            if self.settings.is_worker() { format!("-{}", self.settings.thread_id) } else { String::new() };
        let prof = |extension| {
            options.prof.then(|| folder.join(format!("coil-prof-{}{thread}.{extension}", std::process::id())))
        };
        let is_first =
            !self.settings.is_worker() && self.family.is_some_and(|family| family.child_name.is_none());
        let mut outputs = Vec::new();
        for (flag, form, path) in [
            ("--cpu-prof", Form::CpuProfile, options.cpu_prof.then(|| folder.join(self.profile_name()))),
            ("--prof", Form::Summary, prof("txt")),
            ("--prof", Form::FlameGraph, prof("svg")),
            (
                "--loop-report",
                Form::Report,
                options.loop_report.as_ref().filter(|_| is_first).map(|name| cwd.join(name)),
            ),
        ] {
            if let Some(path) = path {
                let file = fs::create_dir_all(&folder)
                    .and_then(|()| self.create(&path))
                    .map_err(|error| unwritable(flag, &path, &error))?;
                outputs.push(Output {
                    form,
                    path,
                    held: self.settings.permissions.is_enforced().then_some(file),
                });
            }
        }
        Ok(outputs)
    }
}
