//! How child processes hand in their parts of a report: as files in a private folder, which a variable names.
//!
//! | file | meaning |
//! | --- | --- |
//! | `PID.started` | A part is owed. It holds the process's name. |
//! | `PID.part` | The part so far. |
//! | `PID.fresh`, `PID.ended` | That part answers the last call, or is final. |
//! | `call` | Holds a number, which the first process raises when it wants parts from those that still run. |

use std::fs;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use coil_diagnostics::{Part, Report};
use url::form_urlencoded;

use crate::process::Env;

const VARIABLE: &str = "COIL_DIAGNOSTICS";
/// How long the first process waits for the others' parts.
const PATIENCE: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// What a process is told of the outputs of the one that started it, each as its flag gave it.
#[derive(Clone, Default)]
pub(super) struct Legacy {
    pub(super) report: String,
    pub(super) folder: String,
    pub(super) trace: String,
    pub(super) profile: String,
}

impl Legacy {
    /// Takes it out of `env`, so that the script sees the environment that it was given.
    pub(super) fn take_from(env: &Env) -> Option<Self> {
        let text = env.get(VARIABLE)?;
        env.remove(VARIABLE);
        let field = |name| {
            form_urlencoded::parse(text.as_bytes())
                .find(|(key, _)| key == name)
                .map(|(_, it)| it.into_owned())
        };
        let [report, folder, trace, profile] =
            ["report", "folder", "trace", "profile"].map(|name| field(name).unwrap_or_default());
        Some(Self { report, folder, trace, profile })
    }

    /// `NAME=value`.
    pub(super) fn to_variable(&self) -> String {
        let Self { report, folder, trace, profile } = self;
        let fields = [("report", report), ("folder", folder), ("trace", trace), ("profile", profile)];
        format!(
            "{VARIABLE}={}",
            form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
        )
    }
}

/// The folder that the processes of one report share.
pub(super) struct Folder(pub(super) PathBuf);

impl Folder {
    pub(super) fn create() -> io::Result<Self> {
        use std::os::unix::fs::PermissionsExt;
        let mut builder = tempfile::Builder::new();
        Ok(Self(
            builder.prefix("coil-report-").permissions(fs::Permissions::from_mode(0o700)).tempdir()?.keep(),
        ))
    }

    fn file(&self, pid: u32, extension: &str) -> PathBuf {
        self.0.join(format!("{pid}.{extension}"))
    }

    /// A write that fails shows in the report, as a part that is missing.
    pub(super) fn expect(&self, pid: u32, name: &str) {
        _ = fs::write(self.file(pid, "started"), name);
    }

    /// For a process that makes a report of its own.
    pub(super) fn withdraw(&self) {
        self.hand_in(&Report::default(), true);
    }

    pub(super) fn hand_in(&self, report: &Report, is_last: bool) {
        let pid = std::process::id();
        _ = fs::write(self.file(pid, "draft"), report.to_message())
            .and_then(|()| fs::rename(self.file(pid, "draft"), self.file(pid, "part")))
            .and_then(|()| fs::write(self.file(pid, if is_last { "ended" } else { "fresh" }), ""));
    }

    /// The number of the last call for parts.
    pub(super) fn last_call(&self) -> Option<u64> {
        fs::read_to_string(self.0.join("call")).ok()?.parse().ok()
    }

    fn expected(&self) -> Vec<u32> {
        let names = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let mut pids: Vec<_> =
            names.filter_map(|name| name.to_str()?.strip_suffix(".started")?.parse().ok()).collect();
        pids.sort_unstable();
        pids
    }

    /// The parts of all other processes. Those that still run give theirs so far.
    pub(super) fn collect(&self) -> Report {
        let pids = self.expected();
        pids.iter().for_each(|&pid| _ = fs::remove_file(self.file(pid, "fresh")));
        _ = fs::write(self.0.join("call"), (self.last_call().unwrap_or(0) + 1).to_string());
        let (mut report, deadline) = (Report::default(), Instant::now() + PATIENCE);
        for pid in pids {
            let has_answered = || ["ended", "fresh"].iter().any(|mark| self.file(pid, mark).exists());
            while !has_answered() && coil_sys::process::is_running(pid) && Instant::now() < deadline {
                std::thread::sleep(POLL_INTERVAL);
            }
            let read = |extension| fs::read_to_string(self.file(pid, extension)).unwrap_or_default();
            match Report::from_message(&read("part")) {
                Some(parts) => report.merge(parts),
                None => report.add(Part::missing(&read("started"))),
            }
        }
        report
    }

    pub(super) fn remove(&self) {
        _ = fs::remove_dir_all(&self.0);
    }
}
