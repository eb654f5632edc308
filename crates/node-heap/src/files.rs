//! The files that snapshots and profiles are written to, and the flags that ask for them.

use std::cell::{Cell, RefCell};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use coil_core::SetupError;
use coil_core::native::{CodedError, Context, ContextExt, IntoError, JsResult, SysContext, WritePath};
use coil_core::permission::Access;

use crate::sampling::Tracker;
use crate::{profile, snapshot};

/// A snapshot has every secret that the program holds.
const OWNER_ONLY: u32 = 0o600;

/// Where a flag's snapshots go.
struct Folder {
    path: PathBuf,
    /// Whether a script asked for them, and so needs the permission to write there.
    is_scripted: bool,
}

/// What `--heap-prof` is recording.
struct FlaggedProfile {
    number: u32,
    path: PathBuf,
    /// Under `--permission`, the file as it was opened before the script could put a link at `path`.
    held: RefCell<Option<File>>,
    is_written: Cell<bool>,
}

/// Node's form of name. The count is the process's, so runtimes that share it never choose the same one.
fn file_name(extension: &str, context: &Context) -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let (time, count) = (jiff::Zoned::now(), COUNT.fetch_add(1, Ordering::Relaxed) + 1);
    let (pid, thread) = (std::process::id(), context.settings().thread_id);
    format!("Heap.{}.{pid}.{thread}.{count:03}.{extension}", time.strftime("%Y%m%d.%H%M%S"))
}

pub(crate) fn snapshot_name(context: &Context) -> String {
    file_name("heapsnapshot", context)
}

/// A host that keeps `node:fs` from its scripts does not expect them to write files.
fn may_use_files(context: &Context) -> bool {
    context.settings().modules.as_ref().is_none_or(|names| names.iter().any(|name| name == "fs"))
}

fn check_permission(path: &Path, context: &Context) -> io::Result<()> {
    if !may_use_files(context) {
        return Err(io::Error::other("it needs node:fs"));
    }
    let is_allowed = context.settings().permissions.allows(Access::Write(path), &context.process().cwd());
    if is_allowed { Ok(()) } else { Err(io::Error::other("it needs --allow-fs-write")) }
}

fn report_failure(path: &Path, error: &io::Error, context: &Context) {
    context.settings().stdio.report(&format!("coil: cannot write {}: {error}\n", path.display()));
}

pub(crate) fn start_from_flags(context: &mut Context) -> Result<(), SetupError> {
    let options = context.options().heap.clone();
    // A script chooses the flags of its workers.
    let is_scripted = context.settings().is_worker();
    if options.snapshot_signal.is_some() || options.near_limit.is_some() {
        context.insert_data(Folder { path: context.process().cwd(), is_scripted });
    }
    if options.near_limit.is_some_and(|count| count > 0) {
        context.on_memory_exhaustion(Some(write_snapshot_at_limit));
    }
    // Under `--watch` the program runs in children.
    if !context.options().diagnostics.heap_prof || context.options().process.watches() {
        return Ok(());
    }
    let folder = context.process().cwd().join(options.prof_dir.unwrap_or_default());
    let name = options.prof_name.map(|name| name.replace("${pid}", &std::process::id().to_string()));
    let path = folder.join(name.unwrap_or_else(|| file_name("heapprofile", context)));
    let file = [&folder, &path]
        .into_iter()
        .filter(|path| is_scripted && !path.is_dir())
        .try_for_each(|path| check_permission(path, context))
        .and_then(|()| fs::create_dir_all(&folder))
        .and_then(|()| File::create(&path))
        .map_err(|error| {
            SetupError::InvalidOption(format!("--heap-prof: cannot write {}: {error}", path.display()))
        })?;
    let held = context.settings().permissions.is_enforced().then_some(file).into();
    let number = profile::start_profile(options.prof_interval.map(u64::from), false, context);
    Tracker::of(context).note_holders(context);
    context.insert_data(FlaggedProfile { number, path, held, is_written: Cell::new(false) });
    Ok(())
}

/// Writes what `--heap-prof` has recorded so far. A failure is reported, and leaves the exit code alone.
pub fn write_flagged_profile(context: &Context) {
    let Some(FlaggedProfile { number, path, held, is_written }) = context.get_data() else { return };
    let _holders = Tracker::existing(context).map(|tracker| tracker.take_back_holders());
    let text = profile::read_profile(*number, context).unwrap_or_default();
    let written = match &mut *held.borrow_mut() {
        Some(file) if is_written.replace(true) => replace_contents(file, &text),
        Some(file) => file.write_all(text.as_bytes()),
        None => fs::write(path, text),
    };
    written.unwrap_or_else(|error| report_failure(path, &error, context));
}

fn replace_contents(file: &mut File, text: &str) -> io::Result<()> {
    file.set_len(0)?;
    io::Seek::rewind(file)?;
    file.write_all(text.as_bytes())
}

/// `v8.writeHeapSnapshot`.
pub(crate) fn write_snapshot(path: WritePath, context: &mut Context) -> JsResult<()> {
    if !may_use_files(context) {
        let refusal =
            CodedError::new("ERR_ACCESS_DENIED", "A runtime without node:fs cannot write a heap snapshot");
        return Err(refusal.into_error(context));
    }
    context.release_temporaries();
    let file = OpenOptions::new().write(true).create(true).truncate(true).mode(OWNER_ONLY).open(&path);
    let written =
        file.syscall("open").and_then(|mut file| snapshot::write(&mut file, &[], context).syscall("write"));
    written.path(&path).map_err(|error| error.into_error(context))
}

/// Returns the path, unless it failed and has said why.
fn write_flagged_snapshot(context: &mut Context) -> Option<PathBuf> {
    let Folder { path, is_scripted } = context.get_data()?;
    let path = path.join(snapshot_name(context));
    let permitted = if *is_scripted { check_permission(&path, context) } else { Ok(()) };
    // A script can guess the name, so a link there must not be followed.
    let file =
        permitted.and_then(|()| OpenOptions::new().write(true).create_new(true).mode(OWNER_ONLY).open(&path));
    let written = file.and_then(|mut file| snapshot::write(&mut file, &[], context));
    written.map_err(|error| report_failure(&path, &error, context)).ok().map(|()| path)
}

pub(crate) fn write_snapshot_for_signal(context: &mut Context) {
    write_flagged_snapshot(context);
}

fn write_snapshot_at_limit(context: &mut Context) {
    if let Some(path) = write_flagged_snapshot(context) {
        context.settings().stdio.report(&format!("Wrote snapshot to {}\n", path.display()));
    }
}

/// `v8.setHeapSnapshotNearHeapLimit`.
pub(crate) fn snapshot_near_limit(context: &mut Context) {
    if context.get_data::<Folder>().is_none() {
        context.insert_data(Folder { path: context.process().cwd(), is_scripted: true });
    }
    context.on_memory_exhaustion(Some(write_snapshot_at_limit));
}
