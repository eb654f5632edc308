//! What the threads of a watched process share, and how the flags reach its children.

use std::ffi::{CString, OsStr};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use boa_engine::Context;
use coil_diagnostics::{Part, Report};

use super::Outputs;
use super::processes::{Folder, Legacy};
use crate::context::ContextExt;
use crate::mutex::lock;
use crate::options::DiagnosticOptions;
use crate::process::Stdio;
use crate::settings::Settings;

const MAX_PROGRAMS_NAMED: usize = 8;

/// Leads from a runtime's settings to the diagnostics of its main thread. A clone leads to the same.
#[derive(Clone, Default)]
pub struct Kinship(pub(super) Arc<OnceLock<Arc<Family>>>);

pub(super) struct Family {
    /// The main thread's, with the report that the process was told to have a part in.
    pub(super) options: DiagnosticOptions,
    /// What relative paths in those count from.
    pub(super) cwd: PathBuf,
    /// The main thread's, which a worker's warnings reach without waiting for its loop.
    pub(super) stdio: Stdio,
    /// The main script.
    pub(super) title: String,
    /// `None` unless a watched process started this one.
    pub(super) legacy: Option<Legacy>,
    /// What the report calls this process, if another one writes that.
    pub(super) child_name: Option<String>,
    /// The first process makes it for its first child.
    folder: OnceLock<Option<Folder>>,
    workers: Mutex<Workers>,
}

#[derive(Default)]
struct Workers {
    running: Vec<Weak<Outputs>>,
    ended: Report,
}

fn text_of(path: Option<&PathBuf>) -> String {
    path.map(|path| path.to_string_lossy().into_owned()).unwrap_or_default()
}

impl Family {
    /// For a main thread. `None` if nothing asks for diagnostics.
    pub(super) fn found(settings: &Settings) -> Option<Self> {
        let legacy = settings.process.is_real.then(|| Legacy::take_from(&settings.process.env)).flatten();
        if legacy.is_none() && !settings.options.diagnostics.needs_probe() {
            return None;
        }
        let (mut options, cwd) = (settings.options.diagnostics.clone(), settings.process.cwd());
        let script = settings.args.first().map(Path::new).map(|path| path.strip_prefix(&cwd).unwrap_or(path));
        let title = script.map_or("[eval]".into(), |path| path.display().to_string());
        let (folder, mut child_name) = (OnceLock::new(), None);
        if let Some(legacy) = legacy.as_ref().filter(|legacy| !legacy.report.is_empty()) {
            let shared = Some(Folder(legacy.folder.clone().into())).filter(|_| !legacy.folder.is_empty());
            if options.loop_report.is_none() || text_of(options.loop_report.as_ref()) == legacy.report {
                let (pid, cluster_id) = (std::process::id(), settings.process.env.get("NODE_UNIQUE_ID"));
                let role = cluster_id.map_or(title.clone(), |id| format!("cluster worker {id}"));
                let name = child_name.insert(format!("process {pid} ({role})"));
                shared.iter().for_each(|shared| shared.expect(pid, name));
                options.loop_report = Some(legacy.report.clone().into());
                _ = folder.set(shared);
            } else {
                shared.iter().for_each(Folder::withdraw);
            }
        }
        let (stdio, workers) = (settings.stdio.clone(), Mutex::default());
        options.needs_probe().then_some(Self {
            options,
            cwd,
            stdio,
            title,
            legacy,
            child_name,
            folder,
            workers,
        })
    }

    pub(super) fn folder(&self) -> Option<&Folder> {
        self.folder.get()?.as_ref()
    }

    pub(super) fn worker_started(&self, worker: &Arc<Outputs>) {
        lock(&self.workers).running.push(Arc::downgrade(worker));
    }

    pub(super) fn worker_ended(&self, worker: &Outputs, part: Option<Part>) {
        let workers = &mut *lock(&self.workers);
        workers.running.retain(|running| !std::ptr::eq(running.as_ptr(), worker));
        part.into_iter().for_each(|part| workers.ended.add(part));
    }

    /// The workers that run, and the parts of those that have ended.
    pub(super) fn workers(&self) -> (Vec<Arc<Outputs>>, Report) {
        let workers = lock(&self.workers);
        (workers.running.iter().filter_map(Weak::upgrade).collect(), workers.ended.clone())
    }

    fn legacy_for_child(&self) -> Legacy {
        let options = &self.options;
        let folder = options
            .loop_report
            .as_ref()
            .and_then(|_| self.folder.get_or_init(|| Folder::create().ok()).as_ref());
        Legacy {
            report: text_of(options.loop_report.as_ref()),
            folder: text_of(folder.map(|folder| &folder.0)),
            trace: text_of(options.loop_trace.value.as_ref()),
            profile: options.cpu_prof_name.clone().unwrap_or_default(),
        }
    }
}

/// A child process that is about to start.
pub struct Child {
    family: Arc<Family>,
    is_fork: bool,
}

impl Child {
    /// If `program` may be or lead to Coil, adds the variable that makes it part of this runtime's diagnostics.
    pub fn prepare(program: &OsStr, variables: &mut Vec<CString>, context: &Context) -> Option<Self> {
        let (settings, probe) = (context.settings(), context.core().probe.get()?);
        let family = settings.kinship.0.get()?.clone();
        let value_of = |name: &str| {
            variables.iter().find_map(|it| it.to_str().ok()?.strip_prefix(name)?.strip_prefix('='))
        };
        let is_coil = settings.executable.as_deref().is_some_and(|own| own == program);
        let has_flags = value_of("NODE_OPTIONS")
            .is_some_and(|it| ["--loop", "--cpu", "--warn", "--why"].iter().any(|flag| it.contains(flag)));
        let is_fork = is_coil && value_of("NODE_CHANNEL_FD").is_some();
        if !is_coil {
            let name = Path::new(program).file_name().unwrap_or(program).to_string_lossy().into_owned();
            let mut programs = lock(&probe.outputs.programs);
            if programs.len() < MAX_PROGRAMS_NAMED && !programs.contains(&name) {
                programs.push(name);
            }
        }
        if !is_coil && !has_flags {
            return None;
        }
        variables.extend(CString::new(family.legacy_for_child().to_variable()).ok());
        Some(Self { family, is_fork })
    }

    /// A fork owes a part from now on, even if it ends before it can say so itself.
    pub fn started(self, pid: u32) {
        if let Some(folder) = self.family.folder().filter(|_| self.is_fork) {
            folder.expect(pid, &format!("process {pid}"));
        }
    }
}
