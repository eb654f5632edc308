//! `NODE_V8_COVERAGE`: each runtime writes its coverage into a folder when it ends, and when it is asked to.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use coil_core::native::{Context, ContextExt};
use coil_core::permission::Access;

use crate::recorder::{self, Mode};
use crate::source_maps;

const VARIABLE: &str = "NODE_V8_COVERAGE";

#[derive(Default)]
struct Folder(RefCell<Option<PathBuf>>);

/// Starts to count if the environment or `--experimental-test-coverage` asks for it.
pub fn start_from_settings(context: &mut Context) {
    let given = context.process().env.get(VARIABLE).filter(|folder| !folder.is_empty());
    if given.is_some() || context.options().test.coverage {
        recorder::start(Mode::FULL, context);
    }
    if let Some(given) = given {
        let folder: PathBuf = context.process().cwd().join(given).components().collect();
        // A child that starts elsewhere writes to the same folder.
        context.process().env.set(VARIABLE.into(), folder.to_string_lossy().into());
        context.state::<Folder>().0.replace(Some(folder));
    }
}

/// Whether the runtime writes its coverage when it ends.
pub fn is_writing(context: &mut Context) -> bool {
    context.state::<Folder>().0.borrow().is_some()
}

/// `v8.stopCoverage`.
pub(crate) fn stop(context: &mut Context) {
    if context.state::<Folder>().0.take().is_some() {
        recorder::stop(context);
    }
}

/// What a file would hold. The counts start again from zero.
pub(crate) fn take(context: &mut Context) -> Option<String> {
    let mut report = recorder::take_report(context)?;
    report.source_maps =
        report.result.iter().filter_map(|script| source_maps::entry(script, context)).collect();
    Some(report.to_json())
}

/// Writes what has run since the last time, if there is a folder for it. A failure is reported, and ends nothing.
pub fn write(context: &mut Context) {
    let Some(folder) = context.state::<Folder>().0.borrow().clone() else { return };
    let Some(json) = take(context) else { return };
    // A script chooses the environment of its workers, so the folder needs a grant.
    let written = if context.settings().permissions.allows(Access::Write(&folder), &context.process().cwd()) {
        create_in(&folder, context.settings().thread_id).and_then(|mut file| file.write_all(json.as_bytes()))
    } else {
        Err(io::Error::other("--allow-fs-write does not allow it"))
    };
    if let Err(error) = written {
        context
            .settings()
            .stdio
            .report(&format!("coil: cannot write coverage to {}: {error}\n", folder.display()));
    }
}

/// A new file with Node's form of name. Two in one millisecond do not replace each other.
fn create_in(folder: &Path, thread: u32) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let mut time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    loop {
        match File::create_new(folder.join(format!("coverage-{}-{time}-{thread}.json", std::process::id()))) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => time += 1,
            result => return result,
        }
    }
}
