//! The files that diagnostic flags name. Any thread can write them, at any time and more than once.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use coil_diagnostics::{Gauges, Profile, Recorder, Sink, Trace};
use coil_sys::process::{resident_memory, resource_usage};

use crate::SetupError;
use crate::mutex::lock;
use crate::options::DiagnosticOptions;
use crate::settings::Settings;

#[derive(Clone, Copy)]
enum Form {
    CpuProfile,
    Summary,
    FlameGraph,
    Report,
}

struct Output {
    form: Form,
    path: PathBuf,
    /// Under `--permission`, the file as it was opened before the script could put a link at `path`.
    /// Otherwise it is opened anew, since a script may clean out and remake its folder.
    held: Option<File>,
}

impl Output {
    fn replace_with(&self, text: &str) -> io::Result<()> {
        let Some(mut file) = self.held.as_ref() else { return fs::write(&self.path, text) };
        if file.metadata()?.is_file() {
            file.set_len(0)?;
            file.rewind()?;
        }
        file.write_all(text.as_bytes())
    }
}

pub(crate) struct Outputs {
    recorder: Arc<Recorder>,
    /// Locked while they are written, so that no exit cuts another thread's writing short.
    files: Mutex<Vec<Output>>,
    has_files: bool,
    is_wanted: bool,
    title: String,
    warnings: Sink,
    /// The loop's count after its last callback.
    pub(super) handles: AtomicUsize,
}

fn unwritable(flag: &str, path: &Path, error: &io::Error) -> SetupError {
    SetupError::InvalidOption(format!("{flag}: cannot write {}: {error}", path.display()))
}

pub(super) fn open_trace(
    options: &DiagnosticOptions,
    cwd: &Path,
    text: &Sink,
) -> Result<Option<Trace>, SetupError> {
    let Some(path) = options.loop_trace.value.as_ref().map(|name| cwd.join(name)) else {
        return Ok(options.loop_trace.is_given.then(|| Trace::text(text.clone())));
    };
    File::create(&path)
        .and_then(Trace::chrome)
        .map(Some)
        .map_err(|error| unwritable("--loop-trace", &path, &error))
}

impl Outputs {
    pub(super) fn new(
        options: &DiagnosticOptions,
        settings: &Settings,
        recorder: Arc<Recorder>,
        warnings: Sink,
    ) -> Result<Self, SetupError> {
        let cwd = settings.process.cwd();
        let folder = cwd.join(options.cpu_prof_dir.clone().unwrap_or_default());
        let (pid, started) =
            (std::process::id(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs());
        let profile_name =
            options.cpu_prof_name.as_ref().map(|name| name.replace("${pid}", &pid.to_string()));
        let profile_name = profile_name.unwrap_or(format!("CPU.{started}.{pid}.0.001.cpuprofile"));
        let mut files = Vec::new();
        for (flag, form, path) in [
            ("--cpu-prof", Form::CpuProfile, options.cpu_prof.then(|| folder.join(profile_name))),
            ("--prof", Form::Summary, options.prof.then(|| folder.join(format!("coil-prof-{pid}.txt")))),
            ("--prof", Form::FlameGraph, options.prof.then(|| folder.join(format!("coil-prof-{pid}.svg")))),
            ("--loop-report", Form::Report, options.loop_report.as_ref().map(|name| cwd.join(name))),
        ] {
            if let Some(path) = path {
                let file = fs::create_dir_all(&folder)
                    .and_then(|()| File::create(&path))
                    .map_err(|error| unwritable(flag, &path, &error))?;
                files.push(Output { form, path, held: settings.permissions.is_enforced().then_some(file) });
            }
        }
        let script = settings.args.first().map(Path::new).map(|path| path.strip_prefix(&cwd).unwrap_or(path));
        Ok(Self {
            recorder,
            has_files: !files.is_empty(),
            is_wanted: options.needs_probe(),
            files: Mutex::new(files),
            title: script.map_or("[eval]".into(), |path| path.display().to_string()),
            warnings,
            handles: AtomicUsize::new(0),
        })
    }

    /// Whether a flag asked for anything that is written at the end.
    pub(super) fn is_wanted(&self) -> bool {
        self.is_wanted
    }

    pub(super) fn needs_profile(&self) -> bool {
        self.has_files
    }

    pub(super) fn gauges(&self) -> Gauges {
        let [user, system, ..] = resource_usage(false);
        let cpu = Duration::from_micros((user + system).cast_unsigned());
        Gauges { cpu, memory: resident_memory(), handles: self.handles.load(Ordering::Relaxed) }
    }

    /// A failure is reported, and leaves the program's exit code alone.
    pub fn write(&self) {
        let files = lock(&self.files);
        if let Err(error) = self.recorder.flush() {
            (self.warnings)(&format!("coil: cannot write the trace: {error}\n"));
        }
        for output @ Output { form, path, .. } in &*files {
            let text = match form {
                Form::CpuProfile => self.recorder.read_profile(false, Profile::to_cpuprofile),
                Form::Summary => self.recorder.read_profile(false, Profile::to_summary),
                Form::FlameGraph => {
                    self.recorder.read_profile(false, |profile| profile.to_flame_graph(true)).flatten()
                }
                Form::Report => Some(self.recorder.report(&self.title, self.gauges())),
            };
            match (output.replace_with(&text.unwrap_or_default()), form) {
                (Err(error), _) => {
                    (self.warnings)(&format!("coil: cannot write {}: {error}\n", path.display()))
                }
                (Ok(()), Form::Summary | Form::FlameGraph) => {
                    (self.warnings)(&format!("coil: wrote {}\n", path.display()))
                }
                (Ok(()), _) => {}
            }
        }
    }
}
